//! Waits briefly for Nodes, and for the cluster to work. A longer wait ends the run, which frees its worker.

use super::{Live, Patience, managed, observer};
use crate::{
    cloud::Urgency,
    engine::Subject,
    kubernetes::{certificates, drain, nodes},
    model::{
        failure::{Effect, Failure},
        observation::NodeFacts,
        problem::some_of,
        record::Machine,
        spec::Cni,
        version::Version,
    },
    planner,
};
use futures::{FutureExt, future::join_all};
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep};

pub const LIMIT: Duration = Duration::from_secs(60);
/// How long a cluster may take to work again once nothing is left to be done to it.
const RECOVERY: Duration = Duration::from_secs(120);

pub async fn healthy(live: &Live<'_>, subject: &Subject) -> Effect {
    let deadline = Instant::now() + RECOVERY;
    loop {
        let (asked_at, silent) = (Instant::now(), live.silent.lock().await.clone());
        // Not its cloud, which counts the calls.
        let (mut seen, _) =
            observer::observe(&live.fleet.ssh, subject, Patience::Job { silent: &silent, fence: None }).boxed().await;
        if !subject.spec.distribution.has_hosts() {
            seen.api = managed::observe_api(live.fleet, subject, Urgency::Job).boxed().await.map(|(facts, _)| facts);
        }
        match subject.with_desired(|desired| planner::trouble(desired, &seen)) {
            None => return Ok(String::new()),
            Some(_) if Instant::now() < deadline => {
                sleep(asked_at.elapsed().clamp(Duration::from_secs(1), Duration::from_secs(5))).await
            }
            Some(trouble) if trouble.is_starting => return Err(Failure::waiting(trouble.message)),
            Some(trouble) => return Err(Failure::terminal(trouble.message)),
        }
    }
}

pub async fn registered(live: &Live<'_>, subject: &Subject, names: &[String]) -> Effect {
    let routed = subject.spec.cni() == Cni::Routed;
    until(live, subject, names, |_, node| (routed && node.pod_range.is_none()).then(|| "has no pod range yet".into()))
        .await
}

pub async fn ready(live: &Live<'_>, subject: &Subject, nodes: &[(String, Version)]) -> Effect {
    let names: Vec<_> = nodes.iter().map(|(name, _)| name.clone()).collect();
    until(live, subject, &names, |position, node| {
        if !node.is_ready(subject.spec.cni()) {
            return Some(format!("is not Ready ({})", node.message));
        }
        (!nodes[position].1.is_reported_as(&node.version)).then(|| format!("still reports {}", node.version))
    })
    .await
}

async fn until(
    live: &Live<'_>,
    subject: &Subject,
    names: &[String],
    complaint: impl Fn(usize, &NodeFacts) -> Option<String>,
) -> Effect {
    let deadline = Instant::now() + LIMIT;
    loop {
        let asked_at = Instant::now();
        let complaints: Vec<String> = match nodes::list(&live.api(subject).await?).await {
            Ok(nodes) => {
                let about = |(position, name): (usize, &String)| {
                    let complaint =
                        nodes.get(name).map_or(Some("has not registered".into()), |it| complaint(position, it));
                    Some(format!("{name} {}", complaint?))
                };
                names.iter().enumerate().filter_map(about).take(10).collect()
            }
            Err(error) => {
                live.forget_api().await;
                vec![error.message]
            }
        };
        if complaints.is_empty() {
            return Ok(String::new());
        }
        if Instant::now() >= deadline {
            return Err(Failure::waiting(complaints.join("; ")));
        }
        // Asks a large or busy cluster less often.
        sleep((asked_at.elapsed() * 4).clamp(Duration::from_millis(250), Duration::from_secs(5))).await;
    }
}

/// A kubelet asks for its certificate only once its Node has its addresses.
pub async fn certified(live: &Live<'_>, subject: &Subject, machines: &[Arc<Machine>]) -> Effect {
    let (deadline, mut awaited) = (Instant::now() + LIMIT, Vec::from_iter(machines.iter().map(|it| &it.node_name)));
    loop {
        let api = live.api(subject).await?;
        let faulty = certificates::approve(&api, &subject.record.machines).await?;
        let mut served = join_all(awaited.iter().map(|node| certificates::is_served(&api, node))).await.into_iter();
        awaited.retain(|_| served.next() == Some(false));
        let Some(node) = awaited.first() else { return Ok(String::new()) };
        if Instant::now() >= deadline {
            let remedy = "approve it yourself, or set config.kubeletConfiguration.serverTLSBootstrap to false";
            let fault =
                faulty.into_iter().find(|it| awaited.contains(&&it.node)).and_then(|it| Some((it.node, it.fault?)));
            return Err(match fault {
                Some((node, fault)) => {
                    Failure::terminal(format!("the request of {node} is not approved, since {fault}: {remedy}"))
                }
                None => Failure::waiting(format!("the API server does not get through to the kubelet on {node}")),
            });
        }
        sleep(Duration::from_millis(500)).await;
    }
}

/// A volume on a machine that is deleted can stay attached to it for minutes, and its pod cannot start elsewhere.
pub async fn detached(live: &Live<'_>, subject: &Subject, node: &str) -> Effect {
    let deadline = Instant::now() + LIMIT;
    loop {
        let volumes = drain::attached_volumes(&live.api(subject).await?, node).await?;
        if volumes.is_empty() {
            return Ok(String::new());
        }
        if Instant::now() >= deadline {
            return Err(Failure::waiting(format!("{node} still has the volumes {}", some_of(&volumes, 10, ", "))));
        }
        sleep(Duration::from_secs(1)).await;
    }
}
