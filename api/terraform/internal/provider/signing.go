package provider

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// signing is embedded in the models of webhooks and triggers.
type signing struct {
	Given     types.String `tfsdk:"secret_wo"`
	Version   types.Int64  `tfsdk:"secret_wo_version"`
	Secret    types.String `tfsdk:"secret"`
	UpdatedAt types.String `tfsdk:"updated_at"`
}

func withSigning(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["secret_wo"] = schema.StringAttribute{Optional: true, Sensitive: true, WriteOnly: true, Description: "Your own signing secret, which never reaches the state."}
	attributes["secret_wo_version"] = schema.Int64Attribute{Optional: true, Description: "Change it to have that secret sent again."}
	attributes["secret"] = schema.StringAttribute{Computed: true, Sensitive: true, Description: "The signing secret that the service has made, if you gave none. It is kept in the state."}
	attributes["updated_at"] = schema.StringAttribute{Computed: true, Description: "When it was last stored."}
	return withIdentity(attributes)
}

func stamp(at time.Time) types.String {
	return types.StringValue(at.Format(time.RFC3339Nano))
}

// toSend gives the user's secret only when it is new, so that another change does not undo a rotation.
func (s signing) toSend(earlier *signing) *string {
	if earlier != nil && earlier.Secret.IsNull() && s.Version.Equal(earlier.Version) {
		return nil
	}
	return s.Given.ValueStringPointer()
}

// signingSecret gives the secret that the state is to hold: the one that the service has made, for as long as it is in use.
func signingSecret(given types.String, made *string, earlier *signing) types.String {
	if made == nil && given.IsNull() && earlier != nil {
		return earlier.Secret
	}
	return types.StringPointerValue(made)
}

// mayStore takes the result of a read. Only what was read before may be replaced.
func mayStore(id string, earlier *signing, updatedAt time.Time, read error) error {
	if earlier == nil {
		return refuseTaken(id, read)
	}
	if read == nil && !stamp(updatedAt).Equal(earlier.UpdatedAt) {
		return errEditedElsewhere
	}
	return read
}
