package provider

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type credential struct{ base }

type credentialModel struct {
	identity
	Kind        types.String `tfsdk:"kind"`
	Values      types.Map    `tfsdk:"values_wo"`
	Version     types.Int64  `tfsdk:"values_wo_version"`
	Fingerprint types.String `tfsdk:"fingerprint"`
}

// writtenKey names, in the private state, the fingerprint of what Terraform last stored.
const writtenKey = "written"

func (r *credential) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "A secret that specs can name. It never reaches the state."
	resp.Schema.Attributes = withIdentity(map[string]schema.Attribute{
		"kind":              schema.StringAttribute{Required: true, Description: "Such as `ssh`, `opaque` or `hetzner`."},
		"values_wo":         schema.MapAttribute{ElementType: types.StringType, Optional: true, Sensitive: true, WriteOnly: true, Description: "The kind's fields, by the API's own names, such as `privateKey`. For `opaque`, the values themselves. Only an imported one can do without."},
		"values_wo_version": schema.Int64Attribute{Optional: true, Description: "Change it to have the values sent again."},
		"fingerprint":       schema.StringAttribute{Computed: true, Description: "Tells secrets apart, without giving them away."},
	})
}

func (r *credential) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan, state, ok := planned[credentialModel](ctx, &r.base, req, resp)
	var config credentialModel
	written, faults := req.Private.GetKey(ctx, writtenKey)
	if !ok || failed(&resp.Diagnostics, faults, req.Config.Get(ctx, &config)) {
		return
	}
	// Someone else has replaced it.
	if state != nil && written != nil && string(written) != state.Fingerprint.String() && !config.Values.IsNull() {
		plan.Fingerprint = types.StringUnknown()
	}
	if plan.Fingerprint.IsUnknown() {
		project, name := plan.names()
		r.pending.add("credential", project, name, nil)
		if config.Values.IsNull() {
			resp.Diagnostics.AddAttributeError(path.Root("values_wo"), "The credential "+name+" needs its values", "It cannot be stored without them.")
		}
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *credential) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if stored, ok := r.store(ctx, req.Plan, req.Config, nil, &resp.Diagnostics); ok {
		failed(&resp.Diagnostics, resp.State.Set(ctx, stored), resp.Private.SetKey(ctx, writtenKey, []byte(stored.Fingerprint.String())))
	}
}

func (r *credential) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state credentialModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if stored, ok := r.store(ctx, req.Plan, req.Config, &state, &resp.Diagnostics); ok {
		failed(&resp.Diagnostics, resp.State.Set(ctx, stored), resp.Private.SetKey(ctx, writtenKey, []byte(stored.Fingerprint.String())))
	}
}

func (r *credential) store(ctx context.Context, given tfsdk.Plan, config tfsdk.Config, state *credentialModel, all *diag.Diagnostics) (plan credentialModel, ok bool) {
	var values map[string]*string
	if failed(all, given.Get(ctx, &plan), config.GetAttribute(ctx, path.Root("values_wo"), &values)) {
		return plan, false
	}
	project, name := plan.names()
	if state != nil {
		stored, err := client.Decode[client.CredentialSummary](r.api.GetCredential(ctx, project, name))
		if err == nil && stored.Body.Fingerprint != state.Fingerprint.ValueString() {
			err = errEditedElsewhere
		}
		if report(all, "Cannot store "+name, err) {
			return plan, false
		}
	}
	maps.DeleteFunc(values, func(_ string, value *string) bool { return value == nil })
	var fields any = values
	if plan.Kind.ValueString() == "opaque" {
		fields = map[string]any{"values": values}
	}
	// It is made of texts.
	body, _ := json.Marshal(map[string]any{plan.Kind.ValueString(): fields})
	// A create may find the same secret, from an apply that was cut off.
	params := &client.PutCredentialParams{CreateOnly: new(state == nil)}
	stored, err := client.Decode[client.CredentialSummary](r.api.PutCredential(ctx, project, name, params, body))
	if client.Is(err, "preconditionFailed") {
		err = errTaken("another credential " + project + "/" + name)
	}
	plan.setID()
	plan.Fingerprint = types.StringValue(stored.Body.Fingerprint)
	return plan, !report(all, "Cannot store "+name, err)
}

func (r *credential) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state credentialModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	stored, err := client.Decode[client.CredentialSummary](r.api.GetCredential(ctx, project, name))
	if !isGone(ctx, resp, err) {
		state.Kind, state.Fingerprint = types.StringValue(stored.Body.Kind), types.StringValue(stored.Body.Fingerprint)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

func (r *credential) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state credentialModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		project, name := state.names()
		reportDeletion(resp, client.Check(r.api.DeleteCredential(ctx, project, name)))
	}
}
