//! Which kind of cluster a seed stands for.

use super::{
    cloud::{self, SOURCES, Source},
    distribution::{DISTRIBUTIONS, Distribution},
    history, hub,
    managed::{self, VENDORS, Vendor},
};
use kubewright_providers::spec::Spec;
use serde_json::json;
use std::fmt;

/// Each driver has this many seeds, in the order of `Driver::all`.
pub const SEEDS: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub enum Driver {
    /// Without a source, the hosts are listed.
    Hosts(&'static Distribution, Option<&'static Source>),
    Managed(&'static Vendor),
    Attached,
}

impl Driver {
    pub fn all() -> Vec<Self> {
        let sources = || [None].into_iter().chain(SOURCES.iter().map(Some));
        let with_hosts = DISTRIBUTIONS.iter().flat_map(|it| sources().map(move |source| Self::Hosts(it, source)));
        with_hosts.chain(VENDORS.iter().map(Self::Managed)).chain([Self::Attached]).collect()
    }

    pub fn of(seed: u64) -> Self {
        Self::all()[(seed / SEEDS) as usize]
    }

    /// The seed of a driver's history, by the driver's name.
    pub fn seed(name: &str, history: u64) -> u64 {
        Self::all().iter().position(|it| it.to_string() == name).unwrap() as u64 * SEEDS + history
    }

    /// Its histories in every hundred. Listed hosts have the most to go wrong: only they are restored, or change roles.
    pub fn share(self) -> u64 {
        match self {
            Self::Hosts(_, None) => 9,
            Self::Hosts(_, Some(_)) => 2,
            Self::Managed(_) => 18,
            Self::Attached => 4,
        }
    }

    pub fn first_spec(self, seed: u64) -> Spec {
        let (controllers, workers) = (1 + seed as usize % 3, seed as usize / 3 % 3);
        let (distribution, source) = match self {
            Self::Hosts(distribution, source) => (distribution, source),
            Self::Managed(vendor) => return managed::spec(vendor, seed),
            Self::Attached => return hub::attached_spec(),
        };
        let mut spec = json!(match source {
            Some(source) => cloud::spec(source, controllers, workers),
            None => history::spec(&[0, 1, 2][..controllers], &[3, 4][..workers]),
        });
        spec["distribution"] = distribution.name.into();
        spec["upgrade"]["maxUnavailable"] = (1 + seed / 9 % 2).into();
        if distribution.is_bundled && seed % 13 < 4 {
            spec["network"]["cni"] = "routed".into();
        }
        if seed % 5 == 4 {
            spec["hooks"] =
                ["afterJoin", "afterUpgrade", "beforeReset"].map(|when| json!({"when": when, "run": ":"})).into();
        }
        if seed % 2 == 1 {
            spec["backup"] = json!({"destination": "disk", "credential": "key"});
        }
        serde_json::from_value(spec).unwrap()
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hosts(distribution, None) => f.write_str(distribution.name),
            Self::Hosts(distribution, Some(source)) => write!(f, "{} on {}", distribution.name, source.field),
            Self::Managed(vendor) => f.write_str(vendor.field),
            Self::Attached => f.write_str("attached"),
        }
    }
}
