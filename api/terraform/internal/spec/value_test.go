package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
)

func randomTree(random *rand.Rand, depth int) any {
	texts := []string{"", "1Gi", "${secret:a/b}", "a/b~c", "line\nbreak", "<&>", "ü", "null"}
	switch kind := random.IntN(5 + 2*min(depth, 1)); kind {
	case 0:
		return texts[random.IntN(len(texts))]
	case 1:
		return random.IntN(2) == 0
	case 2:
		return random.Int64() - random.Int64()
	case 3:
		return json.Number(fmt.Sprintf("%d.%d1", random.IntN(100), random.IntN(1000)))
	case 4:
		return nil
	default:
		list, object := []any{}, map[string]any{}
		for range random.IntN(4) {
			list = append(list, randomTree(random, depth-1))
			object[texts[random.IntN(len(texts))]] = randomTree(random, depth-1)
		}
		return []any{list, object}[kind-5]
	}
}

func TestAnyJSONComesBackAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text, _ := json.Marshal(map[string]any{"config": randomTree(random, 4)})
		value, err := FromJSON(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := ToJSON(t.Context(), value); err != nil || !bytes.Equal(back, text) {
			t.Fatalf("%s came back as %s, %v", text, back, err)
		}
	}
}

func TestAPointerLeadsAsFarAsTheSpecGoes(t *testing.T) {
	text := json.RawMessage(`{"pools": [{"labels": {"a/b": "c"}}]}`)
	for pointer, expected := range map[string]string{
		"":                     "spec",
		"/pools/0/labels/a~1b": "spec.pools[0].labels.a/b",
		"/pools/7/role":        "spec.pools",
		"/ssh/credential":      "spec.ssh",
	} {
		if at, _ := Locate(text, pointer); at.String() != expected {
			t.Errorf("%q leads to %s", pointer, at)
		}
	}
}
