//! Connections to Postgres, with a limit on every wait.
//!
//! sqlx's own pool pings each connection that comes back, without a limit. That doubles the round trips of a read,
//! and a server that has stopped answering keeps the pool's every slot. Here a connection in doubt is simply closed.

use super::{Error, Result};
use futures::future::BoxFuture;
use kubewright_budget::{Budget, Permit};
use kubewright_core::format::FORMAT;
use sqlx::{
    Connection, FromRow, PgConnection, Postgres,
    postgres::{PgArguments, PgConnectOptions, PgRow},
};
use std::{
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub(super) const PATIENCE: Duration = Duration::from_secs(5);
/// Behind the transactions of one's own project.
const PATIENCE_FOR_TURN: Duration = Duration::from_secs(30);
const CHECK_AFTER_IDLE: Duration = Duration::from_secs(1);
const CLOSE_AFTER_IDLE: Duration = Duration::from_secs(60);

/// A replica that freezes must lose its locks well before its leases lapse. The janitor finds our sessions by name.
static SESSION_SETTINGS: LazyLock<String> = LazyLock::new(|| {
    format!(
        "set application_name = 'kubewright'; set kubewright.format = {FORMAT}; \
        set idle_in_transaction_session_timeout = '4s'; set statement_timeout = '5s'; \
        set default_transaction_isolation = 'read committed'; set jit = off"
    )
});

type Query<'q> = sqlx::query::Query<'q, Postgres, PgArguments>;

/// A pool of connections. Work that must not delay other work gets a pool of its own.
#[derive(Clone)]
pub struct Store(Arc<Pool>);

struct Pool {
    options: PgConnectOptions,
    slots: Arc<Semaphore>,
    turns: Budget,
    idle: Mutex<Vec<(PgConnection, Instant)>>,
}

impl Store {
    /// Connects on first use.
    pub fn new(options: &PgConnectOptions, connections: usize) -> Self {
        let slots = Arc::new(Semaphore::new(connections));
        Self(Arc::new(Pool {
            options: options.clone(),
            slots,
            turns: Budget::new(connections),
            idle: Mutex::default(),
        }))
    }

    /// A connection on which each statement commits by itself.
    pub async fn session(&self) -> Result<Session> {
        patiently(async {
            let slot = self.0.slots.clone().acquire_owned().await.map_err(|_| sqlx::Error::PoolClosed)?;
            let connection = self.connection().await?;
            Ok(Session {
                store: self.clone(),
                held: Some((connection, slot)),
                turn: None,
                in_doubt: false,
                in_transaction: false,
            })
        })
        .await
    }

    /// A transaction, which is rolled back unless it is committed.
    pub async fn begin(&self) -> Result<Session> {
        let mut session = self.session().await?;
        session.execute(sqlx::query("begin")).await?;
        session.in_transaction = true;
        Ok(session)
    }

    /// The same, within the project's share of the connections.
    pub async fn begin_for(&self, project: &str) -> Result<Session> {
        let turn = tokio::time::timeout(PATIENCE_FOR_TURN, self.0.turns.take(project, 1)).await;
        let turn = turn.map_err(|_| Error::Unavailable(format!("no turn in {} s", PATIENCE_FOR_TURN.as_secs())))?;
        let mut session = self.begin().await?;
        session.turn = Some(turn);
        Ok(session)
    }

    pub async fn ping(&self) -> Result<()> {
        self.session().await?.execute(sqlx::query("select 1")).await.map(drop)
    }

    async fn connection(&self) -> sqlx::Result<PgConnection> {
        loop {
            let Some((mut connection, since)) = self.idle().pop() else { break };
            if since.elapsed() < CHECK_AFTER_IDLE || connection.ping().await.is_ok() {
                return Ok(connection);
            }
        }
        let mut connection = PgConnection::connect_with(&self.0.options).await?;
        sqlx::raw_sql(SESSION_SETTINGS.as_str()).execute(&mut connection).await?;
        Ok(connection)
    }

    fn put_back(&self, connection: PgConnection) {
        let (mut idle, now) = (self.idle(), Instant::now());
        idle.retain(|(_, since)| now - *since < CLOSE_AFTER_IDLE);
        idle.push((connection, now));
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(PgConnection, Instant)>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Session {
    store: Store,
    held: Option<(PgConnection, OwnedSemaphorePermit)>,
    turn: Option<Permit>,
    /// A statement was sent, and has not been seen to succeed.
    in_doubt: bool,
    pub(super) in_transaction: bool,
}

impl Session {
    pub async fn commit(mut self) -> Result<()> {
        if self.in_doubt {
            return Err(Error::Internal("a statement of this transaction failed".into()));
        }
        self.execute(sqlx::query("commit")).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Gives the number of rows affected.
    pub(super) async fn execute(&mut self, query: Query<'_>) -> Result<u64> {
        let result = patiently(query.execute(self.start())).await;
        self.settle(result).map(|done| done.rows_affected())
    }

    pub(super) async fn all(&mut self, query: Query<'_>) -> Result<Vec<PgRow>> {
        let result = patiently(query.fetch_all(self.start())).await;
        self.settle(result)
    }

    /// A tuple takes the columns in their order, and a struct by their names.
    pub(super) async fn all_as<T: for<'r> FromRow<'r, PgRow>>(&mut self, query: Query<'_>) -> Result<Vec<T>> {
        self.all(query).await?.iter().map(|row| Ok(T::from_row(row)?)).collect()
    }

    /// For lists and queues. From a statement's sixth use, Postgres may keep one plan for all parameters and table
    /// sizes, which can read a whole project to fill one page.
    pub(super) async fn all_planned_anew(&mut self, query: Query<'_>) -> Result<Vec<PgRow>> {
        self.all(query.persistent(false)).await
    }

    pub(super) async fn optional(&mut self, query: Query<'_>) -> Result<Option<PgRow>> {
        Ok(self.all(query).await?.pop())
    }

    pub(super) async fn one(&mut self, query: Query<'_>) -> Result<PgRow> {
        Ok(self.optional(query).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    fn start(&mut self) -> &mut PgConnection {
        self.in_doubt = true;
        &mut self.held.as_mut().expect("held until the session is dropped").0
    }

    fn settle<T>(&mut self, result: Result<T>) -> Result<T> {
        self.in_doubt = result.is_err();
        if matches!(result, Err(Error::Unavailable(_))) {
            // Whatever ended this connection has probably ended the others.
            self.store.idle().clear();
        }
        result
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let Some((mut connection, slot)) = self.held.take().filter(|_| !self.in_doubt) else { return };
        if !self.in_transaction {
            self.store.put_back(connection);
        } else if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let store = self.store.clone();
            runtime.spawn(async move {
                if patiently(sqlx::query("rollback").execute(&mut connection)).await.is_ok() {
                    store.put_back(connection);
                }
                drop(slot);
            });
        }
    }
}

/// Boxed, or the compiler would prove again for every caller that sqlx's futures are `Send`.
fn patiently<'a, T>(work: impl Future<Output = sqlx::Result<T>> + Send + 'a) -> BoxFuture<'a, Result<T>> {
    Box::pin(async {
        match tokio::time::timeout(PATIENCE, work).await {
            Ok(result) => Ok(result?),
            Err(_) => Err(Error::Unavailable(format!("no answer in {} s", PATIENCE.as_secs()))),
        }
    })
}
