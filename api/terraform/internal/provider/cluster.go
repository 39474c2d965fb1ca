package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

type cluster struct{ base }

type clusterModel struct {
	identity
	Labels           types.Map      `tfsdk:"labels"`
	Spec             types.Dynamic  `tfsdk:"spec"`
	AllowRemoval     types.Bool     `tfsdk:"allow_removal"`
	ReleaseOnDestroy types.Bool     `tfsdk:"release_on_destroy"`
	Timeouts         timeouts.Value `tfsdk:"timeouts"`
	UID              types.String   `tfsdk:"uid"`
	ETag             types.String   `tfsdk:"etag"`
	Phase            types.String   `tfsdk:"phase"`
	Version          types.String   `tfsdk:"version"`
	Endpoint         types.String   `tfsdk:"endpoint"`
	Drift            types.List     `tfsdk:"drift"`
}

// anyAge takes the stored observation, in seconds.
const anyAge int64 = 365 * 86400

func (r *cluster) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "A Kubernetes cluster."
	resp.Schema.Blocks = map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true})}
	resp.Schema.Attributes = withIdentity(map[string]schema.Attribute{
		"spec":               schema.DynamicAttribute{Required: true, Description: "The spec, as an object with the API's own field names."},
		"labels":             schema.MapAttribute{ElementType: types.StringType, Optional: true, Computed: true, Default: mapdefault.StaticValue(mapOf(nil)), Description: "For finding the cluster. They are not put on nodes."},
		"allow_removal":      flag("Lets a change remove machines or delete data. Once applied, it also lets the cluster be destroyed."),
		"release_on_destroy": flag("Once applied, destroying only makes the service forget the cluster, and touches no machine."),
		"uid":                schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "Tells it from any other cluster that has had its name."},
		"etag":               schema.StringAttribute{Computed: true, Description: "Changes with the stored spec and labels."},
		"phase":              schema.StringAttribute{Computed: true, Description: "Such as `ready`, `degraded` or `failed`."},
		"version":            schema.StringAttribute{Computed: true, Description: "The version that it runs."},
		"endpoint":           schema.StringAttribute{Computed: true, Description: "The URL of its API."},
		"drift":              schema.ListAttribute{ElementType: types.StringType, Computed: true, Description: "How the live cluster differs from its spec."},
	})
}

func (m clusterModel) manifest(ctx context.Context) (client.Manifest, error) {
	labels := map[string]string{}
	if m.Labels.ElementsAs(ctx, &labels, false).HasError() {
		return client.Manifest{}, errors.New("a label cannot be null")
	}
	text, err := spec.ToJSON(ctx, m.Spec)
	return client.Manifest{Metadata: &client.ManifestMetadata{Labels: labels}, Spec: text}, err
}

// forgetStatus leaves to the apply all that a job can change.
func (m *clusterModel) forgetStatus() {
	m.ETag, m.Phase, m.Version, m.Endpoint = types.StringUnknown(), types.StringUnknown(), types.StringUnknown(), types.StringUnknown()
	m.Drift = types.ListUnknown(types.StringType)
}

func (m *clusterModel) fillStatus(stored client.Cluster, etag string) {
	m.setID()
	fill(&m.UID, types.StringValue(stored.Metadata.UID.String()))
	fill(&m.ETag, types.StringValue(etag))
	fill(&m.Phase, types.StringValue(stored.Status.Phase))
	fill(&m.Version, types.StringPointerValue(stored.Status.Version))
	fill(&m.Endpoint, types.StringPointerValue(stored.Status.Endpoint))
	fill(&m.Drift, driftOf(stored.Drift))
}

func describe(item client.DriftItem) string {
	return fmt.Sprintf("%s %s%s is %s", item.Resource.Kind, item.Resource.Name, item.Path, item.Change)
}

func driftOf(drift client.Drift) types.List {
	var lines []string
	for _, item := range drift.Items {
		line := describe(item)
		if item.Desired != nil && item.Actual != nil {
			line += fmt.Sprintf(": %v in place of %v", item.Actual, item.Desired)
		}
		lines = append(lines, line)
	}
	return types.ListValueMust(types.StringType, valuesOf(lines))
}

func ownSpec(stored client.Cluster) json.RawMessage {
	if stored.WrittenSpec != nil {
		return stored.WrittenSpec
	}
	return stored.Spec
}

func ownLabels(labels map[string]string) types.Map {
	labels = maps.Clone(labels)
	delete(labels, creatingLabel)
	return mapOf(labels)
}

func (s *service) readCluster(ctx context.Context, project, name string, maxAge int64) (client.Reply[client.Cluster], error) {
	return client.Decode[client.Cluster](s.api.GetCluster(ctx, project, name, &client.GetClusterParams{MaxAge: &maxAge}))
}

func (r *cluster) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state clusterModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, name := state.names()
	stored, err := r.readCluster(ctx, project, name, 0)
	if isGone(ctx, resp, err) {
		return
	}
	if state.UID.IsNull() {
		state.UID, state.AllowRemoval, state.ReleaseOnDestroy = types.StringUnknown(), types.BoolValue(false), types.BoolValue(false)
	} else if state.UID.ValueString() != stored.Body.Metadata.UID.String() {
		// Ours has been deleted, and this one is somebody else's.
		resp.State.RemoveResource(ctx)
		return
	}
	// The spec stays as the user wrote it, for as long as the stored one means the same.
	if state.ETag.ValueString() != stored.ETag && (state.Spec.IsNull() || !r.isStored(ctx, state, stored.Body)) {
		if state.Spec, err = spec.FromJSON(ctx, ownSpec(stored.Body)); report(&resp.Diagnostics, "Cannot read its spec", err) {
			return
		}
	}
	state.Labels = ownLabels(stored.Body.Metadata.Labels)
	state.forgetStatus()
	state.fillStatus(stored.Body, stored.ETag)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

// isStored asks the service whether this spec means the same as the stored one. Without an answer, it does not.
func (r *cluster) isStored(ctx context.Context, model clusterModel, stored client.Cluster) bool {
	project, name := model.names()
	manifest, err := model.manifest(ctx)
	if err != nil {
		return false
	}
	plan, err := client.Decode[client.Plan](r.api.PlanCluster(ctx, project, name, &client.PlanClusterParams{MaxAge: new(anyAge)}, manifest))
	return err == nil && keepsSpec(plan.Body, manifest.Spec, stored)
}

func keepsSpec(plan client.Plan, text json.RawMessage, stored client.Cluster) bool {
	isChanged := slices.ContainsFunc(plan.Changes, func(pointer string) bool { return strings.HasPrefix(pointer, "/spec") })
	// A value that moves between a cluster and its template changes nothing today, but decides what the next rollout does.
	return !isChanged && (stored.WrittenSpec == nil || spec.SetsTheSameFields(text, stored.WrittenSpec))
}
