//! Against the real service. It runs no jobs here, so each stays as it was queued.

use super::*;
use crate::support::{loopback::new_private_key, process::PATIENCE, seeding, service::Service};
use tokio::io::{AsyncBufReadExt, BufReader};

async fn start() -> Service {
    let service = Service::start_with(&["--role", "api"]).await;
    service.put_key("key", &new_private_key()).await;
    service
}

pub fn command(service: &Service, arguments: &str) -> Command {
    let mut command = kubewright(arguments);
    command.env("KUBEWRIGHT_URL", &service.url).env("KUBEWRIGHT_TOKEN", &service.token);
    command
}

#[track_caller]
fn job_of(outcome: Outcome) -> String {
    outcome.exits(0).json()["job"]["id"].as_str().unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_cluster_is_applied_read_changed_and_deleted() {
    let (postgres, service, _) = seeding::start().await;
    let cli = |arguments: &str, input: &str| run(&mut command(&service, arguments), input);
    let apply = |flags: &str, spec: &str| cli(&format!("apply -f - --no-wait -o json {flags}"), spec);

    cli("plan -f -", SPEC).exits(0).prints("waiting: ").prints("127.0.0.1:1");
    cli("drift demo", "").fails_with("there is no cluster");
    apply("", &SPEC.replace("credential: key", "credential: lost"))
        .fails_with("<stdin>:6:9: /spec/ssh/credential: there is no credential named lost");
    apply("other", SPEC).fails_with("<stdin>:2:3: /metadata/name: differs from the name on the command line");

    let first = job_of(apply("", SPEC));
    let read = cli("get demo -o json", "").exits(0).stdout;
    assert_eq!(job_of(apply("", &read)), first);
    cli("get", "").exits(0).prints("demo  kubeadm");
    assert!(!cli("get -l env=prod", "").exits(0).stdout.contains("demo"));
    cli("get demo", "").exits(0).prints(&first);
    cli("nodes demo", "").exits(0).prints("127.0.0.2:1");
    cli("drift demo", "").exits(3).prints("? unreachable");
    cli("kubeconfig demo --role admin --ttl 1h", "").fails_with("has not been created yet");
    assert_eq!(job_of(cli("reconcile demo --no-wait --abandon-unreachable -o json", "")), first);

    seeding::enroll_worker(&postgres, "127.0.0.2", 1).await;
    let smaller = SPEC.replace("[{address: 127.0.0.2}]", "[]");
    apply("--yes", &smaller).fails_with("add --allow-removal\n  127.0.0.2:1\n");
    assert_ne!(job_of(apply("--allow-removal", &smaller)), first);

    let deletion = job_of(cli("delete demo --yes --no-wait --abandon-unreachable -o json", ""));
    let newest = cli("job list --cluster demo --limit 1 -o json", "").exits(0).json();
    assert_eq!(newest["items"].as_array().unwrap().iter().map(|job| &job["id"]).collect::<Vec<_>>(), [&deletion]);
    cli(&format!("job cancel {deletion}"), "").exits(0).prints("ended as cancelled");
    cli(&format!("job get {deletion}"), "").exits(0).prints("delete").prints("cancelled");
    cli("job list --state cancelled", "").exits(0).prints(&deletion);
    cli("job list --state sleepy", "").fails_with("sleepy");

    cli("apply -f -", &format!("{smaller}  paused: true\n")).exits(0).prints("is paused");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn secrets_come_from_files_input_or_the_environment() {
    let service = start().await;
    let cli = |arguments: &str| {
        let mut command = command(&service, arguments);
        command.current_dir(service.directory());
        command
    };
    let mut keygen = Command::new("ssh-keygen");
    keygen.args(["-q", "-t", "ed25519", "-a", "1", "-N", "pass word", "-f", "id"]).current_dir(service.directory());
    assert!(keygen.status().unwrap().success());
    let key = std::fs::read_to_string(service.directory().join("id")).unwrap();
    let listing = Command::new("ssh-keygen").arg("-lf").arg(service.directory().join("id.pub")).output().unwrap();
    let listing = Outcome::from(listing).stdout;
    let fingerprint = listing.split(' ').nth(1).unwrap();

    run(&mut cli("credential set a --ssh-key id --passphrase-file -"), "pass word\r\n").exits(0).prints(fingerprint);
    let passphrase = ("KUBEWRIGHT_SSH_PASSPHRASE", "pass word");
    run(cli("credential set b --ssh-key -").envs([passphrase]), &key).exits(0);
    run(cli("credential set c").envs([passphrase, ("KUBEWRIGHT_SSH_KEY", &key)]), "").exits(0);
    let wrong = run(&mut cli("credential set d --ssh-key id --passphrase-file -"), "hunter2").fails_with("passphrase");
    assert!(!wrong.stderr.contains("hunter2"));

    run(&mut cli("credential delete a"), "").exits(0);
    run(&mut cli("credential get a"), "").fails_with("there is no credential");
    assert_eq!(run(&mut cli("credential list"), "").exits(0).stdout.matches(fingerprint).count(), 2);

    run(cli("credential list").env("KUBEWRIGHT_TOKEN", "stale"), "").fails_with("KUBEWRIGHT_TOKEN");
    run(cli("credential list --token-file data/admin-token").env("KUBEWRIGHT_TOKEN", "stale"), "").exits(0);
    run(&mut cli("credential list --project other"), "").fails_with("there is no project");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn following_survives_a_restart_and_moves_on_to_the_superseding_job() {
    let mut service = start().await;
    let first = job_of(run(&mut command(&service, "apply -f - --no-wait -o json"), SPEC));
    let watcher = command(&service, &format!("job watch {first}"));
    let mut watcher = tokio::process::Command::from(watcher).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let mut await_line = async |text: &str| {
        let reading = async { while !lines.next_line().await.unwrap().expect(text).contains(text) {} };
        tokio::time::timeout(PATIENCE, reading).await.expect(text);
    };

    await_line("Following job").await;
    let address = service.url.trim_start_matches("http://").to_owned();
    service.terminate().await;
    await_line("Waiting for the service").await;
    service.command.env("KUBEWRIGHT_LISTEN", address);
    service.restart().await;
    await_line("The service is back").await;

    let changed = format!("{SPEC}  driftPolicy: correct\n");
    let second = job_of(run(&mut command(&service, "apply -f - --no-wait -o json"), changed));
    await_line(&format!("following job {second}")).await;
    run(&mut command(&service, &format!("job cancel {second}")), "").exits(0);
    Outcome::from(watcher.wait_with_output().await.unwrap()).fails_with(&format!("job {second} ended as cancelled"));
}
