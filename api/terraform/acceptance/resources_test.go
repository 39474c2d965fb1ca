package acceptance

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

const (
	update  = plancheck.ResourceActionUpdate
	replace = plancheck.ResourceActionReplace
)

func TestWithoutHostsAProjectAndWhatItHoldsGoThroughTheirLives(t *testing.T) {
	config := func(round int, role, action string) string {
		return fmt.Sprintf(`
resource "kubewright_project" "it" {
  name         = "shop"
  max_clusters = %[1]d
}
resource "kubewright_credential" "it" {
  project           = kubewright_project.it.name
  name              = "values"
  kind              = "opaque"
  values_wo         = { password = "round-%[1]d" }
  values_wo_version = %[1]d
}
resource "kubewright_token" "it" {
  project     = kubewright_project.it.name
  name        = "ci"
  role        = %[2]q
  ttl_seconds = 3600
}
resource "kubewright_token" "wide" {
  project = "*"
  name    = "monitoring"
  role    = "viewer"
}
resource "kubewright_webhook" "it" {
  project        = kubewright_project.it.name
  name           = "portal"
  url            = "http://127.0.0.1:%[1]d"
  types          = ["job.failed", "drift.*"]
  clusters       = []
  label_selector = "tier, team=web"
}
resource "kubewright_trigger" "it" {
  project = kubewright_project.it.name
  name    = "on-push"
  cluster = "prod"
  action  = %[3]q
}`, round, role, action)
	}
	const shop = "/v1/projects/shop"
	var fingerprint, secret string
	second := config(2, "operator", "observe")
	steps(t, func() { expectGone(t, shop) },
		resource.TestStep{Config: config(1, "viewer", "reconcile"), Check: func(state *terraform.State) error {
			fingerprint = at(call(t, "GET", shop+"/credentials/values", nil), "fingerprint")
			secret = state.RootModule().Resources["kubewright_webhook.it"].Primary.Attributes["secret"]
			expectIn(t, secret, "whsec_")
			return nil
		}},
		resource.TestStep{Config: second, ConfigPlanChecks: plans("kubewright_token.it", replace), Check: resource.ComposeTestCheckFunc(
			resource.TestCheckResourceAttrPtr("kubewright_webhook.it", "secret", &secret),
			then(func() {
				expectStored(t, shop+"/quota", "hard.clusters", "2")
				expectIn(t, at(call(t, "GET", shop+"/webhooks/portal", nil), "url"), ":2")
				expectStored(t, shop+"/triggers/on-push", "action", "observe")
				earlier := fingerprint
				if fingerprint = at(call(t, "GET", shop+"/credentials/values", nil), "fingerprint"); fingerprint == earlier {
					t.Fatal("the new value was not sent")
				}
			}),
		)},
		resource.TestStep{
			PreConfig: func() {
				call(t, "PUT", shop+"/credentials/values", object{"opaque": object{"values": object{"password": "by hand"}}})
				call(t, "DELETE", shop+"/triggers/on-push", nil)
			},
			Config:           second,
			ConfigPlanChecks: plans("kubewright_credential.it", update),
			Check: then(func() {
				expectStored(t, shop+"/credentials/values", "fingerprint", fingerprint)
				expectStored(t, shop+"/triggers/on-push", "action", "observe")
			}),
		},
		// An import knows only the service's spelling, and no secret's version.
		resource.TestStep{Config: strings.NewReplacer("tier, team=web", "team=web,tier", `:2"`, `:2/"`, "values_wo_version = 2", "").Replace(second)},
		imports("kubewright_project.it"), imports("kubewright_token.it"), imports("kubewright_token.wide"),
		imports("kubewright_credential.it"), imports("kubewright_webhook.it"), imports("kubewright_trigger.it"),
	)
}

func TestWithoutHostsATemplateItsClusterAndARolloutGoThroughTheirLives(t *testing.T) {
	config := func(motd, approved string) string {
		return fmt.Sprintf(`
resource "kubewright_credential" "it" {
  name      = "fleet"
  kind      = "ssh"
  values_wo = { privateKey = file(%q) }
}
resource "kubewright_template" "it" {
  name = "edge"
  spec = {
    distribution = "kubeadm"
    version      = "v1.32.3"
    artifacts    = { mirror = "http://127.0.0.1:1" }
    ssh          = { credential = kubewright_credential.it.name, port = 1 }
    files        = [{ path = "/etc/motd", content = %q }]
  }
}
resource "terraform_data" "machine" {
  count = 2
  input = "127.0.0.${count.index + 1}"
}
resource "kubewright_cluster" "it" {
  count         = 2
  name          = "shop-${count.index}"
  labels        = { ring = ["canary", "prod"][count.index] }
  allow_removal = true
  spec = {
    clusterTemplate = { name = kubewright_template.it.name }
    paused          = true
    pools           = [{ name = "all", role = "controller+worker", hosts = [{ address = terraform_data.machine[count.index].output }] }]
  }
}
resource "kubewright_rollout" "it" {
  name            = "spring"
  approved_stages = [%s]
  depends_on      = [kubewright_cluster.it]
  spec = {
    clusterTemplate = { name = kubewright_template.it.name, revision = kubewright_template.it.revision }
    stages          = [{ name = "canary", selector = "ring=canary", approval = true }, { name = "prod", approval = true }]
  }
}
data "kubewright_clusters" "prod" {
  label_selector = "ring=prod"
  depends_on     = [kubewright_cluster.it]
}
data "kubewright_cluster" "prod" {
  name = data.kubewright_clusters.prod.clusters[0].name
}`, setting(t, "SSH_KEY_FILE"), motd, approved)
	}
	steps(t, func() {
		expectGone(t, "clusters/shop-0", "clusters/shop-1", "templates/edge", "rollouts/spring", "credentials/fleet")
	},
		resource.TestStep{Config: config("one", ""), Check: resource.ComposeTestCheckFunc(
			resource.TestCheckResourceAttr("kubewright_rollout.it", "state", "waiting"),
			resource.TestCheckResourceAttr("data.kubewright_clusters.prod", "clusters.#", "1"),
			resource.TestCheckResourceAttr("data.kubewright_cluster.prod", "spec.pools.0.hosts.0.address", "127.0.0.2"),
			resource.TestCheckResourceAttr("data.kubewright_cluster.prod", "spec.files.0.content", "one"),
		)},
		resource.TestStep{Config: config("two", ""), ConfigPlanChecks: plans("kubewright_rollout.it", replace), Check: then(func() {
			expectStored(t, "rollouts/spring", "spec.clusterTemplate.revision", "2")
			expectStored(t, "clusters/shop-1", "spec.files.0.content", "one")
		})},
		resource.TestStep{Config: config("two", `"prod"`), ConfigPlanChecks: plans("kubewright_rollout.it", update), Check: then(func() {
			expectStored(t, "rollouts/spring", "status.stages.1.approvedBy", "admin")
		})},
		imports("kubewright_template.it"), imports("kubewright_rollout.it"),
	)
}

func TestWithoutHostsACreateNeverReplacesAnotherCredential(t *testing.T) {
	key := string(must(os.ReadFile(setting(t, "SSH_KEY_FILE"))))
	call(t, "PUT", "credentials/theirs", object{"ssh": object{"privateKey": key, "sudoPassword": "theirs"}})
	config := func(password string) string {
		return fmt.Sprintf(`
resource "kubewright_credential" "it" {
  name      = "theirs"
  kind      = "ssh"
  values_wo = { privateKey = %q, sudoPassword = %s }
}`, key, password)
	}
	m := newModule(t, config("null"))
	expectIn(t, m.ends(1, "apply", "-auto-approve"), "exists already")
	// As after an apply that was killed before it wrote its state.
	m.write("main.tf", config(`"theirs"`))
	m.apply()
}

func TestWithoutHostsAWrongURLOrFieldIsNamedAndLosesNoState(t *testing.T) {
	config := `
resource "kubewright_credential" "it" {
  name      = "kept"
  kind      = "opaque"
  values_wo = { private_key = "x" }
}`
	m := newModule(t, strings.Replace(config, "opaque", "ssh", 1))
	expectIn(t, m.ends(1, "apply", "-auto-approve"), "ssh.private_key", "privateKey")
	m.write("main.tf", config)
	m.apply()
	for _, suffix := range []string{"/v1", "/console"} {
		m.environment = []string{"KUBEWRIGHT_URL=" + setting(t, "KUBEWRIGHT_URL") + suffix}
		expectIn(t, m.ends(1, "apply", "-refresh-only", "-auto-approve"), "No Kubewright service answers")
	}
	m.environment = []string{"KUBEWRIGHT_TOKEN=wrong"}
	expectIn(t, m.ends(1, "plan"), "has refused the token")
	expectIn(t, m.run("state", "list"), "kubewright_credential.it")
}

func TestWithoutHostsAMisspeltStageFailsThePlan(t *testing.T) {
	m := newModule(t, `
resource "kubewright_rollout" "it" {
  name            = "misspelt"
  approved_stages = ["cannery"]
  spec            = { operation = "reboot", stages = [{ name = "canary", selector = "rnig=canary" }] }
}`)
	expectIn(t, m.ends(1, "plan"), "selects no cluster", "has no such stage")
}
