package acceptance

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func onController(script string) string {
	return strings.TrimSpace(string(must(exec.Command("../../../tests/lab/lab", "ssh", "n1", script).Output())))
}

func kubectl(words string) string {
	return onController("kubectl --kubeconfig /etc/kubernetes/admin.conf " + words)
}

func realCluster(t *testing.T, workers int, arguments string) string {
	return fmt.Sprintf(`
resource "kubewright_credential" "lab" {
  name      = "lab"
  kind      = "ssh"
  values_wo = { privateKey = file(%q) }
}
resource "kubewright_credential" "text" {
  name              = "text"
  kind              = "opaque"
  values_wo         = { motd = "round-1" }
  values_wo_version = 1
}
resource "terraform_data" "worker" {
  count = %d
  input = "10.213.0.${12 + count.index}"
}
resource "kubewright_cluster" "it" {
  name = "demo"
  %s
  spec = {
    distribution = "kubeadm"
    version      = "v1.32.3"
    artifacts    = { mirror = "http://10.213.0.1:8080" }
    ssh          = { user = "ops", credential = kubewright_credential.lab.name }
    files        = [{ path = "/srv/motd", content = "$${secret:${kubewright_credential.text.name}/motd}" }]
    pools = [
      { name = "control", role = "controller+worker", hosts = [{ address = "10.213.0.11" }], template = { labels = { tier = "web" } } },
      { name = "apps", role = "worker", hosts = [for it in terraform_data.worker : { address = it.output }] },
    ]
  }
}`, setting(t, "SSH_KEY_FILE"), workers, arguments)
}

func TestInTheLabAClusterIsMadeScaledRepairedAndDestroyed(t *testing.T) {
	nodes := func(expected string) resource.TestCheckFunc {
		return then(func() {
			if found := kubectl("get nodes -o name"); found != expected {
				t.Fatal("the nodes are " + found)
			}
			expectStored(t, "clusters/demo?maxAge=0", "status.phase", "ready")
		})
	}
	both := realCluster(t, 1, "")
	steps(t, func() { expectGone(t, "clusters/demo", "credentials/lab") },
		resource.TestStep{Config: realCluster(t, 0, ""), Check: nodes("node/n1")},
		resource.TestStep{Config: both, ConfigPlanChecks: plans("kubewright_cluster.it", update), Check: nodes("node/n1\nnode/n2")},
		resource.TestStep{PreConfig: func() { kubectl("label node n1 added=by-another") }, Config: both, PlanOnly: true},
		resource.TestStep{
			PreConfig:        func() { kubectl("label node n1 tier=db --overwrite") },
			Config:           both,
			ConfigPlanChecks: plans("kubewright_cluster.it", update),
			Check:            then(func() { expectIn(t, kubectl("get node n1 --show-labels"), "tier=web", "added=by-another") }),
		},
		imports("kubewright_cluster.it"),
		resource.TestStep{
			Config: strings.NewReplacer("round-1", "round-2", "version = 1", "version = 2").Replace(both),
			Check:  then(func() { expectIn(t, onController("cat /srv/motd"), "round-2") }),
		},
		resource.TestStep{Config: realCluster(t, 0, ""), ExpectError: regexp.MustCompile("needs allow_removal = true")},
		resource.TestStep{Config: realCluster(t, 0, "allow_removal = true"), Check: nodes("node/n1")},
	)
}

func TestInTheLabAKilledCreateEndsAsOneHealthyCluster(t *testing.T) {
	user := fmt.Sprintf(`
ephemeral "kubewright_kubeconfig" "it" {
  cluster_id = kubewright_cluster.it.id
  role       = "admin"
}
resource "terraform_data" "user" {
  provisioner "local-exec" {
    command     = "echo \"$FILE\" > kubeconfig && %s/mirror/kubeadm/v1.32.3/amd64/kubectl --kubeconfig kubeconfig --cache-dir . create namespace from-terraform"
    environment = { FILE = ephemeral.kubewright_kubeconfig.it.kubeconfig }
  }
}
resource "kubewright_rollout" "it" {
  name            = "defaults"
  approved_stages = ["all"]
  depends_on      = [kubewright_cluster.it]
  spec            = { operation = "takeDefaults", stages = [{ name = "all", approval = true }] }
}`, setting(t, "LAB_DIR"))
	m := newModule(t, realCluster(t, 1, "allow_removal = true")+user)
	m.logEverything()
	var uid string
	m.interrupt(syscall.SIGKILL, func() bool {
		status, cluster := try("GET", "clusters/demo?maxAge=3600", nil)
		uid = at(cluster, "metadata.uid")
		return status == http.StatusOK && strings.Contains(fmt.Sprint(call(t, "GET", "jobs/"+at(cluster, "status.jobId"), nil)), "action:claim")
	})
	expectStored(t, "clusters/demo?maxAge=3600", "status.phase", "creating")
	m.apply()
	expectStored(t, "clusters", "items.#", "1")
	expectStored(t, "clusters/demo?maxAge=0", "status.phase", "ready")
	expectStored(t, "clusters/demo", "metadata.uid", uid)
	expectStored(t, "rollouts/defaults", "status.state", "succeeded")
	expectIn(t, kubectl("get nodes,namespaces -o name"), "node/n1\nnode/n2\n", "namespace/from-terraform")
	expectIn(t, m.read("debug.log"), "succeeded: Wait for the cluster to work")

	kubectl("label node n1 tier=db --overwrite")
	expectIn(t, m.ends(2, "plan", "-detailed-exitcode", "-out=saved"), "node n1/labels/tier is changed: db in place of web")
	encoded := regexp.MustCompile(`client-key-data\W+([\w+/=]+)`).FindStringSubmatch(m.read("kubeconfig"))[1]
	key := string(must(base64.StdEncoding.DecodeString(encoded)))
	m.expectNoTraceOf(encoded[100:140], strings.Split(key, "\n")[2], keyLine(string(must(os.ReadFile(setting(t, "SSH_KEY_FILE"))))))
	if issued := fmt.Sprint(call(t, "GET", "clusters/demo/kubeconfigs", nil)); strings.Contains(issued, "state:active") {
		t.Fatal("a kubeconfig has outlasted its run: " + issued)
	}

	m.write("main.tf", realCluster(t, 0, "allow_removal = true"))
	expectIn(t, m.ends(2, "plan", "-detailed-exitcode"), "Destructive steps for demo", "Disruptive steps for demo", "n2")
	m.run("destroy", "-auto-approve")
	expectGone(t, "clusters/demo")
}
