//! Writes a cluster's events, in the transaction that stores their cause. Callers hold the cluster's lock.

use super::news::{Announced, News};
use crate::{
    model::{cluster::Report, job::JobKind, version::Version},
    store::{Result, Session, StoredCluster},
};

pub async fn announce_report(transaction: &mut Session, cluster: &StoredCluster, report: &Report) -> Result<()> {
    let jobs = transaction.unfinished_jobs(cluster.uid).await?;
    // A cluster that is being built or changed differs from its spec on purpose.
    let is_at_rest = cluster.observed_generation > 0
        && jobs.iter().all(|it| matches!(it.job.kind, JobKind::Correct | JobKind::Backup));
    tell(transaction, cluster, |announced| {
        let mut news = Vec::from_iter(announced.certificates(&report.health));
        if is_at_rest {
            news.extend(announced.drift(report));
            news.extend(announced.health(&report.health));
        }
        news
    })
    .await
}

/// `answer` is that of the channel which the cluster follows.
pub async fn announce_version(transaction: &mut Session, cluster: &StoredCluster, answer: &Version) -> Result<()> {
    let Some(running) = &cluster.record.version else { return Ok(()) };
    tell(transaction, cluster, |announced| Vec::from_iter(announced.version(&running.version, answer))).await
}

async fn tell(
    transaction: &mut Session,
    cluster: &StoredCluster,
    learn: impl FnOnce(&mut Announced) -> Vec<News>,
) -> Result<()> {
    let before: Announced = transaction.announced(cluster.uid).await?;
    let mut after = before.clone();
    for (kind, data) in learn(&mut after) {
        transaction.add_event(cluster.uid, kind, &data).await?;
    }
    if after == before { Ok(()) } else { transaction.set_announced(cluster.uid, &after).await }
}
