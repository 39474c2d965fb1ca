package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type clustersData struct{ service }

type listedCluster struct {
	ID      string    `tfsdk:"id"`
	Name    string    `tfsdk:"name"`
	Labels  types.Map `tfsdk:"labels"`
	Phase   string    `tfsdk:"phase"`
	Drift   string    `tfsdk:"drift_state"`
	Version *string   `tfsdk:"version"`
}

func (d *clustersData) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_clusters"
}

func (d *clustersData) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.connect(req.ProviderData)
}

func (d *clustersData) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	filter := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, Description: description}
	}
	found := schema.StringAttribute{Computed: true}
	resp.Schema.Description = "The clusters of a project that meet all filters, by their stored observations."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"project":        filter("By default the provider's."),
		"label_selector": filter("Such as `team=web,tier`."),
		"phase":          filter("Such as `ready`."),
		"drift_state":    filter("`inSync`, `drifted` or `unknown`."),
		"version":        filter("A minor such as `v1.34`, or an exact version."),
		"template":       filter("The name of their template."),
		"clusters": schema.ListNestedAttribute{
			Computed:    true,
			Description: "By name. Each has `id`, `name`, `labels`, `phase`, `drift_state` and `version`.",
			NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"id": found, "name": found, "phase": found, "drift_state": found, "version": found,
				"labels": schema.MapAttribute{ElementType: types.StringType, Computed: true},
			}},
		},
	}
}

func (d *clustersData) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model struct {
		Project       *string         `tfsdk:"project"`
		LabelSelector *string         `tfsdk:"label_selector"`
		Phase         *string         `tfsdk:"phase"`
		Drift         *string         `tfsdk:"drift_state"`
		Version       *string         `tfsdk:"version"`
		Template      *string         `tfsdk:"template"`
		Clusters      []listedCluster `tfsdk:"clusters"`
	}
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &model)) {
		return
	}
	project := cmp.Or(text(model.Project), d.project)
	params := &client.ListProjectFleetParams{
		LabelSelector: model.LabelSelector,
		Phase:         (*client.Phase)(model.Phase),
		Drift:         (*client.DriftState)(model.Drift),
		Version:       model.Version,
		Template:      model.Template,
	}
	model.Clusters = []listedCluster{}
	for isFirst := true; isFirst || params.Cursor != nil; isFirst = false {
		page, err := client.Decode[client.Fleet](d.api.ListProjectFleet(ctx, project, params))
		if report(&resp.Diagnostics, "Cannot list the clusters", err) {
			return
		}
		for _, it := range page.Body.Items {
			model.Clusters = append(model.Clusters, listedCluster{project + "/" + it.Name, it.Name, ownLabels(it.Labels), it.Phase, it.Drift, it.Version})
		}
		params.Cursor = page.Body.NextCursor
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
}
