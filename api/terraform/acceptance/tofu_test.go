package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"kubewright.io/terraform-provider/internal/provider"
)

const requirement = `terraform {
  required_providers {
    kubewright = { source = "kubewright/kubewright" }
  }
}
`

// steps runs terraform-plugin-testing, which fails a step unless the plan after it is empty.
func steps(t *testing.T, afterDestroy func(), steps ...resource.TestStep) {
	t.Helper()
	// Without it, the library would download Terraform.
	setting(t, "TF_ACC_TERRAFORM_PATH")
	t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
	t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"kubewright": func() (tfprotov6.ProviderServer, error) {
				return providerserver.NewProtocol6WithError(provider.New("test")())()
			},
		},
		CheckDestroy: func(*terraform.State) error { afterDestroy(); return nil },
		Steps:        steps,
	})
}

func then(check func()) resource.TestCheckFunc {
	return func(*terraform.State) error { check(); return nil }
}

func plans(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

// imports fails unless an import block for it, beside the last step's configuration, plans no change.
func imports(address string) resource.TestStep {
	return resource.TestStep{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID}
}

// module is a working directory in which OpenTofu runs the installed provider, as it does for users.
type module struct {
	t           *testing.T
	directory   string
	environment []string
}

func newModule(t *testing.T, config string) *module {
	m := &module{t: t, directory: t.TempDir()}
	m.write("main.tf", config)
	m.write("versions.tf", requirement)
	m.run("init", "-plugin-dir", setting(t, "PROVIDER_MIRROR"))
	return m
}

func (m *module) write(name, text string) {
	if err := os.WriteFile(filepath.Join(m.directory, name), []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

func (m *module) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(m.directory, name))))
}

func (m *module) command(arguments ...string) *exec.Cmd {
	command := exec.Command(setting(m.t, "TF_ACC_TERRAFORM_PATH"), arguments...)
	command.Dir, command.Env = m.directory, slices.Concat(os.Environ(), []string{"TF_CLI_ARGS=-no-color", "TF_INPUT=0"}, m.environment)
	return command
}

// ends gives the output with its lines joined, since OpenTofu wraps them.
func (m *module) ends(status int, arguments ...string) string {
	m.t.Helper()
	command := m.command(arguments...)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		m.t.Fatalf("tofu %v ended with %v:\n%s", arguments, command.ProcessState, output)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

func (m *module) run(arguments ...string) string {
	m.t.Helper()
	return m.ends(0, arguments...)
}

// apply also fails unless the next plan is empty.
func (m *module) apply() string {
	m.t.Helper()
	output := m.run("apply", "-auto-approve")
	m.run("plan", "-detailed-exitcode")
	return output
}

// interrupt signals an apply, and its provider with it, once the condition holds.
func (m *module) interrupt(signal syscall.Signal, when func() bool) {
	command := m.command("apply", "-auto-approve")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		m.t.Fatal(err)
	}
	eventually(m.t, "the moment to interrupt", when)
	if err := syscall.Kill(-command.Process.Pid, signal); err != nil || command.Wait() == nil {
		m.t.Fatal("the apply was not interrupted", err)
	}
}

func expectIn(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Fatalf("%q is not in: %s", part, output)
		}
	}
}
