//! Checks that what a spec names exists, before any VM is made or given up for it.

use super::{
    Datacenter,
    replies::{Bridge, GIB, Node, Placement, Storage},
    spec::ProxmoxPool,
};
use crate::client::{Error, api::Cause};
use reqwest::Method;

/// The node's own template of that name, or else another's. Of several, the one with the lowest ID.
pub fn template_for<'a>(
    all: &'a [Placement],
    nodes: &[Node],
    pool: &ProxmoxPool,
    node: &str,
) -> Result<&'a Placement, Error> {
    let is_online = |name: &str| nodes.iter().any(|it| it.node == name && it.is_online());
    let templates = all.iter().filter(|it| it.is_vm() && it.template.0 == 1 && is_online(&it.node));
    let named = templates.clone().filter(|it| it.name == pool.template).min_by_key(|it| (it.node != node, it.vmid.0));
    let name = pool.template.as_deref().unwrap_or_default();
    named.ok_or_else(|| match nodes.iter().find(|it| !it.is_online()) {
        Some(down) => Error::new(
            Cause::Busy,
            format!("Proxmox: no node that is up has the template {name}, and {} is down", down.node),
        ),
        None => missing(&format!("template {name}"), templates.filter_map(|it| it.name.as_deref())),
    })
}

fn missing<'a>(what: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known = Vec::from_iter(std::collections::BTreeSet::from_iter(known));
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    Error::refused(format!("Proxmox has no {what} that the token may use; it shows {known}"))
}

impl Datacenter<'_> {
    pub(super) async fn check_catalogue(&self, pools: &[String]) -> Result<(), Error> {
        let (nodes, placements) = (self.client.nodes().await?, self.client.placements().await?);
        let mut faults = Vec::new();
        let mut note = |prefix: &str, result| match result {
            Err(Error { cause: Cause::Refused, message }) => {
                let fault = format!("{prefix}{message}");
                faults.extend((!faults.contains(&fault)).then_some(fault));
                Ok(())
            }
            other => other,
        };
        for (prefix, pool) in pools.iter().filter_map(|it| Some((format!("pool {it}: "), self.layout.pool(it)?))) {
            for name in &pool.nodes {
                match nodes.iter().find(|it| it.node == *name) {
                    None => note(&prefix, Err(missing(&format!("node {name}"), nodes.iter().map(|it| &*it.node))))?,
                    Some(node) if node.is_online() => {
                        note("", self.check_bridge(name).await)?;
                        let template = template_for(&placements, &nodes, &pool, name);
                        note(&prefix, async { self.check_template(template?, &pool, name).await }.await)?;
                    }
                    Some(_) => {}
                }
            }
        }
        if !faults.is_empty() {
            return Err(Error::refused(faults.join(". ")));
        }
        self.check_range(&nodes, &placements).await
    }

    /// A second VM on an address would break the first, as when a spec has been copied with its range.
    async fn check_range(&self, nodes: &[Node], placements: &[Placement]) -> Result<(), Error> {
        let Some(range) = self.layout.cloud.network.addresses.as_ref().and_then(|it| it.range()) else { return Ok(()) };
        let (first, last, tag) = (Iterator::min(range), Iterator::max(range), self.layout.tag());
        let is_foreign = |it: &&Placement| !it.has_tag(&tag) && self.on_record(it.vmid.0).next().is_none();
        for node in nodes.iter().filter(|node| node.is_online()) {
            let vms = self.client.vms_on(node).await?;
            for vm in vms.iter().filter(|vm| !vm.is_stopped()) {
                let Some(other) = placements.iter().filter(is_foreign).find(|it| it.vmid.0 == vm.vmid.0) else {
                    continue;
                };
                let (config, vlan) =
                    (self.config(other).await?, self.layout.cloud.network.vlan.map(|it| it.to_string()));
                let shares_link = config.property("net0", "bridge") == Some(self.layout.cloud.bridge())
                    && config.property("net0", "tag") == vlan.as_deref();
                if let Some(address) = config.address().filter(|it| shares_link && (first..=last).contains(&Some(*it)))
                {
                    let message = format!(
                        "VM {} ({}) runs at {address}, and is not this cluster's: give the cluster a range of addresses of its own",
                        vm.vmid.0, vm.name
                    );
                    return Err(Error::refused(message));
                }
            }
        }
        Ok(())
    }

    async fn check_bridge(&self, node: &str) -> Result<(), Error> {
        let (path, wanted) = (format!("nodes/{node}/network"), self.layout.cloud.bridge());
        let bridges: Vec<Bridge> = self.client.send(Method::GET, &path, &[("type", "any_bridge")]).await?;
        let lacking = || missing(&format!("bridge {wanted} on {node}"), bridges.iter().map(|it| &*it.iface));
        bridges.iter().find(|it| it.iface == wanted).map(drop).ok_or_else(lacking)
    }

    async fn check_template(&self, template: &Placement, pool: &ProxmoxPool, node: &str) -> Result<(), Error> {
        let config = self.config(template).await?;
        let (name, vmid) = (template.name.as_deref().unwrap_or_default(), template.vmid.0);
        let refuse = |fault: &str| Err(Error::refused(format!("the template {name} (VM {vmid}) {fault}")));
        let Some(disk) = config.boot_disk() else { return refuse("has no disk in its boot order") };
        if !config.has_cloud_init() {
            return refuse("has no cloud-init drive: add one with `qm set ID --ide2 STORAGE:cloudinit`");
        }
        if template.maxdisk.0 > u64::from(pool.disk_gb) * GIB {
            return refuse(&format!(
                "has a larger disk than diskGb: ask for {} or more",
                template.maxdisk.0.div_ceil(GIB)
            ));
        }

        let all: Vec<Storage> = self.client.get(&format!("nodes/{node}/storage")).await?;
        let usable = all.iter().filter(|it| it.active.0 == 1 && it.content.split(',').any(|kind| kind == "images"));
        let source = config.text(disk).split(':').next().unwrap_or_default();
        let target = pool.storage.as_deref().unwrap_or(source);
        if usable.clone().all(|it| it.storage != target) {
            return Err(missing(&format!("storage {target} for disks on {node}"), usable.map(|it| &*it.storage)));
        }
        let is_shared = |name: &str| all.iter().any(|it| it.storage == name && it.shared.0 == 1);
        if template.node != node && !(is_shared(source) && is_shared(target)) {
            return refuse(&format!(
                "is on {}, and can be cloned to {node} only from and to shared storage: put a template of that name on {node}",
                template.node
            ));
        }
        Ok(())
    }
}
