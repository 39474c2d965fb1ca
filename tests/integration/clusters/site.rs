//! A lab and a service, and the one cluster, `demo`, that a test builds with them.

use crate::support::{client::Client, lab::Lab, process::within};
use serde_json::{Value, json};
use std::{
    fmt::Display,
    io::Write,
    process::{Command, Output, Stdio},
    time::Duration,
};
use tempfile::TempDir;

pub const EXAMPLE: &str = include_str!("../../../examples/lab.yaml");
/// Only a job that is stuck takes this long.
pub const JOB_LIMIT: Duration = Duration::from_secs(15 * 60);
pub const SETTLING: Duration = Duration::from_secs(5 * 60);

pub struct Site<'a> {
    pub lab: &'a Lab,
    pub client: Client,
}

pub fn manifest(lab: &Lab, controllers: &[usize], workers: &[usize]) -> Value {
    let hosts = |numbers: &[usize]| numbers.iter().map(|&it| json!({"address": lab.address(it)})).collect::<Vec<_>>();
    json!({"spec": {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": Lab::MIRROR},
        "ssh": {"user": "ops", "credential": "lab"},
        "pools": [
            {"name": "control", "role": "controller", "hosts": hosts(controllers)},
            {"name": "apps", "role": "worker", "hosts": hosts(workers)},
        ],
    }})
}

impl<'a> Site<'a> {
    pub async fn new(lab: &'a Lab, client: &Client) -> Self {
        client.put_key("lab", &lab.key()).await;
        Self { lab, client: client.clone() }
    }

    pub async fn submit(&self, manifest: impl Display) -> String {
        self.client.put("clusters/demo", manifest).await.job_id()
    }

    pub async fn succeeded(&self, job: &str) -> Value {
        let job = self.client.finished_job(job, JOB_LIMIT).await;
        assert_eq!(job["state"], "succeeded", "{job:#}");
        job
    }

    /// The job's error code and message.
    pub async fn failed(&self, job: &str) -> (String, String) {
        let job = self.client.finished_job(job, JOB_LIMIT).await;
        assert_eq!(job["state"], "failed", "{job:#}");
        let text = |field: &str| job["error"][field].as_str().unwrap().to_owned();
        (text("code"), text("message"))
    }

    pub async fn apply(&self, manifest: impl Display) -> Value {
        self.succeeded(&self.submit(manifest).await).await
    }

    pub async fn reconcile(&self) -> Value {
        self.succeeded(&self.client.post("clusters/demo/reconcile", "").await.job_id()).await
    }

    pub async fn delete(&self) {
        self.succeeded(&self.client.delete("clusters/demo").await.job_id()).await;
        self.client.get("clusters/demo").await.expect(404);
    }

    pub async fn read(&self) -> Value {
        self.client.get("clusters/demo?maxAge=0").await.expect(200)
    }

    pub async fn await_in_sync(&self) {
        let mut last = Value::Null;
        let settled = within(SETTLING, async || {
            last = self.read().await;
            (last["drift"]["state"] == "inSync" && last["status"]["phase"] == "ready").then_some(())
        });
        assert!(settled.await.is_some(), "{:#}\n{:#}", last["drift"], last["status"]);
    }

    pub async fn kubectl(&self, role: &str) -> Kubectl {
        let reply = self.client.post("clusters/demo/kubeconfig", json!({"role": role})).await.expect(200);
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("config"), reply["kubeconfig"].as_str().unwrap()).unwrap();
        Kubectl { program: self.lab.kubectl_path(), directory }
    }

    /// Judged by kubectl and etcdctl, not by the product.
    pub async fn assert_one_healthy_cluster(&self, controllers: &[usize], nodes: &[&str]) {
        self.await_in_sync().await;
        assert_eq!(self.kubectl("admin").await.ready_nodes(), nodes);
        for &controller in controllers {
            let members = self.lab.ssh(
                controller,
                "cd /etc/kubernetes/pki/etcd; etcdctl --cacert ca.crt --cert peer.crt --key peer.key \
                 --endpoints https://localhost:2379 member list",
            );
            let voters = members.lines().filter(|line| line.contains(", started, ") && line.ends_with("false"));
            assert_eq!((members.lines().count(), voters.count()), (controllers.len(), controllers.len()), "{members}");
        }
    }
}

/// The ids of a job's steps that were started.
pub fn started(job: &Value) -> Vec<&str> {
    let steps = job["steps"].as_array().unwrap().iter();
    steps.filter(|step| step["startedAt"].is_string()).map(|step| step["id"].as_str().unwrap()).collect()
}

pub struct Kubectl {
    program: std::path::PathBuf,
    directory: TempDir,
}

impl Kubectl {
    pub fn attempt(&self, arguments: &str, input: &str) -> Output {
        let mut command = Command::new(&self.program);
        command.env_clear().env("HOME", self.directory.path()).env("KUBECONFIG", self.directory.path().join("config"));
        command.arg("--request-timeout=30s").args(arguments.split(' '));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let output = self.attempt(arguments, "");
        assert!(output.status.success(), "kubectl {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.run(&format!("get {what} -o json"))).unwrap()
    }

    /// Tries again, since a new cluster refuses pods until their service account exists.
    pub async fn apply(&self, objects: &[Value]) {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
        let applied = within(SETTLING, async || self.attempt("apply -f -", &list).status.success().then_some(()));
        assert!(applied.await.is_some(), "{:?}", self.attempt("apply -f -", &list));
    }

    pub fn ready_nodes(&self) -> Vec<String> {
        let nodes = self.run("get nodes --no-headers");
        let columns = nodes.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        columns.filter(|columns| columns[1] == "Ready").map(|columns| columns[0].to_owned()).collect()
    }

    /// A new pod on one node fetches a page from a new Service, by its DNS name, from a pod on another.
    pub async fn assert_service_is_reached(&self, name: &str, from: &str, to: &str) {
        let pod = |role: &str, node: &str, script: String| {
            json!({"apiVersion": "v1", "kind": "Pod",
                "metadata": {"name": format!("{name}-{role}"), "labels": {name: role}},
                "spec": {"nodeName": node, "restartPolicy": "Never", "terminationGracePeriodSeconds": 0,
                    "containers": [{"name": "main", "image": "lab.test/busybox:1", "args": ["sh", "-c", script]}]}})
        };
        let serve = format!("echo hello from {to} >/index.html; exec busybox httpd -f -p 8080 -h /");
        let url = format!("http://{name}.default.svc.cluster.local./");
        let fetch = format!("until busybox timeout 5 busybox wget -qO- {url}; do busybox sleep 1; done");
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"selector": {name: "server"}, "ports": [{"port": 80, "targetPort": 8080}]}});
        self.apply(&[service, pod("server", to, serve), pod("client", from, fetch)]).await;
        let logs = || String::from_utf8(self.attempt(&format!("logs {name}-client"), "").stdout).unwrap();
        let greeted = within(SETTLING, async || {
            tokio::time::sleep(Duration::from_secs(1)).await;
            logs().contains(&format!("hello from {to}")).then_some(())
        });
        assert!(greeted.await.is_some(), "{}\n{}", logs(), self.run("get pods -A -o wide"));
    }
}
