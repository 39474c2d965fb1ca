//! Describes a planning input as drift.

use super::{
    addons, charts, cloud, diff,
    diff::{HostDiff, Table},
    encryption,
    findings::{About, Findings},
    firewall, hub,
    input::{PlanningInput, Standing, Wanted},
    managed,
    objects::{Object, objects},
    repair::awaits_approval,
    requirements, restart,
};
use chrono::TimeDelta;
use kubewright_core::{
    api::{
        drift::{Drift, DriftState, Repair, ResourceKind},
        problem::pointer_segment,
    },
    code::Code,
    desired::Rendering,
    observation::{Adjustment, HostFacts, Membership, NodeFacts, ObjectFacts, Readiness, UnknownCode},
    record::{AppliedRevision, Machine},
    spec::RuntimeVersions,
    template,
};
use serde_json::Value;
use std::collections::HashSet;

/// The observation that finds a renewal approves it, so only one that lasts is drift.
const APPROVAL_TIME: TimeDelta = TimeDelta::hours(1);

pub fn describe(input: &PlanningInput) -> Drift {
    let mut findings = Findings::default();
    let rendering = input.desired.rendering;
    let table = rendering.and_then(|rendering| diff::network_table(input, rendering));
    for host in &input.wanted {
        describe_wanted(input, host, table.as_ref(), &mut findings);
    }
    for leaver in &input.leaving {
        let machine = &leaver.machine;
        let mut host = findings.about(ResourceKind::Host, &machine.node_name);
        match leaver.facts {
            Ok(facts) if input.is_ours(machine, facts) => host.unexpected("", Repair::Disruptive),
            Ok(_) => {}
            Err(unknown) => host.unseen(unknown),
        }
    }
    if !input.desired.spec.distribution.has_hosts {
        managed::describe(input, &mut findings);
    } else if input.desired.record.established {
        describe_cluster(input, &mut findings);
        addons::describe(input, &mut findings);
        encryption::describe(input, &mut findings);
    }
    if input.desired.record.established {
        describe_objects(input, &mut findings);
        charts::describe(input, &mut findings);
    }
    hub::describe(input, &mut findings);
    cloud::drift::describe(input, &mut findings);
    let Findings { mut items, mut unknown } = findings;
    items.sort_by(|a, b| (&a.resource, &a.path).cmp(&(&b.resource, &b.path)));
    unknown.sort_by(|a, b| a.resource.cmp(&b.resource));
    let state = match (items.is_empty(), unknown.is_empty()) {
        (false, _) => DriftState::Drifted,
        (true, false) => DriftState::Unknown,
        (true, true) => DriftState::InSync,
    };
    Drift { state, observed_at: input.observed_at, items, unknown }
}

fn describe_wanted(input: &PlanningInput, host: &Wanted, table: Option<&Table>, findings: &mut Findings) {
    let name = host.name();
    let mut repairing = false;
    match (&host.standing, host.seen()) {
        (Standing::Unknown(unknown), _) => findings.about(ResourceKind::Host, &name).unseen(unknown),
        (Standing::Busy, _) => {
            findings.about(ResourceKind::Host, &name).unknown(Code::HostBusy, "a step is running on it")
        }
        (Standing::Refused(blockers), _) => {
            let faults: Vec<_> = blockers.iter().map(|blocker| blocker.message.as_str()).collect();
            let actual = Some(faults.join("; ").into());
            findings.about(ResourceKind::Host, &name).differs(
                "/preflight",
                Some("passed".into()),
                actual,
                Repair::Manual,
            );
        }
        (_, None) => findings.about(ResourceKind::Node, &name).missing("", Repair::Disruptive),
        (_, Some((machine, facts))) if diff::needs_joining(input, machine, facts) => {
            let remnants = facts.membership != Membership::Blank || input.node(machine).is_some();
            let repair = if remnants { Repair::Disruptive } else { Repair::Automatic };
            return findings.about(ResourceKind::Node, &machine.node_name).missing("", repair);
        }
        (_, Some((machine, facts))) => {
            let before = findings.items.len();
            if let Some(rendering) = input.desired.rendering {
                describe_host(input, rendering, table, machine, facts, findings.about(ResourceKind::Host, &name));
            }
            repairing = findings.items[before..].iter().any(|item| item.repair == Repair::Automatic);
        }
    }
    let Some(machine) = host.machine.as_ref().filter(|it| input.api.is_ok() && input.has_node(it)) else { return };
    let repair = if repairing { Repair::Automatic } else { Repair::Manual };
    match input.node(machine) {
        Some(node) => describe_node(input, host, node, repair, findings.about(ResourceKind::Node, &machine.node_name)),
        None if host.seen().is_some() => {
            findings.about(ResourceKind::Node, &machine.node_name).missing("", Repair::Automatic)
        }
        None => findings.about(ResourceKind::Node, &machine.node_name).missing("", Repair::Manual),
    }
}

fn describe_host(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    table: Option<&Table>,
    machine: &Machine,
    facts: &HostFacts,
    mut host: About,
) {
    let diff = HostDiff::new(input, rendering, machine, facts);
    let by_hand = diff.upgraded_by_hand;
    let repair = if by_hand { Repair::Manual } else { Repair::Automatic };
    if !input.is_claimed(machine, facts) {
        host.missing("/claim", repair);
    }
    if requirements::swap(&input.index, machine, facts).is_some() {
        host.differs("/swap", Some("off".into()), Some(facts.swap.join("; ").into()), Repair::Manual);
    }
    if let Some(applied_revision) = input.revision_of(facts).filter(|_| input.is_outdated(machine, facts)) {
        let upgrade = if by_hand { repair } else { Repair::Disruptive };
        let [desired, actual] = [rendering.version(), &applied_revision.version].map(|it| Some(it.to_string().into()));
        let goal = input.goal_of(machine, facts).unwrap_or_else(|| applied_revision.clone());
        if desired != actual {
            host.differs("/version", desired, actual, upgrade);
        } else if facts.upgrading
            || !(AppliedRevision { runtime: goal.runtime.clone(), ..applied_revision.clone() })
                .suits(&goal, machine.role)
        {
            host.is_false("/config/applied", upgrade);
        }
        describe_runtime(applied_revision.runtime_change(&goal), applied_revision.runtime.as_ref(), upgrade, &mut host);
    }
    describe_runtime(diff.runtime.as_ref(), facts.runtime.as_ref(), repair, &mut host);
    for path in facts.altered_runtime.iter().filter(|_| diff.runtime.is_some()) {
        host.is_false(format!("/runtime/intact/{}", pointer_segment(path)), repair);
    }
    if let Some(firewall) = firewall::diff(input, machine, facts) {
        let repair = if firewall.reloads && !by_hand { Repair::Disruptive } else { repair };
        let path = |rule: &String| format!("/firewall/{}", pointer_segment(rule));
        firewall.missing().for_each(|rule| host.missing(path(rule), repair));
        firewall.unexpected().for_each(|rule| host.unexpected(path(rule), repair));
    }
    let asked_at = input.checks().and_then(|checks| checks.certificate_requests.get(&machine.node_name));
    let is_overdue = asked_at.zip(input.observed_at).is_some_and(|(asked_at, now)| now - *asked_at > APPROVAL_TIME);
    if awaits_approval(input, machine, facts) && (facts.awaits_certificate || is_overdue) {
        host.missing("/servingCertificate", repair);
    } else if let Some((asked_at, fault)) = input.checks().and_then(|it| it.refused_requests.get(&machine.node_name))
        && input.observed_at.is_some_and(|now| now - *asked_at > APPROVAL_TIME)
    {
        let actual = format!("its request is not approved, since {fault}");
        host.differs("/servingCertificate", Some("approved".into()), Some(actual.into()), Repair::Manual);
    }
    if facts.on_previous_key {
        host.missing("/ssh/credential", repair);
    } else if facts.previous_key_is_authorized {
        host.unexpected("/ssh/previousCredential", repair);
    }
    let disruptive = if by_hand { repair } else { Repair::Disruptive };
    for path in &diff.dropped_files {
        let repair = if input.is_current(machine, facts) { repair } else { disruptive };
        host.unexpected(format!("/files/{}", pointer_segment(path)), repair);
    }
    for package in diff.packages {
        host.missing(format!("/packages/{}", pointer_segment(package)), repair);
    }
    for name in &diff.programs {
        let actual = facts.programs.get(*name).map(|version| version.as_str().into());
        host.differs(format!("/programs/{name}/version"), Some(diff.version.to_string().into()), actual, repair);
    }
    for (name, state) in &diff.services {
        host.is_false(format!("/services/{name}/{state}"), repair);
    }
    for file in &diff.files {
        host.managed_file(file, facts, repair);
    }
    let of_network = if diff::changes_encapsulation(input, facts) { disruptive } else { repair };
    for file in &diff::network_files(rendering, table, machine, input.node(machine), facts) {
        host.managed_file(file, facts, of_network);
    }
    host.has(diff::kernel_differences(input, machine, facts), "/kernel", disruptive);
    for file in &diff.read_at_start {
        host.managed_file(file, facts, disruptive);
    }
    for name in &facts.restarts_due {
        host.is_false(format!("/services/{}/restarted", pointer_segment(name)), disruptive);
    }
    host.has(
        restart::differences(input, machine, facts),
        "/config",
        if machine.adopted { Repair::Manual } else { disruptive },
    );
    if let Some(Err(reason)) = input.checks().and_then(|checks| checks.kubelets.get(&machine.node_name)) {
        host.unknown(Code::KubeletUnavailable, reason);
    }
    for file in diff.altered {
        let repair = if file.disruptive && !by_hand { Repair::Disruptive } else { repair };
        host.file(&file.path, &file.original, file.actual.as_ref(), facts, repair);
    }
    for fault in &facts.network_faults {
        host.missing(format!("/network/{}", pointer_segment(fault)), of_network);
    }
}

fn describe_runtime(wanted: Option<&RuntimeVersions>, own: Option<&RuntimeVersions>, repair: Repair, host: &mut About) {
    for (index, (field, version)) in wanted.iter().flat_map(|it| it.versions()).enumerate() {
        let actual = own.map(|it| it.versions()[index].1);
        if actual != Some(version) {
            host.differs(format!("/runtime/{field}"), Some(version.into()), actual.map(Value::from), repair);
        }
    }
}

/// `repair` is that of faults which follow from the state of the host.
fn describe_node(input: &PlanningInput, host: &Wanted, node: &NodeFacts, repair: Repair, mut about: About) {
    about.template(template::differences(&host.template, node));
    // A silent kubelet on a host that cannot be seen says nothing new.
    let silent_with_host = node.readiness == Readiness::Silent && host.facts.is_err();
    if !silent_with_host && !node.is_ready(input.desired.spec.network.cni) {
        about.is_false("/ready", repair);
    }
    let applied_revision = host.facts.map_or_else(|_| input.in_force(), |facts| input.revision_of(facts));
    if let Some(applied_revision) =
        applied_revision.filter(|applied_revision| !applied_revision.version.is_reported_as(&node.version))
    {
        about.differs(
            "/version",
            Some(applied_revision.version.to_string().into()),
            Some(node.version.as_str().into()),
            repair,
        );
    }
}

fn describe_cluster(input: &PlanningInput, findings: &mut Findings) {
    let staying = || input.wanted.iter().filter_map(|host| host.machine.as_ref());
    let removal = |ours: bool| if ours { Repair::Disruptive } else { Repair::Manual };
    match input.api {
        Err(unknown) => findings.about(ResourceKind::Cluster, "api").unseen(unknown),
        Ok(api) => {
            let expected: HashSet<_> =
                staying().filter(|it| input.has_node(it)).map(|machine| &machine.node_name).collect();
            let leaving: HashSet<_> = input.leaving.iter().map(|leaver| &leaver.machine.node_name).collect();
            for name in api.nodes.keys().filter(|name| !expected.contains(name)) {
                findings.about(ResourceKind::Node, name).unexpected("", removal(leaving.contains(name)));
            }
            let mut cluster = findings.about(ResourceKind::Cluster, "api");
            if input.state_was_replaced() {
                let known = input.desired.record.state_id.as_deref().map(Value::from);
                cluster.differs("/stateId", known, Some(api.state_id.as_str().into()), Repair::Manual);
            }
            if let Some(rendering) = input.desired.rendering {
                let version = input.desired.spec.pinned_version().unwrap_or_else(|| rendering.version().clone());
                let running = diff::api_version(input);
                if running.as_ref() != Some(&version) {
                    let is_upgrade = running.is_some_and(|running| version.is_newer_than(&running));
                    let (desired, actual) = (version.to_string().into(), api.version.as_str().into());
                    cluster.differs("/version", Some(desired), Some(actual), removal(is_upgrade));
                }
                if input.in_scope && input.in_force().is_some_and(|in_force| in_force.settings != input.asked) {
                    cluster.is_false("/config/applied", Repair::Disruptive);
                }
                let due = |which: &Adjustment| *which != Adjustment::DnsSpread || api.nodes.len() > 1;
                for which in diff::adjustments(input, rendering)
                    .iter()
                    .filter(|which| due(which) && !api.adjustments.contains(which))
                {
                    cluster.missing(format!("/adjustments/{}", which.as_str()), Repair::Automatic);
                }
            }
        }
    }
    let Some(etcd) = &input.etcd else {
        return findings
            .about(ResourceKind::Cluster, "etcd")
            .unknown(Code::EtcdUnavailable, "the controllers gave no quorum read, or differing ones");
    };
    for machine in staying().filter(|machine| machine.role.is_controller()) {
        let mut member = findings.about(ResourceKind::EtcdMember, &machine.node_name);
        match etcd.member_of(machine) {
            None if input.node(machine).is_some() => member.missing("", Repair::Disruptive),
            None => member.missing("", Repair::Automatic),
            Some(seat) if seat.member.learner => member.is_false("/voter", Repair::Disruptive),
            Some(seat) if seat.healthy == Some(false) => member.is_false("/healthy", Repair::Manual),
            Some(_) => {}
        }
    }
    for seat in &etcd.seats {
        if !seat.machine.as_ref().is_some_and(|owner| staying().any(|machine| machine.id == owner.id)) {
            findings.about(ResourceKind::EtcdMember, &seat.name()).unexpected("", removal(seat.machine.is_some()));
        }
    }
}

fn describe_objects(input: &PlanningInput, findings: &mut Findings) {
    for Object { id, wanted, facts } in objects(input).into_iter().filter(|_| input.api.is_ok()) {
        let mut object = findings.about(ResourceKind::Object, &id.key());
        let repair = if input.desired.spec.is_corefile(&id) { Repair::Disruptive } else { Repair::Automatic };
        match (wanted, facts) {
            (_, None) => object.unknown(UnknownCode::NotObserved.into(), "it has not been observed yet"),
            (_, Some(ObjectFacts::Unknown(reason))) => object.unknown(Code::ObjectUnknown, reason),
            (Some(_), Some(ObjectFacts::Missing)) => object.missing("", repair),
            (Some(_), Some(ObjectFacts::Present(differences))) => object.has(differences.clone(), "", repair),
            (None, Some(ObjectFacts::Present(_))) => object.unexpected("", Repair::Disruptive),
            (None, Some(ObjectFacts::Missing)) => {}
        }
    }
}
