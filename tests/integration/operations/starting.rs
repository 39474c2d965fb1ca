use super::refused;
use crate::support::{
    client::Client,
    loopback::{DeadHost, new_private_key},
    postgres::{Postgres, unprivileged_user},
    process::{eventually, is_running, signal},
    service::{ENCRYPTION_KEY, PROGRAM, Service},
};
use nix::sys::signal::Signal;
use std::{
    fs,
    os::unix::{
        fs::{PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
};

#[tokio::test]
#[ignore = "needs postgres"]
async fn the_private_postgres_is_restarted_follows_the_service_and_loses_nothing() {
    let mut service = Service::start().await;
    let host = DeadHost::refusing();
    service.put_key("key", &new_private_key()).await;
    let job = service.put("clusters/demo", host.manifest()).await.job_id();
    assert!(refused(service.cli().arg("serve")).contains("another Kubewright is using"));

    let killed = service.postgres_pid().unwrap();
    signal(killed, Signal::SIGKILL);
    let second = eventually("a new Postgres", async || service.postgres_pid().filter(|pid| *pid != killed)).await;
    service.job_in(&job, "waiting").await;

    let token = service.token.clone();
    service.kill();
    service.restart().await;
    assert!(!is_running(second));
    assert_eq!(service.token, token);
    service.get("clusters/demo?maxAge=0").await.expect(200);

    let third = service.postgres_pid().unwrap();
    assert!(service.terminate().await.success());
    assert!(!is_running(third));
    assert!(!service.log().contains(&token));
    assert!(service.log().lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    for name in ["", "admin-token", "encryption-key", "postgres"] {
        assert_eq!(service.data_dir().join(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn it_needs_no_root_and_no_tame_path() {
    let shared = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
    let program = shared.path().join("kubewright");
    // A copy made in this process could be held open by another test's child, and so be "busy".
    assert!(std::process::Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
    let data_dir = shared.path().join(format!("it's, \"odd\" $HOME/{}", "long".repeat(40)));
    let mut service = Service::prepare(&program, &["--data-dir", data_dir.to_str().unwrap()]);
    if let Some(user) = unprivileged_user() {
        chown(shared.path(), Some(user.uid.as_raw()), None).unwrap();
        service.command.uid(user.uid.as_raw()).gid(user.gid.as_raw()).current_dir("/");
    }
    service.restart().await;
    let token = fs::read_to_string(data_dir.join("admin-token")).unwrap();
    Client::new(&service.url, token.trim()).get("clusters").await.expect(200);
    assert!(service.terminate().await.success());
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_missing_or_wrong_key_stops_the_start_and_a_new_token_ends_the_old() {
    let postgres = Postgres::start().await;
    let mut service = Service::prepare(Path::new(PROGRAM), &["--database-url", &postgres.url()]);
    service.restart().await;
    service.put_key("key", &new_private_key()).await;
    service.kill();

    let (file, generated) = (service.data_dir().join("encryption-key"), service.token.clone());
    let key = fs::read_to_string(&file).unwrap();
    for (text, complaint) in [(ENCRYPTION_KEY, "secrets need the encryption key"), ("", "is no encryption key")] {
        fs::write(&file, text).unwrap();
        let log = service.try_restart().await.unwrap_err();
        assert!(log.contains(complaint) && log.contains(file.to_str().unwrap()), "{log}");
    }
    fs::remove_file(&file).unwrap();
    assert!(service.try_restart().await.unwrap_err().contains("does not exist"));
    assert!(!file.exists());

    service.command.env("KUBEWRIGHT_ENCRYPTION_KEY", key);
    for (token, forerunner) in [("first", &*generated), ("second", "first")] {
        service.command.env("KUBEWRIGHT_ADMIN_TOKEN", token);
        service.restart().await;
        Client::new(&service.url, token).get("credentials/key").await.expect(200);
        Client::new(&service.url, forerunner).get("credentials/key").await.expect(401);
        service.kill();
    }
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_bad_setting_is_named_without_its_password() {
    let service = Service::prepare(Path::new(PROGRAM), &[]);
    let taken = DeadHost::hanging();
    tokio::task::yield_now().await;
    for (flag, value, complaint) in [
        ("--listen", &*taken.name(), "cannot listen on"),
        ("--database-url", "mysql://ada:hunter2@127.0.0.1/x", "DATABASE_URL should look like"),
        ("--database-url", "postgres://ada:hunter2@127.0.0.1:port/x", "DATABASE_URL should look like"),
        ("--postgres-bin-dir", "/nowhere", "/nowhere does not hold"),
        ("--data-dir", "/dev/null/data", "cannot create the directory"),
        ("--job-retention", "0s", "cannot be zero"),
    ] {
        let said = refused(service.cli().args(["serve", flag, value]));
        assert!(said.contains(complaint) && !said.contains("hunter2"), "{said}");
    }
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn replicas_can_start_together_but_not_on_a_newer_schema() {
    let postgres = Postgres::start().await;
    let mut replicas = futures::future::join_all((0..3).map(|_| Service::replica(&postgres, &[]))).await;
    replicas[0].put_key("key", &new_private_key()).await;
    replicas[2].get("credentials/key").await.expect(200);

    postgres.execute("insert into _sqlx_migrations values (9999, '', now(), true, '', 0)").await;
    replicas[1].kill();
    assert!(replicas[1].try_restart().await.unwrap_err().contains("a newer Kubewright"));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    let mut postgres = Postgres::start().await;
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    postgres.listen_with_tls(&own.cert.pem(), &own.signing_key.serialize_pem()).await;
    let mut service = Service::prepare_replica(&postgres, &[]);
    let trusted = service.directory().join("ca.pem");
    let url = format!("postgres://test@127.0.0.1/postgres?sslmode=verify-full&sslrootcert={}", trusted.display());
    service.command.env("DATABASE_URL", url);

    fs::write(&trusted, own.cert.pem()).unwrap();
    service.restart().await;
    service.get("clusters").await.expect(200);
    assert!(postgres.number("select count(*) from pg_stat_ssl where ssl").await > 0);
    fs::write(&trusted, other.cert.pem()).unwrap();
    let refusal = refused(service.cli().args(["admin", "backup"]).arg(service.directory().join("backup")));
    assert!(refusal.contains("certificate"), "{refusal}");
}
