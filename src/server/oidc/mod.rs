//! Checks the bearer tokens of an OpenID Connect provider, and gets them for browsers.

mod code_flow;
mod keys;

pub use code_flow::{Authorization, Refused};

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use jsonwebtoken::{AlgorithmFamily, Validation};
use keys::KeyCache;
use kubewright_core::api::access::Grant;
use kubewright_transport::net;
use secrecy::SecretString;
use serde_json::Value;
use std::net::IpAddr;
use url::Url;

const LEEWAY_SECONDS: u64 = 30;

pub struct Settings {
    pub issuer: String,
    pub audience: String,
    /// By default the issuer says where its keys are.
    pub jwks_url: Option<Url>,
    pub name_claim: String,
    pub groups_claim: String,
    /// What each group gets.
    pub roles: Vec<(String, Grant)>,
    /// The console's, at the provider.
    pub client_id: String,
    pub client_secret: Option<SecretString>,
    /// By default the usual ones that the provider lists.
    pub scope: Option<String>,
}

pub struct Verifier {
    settings: Settings,
    keys: KeyCache,
    client: net::Client,
    code_flow: code_flow::State,
}

pub struct User {
    pub subject: String,
    pub name: String,
    pub grants: Vec<Grant>,
    pub expires_at: Option<DateTime<Utc>>,
}

/// The provider's keys cannot be had, so nothing can be said about the token.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot get the OIDC provider's keys: {0}")]
pub struct Unavailable(String);

impl Verifier {
    pub fn new(settings: Settings) -> anyhow::Result<Self> {
        let client = net::Client::new(net::Policy::Infrastructure)?;
        let keys = KeyCache::new(client.clone(), &settings.issuer, settings.jwks_url.clone());
        Ok(Self { settings, keys, client, code_flow: code_flow::State::default() })
    }

    /// Gives nothing for a token that the provider did not issue for us, or that has expired.
    pub async fn verify(&self, token: &str) -> Result<Option<User>, Unavailable> {
        let Ok(header) = jsonwebtoken::decode_header(token) else { return Ok(None) };
        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[&self.settings.issuer]);
        validation.set_audience(&[&self.settings.audience]);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        (validation.validate_nbf, validation.leeway) = (true, LEEWAY_SECONDS);
        // Whoever can read a shared secret can sign with it.
        let keys =
            self.keys.find(header.kid.as_deref()).await?.into_iter().filter(|it| it.family() != AlgorithmFamily::Hmac);
        let mut checked = keys.filter_map(|key| {
            let decoded = jsonwebtoken::decode::<Value>(token, &key, &validation);
            decoded.inspect_err(|error| tracing::debug!(reason = ?error.kind(), "an OIDC token was refused")).ok()
        });
        Ok(checked.next().and_then(|data| self.settings.user(&data.claims)))
    }
}

impl Settings {
    fn user(&self, claims: &Value) -> Option<User> {
        let text = |name| {
            let is_plain = |text: &&str| (1..=255).contains(&text.len()) && !text.contains(char::is_control);
            claim(claims, name).as_str().filter(is_plain).map(str::to_owned)
        };
        // Some providers let anyone claim any address.
        if self.name_claim == "email" && claims["email_verified"] == false {
            return None;
        }
        let groups = claim(claims, &self.groups_claim);
        let groups = groups.as_array().map_or(std::slice::from_ref(groups), Vec::as_slice);
        let granted = self.roles.iter().filter(|(group, _)| groups.iter().any(|it| it == group));
        Some(User {
            subject: text("sub")?,
            name: text(&self.name_claim)?,
            grants: granted.map(|(_, grant)| grant.clone()).collect(),
            expires_at: claims["exp"].as_i64().and_then(|seconds| DateTime::from_timestamp(seconds, 0)),
        })
    }
}

/// Whether keys and tokens may travel to and from there.
pub fn is_safe(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

/// The issuer's discovery document.
async fn describe(client: &net::Client, issuer: &str) -> anyhow::Result<Value> {
    let url = format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
    let description = json(client, &url).await?;
    ensure!(description["issuer"] == issuer, "{url} describes the issuer {}", description["issuer"]);
    Ok(description)
}

async fn json(client: &net::Client, url: &str) -> anyhow::Result<Value> {
    serde_json::from_str(&client.text(url).await?).with_context(|| format!("{url} is not JSON"))
}

/// A name with dots is a claim of that name, or else a path such as `realm_access.roles`.
fn claim<'a>(claims: &'a Value, name: &str) -> &'a Value {
    claims.get(name).unwrap_or_else(|| name.split('.').fold(claims, |inner, part| &inner[part]))
}
