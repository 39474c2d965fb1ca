//! The use cases, whatever protocol they arrive by.

mod admission;
mod backups;
mod changes;
mod credentials;
mod edits;
mod errands;
mod error;
mod history;
mod import;
mod jobs;
mod look;
mod page;
mod reads;
mod removals;
mod requests;

pub use changes::{ChangeOptions, Precondition, Written};
pub use edits::{Alteration, Edit};
pub use errands::NodeAction;
pub use error::{Conflict, Error, Result};
pub use page::Page;
pub use reads::{ClusterQuery, Tagged};
pub use requests::plain as read_request;

use crate::{
    engine::{
        Fleet,
        schedule::{Observer, Subjects},
    },
    model::document::check_name,
    store::{Session, Store},
};
use sqlx::postgres::PgConnectOptions;
use std::sync::Arc;
use tokio::sync::Semaphore;

pub struct Service {
    /// Apart from `writes`, which can wait for locks.
    reads: Store,
    writes: Store,
    fleet: Arc<Fleet>,
    subjects: Arc<Subjects>,
    observer: Arc<Observer>,
    computations: Arc<Semaphore>,
}

/// Someone whose token has been checked.
#[derive(Clone)]
pub struct Caller {
    pub name: String,
}

/// The name of a cluster or a credential.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub project: &'a str,
    pub name: &'a str,
}

impl Service {
    pub fn new(
        database: &PgConnectOptions,
        fleet: Arc<Fleet>,
        subjects: Arc<Subjects>,
        observer: Arc<Observer>,
    ) -> Self {
        let (reads, writes) = (Store::new(database, 8), Store::new(database, 4));
        Self { reads, writes, fleet, subjects, observer, computations: Arc::new(Semaphore::new(4)) }
    }

    pub async fn authenticate(&self, token: &str) -> Result<Caller> {
        if self.reads.session().await?.is_admin_token(token).await? {
            Ok(Caller { name: "admin".into() })
        } else {
            Err(Error::Unauthenticated)
        }
    }

    pub async fn check_ready(&self) -> Result<()> {
        Ok(self.reads.ping().await?)
    }

    /// Does work whose cost the caller chooses, a few at a time, on threads that answer no requests.
    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let turn = self.computations.clone().acquire_owned().await;
        tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work()
        })
        .await?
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

async fn require_project(session: &mut Session, project: &str) -> Result<()> {
    could_be_project(project)?;
    if session.project_exists(project).await? { Ok(()) } else { Err(Error::not_found("project", project)) }
}
