package provider

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"go.yaml.in/yaml/v3"
	"kubewright.io/terraform-provider/internal/client"
)

type kubeconfig struct{ service }

type kubeconfigModel struct {
	ClusterID   string  `tfsdk:"cluster_id"`
	Role        *string `tfsdk:"role"`
	TTL         *int32  `tfsdk:"ttl_seconds"`
	Kubeconfig  *string `tfsdk:"kubeconfig"`
	Host        *string `tfsdk:"host"`
	ServerName  *string `tfsdk:"tls_server_name"`
	CA          *string `tfsdk:"cluster_ca_certificate"`
	Certificate *string `tfsdk:"client_certificate"`
	Key         *string `tfsdk:"client_key"`
	Token       *string `tfsdk:"token"`
}

// issued is kept from opening until closing.
type issued struct{ Project, Cluster, ID string }

const issuedKey = "issued"

func (e *kubeconfig) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_kubeconfig"
}

func (e *kubeconfig) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.connect(req.ProviderData)
}

func (e *kubeconfig) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema.Description = "A kubeconfig for one run, after which it is revoked. It reaches neither the state nor a plan file."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"cluster_id":             schema.StringAttribute{Required: true, Description: "A cluster's `id`. That of a new one is unknown until it is ready, so this waits for it."},
		"role":                   schema.StringAttribute{Optional: true, Description: "`view`, the default, `edit` or `admin`."},
		"ttl_seconds":            schema.Int32Attribute{Optional: true, Description: "How long it lasts if the run is killed. 8 hours by default."},
		"kubeconfig":             schema.StringAttribute{Computed: true, Sensitive: true, Description: "The whole file."},
		"host":                   schema.StringAttribute{Computed: true, Description: "The URL of the cluster's API."},
		"tls_server_name":        schema.StringAttribute{Computed: true, Description: "The name in its certificate, if that is not the URL's."},
		"cluster_ca_certificate": schema.StringAttribute{Computed: true, Description: "In PEM."},
		"client_certificate":     schema.StringAttribute{Computed: true, Description: "In PEM."},
		"client_key":             schema.StringAttribute{Computed: true, Sensitive: true, Description: "In PEM."},
		"token":                  schema.StringAttribute{Computed: true, Sensitive: true, Description: "On OVH and EKS, in place of a certificate and a key."},
	}
}

func (e *kubeconfig) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var model kubeconfigModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &model)) {
		return
	}
	project, name := e.split(model.ClusterID)
	wish := client.KubeconfigRequest{Role: (*client.KubeconfigRole)(model.Role), TTLSeconds: model.TTL, Revocable: new(true)}
	made, err := client.Decode[client.Kubeconfig](e.api.CreateKubeconfig(ctx, project, name, &client.CreateKubeconfigParams{IdempotencyKey: client.NewKey()}, wish))
	if err == nil {
		err = model.take(made.Body.Kubeconfig)
	}
	if report(&resp.Diagnostics, "Cannot get a kubeconfig for "+name, err) {
		return
	}
	if id := made.Body.ID; id != nil {
		note, _ := json.Marshal(issued{project, name, id.String()})
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, issuedKey, note)...)
	}
	resp.Diagnostics.Append(resp.Result.Set(ctx, model)...)
}

func (m *kubeconfigModel) take(file string) error {
	var parsed struct {
		Clusters []struct{ Cluster map[string]string }
		Users    []struct{ User map[string]string }
	}
	// The parser's own message could quote the key.
	if yaml.Unmarshal([]byte(file), &parsed) != nil || len(parsed.Clusters) == 0 || len(parsed.Users) == 0 {
		return errors.New("the service gave one without a cluster and a user")
	}
	var faults []error
	decode := func(encoded string) *string {
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		faults = append(faults, err)
		return new(string(decoded))
	}
	cluster, user := parsed.Clusters[0].Cluster, parsed.Users[0].User
	m.Kubeconfig, m.Host, m.ServerName = &file, new(cluster["server"]), new(cluster["tls-server-name"])
	m.CA, m.Certificate, m.Key = decode(cluster["certificate-authority-data"]), decode(user["client-certificate-data"]), decode(user["client-key-data"])
	m.Token = new(user["token"])
	return errors.Join(faults...)
}

func (e *kubeconfig) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	var open issued
	note, faults := req.Private.GetKey(ctx, issuedKey)
	if failed(&resp.Diagnostics, faults) || json.Unmarshal(note, &open) != nil {
		return
	}
	if err := client.Check(e.api.RevokeKubeconfig(ctx, open.Project, open.Cluster, open.ID)); err != nil && !client.Is(err, "notFound") {
		resp.Diagnostics.AddWarning("The kubeconfig "+open.ID+" has not been revoked", err.Error())
	}
}
