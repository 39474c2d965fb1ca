package provider

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int32planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type project struct{ base }

type projectModel struct {
	ID             types.String `tfsdk:"id"`
	Name           types.String `tfsdk:"name"`
	MaxClusters    types.Int32  `tfsdk:"max_clusters"`
	MaxHosts       types.Int32  `tfsdk:"max_hosts"`
	MaxWaitingJobs types.Int32  `tfsdk:"max_waiting_jobs"`
}

func (r *project) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	quota := func(of string) schema.Attribute {
		modifiers := []planmodifier.Int32{int32planmodifier.UseStateForUnknown()}
		return schema.Int32Attribute{Optional: true, Computed: true, PlanModifiers: modifiers, Description: "Its quota of " + of + ". Left out, it stays as it is."}
	}
	resp.Schema.Description = "Holds clusters, and all else but the service's own tokens."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":               schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "Its name."},
		"name":             schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{replaces}, Description: "Unique in the service."},
		"max_clusters":     quota("clusters"),
		"max_hosts":        quota("hosts and cloud machines"),
		"max_waiting_jobs": quota("queued and waiting jobs"),
	}
}

func (r *project) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("name"), req, resp)
}

func (r *project) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var plan projectModel
	if req.State.Raw.IsNull() && !failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		r.pending.add("project", "", plan.Name.ValueString(), nil)
	}
}

func (m *projectModel) take(quota client.Quota) {
	m.ID = m.Name
	m.MaxClusters, m.MaxHosts, m.MaxWaitingJobs = types.Int32Value(quota.Hard.Clusters), types.Int32Value(quota.Hard.Hosts), types.Int32Value(quota.Hard.WaitingJobs)
}

func (r *project) setQuota(ctx context.Context, plan *projectModel) error {
	known := func(value types.Int32) *int32 {
		if value.IsUnknown() {
			return nil
		}
		return value.ValueInt32Pointer()
	}
	wish := client.QuotaRequest{Clusters: known(plan.MaxClusters), Hosts: known(plan.MaxHosts), WaitingJobs: known(plan.MaxWaitingJobs)}
	quota, err := client.Decode[client.Quota](r.api.PutQuota(ctx, plan.Name.ValueString(), wish))
	plan.take(quota.Body)
	return err
}

func (r *project) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan projectModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	name := plan.Name.ValueString()
	stored, err := client.Decode[client.Project](r.api.PutProject(ctx, name))
	if err == nil && stored.Status != http.StatusCreated {
		err = errTaken("the project " + name)
	}
	if !report(&resp.Diagnostics, "Cannot create "+name, err) {
		report(&resp.Diagnostics, "Cannot set the quota of "+name, r.setQuota(ctx, &plan))
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *project) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state projectModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan), req.State.Get(ctx, &state)) {
		return
	}
	quota, err := client.Decode[client.Quota](r.api.GetQuota(ctx, state.Name.ValueString()))
	latest := state
	if latest.take(quota.Body); err == nil && latest != state {
		err = errEditedElsewhere
	}
	if !report(&resp.Diagnostics, "Cannot set the quota", err) && !report(&resp.Diagnostics, "Cannot set the quota", r.setQuota(ctx, &plan)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *project) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state projectModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if quota, err := client.Decode[client.Quota](r.api.GetQuota(ctx, state.Name.ValueString())); !isGone(ctx, resp, err) {
		state.take(quota.Body)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

func (r *project) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state projectModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		reportDeletion(resp, client.Check(r.api.DeleteProject(ctx, state.Name.ValueString())))
	}
}
