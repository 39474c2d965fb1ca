package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

// service is what the provider's settings give to all its parts.
type service struct {
	api     *client.Client
	caller  string
	project string
	pending *pending
}

// connect does nothing while a configuration is only validated, since there are no settings then.
func (s *service) connect(providerData any) {
	if configured, ok := providerData.(*service); ok {
		*s = *configured
	}
}

// base is embedded in each resource.
type base struct {
	service
	kind string
}

func (b *base) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + b.kind
}

func (b *base) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.connect(req.ProviderData)
}

// ImportState takes `PROJECT/NAME`, or a name in the provider's project.
func (b *base) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	project, name := b.split(req.ID)
	for attribute, value := range map[string]string{"id": project + "/" + name, "project": project, "name": name} {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(attribute), value)...)
	}
}

func (s *service) split(id string) (project, name string) {
	if project, name, ok := strings.Cut(id, "/"); ok {
		return project, name
	}
	return s.project, id
}

// identity is embedded in the model of each resource that has a name in a project.
type identity struct {
	ID      types.String `tfsdk:"id"`
	Project types.String `tfsdk:"project"`
	Name    types.String `tfsdk:"name"`
}

func (i identity) names() (project, name string) {
	return i.Project.ValueString(), i.Name.ValueString()
}

func (i *identity) setID() {
	i.ID = types.StringValue(i.Project.ValueString() + "/" + i.Name.ValueString())
}

var (
	kept     = stringplanmodifier.UseStateForUnknown()
	replaces = stringplanmodifier.RequiresReplace()
)

func withIdentity(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["id"] = schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "`PROJECT/NAME`."}
	attributes["project"] = schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{kept, replaces}, Description: "By default the provider's, at creation."}
	attributes["name"] = schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{replaces}, Description: "Unique in its project."}
	return attributes
}

// ModifyPlan gives a new resource the provider's project, unless it names one.
func (b *base) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var project types.String
	if req.Plan.Raw.IsNull() || !req.State.Raw.IsNull() || failed(&resp.Diagnostics, req.Config.GetAttribute(ctx, path.Root("project"), &project)) {
		return
	}
	if project.IsNull() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("project"), b.project)...)
	}
}

// planned reads the plan, and the state if the resource is to be changed in place. It gives false if there is nothing more to plan:
// one that is replaced is planned once more, as a new one.
func planned[M interface{ names() (string, string) }](ctx context.Context, b *base, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) (plan M, state *M, ok bool) {
	b.ModifyPlan(ctx, req, resp)
	if req.Plan.Raw.IsNull() || failed(&resp.Diagnostics, resp.Plan.Get(ctx, &plan), req.State.Get(ctx, &state)) {
		return plan, state, false
	}
	return plan, state, state == nil || fmt.Sprintln(plan.names()) == fmt.Sprintln((*state).names())
}

func flag(description string) schema.BoolAttribute {
	return schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(false), Description: description}
}

func textSet(description string) schema.SetAttribute {
	return schema.SetAttribute{ElementType: types.StringType, Optional: true, Computed: true, Default: setdefault.StaticValue(setOf(nil)), Description: description}
}

func valuesOf(texts []string) []attr.Value {
	values := []attr.Value{}
	for _, text := range texts {
		values = append(values, types.StringValue(text))
	}
	return values
}

func setOf(texts []string) types.Set {
	return types.SetValueMust(types.StringType, valuesOf(slices.Compact(slices.Sorted(slices.Values(texts)))))
}

func mapOf(texts map[string]string) types.Map {
	values := map[string]attr.Value{}
	for key, text := range texts {
		values[key] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, values)
}

// fill gives a value to what the plan has left unknown. Terraform refuses any other change to a plan.
func fill[V attr.Value](planned *V, actual V) {
	if (*planned).IsUnknown() {
		*planned = actual
	}
}
