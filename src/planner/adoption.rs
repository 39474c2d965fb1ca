//! Import: the spec that describes a live cluster, and the record with which a spec takes one over.

use crate::model::{
    observation::{ApiFacts, Fact, HostFacts, Membership, NodeFacts, Observation},
    problem::FieldError,
    record::{Adoption, Machine, MachineId, Record, ResolvedVersion, Settings},
    spec::{Host, Login, Pool, Spec, canonical_address},
    template,
    version::Version,
};
use std::collections::{BTreeMap, HashSet};
use uuid::Uuid;

const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";

/// What one controller and the API say of their cluster.
pub struct Found {
    /// Without `ssh` and `pools`.
    pub spec: Spec,
    pub version: Version,
    /// What the distribution calls the cluster.
    pub name: String,
    pub ca_digest: String,
    pub api: ApiFacts,
}

fn is_on(node: &NodeFacts, facts: &HostFacts) -> bool {
    facts.addresses.iter().any(|own| Some(own.addr()) == node.address)
}

/// A pool for each role and template. `hosts` has the address at which each Node's host was tried.
pub fn pools(api: &ApiFacts, hosts: &BTreeMap<String, (String, Fact<HostFacts>)>) -> Vec<Pool> {
    let mut pools: Vec<(String, Pool)> = Vec::new();
    for (name, node) in &api.nodes {
        let Some((address, facts)) = hosts.get(name) else { continue };
        let facts = facts.as_ref().ok();
        let controller = facts.map_or(node.labels.contains_key(CONTROL_PLANE), |it| it.control_plane.is_some());
        let (role, template) = template::recovered(node, controller);
        let claimed =
            facts.and_then(|it| it.claim.as_ref()).map(|claim| claim.pool.as_str()).filter(|it| !it.is_empty());
        let label = claimed.unwrap_or(if controller { "controllers" } else { "workers" });
        let is_alike =
            |(other, pool): &(String, Pool)| other == label && pool.role == role && pool.template == template;
        let position = pools.iter().position(is_alike).unwrap_or_else(|| {
            let numbered = (2..).map(|number| format!("{:.58}-{number}", label));
            let mut names = [label.to_owned()].into_iter().chain(numbered);
            let name = names.find(|name| pools.iter().all(|(_, pool)| pool.name != *name)).unwrap_or_default();
            pools.push((label.into(), Pool { template, ..Pool::new(name, role) }));
            pools.len() - 1
        });
        pools[position].1.hosts.push(Host {
            address: address.clone(),
            node_name: Some(name.clone()).filter(|_| facts.is_none_or(|it| !it.hostname.eq_ignore_ascii_case(name))),
            node_address: node.address.map(|own| own.to_string()).filter(|own| own != address),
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
    let mut stamps = Vec::new();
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
        stamps.extend(facts.stamp.as_ref().filter(|_| pool.role.is_controller()).map(|stamp| &stamp.settings));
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
    }
    let (asked, discovered) = (settings(spec), settings(&found.spec));
    let stamped = stamps.first().map_or(discovered.clone(), |&settings| settings.clone());
    let mismatches = [
        ("/spec/version", spec.pinned_version().is_some_and(|pinned| pinned != found.version)),
        ("/spec/endpoint", spec.api_endpoint() != found.spec.api_endpoint()),
        ("/spec/network/podCidr", spec.pod_cidr() != found.spec.pod_cidr()),
        ("/spec/network/serviceCidr", spec.service_cidr() != found.spec.service_cidr()),
        ("/spec/network/cni", spec.cni() != found.spec.cni()),
        ("/spec/config", asked != discovered && asked != stamped),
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
        version: Some(ResolvedVersion { version, channel: None, resolved_at }),
        settings: Some(stamped.clone()),
        adoption: Some(Adoption { foreign, name: found.name.clone(), discovered, stamped }),
        ca_digest: Some(found.ca_digest.clone()),
        state_id: Some(found.api.state_id.clone()),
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
    let named = on_host.min_by_key(|(name, _)| !name.eq_ignore_ascii_case(&facts.hostname));
    let (node_name, node, node_address) =
        named.and_then(|(name, node)| Some((name.clone(), node, node.address?))).ok_or("no Node has its address")?;
    let differs = |given: &Option<String>, own: &str| given.as_ref().is_some_and(|it| canonical_address(it) != own);
    if differs(&host.node_name, &node_name) || differs(&host.node_address, &node_address.to_string()) {
        return Err(format!("it is the Node {node_name}, at {node_address}"));
    }
    if facts.control_plane.is_some() != pool.role.is_controller() {
        return Err(format!("it is a {}", if pool.role.is_controller() { "worker" } else { "controller" }));
    }
    if !facts.services.get("containerd").is_some_and(|service| service.active) {
        return Err("it does not run containerd, the only runtime that is supported".into());
    }
    // Our own stamps say how to go on with an upgrade that is half-way.
    if facts.stamp.is_none() && node.version != found.version.to_string() {
        return Err(format!("it runs {}, and the cluster {}: finish the upgrade first", node.version, found.version));
    }
    let id = match &facts.claim {
        Some(claim) if claim.cluster != uid => return Err(format!("it is claimed for {}", claim.cluster_name)),
        Some(claim) => claim.machine,
        None => MachineId::derive(uid, &facts.host_key, &node_name, node_address, pool.role),
    };
    let adopted = facts.adopted || (facts.claim.is_none() && facts.stamp.is_none());
    let (login, host_key) = (login.settled(facts.on_previous_key), facts.host_key.clone());
    Ok(Machine { id, login, host_key, pool: pool.name.clone(), role: pool.role, node_name, node_address, adopted })
}
