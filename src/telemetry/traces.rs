//! Exports spans over OTLP, and carries a trace from a request to its job.

use anyhow::{Context, Result};
use opentelemetry::{
    KeyValue,
    propagation::TextMapPropagator,
    trace::{Status, TracerProvider},
};
use opentelemetry_otlp::SpanExporter;
use opentelemetry_sdk::{Resource, propagation::TraceContextPropagator, trace::SdkTracerProvider};
use std::{collections::HashMap, env, time::Duration};
use tracing::{Instrument, Span, Subscriber};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::{Layer, registry::LookupSpan};

/// The target of spans that logs leave out. They cost nothing unless traces are exported.
pub const TRACE: &str = "otel";
const HEADER: &str = "traceparent";

pub struct Traces(SdkTracerProvider);

impl Traces {
    /// By OpenTelemetry's own variables. Nothing is exported unless they name an endpoint.
    pub fn from_environment() -> Result<Option<Self>> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let endpoint = variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").or(variable("OTEL_EXPORTER_OTLP_ENDPOINT"));
        if endpoint.is_none() || variable("OTEL_SDK_DISABLED").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
            return Ok(None);
        }
        let exporter = SpanExporter::builder().build().context("the OTEL_EXPORTER_OTLP variables are not usable")?;
        let resource = Resource::builder()
            .with_service_name(variable("OTEL_SERVICE_NAME").unwrap_or("kubewright".into()))
            .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")));
        let provider = SdkTracerProvider::builder().with_batch_exporter(exporter).with_resource(resource.build());
        Ok(Some(Self(provider.build())))
    }

    pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(&self) -> impl Layer<S> + use<S> {
        let layer = tracing_opentelemetry::layer().with_tracer(self.0.tracer("kubewright"));
        layer.with_location(false).with_threads(false).with_target(false).with_tracked_inactivity(false)
    }

    pub fn flush(self) {
        if let Err(error) = self.0.shutdown_with_timeout(Duration::from_secs(3)) {
            tracing::warn!(%error, "the last spans were not exported");
        }
    }
}

/// The current span in W3C form, if it is being traced.
pub fn trace_parent() -> Option<String> {
    let mut headers = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut headers);
    headers.remove(HEADER)
}

/// Puts a span that has not been entered yet under `parent`.
pub fn adopt(span: &Span, parent: Option<&str>) {
    if let Some(parent) = parent.filter(|_| !span.is_disabled()) {
        let headers = HashMap::from([(HEADER.to_owned(), parent.to_owned())]);
        // It fails only where traces are off.
        let _ = span.set_parent(TraceContextPropagator::new().extract(&headers));
    }
}

/// A failure marks the span, but its words stay out: they may not have been redacted yet.
pub async fn traced<T, E>(span: Span, work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    work.instrument(span.clone()).await.inspect_err(|_| span.set_status(Status::error("")))
}
