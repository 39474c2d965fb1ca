//! Describes a planning input as health, which is apart from drift: a cluster can be as specified and still unwell.

mod check;
mod components;
mod traffic;

use super::{diff, grow::controllers_lag, input::PlanningInput, requirements};
use check::Check;
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    api::{
        cluster::{ChannelState, ChannelStatus, Condition, ConditionStatus, Health, Node, NodeHealth, PoolStatus},
        problem::some_of,
    },
    desired::Runs,
    minors,
    observation::{HostFacts, Readiness, Unknown},
    record::Machine,
    spec::{API_PORT, host_and_port},
};
use std::collections::HashMap;

const NOT_CHECKED: &str = "NotChecked";
const EXPIRY_WARNING: TimeDelta = TimeDelta::days(30);

/// Each machine, with its host key as recorded.
pub fn nodes(input: &PlanningInput) -> Vec<Node> {
    let recorded = |machine: &Machine, facts: Result<&HostFacts, _>, health| Node {
        name: Some(machine.node_name.clone()),
        pool: machine.pool.clone(),
        role: machine.role,
        address: machine.login.name(),
        node_address: Some(machine.node_address.to_string()),
        host_key: Some(machine.host_key.clone()),
        version: version(input, machine, facts.ok()),
        health,
    };
    let staying = input.wanted.iter().map(|host| {
        let (pool, role, address) = (host.pool.name.clone(), host.pool.role, host.login.name());
        match host.recorded {
            Some(machine) => {
                Node { pool, role, address, ..recorded(machine, host.facts, health(input, machine, host.facts)) }
            }
            None => {
                let health = NodeHealth::Pending;
                Node { name: None, pool, role, address, node_address: None, host_key: None, version: None, health }
            }
        }
    });
    let booting = input.desired.spec.pools.iter().flat_map(|pool| {
        let servers = input.desired.record.cloud.active(&pool.name).filter(|server| !server.admitted);
        servers.map(|server| Node {
            name: Some(server.name.clone()),
            pool: pool.name.clone(),
            role: pool.role,
            address: server.public_address.or(server.private_address).map(|it| it.to_string()).unwrap_or_default(),
            node_address: server.private_address.map(|it| it.to_string()),
            host_key: None,
            version: None,
            health: NodeHealth::Pending,
        })
    });
    staying
        .chain(booting)
        .chain(input.leaving.iter().map(|leaver| recorded(&leaver.machine, leaver.facts, NodeHealth::Leaving)))
        .collect()
}

/// As the kubelet says, with what the distribution leaves out there. Without a Node, as the host says.
fn version(input: &PlanningInput, machine: &Machine, facts: Option<&HostFacts>) -> Option<String> {
    let own = facts.filter(|facts| input.has_joined(machine, facts)).and_then(|facts| input.revision_of(facts));
    let Some(node) = input.node(machine) else {
        return own.filter(|_| !input.has_node(machine)).map(|own| own.version.to_string());
    };
    let meant = own.and_then(|own| own.version.meant_by(&node.version));
    Some(meant.map_or_else(|| node.version.clone(), |version| version.to_string()))
}

fn health(input: &PlanningInput, machine: &Machine, facts: Result<&HostFacts, &Unknown>) -> NodeHealth {
    let Ok(facts) = facts else { return NodeHealth::Unknown };
    match input.node(machine) {
        _ if !input.has_joined(machine, facts) => NodeHealth::Pending,
        _ if !input.has_node(machine) && facts.is_serving() => NodeHealth::Ready,
        None if input.api.is_err() => NodeHealth::Unknown,
        // A Node stays Ready for most of a minute after its kubelet has stopped.
        Some(node) if node.readiness == Readiness::Ready && services_run(input, machine, facts) => NodeHealth::Ready,
        _ => NodeHealth::NotReady,
    }
}

pub fn services_run(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    let needs = input.desired.rendering.map(|rendering| rendering.services(machine, facts)).unwrap_or_default();
    needs.iter().all(|need| need.runs == Runs::AtBoot || facts.services.get(need.name).is_some_and(|it| it.active))
}

pub type Verdict = (ConditionStatus, &'static str, String);

pub fn summarize(input: &PlanningInput, nodes: &[Node], generation: i64, before: Option<&Health>) -> Health {
    let checks = checks(input);
    let verdicts = [
        ("Ready", judged(ready(input, nodes), &checks)),
        ("ApiAvailable", api_available(input)),
        ("EtcdHealthy", etcd_healthy(input)),
        ("HostsReachable", hosts_reachable(input)),
        ("CertificatesValid", certificates_valid(input)),
    ];
    let mut ready: HashMap<&str, usize> = HashMap::new();
    for node in nodes.iter().filter(|node| node.health == NodeHealth::Ready) {
        *ready.entry(&node.pool).or_default() += 1;
    }
    let pools = input.desired.spec.pools.iter().map(|pool| PoolStatus {
        release_version: None,
        name: pool.name.clone(),
        desired: pool.size,
        ready: ready.get(pool.name.as_str()).copied().unwrap_or_default(),
    });
    Health {
        conditions: conditions(input, with_checks(verdicts.into(), &checks), generation, before),
        version: input.api.ok().map(|api| diff::api_version(input).map_or_else(|| api.version.clone(), String::from)),
        endpoint: api_address(input).map(|(address, _)| format!("https://{address}")),
        pools: pools.collect(),
        channel: channel(input),
        certificates_expire_at: first_expiry(input).map(|(at, _)| at),
        encryption: input.desired.spec.encryption.state,
        last_backup_at: input.desired.record.last_backup_at,
        end_of_life: input.desired.record.version.as_ref().and_then(|it| it.version.end_of_life()),
        warnings: requirements::warnings(input),
        ..Health::default()
    }
}

type Checks = Vec<(&'static str, Check)>;

/// By the type of each one's condition. What others rest on comes first.
pub fn checks(input: &PlanningInput) -> Checks {
    let has_hosts = input.desired.spec.distribution.has_hosts;
    let unknown = match input.api {
        Err(unknown) => Check::Skipped("NoAnswer", unknown.reason.clone()),
        Ok(_) => Check::Skipped(NOT_CHECKED, "it has not been checked yet".into()),
    };
    let [pod_network, services, dns] = match input.checks().map(|checks| traffic::Nodes::new(input, checks)) {
        _ if !has_hosts => [(); 3].map(|()| Check::Skipped("NoHosts", "only a login on the nodes could tell".into())),
        Some(nodes) => [nodes.pod_network(), nodes.services(), nodes.dns()],
        None => [(); 3].map(|()| unknown.clone()),
    };
    let of_cluster = [
        ("SecretsAvailable", input.checks().map_or(unknown, components::secrets)),
        ("PodNetworkAvailable", pod_network),
        ("ServicesAvailable", services),
        ("DnsAvailable", dns),
    ];
    has_hosts.then(|| ("ComponentsHealthy", components::components(input))).into_iter().chain(of_cluster).collect()
}

pub fn with_checks<'a>(mut verdicts: Vec<(&'a str, Verdict)>, checks: &Checks) -> Vec<(&'a str, Verdict)> {
    verdicts.extend(checks.iter().map(|(kind, check)| (*kind, check.verdict())));
    verdicts
}

/// The first failed check's reason, and the causes of all.
fn failures(checks: &Checks) -> Option<(&'static str, String)> {
    let failed = checks
        .iter()
        .filter_map(|(_, it)| if let Check::Failed(reason, causes) = it { Some((*reason, causes)) } else { None });
    let (reasons, causes): (Vec<_>, Vec<_>) = failed.map(|(reason, causes)| (reason, check::joined(causes))).unzip();
    Some((*reasons.first()?, causes.join("; ")))
}

/// `Ready`, from what the nodes and the control plane say of themselves, and from what was tried.
pub fn judged((status, reason, message): Verdict, checks: &Checks) -> Verdict {
    let is_open = |check: &&Check| matches!(check, Check::Pending(_) | Check::Skipped(NOT_CHECKED, _));
    let open = checks.iter().map(|(_, check)| check).find(is_open);
    let skipped: Vec<_> =
        checks.iter().filter(|(_, it)| matches!(it, Check::Skipped(..))).map(|(kind, _)| *kind).collect();
    match (status, failures(checks), open) {
        (ConditionStatus::True, Some((reason, causes)), _) => (ConditionStatus::False, reason, causes),
        (ConditionStatus::Unknown, Some((reason, causes)), _) => {
            (ConditionStatus::False, reason, format!("{causes}; {message}"))
        }
        (ConditionStatus::False, Some((_, causes)), _) => (status, reason, format!("{message}; {causes}")),
        (ConditionStatus::True, None, Some(open)) => open.verdict(),
        (ConditionStatus::True, None, None) if !skipped.is_empty() => {
            (status, reason, format!("{message}; not checked: {}", skipped.join(", ")))
        }
        _ => (status, reason, message),
    }
}

pub struct Trouble {
    pub message: String,
    /// DNS is still being installed, which can take as long as its image does.
    pub is_starting: bool,
}

pub fn trouble(input: &PlanningInput) -> Option<Trouble> {
    let checks = Some(input).filter(|input| input.desired.record.established).map(checks)?;
    // A managed service's API need not be open to us.
    let outage = input.api.err().filter(|_| input.desired.spec.distribution.has_hosts).map(|it| it.reason.clone());
    let pending = || checks.iter().find(|(_, it)| matches!(it, Check::Pending(_))).map(|(_, it)| it.verdict().2);
    let message = failures(&checks).map(|(_, causes)| causes).or_else(pending).or(outage)?;
    let is_starting = input.checks().and_then(|checks| checks.dns.as_ref()).is_some_and(|dns| {
        // A bundled distribution installs it by itself, some time after its nodes are Ready.
        let is_due = input.desired.spec.distribution.is_bundled && input.desired.record.system_addons.is_none();
        dns.ready_pods().next().is_none()
            && (dns.pods.iter().any(|pod| pod.is_starting) || (is_due && dns.address.is_none()))
    });
    Some(Trouble { message, is_starting })
}

pub fn conditions(
    input: &PlanningInput,
    verdicts: Vec<(&str, Verdict)>,
    generation: i64,
    before: Option<&Health>,
) -> Vec<Condition> {
    let conditions = verdicts.into_iter().chain(super::charts::available(input)).map(|(kind, verdict)| {
        let (status, reason, message) = match input.observed_at {
            Some(_) => verdict,
            None => (ConditionStatus::Unknown, "NotObserved", "the cluster has not been observed yet".into()),
        };
        let mut earlier = before.iter().flat_map(|health| &health.conditions);
        let since = earlier.find(|it| it.kind == kind && it.status == status).map(|it| it.last_transition_time);
        let last_transition_time = since.or(input.observed_at).unwrap_or_default();
        let (kind, reason) = (kind.into(), reason.into());
        Condition { kind, status, reason, message, observed_generation: generation, last_transition_time }
    });
    conditions.collect()
}

fn channel(input: &PlanningInput) -> Option<ChannelStatus> {
    let record = input.desired.record;
    let (offer, running) =
        (record.offer_for(input.desired.spec.followed_channel())?, &record.version.as_ref()?.version);
    let held_back = offer.held_back.as_ref().map(minors::held_back);
    let (state, message) = match offer.may_follow(running).err().or_else(|| requirements::of_offer(input)) {
        None if offer.version == *running => (ChannelState::Current, held_back),
        None => (ChannelState::Pending, held_back),
        refusal => (ChannelState::Refused, refusal),
    };
    Some(ChannelStatus { version: offer.version.to_string(), resolved_at: offer.resolved_at, state, message })
}

fn first_expiry<'a>(input: &'a PlanningInput) -> Option<(DateTime<Utc>, &'a str)> {
    let expiry = |facts: &HostFacts| facts.control_plane.as_ref()?.certificates_expire_at;
    input.machines().filter_map(|(machine, facts)| Some((expiry(facts.ok()?)?, machine.node_name.as_str()))).min()
}

fn certificates_valid(input: &PlanningInput) -> Verdict {
    let Some(((at, node), now)) = first_expiry(input).zip(input.observed_at) else {
        return (ConditionStatus::Unknown, "NoAnswer", "no controller's certificates were read".into());
    };
    let message = format!("the first to expire is on {node}, on {}", at.date_naive());
    match at - now {
        left if left <= TimeDelta::zero() => (ConditionStatus::False, "Expired", message),
        left if left < EXPIRY_WARNING => (ConditionStatus::False, "ExpiringSoon", message),
        _ => (ConditionStatus::True, "Valid", message),
    }
}

pub fn api_address(input: &PlanningInput) -> Option<(String, bool)> {
    if let Some(endpoint) = input.desired.spec.api_endpoint() {
        return Some((endpoint, true));
    }
    if let Some(address) = input.desired.record.cloud.api_address.filter(|_| input.desired.record.established) {
        let is_certified = input.in_force().is_some_and(|it| it.settings == input.asked) && !controllers_lag(input);
        return Some((host_and_port(&address.to_string(), API_PORT), is_certified));
    }
    let rank = |facts: Result<&HostFacts, _>| match facts.map(|facts| facts.control_plane.as_ref()) {
        Ok(Some(plane)) if plane.api_ready && plane.etcd_healthy => 0,
        Ok(Some(_)) => 1,
        _ => 2,
    };
    let controllers = input.machines().filter(|(it, _)| it.role.is_controller() && input.desired.record.established);
    let (machine, _) = controllers.min_by_key(|(_, facts)| rank(*facts))?;
    let node_address = machine.node_address.to_string();
    let address = if machine.login.bastion.is_some() { &node_address } else { &machine.login.address };
    Some((host_and_port(address, API_PORT), *address == node_address))
}

fn list(names: &[String]) -> String {
    some_of(names, 10, ", ")
}

fn ready(input: &PlanningInput, nodes: &[Node]) -> Verdict {
    let named = |matches: fn(NodeHealth) -> bool| -> Vec<String> {
        let found = nodes.iter().filter(|node| matches(node.health));
        found.map(|node| node.name.clone().unwrap_or_else(|| node.address.clone())).collect()
    };
    let unready = named(|health| matches!(health, NodeHealth::NotReady | NodeHealth::Pending));
    let unknown = named(|health| health == NodeHealth::Unknown);
    if !unready.is_empty() {
        return (ConditionStatus::False, "NodesNotReady", format!("not ready: {}", list(&unready)));
    }
    if !unknown.is_empty() {
        return (ConditionStatus::Unknown, "NodesUnknown", format!("unknown: {}", list(&unknown)));
    }
    let mut parts = [api_available(input), etcd_healthy(input)].into_iter();
    let fault = parts.find(|(status, ..)| *status != ConditionStatus::True);
    fault.unwrap_or((ConditionStatus::True, "NodesReady", "every node is ready".into()))
}

pub fn api_available(input: &PlanningInput) -> Verdict {
    match input.api {
        Ok(_) => (ConditionStatus::True, "ApiAnswers", "the API answers".into()),
        Err(_) if !input.desired.record.established => {
            (ConditionStatus::False, "NotEstablished", "the cluster has not been created yet".into())
        }
        Err(unknown) => (ConditionStatus::Unknown, "NoAnswer", unknown.reason.clone()),
    }
}

fn etcd_healthy(input: &PlanningInput) -> Verdict {
    let Some(etcd) = &input.etcd else {
        return (ConditionStatus::Unknown, "NoAnswer", "the controllers gave no quorum read, or differing ones".into());
    };
    let named =
        |healthy| -> Vec<_> { etcd.seats.iter().filter(|it| it.healthy == healthy).map(|it| it.name()).collect() };
    match (named(Some(false)), named(None)) {
        (sick, _) if !sick.is_empty() => {
            (ConditionStatus::False, "MembersUnhealthy", format!("unhealthy: {}", list(&sick)))
        }
        (_, unseen) if !unseen.is_empty() => {
            (ConditionStatus::Unknown, "MembersUnknown", format!("unknown: {}", list(&unseen)))
        }
        _ => (ConditionStatus::True, "MembersHealthy", format!("{0} of {0} members are healthy", etcd.seats.len())),
    }
}

fn hosts_reachable(input: &PlanningInput) -> Verdict {
    let unseen = input.wanted.iter().filter_map(|host| Some(format!("{} ({})", host.name(), host.facts.err()?.reason)));
    let unseen: Vec<_> = unseen.collect();
    if input.wanted.is_empty() {
        return (ConditionStatus::Unknown, "NoAnswer", "the cluster has no host yet".into());
    }
    if unseen.is_empty() {
        return (ConditionStatus::True, "HostsAnswer", "every host answers".into());
    }
    (ConditionStatus::False, "HostsUnknown", format!("could not observe: {}", check::joined(&unseen)))
}
