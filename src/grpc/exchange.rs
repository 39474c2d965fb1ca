//! Carries one call from its headers to its reply.

use super::{call::Call, codec::Described, json, rpcs, status};
use crate::{
    model::document::MAX_BYTES,
    service::{Caller, Error, Result, Service},
    telemetry::requests::Origin,
};
use axum::{body::Body, extract::Request, http::HeaderValue, response::Response};
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use prost_reflect::{DynamicMessage, MethodDescriptor};
use serde_json::{Value, json};
use std::sync::Arc;
use tonic::{Status, server::Grpc};
use tower::service_fn;

#[derive(Clone)]
struct Exchange {
    service: Arc<Service>,
    method: MethodDescriptor,
    caller: Caller,
    idempotency_key: Option<HeaderValue>,
}

pub async fn answer(service: Arc<Service>, method: MethodDescriptor, request: Request) -> Response {
    let (headers, origin) = (request.headers(), request.extensions().get::<Origin>().cloned().unwrap_or_default());
    // Before any of the message is read.
    let caller = match service.authenticate(headers.get("authorization").and_then(|it| it.to_str().ok()), origin).await
    {
        Ok(caller) => caller,
        Err(error) => return status::with_verdict(Status::from(error).into_http()),
    };
    let idempotency_key = headers.get("idempotency-key").filter(|_| is_post(method.name())).cloned();
    let mut grpc = Grpc::new(Described(method.input())).max_decoding_message_size(MAX_BYTES);
    let exchange = Exchange { service, method, caller, idempotency_key };
    let response = match exchange.method.is_server_streaming() {
        true => grpc.server_streaming(service_fn(move |it| exchange.clone().stream(it)), request).await,
        false => grpc.unary(service_fn(move |it| exchange.clone().unary(it)), request).await,
    };
    status::with_verdict(response.map(Body::new))
}

/// Whether its REST twin is a POST, and so takes an idempotency key.
pub fn is_post(method: &str) -> bool {
    !["Get", "List", "Watch", "Export", "Put", "Patch", "Delete", "Revoke", "Begin", "End"]
        .iter()
        .any(|verb| method.starts_with(verb))
}

impl Exchange {
    async fn unary(self, request: tonic::Request<DynamicMessage>) -> Result<tonic::Response<DynamicMessage>, Status> {
        let Self { service, method, caller, idempotency_key } = self;
        let (request, output) = (read(&request)?, method.output());
        let Some(key) = idempotency_key else {
            let reply = rpcs::unary(&service, method.name(), &Call { caller, request }).boxed().await?;
            return Ok(tonic::Response::new(write(&reply, &output)?));
        };
        let (text, name, worker) = (request.to_string(), method.name().to_owned(), service.clone());
        let work = |caller| async move {
            rpcs::unary(&worker, &name, &Call { caller, request })
                .boxed()
                .await
                .map(|reply| reply.to_string().into_bytes())
        };
        let answer = service.once(caller, key.as_bytes(), &[method.name().as_bytes(), text.as_bytes()], work).await?;
        let mut response = tonic::Response::new(write(&rpcs::parse(&answer.reply)?, &output)?);
        if answer.is_replay {
            response.metadata_mut().insert("idempotent-replayed", tonic::metadata::MetadataValue::from_static("true"));
        }
        Ok(response)
    }

    async fn stream(
        self,
        request: tonic::Request<DynamicMessage>,
    ) -> Result<tonic::Response<stream::BoxStream<'static, Result<DynamicMessage, Status>>>, Status> {
        let (call, output) = (Call { caller: self.caller, request: read(&request)? }, self.method.output());
        let notices = stream::iter(rpcs::watch(&self.service, self.method.name(), &call).await?).flatten();
        let messages = notices.map(move |notice| {
            let notice = notice?;
            write(&json!({"id": notice.id.to_string(), "event": notice.event}), &output)
        });
        Ok(tonic::Response::new(messages.err_into().boxed()))
    }
}

fn read(request: &tonic::Request<DynamicMessage>) -> Result<Value> {
    json::from_message(request.get_ref()).map_err(Error::BadParameter)
}

fn write(reply: &Value, descriptor: &prost_reflect::MessageDescriptor) -> Result<DynamicMessage> {
    json::to_message(reply, descriptor).map_err(Error::Internal)
}
