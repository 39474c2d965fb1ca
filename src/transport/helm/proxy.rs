//! Helm's one way out, on loopback.
//!
//! It passes requests to the cluster's API as our own, so Helm holds no credential, and a Helm that outlives its worker
//! can change nothing. It is also Helm's HTTPS proxy, for the schemas that a chart refers to.

use crate::{kubernetes::Api, net::Policy};
use base64::{Engine, engine::general_purpose::STANDARD};
use http::{Method, Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use kube::client::Body;
use std::{convert::Infallible, io, net::Ipv4Addr};
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::task::AbortOnDropHandle;

/// Twice what an API server takes.
const LARGEST_REQUEST: usize = 6 << 20;

/// It serves until it is dropped.
pub struct Proxy {
    pub port: u16,
    /// Keeps the machine's other users out.
    key: String,
    _serving: AbortOnDropHandle<()>,
}

impl Proxy {
    pub async fn start(api: &Api) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (port, key) = (listener.local_addr()?.port(), hex::encode(rand::random::<[u8; 16]>()));
        let serving = AbortOnDropHandle::new(tokio::spawn(serve(listener, api.clone(), key.clone())));
        Ok(Self { port, key, _serving: serving })
    }

    pub fn api_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.key)
    }

    pub fn proxy_url(&self) -> String {
        format!("http://helm:{}@127.0.0.1:{}", self.key, self.port)
    }

    pub fn redact(&self, text: &str) -> String {
        text.replace(&self.api_url(), "").replace(&self.key, "")
    }
}

async fn serve(listener: TcpListener, api: Api, key: String) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        while connections.try_join_next().is_some() {}
        let (api, key) = (api.clone(), key.clone());
        let service = service_fn(move |request| {
            let (api, key) = (api.clone(), key.clone());
            async move { Ok::<_, Infallible>(answer(&api, &key, request).await.unwrap_or_else(refusal)) }
        });
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}

type Refusal = (StatusCode, String);

fn refusal((status, message): Refusal) -> Response<Body> {
    let mut response = Response::new(Body::from(message.into_bytes()));
    *response.status_mut() = status;
    response
}

fn failed(error: impl ToString) -> Refusal {
    (StatusCode::BAD_GATEWAY, error.to_string())
}

async fn answer(api: &Api, key: &str, request: Request<Incoming>) -> Result<Response<Body>, Refusal> {
    let forbidden = || (StatusCode::FORBIDDEN, String::new());
    if request.method() == Method::CONNECT {
        let expected = format!("Basic {}", STANDARD.encode(format!("helm:{key}")));
        request.headers().get(header::PROXY_AUTHORIZATION).filter(|given| **given == expected).ok_or_else(forbidden)?;
        return tunnel(request).await;
    }
    let (mut parts, body) = request.into_parts();
    let target = parts.uri.path_and_query().and_then(|it| it.as_str().strip_prefix('/')?.strip_prefix(key));
    parts.uri = target.filter(|it| it.starts_with('/')).ok_or_else(forbidden)?.parse().map_err(failed)?;
    parts.headers.remove(header::HOST);
    parts.headers.remove(header::TRANSFER_ENCODING);
    let body = Limited::new(body, LARGEST_REQUEST).collect().await.map_err(failed)?.to_bytes();
    api.forward(Request::from_parts(parts, Body::from(body))).await.map_err(failed)
}

async fn tunnel(request: Request<Incoming>) -> Result<Response<Body>, Refusal> {
    let (host, port) = (request.uri().host().unwrap_or_default(), request.uri().port_u16().unwrap_or(443));
    let mut server = Policy::Infrastructure.connect(host.trim_matches(['[', ']']), port).await.map_err(failed)?;
    // It ends when Helm does.
    tokio::spawn(async move {
        let client = hyper::upgrade::on(request).await.map_err(io::Error::other)?;
        tokio::io::copy_bidirectional(&mut TokioIo::new(client), &mut server).await
    });
    Ok(Response::new(Body::empty()))
}
