// Package acceptance runs the provider in the real OpenTofu, against a real service. `make test ONLY=terraform::` sets those up.
package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

func setting(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv(name) == "" {
		t.Fatal(name + " is not set; run `make test ONLY=terraform::`")
	}
	return os.Getenv(name)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// try calls the service past the provider. A path without /v1 is in the project `default`.
func try(method, path string, body any) (status int, answer object) {
	if !strings.HasPrefix(path, "/") {
		path = "/v1/projects/default/" + path
	}
	request := must(http.NewRequest(method, os.Getenv("KUBEWRIGHT_URL")+path, nil))
	if body != nil {
		request.Body = io.NopCloser(bytes.NewReader(must(json.Marshal(body))))
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("KUBEWRIGHT_TOKEN"))
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&answer)
	return response.StatusCode, answer
}

func call(t *testing.T, method, path string, body any) object {
	t.Helper()
	status, answer := try(method, path, body)
	if status >= 300 {
		t.Fatalf("%s %s: %v", method, path, answer)
	}
	return answer
}

// at follows a path with dots, and gives what is there as text.
func at(tree any, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		switch parent := tree.(type) {
		case object:
			tree = parent[step]
		case []any:
			if step == "#" {
				return strconv.Itoa(len(parent))
			}
			tree = parent[must(strconv.Atoi(step))]
		}
	}
	return fmt.Sprint(tree)
}

func expectStored(t *testing.T, path, field, expected string) {
	t.Helper()
	if actual := at(call(t, "GET", path, nil), field); actual != expected {
		t.Fatalf("%s has %s = %s, and not %s", path, field, actual, expected)
	}
}

func expectGone(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if status, answer := try("GET", path, nil); status != http.StatusNotFound {
			t.Fatalf("%s is still there: %v", path, answer)
		}
	}
}

func storeKey(t *testing.T) {
	call(t, "PUT", "credentials/key", object{"ssh": object{"privateKey": string(must(os.ReadFile(setting(t, "SSH_KEY_FILE"))))}})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
