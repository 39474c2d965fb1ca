package provider

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"kubewright.io/terraform-provider/internal/client"
)

func (r *cluster) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan clusterModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	limit, faults := plan.Timeouts.Create(ctx, defaultTimeout)
	if failed(&resp.Diagnostics, faults) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	manifest, err := plan.manifest(ctx)
	if err == nil {
		err = r.create(ctx, &plan, manifest)
	}
	// After an error there is no state, since Terraform would mark that as tainted, and destroy the cluster next time.
	if !reportSpec(&resp.Diagnostics, "Cannot create "+plan.Name.ValueString(), manifest.Spec, err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *cluster) create(ctx context.Context, plan *clusterModel, manifest client.Manifest) error {
	project, name := plan.names()
	found, err := r.readCluster(ctx, project, name, anyAge)
	etag, err := r.leftover(ctx, project, name, manifest, found, err)
	if err != nil {
		return err
	}
	if manifest.Metadata.Labels[creatingLabel], err = r.mark(); err != nil {
		return err
	}
	stored, err := r.put(ctx, *plan, manifest, etag)
	if err != nil {
		return err
	}
	if err := r.converge(ctx, *plan, stored); err != nil {
		return fmt.Errorf("%w\n\nThe cluster is kept, and the next apply goes on with it", err)
	}
	latest, err := r.readCluster(ctx, project, name, anyAge)
	if err != nil {
		return err
	}
	unmarked, err := r.unmark(ctx, project, name, latest.ETag)
	// After someone else's edit, the old ETag makes the next read compare the specs.
	if latest.ETag != stored.ETag {
		unmarked = stored.ETag
	}
	plan.fillStatus(latest.Body, unmarked)
	return err
}

func (r *cluster) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state clusterModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan), req.State.Get(ctx, &state)) {
		return
	}
	if !plan.ETag.IsUnknown() {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		return
	}
	limit, faults := plan.Timeouts.Update(ctx, defaultTimeout)
	if failed(&resp.Diagnostics, faults) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	project, name := plan.names()
	manifest, err := plan.manifest(ctx)
	if report(&resp.Diagnostics, "Cannot change "+name, err) {
		return
	}
	stored, err := r.put(ctx, plan, manifest, state.ETag.ValueString())
	if reportSpec(&resp.Diagnostics, "Cannot change "+name, manifest.Spec, err) {
		return
	}
	// The spec is stored whatever becomes of its job, and the next plan sees whether that has ended well.
	report(&resp.Diagnostics, "The change of "+name+" is stored, but not finished", r.converge(ctx, plan, stored))
	if latest, err := r.readCluster(ctx, project, name, anyAge); err == nil {
		stored.Body = latest.Body
	}
	plan.fillStatus(stored.Body, stored.ETag)
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
}

// put replaces the cluster that has this ETag, or without one, makes a new one.
func (r *cluster) put(ctx context.Context, plan clusterModel, manifest client.Manifest, etag string) (client.Reply[client.Cluster], error) {
	project, name := plan.names()
	params := &client.PutClusterParams{AllowRemoval: plan.AllowRemoval.ValueBoolPointer(), IfMatch: &etag}
	if etag == "" {
		params.IfMatch, params.IfNoneMatch = nil, new("*")
	}
	stored, err := client.Decode[client.Cluster](r.api.PutCluster(ctx, project, name, params, manifest))
	if client.Is(err, "preconditionFailed") {
		err = errEditedElsewhere
	}
	return stored, err
}

// converge waits until the cluster is as its stored spec says.
func (r *cluster) converge(ctx context.Context, plan clusterModel, stored client.Reply[client.Cluster]) error {
	project, name := plan.names()
	status := stored.Body.Status
	if stored.Status == http.StatusAccepted && status.JobID != nil {
		return r.awaitJob(ctx, project, status.JobID.String())
	}
	if status.Phase == "paused" {
		return nil
	}
	// A reconcile must not overtake a restore.
	if status.Phase == "restoring" && status.JobID != nil {
		return r.awaitJob(ctx, project, status.JobID.String())
	}
	// An unchanged spec starts no job. This joins one that is unfinished, or else repairs the drift.
	params := &client.ReconcileClusterParams{AllowRemoval: plan.AllowRemoval.ValueBoolPointer(), IfMatch: &stored.ETag, IdempotencyKey: client.NewKey()}
	job, err := client.Decode[client.Job](r.api.ReconcileCluster(ctx, project, name, params))
	if err != nil {
		return err
	}
	return r.awaitJob(ctx, project, job.Body.ID.String())
}

func (r *cluster) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state clusterModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || report(&resp.Diagnostics, "The cluster cannot be destroyed", state.consent()) {
		return
	}
	limit, faults := state.Timeouts.Delete(ctx, defaultTimeout)
	if failed(&resp.Diagnostics, faults) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	project, name := state.names()
	etag := state.ETag.ValueStringPointer()
	var (
		leaving client.Reply[client.Cluster]
		err     error
	)
	if state.ReleaseOnDestroy.ValueBool() {
		leaving, err = client.Decode[client.Cluster](r.api.ReleaseCluster(ctx, project, name, &client.ReleaseClusterParams{IfMatch: etag, IdempotencyKey: client.NewKey()}))
	} else {
		leaving, err = client.Decode[client.Cluster](r.api.DeleteCluster(ctx, project, name, &client.DeleteClusterParams{IfMatch: etag}))
	}
	if client.Is(err, "preconditionFailed") {
		err = errEditedElsewhere
	} else if job := leaving.Body.Status.JobID; err == nil && job != nil {
		err = r.awaitJob(ctx, project, job.String())
	}
	reportDeletion(resp, err)
}
