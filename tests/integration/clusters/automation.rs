//! A cluster as a portal runs it. Its chapters share one test, since each would otherwise build the cluster anew.

use super::site::{BACKUP_KEY, Kubectl, SETTLING, Site, manifest};
use crate::support::{
    client::{Client, Reply},
    collector::Collector,
    grpcurl::Grpcurl,
    lab::Lab,
    loopback::new_private_key,
    postgres::Postgres,
    process::{eventually, within},
    receiver::{Receiver, SILENCE},
    service::{ENCRYPTION_KEY, Service, TOKEN},
    sse::{Stream, types},
    tools::Python,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::Method;
use serde_json::{Value, json};
use std::{collections::HashSet, fs, process::Command};

const TRACE: &str = "4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b";
const PASSPHRASE: &str = "marker-passphrase";
const SUDO_PASSWORD: &str = "marker-sudo-password";
const VALUE: &str = "marker-opaque-value";
const URL_TOKEN: &str = "marker-in-a-url";
const NEW_KEY: &str = "f0e1d2c3b4a5968778695a4b3c2d1e0ff0e1d2c3b4a5968778695a4b3c2d1e0f";

struct Portal<'a> {
    lab: &'a Lab,
    postgres: Postgres,
    service: Service,
    collector: Collector,
    receiver: Receiver,
    /// Every secret so far.
    markers: Vec<String>,
    /// Every reply so far that was not asked for one.
    replies: String,
}

#[tokio::test]
#[ignore = "needs postgres, cluster, grpcurl, standardwebhooks"]
async fn a_portal_hears_of_drift_once_revokes_access_and_finds_no_secret_anywhere() {
    let (python, grpcurl) = (Python::find(), Grpcurl::find());
    let lab = Lab::up(1);
    let (postgres, collector, disk) = (Postgres::start().await, Collector::start().await, tempfile::tempdir().unwrap());
    let destination = format!("--backup-destination=disk={}", disk.path().display());
    let flags = ["--observe-interval=3s", "--webhook-allow=127.0.0.1", "--log-level=debug", &destination];
    let mut service = Service::prepare_replica(&postgres, &flags);
    service.command.envs(collector.environment());
    service.restart().await;
    let markers =
        [TOKEN, ENCRYPTION_KEY, NEW_KEY, BACKUP_KEY, PASSPHRASE, SUDO_PASSWORD, VALUE].map(String::from).into();
    let mut portal =
        Portal { lab: &lab, postgres, service, collector, receiver: Receiver::down(), markers, replies: String::new() };

    portal.builds_in_one_trace().await;
    portal.hears_of_tampering_once(&python).await;
    portal.rotates_the_encryption_key().await;
    portal.revokes_kubeconfigs().await;
    portal.makes_mistakes_with_secrets().await;
    portal.finds_no_secret(&grpcurl).await;
}

fn may_list_pods(kubectl: &Kubectl) -> bool {
    let output = kubectl.attempt("get pods", "");
    assert!(output.status.success() || String::from_utf8_lossy(&output.stderr).contains("Forbidden"), "{output:?}");
    output.status.success()
}

impl Portal<'_> {
    fn site(&self) -> Site<'_> {
        Site { lab: self.lab, client: self.service.clone() }
    }

    /// Of a key, each line but the first, which all keys of a kind share.
    fn mark_key(&mut self, pem: &str) {
        let lines: Vec<_> = pem.lines().filter(|line| line.len() >= 60).skip(1).map(str::to_owned).collect();
        assert!(!lines.is_empty(), "{pem}");
        self.markers.extend(lines);
    }

    async fn builds_in_one_trace(&mut self) {
        let file = self.service.directory().join("key");
        fs::copy(self.lab.key_path(), &file).unwrap();
        assert!(
            Command::new("ssh-keygen")
                .args(["-q", "-p", "-P", "", "-N", PASSPHRASE, "-f"])
                .arg(&file)
                .output()
                .unwrap()
                .status
                .success()
        );
        let key = fs::read_to_string(file).unwrap();
        self.mark_key(&key);
        self.lab.ssh(
            1,
            &format!("echo ops:{SUDO_PASSWORD} | chpasswd; echo 'ops ALL=(ALL) PASSWD: ALL' >/etc/sudoers.d/zz"),
        );
        self.lab.ssh(1, "! su ops -c 'sudo -n true'");
        let (api, site) = (&self.service, self.site());
        let login = json!({"ssh": {"privateKey": key, "passphrase": PASSPHRASE, "sudoPassword": SUDO_PASSWORD}});
        api.put("credentials/lab", login).await.expect(201);
        api.put("credentials/app", json!({"opaque": {"values": {"word": VALUE}}})).await.expect(201);

        let mut spec = manifest(self.lab, &[1], &[]);
        let word = "${secret:app/word}";
        let extras = json!({
            "pools": [{"name": "all", "role": "controller+worker", "hosts": [{"address": self.lab.address(1)}],
                "template": {"labels": {"tier": "web"}}}],
            "backup": site.backup_to("disk").await,
            "files": [{"path": "/etc/word", "content": word}],
            "hooks": [{"when": "afterJoin", "run": "echo \"$WORD\"; printf %s \"$WORD\" | base64", "env": {"WORD": word}}],
            "manifests": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "word"}, "data": {"word": word}}],
        });
        json_patch::merge(&mut spec["spec"], &extras);
        let plan = api.post("clusters/demo/plan", &spec).await;
        assert_ne!(plan.expect(200)["steps"], json!([]));
        let request =
            api.request(Method::PUT, "clusters/demo").header("traceparent", format!("00-{TRACE}-{}-01", &TRACE[..16]));
        site.succeeded(&Reply::to(request.body(spec.to_string())).await.job_id()).await;
        site.await_in_sync().await;
        for leaf in ["ssh", "step > ssh", "step > kubernetes", "step > http"] {
            let lineage = format!("PUT /v1/projects/{{project}}/clusters/{{name}} > run > {leaf}");
            eventually(&lineage, async || self.collector.lineages(TRACE).contains(&lineage).then_some(())).await;
        }
        let told = Stream::history(api, "events?types=cluster.*,drift.*").await;
        assert_eq!(types(&told), ["cluster.ready"], "{told:#?}");
        self.replies += &plan.text;
        for key in ["ca.key", "sa.key", "etcd/ca.key", "apiserver.key"] {
            self.mark_key(&self.lab.ssh(1, &format!("cat /etc/kubernetes/pki/{key}")));
        }
    }

    async fn hears_of_tampering_once(&mut self, python: &Python) {
        let url = format!("{}?token={URL_TOKEN}", self.receiver.url("drift"));
        let secret =
            self.service.put("webhooks/drift", json!({"url": url, "types": ["drift.*"]})).await.expect(201)["secret"]
                .clone();
        self.markers.extend([URL_TOKEN.into(), secret.as_str().unwrap()["whsec_".len()..].into()]);
        // From here on only the database and the receiver are asked, so nothing but the schedule observes.
        self.lab.ssh(1, "kubectl --kubeconfig /etc/kubernetes/admin.conf label node n1 tier=db --overwrite");
        let failed = async || {
            (self.postgres.number("select count(*) from deliveries where failures > 0").await > 0).then_some(())
        };
        assert!(within(SETTLING, failed).await.is_some());
        self.service.kill();
        self.receiver.answer("drift", SILENCE);
        self.receiver.start();
        self.service.restart().await;
        self.receiver.await_messages("drift", 1).await;
        self.service.kill();
        self.receiver.answer("drift", 204);
        self.service.restart().await;
        let messages = self.receiver.await_messages("drift", 2).await;
        assert!(messages.iter().all(|message| message.is_signed_with(python, &secret)));
        let item = json!({"resource": {"kind": "node", "name": "n1"}, "path": "/labels/tier", "change": "changed",
            "desired": "web", "actual": "db", "repair": "automatic"});
        assert_eq!(
            (&messages[0].event["type"], &messages[0].event["data"]["drift"]),
            (&json!("drift.appeared"), &json!([item]))
        );

        for _ in 0..3 {
            self.postgres.await_observation().await;
        }
        assert_eq!(self.service.column("webhooks/drift/deliveries", "state").await, json!(["succeeded"]));
        let messages = self.receiver.messages("drift");
        assert_eq!(messages.iter().map(|message| message.id()).collect::<HashSet<_>>().len(), 1);

        self.site().reconcile().await;
        let all = self.receiver.await_messages("drift", messages.len() + 1).await;
        assert_eq!(all.last().unwrap().event["type"], "drift.cleared");
    }

    async fn rotates_the_encryption_key(&mut self) {
        self.service.terminate().await;
        let both = format!("{ENCRYPTION_KEY},{NEW_KEY}");
        let rotated =
            self.service.cli().env("KUBEWRIGHT_ENCRYPTION_KEY", both).args(["admin", "rotate-key"]).output().unwrap();
        assert!(rotated.status.success(), "{rotated:?}");
        self.replies += &format!("{rotated:?}");
        self.service.command.env("KUBEWRIGHT_ENCRYPTION_KEY", NEW_KEY);
        self.service.restart().await;
        self.site().await_in_sync().await;
    }

    async fn revokes_kubeconfigs(&mut self) {
        let (api, site) = (&self.service, self.site());
        let issue = async |client: &Client, wish: Value| {
            let request = client.request(Method::POST, "clusters/demo/kubeconfig").json(&wish);
            let reply =
                Reply::to(request.header("idempotency-key", uuid::Uuid::new_v4().to_string())).await.expect(200);
            let kubectl = site.kubectl_with(&reply);
            eventually("its rights", async || may_list_pods(&kubectl).then_some(())).await;
            (format!("clusters/demo/kubeconfigs/{}", reply["id"].as_str().unwrap()), kubectl, reply)
        };
        let loses_its_rights =
            async |kubectl| eventually("a revocation", async || (!may_list_pods(kubectl)).then_some(())).await;
        let token = api.post("tokens", json!({"name": "ci", "role": "viewer", "ttlSeconds": 3600})).await.expect(201);
        let viewer = Client::new(&api.url, token["token"].as_str().unwrap());
        let (first, second) = (issue(&viewer, json!({"ttlSeconds": 86400})).await, issue(&viewer, json!({})).await);
        assert!(first.2["expiresAt"].as_str().unwrap()[..19] <= token["expiresAt"].as_str().unwrap()[..19]);
        assert!(!first.1.attempt("create configmap no", "").status.success());
        assert_eq!(viewer.delete(&first.0).await.expect(200)["state"], "revoked");
        loses_its_rights(&first.1).await;
        assert!(may_list_pods(&second.1));
        api.delete(&format!("tokens/{}", token["id"].as_str().unwrap())).await.expect(200);
        loses_its_rights(&second.1).await;

        // While the host is out of reach, a revocation waits, and only the admin token still gets a kubeconfig.
        let admin = issue(api, json!({"role": "admin"})).await;
        assert_eq!(admin.2["revocable"], true);
        api.put_key("lab", &new_private_key()).await;
        assert_eq!(api.delete(&admin.0).await.expect(202)["state"], "revoking");
        api.post("clusters/demo/kubeconfig", json!({"revocable": true})).await.problem(502, "upstreamFailed");
        let spare = issue(api, json!({})).await;
        api.delete(&spare.0).await.problem(409, "notRevocable");
        api.put("credentials/lab", json!({"ssh": {"privateKey": self.lab.key(), "sudoPassword": SUDO_PASSWORD}}))
            .await
            .expect(200);
        loses_its_rights(&admin.1).await;

        let (text, token) = (first.2["kubeconfig"].as_str().unwrap(), viewer.token);
        let file: Value = serde_saphyr::from_str(text).unwrap();
        let encoded = file["users"][0]["user"]["client-key-data"].as_str().unwrap();
        self.mark_key(&String::from_utf8(STANDARD.decode(encoded).unwrap()).unwrap());
        self.mark_key(&self.lab.key());
        self.markers.extend([encoded.into(), token]);
    }

    async fn makes_mistakes_with_secrets(&mut self) {
        let (api, site) = (&self.service, self.site());
        let trigger = api.put("triggers/look", json!({"cluster": "demo", "action": "observe"})).await.expect(201);
        let secret = trigger["secret"].as_str().unwrap();
        let key = fs::read_to_string(api.directory().join("key")).unwrap();
        let refusals = [
            api.put("credentials/x", json!({"ssh": {"privateKey": key, "passphrase": SUDO_PASSWORD}})).await,
            api.put("credentials/x", json!({"ssh": {"privateKey": VALUE}})).await,
            api.put("credentials/x", format!("{{\"opaque\": {VALUE}")).await,
            api.put("webhooks/x", json!({"url": format!("http://a:{URL_TOKEN}@127.0.0.1/"), "secret": PASSPHRASE}))
                .await,
            api.put("triggers/x", json!({"cluster": "demo", "action": secret, "secret": [secret]})).await,
            Reply::to(api.request(Method::POST, "triggers/look/fire").header("webhook-signature", secret).body(VALUE))
                .await,
            Client::new(&api.url, secret).get(&format!("jobs?cursor={VALUE}")).await,
        ];
        assert!(refusals.iter().all(|reply| matches!(reply.status, 401 | 422)), "{refusals:?}");
        let mut told = format!("{refusals:?}");

        site.succeeded(&api.post("clusters/demo/backups", "").await.job_id()).await;
        let broken = json!({"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": "bad", "labels": {"a": "${secret:app/word}!"}}});
        let kept = site.read().await["spec"]["manifests"][0].clone();
        let job = api.patch("clusters/demo", json!({"spec": {"manifests": [kept, broken]}})).await.job_id();
        let ended =
            api.job_when(&job, SETTLING, |job| job["finishedAt"].is_string() || job["state"] == "waiting").await;
        assert!(ended.to_string().contains("[redacted]"), "{ended:#}");
        api.post(&format!("jobs/{job}/cancel"), "").await;
        api.finished_job(&job, SETTLING).await;
        self.lab.ssh(1, "echo other >/etc/word");
        self.lab.ssh(1, "kubectl --kubeconfig /etc/kubernetes/admin.conf patch cm word -p 'data: {word: other}'");
        told += &site.read().await.to_string();
        assert!(told.contains("/etc/word") || told.contains("~1etc~1word"), "{told}");
        self.markers.push(secret["whsec_".len()..].into());
        self.replies += &told;
    }

    async fn finds_no_secret(&mut self, grpcurl: &Grpcurl) {
        let api = &self.service;
        let mut told = api.post("clusters/demo/plan", "").await.text;
        let reads = "clusters clusters/demo/nodes clusters/demo/revisions/1 clusters/demo/kubeconfigs \
            credentials tokens triggers webhooks/drift/deliveries events?follow=false /v1/audit?limit=1000 /metrics";
        let jobs = api.column("jobs", "id").await;
        let jobs = jobs.as_array().unwrap().iter().map(|id| format!("jobs/{}", id.as_str().unwrap()));
        for path in reads.split(' ').map(str::to_owned).chain(jobs) {
            let reply = api.get(&path).await;
            reply.expect(200);
            told += &reply.text;
        }
        told += &grpcurl.call(api, "GetCluster", json!({"project": "default", "name": "demo"})).await.to_string();
        self.service.terminate().await;

        let places = [
            ("replies", told + &self.replies, "drift.appeared"),
            ("logs", self.service.log(), "step finished"),
            ("traces", self.collector.text(), "initialize/n1"),
            ("webhooks", format!("{:?}", self.receiver.messages("drift")), "drift.cleared"),
            ("the database", self.postgres.dump(), "create_kubeconfig"),
        ];
        for (place, text, sign_of_life) in places {
            assert!(text.contains(sign_of_life), "{place} lack {sign_of_life}");
            for marker in &self.markers {
                let forms = [marker.clone(), hex::encode(marker), STANDARD.encode(marker)];
                let found = forms.iter().find_map(|form| text.find(form));
                assert_eq!(
                    found.map(|at| &text[text.floor_char_boundary(at.saturating_sub(200))..at]),
                    None,
                    "{marker} is in {place}"
                );
            }
        }
    }
}
