//! What changes between two specs.

use super::Spec;
use crate::model::{problem::FieldError, record::Record};

impl Spec {
    /// Whether the two ask for the same cluster, whatever their order, spelling and spelt-out defaults.
    pub fn means_the_same_as(&self, other: &Spec) -> bool {
        self == other
    }

    /// The hosts of `previous` that this spec drops or would have to rebuild.
    pub fn removals_from(&self, previous: &Spec) -> Vec<String> {
        unimplemented!()
    }

    /// The changes from `previous` that a cluster with this record cannot make.
    pub fn refused_changes_from(&self, previous: &Spec, record: &Record) -> Vec<FieldError> {
        unimplemented!()
    }
}
