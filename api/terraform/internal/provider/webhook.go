package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type webhook struct{ base }

type webhookModel struct {
	identity
	signing
	URL           types.String `tfsdk:"url"`
	Types         types.Set    `tfsdk:"types"`
	Clusters      types.Set    `tfsdk:"clusters"`
	LabelSelector types.String `tfsdk:"label_selector"`
	Disabled      types.Bool   `tfsdk:"disabled"`
}

func (r *webhook) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "Posts a project's events to a URL."
	resp.Schema.Attributes = withSigning(map[string]schema.Attribute{
		"url":            schema.StringAttribute{Required: true, Description: "Where events are posted."},
		"types":          textSet("Only these types of event, such as `drift.*`."),
		"clusters":       textSet("Only the events of these clusters."),
		"label_selector": schema.StringAttribute{Optional: true, Description: "Only those of clusters with these labels, such as `team=web`."},
		"disabled":       flag("Events that happen meanwhile are never sent."),
	})
}

func (m *webhookModel) take(stored client.Webhook) {
	m.setID()
	// The service respells these, so they stay as the user wrote them until someone else stores it.
	if !m.UpdatedAt.IsUnknown() && !m.UpdatedAt.Equal(stamp(stored.UpdatedAt)) {
		m.URL, m.LabelSelector = types.StringValue(stored.URL), types.StringPointerValue(stored.LabelSelector)
	}
	m.UpdatedAt, m.Disabled = stamp(stored.UpdatedAt), types.BoolValue(stored.Disabled)
	m.Types, m.Clusters = setOf(stored.Types), setOf(stored.Clusters)
}

func (r *webhook) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.store(ctx, req.Plan, req.Config, nil, &resp.State, &resp.Diagnostics)
}

func (r *webhook) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state webhookModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		r.store(ctx, req.Plan, req.Config, &state.signing, &resp.State, &resp.Diagnostics)
	}
}

func (r *webhook) store(ctx context.Context, given tfsdk.Plan, config tfsdk.Config, earlier *signing, result *tfsdk.State, all *diag.Diagnostics) {
	var plan, own webhookModel
	if failed(all, given.Get(ctx, &plan), config.Get(ctx, &own)) {
		return
	}
	wish := client.WebhookRequest{URL: plan.URL.ValueString(), LabelSelector: plan.LabelSelector.ValueStringPointer(), Disabled: plan.Disabled.ValueBoolPointer(), Secret: own.toSend(earlier)}
	if failed(all, plan.Types.ElementsAs(ctx, &wish.Types, false), plan.Clusters.ElementsAs(ctx, &wish.Clusters, false)) {
		return
	}
	project, name := plan.names()
	stored, err := client.Decode[client.Webhook](r.api.GetWebhook(ctx, project, name))
	if err = mayStore("the webhook "+project+"/"+name, earlier, stored.Body.UpdatedAt, err); err == nil {
		stored, err = client.Decode[client.Webhook](r.api.PutWebhook(ctx, project, name, wish))
	}
	if !report(all, "Cannot store "+name, err) {
		plan.take(stored.Body)
		plan.Secret = signingSecret(own.Given, stored.Body.Secret, earlier)
		all.Append(result.Set(ctx, plan)...)
	}
}

func (r *webhook) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state webhookModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	if stored, err := client.Decode[client.Webhook](r.api.GetWebhook(ctx, project, name)); !isGone(ctx, resp, err) {
		state.take(stored.Body)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

func (r *webhook) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state webhookModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		project, name := state.names()
		reportDeletion(resp, client.Check(r.api.DeleteWebhook(ctx, project, name)))
	}
}
