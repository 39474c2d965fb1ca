//! The service's part in a browser's authorization code flow. It calls the token endpoint in the browser's place, so
//! the page talks to one origin only, and a client secret stays here.

use super::{Verifier, describe, is_safe};
use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderMap, HeaderValue, Method, header};
use http_body_util::{BodyExt, Limited};
use kubewright_core::api::sign_in::{OidcClient, SignIn};
use secrecy::ExposeSecret;
use serde_json::Value;
use std::time::{Duration, Instant};
use tokio::sync::{Mutex, Semaphore};
use url::{Url, form_urlencoded};

/// Providers refuse a scope that they do not know, so these are asked for only where they are listed.
const USUAL_SCOPES: [&str; 3] = ["profile", "email", "groups"];
const KEEP_DESCRIPTION: Duration = Duration::from_secs(5 * 60);
/// Anyone can ask to sign in, and must not make us flood the provider.
const KEEP_FAILURE: Duration = Duration::from_secs(5);
const EXCHANGES_AT_ONCE: usize = 16;
const MAX_REPLY: usize = 256 << 10;

pub enum Authorization {
    Code { code: String, verifier: String, redirect_uri: String },
    Refresh(String),
}

#[derive(Clone)]
pub enum Refused {
    Denied(String),
    Busy,
    /// The cause has been logged.
    Unavailable,
}

#[derive(Clone)]
struct Endpoints {
    authorization: Url,
    token: Url,
    scope: String,
}

pub struct State {
    endpoints: Mutex<Option<(Instant, Result<Endpoints, Refused>)>>,
    exchanges: Semaphore,
}

impl Default for State {
    fn default() -> Self {
        Self { endpoints: Mutex::default(), exchanges: Semaphore::new(EXCHANGES_AT_ONCE) }
    }
}

impl Verifier {
    pub async fn client(&self) -> Result<OidcClient, Refused> {
        let Endpoints { authorization, scope, .. } = self.endpoints().await?;
        let client_id = self.settings.client_id.clone();
        Ok(OidcClient { authorization_endpoint: authorization.into(), client_id, scope })
    }

    /// Gives the provider's ID token, or its access token if only that is meant for us.
    pub async fn exchange(&self, grant: Authorization) -> Result<SignIn, Refused> {
        let _turn = self.code_flow.exchanges.try_acquire().map_err(|_| Refused::Busy)?;
        let reply = self.post(&self.endpoints().await?.token, &grant).await.map_err(unavailable)?;
        if let Some(error) = reply["error"].as_str() {
            let about = reply["error_description"].as_str().map(|text| format!(": {text}")).unwrap_or_default();
            return Err(Refused::Denied(format!("the OIDC provider answered {error}{about}")));
        }
        for token in ["id_token", "access_token"].iter().filter_map(|field| reply[field].as_str()) {
            if self.verify(token).await.map_err(|_| Refused::Unavailable)?.is_some() {
                let refresh_token = reply["refresh_token"].as_str().map(str::to_owned);
                return Ok(SignIn { token: token.to_owned(), refresh_token });
            }
        }
        let rule = "check --oidc-audience and --oidc-name-claim";
        Err(Refused::Denied(format!("the OIDC provider gave no token that this service accepts; {rule}")))
    }

    async fn post(&self, url: &Url, grant: &Authorization) -> anyhow::Result<Value> {
        let (id, form_type) = (&self.settings.client_id, HeaderValue::from_static("application/x-www-form-urlencoded"));
        let mut headers = HeaderMap::from_iter([(header::CONTENT_TYPE, form_type)]);
        if let Some(secret) = &self.settings.client_secret {
            let encode = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            let pair = BASE64_STANDARD.encode(format!("{}:{}", encode(id), encode(secret.expose_secret())));
            headers.insert(header::AUTHORIZATION, format!("Basic {pair}").try_into()?);
        }
        let fields: &[(&str, &str)] = match grant {
            Authorization::Code { code, verifier, redirect_uri } => &[
                ("grant_type", "authorization_code"),
                ("code", code),
                ("code_verifier", verifier),
                ("redirect_uri", redirect_uri),
            ],
            Authorization::Refresh(token) => &[("grant_type", "refresh_token"), ("refresh_token", token)],
        };
        let form =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).append_pair("client_id", id).finish();
        let response = self.client.call(Method::POST, url, headers, form.into(), Duration::from_secs(15)).await?;
        let status = response.status();
        ensure!(status.is_success() || status.is_client_error(), "{url} answered {status}");
        let body = Limited::new(reqwest::Body::from(response), MAX_REPLY).collect().await;
        let body = body.map_err(|error| anyhow::anyhow!("{url}: {error}"))?.to_bytes();
        serde_json::from_slice(&body).ok().with_context(|| format!("{url} answered {status} without JSON"))
    }

    async fn endpoints(&self) -> Result<Endpoints, Refused> {
        let mut kept = self.code_flow.endpoints.lock().await;
        let lasts = |result: &Result<_, _>| if result.is_ok() { KEEP_DESCRIPTION } else { KEEP_FAILURE };
        if let Some((_, result)) = kept.as_ref().filter(|(at, result)| at.elapsed() < lasts(result)) {
            return result.clone();
        }
        let result = self.discover().await.map_err(unavailable);
        kept.insert((Instant::now(), result)).1.clone()
    }

    async fn discover(&self) -> anyhow::Result<Endpoints> {
        let description = describe(&self.client, &self.settings.issuer).await?;
        let endpoint = |field: &str| {
            let url = description[field].as_str().and_then(|text| Url::parse(text).ok()).filter(is_safe);
            url.with_context(|| format!("the provider gives no {field} with https"))
        };
        let is_listed = |scope: &&str| {
            description["scopes_supported"].as_array().is_some_and(|all| all.iter().any(|it| it == scope))
        };
        let usual =
            || ["openid"].into_iter().chain(USUAL_SCOPES.into_iter().filter(is_listed)).collect::<Vec<_>>().join(" ");
        let scope = self.settings.scope.clone().unwrap_or_else(usual);
        Ok(Endpoints { authorization: endpoint("authorization_endpoint")?, token: endpoint("token_endpoint")?, scope })
    }
}

fn unavailable(error: anyhow::Error) -> Refused {
    tracing::warn!(error = format!("{error:#}"), "signing in with OIDC");
    Refused::Unavailable
}
