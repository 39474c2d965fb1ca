// Package provider holds the resources, the data sources and the ephemeral kubeconfig. The service decides what a change means.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type kubewright struct{ version string }

// New gives the provider's constructor.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return &kubewright{version} }
}

func (p *kubewright) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "kubewright", p.version
}

func (p *kubewright) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"url":     schema.StringAttribute{Optional: true, Description: "The service's URL. By default `KUBEWRIGHT_URL`, or `http://127.0.0.1:7480`."},
		"token":   schema.StringAttribute{Optional: true, Sensitive: true, Description: "A bearer token. By default `KUBEWRIGHT_TOKEN`."},
		"project": schema.StringAttribute{Optional: true, Description: "For all that names none. By default `KUBEWRIGHT_PROJECT`, or `default`."},
	}
}

func (p *kubewright) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		URL     types.String `tfsdk:"url"`
		Token   types.String `tfsdk:"token"`
		Project types.String `tfsdk:"project"`
	}
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	if !req.Config.Raw.IsFullyKnown() {
		resp.Diagnostics.AddError("The provider's settings are not known yet", "A plan asks the service, so they cannot come from a resource of the same run.")
		return
	}
	token := strings.TrimSpace(cmp.Or(config.Token.ValueString(), os.Getenv("KUBEWRIGHT_TOKEN")))
	if token == "" {
		resp.Diagnostics.AddAttributeError(path.Root("token"), "There is no token", "Set KUBEWRIGHT_TOKEN, or the provider's token.")
		return
	}
	address := cmp.Or(config.URL.ValueString(), os.Getenv("KUBEWRIGHT_URL"), "http://127.0.0.1:7480")
	api, err := client.Connect(address, token, "terraform-provider-kubewright/"+p.version)
	if err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("url"), "The service's URL is not valid", err.Error())
		return
	}
	// At a wrong URL, all would be "not found", and so be dropped from the state.
	me, err := client.Decode[client.Principal](api.GetPrincipal(ctx))
	if client.Is(err, "unauthenticated") {
		resp.Diagnostics.AddError("The service has refused the token", "It is wrong, has expired or has been revoked. Check KUBEWRIGHT_TOKEN, or the provider's token.")
		return
	} else if err != nil || me.Body.Name == "" {
		resp.Diagnostics.AddError("No Kubewright service answers at "+address,
			fmt.Sprintf("Check KUBEWRIGHT_URL, or the provider's url. It does not end in /v1 or /console. The cause: %v", cmp.Or(err, errors.New("the answer names no caller"))))
		return
	}
	shared := &service{api: api, caller: me.Body.Name, project: cmp.Or(config.Project.ValueString(), os.Getenv("KUBEWRIGHT_PROJECT"), "default"), pending: &pending{}}
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData = shared, shared, shared
}

func (p *kubewright) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &cluster{base{kind: "cluster"}} },
		func() resource.Resource { return &template{base{kind: "template"}} },
		func() resource.Resource { return &rollout{base{kind: "rollout"}} },
		func() resource.Resource { return &credential{base{kind: "credential"}} },
		func() resource.Resource { return &project{base{kind: "project"}} },
		func() resource.Resource { return &token{base{kind: "token"}} },
		func() resource.Resource { return &webhook{base{kind: "webhook"}} },
		func() resource.Resource { return &trigger{base{kind: "trigger"}} },
	}
}

func (p *kubewright) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &clusterData{} },
		func() datasource.DataSource { return &clustersData{} },
	}
}

func (p *kubewright) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return &kubeconfig{} }}
}
