package acceptance

import (
	"archive/zip"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// traces gives the text of all that OpenTofu has written in the module: its states, its log, and what is packed in the plan file `saved`.
func (m *module) traces() string {
	all := m.read("terraform.tfstate") + m.read("debug.log") + m.run("show", "-json", "saved")
	archive := must(zip.OpenReader(filepath.Join(m.directory, "saved")))
	defer archive.Close()
	for _, file := range archive.File {
		all += string(must(io.ReadAll(must(file.Open()))))
	}
	return all
}

func (m *module) logEverything() {
	m.environment = append(m.environment, "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(m.directory, "debug.log"))
}

func (m *module) expectNoTraceOf(secrets ...string) {
	m.t.Helper()
	traces := m.traces()
	for _, secret := range secrets {
		if at := strings.Index(traces, secret); at >= 0 {
			m.t.Fatalf("a secret has leaked: %s", traces[max(at-300, 0):at+len(secret)])
		}
	}
}

func keyLine(key string) string {
	return strings.Split(key, "\n")[4]
}

func TestWithoutHostsNoSecretReachesAStateAPlanOrTheLog(t *testing.T) {
	m := newModule(t, `
variable "secrets" {
  type      = map(string)
  ephemeral = true
}
resource "kubewright_credential" "ssh" {
  name      = "planted"
  kind      = "ssh"
  values_wo = { privateKey = var.secrets.key, sudoPassword = var.secrets.password }
}
resource "kubewright_webhook" "it" {
  name      = "planted"
  url       = "http://127.0.0.1:1/plainly-visible"
  secret_wo = var.secrets.signing
}
resource "kubewright_trigger" "it" {
  name      = "planted"
  cluster   = "prod"
  action    = "observe"
  signature = "github"
  secret_wo = var.secrets.password
}
resource "kubewright_token" "it" {
  name = "made"
  role = "viewer"
}`)
	key, password := string(must(os.ReadFile(setting(t, "SSH_KEY_FILE")))), rand.Text()
	signing := base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	m.environment = []string{"TF_VAR_secrets=" + string(must(json.Marshal(object{"key": key, "password": password, "signing": "whsec_" + signing})))}
	m.logEverything()
	m.run("plan", "-out=saved")
	shown := m.run("apply", "saved")
	// This plan holds the state.
	shown += m.run("plan", "-out=saved", "-detailed-exitcode") + m.run("show")
	expectIn(t, m.traces(), "plainly-visible", "ApplyResourceChange")
	m.expectNoTraceOf(keyLine(key), password, signing, setting(t, "KUBEWRIGHT_TOKEN"))

	made := regexp.MustCompile(`"token": ?"([^"]+)"`).FindStringSubmatch(m.read("terraform.tfstate"))[1]
	if strings.Contains(shown+m.read("debug.log"), made) {
		t.Fatal("the token that the service has made is shown or logged")
	}
	m.run("destroy", "-auto-approve")
}
