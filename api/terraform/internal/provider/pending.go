package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

// pending holds what this run is about to store. Terraform plans a resource after those that it refers to, but before any is made.
type pending struct{ entries sync.Map }

type pendingKey struct{ kind, project, name string }

// add takes a template's spec, if that is known.
func (p *pending) add(kind, project, name string, text json.RawMessage) {
	p.entries.Store(pendingKey{kind, project, name}, text)
}

func (p *pending) get(kind, project, name string) (json.RawMessage, bool) {
	entry, ok := p.entries.Load(pendingKey{kind, project, name})
	text, _ := entry.(json.RawMessage)
	return text, ok
}

// withTemplate gives the body for a manifest's plan. It gives false if the spec names a template that is not known yet.
func (p *pending) withTemplate(project string, manifest any, text json.RawMessage) (io.Reader, bool) {
	var body bytes.Buffer
	encoder, name := json.NewEncoder(&body), spec.TemplateOf(text)
	// Both are made of valid JSON.
	_ = encoder.Encode(manifest)
	template, isPending := p.get("template", project, name)
	if template != nil {
		body.WriteString("---\n")
		_ = encoder.Encode(map[string]any{"kind": "ClusterTemplate", "metadata": client.NameMetadata{Name: &name}, "spec": template})
	}
	return &body, !isPending || template != nil
}

var credentialInMessage = regexp.MustCompile(`credential (?:named )?([a-z0-9-]+)`)

var secretInSpec = regexp.MustCompile(`\$\{secret:([a-z0-9-]+)/`)

// changesSecretOf tells whether this run stores a value that the spec takes. The service can only plan with the old one.
func (p *pending) changesSecretOf(project string, text json.RawMessage) bool {
	return p.hasCredentialIn(project, secretInSpec, string(text))
}

func (p *pending) hasCredentialIn(project string, names *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(names.FindAllStringSubmatch(text, -1), func(match []string) bool {
		_, isPending := p.get("credential", project, match[1])
		return isPending
	})
}

// excuses tells whether the service has refused a plan only for the lack of what this run will store first.
func (p *pending) excuses(project string, err error) bool {
	if _, isNew := p.get("project", "", project); isNew && client.Is(err, "notFound") {
		return true
	}
	problem, ok := errors.AsType[*client.Problem](err)
	return ok && len(problem.Errors) > 0 && !slices.ContainsFunc(problem.Errors, func(fault client.FieldError) bool {
		return !p.hasCredentialIn(project, credentialInMessage, fault.Message)
	})
}

func warnUnplanned(all *diag.Diagnostics, name string) {
	all.AddWarning("The steps for "+name+" are not known until apply",
		"It depends on something that this run makes first. Nothing is removed without consent, but nodes may be drained or restarted.")
}
