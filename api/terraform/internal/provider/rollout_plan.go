package provider

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

func (r *rollout) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan, state, ok := planned[rolloutModel](ctx, &r.base, req, resp)
	if !ok {
		return
	}
	name := plan.Name.ValueString()
	all := &resp.Diagnostics
	if state == nil {
		// Under a name of its own, since it may be about to replace another.
		r.explain(ctx, plan, strings.ToLower(rand.Text()), nil, all)
		return
	}
	if !plan.Spec.Equal(state.Spec) {
		if !spec.IsKnown(ctx, plan.Spec) {
			resp.RequiresReplace.Append(path.Root("spec"))
			return
		}
		_, text, err := r.preview(ctx, plan, name)
		if client.Is(err, "rolloutExists") {
			resp.RequiresReplace.Append(path.Root("spec"))
			return
		}
		if reportSpec(all, "Cannot plan "+name, text, err) {
			return
		}
	}
	plan.Spec, plan.State = state.Spec, state.State
	if !plan.ApprovedStages.Equal(state.ApprovedStages) || state.State.ValueString() == "running" {
		plan.State = types.StringUnknown()
		r.explain(ctx, plan, name, state.ApprovedStages.Elements(), all)
	}
	all.Append(resp.Plan.Set(ctx, plan)...)
}

var errUnplannable = errors.New("its template is not known yet")

func (r *rollout) preview(ctx context.Context, plan rolloutModel, name string) (client.RolloutPlan, json.RawMessage, error) {
	project, _ := plan.names()
	text, err := spec.ToJSON(ctx, plan.Spec)
	if err != nil {
		return client.RolloutPlan{}, nil, err
	}
	body, isKnown := r.pending.withTemplate(project, client.RolloutManifest{Spec: text}, text)
	answer, err := client.Decode[client.RolloutPlan](r.api.PlanRolloutWithBody(ctx, project, name, nil, "application/yaml", body))
	if !isKnown && client.Is(err, "validationFailed") {
		err = errUnplannable
	}
	return answer.Body, text, err
}

// explain warns of the risks in all stages but those that were approved earlier.
func (r *rollout) explain(ctx context.Context, plan rolloutModel, plannedAs string, earlier []attr.Value, all *diag.Diagnostics) {
	project, name := plan.names()
	if !spec.IsKnown(ctx, plan.Project, plan.Spec) {
		warnUnplanned(all, name)
		return
	}
	answer, text, err := r.preview(ctx, plan, plannedAs)
	_, getsClusters := r.pending.get("cluster", project, "")
	if errors.Is(err, errUnplannable) || r.pending.excuses(project, err) || (err == nil && getsClusters) {
		warnUnplanned(all, name)
	} else if reportSpec(all, "Cannot plan "+name, text, err) {
		return
	}
	var destructive, disruptive, blockers []string
	for _, cluster := range answer.Clusters {
		if slices.ContainsFunc(earlier, types.StringValue(cluster.Stage).Equal) {
			continue
		}
		for _, step := range cluster.Destructive {
			destructive = append(destructive, cluster.Name+": "+step)
		}
		for _, step := range cluster.Disruptive {
			disruptive = append(disruptive, cluster.Name+": "+step)
		}
		for _, blocker := range cluster.Blockers {
			blockers = append(blockers, cluster.Name+": "+blocker.Message)
		}
	}
	warn(all, "Destructive steps of the rollout "+name, destructive)
	warn(all, "Disruptive steps of the rollout "+name, disruptive)
	warn(all, "As things stand, the rollout "+name+" will wait or fail", blockers)
	if len(answer.EmptyStages) > 0 && !getsClusters && plannedAs != name {
		all.AddAttributeError(path.Root("spec"), "A stage of "+name+" selects no cluster", strings.Join(answer.EmptyStages, ", "))
	}
	for _, approved := range plan.ApprovedStages.Elements() {
		if stage := approved.(types.String); !stage.IsUnknown() && !spec.HasStage(text, stage.ValueString()) {
			all.AddAttributeError(path.Root("approved_stages"), "The rollout "+name+" has no such stage", stage.ValueString())
		}
	}
}
