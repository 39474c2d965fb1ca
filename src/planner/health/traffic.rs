//! Judges the pod network, Services and DNS, from what each node got in reply to its own packets.
//!
//! Every node sends to the same few pods of DNS. A reply has crossed both nodes' pod ranges in both directions, so
//! that the work stays linear in the nodes.

use super::{check::Check, list};
use crate::{addons, input::PlanningInput};
use kubewright_core::{
    checks::{Checks, Dns, DnsReply, Traffic},
    observation::{HostFacts, Readiness},
    spec::{KUBE_PROXY, SystemAddon},
};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    net::IpAddr,
};

/// What the probe says of a kube-proxy that it finds no trace of.
const NOT_RUNNING: &str = "is not running";

/// The nodes that are Ready, with what each has tried.
pub struct Nodes<'a> {
    input: &'a PlanningInput<'a>,
    checks: &'a Checks,
    tried: Vec<(&'a str, &'a HostFacts, &'a Traffic)>,
    /// Why some node is not among them.
    untried: Option<Check>,
    /// By the address of each ready pod of DNS: its node.
    places: HashMap<IpAddr, &'a str>,
}

impl<'a> Nodes<'a> {
    pub fn new(input: &'a PlanningInput<'a>, checks: &'a Checks) -> Self {
        let (mut tried, mut unasked, mut unready, mut lack_plugin) = (Vec::new(), Vec::new(), Vec::new(), false);
        for host in input.wanted.iter().filter(|host| input.desired.spec.distribution.has_node(host.pool.role)) {
            let seen = host.seen().and_then(|(machine, facts)| Some((machine, facts, input.node(machine)?.readiness)));
            match seen {
                Some((machine, facts, Readiness::Ready)) => match &facts.traffic {
                    Some(traffic) => tried.push((machine.node_name.as_str(), facts, traffic)),
                    None => unasked.push(host.name()),
                },
                _ => unready.push(host.name()),
            }
            lack_plugin |= seen.is_some_and(|(.., readiness)| readiness == Readiness::NoNetwork);
        }
        let untried = match () {
            _ if !unasked.is_empty() => {
                Some(Check::Pending(format!("the network was not tried on {}", list(&unasked))))
            }
            _ if lack_plugin && input.desired.spec.charts.iter().any(|chart| chart.network_plugin) => {
                Some(Check::Failed(
                    "WaitingForPlugin",
                    vec![format!("the network plugin is not ready on {}", list(&unready))],
                ))
            }
            _ if lack_plugin => {
                Some(Check::Skipped("WaitingForPlugin", format!("no network plugin yet: {}", list(&unready))))
            }
            _ if !unready.is_empty() => {
                Some(Check::Skipped("NodesNotReady", format!("not checked: {}", list(&unready))))
            }
            _ => tried.is_empty().then(|| Check::Skipped("NoNodes", "the cluster has no Node".into())),
        };
        let pods = checks.dns.iter().flat_map(Dns::ready_pods);
        Self { input, checks, tried, untried, places: pods.map(|(pod, at)| (at, pod.node.as_str())).collect() }
    }

    /// Each question to a pod: who asked, the pod's address and node, and what came back.
    fn replies(&self) -> impl Iterator<Item = (&'a str, IpAddr, &'a str, DnsReply)> {
        self.tried.iter().flat_map(move |&(node, _, traffic)| {
            // The silence of a pod that has gone proves nothing, and its reply still does.
            let gone = move |at, reply| {
                self.checks.dns_asked.get(at).filter(|_| reply != DnsReply::Silence).map(String::as_str)
            };
            let place = move |at, reply| self.places.get(at).copied().or_else(|| gone(at, reply));
            let to_pods = traffic.dns.iter().filter_map(move |(at, reply)| Some((*at, place(at, *reply)?, *reply)));
            to_pods.map(move |(at, place, reply)| (node, at, place, reply))
        })
    }

    /// Silence proves nothing where a policy may be the cause.
    fn unless_forbidden(&self, causes: Vec<String>) -> (Vec<String>, Option<Check>) {
        match causes.first().filter(|_| self.checks.has_policies) {
            Some(first) => {
                (Vec::new(), Some(Check::Skipped("NetworkPolicy", format!("{first}, perhaps for a network policy"))))
            }
            None => (causes, None),
        }
    }

    pub fn pod_network(&self) -> Check {
        let mut causes = Vec::new();
        for (node, facts, traffic) in &self.tried {
            let has = |fault: &str| facts.network_faults.iter().any(|it| it == fault);
            causes.extend(has("forwarding").then(|| format!("the kernel on {node} forwards no packets of pods")));
            causes.extend(has("routes").then(|| format!("the routes to pods on {node} are not in place")));
            causes.extend(has("vxlan").then(|| format!("the VXLAN device on {node} is not in place")));
            causes.extend(traffic.bridge_is_down.then(|| format!("the pods' bridge on {node} is down")));
        }
        let alive: HashSet<_> = self.replies().filter(|it| it.3 != DnsReply::Silence).map(|it| it.1).collect();
        let crossings = || self.replies().filter(|(node, at, place, _)| node != place && alive.contains(at));
        let proved: HashSet<_> =
            crossings().filter(|it| it.3 != DnsReply::Silence).flat_map(|it| [it.0, it.2]).collect();
        let mut cut = BTreeMap::<_, Vec<_>>::new();
        for (node, _, place, _) in crossings().filter(|it| it.3 == DnsReply::Silence) {
            // A node that others reach is not the one to blame.
            let (blamed, other) =
                if proved.contains(node) && !proved.contains(place) { (place, node) } else { (node, place) };
            cut.entry(blamed).or_default().push(other.to_owned());
        }
        let way = if self.input.desired.spec.has_vxlan() { ", by VXLAN on UDP port 8472" } else { "" };
        let cut = cut.into_iter().map(|(node, mut others)| {
            others.dedup();
            format!("no pod traffic flows between {node} and {}{way}", list(&others))
        });
        let (cut, forbidden) = self.unless_forbidden(cut.collect());
        causes.extend(cut);
        let unproved: Vec<_> =
            self.tried.iter().map(|it| it.0).filter(|it| !proved.contains(it)).map(Into::into).collect();
        let is_alone = self.tried.len() == 1;
        let unproved = (!unproved.is_empty() && !is_alone)
            .then(|| Check::Skipped("NoPodToReach", format!("no pod of DNS could be tried from {}", list(&unproved))));
        let passed = match is_alone {
            true => Check::Passed("SingleNode", "there is no other node to reach".into()),
            false => Check::Passed("TrafficFlows", "pod traffic flows from or to every node".into()),
        };
        passed.unless("PodTrafficFailing", causes, self.untried.clone().or(forbidden).or(unproved))
    }

    pub fn services(&self) -> Check {
        let is_absent = |facts: &HostFacts| facts.unhealthy.get(KUBE_PROXY).is_some_and(|it| it == NOT_RUNNING);
        let spec = self.input.desired.spec;
        // Another program may do its work.
        let is_expected = addons::has_kube_proxy(self.input)
            || (spec.has_addon(SystemAddon::KubeProxy)
                && self.tried.iter().any(|(_, facts, _)| !is_absent(facts))
                && spec.distribution.is_bundled);
        let mut causes = Vec::new();
        for (node, facts, traffic) in &self.tried {
            let fault = facts.unhealthy.get(KUBE_PROXY).filter(|_| is_expected);
            causes.extend(fault.map(|words| format!("{KUBE_PROXY} on {node} {words}")));
            causes.extend(
                (!traffic.service).then(|| format!("the address of the Service kubernetes leads nowhere on {node}")),
            );
        }
        let passed = Check::Passed("ServicesWork", "a Service's address works on every node".into());
        passed.unless("ServicesFailing", causes, self.untried.clone())
    }

    pub fn dns(&self) -> Check {
        let Some(dns) = &self.checks.dns else { return Check::Pending("the Service of DNS could not be read".into()) };
        let is_ours = self.input.desired.spec.has_addon(SystemAddon::CoreDns) && !self.input.is_foreign();
        let address = match (dns.address, &self.untried) {
            (None, _) if !is_ours => {
                return Check::Skipped("NotInstalled", "no Service has the label k8s-app=kube-dns".into());
            }
            (_, Some(untried)) if self.tried.is_empty() => return untried.clone(),
            (None, _) => return Check::Failed("DnsFailing", vec!["the Service of cluster DNS is missing".into()]),
            (Some(address), _) => address,
        };
        if self.places.is_empty() && (is_ours || !dns.pods.is_empty()) {
            let troubles = dns.pods.iter().filter_map(|pod| {
                let place = if pod.node.is_empty() { String::new() } else { format!(" on {}", pod.node) };
                Some(format!("{}{place} {}", pod.name, pod.trouble.as_ref()?))
            });
            return Check::Failed(
                "DnsFailing",
                ["cluster DNS has no ready pod".into()].into_iter().chain(troubles).collect(),
            );
        }
        let answering: HashSet<_> = self.replies().filter(|it| it.3 == DnsReply::Answer).map(|it| it.1).collect();
        // Its own node has asked it, and no policy keeps that one out.
        let mute: HashSet<_> =
            self.replies().filter(|it| it.0 == it.2 && !answering.contains(&it.1)).map(|it| it.1).collect();
        let mute = dns.ready_pods().filter(|(_, at)| mute.contains(at));
        let mut causes: Vec<_> =
            mute.map(|(pod, _)| format!("the DNS pod {} on {} gives no answer", pod.name, pod.node)).collect();
        // The pods that still answer would not survive their next start.
        let crashing =
            dns.pods.iter().filter(|pod| pod.trouble.as_ref().is_some_and(|it| it.ends_with("CrashLoopBackOff")));
        causes.extend(crashing.map(|pod| format!("the DNS pod {} on {} keeps crashing", pod.name, pod.node)));
        let nodes_with = |reply: Option<DnsReply>| -> Vec<String> {
            self.tried.iter().filter(|it| it.2.dns.get(&address).copied() == reply).map(|it| it.0.to_owned()).collect()
        };
        let said = |nodes: Vec<String>, words| {
            (!nodes.is_empty()).then(|| format!("cluster DNS at {address} {words} {}", list(&nodes)))
        };
        let (silent, forbidden) =
            self.unless_forbidden(Vec::from_iter(said(nodes_with(Some(DnsReply::Silence)), "does not answer on")));
        causes.extend(
            said(nodes_with(Some(DnsReply::Error)), "does not know the Service kubernetes, on")
                .into_iter()
                .chain(silent),
        );
        let unasked = said(nodes_with(None), "could not be asked, for want of bash or nslookup, on");
        let unasked = unasked.map(|message| Check::Skipped("NotAsked", message));
        let passed = Check::Passed("DnsAnswers", "cluster DNS answers on every node".into());
        passed.unless("DnsFailing", causes, self.untried.clone().or(forbidden).or(unasked))
    }
}
