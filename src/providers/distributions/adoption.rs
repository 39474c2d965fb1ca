//! Import: the spec that describes a live cluster, and the record with which a spec takes one over.

use crate::spec::{Host, Login, Pool, Role, ServiceSettings, Spec, canonical_address};
use kubewright_core::{
    api::problem::FieldError,
    encryption::Encryption,
    observation::{ApiFacts, Fact, HostFacts, Membership, NodeFacts, Observation},
    record::{Adoption, Machine, MachineId, Record, ResolvedVersion, Settings},
    template,
    template::CONTROL_PLANE,
    version::Version,
};
use serde_json::Map;
use std::{
    collections::{BTreeMap, HashSet},
    net::IpAddr,
};
use uuid::Uuid;

/// What one controller and the API say of their cluster.
pub struct Found {
    /// Without `ssh` and `pools`.
    pub spec: Spec,
    pub version: Version,
    /// What the distribution calls the cluster.
    pub name: String,
    pub ca_digest: String,
    pub api: ApiFacts,
    /// The node addresses of the controllers that have no Node.
    pub bare_controllers: Vec<IpAddr>,
    /// By node address.
    pub services: BTreeMap<IpAddr, ServiceSettings>,
    pub encryption: Option<Encryption>,
}

/// A host of the cluster, and the address at which it was tried.
pub struct Member {
    pub node_address: IpAddr,
    pub address: String,
    pub facts: Fact<HostFacts>,
}

/// The name that a controller without a Node goes by.
fn bare_name(facts: &HostFacts) -> String {
    facts.claim.as_ref().map_or_else(|| facts.hostname.to_ascii_lowercase(), |claim| claim.node_name.clone())
}

fn is_on(node: &NodeFacts, facts: &HostFacts) -> bool {
    node.address.is_some_and(|address| facts.has_address(address))
}

/// A pool for each role, template and set of flags.
pub fn pools(found: &Found, members: &[Member]) -> Vec<Pool> {
    let mut pools: Vec<(String, Pool)> = Vec::new();
    for Member { node_address, address, facts } in members {
        let (facts, node) =
            (facts.as_ref().ok(), found.api.nodes.iter().find(|(_, it)| it.address == Some(*node_address)));
        let is_labelled = node.is_none_or(|(_, node)| node.labels.contains_key(CONTROL_PLANE));
        let controller = facts.map_or(is_labelled, |facts| facts.control_plane.is_some());
        let recovered =
            node.map(|(_, node)| template::recovered(found.spec.distribution.capabilities(), node, controller));
        let (role, template) = recovered.unwrap_or((Role::Controller, Default::default()));
        let service = found.services.get(node_address).cloned().unwrap_or_default();
        let applied_revision =
            facts.and_then(|it| it.applied_revision.as_ref()).filter(|_| !found.spec.distribution.is_bundled());
        let kubelet: Map<_, _> =
            applied_revision.and_then(|it| serde_json::from_str(&it.pool).ok()).unwrap_or_default();
        let name = node.map(|(name, _)| name.clone()).or(facts.map(bare_name));
        let claimed =
            facts.and_then(|it| it.claim.as_ref()).map(|claim| claim.pool.as_str()).filter(|it| !it.is_empty());
        let label = claimed.unwrap_or(if controller { "controllers" } else { "workers" });
        let is_alike = |(other, pool): &(String, Pool)| {
            other == label
                && pool.role == role
                && pool.template == template
                && pool.service() == service
                && pool.kubelet == kubelet
        };
        let position = pools.iter().position(is_alike).unwrap_or_else(|| {
            let numbered = (2..).map(|number| format!("{:.58}-{number}", label));
            let mut names = [label.to_owned()].into_iter().chain(numbered);
            let name = names.find(|name| pools.iter().all(|(_, pool)| pool.name != *name)).unwrap_or_default();
            pools.push((
                label.into(),
                Pool {
                    template: template.clone(),
                    kubelet: kubelet.clone(),
                    ..Pool::new(name, role).with_service(service.clone())
                },
            ));
            pools.len() - 1
        });
        pools[position].1.hosts.push(Host {
            address: address.clone(),
            node_name: name.filter(|name| facts.is_none_or(|it| !it.hostname.eq_ignore_ascii_case(name))),
            node_address: Some(node_address.to_string()).filter(|own| own != address),
            ..Host::default()
        });
    }
    pools.sort_by_key(|(_, pool)| !pool.role.is_controller());
    pools.into_iter().map(|(_, pool)| pool).collect()
}

/// The UID under which the hosts are claimed already, if they are.
pub fn claimed_uid(observation: &Observation) -> Option<Uuid> {
    observation.hosts.values().flatten().find_map(|facts| Some(facts.claim.as_ref()?.cluster))
}

/// Refuses a spec that would change the cluster, since adopting changes nothing. `settings` gives a spec's digests.
pub fn record(
    uid: Uuid,
    spec: &Spec,
    found: &Found,
    observation: &Observation,
    settings: impl Fn(&Spec) -> Settings,
) -> Result<Record, Vec<FieldError>> {
    let (mut errors, mut record) = (Vec::new(), Record::default());
    let mut applied_revisions = Vec::new();
    for (path, pool, host) in spec.hosts_by_path() {
        let login = spec.login(pool, host);
        let facts = match observation.hosts.get(&login.route()) {
            Some(Ok(facts)) => facts,
            unseen => {
                errors.extend(unseen.and_then(|it| it.as_ref().err()).map(|it| FieldError::new(path, &it.reason)));
                continue;
            }
        };
        record.bastion_keys.extend(login.bastion.as_ref().map(|it| it.name()).zip(facts.bastion_key.clone()));
        applied_revisions.extend(
            facts
                .applied_revision
                .as_ref()
                .filter(|_| pool.role.is_controller())
                .map(|applied_revision| &applied_revision.settings),
        );
        if let Some(applied_revision) =
            facts.applied_revision.as_ref().filter(|_| !spec.distribution.is_bundled() && !facts.upgrading)
        {
            let runtime = spec.runtime_at(&applied_revision.version).filter(|_| !facts.adopted);
            if applied_revision.pool != spec.pool_digest(pool)
                || runtime.is_some_and(|it| Some(&it) != applied_revision.runtime.as_ref())
            {
                let message = "`runtime` or its pool's `kubelet` differs from its own: adopt it as it was discovered, \
                    with `runtime.source: host` if the nodes' runtimes differ";
                errors.push(FieldError::new(&path, message));
            }
        }
        let with_other_proxy = spec.pool_digest_with(pool, spec.proxy.is_none());
        if spec.distribution.is_bundled()
            && facts.applied_revision.as_ref().is_some_and(|it| it.pool == with_other_proxy)
        {
            let message = if spec.proxy.is_none() {
                "it has a `proxy`: add that again"
            } else {
                "it has no `proxy`: add that afterwards"
            };
            errors.push(FieldError::new(&path, message));
        }
        match machine(uid, found, pool, host, login, facts) {
            Ok(machine) if record.machine_named(&machine.node_name).is_some() => {
                errors.push(FieldError::new(path, format!("the node {} is listed twice", machine.node_name)));
            }
            Ok(machine) => record.machines.push(machine),
            Err(message) => errors.push(FieldError::new(path, message)),
        }
    }
    if errors.is_empty() {
        let listed: HashSet<_> = record.machines.iter().map(|machine| &machine.node_name).collect();
        let unlisted = found.api.nodes.keys().filter(|name| !listed.contains(name));
        let error = |name| FieldError::new("/spec/pools", format!("the Node {name} is missing: list it, or delete it"));
        errors.extend(unlisted.map(error));
        let unlisted =
            found.bare_controllers.iter().filter(|it| record.machines.iter().all(|own| own.node_address != **it));
        errors.extend(
            unlisted.map(|it| FieldError::new("/spec/pools", format!("the controller at {it} is missing: list it"))),
        );
    }
    let (asked, discovered) = (settings(spec), settings(&found.spec));
    let applied = applied_revisions.first().map_or(discovered.clone(), |&settings| settings.clone());
    let mismatches = [
        ("/spec/version", spec.pinned_version().is_some_and(|pinned| pinned != found.version)),
        ("/spec/endpoint", spec.api_endpoint() != found.spec.api_endpoint()),
        ("/spec/network/podCidr", spec.pod_cidr() != found.spec.pod_cidr()),
        ("/spec/network/serviceCidr", spec.service_cidr() != found.spec.service_cidr()),
        ("/spec/network/cni", spec.cni() != found.spec.cni()),
        ("/spec/network/encapsulation", spec.has_vxlan() != found.spec.has_vxlan()),
        ("/spec/network/mtu", spec.network.mtu != found.spec.network.mtu),
        ("/spec/config", asked != discovered && asked != applied),
    ];
    let mismatch = "differs from the live cluster's: adopt it as it was discovered, and change it afterwards";
    errors.extend(mismatches.iter().filter(|(_, differs)| *differs).map(|(path, _)| FieldError::new(*path, mismatch)));
    if !errors.is_empty() {
        return Err(errors);
    }
    let foreign = record.machines.iter().any(|machine| machine.adopted);
    let (version, resolved_at) = (found.version.clone(), observation.observed_at);
    Ok(Record {
        established: true,
        version: Some(ResolvedVersion::pinned(version, resolved_at)),
        settings: Some(applied.clone()),
        adoption: Some(Adoption { foreign, name: found.name.clone(), discovered, applied }),
        ca_digest: Some(found.ca_digest.clone()),
        state_id: Some(found.api.state_id.clone()),
        encryption: found.encryption.clone(),
        // Another service may have commands on their way.
        unsettled: claimed_uid(observation).is_some(),
        ..record
    })
}

fn machine(
    uid: Uuid,
    found: &Found,
    pool: &Pool,
    host: &Host,
    login: Login,
    facts: &HostFacts,
) -> Result<Machine, String> {
    if facts.membership != Membership::Joined || facts.ca_digest.as_ref() != Some(&found.ca_digest) {
        return Err("it is no node of this cluster: adopt the cluster first, and add the host afterwards".into());
    }
    let on_host = found.api.nodes.iter().filter(|(_, node)| is_on(node, facts));
    let node = on_host.min_by_key(|(name, _)| !name.eq_ignore_ascii_case(&facts.hostname));
    let bare = found.bare_controllers.iter().find(|it| facts.has_address(**it));
    let named = node.and_then(|(name, node)| Some((name.clone(), node.address?)));
    let (node_name, node_address) =
        named.or(bare.map(|it| (bare_name(facts), *it))).ok_or("no Node has its address")?;
    let differs = |given: &Option<String>, own: &str| given.as_ref().is_some_and(|it| canonical_address(it) != own);
    if differs(&host.node_name, &node_name) || differs(&host.node_address, &node_address.to_string()) {
        return Err(format!("it is the Node {node_name}, at {node_address}"));
    }
    if facts.control_plane.is_some() != pool.role.is_controller() {
        return Err(format!("it is a {}", if pool.role.is_controller() { "worker" } else { "controller" }));
    }
    let distribution = found.spec.distribution;
    if node.is_some() != distribution.has_node(pool.role) {
        return Err(format!("its role is {}", if node.is_some() { "controller+worker" } else { "controller" }));
    }
    if distribution.is_bundled()
        && !facts.services.iter().any(|(name, it)| name.starts_with(distribution.as_str()) && it.active)
    {
        return Err(format!("it does not run {} as a service of the usual name", distribution.as_str()));
    }
    if !distribution.is_bundled() && !facts.services.get("containerd").is_some_and(|service| service.active) {
        return Err("it does not run containerd, the only runtime that is supported".into());
    }
    if found.services.get(&node_address).is_some_and(|service| *service != pool.service()) {
        return Err("its pool's installFlags or environment differ from its own: adopt it as it was discovered".into());
    }
    // Our own applied revisions say how to go on with an upgrade that is half-way.
    let running = node.map(|(_, node)| &node.version).or(facts.programs.get(distribution.capabilities().node_program));
    if let Some(running) = running.filter(|it| facts.applied_revision.is_none() && !found.version.is_reported_as(it)) {
        return Err(format!("it runs {running}, and the cluster {}: finish the upgrade first", found.version));
    }
    let id = match &facts.claim {
        Some(claim) if claim.cluster != uid => return Err(format!("it is claimed for {}", claim.cluster_name)),
        Some(claim) => claim.machine,
        None => MachineId::derive(uid, &facts.host_key, &node_name, node_address, pool.role),
    };
    let adopted = facts.adopted || (facts.claim.is_none() && facts.applied_revision.is_none());
    let (login, host_key) = (login.settled(facts.on_previous_key), facts.host_key.clone());
    Ok(Machine { id, login, host_key, pool: pool.name.clone(), role: pool.role, node_name, node_address, adopted })
}
