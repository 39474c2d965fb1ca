use super::refused;
use crate::support::{
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    service::{PROGRAM, Service},
};
use std::{fs, path::Path};

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_restore_brings_clusters_back_paused_with_their_secrets_and_later_epochs() {
    let (mut old, host) = (Service::start().await, DeadHost::refusing());
    old.put_key("key", &new_private_key()).await;
    let created = old.put("clusters/demo", host.manifest()).await;
    old.job_in(&created.job_id(), "waiting").await;
    let (file, copy) = (old.directory().join("backup"), old.directory().join("copy"));
    assert!(old.cli().args(["admin", "backup"]).arg(&file).output().unwrap().status.success());
    assert!(refused(old.cli().args(["admin", "backup"]).arg(&file)).contains("already exists"));
    old.terminate().await;
    assert!(old.cli().args(["admin", "backup"]).arg(&copy).output().unwrap().status.success());
    assert!(refused(old.cli().args(["admin", "restore"]).arg(&file)).contains("the database is not empty"));

    let postgres = Postgres::start().await;
    let mut new = Service::prepare(Path::new(PROGRAM), &[]);
    new.command.env("DATABASE_URL", postgres.url());
    assert!(refused(new.cli().args(["admin", "restore"]).arg(&file)).contains("need the encryption key"));
    new.command.env("KUBEWRIGHT_ENCRYPTION_KEY_FILE", old.data_dir().join("encryption-key"));
    let whole = fs::read_to_string(&file).unwrap();
    for damaged in [&whole[..whole.len() - 80], &whole.replace("kubeadm", "kubeadn")] {
        fs::write(&copy, damaged).unwrap();
        assert!(refused(new.cli().args(["admin", "restore"]).arg(&copy)).contains("truncated or damaged"));
    }
    let before = chrono::Utc::now().timestamp_millis();
    let restored = new.cli().args(["admin", "restore"]).arg(&file).output().unwrap();
    assert!(restored.status.success(), "{restored:?}");

    new.restart().await;
    let cluster = new.get("clusters/demo?maxAge=0").await.expect(200);
    assert_eq!(cluster["metadata"]["uid"], created.body["metadata"]["uid"]);
    assert_eq!((&cluster["spec"]["paused"], &cluster["status"]["phase"]), (&true.into(), &"paused".into()));
    assert_eq!(new.job_in(&created.job_id(), "cancelled").await["error"]["code"], "restored");
    assert!(new.events("run started").is_empty());

    let resumed = new.patch("clusters/demo", "spec: {paused: false}").await.job_id();
    new.job_in(&resumed, "waiting").await;
    assert!(new.await_event("run started").await["span"]["epoch"].as_i64().unwrap() > before);
    assert_eq!(new.get("jobs").await.body["items"][0]["id"], resumed);
}

#[test]
#[ignore = "needs postgres"]
fn a_backup_of_the_wrong_directory_creates_nothing() {
    let service = Service::prepare(Path::new(PROGRAM), &[]);
    let said = refused(service.cli().args(["admin", "backup"]).arg(service.directory().join("backup")));
    assert!(said.contains("holds no database"), "{said}");
    assert_eq!(fs::read_dir(service.directory()).unwrap().count(), 0);
}
