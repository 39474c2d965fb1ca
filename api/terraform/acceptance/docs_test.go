package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWithoutHostsEachResourceImportsWithGeneratedConfiguration(t *testing.T) {
	storeKey(t)
	const project = "/v1/projects/found"
	pools := []object{{"name": "all", "role": "controller+worker", "hosts": []object{{"address": "127.0.0.1"}}}}
	whole := object{
		"distribution": "kubeadm", "version": "v1.32.3", "paused": true, "pools": pools, "ssh": object{"credential": "key", "port": 1},
		"artifacts": object{"mirror": "http://127.0.0.1:1"},
		"files":     []object{{"path": "/etc/motd", "content": "100%{ \"$HOME\"\n"}},
		"manifests": []object{{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": "a", "labels": object{"example.org/a": "b"}}}},
	}
	call(t, "PUT", project, nil)
	call(t, "PUT", "templates/found", object{"spec": whole})
	call(t, "PUT", "clusters/found", object{"metadata": object{"labels": object{"found": "yes"}}, "spec": whole})
	call(t, "PUT", "clusters/templated", object{"spec": object{"clusterTemplate": object{"name": "found"}, "hooks": nil}})
	call(t, "PUT", "rollouts/found", object{"spec": object{"operation": "reboot", "stages": []object{{"name": "all", "selector": "found", "approval": true}}}})
	call(t, "PUT", project+"/webhooks/found", object{"url": "http://127.0.0.1:1/", "types": []string{"job.*"}})
	call(t, "PUT", project+"/triggers/found", object{"cluster": "found", "action": "apply"})
	token := at(call(t, "POST", project+"/tokens", object{"name": "found", "role": "admin"}), "id")
	config := `provider "kubewright" {}`
	for address, id := range map[string]string{
		"project.it": "found", "credential.it": "key", "template.it": "found", "cluster.it": "default/found", "cluster.templated": "templated",
		"rollout.it": "found", "webhook.it": "found/found", "trigger.it": "found/found", "token.it": "found/" + token,
	} {
		config += fmt.Sprintf("\nimport {\n  to = kubewright_%s\n  id = %q\n}", address, id)
	}
	m := newModule(t, config)
	m.run("plan", "-generate-config-out=generated.tf")
	expectIn(t, m.apply(), "9 imported, 0 added, 0 changed, 0 destroyed")
}

func TestWithoutHostsTheDocsNameEachAttributeAndTheExamplesAreValid(t *testing.T) {
	m := newModule(t, "")
	type schemas map[string]struct {
		Block struct{ Attributes map[string]any }
	}
	var described struct {
		Providers map[string]struct {
			Resources schemas `json:"resource_schemas"`
			Data      schemas `json:"data_source_schemas"`
			Ephemeral schemas `json:"ephemeral_resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(must(m.command("providers", "schema", "-json").Output()), &described); err != nil {
		t.Fatal(err)
	}
	ours := described.Providers["registry.opentofu.org/kubewright/kubewright"]
	for folder, all := range map[string]schemas{"resources": ours.Resources, "data-sources": ours.Data, "ephemeral-resources": ours.Ephemeral} {
		if len(all) == 0 {
			t.Fatal("there are no " + folder)
		}
		for name, schema := range all {
			page := string(must(os.ReadFile(filepath.Join("../docs", folder, strings.TrimPrefix(name, "kubewright_")+".md"))))
			for attribute := range schema.Block.Attributes {
				expectIn(t, page, "- `"+attribute+"`")
			}
			example := string(must(os.ReadFile(must(filepath.Glob(filepath.Join("../examples", folder, name, "*.tf")))[0])))
			expectIn(t, page, example)
			m.write("main.tf", example)
			m.run("validate")
		}
	}
	m.run("fmt", "-check", "-diff", "-recursive", must(filepath.Abs("../examples")))

	// The tools file it under Terraform's registry.
	google := must(filepath.Glob(setting(t, "OTHER_PROVIDERS") + "/plugins/registry.terraform.io/hashicorp/google/*/*/*"))[0]
	m.write("versions.tf", "")
	m.write("main.tf", string(must(os.ReadFile("../examples/machines/main.tf"))))
	mirror := t.TempDir()
	link := mirror + "/registry.opentofu.org" + strings.Split(google, "registry.terraform.io")[1]
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(google, link)); err != nil {
		t.Fatal(err)
	}
	m.run("init", "-plugin-dir", setting(t, "PROVIDER_MIRROR"), "-plugin-dir", mirror)
	m.run("validate")
}
