package acceptance

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

// unreachable gives a cluster whose host refuses connections.
func unreachable(name, arguments, fields string) string {
	return fmt.Sprintf(`
resource "kubewright_cluster" "it" {
  name = %q
  %s
  spec = {
    distribution = "kubeadm"
    version      = "v1.32.3"
    artifacts    = { mirror = "http://127.0.0.1:1" }
    ssh          = { credential = "key", port = 1 }
    pools        = [{ name = "all", role = "controller+worker", hosts = [{ address = "127.0.0.1" }] }]
    %s
  }
}`, name, arguments, fields)
}

func TestWithoutHostsAnotherSpellingOfASpecPlansNothing(t *testing.T) {
	storeKey(t)
	config := func(fields string, pools ...string) string {
		return fmt.Sprintf(`
resource "kubewright_cluster" "it" {
  name = "spelt"
  spec = {
    distribution = "k0s"
    version      = "v1.32.3+k0s.0"
    artifacts    = { mirror = "http://127.0.0.1:1" }
    ssh          = { credential = "key", port = 1 }
    paused       = true
    pools        = [%s]
    %s
  }
}`, strings.Join(pools, ", "), fields)
	}
	control := `{ name = "control", role = "controller", hosts = [{ address = "127.0.0.1" }] }`
	apps := func(flag, memory string) string {
		return fmt.Sprintf(`{ name = "apps", role = "worker", hosts = [{ address = "127.0.0.2" }], installFlags = [%q], kubelet = { systemReserved = { memory = %q } } }`, flag, memory)
	}
	same := func(config string) resource.TestStep { return resource.TestStep{Config: config, PlanOnly: true} }
	added := `{ name = "added", role = "worker", hosts = [{ address = "127.0.0.3" }] }`
	first := apps("--debug", "1Gi")
	steps(t, func() { expectGone(t, "clusters/spelt") },
		resource.TestStep{Config: config("", control, first)},
		same(config("", first, control)),
		same(config("files = []\nnetwork = {}\nchannel = null\nupgrade = { window = null }\ndriftPolicy = \"report\"", control, first)),
		same(config("", control, apps("--debug", "1024Mi"))),
		same(config("", control, apps("--debug=true", "1Gi"))),
		resource.TestStep{
			Config:           config("", added, control, first),
			ConfigPlanChecks: plans("kubewright_cluster.it", update),
			Check: then(func() {
				expectStored(t, "clusters/spelt/revisions", "items.#", "2")
				expectStored(t, "clusters/spelt/revisions/2", "changes", "[/pools/added/hosts /pools/added/name /pools/added/role]")
			}),
		},
		imports("kubewright_cluster.it"),
		resource.TestStep{Config: strings.Replace(config("", added, control, first), "spec =", "allow_removal = true\nspec =", 1)},
	)
}

func TestWithoutHostsABadSpecFailsThePlanAtItsPath(t *testing.T) {
	storeKey(t)
	m := newModule(t, strings.Replace(unreachable("bad", "", `netwrok = {}`), "controller+worker", "boss", 1))
	expectIn(t, m.ends(1, "plan"), "Invalid spec.pools[0].role", "Invalid spec.netwrok")
	m.write("main.tf", strings.Replace(unreachable("bad", "", ""), `"key"`, `"absent"`, 1))
	expectIn(t, m.ends(1, "plan"), "Invalid spec.ssh.credential", "no credential named absent")
	expectGone(t, "clusters/bad")
}

func TestWithoutHostsAnUnfinishedCreateIsResumedByItsOwnerAlone(t *testing.T) {
	storeKey(t)
	m := newModule(t, unreachable("slow", `timeouts { create = "3s" }`, ""))
	expectIn(t, m.ends(1, "apply", "-auto-approve"), "deadline exceeded", "connection refused", "the next apply goes on")
	uid := at(call(t, "GET", "clusters/slow", nil), "metadata.uid")

	stranger := newModule(t, unreachable("slow", "", ""))
	stranger.environment = []string{"KUBEWRIGHT_TOKEN=" + at(call(t, "POST", "tokens", object{"name": "other", "role": "operator"}), "token")}
	expectIn(t, stranger.ends(1, "apply", "-auto-approve"), "exists already")
	elsewhere := newModule(t, unreachable("slow", "", "paused = true"))
	expectIn(t, elsewhere.ends(1, "apply", "-auto-approve"), "exists already")
	// As a pipeline's next run, in a new directory.
	elsewhere.write("main.tf", unreachable("slow", "", ""))
	elsewhere.ends(2, "plan", "-detailed-exitcode")

	m.write("main.tf", unreachable("slow", "", `driftPolicy = "correct"`))
	m.interrupt(syscall.SIGINT, func() bool { return at(call(t, "GET", "clusters/slow", nil), "spec.driftPolicy") == "correct" })
	m.write("main.tf", unreachable("slow", "", `timeouts = { create = "1s" }`))
	expectIn(t, m.ends(1, "apply", "-auto-approve"), "has failed with timeout")
	expectStored(t, "clusters/slow", "status.phase", "failed")

	m.write("main.tf", unreachable("slow", "", "paused = true"))
	expectIn(t, m.apply(), "will be resumed", "overwritten: /spec/paused")
	expectStored(t, "clusters/slow", "metadata.uid", uid)
	expectStored(t, "clusters/slow", "metadata.labels", "map[]")
	// Now it belongs to a state.
	elsewhere.write("main.tf", m.read("main.tf"))
	expectIn(t, elsewhere.ends(1, "plan"), "exists already")
}

func TestWithoutHostsAnEditFromElsewhereIsShownAndDestroyingNeedsConsent(t *testing.T) {
	storeKey(t)
	config := func(arguments, motd string) string {
		return unreachable("shared", arguments, fmt.Sprintf("paused = true\nfiles = [{ path = \"/etc/motd\", content = %q }]", motd))
	}
	m := newModule(t, config("", "first"))
	m.apply()
	m.write("main.tf", config("", "mine"))
	m.run("plan", "-out=saved")
	call(t, "PATCH", "clusters/shared", object{"spec": object{"files": []object{{"path": "/etc/motd", "content": "theirs"}}}})
	expectIn(t, m.ends(1, "apply", "saved"), "changed elsewhere")
	expectStored(t, "clusters/shared", "spec.files.0.content", "theirs")
	expectIn(t, m.apply(), `"theirs" -> "mine"`)

	expectIn(t, m.ends(1, "destroy", "-auto-approve"), "first apply `allow_removal = true`")
	m.write("main.tf", strings.Replace(config("allow_removal = true", "mine"), "shared", "renamed", 1))
	expectIn(t, m.ends(1, "plan"), "first apply `allow_removal = true`")
	m.write("main.tf", config("", "mine"))
	expectIn(t, m.ends(1, "apply", "-auto-approve", "-replace=kubewright_cluster.it"), "exists already")
	m.write("main.tf", config("release_on_destroy = true", "mine"))
	m.apply()
	m.run("destroy", "-auto-approve")
	expectGone(t, "clusters/shared")
	expectIn(t, fmt.Sprint(call(t, "GET", "audit?limit=1", nil)), "release_cluster")
}
