//! The use cases, whatever protocol they arrive by. Each checks its caller's role before it does anything else.

mod access;
mod admission;
mod automation;
mod backups;
mod changes;
mod credentials;
mod dry_run;
mod edits;
mod error;
mod export;
mod fields;
mod fleet;
mod history;
mod import;
mod intake;
mod jobs;
mod kubeconfigs;
mod operations;
mod options;
mod page;
mod previews;
mod reads;
mod removals;
mod requests;
mod support;

pub use access::{Caller, RateLimit};
pub use automation::{Notice, Signed, Watch, Watched};
pub use changes::Written;
pub use edits::{Alteration, Edit};
pub use error::{Conflict, Error, Result};
pub use fleet::FleetQuery;
pub use intake::{PAGE_WEIGHT, SMALL_BODY};
pub use operations::NodeAction;
pub use options::{ChangeOptions, Precondition};
pub use page::Page;
pub use previews::PlanOptions;
pub use reads::{ClusterQuery, Tagged};
pub use requests::plain as read_request;

use crate::{
    engine::{
        Clients,
        events::Heads,
        schedule::{ClusterScopes, Observer},
    },
    oidc,
};
use access::{AuditedAction, Limits};
use futures::FutureExt;
use kubewright_budget::Budget;
use kubewright_core::api::access::AccessRole;
use kubewright_providers::document::check_name;
use kubewright_store::{Batches, Bearer, ClusterView, Session, Store};
use kubewright_telemetry::metrics;
use kubewright_transport::net;
use secrecy::SecretString;
use sqlx::postgres::PgConnectOptions;
use std::sync::Arc;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub struct Parts {
    pub clients: Arc<Clients>,
    pub scopes: Arc<ClusterScopes>,
    pub observer: Arc<Observer>,
    pub oidc: Option<oidc::Verifier>,
    pub webhook_client: net::Client,
    pub heads: watch::Receiver<Heads>,
    pub rate_limit: RateLimit,
    /// Ends the event streams, whose clients go on at another replica.
    pub shutdown: CancellationToken,
}

pub struct Service {
    /// Apart from `writes`, which can wait for locks.
    reads: Store,
    writes: Store,
    /// Apart from both, since one event can wake any number of streams. Polls for rollouts go here too.
    streams: Store,
    /// For probes and triggers, which anyone can call.
    anonymous: Store,
    bearers: Batches<SecretString, Bearer>,
    /// By project and name.
    small_clusters: Batches<(String, String), ClusterView>,
    clients: Arc<Clients>,
    scopes: Arc<ClusterScopes>,
    observer: Arc<Observer>,
    oidc: Option<oidc::Verifier>,
    webhook_client: net::Client,
    heads: watch::Receiver<Heads>,
    limits: Limits,
    shutdown: CancellationToken,
    computations: Budget,
}

/// The name of something in a project.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub project: &'a str,
    pub name: &'a str,
}

impl Service {
    pub fn new(database: &PgConnectOptions, parts: Parts) -> Self {
        let Parts { clients, scopes, observer, oidc, webhook_client, heads, rate_limit, shutdown } = parts;
        let [reads, writes, streams, anonymous] = [8, 4, 2, 1].map(|connections| Store::new(database, connections));
        let (limits, computations) = (Limits::new(rate_limit), Budget::new(4));
        Self {
            reads,
            writes,
            streams,
            anonymous,
            bearers: Batches::new(Store::new(database, 1), |session, tokens| session.bearers(tokens).boxed()),
            small_clusters: Batches::new(Store::new(database, 1), |session, names| {
                session.small_cluster_views(names).boxed()
            }),
            clients,
            scopes,
            observer,
            oidc,
            webhook_client,
            heads,
            limits,
            shutdown,
            computations,
        }
    }

    pub async fn check_ready(&self) -> Result<()> {
        Ok(self.anonymous.ping().await?)
    }

    /// Resolves once the replica has begun to stop.
    pub async fn stopping(&self) {
        self.shutdown.cancelled().await;
    }

    /// In Prometheus's text format.
    pub async fn metrics(&self, caller: &Caller) -> Result<String> {
        caller.needs_everywhere(AccessRole::Viewer)?;
        let mut gauges = self.reads.session().await?.census().await?;
        gauges.extend(self.cluster_gauges().await?);
        gauges.push(self.clients.budgets().gauges());
        metrics::render(gauges).map_err(|error| Error::Internal(error.to_string()))
    }

    /// Does work whose cost the caller chooses, a few at a time, on threads that answer no requests.
    async fn compute<T: Send + 'static>(
        &self,
        project: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.computations.take(project, 1).await;
        tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work()
        })
        .await?
    }

    /// A session for reading. If a project is given, it exists.
    async fn read_in(&self, project: impl Into<Option<&str>>) -> Result<Session> {
        let project = project.into();
        in_project(self.reads.session().await?, project).await
    }

    /// A transaction. If a project is given, it exists until that ends.
    async fn write_in(&self, project: impl Into<Option<&str>>) -> Result<Session> {
        let project = project.into();
        in_project(self.writes.begin_for(project.unwrap_or_default()).await?, project).await
    }
}

impl Name<'_> {
    /// Nothing can have an invalid name, and Postgres cannot even look some of them up.
    fn could_exist(self, kind: &'static str) -> Result<()> {
        could_be_project(self.project)?;
        check_name(self.name).map_err(|_| Error::not_found(kind, self.name))
    }
}

fn could_be_project(project: &str) -> Result<()> {
    check_name(project).map_err(|_| Error::not_found("project", project))
}

/// For the name of something that is to be created.
fn check_new_name(name: &str) -> Result<()> {
    check_name(name).map_err(|rule| Error::invalid("", format!("the name in the URL is invalid: {rule}")))
}

async fn in_project(mut session: Session, project: Option<&str>) -> Result<Session> {
    let Some(project) = project else { return Ok(session) };
    could_be_project(project)?;
    if session.project_exists(project).await? { Ok(session) } else { Err(Error::not_found("project", project)) }
}
