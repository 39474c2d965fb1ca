package provider

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

type rollout struct{ base }

type rolloutModel struct {
	identity
	Spec           types.Dynamic  `tfsdk:"spec"`
	ApprovedStages types.Set      `tfsdk:"approved_stages"`
	Timeouts       timeouts.Value `tfsdk:"timeouts"`
	State          types.String   `tfsdk:"state"`
	UID            types.String   `tfsdk:"uid"`
}

func (r *rollout) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "Takes a change to many clusters, in stages."
	resp.Schema.Blocks = map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true})}
	resp.Schema.Attributes = withIdentity(map[string]schema.Attribute{
		"spec":            schema.DynamicAttribute{Required: true, Description: "The change and its stages, with the API's own field names. Another one replaces the rollout."},
		"approved_stages": textSet("The stages that may begin without further approval. An approval cannot be taken back."),
		"uid":             schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "Tells it from any other rollout that has had its name."},
		"state":           schema.StringAttribute{Computed: true, Description: "Such as `waiting`, `succeeded` or `failed`."},
	})
}

func (r *rollout) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan rolloutModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	project, name := plan.names()
	limit, faults := plan.Timeouts.Create(ctx, defaultTimeout)
	text, err := spec.ToJSON(ctx, plan.Spec)
	if failed(&resp.Diagnostics, faults) || report(&resp.Diagnostics, "Cannot start "+name, err) {
		return
	}
	// This also finds the one that an earlier apply has started, if it has the same spec.
	if reportSpec(&resp.Diagnostics, "Cannot start "+name, text, client.Check(r.api.PutRollout(ctx, project, name, client.RolloutManifest{Spec: text}))) {
		return
	}
	// After an error there is no state, since Terraform would abort the rollout as tainted, and with that lose the way to revert it.
	if r.advance(ctx, &plan, limit, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *rollout) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan rolloutModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	limit, faults := plan.Timeouts.Update(ctx, defaultTimeout)
	if !failed(&resp.Diagnostics, faults) && (!plan.State.IsUnknown() || r.advance(ctx, &plan, limit, &resp.Diagnostics)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

// advance approves the stages, and waits until the rollout has succeeded or needs a person.
func (r *rollout) advance(ctx context.Context, plan *rolloutModel, limit time.Duration, all *diag.Diagnostics) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	project, name := plan.names()
	var approved []string
	if failed(all, plan.ApprovedStages.ElementsAs(ctx, &approved, false)) {
		return false
	}
	for _, stage := range approved {
		err := client.Check(r.api.ApproveRollout(ctx, project, name, nil, client.Approval{Stage: stage}))
		// How it has ended is told below.
		if !client.Is(err, "rolloutState") && report(all, "Cannot approve the stage "+stage, err) {
			return false
		}
	}
	var status client.RolloutStatus
	err := poll(ctx, func() (bool, string, error) {
		stored, err := client.Decode[client.Rollout](r.api.GetRollout(ctx, project, name))
		if status = stored.Body.Status; err == nil {
			fill(&plan.UID, types.StringValue(stored.Body.Metadata.UID.String()))
		}
		isMoving := status.State == "running" || (status.State == "waiting" && slices.Contains(approved, status.Stage))
		return err == nil && !isMoving, status.Message, err
	})
	if err == nil && !slices.Contains([]string{"succeeded", "waiting", "paused"}, status.State) {
		err = fmt.Errorf("it is %s: %s\n\nRun `kubewright rollout resume` and apply again, or `kubewright rollout revert` and give the next attempt another name", status.State, status.Message)
	}
	if report(all, "The rollout "+name+" has not succeeded", err) {
		return false
	}
	warnOfProgress(all, name, status)
	plan.setID()
	plan.State = types.StringValue(status.State)
	return true
}

func warnOfProgress(all *diag.Diagnostics, name string, status client.RolloutStatus) {
	if status.State != "succeeded" {
		all.AddWarning("The rollout "+name+" is "+status.State, status.Message)
	}
}

func (r *rollout) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state rolloutModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	stored, err := client.Decode[client.Rollout](r.api.GetRollout(ctx, project, name))
	if isGone(ctx, resp, err) {
		return
	}
	uid := types.StringValue(stored.Body.Metadata.UID.String())
	if !state.UID.IsNull() && !state.UID.Equal(uid) {
		// Ours has been deleted, and this one is somebody else's.
		resp.State.RemoveResource(ctx)
		return
	}
	// Its spec never changes, so it is read only for an import.
	if state.UID = uid; state.Spec.IsNull() {
		var approved []string
		for _, stage := range stored.Body.Status.Stages {
			if stage.ApprovedBy != nil {
				approved = append(approved, stage.Name)
			}
		}
		state.ApprovedStages = setOf(approved)
		if state.Spec, err = spec.FromJSON(ctx, stored.Body.Spec); report(&resp.Diagnostics, "Cannot read its spec", err) {
			return
		}
	}
	warnOfProgress(&resp.Diagnostics, name, stored.Body.Status)
	state.State = types.StringValue(stored.Body.Status.State)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *rollout) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state rolloutModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	err := client.Check(r.api.AbortRollout(ctx, project, name, nil))
	// One that has ended needs no abort.
	if err == nil || client.Is(err, "rolloutState") {
		err = client.Check(r.api.DeleteRollout(ctx, project, name))
	}
	reportDeletion(resp, err)
}
