//! Claims, journals and corrections on a real Postgres, with the test in the place of the run.

#[path = "../../../../../tests/integration/support/postgres.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
mod postgres;
#[path = "../../../../../tests/integration/support/process.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
mod process;
mod sharing;

use super::{claim, claim::Claim, journal::StoredJournal, queue};
use crate::{
    StoredCluster,
    api::Cluster,
    engine::schedule::{correction, refresh_report},
    needs,
};
use kubewright_core::{
    api::{
        job::{Job, JobKind, JobState, StepState},
        plan::Step,
    },
    record::Record,
    version::Version,
};
use kubewright_planner::executor::{Journal, JournalError, Outcome, StepResult};
use kubewright_store as store;
use kubewright_store::{EncryptionKey, JobParameters, Keyring, Place, Retention, Store};
use postgres::Postgres;
use secrecy::ExposeSecret;
use serde_json::{from_value, json};
use std::time::Duration;
use uuid::Uuid;

struct Bench {
    postgres: Postgres,
    store: Store,
    key: Keyring,
    cluster: StoredCluster,
}

impl Bench {
    async fn new() -> Self {
        let postgres = Postgres::start().await;
        let options = postgres.url().parse().unwrap();
        store::migrate(&options).await.unwrap();
        let (store, key) = (Store::new(&options, 2), EncryptionKey::parse(&EncryptionKey::generate()).unwrap());
        store.register_key(key.id()).await.unwrap();
        let key = Keyring::new(key);
        let spec = json!({"distribution": "kubeadm", "version": "v1.32.3", "driftPolicy": "correct", "pools": []});
        let cluster = StoredCluster::new("default", "demo", from_value(spec).unwrap());
        let mut session = store.session().await.unwrap();
        session.save_cluster(&cluster, "admin").await.unwrap();
        refresh_report(&mut session, &cluster).await.unwrap();
        Self { postgres, store, key, cluster }
    }

    /// Another cluster like the first.
    async fn add(&self, project: &str, name: &str) -> StoredCluster {
        let cluster = StoredCluster::new(project, name, self.cluster.spec.clone());
        let mut session = self.store.session().await.unwrap();
        session.add_project(project).await.unwrap();
        session.save_cluster(&cluster, "admin").await.unwrap();
        refresh_report(&mut session, &cluster).await.unwrap();
        cluster
    }

    async fn submit(&self, kind: JobKind) -> Uuid {
        let mut session = self.store.session().await.unwrap();
        queue::submit(&mut session, &self.cluster, kind, &JobParameters::default(), "ada").await.unwrap()
    }

    async fn claim(&self) -> Option<Claim> {
        claim::claim(&self.store, self.cluster.uid).await.unwrap()
    }

    async fn take_over(&self) -> Option<Claim> {
        self.postgres.execute("update leases set expires_at = now()").await;
        self.claim().await
    }

    async fn release(&self, claim: &Claim, outcome: Outcome) {
        claim::release(&self.store, claim.lease, claim.job.job.id, Some(outcome)).await.unwrap();
    }

    fn journal(&self, claim: &Claim) -> StoredJournal<'_> {
        StoredJournal::new(&self.store, &self.key, claim, 1)
    }

    async fn job(&self, id: Uuid) -> Job {
        let mut session = self.store.session().await.unwrap();
        let job = session.job("default", id).await.unwrap().unwrap().into_job();
        Job { steps: session.steps(id).await.unwrap(), ..job }
    }

    async fn stored(&self) -> Option<StoredCluster> {
        self.store.session().await.unwrap().cluster(self.cluster.uid).await.unwrap()
    }
}

fn steps(ids: &[&str]) -> Vec<Step> {
    let step = |id| json!({"id": id, "action": "join", "summary": id, "dependsOn": [], "disruptive": false, "destructive": false});
    ids.iter().map(|id| from_value(step(id)).unwrap()).collect()
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn after_a_take_over_nothing_that_the_first_run_sends_is_stored() {
    let bench = Bench::new().await;
    let id = bench.submit(JobKind::Reconcile).await;
    let first = bench.claim().await.unwrap();
    let stale = bench.journal(&first);
    let printed = StepResult { output: format!("{}\0end", "é".repeat(20_000)), error: None, completes_a_node: false };
    stale.save_pki(b"first").await.unwrap();
    stale.planned(&steps(&["a", "b", "c"])).await.unwrap();
    stale.step_started("a").await.unwrap();
    stale.step_finished("a", &printed).await.unwrap();
    stale.step_started("b").await.unwrap();
    bench.postgres.execute("update leases set expires_at = 'infinity'").await;
    assert!(bench.claim().await.is_none(), "the cluster has a writer");

    let second = bench.take_over().await.unwrap();
    assert!(second.lease.epoch > first.lease.epoch);
    bench.journal(&second).planned(&steps(&["b"])).await.unwrap();
    for write in [
        stale.save_pki(b"stale").await,
        stale.save_record(&Record { established: true, ..Record::default() }).await,
        stale.step_finished("b", &printed).await,
        stale.step_started("c").await.map(drop),
        stale.planned(&steps(&["d"])).await,
    ] {
        assert!(matches!(write, Err(JournalError::Fenced)), "{write:?}");
    }
    bench.release(&first, Outcome::Succeeded).await;

    let (job, cluster) = (bench.job(id).await, bench.stored().await.unwrap());
    let states: Vec<_> = job.steps.iter().map(|step| step.state).collect();
    assert_eq!(states, [StepState::Succeeded, StepState::Interrupted, StepState::Skipped, StepState::Pending]);
    assert!(job.steps[0].output.ends_with("é\u{fffd}end") && job.steps[0].output.len() < 17_000);
    assert!(job.steps[0].duration_ms.is_some());
    assert_eq!((job.state, cluster.observed_generation, cluster.record.established), (JobState::Running, 0, false));
    let pki = bench.key.open(Place::Pki { cluster: cluster.uid }, &cluster.pki.unwrap()).unwrap();
    assert_eq!(pki.expose_secret(), b"first");

    bench.release(&second, Outcome::Succeeded).await;
    assert_eq!(bench.stored().await.unwrap().observed_generation, 1);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_job_that_keeps_losing_its_workers_fails_and_says_what_was_left() {
    let bench = Bench::new().await;
    let id = bench.submit(JobKind::Reconcile).await;
    for _ in 0..5 {
        bench.journal(&bench.take_over().await.unwrap()).planned(&steps(&["a"])).await.unwrap();
    }
    assert!(bench.take_over().await.is_none());
    let job = bench.job(id).await;
    assert_eq!((job.error.unwrap().code, job.remaining), ("crashLoop".into(), vec!["a".into()]));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_delete_waits_for_the_run_that_it_supersedes_and_answers_those_behind_it() {
    let bench = Bench::new().await;
    let reconcile = bench.submit(JobKind::Reconcile).await;
    let running = bench.claim().await.unwrap();
    let deletes = [bench.submit(JobKind::Delete).await, bench.submit(JobKind::Delete).await];
    assert_eq!(bench.job(reconcile).await.state, JobState::Running);

    bench.release(&running, Outcome::Stopped { remaining: vec!["a".into()] }).await;
    let job = bench.job(reconcile).await;
    assert_eq!((job.state, job.superseded_by, job.remaining.len()), (JobState::Superseded, Some(deletes[0]), 1));
    bench.release(&bench.claim().await.unwrap(), Outcome::Succeeded).await;
    assert!(bench.stored().await.is_none());
    assert_eq!(bench.job(deletes[1]).await.state, JobState::Succeeded);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn only_automatic_drift_is_corrected_and_not_again_until_the_pause_is_over() {
    let bench = Bench::new().await;
    bench.submit(JobKind::Reconcile).await;
    let created = bench.claim().await.unwrap();
    bench.journal(&created).save_record(&Record { established: true, ..Record::default() }).await.unwrap();
    bench.release(&created, Outcome::Succeeded).await;

    let corrects = async |repair: &str| {
        let item =
            json!({"resource": {"kind": "node", "name": "n"}, "path": "", "change": "changed", "repair": repair});
        let drift = from_value(json!({"state": "drifted", "items": [item], "unknown": []})).unwrap();
        let cluster = bench.stored().await.unwrap();
        correction::consider(&mut bench.store.session().await.unwrap(), &cluster, &drift).await.unwrap();
        let Some(claim) = bench.claim().await else { return false };
        assert_eq!(claim.job.job.kind, JobKind::Correct);
        bench.release(&claim, Outcome::Succeeded).await;
        true
    };
    assert!(!corrects("disruptive").await);
    assert!(corrects("automatic").await);
    bench.postgres.execute("update jobs set finished_at = now() - interval '11 s'").await;
    assert!(corrects("automatic").await);
    bench.postgres.execute("update jobs set finished_at = now() - interval '11 s'").await;
    assert!(!corrects("automatic").await);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn retention_drops_output_then_jobs_but_never_the_latest() {
    let bench = Bench::new().await;
    for _ in 0..2 {
        bench.submit(JobKind::Reconcile).await;
        let claim = bench.claim().await.unwrap();
        let journal = bench.journal(&claim);
        journal.planned(&steps(&["a"])).await.unwrap();
        journal
            .step_finished("a", &StepResult { output: "done".into(), error: None, completes_a_node: false })
            .await
            .unwrap();
        bench.release(&claim, Outcome::Succeeded).await;
    }
    let left = async |jobs, output| {
        let retention = Retention {
            jobs: Duration::from_secs(jobs),
            output: Duration::from_secs(output),
            events: Duration::from_secs(3600),
            audit: Duration::from_secs(3600),
        };
        while bench.store.session().await.unwrap().prune(retention).await.unwrap() > 0 {}
        let outputs = bench.postgres.number("select count(*) from job_steps where output <> ''").await;
        (bench.postgres.number("select count(*) from jobs").await, outputs)
    };
    assert_eq!(left(3600, 3600).await, (2, 2));
    assert_eq!(left(3600, 0).await, (2, 0));
    let flood = "insert into jobs (id, position, project, cluster_uid, cluster, kind, parameters, generation,
            requested_by, finished_at)
        select gen_random_uuid(), -n, project, uid, name, 'correct', '{}', 1, '', now()
        from clusters, generate_series(1, 800) n";
    bench.postgres.execute(flood).await;
    assert_eq!(left(3600, 0).await, (500, 0));
    assert_eq!(left(0, 0).await, (1, 0));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn the_text_of_a_view_is_exactly_a_cluster_whatever_its_job_is_doing() {
    let bench = Bench::new().await;
    let check = async || {
        let view = bench.store.session().await.unwrap().cluster_view("default", "demo").await.unwrap().unwrap();
        let cluster: Cluster = serde_json::from_str(&view.json).unwrap();
        assert_eq!(serde_json::to_string(&cluster).unwrap(), view.json);
        cluster.status.job_id
    };
    assert_eq!(check().await, None);
    let id = bench.submit(JobKind::Reconcile).await;
    assert_eq!(check().await, Some(id));
    bench.release(&bench.claim().await.unwrap(), Outcome::Succeeded).await;
    assert_eq!(check().await, Some(id));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn no_step_starts_once_a_newer_job_has_been_accepted() {
    let bench = Bench::new().await;
    let id = bench.submit(JobKind::Reconcile).await;
    let journal = bench.journal(&bench.claim().await.unwrap());
    journal.planned(&steps(&["a", "b"])).await.unwrap();
    assert!(journal.step_started("a").await.unwrap());
    bench.submit(JobKind::Reconcile).await;
    assert!(!journal.step_started("b").await.unwrap());
    assert_eq!(bench.job(id).await.steps[1].state, StepState::Pending);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn errands_go_first_and_overtake_one_that_waits() {
    let bench = Bench::new().await;
    let reconcile = bench.submit(JobKind::Reconcile).await;
    let (reboot, backup) = (bench.submit(JobKind::Reboot).await, bench.submit(JobKind::Backup).await);
    let next = async || bench.claim().await.map(|claim| (claim.job.job.id, claim));
    let (id, claim) = next().await.unwrap();
    assert_eq!(id, reboot);
    bench.release(&claim, Outcome::Waiting { reason: "n1".into(), remaining: Vec::new() }).await;
    bench.postgres.execute("update jobs set run_at = now() + interval '10 min' where kind = 'reboot'").await;

    let (id, claim) = next().await.unwrap();
    assert_eq!(id, backup);
    bench.release(&claim, Outcome::Succeeded).await;
    assert!(next().await.is_none(), "the reconcile could undo the first half of the operation");
    let record = Record { checkpoints: vec![reboot], ..Record::default() };
    bench.store.session().await.unwrap().save_record(bench.cluster.uid, &record).await.unwrap();
    assert_eq!(next().await.unwrap().0, reconcile);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn channel_upgrades_take_turns_and_halt_until_a_failure_is_made_good() {
    let bench = Bench::new().await;
    let version: Version = "v1.33.4".parse().unwrap();
    let (neighbour, stranger) = (bench.add("default", "neighbour").await.uid, bench.add("other", "stranger").await.uid);
    let may = async |cluster, cap| bench.store.session().await.unwrap().has_upgrade_turn(cluster, cap).await.unwrap();
    let others_may = async |cap| may(neighbour, cap).await;
    let reconcile = async |outcome| {
        bench.submit(JobKind::Reconcile).await;
        let claim = bench.claim().await.unwrap();
        let admitted = bench.journal(&claim).admit_upgrade(&version).await.unwrap();
        assert!(!others_may(1).await && others_may(2).await == admitted);
        assert!(may(stranger, 1).await != admitted, "the cap is for all projects");
        bench.release(&claim, outcome).await;
        assert!(may(stranger, 1).await, "a halt is for one");
        (admitted, others_may(1).await)
    };
    let error = from_value(json!({"code": "stepFailed", "message": ""})).unwrap();
    assert_eq!(reconcile(Outcome::Succeeded).await, (true, true));
    assert_eq!(reconcile(Outcome::Failed { error, remaining: Vec::new() }).await, (true, false));
    assert_eq!(reconcile(Outcome::Succeeded).await, (false, false));
    let record = from_value(json!({"version": {"version": version, "resolvedAt": "2026-01-01T00:00:00Z"}})).unwrap();
    bench.store.session().await.unwrap().save_record(bench.cluster.uid, &record).await.unwrap();
    assert_eq!(reconcile(Outcome::Succeeded).await, (false, true));
}
