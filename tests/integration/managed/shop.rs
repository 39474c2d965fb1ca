//! A vendor's test server, and a service that keeps the cluster `demo` there.

use crate::{
    clusters::site::{Kubectl, SETTLING, Site, paths},
    support::{cloud::Cloud, lab::Lab, service::Service},
};
use serde_json::{Value, json};

pub struct Shop {
    pub service: Service,
    pub cloud: Cloud,
    pub lab: Lab,
}

impl Shop {
    pub async fn open(name: &'static str) -> Self {
        let lab = Lab::up(0);
        let cloud = Cloud::start(name).await;
        Self { service: cloud.service(&["--cloud-timeout", "3s"]).await, cloud, lab }
    }

    pub fn example(&self) -> Value {
        super::example(self.cloud.name)
    }

    /// The first pool's own settings.
    pub fn pool<'a>(&self, manifest: &'a mut Value) -> &'a mut Value {
        &mut manifest["spec"]["pools"][0][self.cloud.name]
    }

    pub fn enlarge(&self, manifest: &mut Value) {
        match self.cloud.name {
            "ovh" => self.pool(manifest)["flavor"] = "b3-16".into(),
            _ => self.pool(manifest)["instanceTypes"] = json!(["m6i.large"]),
        }
    }

    pub async fn submit(&self, manifest: &Value) -> String {
        self.service.put("clusters/demo?allowRemoval=true", manifest).await.job_id()
    }

    pub async fn succeeded(&self, job: &str) -> Value {
        let job = self.service.finished_job(job, SETTLING).await;
        assert_eq!(job["state"], "succeeded", "{job:#}");
        job
    }

    /// The job's code and message.
    pub async fn failure(&self, job: &str) -> String {
        let job = self.service.finished_job(job, SETTLING).await;
        assert_eq!(job["state"], "failed", "{job:#}");
        job["error"].to_string()
    }

    /// It is then ready, and in sync.
    pub async fn apply(&self, manifest: &Value) -> Value {
        let job = self.succeeded(&self.submit(manifest).await).await;
        self.assert_in_sync().await;
        job
    }

    pub async fn reconcile(&self) -> Value {
        let job = self.succeeded(&self.service.post("clusters/demo/reconcile", "").await.job_id()).await;
        self.assert_in_sync().await;
        job
    }

    pub async fn assert_in_sync(&self) {
        let cluster = self.read().await;
        assert_eq!(
            (&cluster["drift"]["state"], &cluster["status"]["phase"]),
            (&json!("inSync"), &json!("ready")),
            "{cluster:#}"
        );
    }

    pub async fn read(&self) -> Value {
        self.service.get("clusters/demo?maxAge=0").await.expect(200)
    }

    pub async fn drift(&self) -> Vec<String> {
        paths(&self.read().await)
    }

    /// With the test server's own kubeconfig.
    pub async fn kubectl(&self) -> Kubectl {
        self.kubectl_with(&self.cloud.read("kubeconfig").await)
    }

    pub fn kubectl_with(&self, reply: &Value) -> Kubectl {
        Site { lab: &self.lab, client: self.service.clone() }.kubectl_with(reply)
    }

    /// Sorted.
    pub async fn pools(&self) -> Vec<String> {
        let name = |pool: &Value| pool["name"].as_str().or(pool["nodegroupName"].as_str()).unwrap().to_owned();
        let mut names: Vec<_> = self.cloud.all("nodePools").await.iter().map(name).collect();
        names.sort();
        names
    }

    pub async fn clear(&self) {
        self.succeeded(&self.service.delete("clusters/demo").await.job_id()).await;
        assert_eq!((self.cloud.all("clusters").await, self.cloud.all("nodePools").await), (vec![], vec![]));
        self.cloud.assert_no_violations().await;
    }
}
