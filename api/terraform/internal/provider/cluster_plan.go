package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

func (r *cluster) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan, state, ok := planned[clusterModel](ctx, &r.base, req, resp)
	if !ok {
		if !resp.Diagnostics.HasError() && !req.State.Raw.IsNull() {
			planDestruction(ctx, req, resp)
		}
		return
	}
	if !r.preview(ctx, &plan, state, &resp.Diagnostics) {
		plan.forgetStatus()
		r.pending.add("cluster", plan.Project.ValueString(), "", nil)
	} else {
		plan.Spec = state.Spec
		plan.ETag, plan.Phase, plan.Version, plan.Endpoint, plan.Drift = state.ETag, state.Phase, state.Version, state.Endpoint, state.Drift
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

func planDestruction(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var state clusterModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || report(&resp.Diagnostics, "The cluster cannot be destroyed", state.consent()) {
		return
	}
	if !state.ReleaseOnDestroy.ValueBool() {
		resp.Diagnostics.AddWarning("The cluster "+state.Name.ValueString()+" will be deleted", "Its hosts are reset, what it has in a cloud is deleted, and its data is lost.")
	}
}

func (m clusterModel) consent() error {
	if m.AllowRemoval.ValueBool() || m.ReleaseOnDestroy.ValueBool() {
		return nil
	}
	return fmt.Errorf("first apply `allow_removal = true`, to delete %s with its data, or `release_on_destroy = true`, to leave it running", m.ID.ValueString())
}

// changesOnlyConsent tells whether neither the spec nor the labels change with it. A cluster that is down can then still be destroyed.
func (m clusterModel) changesOnlyConsent(state clusterModel) bool {
	isSet := !m.AllowRemoval.Equal(state.AllowRemoval) || !m.ReleaseOnDestroy.Equal(state.ReleaseOnDestroy)
	return isSet && m.Spec.Equal(state.Spec) && m.Labels.Equal(state.Labels)
}

// preview asks the service for its plan, and tells whether there is nothing to send.
func (r *cluster) preview(ctx context.Context, plan, state *clusterModel, all *diag.Diagnostics) (isDone bool) {
	project, name := plan.names()
	if state != nil && plan.changesOnlyConsent(*state) {
		warnOfConsentAlone(all, *state)
		return true
	}
	if !spec.IsKnown(ctx, plan.Project, plan.Name, plan.Labels, plan.Spec) {
		warnUnplanned(all, name)
		return false
	}
	manifest, err := plan.manifest(ctx)
	if report(all, "Cannot plan "+name, err) {
		return false
	}
	stored, err := r.readCluster(ctx, project, name, anyAge)
	if state == nil {
		_, err = r.leftover(ctx, project, name, manifest, stored, err)
	} else if err == nil && stored.ETag != state.ETag.ValueString() {
		err = errEditedElsewhere
	}
	if report(all, "Cannot plan "+name, err) {
		return false
	}
	body, isKnown := r.pending.withTemplate(project, manifest, manifest.Spec)
	answer, err := client.Decode[client.Plan](r.api.PlanClusterWithBody(ctx, project, name, nil, "application/yaml", body))
	if !isKnown || r.pending.excuses(project, err) || (err == nil && r.pending.changesSecretOf(project, stored.Body.Spec)) {
		if err == nil && isKnown {
			explain(all, name, answer.Body, plan.AllowRemoval)
		}
		warnUnplanned(all, name)
		return false
	}
	if reportSpec(all, "Cannot plan "+name, manifest.Spec, err) {
		return false
	}

	// Another spelling of the stored spec is no change.
	if state != nil && keepsSpec(answer.Body, manifest.Spec, stored.Body) {
		plan.Spec = state.Spec
		isUnfinished := !slices.Contains([]string{"ready", "degraded", "paused"}, stored.Body.Status.Phase)
		hasWork := isUnfinished || (len(answer.Body.Steps) > 0 && stored.Body.Status.Phase != "paused")
		if plan.changesOnlyConsent(*state) {
			warnOfConsentAlone(all, *state)
			return true
		}
		if !hasWork && len(answer.Body.Changes) == 0 {
			warnOfHealth(all, stored.Body)
			return true
		}
	}
	if state == nil && stored.ETag != "" {
		all.AddWarning("The cluster "+name+" has been begun by an earlier apply, and will be resumed",
			"What differs from its stored spec is overwritten: "+cmp.Or(strings.Join(slices.DeleteFunc(answer.Body.Changes, isOfLabels), ", "), "nothing"))
	}
	explain(all, name, answer.Body, plan.AllowRemoval)
	return false
}

func isOfLabels(pointer string) bool {
	return strings.HasPrefix(pointer, "/metadata")
}

func warnOfConsentAlone(all *diag.Diagnostics, state clusterModel) {
	if phase := state.Phase.ValueString(); phase != "paused" && (phase != "ready" || len(state.Drift.Elements()) > 0) {
		all.AddWarning("The cluster "+state.Name.ValueString()+" is not as its spec says, and is left so",
			"This apply only records the consent. Its phase is "+phase+"; apply again to go on with it.")
	}
}

// warnOfHealth keeps a plan without changes from passing for a cluster that is well.
func warnOfHealth(all *diag.Diagnostics, stored client.Cluster) {
	var lines []string
	for _, condition := range stored.Status.Conditions {
		if condition.Type == "Ready" && stored.Status.Phase == "degraded" {
			lines = append(lines, condition.Message)
		}
	}
	if stored.Status.Phase != "paused" {
		for _, unknown := range stored.Drift.Unknown {
			lines = append(lines, unknown.Resource.Name+" could not be observed: "+unknown.Reason)
		}
		for _, item := range stored.Drift.Items {
			lines = append(lines, describe(item))
		}
	}
	warn(all, "The cluster "+stored.Metadata.Name+" has faults that this plan does not mend", lines)
}

func explain(all *diag.Diagnostics, name string, plan client.Plan, allowRemoval types.Bool) {
	if refusal := plan.Refusal; refusal != nil && refusal.Code != "removalNotAllowed" {
		all.AddAttributeError(path.Root("spec"), "The service refuses this change of "+name, refusal.Message)
	} else if refusal != nil && !allowRemoval.IsUnknown() && !allowRemoval.ValueBool() {
		all.AddAttributeError(path.Root("spec"), "This change of "+name+" needs allow_removal = true", refusal.Message)
	}
	var destructive, disruptive, blockers []string
	for _, step := range plan.Steps {
		if step.Destructive {
			destructive = append(destructive, step.Summary)
		} else if step.Disruptive {
			disruptive = append(disruptive, step.Summary)
		}
	}
	// Even one that would fail the job is no error, since this run may yet store the credential or make the host that it lacks.
	for _, blocker := range plan.Blockers {
		blockers = append(blockers, blocker.Message)
	}
	warn(all, "Destructive steps for "+name, destructive)
	warn(all, "Disruptive steps for "+name, disruptive)
	warn(all, "As things stand, the job for "+name+" will wait or fail", blockers)
	warn(all, "About the release of "+name, plan.Warnings)
}
