//! The one port on which REST and gRPC are served.

use super::tls::{Certificate, TlsListener};
use axum::{Router, extract::Request, http::header::CONTENT_TYPE, serve::ListenerExt};
use std::{net::SocketAddr, time::Duration};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

/// By content type, so that each protocol answers an unknown path in its own way.
pub fn join(rest: Router, grpc: Router) -> Router {
    Router::new().fallback_service(tower::service_fn(move |request: Request| {
        let is_grpc =
            request.headers().get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"application/grpc"));
        if is_grpc { &grpc } else { &rest }.clone().oneshot(request)
    }))
}

pub async fn answer(
    listener: TcpListener,
    tls: Option<Certificate>,
    router: Router,
    shutdown: CancellationToken,
    grace: Duration,
) {
    let (app, stop) = (router.into_make_service_with_connect_info::<SocketAddr>(), shutdown.clone().cancelled_owned());
    let serving = async {
        match tls {
            None => {
                let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
                axum::serve(listener, app).with_graceful_shutdown(stop).await
            }
            Some(certificate) => {
                let listener =
                    TlsListener::new(listener, certificate).tap_io(|it| drop(it.get_ref().0.set_nodelay(true)));
                axum::serve(listener, app).with_graceful_shutdown(stop).await
            }
        }
    };
    tokio::select! {
        _ = serving => {}
        () = async {
            shutdown.cancelled().await;
            tokio::time::sleep(grace).await;
        } => tracing::warn!("some requests were cut off"),
    }
}
