//! Every way in which a use case can fail.

use kubewright_core::api::problem::{FieldError, some_of};
use kubewright_store as store;
use kubewright_telemetry::requests::{Cause, Refusal};
use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The messages are for callers, so they hold no secrets and no internals.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("send a valid token as `Authorization: Bearer TOKEN`")]
    Unauthenticated,
    #[error("{0}")]
    BadSignature(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    RateLimited(String, Duration),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooSlow(String),
    #[error("events after that id are no longer kept; read the present state, and watch from now")]
    EventsExpired,
    #[error("this Idempotency-Key came with another request before; use a new key")]
    KeyReused,
    #[error("{0}")]
    BadParameter(String),
    #[error("{}", summarise(.0))]
    Invalid(Vec<FieldError>),
    #[error("there is no {kind} {name:?}")]
    NotFound { kind: &'static str, name: String },
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error("{0}")]
    PreconditionFailed(&'static str),
    #[error("the database is unavailable; try again shortly")]
    Unavailable(String),
    #[error("{0}; try again once this replica has been upgraded")]
    NewerFormat(String),
    /// A cluster, a backup destination or the OIDC provider gave no usable answer.
    #[error("{0}")]
    Upstream(String),
    #[error("something went wrong in the service; its log has the cause")]
    Internal(String),
}

fn of_pools(removals: &[String]) -> &'static str {
    let has_pool = removals.iter().any(|it| it.starts_with("pool "));
    if has_pool { ". A managed service may shrink a pool without regard to disruption budgets" } else { "" }
}

/// The request is sound, but not in the present state of things.
#[derive(Debug, thiserror::Error)]
pub enum Conflict {
    #[error("this would remove or replace {}; repeat it with allowRemoval=true if that is meant{}", some_of(.0, 10, ", "), of_pools(.0))]
    RemovalNotAllowed(Vec<String>),
    #[error("the cluster is protected; set spec.deletionProtection to false first")]
    DeletionProtected,
    #[error("the cluster is paused; set spec.paused to false first")]
    ClusterPaused,
    #[error("the cluster is being deleted; wait for the job {0}, or cancel it")]
    ClusterDeleting(uuid::Uuid),
    #[error("the cluster has not been created yet")]
    ClusterNotEstablished,
    #[error("the credential is used by {}", some_of(.0, 10, ", "))]
    CredentialInUse(Vec<String>),
    #[error("{0}")]
    ValueInUse(String),
    #[error("the job has already ended")]
    JobFinished,
    #[error(
        "this would leave etcd without a quorum: {0}. If controllers are lost for good, drop them with beforeRestore=true, and restore a backup"
    )]
    QuorumAtRisk(String),
    #[error("{0}")]
    EndpointInUse(String),
    #[error("the spec or the plan is no longer the one that was previewed; preview it again")]
    PlanChanged,
    #[error("the cluster is already managed here, as {0}")]
    AlreadyManaged(String),
    #[error("the cluster has no spec.backup")]
    BackupNotConfigured,
    #[error("the backup is of another cluster with this name; delete or release this one first")]
    BackupOfAnotherCluster,
    #[error("not every host is known to have switched; wait until a reconcile has succeeded")]
    RotationUnfinished,
    #[error("the project still has {}", some_of(.0, 10, ", "))]
    ProjectInUse(Vec<String>),
    #[error("the project `default` always exists")]
    DefaultProject,
    #[error("this kubeconfig was issued with `revocable: false`, and works until it expires")]
    NotRevocable,
    #[error("{0}")]
    LimitReached(String),
    #[error("the template is used by {}", some_of(.0, 10, ", "))]
    TemplateInUse(Vec<String>),
    #[error("a rollout of this name has another spec, and that never changes: choose another name, or delete it")]
    RolloutExists,
    #[error("{0}")]
    RolloutState(String),
    #[error("this message has been received before")]
    Replayed,
    #[error("a request with this Idempotency-Key is under way; try again shortly")]
    RequestInProgress,
    #[error("the request with this Idempotency-Key took effect, but its reply was lost; the audit log has it")]
    ReplyLost,
}

impl Error {
    pub fn not_found(kind: &'static str, name: &str) -> Self {
        Self::NotFound { kind, name: name.chars().take(100).collect() }
    }

    pub fn invalid(path: &str, message: impl Into<String>) -> Self {
        Self::Invalid(vec![FieldError::new(path, message)])
    }

    /// In HTTP's terms, by which logs and metrics sort the errors of every protocol.
    pub fn status(&self) -> u16 {
        match self {
            Self::BadParameter(_) => 400,
            Self::Unauthenticated | Self::BadSignature(_) => 401,
            Self::Forbidden(_) => 403,
            Self::NotFound { .. } => 404,
            Self::TooSlow(_) => 408,
            Self::Conflict(_) => 409,
            Self::EventsExpired => 410,
            Self::PreconditionFailed(_) => 412,
            Self::TooLarge(_) => 413,
            Self::Invalid(_) | Self::KeyReused => 422,
            Self::RateLimited(..) => 429,
            Self::Internal(_) => 500,
            Self::Upstream(_) => 502,
            Self::Unavailable(_) | Self::NewerFormat(_) => 503,
        }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::RateLimited(_, wait) => Some(*wait),
            Self::Unavailable(_) | Self::NewerFormat(_) | Self::Conflict(Conflict::RequestInProgress) => {
                Some(Duration::from_secs(2))
            }
            _ => None,
        }
    }

    /// For the log, never for the caller.
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Unavailable(text) | Self::Internal(text) => Some(Cause(text.clone())),
            _ => None,
        }
    }

    /// For the log too. These repeat nothing of a request's body.
    pub fn refusal(&self) -> Option<Refusal> {
        let is_one = matches!(
            self,
            Self::Forbidden(_)
                | Self::RateLimited(..)
                | Self::TooLarge(_)
                | Self::TooSlow(_)
                | Self::Conflict(Conflict::LimitReached(_))
        );
        is_one.then(|| Refusal(self.to_string()))
    }

    /// Stable, for programs to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unauthenticated => "unauthenticated",
            Self::BadSignature(_) => "badSignature",
            Self::Forbidden(_) => "forbidden",
            Self::RateLimited(..) => "rateLimited",
            Self::TooLarge(_) => "tooLarge",
            Self::TooSlow(_) => "requestTimeout",
            Self::EventsExpired => "eventsExpired",
            Self::KeyReused => "idempotencyKeyReused",
            Self::BadParameter(_) => "badRequest",
            Self::Invalid(_) => "validationFailed",
            Self::NotFound { .. } => "notFound",
            Self::Conflict(Conflict::RemovalNotAllowed(_)) => "removalNotAllowed",
            Self::Conflict(Conflict::DeletionProtected) => "deletionProtected",
            Self::Conflict(Conflict::ClusterPaused) => "clusterPaused",
            Self::Conflict(Conflict::ClusterDeleting(_)) => "clusterDeleting",
            Self::Conflict(Conflict::ClusterNotEstablished) => "clusterNotEstablished",
            Self::Conflict(Conflict::CredentialInUse(_) | Conflict::ValueInUse(_)) => "credentialInUse",
            Self::Conflict(Conflict::JobFinished) => "jobFinished",
            Self::Conflict(Conflict::QuorumAtRisk(_)) => "quorumAtRisk",
            Self::Conflict(Conflict::EndpointInUse(_)) => "endpointInUse",
            Self::Conflict(Conflict::PlanChanged) => "planChanged",
            Self::Conflict(Conflict::AlreadyManaged(_)) => "alreadyManaged",
            Self::Conflict(Conflict::BackupNotConfigured) => "backupNotConfigured",
            Self::Conflict(Conflict::BackupOfAnotherCluster) => "backupOfAnotherCluster",
            Self::Conflict(Conflict::RotationUnfinished) => "rotationUnfinished",
            Self::Conflict(Conflict::ProjectInUse(_) | Conflict::DefaultProject) => "projectInUse",
            Self::Conflict(Conflict::NotRevocable) => "notRevocable",
            Self::Conflict(Conflict::LimitReached(_)) => "limitReached",
            Self::Conflict(Conflict::TemplateInUse(_)) => "templateInUse",
            Self::Conflict(Conflict::RolloutExists) => "rolloutExists",
            Self::Conflict(Conflict::RolloutState(_)) => "rolloutState",
            Self::Conflict(Conflict::Replayed) => "replayed",
            Self::Conflict(Conflict::RequestInProgress) => "requestInProgress",
            Self::Conflict(Conflict::ReplyLost) => "replyLost",
            Self::Upstream(_) => "upstreamFailed",
            Self::PreconditionFailed(_) => "preconditionFailed",
            Self::Unavailable(_) => "unavailable",
            Self::NewerFormat(_) => "newerFormat",
            Self::Internal(_) => "internal",
        }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Unavailable(cause) => Self::Unavailable(cause),
            store::Error::NewerFormat(reason) => Self::NewerFormat(reason),
            store::Error::Internal(cause) => Self::Internal(cause),
        }
    }
}

impl From<Vec<FieldError>> for Error {
    fn from(errors: Vec<FieldError>) -> Self {
        Self::Invalid(errors)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}

fn summarise(errors: &[FieldError]) -> String {
    match errors {
        [only] if only.path.is_empty() => only.message.clone(),
        [only] => format!("{}: {}", only.path, only.message),
        _ => format!("{} fields are invalid", errors.len()),
    }
}
