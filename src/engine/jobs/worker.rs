//! A replica's share of the work, from start to shutdown.

use super::{janitor, runner::Runner};
use crate::{
    engine::{Fleet, schedule::Subjects},
    store::{self, Retention, Store},
};
use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext, WorkerOptions};
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgConnectOptions;
use std::{fmt, sync::Arc, time::Duration};
use tokio::{task::JoinSet, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use uuid::Uuid;

/// How long runs that were cut off get to hand their jobs over.
const HAND_OVER: Duration = Duration::from_secs(3);

pub struct WorkerSettings {
    pub database: PgConnectOptions,
    pub retention: Retention,
    pub shutdown_grace: Duration,
}

/// Runs jobs until `shutdown`, then hands those under way to other replicas.
pub async fn work(settings: WorkerSettings, fleet: Arc<Fleet>, subjects: Arc<Subjects>, shutdown: CancellationToken) {
    let WorkerSettings { database, retention, shutdown_grace } = settings;
    let runner = Arc::new(Runner {
        store: Store::new(&database, 4),
        fleet,
        subjects,
        leases: Arc::default(),
        runs: TaskTracker::new(),
        shutdown: shutdown.clone(),
        out_of_grace: CancellationToken::new(),
    });
    let mut chores = JoinSet::new();
    let (leases, lease_store) = (runner.leases.clone(), Store::new(&database, 1));
    chores.spawn(async move { leases.keep(lease_store).await });
    let janitor_store = Store::new(&database, 2);
    chores.spawn(janitor::rescue(janitor_store.clone()));
    chores.spawn(janitor::tidy(janitor_store, retention));
    chores.spawn(listen(database, runner.clone()));

    shutdown.cancelled().await;
    runner.runs.close();
    if timeout(shutdown_grace, runner.runs.wait()).await.is_err() {
        runner.out_of_grace.cancel();
        if timeout(HAND_OVER, runner.runs.wait()).await.is_err() {
            tracing::warn!("some jobs were not handed over; they will be taken over when their leases lapse");
        }
    }
}

/// `graphile_worker` gives up when the database goes away, so it is started again until it stays.
async fn listen(database: PgConnectOptions, runner: Arc<Runner>) {
    while !runner.shutdown.is_cancelled() {
        let options = WorkerOptions::default()
            .pg_pool(store::queue_pool(&database))
            .concurrency(4)
            .poll_interval(Duration::from_millis(500))
            .listen_os_shutdown_signals(false)
            .shutdown_signal(runner.shutdown.clone().cancelled_owned())
            .add_extension(Handle(runner.clone()))
            .define_job::<Wake>();
        let result = async { anyhow::Ok(options.init().await?.run().await?) };
        if let Err(error) = result.await {
            tracing::warn!(%error, "the job queue stopped; starting it again");
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

#[derive(Clone)]
struct Handle(Arc<Runner>);

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Runner")
    }
}

#[derive(Serialize, Deserialize)]
struct Wake {
    cluster: Uuid,
}

impl TaskHandler for Wake {
    const IDENTIFIER: &'static str = store::WAKE_TASK;

    /// A wake-up that comes to nothing is not tried again: the janitor sends another.
    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        if let Some(Handle(runner)) = context.get_ext::<Handle>().cloned()
            && let Err(error) = runner.wake(self.cluster).await
        {
            tracing::warn!(cluster = %self.cluster, %error, "cannot start a job");
        }
    }
}
