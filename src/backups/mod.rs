//! Backups of clusters: where they are kept, and their encrypted format.

pub mod archive;
mod destinations;
mod shelf;

pub use destinations::Destinations;
pub use shelf::Shelf;

use crate::model::failure::Failure;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Trying again will not help.
    #[error("{0}")]
    Unusable(String),
    #[error("the backup destination failed: {0}")]
    Unavailable(String),
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Unusable(_) => Self::terminal(error.to_string()),
            Error::Unavailable(_) => Self::retryable(error.to_string()),
        }
    }
}
