//! A cluster's cloud infrastructure as a Terraform module.

mod gce;
mod hetzner;
mod module;
mod syntax;

use crate::model::{
    cloud::Estate,
    spec::{Cloud, Spec},
};
use std::collections::BTreeMap;

/// The text of each file, by its path.
pub fn export(spec: &Spec, estate: &Estate) -> hcl::Result<BTreeMap<String, String>> {
    match spec.cloud() {
        Some(Cloud::Hetzner(_)) => hetzner::module(estate).files(),
        Some(Cloud::Gce(cloud)) => gce::module(cloud, estate).files(),
        None => Ok(BTreeMap::new()),
    }
}
