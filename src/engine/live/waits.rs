//! Waits briefly for Nodes. A longer wait ends the run, which frees its worker.

use super::Live;
use crate::{
    engine::Subject,
    kubernetes::nodes,
    model::{
        failure::{Effect, Failure},
        observation::NodeFacts,
        spec::Cni,
    },
};
use std::time::Duration;
use tokio::time::{Instant, sleep};

const LIMIT: Duration = Duration::from_secs(60);

pub async fn registered(live: &Live<'_>, subject: &Subject, names: &[String]) -> Effect {
    let routed = subject.spec.network.cni == Cni::Routed;
    until(live, subject, names, |node| (routed && node.pod_range.is_none()).then(|| "has no pod range yet".into()))
        .await
}

pub async fn ready(live: &Live<'_>, subject: &Subject, names: &[String]) -> Effect {
    let version = subject.version().map(|version| version.to_string()).unwrap_or_default();
    until(live, subject, names, |node| {
        if !node.is_ready(subject.spec.network.cni) {
            return Some(format!("is not Ready ({})", node.message));
        }
        (node.version != version).then(|| format!("still reports {}", node.version))
    })
    .await
}

async fn until(
    live: &Live<'_>,
    subject: &Subject,
    names: &[String],
    complaint: impl Fn(&NodeFacts) -> Option<String>,
) -> Effect {
    let deadline = Instant::now() + LIMIT;
    loop {
        let asked_at = Instant::now();
        let complaints: Vec<String> = match nodes::list(&live.api(subject).await?).await {
            Ok(nodes) => {
                let about = |name: &String| nodes.get(name).map_or(Some("has not registered".into()), &complaint);
                names.iter().filter_map(|name| Some(format!("{name} {}", about(name)?))).take(10).collect()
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
