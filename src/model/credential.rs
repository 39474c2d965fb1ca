//! Secrets that callers store, and what a read may say about them.

use chrono::{DateTime, Utc};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;

/// Exactly one field is set.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Credential {
    pub ssh: Option<SshCredential>,
    pub opaque: Option<OpaqueCredential>,
    pub hetzner: Option<HetznerCredential>,
    pub gce: Option<GceCredential>,
}

impl Credential {
    /// A cloud credential's kind, its one field, and that field's value.
    pub fn cloud_secret(&self) -> Option<(&'static str, &'static str, &SecretString)> {
        let of_hetzner = self.hetzner.as_ref().map(|it| ("hetzner", HetznerCredential::FIELD, &it.token));
        of_hetzner.or(self.gce.as_ref().map(|it| ("gce", GceCredential::FIELD, &it.service_account_key)))
    }
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HetznerCredential {
    /// A project's API token, which may read and write.
    #[schema(value_type = String, format = Password)]
    pub token: SecretString,
}

impl HetznerCredential {
    pub const FIELD: &str = "token";
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GceCredential {
    /// The text of a service account's JSON key file.
    #[schema(value_type = String, format = Password)]
    pub service_account_key: SecretString,
}

impl GceCredential {
    pub const FIELD: &str = "serviceAccountKey";
}

/// Values that a spec takes with `${secret:CREDENTIAL/KEY}`.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OpaqueCredential {
    #[schema(value_type = BTreeMap<String, String>)]
    pub values: BTreeMap<String, SecretString>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SshCredential {
    /// The key itself, as OpenSSH, PEM or PuTTY text.
    #[schema(value_type = String, format = Password)]
    pub private_key: SecretString,
    #[schema(value_type = Option<String>, format = Password)]
    pub passphrase: Option<SecretString>,
    #[schema(value_type = Option<String>, format = Password)]
    pub sudo_password: Option<SecretString>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CredentialSummary {
    pub name: String,
    /// `ssh`, `opaque`, `hetzner` or `gce`.
    pub kind: String,
    pub fingerprint: String,
    /// The clusters that use it.
    pub used_by: Vec<String>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CredentialList {
    pub items: Vec<CredentialSummary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}
