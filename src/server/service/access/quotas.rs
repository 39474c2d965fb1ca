//! Projects' quotas. Only growth is refused: a project that is over its quota keeps what it has.

use super::{AuditedAction, Caller};
use crate::{
    StoredCluster,
    engine::jobs::queue,
    service::{Conflict, Error, Result, Service, fields},
};
use kubewright_core::{
    api::{
        access::AccessRole,
        job::JobKind,
        plan::Blocker,
        quota::{Amounts, Quota, QuotaRequest},
    },
    code::Code,
};
use kubewright_store::{JobParameters, Session};
use std::time::Duration;
use uuid::Uuid;

const RETRY_JOB_AFTER: Duration = Duration::from_secs(60);

impl Service {
    pub async fn quota(&self, caller: &Caller, project: &str) -> Result<Quota> {
        caller.needs(AccessRole::Viewer, project)?;
        read(&mut self.read_in(project).await?, project).await
    }

    pub async fn put_quota(&self, caller: &Caller, project: &str, text: &[u8]) -> Result<Quota> {
        caller.needs_everywhere(AccessRole::Admin)?;
        let names = ["clusters", "hosts", "waitingJobs"];
        let request = fields::read(text, &names, |fields| {
            let [clusters, hosts, waiting_jobs] = names.map(|name| fields.number(name, 0..=QuotaRequest::MAX));
            Some(QuotaRequest { clusters, hosts, waiting_jobs })
        })?;
        let mut transaction = self.write_in(project).await?;
        transaction.set_quota(project, &request).await?;
        let quota = read(&mut transaction, project).await?;
        let Amounts { clusters, hosts, waiting_jobs } = quota.hard;
        let entry = AuditedAction::new("put_quota", Some(project), format!("projects/{project}/quota"));
        let detail = format!("{clusters} clusters, {hosts} hosts, {waiting_jobs} waiting jobs");
        caller.commit(transaction, entry.noting(detail)).await.map(|()| quota)
    }
}

async fn read(session: &mut Session, project: &str) -> Result<Quota> {
    let (clusters, hosts) = session.count_clusters_and_hosts(project).await?;
    let used = Amounts { clusters, hosts, waiting_jobs: session.count_waiting_jobs(project).await? };
    Ok(Quota { hard: session.quota(project).await?, used })
}

/// For a cluster that the transaction has just saved. A new one had no `hosts_before`.
pub async fn check_growth(
    transaction: &mut Session,
    cluster: &StoredCluster,
    hosts_before: Option<usize>,
) -> Result<()> {
    let growth = growth(cluster, hosts_before);
    if growth == [0, 0] {
        return Ok(());
    }
    transaction.lock_quota(&cluster.project).await?;
    excess(transaction, &cluster.project, growth, [0, 0])
        .await?
        .map_or(Ok(()), |it| Err(Conflict::LimitReached(it).into()))
}

/// What `check_growth` would say if the cluster were saved.
pub async fn preview(session: &mut Session, cluster: &StoredCluster) -> Result<Option<Blocker>> {
    let stored = session.footprint_named(&cluster.project, &cluster.name).await?;
    let growth = growth(cluster, stored.map(|it| it.hosts));
    if growth == [0, 0] {
        return Ok(None);
    }
    let message = excess(session, &cluster.project, growth, growth).await?;
    Ok(message.map(|message| Blocker { code: Code::LimitReached.as_str().into(), host: None, message, terminal: true }))
}

/// In clusters and in hosts.
fn growth(cluster: &StoredCluster, hosts_before: Option<usize>) -> [usize; 2] {
    [hosts_before.is_none().into(), cluster.spec.size().saturating_sub(hosts_before.unwrap_or_default())]
}

async fn excess(
    session: &mut Session,
    project: &str,
    growth: [usize; 2],
    unsaved: [usize; 2],
) -> Result<Option<String>> {
    let (hard, (clusters, hosts)) = (session.quota(project).await?, session.count_clusters_and_hosts(project).await?);
    let amounts = [("clusters", clusters, hard.clusters), ("hosts", hosts, hard.hosts)];
    Ok(amounts.into_iter().enumerate().find_map(|(index, (what, saved, most))| {
        let total = saved as usize + unsaved[index];
        (growth[index] > 0 && total > most as usize)
            .then(|| format!("the project's quota of {what} is {most}, and this would make {total}"))
    }))
}

/// Adds a job that a caller asked for. A delete always has room, and so has a job that takes a waiting one's place.
pub async fn submit(
    transaction: &mut Session,
    cluster: &StoredCluster,
    kind: JobKind,
    parameters: &JobParameters,
    caller: &Caller,
) -> Result<Uuid> {
    let before = transaction.unfinished_jobs(cluster.uid).await?.len();
    let id = queue::submit(transaction, cluster, kind, parameters, &caller.name).await?;
    if kind != JobKind::Delete && transaction.unfinished_jobs(cluster.uid).await?.len() > before {
        transaction.lock_quota(&cluster.project).await?;
        let most = transaction.quota(&cluster.project).await?.waiting_jobs;
        if transaction.count_waiting_jobs(&cluster.project).await? > most {
            let message =
                format!("the project's quota of waiting jobs is {most}; wait for some to end, or cancel them");
            return Err(Error::RateLimited(message, RETRY_JOB_AFTER));
        }
    }
    Ok(id)
}
