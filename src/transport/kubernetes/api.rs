//! A client of one API server, reached through its host's SSH connection or at a URL.

use super::pki::Pki;
use crate::{net, ssh};
use base64::{Engine, engine::general_purpose::STANDARD};
use futures::{FutureExt, future::BoxFuture};
use http::{Method, Request, Uri, header};
use hyper_util::{
    client::legacy::{
        Client,
        connect::{Connected, Connection},
    },
    rt::{TokioExecutor, TokioIo},
};
use kube::client::ConfigExt;
use kubewright_core::{
    failure::Failure,
    spec::{API_PORT, host_and_port},
};
use kubewright_telemetry as telemetry;
use kubewright_telemetry::TRACE;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{
    io,
    net::{IpAddr, Ipv4Addr},
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};
use tokio::io::{AsyncRead, AsyncWrite};
use url::Url;

const JSON: &str = "application/json";
const REQUEST_LIMIT: Duration = Duration::from_secs(15);
/// The reason that the client gives an error whose body is no Status.
const UNPARSED: &str = "Failed to parse error data";
/// Every API server's certificate has this name, whatever its address.
pub const SERVER_NAME: &str = "kubernetes";

#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    /// Unspecified for one that is reached at a URL.
    address: IpAddr,
    server: String,
    accept: &'static str,
}

/// The way to an API server that is not on a host of ours.
#[derive(Clone)]
pub struct ApiAccess {
    pub url: Url,
    /// In PEM. Without it, the system's authorities are trusted.
    pub authority: Option<Vec<u8>>,
    pub proof: Proof,
}

#[derive(Clone)]
pub enum Proof {
    Token(String),
    /// Both as a kubeconfig holds them.
    Certificate {
        certificate: String,
        key: String,
    },
}

pub fn certificates(pem: &[u8]) -> Vec<Vec<u8>> {
    CertificateDer::pem_slice_iter(pem).flatten().map(|certificate| certificate.to_vec()).collect()
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// Absent where no answer came.
    pub status: Option<u16>,
    pub message: String,
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        match error.status {
            Some(400 | 422) => Self::terminal(error.message),
            _ => Self::retryable(error.message),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Patch {
    Merge,
    Strategic,
    /// Server-side apply, taking over the fields from any other manager.
    Apply,
    /// The same under Helm's name, so that its next upgrade can drop the fields.
    ApplyAsHelm,
    /// Gives the object as `Apply` would leave it, and changes nothing.
    TryApply,
}

impl Api {
    /// Connects on the first request.
    pub fn new(session: ssh::Session, address: IpAddr, pki: &Pki) -> anyhow::Result<Self> {
        let server = host_and_port(&address.to_string(), API_PORT);
        let identity =
            pki.client("kubewright", "system:masters", std::time::SystemTime::now() + Duration::from_secs(24 * 3600))?;
        let mut config = kube::Config::new(format!("https://{server}").parse()?);
        config.root_cert = Some(pki.ca_der()?);
        config.tls_server_name = Some(SERVER_NAME.into());
        config.auth_info.client_certificate_data = Some(STANDARD.encode(identity.certificate));
        config.auth_info.client_key_data = Some(STANDARD.encode(identity.key).into());
        let dial = tower::service_fn(move |_: Uri| Box::pin(dial(session.clone(), address)));
        let http = Client::builder(TokioExecutor::new()).build(config.rustls_https_connector_with_connector(dial)?);
        let service = tower::ServiceBuilder::new().layer(config.base_uri_layer()).service(http);
        Ok(Self { client: kube::Client::new(service, "default"), address, server, accept: JSON })
    }

    /// Connects on the first request, and never through a proxy.
    pub fn at(ApiAccess { url, authority, proof }: &ApiAccess) -> anyhow::Result<Self> {
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        let port = url.port_or_known_default().unwrap_or(443);
        let (mut config, server) = (kube::Config::new(url.as_str().parse()?), host_and_port(&host, port));
        config.root_cert = authority.as_deref().map(certificates);
        anyhow::ensure!(config.root_cert != Some(Vec::new()), "the API at {server}: its CA is no certificate");
        match proof.clone() {
            Proof::Token(token) => config.auth_info.token = Some(token.into()),
            Proof::Certificate { certificate, key } => {
                (config.auth_info.client_certificate_data, config.auth_info.client_key_data) =
                    (Some(certificate), Some(key.into()));
            }
        }
        let dial = tower::service_fn(move |_: Uri| Box::pin(dial_directly(host.clone(), port)));
        let http = Client::builder(TokioExecutor::new()).build(config.rustls_https_connector_with_connector(dial)?);
        let service = tower::ServiceBuilder::new().layer(config.base_uri_layer()).option_layer(config.auth_layer()?);
        let service = service.map_err(tower::BoxError::from).service(http);
        let (client, address) = (kube::Client::new(service, "default"), Ipv4Addr::UNSPECIFIED.into());
        Ok(Self { client, address, server, accept: JSON })
    }

    /// The node address of the controller that it asks.
    pub fn address(&self) -> IpAddr {
        self.address
    }

    /// The same client, for single objects of which only the metadata is wanted.
    pub fn metadata(&self) -> Self {
        Self { accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1", ..self.clone() }
    }

    pub fn metadata_lists(&self) -> Self {
        Self { accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1", ..self.clone() }
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        self.send(Method::GET, path, None).await
    }

    pub async fn find<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>, ApiError> {
        match self.get(path).await {
            Err(ApiError { status: Some(404), .. }) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Every page of a list. `query` is empty or ends in `&`.
    pub async fn list<T: DeserializeOwned>(&self, path: &str, query: &str) -> Result<Vec<T>, ApiError> {
        #[derive(serde::Deserialize)]
        struct Page<T> {
            items: Option<Vec<T>>,
            metadata: Value,
        }
        let (mut items, mut next) = (Vec::new(), String::new());
        loop {
            let page: Page<T> = self.get(&format!("{path}?{query}limit=500&continue={next}")).await?;
            items.extend(page.items.into_iter().flatten());
            match page.metadata["continue"].as_str().filter(|token| !token.is_empty()) {
                Some(token) => next = url::form_urlencoded::byte_serialize(token.as_bytes()).collect(),
                None => return Ok(items),
            }
        }
    }

    pub async fn create(&self, path: &str, object: &Value) -> Result<Value, ApiError> {
        self.send(Method::POST, path, Some((JSON, object))).await
    }

    pub async fn replace(&self, path: &str, object: &Value) -> Result<Value, ApiError> {
        self.send(Method::PUT, path, Some((JSON, object))).await
    }

    /// Its path may be a secret, so it is not traced.
    pub async fn text(&self, path: &str) -> Result<String, ApiError> {
        let request =
            Request::get(path).body(Vec::new()).map_err(|_| self.failed(Some(400), "the path is not valid"))?;
        self.exchange(self.client.request_text(request).boxed()).await
    }

    pub async fn patch(&self, path: &str, kind: Patch, patch: &Value) -> Result<Value, ApiError> {
        let manager = if matches!(kind, Patch::ApplyAsHelm) { "helm" } else { "kubewright" };
        let (media_type, force) = match kind {
            Patch::Merge => ("application/merge-patch+json", ""),
            Patch::Strategic => ("application/strategic-merge-patch+json", ""),
            Patch::Apply | Patch::ApplyAsHelm => ("application/apply-patch+yaml", "&force=true"),
            Patch::TryApply => ("application/apply-patch+yaml", "&force=true&dryRun=All"),
        };
        self.send(Method::PATCH, &format!("{path}?fieldManager={manager}{force}"), Some((media_type, patch))).await
    }

    /// Passes on another client's request, as ours. The reply may be a watch, so there is no time limit.
    pub async fn forward(
        &self,
        request: Request<kube::client::Body>,
    ) -> Result<http::Response<kube::client::Body>, ApiError> {
        self.client.send(request).await.map_err(|error| self.failed(None, &net::root_cause(&error)))
    }

    /// Succeeds if it is already gone.
    pub async fn delete(&self, path: &str) -> Result<(), ApiError> {
        match self.send::<Value>(Method::DELETE, path, None).await {
            Ok(_) | Err(ApiError { status: Some(404), .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<(&str, &Value)>,
    ) -> Result<T, ApiError> {
        let span = tracing::info_span!(target: TRACE, "kubernetes", otel.kind = "client", http.request.method = %method,
            server.address = self.server, url.path = path.split('?').next());
        let request = Request::builder().method(method).uri(path).header(header::USER_AGENT, "kubewright");
        let request = request.header(header::ACCEPT, self.accept);
        let request = match body {
            Some((media_type, body)) => request.header(header::CONTENT_TYPE, media_type).body(body.to_string().into()),
            None => request.body(Vec::new()),
        };
        let request = request.map_err(|error| self.failed(Some(400), &error.to_string()))?;
        telemetry::traced(span, self.exchange(self.client.request(request).boxed())).await
    }

    async fn exchange<T>(&self, reply: BoxFuture<'_, kube::Result<T>>) -> Result<T, ApiError> {
        match tokio::time::timeout(REQUEST_LIMIT, reply).await {
            Ok(Ok(value)) => Ok(value),
            // A caller's URL may lead to any inner server, whose pages must not be passed on.
            Ok(Err(kube::Error::Api(status))) if self.address.is_unspecified() && status.reason == UNPARSED => {
                Err(self.failed(Some(status.code), &format!("status {}", status.code)))
            }
            Ok(Err(kube::Error::Api(status))) => Err(self.failed(Some(status.code), &status.message)),
            Ok(Err(error)) => Err(self.failed(None, &net::root_cause(&error))),
            Err(_) => Err(self.failed(None, &format!("no answer in {} s", REQUEST_LIMIT.as_secs()))),
        }
    }

    fn failed(&self, status: Option<u16>, cause: &str) -> ApiError {
        ApiError { status, message: format!("the API at {}: {cause}", self.server) }
    }
}

async fn dial_directly(host: String, port: u16) -> io::Result<TokioIo<Stream>> {
    Ok(TokioIo::new(Stream(Box::new(net::Policy::Infrastructure.connect(&host, port).await?))))
}

async fn dial(session: ssh::Session, address: IpAddr) -> io::Result<TokioIo<Stream>> {
    let stream: Box<dyn Io> = match session.tunnel(&address.to_string(), API_PORT).await {
        Ok(tunnel) => Box::new(tunnel),
        Err(ssh::Error::ForwardingRefused(refusal)) => {
            let direct = net::Policy::Infrastructure.connect(&address.to_string(), API_PORT).await;
            Box::new(direct.map_err(|error| io::Error::other(format!("{refusal}; without a tunnel: {error}")))?)
        }
        Err(error) => return Err(io::Error::other(error.to_string())),
    };
    Ok(TokioIo::new(Stream(stream)))
}

trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

/// Exists to carry hyper's `Connection`.
struct Stream(Box<dyn Io>);

impl Connection for Stream {
    fn connected(&self) -> Connected {
        Connected::new()
    }
}

impl AsyncRead for Stream {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut tokio::io::ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(cx)
    }
}
