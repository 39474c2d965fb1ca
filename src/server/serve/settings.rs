//! Turns the flags that hold lists into the settings of the service's parts.

use super::options::{Front, Oidc};
use crate::oidc;
use anyhow::{Context, Result, anyhow, ensure};
use http::HeaderValue;
use ipnet::IpNet;
use kubewright_transport::net::Policy;
use std::net::IpAddr;
use url::Url;

pub fn webhook_policy(allowed: &[String]) -> Result<Policy> {
    let range = |text: &str| {
        let range = text.parse::<IpNet>().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
        range.with_context(|| format!("--webhook-allow takes addresses and ranges such as 10.0.0.0/8, not {text:?}"))
    };
    Ok(Policy::Webhooks(entries(allowed).map(range).collect::<Result<_>>()?))
}

impl Front {
    /// As browsers spell them.
    pub fn cors_origins(&self) -> Result<Vec<HeaderValue>> {
        let origin = |text: &str| {
            let url = Url::parse(text).ok().filter(|url| url.path() == "/" && url.origin().is_tuple());
            let origin = url.map(|url| url.origin().ascii_serialization()).or((text == "*").then(|| "*".into()));
            Ok(origin
                .with_context(|| format!("--cors-origin takes an origin such as https://portal.example, not {text:?}"))?
                .try_into()?)
        };
        entries(&self.cors_origin).map(origin).collect()
    }
}

impl Oidc {
    pub fn settings(&self) -> Result<Option<oidc::Settings>> {
        let Some((issuer, audience)) = self.oidc_issuer.clone().zip(self.oidc_audience.clone()) else {
            return Ok(None);
        };
        let source =
            self.oidc_jwks_url.clone().map_or_else(|| Url::parse(&issuer), Ok).context("--oidc-issuer is no URL")?;
        ensure!(oidc::is_safe(&source), "the OIDC provider's keys must come over https, or from a loopback address");
        let role = |text: &str| {
            let (group, grant) = text.rsplit_once('=').context("--oidc-role takes GROUP=ROLE or GROUP=ROLE@PROJECT")?;
            Ok((group.to_owned(), grant.parse().map_err(|rule| anyhow!("--oidc-role {text}: {rule}"))?))
        };
        Ok(Some(oidc::Settings {
            client_id: self.oidc_client_id.clone().unwrap_or_else(|| audience.clone()),
            client_secret: super::variable("KUBEWRIGHT_OIDC_CLIENT_SECRET")?.map(Into::into),
            scope: self.oidc_scope.clone(),
            issuer,
            audience,
            jwks_url: self.oidc_jwks_url.clone(),
            name_claim: self.oidc_name_claim.clone(),
            groups_claim: self.oidc_groups_claim.clone(),
            roles: entries(&self.oidc_role).map(role).collect::<Result<_>>()?,
        }))
    }
}

fn entries(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty())
}
