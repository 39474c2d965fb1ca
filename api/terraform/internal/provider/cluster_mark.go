package provider

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kubewright.io/terraform-provider/internal/client"
)

// creatingLabel is on a cluster until its create has ended. Terraform has no state for it until then, so this is all that the next apply can know it by.
const creatingLabel = "terraform.kubewright.io/creating"

// mark gives that label's value: a digest of the caller's name, and one of the working directory and the workspace.
func (r *cluster) mark() (string, error) {
	directory, err := os.Getwd()
	// The default workspace has no such file.
	selected, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "environment"))
	workspace := cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	caller, place := sha256.Sum256([]byte(r.caller)), sha256.Sum256([]byte(directory+"\x00"+workspace))
	return fmt.Sprintf("%x-%x", caller[:12], place[:12]), err
}

// leftover takes the result of a read, and gives the ETag of the cluster that an earlier apply has begun, or nothing if the name is free.
// That apply had the same caller, and either the same place or the same spec.
func (r *cluster) leftover(ctx context.Context, project, name string, manifest client.Manifest, stored client.Reply[client.Cluster], err error) (string, error) {
	if client.Is(err, "notFound") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	ours, err := r.mark()
	theirs := stored.Body.Metadata.Labels[creatingLabel]
	if err != nil || theirs == ours {
		return stored.ETag, err
	}
	if caller, _, _ := strings.Cut(ours, "-"); strings.HasPrefix(theirs, caller+"-") {
		plan, err := client.Decode[client.Plan](r.api.PlanCluster(ctx, project, name, &client.PlanClusterParams{MaxAge: new(anyAge)}, manifest))
		if client.MayPass(err) || (err == nil && keepsSpec(plan.Body, manifest.Spec, stored.Body)) {
			return stored.ETag, err
		}
	}
	return "", errTaken("the cluster " + project + "/" + name)
}

// unmark gives the new ETag.
func (r *cluster) unmark(ctx context.Context, project, name, etag string) (string, error) {
	patch := strings.NewReader(`{"metadata": {"labels": {"` + creatingLabel + `": null}}}`)
	stored, err := client.Decode[client.Cluster](r.api.PatchClusterWithBody(ctx, project, name, &client.PatchClusterParams{IfMatch: &etag}, "application/merge-patch+json", patch))
	return stored.ETag, err
}
