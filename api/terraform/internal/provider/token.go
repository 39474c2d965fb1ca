package provider

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int32planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"kubewright.io/terraform-provider/internal/client"
)

type token struct{ base }

type tokenModel struct {
	identity
	Role      types.String `tfsdk:"role"`
	TTL       types.Int32  `tfsdk:"ttl_seconds"`
	ExpiresAt types.String `tfsdk:"expires_at"`
	Token     types.String `tfsdk:"token"`
}

// allProjects stands in `project` for the whole service.
const allProjects = "*"

func (r *token) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "A bearer token. Any change replaces it, and so does its expiry."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":          schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{kept}, Description: "`PROJECT/ID`."},
		"project":     schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{kept, replaces}, Description: "By default the provider's. `*` is the whole service."},
		"name":        schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{replaces}, Description: "What jobs and the audit log call its bearer."},
		"role":        schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{replaces}, Validators: []validator.String{stringvalidator.OneOf("viewer", "operator", "admin")}, Description: "`viewer`, `operator` or `admin`."},
		"ttl_seconds": schema.Int32Attribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.Int32{int32planmodifier.UseStateForUnknown(), int32planmodifier.RequiresReplace()}, Description: "90 days by default. It lasts no longer than the provider's own token."},
		"expires_at":  schema.StringAttribute{Computed: true, Description: "In RFC 3339."},
		"token":       schema.StringAttribute{Computed: true, Sensitive: true, Description: "The secret, which is kept in the state. An imported token has none."},
	}
}

func (r *token) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	project, id := r.split(req.ID)
	failed(&resp.Diagnostics, resp.State.SetAttribute(ctx, path.Root("id"), project+"/"+id), resp.State.SetAttribute(ctx, path.Root("project"), project))
}

func (m *tokenModel) take(stored client.Token) {
	m.ID = types.StringValue(m.Project.ValueString() + "/" + stored.ID.String())
	m.Name, m.Role, m.ExpiresAt = types.StringValue(stored.Name), types.StringValue(stored.Role), types.StringValue(stored.ExpiresAt.Format(time.RFC3339))
	if m.TTL.IsNull() || m.TTL.IsUnknown() {
		m.TTL = types.Int32Value(int32(stored.ExpiresAt.Sub(stored.CreatedAt).Round(time.Second).Seconds()))
	}
}

func (r *token) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan, config tokenModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan), req.Config.Get(ctx, &config)) {
		return
	}
	project, name := plan.names()
	wish := client.TokenRequest{Name: name, Role: client.AccessRole(plan.Role.ValueString()), TTLSeconds: config.TTL.ValueInt32Pointer()}
	create := func() (*http.Response, error) {
		if project == allProjects {
			return r.api.CreateServiceToken(ctx, &client.CreateServiceTokenParams{IdempotencyKey: client.NewKey()}, wish)
		}
		return r.api.CreateToken(ctx, project, &client.CreateTokenParams{IdempotencyKey: client.NewKey()}, wish)
	}
	if made, err := client.Decode[client.Token](create()); !report(&resp.Diagnostics, "Cannot create "+name, err) {
		plan.take(made.Body)
		plan.Token = types.StringPointerValue(made.Body.Token)
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *token) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state tokenModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	project, id := r.split(state.ID.ValueString())
	list := func(cursor *string) (*http.Response, error) {
		if project == allProjects {
			return r.api.ListServiceTokens(ctx, &client.ListServiceTokensParams{Cursor: cursor})
		}
		return r.api.ListTokens(ctx, project, &client.ListTokensParams{Cursor: cursor})
	}
	for cursor, isFirst := (*string)(nil), true; isFirst || cursor != nil; isFirst = false {
		page, err := client.Decode[client.TokenList](list(cursor))
		if isGone(ctx, resp, err) {
			return
		}
		for _, stored := range page.Body.Items {
			if stored.ID.String() == id && stored.RevokedAt == nil && stored.ExpiresAt.After(time.Now()) {
				state.take(stored)
				resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
				return
			}
		}
		cursor = page.Body.NextCursor
	}
	resp.State.RemoveResource(ctx)
}

func (r *token) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.AddError("A token cannot be changed", "Replace it.")
}

func (r *token) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state tokenModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if project, id := r.split(state.ID.ValueString()); project == allProjects {
		reportDeletion(resp, client.Check(r.api.RevokeServiceToken(ctx, id)))
	} else {
		reportDeletion(resp, client.Check(r.api.RevokeToken(ctx, project, id)))
	}
}
