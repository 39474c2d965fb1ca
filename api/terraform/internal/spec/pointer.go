package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

// Locate follows a JSON Pointer into a spec, as far as that has it. It gives the attribute's path, and the value if it is there.
func Locate(text json.RawMessage, pointer string) (path.Path, any) {
	at := path.Root("spec")
	tree, _ := parse(text)
	for _, step := range strings.Split(pointer, "/")[1:] {
		name := strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		switch parent := tree.(type) {
		case map[string]any:
			at, tree = at.AtName(name), parent[name]
		case []any:
			index, err := strconv.Atoi(name)
			if err != nil || index < 0 || index >= len(parent) {
				return at, nil
			}
			at, tree = at.AtTupleIndex(index), parent[index]
		default:
			return at, nil
		}
	}
	return at, tree
}

// TemplateOf gives the name of the template that a cluster's or a rollout's spec names, if any.
func TemplateOf(text json.RawMessage) string {
	_, value := Locate(text, "/clusterTemplate/name")
	name, _ := value.(string)
	return name
}

// HasStage tells whether a rollout's spec has a stage of this name.
func HasStage(text json.RawMessage, name string) bool {
	var rollout struct{ Stages []struct{ Name string } }
	return json.Unmarshal(text, &rollout) == nil && slices.Contains(rollout.Stages, struct{ Name string }{name})
}

// SetsTheSameFields tells whether two specs override the same fields of a template, in whatever order.
func SetsTheSameFields(a, b json.RawMessage) bool {
	fields := func(text json.RawMessage) map[string]bool {
		tree, _ := parse(text)
		found := map[string]bool{}
		collect(tree, "", found)
		// The service fills it in.
		delete(found, "/clusterTemplate/revision")
		return found
	}
	return maps.Equal(fields(a), fields(b))
}

func collect(tree any, prefix string, found map[string]bool) {
	switch tree := tree.(type) {
	case map[string]any:
		for name, field := range tree {
			collect(field, prefix+"/"+name, found)
		}
	case []any:
		found[prefix] = true
		for _, item := range tree {
			if entry, ok := item.(map[string]any); ok {
				collect(entry, fmt.Sprint(prefix, "/", entry["name"], entry["path"]), found)
			}
		}
	default:
		found[prefix] = true
	}
}
