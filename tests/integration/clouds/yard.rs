//! A cloud whose machines never boot, and a service that builds the cluster `demo` there as far as it can.

use crate::{
    clusters::site::SETTLING,
    support::{cloud::Cloud, loopback::new_private_key, service::Service},
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct Yard {
    pub service: Service,
    pub cloud: Cloud,
    /// What the cloud held at first.
    pub bare: Value,
}

impl Yard {
    pub async fn open(name: &'static str, flags: &[&str]) -> Self {
        let cloud = Cloud::start(name).await;
        let service = cloud.service(flags).await;
        service.put_key("deploy", &new_private_key()).await;
        Self { bare: cloud.read("state").await, service, cloud }
    }

    pub fn example(&self, changes: Value) -> Value {
        super::example(self.cloud.name, &changes)
    }

    pub async fn submit(&self, manifest: &Value) -> String {
        self.service.put("clusters/demo?allowRemoval=true", manifest).await.job_id()
    }

    /// Until nothing is left to do but to wait for the machines' first boot. The job is then cancelled.
    pub async fn settle(&self, job: &str) -> Value {
        let is_waiting = |job: &Value| {
            let open = job["steps"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["state"] == "running" || it["state"] == "pending");
            open.map(|step| &step["action"]).eq([&json!("awaitServers")])
        };
        let seen = self.service.job_when(job, SETTLING, |job| job["finishedAt"].is_string() || is_waiting(job)).await;
        assert_eq!(seen["state"], "running", "{seen:#}");
        self.service.post(&format!("jobs/{job}/cancel"), "").await;
        self.service.finished_job(job, SETTLING).await
    }

    pub async fn reconcile(&self) -> Value {
        self.settle(&self.service.post("clusters/demo/reconcile", "").await.job_id()).await
    }

    pub async fn build(&self, manifest: &Value) {
        self.settle(&self.submit(manifest).await).await;
    }

    /// The job's message.
    pub async fn failure(&self, job: &str) -> String {
        let job = self.service.finished_job(job, SETTLING).await;
        assert_eq!(job["state"], "failed", "{job:#}");
        job["error"]["message"].as_str().unwrap().into()
    }

    /// The cloud's words about a manifest, which both its preview and its job must give.
    pub async fn refusal(&self, manifest: &Value) -> String {
        let plan = self.service.post("clusters/demo/plan", manifest).await.expect(200);
        let blocker = plan["blockers"].as_array().unwrap().iter().find(|it| it["code"] == "cloudRefused");
        let blocker = blocker.filter(|it| it["terminal"] == true).unwrap_or_else(|| panic!("{plan:#}"));
        let message = self.failure(&self.submit(manifest).await).await;
        assert!(message.contains(blocker["message"].as_str().unwrap()), "{message}\n{blocker}");
        message
    }

    pub async fn read(&self) -> Value {
        self.service.get("clusters/demo?maxAge=0").await.expect(200)
    }

    pub async fn delete(&self) -> Value {
        let job = self.service.finished_job(&self.service.delete("clusters/demo").await.job_id(), SETTLING).await;
        assert_eq!(job["state"], "succeeded", "{job:#}");
        job
    }

    pub async fn clear(&self) {
        self.delete().await;
        assert_eq!(self.cloud.read("state").await, self.bare);
        self.cloud.assert_no_violations().await;
    }

    /// How many there are of each kind.
    pub async fn census(&self) -> BTreeMap<String, usize> {
        let state = self.cloud.read("state").await;
        let counts = state.as_object().unwrap().iter().map(|(kind, all)| (kind.clone(), all.as_array().unwrap().len()));
        counts.filter(|(_, count)| *count > 0).collect()
    }
}
