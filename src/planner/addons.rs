//! Holds the distribution's own add-ons, and the settings that the cluster stores, to what was installed.

use super::{diff::api_version, findings::Findings, grow::controllers_lag, input::PlanningInput};
use kubewright_core::{
    action::{Action, ClusterAction, MachineAction, PlanGraph},
    api::drift::{Repair, ResourceKind},
    checks::Checks,
    difference::Difference,
    file_diff,
    record::{InstalledAddons, Machine},
    spec::{Cni, KUBE_PROXY, ObjectId, SystemAddon},
};
use serde_json::Value;
use std::sync::Arc;

const MAX_DIFFERENCES: usize = 20;

/// An object that is missing or has been changed.
struct Fault {
    addon: SystemAddon,
    id: ObjectId,
    /// Absent if none is on record, so that the distribution has to install it anew.
    wanted: Option<Value>,
    /// Empty if it is missing.
    differences: Vec<Difference>,
}

impl Fault {
    /// Running pods read these only when they start.
    fn restarts(&self) -> bool {
        let changes_pods = self.differences.iter().any(|it| it.path.starts_with("/spec/template"));
        changes_pods || matches!(self.id.kind.as_str(), "ConfigMap" | "ServiceAccount")
    }
}

fn proxy_key() -> String {
    ObjectId::in_kube_system("apps/v1", "DaemonSet", KUBE_PROXY).key()
}

/// Whether its DaemonSet is there, or ought to be.
pub fn has_kube_proxy(input: &PlanningInput) -> bool {
    let (spec, record) = (input.desired.spec, input.desired.record);
    let is_live = input.checks().is_some_and(|it| it.addons.get(&proxy_key()).is_some_and(Option::is_some));
    // Our own pod network has nothing else for Services. With another, its owner may have removed it on purpose.
    let is_needed = !spec.distribution.is_bundled && spec.network.cni == Cni::Routed && !input.is_foreign();
    let was_installed = record.installed_addons(spec).is_some_and(|objects| objects.contains_key(&proxy_key()));
    let is_parked = input.checks().is_some_and(|it| it.proxy_is_parked);
    spec.has_addon(SystemAddon::KubeProxy) && (is_needed || (!is_parked && (is_live || was_installed)))
}

fn faults(input: &PlanningInput) -> Vec<Fault> {
    let (spec, record) = (input.desired.spec, input.desired.record);
    let Some(checks) = input.checks().filter(|_| is_at_version(input) && !input.is_foreign()) else {
        return Vec::new();
    };
    let (installed, is_bundled) = (record.installed_addons(spec), spec.distribution.is_bundled);
    let fault = |(addon, id): (SystemAddon, ObjectId)| {
        let (live, recorded) = (checks.addons.get(&id.key())?, installed.and_then(|it| it.get(&id.key())));
        let (mut wanted, mut differences) = (recorded.or(live.as_ref()).cloned(), Vec::new());
        match (live, &mut wanted) {
            (None, None) if !is_missed(input, checks, addon, &id) || !is_published(input) => return None,
            (None, _) => {}
            // A bundled distribution changes its add-ons by itself.
            (Some(live), Some(wanted)) if is_bundled => wanted.clone_from(live),
            (Some(_), _) => {}
        }
        if let (Some(live), Some(wanted)) = (live, &wanted) {
            Difference::between("", Some(wanted), Some(live), &mut differences);
            differences.retain(|it| it.path != "/spec/replicas");
        }
        // Any other number of replicas may be an autoscaler's.
        let replicas = Value::from(if is_bundled { 1 } else { 2 });
        if live.as_ref().is_some_and(|live| live["spec"]["replicas"] == 0) {
            let (desired, actual) = (Some(replicas.clone()), Some(0.into()));
            differences.insert(0, Difference { path: "/spec/replicas".into(), desired, actual });
        }
        wanted.iter_mut().filter(|_| id.kind == "Deployment").for_each(|it| it["spec"]["replicas"] = replicas.clone());
        differences.truncate(MAX_DIFFERENCES);
        differences.iter_mut().for_each(file_diff::mask);
        (live.is_none() || !differences.is_empty()).then_some(Fault { addon, id, wanted, differences })
    };
    spec.components.addon_objects.iter().cloned().filter_map(fault).collect()
}

/// For an object that is neither there nor on record: whether nothing else does its work.
fn is_missed(input: &PlanningInput, checks: &Checks, addon: SystemAddon, id: &ObjectId) -> bool {
    let lacks = match addon {
        SystemAddon::KubeProxy => has_kube_proxy(input),
        SystemAddon::CoreDns => checks.dns.as_ref().is_some_and(|dns| dns.address.is_none() || dns.pods.is_empty()),
    };
    lacks && (id.is_workload() || id.kind == "Service") && !input.desired.spec.distribution.is_bundled
}

/// Whether the cluster should hold the spec's settings by now.
fn is_published(input: &PlanningInput) -> bool {
    input.has_settings_in_force() && !controllers_lag(input) && is_at_version(input)
}

fn is_at_version(input: &PlanningInput) -> bool {
    api_version(input) == input.in_force().map(|applied_revision| applied_revision.version)
}

/// By `ObjectId::key`. What is on record is held to that instead.
fn stored_differences<'a>(input: &PlanningInput<'a>) -> Vec<(&'a String, &'a Vec<Difference>)> {
    let installed = input.desired.record.installed_addons(input.desired.spec).filter(|_| !input.is_foreign());
    let all = input.checks().into_iter().flat_map(|checks| &checks.stored_config);
    let differing: Vec<_> = all.filter(|(key, _)| installed.is_none_or(|it| !it.contains_key(*key))).collect();
    if differing.is_empty() || !is_published(input) { Vec::new() } else { differing }
}

fn is_proxy_config(key: &str) -> bool {
    key == ObjectId::in_kube_system("v1", "ConfigMap", KUBE_PROXY).key()
}

pub fn describe(input: &PlanningInput, findings: &mut Findings) {
    let faults = faults(input);
    for fault in &faults {
        let mut object = findings.about(ResourceKind::Object, &fault.id.key());
        let disrupts = faults.iter().any(|it| it.addon == fault.addon && (it.restarts() || it.wanted.is_none()));
        let repair = if disrupts { Repair::Disruptive } else { Repair::Automatic };
        if fault.differences.is_empty() {
            object.missing("", repair);
        }
        object.has(fault.differences.clone(), "", repair);
    }
    for (key, differences) in stored_differences(input) {
        let repair = if is_proxy_config(key) { Repair::Disruptive } else { Repair::Automatic };
        findings.about(ResourceKind::Object, key).has(differences.clone(), "", repair);
    }
}

/// Says whether nodes may take their settings from the cluster as it is.
pub fn plan(input: &PlanningInput, graph: &mut PlanGraph) -> bool {
    for step in steps(input, input.serving_controller().map(|(machine, _)| machine)) {
        graph.add(step, []);
    }
    stored_differences(input).is_empty()
}

/// What has to be installed anew is so through that controller.
pub fn steps(input: &PlanningInput, via: Option<&Arc<Machine>>) -> Vec<Action> {
    let (faults, stored) = (faults(input), stored_differences(input));
    let (mut steps, mut anew) = (Vec::new(), Vec::new());
    for addon in SystemAddon::ALL {
        let own = || faults.iter().filter(|fault| fault.addon == addon);
        let objects: Option<Vec<_>> = own().map(|fault| Some((fault.id.clone(), fault.wanted.clone()?))).collect();
        match objects {
            _ if addon == SystemAddon::KubeProxy && stored.iter().any(|(key, _)| is_proxy_config(key)) => {
                anew.push(addon)
            }
            None => anew.push(addon),
            Some(objects) if objects.is_empty() => {}
            Some(objects) => {
                let restarts = own().any(Fault::restarts);
                steps.push(Action::Cluster(ClusterAction::RestoreAddon { addon, objects, restarts }));
            }
        }
    }
    if let Some(machine) = via.filter(|_| !stored.is_empty() || !anew.is_empty()) {
        steps.push(Action::Machine(machine.clone(), MachineAction::Publish(anew)));
    }
    steps
}

/// The add-ons that will be installed anew once a rollout has stored the spec's settings.
pub fn due_after_rollout(input: &PlanningInput) -> Vec<SystemAddon> {
    let (spec, record) = (input.desired.spec, input.desired.record);
    // Until a founding is on record, nobody has looked at them.
    if !record.established && !spec.distribution.is_bundled {
        return SystemAddon::ALL.into_iter().filter(|addon| spec.has_addon(*addon)).collect();
    }
    let Some(checks) = input.checks().filter(|_| !is_published(input)) else { return Vec::new() };
    // A rollout that changes kube-proxy's settings stores them itself.
    let keeps_settings = record.settings.as_ref().is_some_and(|it| it.addons == input.asked.addons);
    let is_due = |(addon, id): &&(SystemAddon, ObjectId)| {
        let is_gone = checks.addons.get(&id.key()) == Some(&None) && !input.is_foreign();
        let differs = keeps_settings && is_proxy_config(&id.key()) && checks.stored_config.contains_key(&id.key());
        let is_on_record =
            !input.is_foreign() && record.installed_addons(spec).is_some_and(|it| it.contains_key(&id.key()));
        !is_on_record && (differs || (is_gone && is_missed(input, checks, *addon, id)))
    };
    let mut due: Vec<_> = spec.components.addon_objects.iter().filter(is_due).map(|(addon, _)| *addon).collect();
    due.dedup();
    due
}

/// What the record should hold, after an observation that has left nothing to do.
pub fn installed(input: &PlanningInput) -> Option<InstalledAddons> {
    let (spec, record, checks) = (input.desired.spec, input.desired.record, input.checks()?);
    let object = |(_, id): (_, ObjectId)| {
        let recorded = record.installed_addons(spec).and_then(|objects| objects.get(&id.key()));
        Some((id.key(), checks.addons.get(&id.key()).map_or(recorded, Option::as_ref)?.clone()))
    };
    let objects = spec.components.addon_objects.iter().cloned().filter_map(object).collect();
    Some(InstalledAddons { basis: record.addons_basis(spec)?, objects })
}
