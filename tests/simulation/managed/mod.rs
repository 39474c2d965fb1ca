//! A managed service: an account with clusters and pools, which change in the background and show late.
//! tests/clouds cites the vendors' schemas for these facts.

mod account;
mod calls;
mod checks;
mod disturbances;
mod scenarios;
mod steps;

pub use account::Account;
pub use checks::pool_of;

use kubewright_providers::spec::Spec;
use serde_json::{Value, json};

/// A pool that someone else has made in our cluster.
pub const FOREIGN_POOL: &str = "theirs";

pub struct Vendor {
    pub field: &'static str,
    settings: &'static str,
    /// What chooses a pool's machines, so that a change replaces the pool.
    machine_type: fn(usize) -> Value,
    pool_label: &'static str,
    /// A cluster and its pools go by their names, so a repeated order is refused. Otherwise each order makes another.
    has_unique_names: bool,
    /// It upgrades and deletes them with their cluster.
    pools_follow_cluster: bool,
    leaves_load_balancers: bool,
    first_update_policy: Option<&'static str>,
    has_autoscaler: bool,
}

pub const VENDORS: &[Vendor] = &[
    Vendor {
        field: "ovh",
        settings: r#"{"credential": "service", "project": "p", "region": "r"}"#,
        machine_type: |it| json!({"flavor": format!("b3-{it}")}),
        pool_label: "nodepool",
        has_unique_names: false,
        pools_follow_cluster: true,
        leaves_load_balancers: false,
        first_update_policy: Some("ALWAYS_UPDATE"),
        has_autoscaler: true,
    },
    Vendor {
        field: "eks",
        settings: r#"{"credential": "service", "region": "r", "roleArn": "cluster", "nodeRoleArn": "node",
            "subnets": ["a", "b"], "addons": ["coredns", "kube-proxy"]}"#,
        machine_type: |it| json!({"instanceTypes": [format!("t{it}")]}),
        pool_label: "eks.amazonaws.com/nodegroup",
        has_unique_names: true,
        pools_follow_cluster: false,
        leaves_load_balancers: true,
        first_update_policy: None,
        has_autoscaler: false,
    },
];

impl Vendor {
    fn pool(&self, name: &str, size: usize) -> Value {
        let mut machines = (self.machine_type)(0);
        machines["desired"] = size.into();
        json!({"name": name, "role": "worker", self.field: machines, "template": {"labels": {"tier": "web"}}})
    }
}

pub fn spec(vendor: &Vendor, seed: u64) -> Spec {
    let settings: Value = serde_json::from_str(vendor.settings).unwrap();
    let pools = [vendor.pool("apps", 1 + seed as usize % 3), vendor.pool("batch", seed as usize / 3 % 2)];
    let (pools, version) = (&pools[..1 + seed as usize / 6 % 2], (!seed.is_multiple_of(5)).then_some("v1.33"));
    let spec = json!({"distribution": vendor.field, "version": version, vendor.field: settings, "pools": pools});
    serde_json::from_value(spec).unwrap()
}
