package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type trigger struct{ base }

type triggerModel struct {
	identity
	signing
	Cluster      types.String `tfsdk:"cluster"`
	Action       types.String `tfsdk:"action"`
	Signature    types.String `tfsdk:"signature"`
	AllowRemoval types.Bool   `tfsdk:"allow_removal"`
	Path         types.String `tfsdk:"path"`
}

func (r *trigger) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "A URL that takes a signature, and does one thing to one cluster."
	resp.Schema.Attributes = withSigning(map[string]schema.Attribute{
		"cluster":       schema.StringAttribute{Required: true, Description: "The cluster's name."},
		"action":        schema.StringAttribute{Required: true, Description: "`reconcile`, `observe` or `apply`."},
		"signature":     schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("standardWebhooks"), Description: "`standardWebhooks`, the default, or `github`."},
		"allow_removal": flag("Lets `apply` remove machines and delete data."),
		"path":          schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "Where the sender posts, below the service's URL."},
	})
}

func (m *triggerModel) take(stored client.Trigger) {
	m.setID()
	m.UpdatedAt = stamp(stored.UpdatedAt)
	m.Cluster, m.Action, m.Signature = types.StringValue(stored.Cluster), types.StringValue(stored.Action), types.StringValue(stored.Signature)
	m.AllowRemoval, m.Path = types.BoolValue(stored.AllowRemoval), types.StringValue(stored.Path)
}

func (r *trigger) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.store(ctx, req.Plan, req.Config, nil, &resp.State, &resp.Diagnostics)
}

func (r *trigger) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state triggerModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		r.store(ctx, req.Plan, req.Config, &state.signing, &resp.State, &resp.Diagnostics)
	}
}

func (r *trigger) store(ctx context.Context, given tfsdk.Plan, config tfsdk.Config, earlier *signing, result *tfsdk.State, all *diag.Diagnostics) {
	var plan, own triggerModel
	if failed(all, given.Get(ctx, &plan), config.Get(ctx, &own)) {
		return
	}
	wish := client.TriggerRequest{
		Cluster:      plan.Cluster.ValueString(),
		Action:       client.TriggerAction(plan.Action.ValueString()),
		Signature:    new(client.SignatureScheme(plan.Signature.ValueString())),
		AllowRemoval: plan.AllowRemoval.ValueBoolPointer(),
		Secret:       own.toSend(earlier),
	}
	project, name := plan.names()
	stored, err := client.Decode[client.Trigger](r.api.GetTrigger(ctx, project, name))
	if err = mayStore("the trigger "+project+"/"+name, earlier, stored.Body.UpdatedAt, err); err == nil {
		stored, err = client.Decode[client.Trigger](r.api.PutTrigger(ctx, project, name, wish))
	}
	if !report(all, "Cannot store "+name, err) {
		plan.take(stored.Body)
		plan.Secret = signingSecret(own.Given, stored.Body.Secret, earlier)
		all.Append(result.Set(ctx, plan)...)
	}
}

func (r *trigger) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state triggerModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	if stored, err := client.Decode[client.Trigger](r.api.GetTrigger(ctx, project, name)); !isGone(ctx, resp, err) {
		state.take(stored.Body)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

func (r *trigger) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state triggerModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		project, name := state.names()
		reportDeletion(resp, client.Check(r.api.DeleteTrigger(ctx, project, name)))
	}
}
