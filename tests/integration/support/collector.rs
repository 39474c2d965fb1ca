//! A collector of traces, over OTLP/HTTP.

use axum::{Router, body::Bytes, routing::post};
use opentelemetry_proto::tonic::{collector::trace::v1::ExportTraceServiceRequest, trace::v1::Span};
use prost::Message;
use std::sync::{Arc, Mutex};

pub struct Collector {
    url: String,
    exports: Arc<Mutex<Vec<Bytes>>>,
}

impl Collector {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, exports) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let kept = exports.clone();
        let router = Router::new().route("/v1/traces", post(async move |body: Bytes| kept.lock().unwrap().push(body)));
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, exports }
    }

    pub fn environment(&self) -> [(&str, &str); 2] {
        [("OTEL_EXPORTER_OTLP_ENDPOINT", &self.url), ("OTEL_BSP_SCHEDULE_DELAY", "200")]
    }

    pub fn spans(&self) -> Vec<Span> {
        let exports = self.exports.lock().unwrap();
        let resources =
            exports.iter().flat_map(|it| ExportTraceServiceRequest::decode(&it[..]).unwrap().resource_spans);
        resources.flat_map(|it| it.scope_spans).flat_map(|it| it.spans).collect()
    }

    /// Everything that was sent, as it was sent.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.exports.lock().unwrap().concat()).into_owned()
    }

    /// For each span of the trace, the names from its root down to it, such as `run > step > ssh`.
    pub fn lineages(&self, trace: &str) -> Vec<String> {
        let spans: Vec<_> = self.spans().into_iter().filter(|span| hex::encode(&span.trace_id) == trace).collect();
        let lineage = |span| {
            let parent = |child: &&Span| spans.iter().find(|it| it.span_id == child.parent_span_id);
            let names: Vec<_> = std::iter::successors(Some(span), parent).map(|it| it.name.as_str()).collect();
            names.into_iter().rev().collect::<Vec<_>>().join(" > ")
        };
        spans.iter().map(lineage).collect()
    }
}
