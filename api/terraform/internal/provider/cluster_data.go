package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
	"kubewright.io/terraform-provider/internal/spec"
)

type clusterData struct{ service }

func (d *clusterData) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_cluster"
}

func (d *clusterData) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.connect(req.ProviderData)
}

func (d *clusterData) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Description = "One cluster, as it was observed at most 30 s ago."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"name":     schema.StringAttribute{Required: true, Description: "The cluster's name."},
		"project":  schema.StringAttribute{Optional: true, Computed: true, Description: "By default the provider's."},
		"id":       schema.StringAttribute{Computed: true, Description: "`PROJECT/NAME`."},
		"labels":   schema.MapAttribute{ElementType: types.StringType, Computed: true, Description: "Its labels."},
		"spec":     schema.DynamicAttribute{Computed: true, Description: "Its spec, merged with any template."},
		"phase":    schema.StringAttribute{Computed: true, Description: "Such as `ready`, `degraded` or `failed`."},
		"version":  schema.StringAttribute{Computed: true, Description: "The version that it runs."},
		"endpoint": schema.StringAttribute{Computed: true, Description: "The URL of its API."},
		"drift":    schema.ListAttribute{ElementType: types.StringType, Computed: true, Description: "How the live cluster differs from its spec."},
	}
}

func (d *clusterData) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model struct {
		identity
		Labels   types.Map     `tfsdk:"labels"`
		Spec     types.Dynamic `tfsdk:"spec"`
		Phase    *string       `tfsdk:"phase"`
		Version  *string       `tfsdk:"version"`
		Endpoint *string       `tfsdk:"endpoint"`
		Drift    types.List    `tfsdk:"drift"`
	}
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &model)) {
		return
	}
	model.Project = types.StringValue(cmp.Or(model.Project.ValueString(), d.project))
	project, name := model.names()
	stored, err := client.Decode[client.Cluster](d.api.GetCluster(ctx, project, name, nil))
	if err == nil {
		model.Spec, err = spec.FromJSON(ctx, stored.Body.Spec)
	}
	if report(&resp.Diagnostics, "Cannot read "+name, err) {
		return
	}
	status := stored.Body.Status
	model.setID()
	model.Labels, model.Drift = ownLabels(stored.Body.Metadata.Labels), driftOf(stored.Body.Drift)
	model.Phase, model.Version, model.Endpoint = &status.Phase, status.Version, status.Endpoint
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
}
