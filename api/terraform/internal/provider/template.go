package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

type template struct{ base }

type templateModel struct {
	identity
	Spec     types.Dynamic `tfsdk:"spec"`
	Revision types.Int32   `tfsdk:"revision"`
}

func (r *template) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "What clusters have in common. Changing it changes no cluster."
	resp.Schema.Attributes = withIdentity(map[string]schema.Attribute{
		"spec":     schema.DynamicAttribute{Required: true, Description: "Any part of a cluster's spec."},
		"revision": schema.Int32Attribute{Computed: true, Description: "The newest."},
	})
}

// preview also gives the spec. It fails if the newest revision is another than the state's, or without a state, differs from the spec.
func (r *template) preview(ctx context.Context, plan templateModel, state *templateModel) (client.TemplatePlan, json.RawMessage, error) {
	project, name := plan.names()
	text, err := spec.ToJSON(ctx, plan.Spec)
	if err != nil {
		return client.TemplatePlan{}, nil, err
	}
	answer, err := client.Decode[client.TemplatePlan](r.api.PlanTemplate(ctx, project, name, nil, client.TemplateManifest{Spec: text}))
	newest := answer.Body.Revision
	if answer.Body.IsNew {
		newest--
	}
	switch {
	case err != nil:
	case state != nil && newest != state.Revision.ValueInt32():
		err = errEditedElsewhere
	case state == nil && newest > 0 && answer.Body.IsNew:
		err = errTaken("the template " + project + "/" + name)
	}
	return answer.Body, text, err
}

func (r *template) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan, state, ok := planned[templateModel](ctx, &r.base, req, resp)
	if !ok {
		return
	}
	project, name := plan.names()
	if !spec.IsKnown(ctx, plan.Project, plan.Name, plan.Spec) {
		r.pending.add("template", project, name, nil)
		return
	}
	answer, text, err := r.preview(ctx, plan, state)
	if r.pending.excuses(project, err) || reportSpec(&resp.Diagnostics, "Cannot plan "+name, text, err) {
		return
	}
	if answer.IsNew {
		r.pending.add("template", project, name, text)
	} else if state != nil {
		plan.Spec = state.Spec
	}
	plan.Revision = types.Int32Value(answer.Revision)
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *template) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.store(ctx, req.Plan, nil, &resp.State, &resp.Diagnostics)
}

func (r *template) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state templateModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		r.store(ctx, req.Plan, &state, &resp.State, &resp.Diagnostics)
	}
}

func (r *template) store(ctx context.Context, given tfsdk.Plan, state *templateModel, result *tfsdk.State, all *diag.Diagnostics) {
	var plan templateModel
	if failed(all, given.Get(ctx, &plan)) {
		return
	}
	project, name := plan.names()
	_, text, err := r.preview(ctx, plan, state)
	if reportSpec(all, "Cannot store "+name, text, err) {
		return
	}
	stored, err := client.Decode[client.ClusterTemplate](r.api.PutTemplate(ctx, project, name, client.TemplateManifest{Spec: text}))
	if reportSpec(all, "Cannot store "+name, text, err) {
		return
	}
	plan.setID()
	plan.Revision = types.Int32Value(stored.Body.Metadata.Revision)
	all.Append(result.Set(ctx, plan)...)
}

func (r *template) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state templateModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	stored, err := client.Decode[client.ClusterTemplate](r.api.GetTemplate(ctx, project, name))
	if isGone(ctx, resp, err) {
		return
	}
	// The spec stays as the user wrote it, for as long as the newest revision means the same.
	state.Revision = types.Int32Value(stored.Body.Metadata.Revision)
	if answer, _, err := r.preview(ctx, state, &state); state.Spec.IsNull() || err != nil || answer.IsNew {
		if state.Spec, err = spec.FromJSON(ctx, stored.Body.Spec); report(&resp.Diagnostics, "Cannot read its spec", err) {
			return
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *template) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state templateModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		project, name := state.names()
		reportDeletion(resp, client.Check(r.api.DeleteTemplate(ctx, project, name)))
	}
}
