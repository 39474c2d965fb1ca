//! Settings and files are held to what is in force, and are tried before they can do harm.

use super::site::{JOB_LIMIT, Site, manifest, paths, started, workload};
use crate::support::{lab::Lab, service::Service};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const POLICY: &str = "/etc/audit/policy.yaml";

fn api_flag(name: &str, value: &str) -> Value {
    json!({"clusterConfiguration": {"apiServer": {"extraArgs": [{"name": name, "value": value}]}}})
}

async fn built<'a>(lab: &'a Lab, service: &Service, controllers: &[usize], workers: &[usize], more: Value) -> Site<'a> {
    let (site, mut spec) = (Site::new(lab, service).await, manifest(lab, controllers, workers));
    json_patch::merge(&mut spec["spec"], &more);
    site.apply(spec).await;
    site
}

/// Changes the config, and asks the controllers in turn until the job has failed. Gives it, and the longest outage.
async fn fail_with(site: &Site<'_>, config: Value, controllers: &[usize], words: &str) -> (Value, Duration) {
    let kubectl = site.kubectl("admin").await;
    let serves = |host: &usize| {
        let question =
            format!("--server https://{}:6443 --request-timeout 5s get --raw /readyz", site.lab.address(*host));
        kubectl.attempt(&question, "").status.success()
    };
    let id = site.client.patch("clusters/demo", json!({"spec": {"config": config}})).await.job_id();
    let (began, mut down_since, mut outage) = (Instant::now(), None, Duration::ZERO);
    while site.client.job(&id).await["finishedAt"].is_null() || down_since.is_some() {
        let asked_at = Instant::now();
        let is_served = controllers.iter().any(serves);
        outage = outage.max(down_since.map_or(Duration::ZERO, |since: Instant| since.elapsed()));
        down_since = if is_served { None } else { down_since.or(Some(asked_at)) };
        assert!(
            began.elapsed() < JOB_LIMIT && outage < Duration::from_secs(200),
            "the API has been down for {outage:?}"
        );
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let ((_, message), job) = (site.failed(&id).await, site.client.job(&id).await);
    println!("note: failed after {:.0?}, with {outage:.0?} of outage: {message}", began.elapsed());
    assert!(message.contains(words), "{job:#}");
    assert!(started(&job).iter().filter(|id| id.starts_with("upgrade/")).count() <= 1, "{job:#}");
    (job, outage)
}

/// Taking a failed change out of the spec again restarts nothing.
async fn take_back(site: &Site<'_>) {
    let job = site.patch(json!({"config": null})).await;
    assert!(started(&job).iter().all(|id| !id.starts_with("upgrade/") && !id.starts_with("drain/")), "{job:#}");
    site.await_in_sync().await;
}

async fn bad_api_flags_are_refused_or_taken_back(controllers: &[usize]) -> Duration {
    let (lab, service) = (Lab::up(controllers.len()), Service::start().await);
    let site = built(&lab, &service, controllers, &[], json!({})).await;
    let (job, outage) =
        fail_with(&site, api_flag("audit-log-maxagee", "7"), controllers, "unknown flag: --audit-log-maxagee").await;
    assert_eq!((started(&job), outage), (vec!["checkSettings/n1"], Duration::ZERO));
    // Only a start shows that the file is not there.
    let (_, outage) =
        fail_with(&site, api_flag("audit-policy-file", "/nowhere"), controllers, "/nowhere: no such file").await;
    assert!(
        !site.kubectl("admin").await.run("get -n kube-system configmap kubeadm-config -o yaml").contains("nowhere")
    );
    take_back(&site).await;
    outage
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_bad_api_flag_costs_one_controller_less_than_a_minute() {
    assert!(bad_api_flags_are_refused_or_taken_back(&[1]).await < Duration::from_secs(60));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_bad_api_flag_costs_three_controllers_no_outage() {
    assert_eq!(bad_api_flags_are_refused_or_taken_back(&[1, 2, 3]).await, Duration::ZERO);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_misspelt_kubelet_field_is_refused_before_any_drain() {
    let (lab, service) = (Lab::up(1), Service::start().await);
    let site = built(&lab, &service, &[1], &[], json!({})).await;
    let (job, _) = fail_with(&site, json!({"kubeletConfiguration": {"maxPodz": 42}}), &[1], "maxPodz").await;
    assert_eq!(started(&job), ["checkSettings/n1"]);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_value_that_stops_the_kubelet_or_kube_proxy_is_taken_back() {
    let (lab, service) = (Lab::up(1), Service::start().await);
    let site = built(&lab, &service, &[1], &[], json!({})).await;
    let config = json!({"kubeletConfiguration": {"imageGCHighThresholdPercent": 10, "imageGCLowThresholdPercent": 90}});
    let (job, _) = fail_with(&site, config, &[1], "imageGCLowThresholdPercent").await;
    assert!(job["steps"].to_string().contains("The log of kubelet ends"), "{job:#}");
    lab.ssh(1, "systemctl is-active kubelet && ! grep 'imageGCLowThresholdPercent: 90' /var/lib/kubelet/config.yaml");
    assert_eq!(site.kubectl("admin").await.ready_nodes(), ["n1"]);
    take_back(&site).await;
    fail_with(&site, json!({"kubeProxyConfiguration": {"mode": "iptabels"}}), &[1], "iptabels").await;
    take_back(&site).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn an_edit_of_the_stored_config_is_drift_and_reaches_no_new_node() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let config = json!({"kubeletConfiguration": {"maxPods": 42}});
    let site = built(&lab, &service, &[1], &[], json!({"config": config})).await;
    let kubectl = site.kubectl("admin").await;
    let edited =
        kubectl.run("get -n kube-system configmap kubelet-config -o yaml").replace("maxPods: 42", "maxPods: 7");
    assert!(kubectl.attempt("replace -f -", &edited).status.success());
    assert_eq!(paths(&site.read().await), ["object ConfigMap/kube-system/kubelet-config /data/kubelet/maxPods"]);
    site.patch(json!({"pools": manifest(&lab, &[1], &[2])["spec"]["pools"]})).await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..capacity.pods}"), "42 42");

    // The file is as it should be again, and the kubelet still runs with the edit.
    let edit =
        |from, to| lab.ssh(2, &format!("sed -i 's/maxPods: {from}/maxPods: {to}/' /var/lib/kubelet/config.yaml"));
    edit(42, 9);
    lab.ssh(2, "systemctl restart kubelet; until curl -sf localhost:10248/healthz; do sleep 1; done");
    let items = site.read().await["drift"]["items"].clone();
    assert!(
        items.to_string().contains(": maxPods: 42\",\"+") && items.to_string().contains(": maxPods: 9\"]"),
        "{items:#}"
    );
    edit(9, 42);
    assert_eq!(paths(&site.read().await), ["host n2 /config/kubelet/maxPods"]);
    site.reconcile().await;
    site.await_in_sync().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_changed_file_restarts_what_reads_it_and_one_that_breaks_it_is_taken_back() {
    let (lab, service) = (Lab::up(1), Service::start().await);
    let files = |level: &str| {
        let policy = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy",
            "rules": [{"level": level, "resources": [{"group": "", "resources": ["limitranges"]}]}]});
        json!([{"path": POLICY, "content": format!("{policy:#}\n")}])
    };
    let config = json!({"clusterConfiguration": {"apiServer": {
        "extraArgs": [{"name": "audit-policy-file", "value": POLICY}, {"name": "audit-log-path", "value": "/etc/audit/log"}],
        "extraVolumes": [{"name": "audit", "hostPath": "/etc/audit", "mountPath": "/etc/audit"}]}}});
    let site = built(&lab, &service, &[1], &[], json!({"config": config, "files": files("None")})).await;
    let job = site.patch(json!({"files": files("Metadata")})).await;
    site.kubectl("admin").await.run("get limitranges");
    lab.ssh(1, "grep -q limitranges /etc/audit/log");
    assert!(started(&job).contains(&"restart/n1"), "{job:#}");

    let job = service.patch("clusters/demo", json!({"spec": {"files": files("Metadat")}})).await.job_id();
    let (_, message) = site.failed(&job).await;
    assert!(message.contains("taken back") && message.contains("Metadat\\\""), "{message}");
    let lines = site.read().await["drift"]["items"][0]["lines"].to_string();
    assert!(lines.contains(r#"\"Metadat\""#) && lines.contains(r#"\"Metadata\""#), "{lines}");

    let banner = json!({"path": "/etc/ssh/sshd_config.d/quiet.conf", "content": "PrintMotd no\n", "restart": ["ssh"]});
    let processes = || ["systemctl show -p MainPID ssh", "pidof kube-apiserver"].map(|it| lab.ssh(1, it));
    let before = processes();
    site.patch(json!({"files": [files("Metadata")[0], banner]})).await;
    assert!(processes()[0] != before[0] && processes()[1] == before[1], "{before:?}");
    site.await_in_sync().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_corefile_is_tried_and_one_that_stops_coredns_is_taken_back() {
    let (lab, service) = (Lab::up(1), Service::start().await);
    let config =
        json!({"kubeletConfiguration": {"logging": {}}, "clusterConfiguration": {"apiServer": {}, "etcd": {}}});
    let site = built(&lab, &service, &[1], &[], json!({"config": config})).await;
    let kubectl = site.kubectl("admin").await;
    let corefile = || kubectl.get("-n kube-system configmap coredns")["data"]["Corefile"].as_str().unwrap().to_owned();
    let installed = corefile();
    let with = |plugin: &str| {
        let text = installed.replace("    errors\n", &format!("    errors\n    {plugin}\n"));
        json!({"manifests": [{"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": "coredns", "namespace": "kube-system"}, "data": {"Corefile": text}}]})
    };
    let job = service.patch("clusters/demo", json!({"spec": with("logg")})).await.job_id();
    let (_, message) = site.failed(&job).await;
    assert!(message.contains("taken back") && message.contains("Unknown directive 'logg'"), "{message}");
    assert_eq!(corefile(), installed);
    kubectl.run("-n kube-system rollout status deployment coredns");
    let cluster = site.read().await;
    assert_eq!(paths(&cluster), ["object ConfigMap/kube-system/coredns /data/Corefile"]);
    assert_eq!(cluster["drift"]["items"][0]["repair"], "disruptive");

    site.patch(with("log")).await;
    kubectl.run("-n kube-system rollout status deployment coredns");
    site.await_in_sync().await;
    assert!(kubectl.run("-n kube-system logs -l k8s-app=kube-dns").contains("kubernetes.default.svc"));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_preview_lists_every_drain_and_wipe_of_its_job_and_an_upgrade_can_be_withdrawn() {
    let (lab, service) = (Lab::up(3), Service::start().await);
    let site = built(&lab, &service, &[1], &[2, 3], json!({})).await;
    let harmful = |steps: &Value| -> Vec<Value> {
        let steps = steps.as_array().unwrap().iter();
        steps.filter(|it| it["disruptive"] == true && it["state"] != "skipped").map(|it| it["id"].clone()).collect()
    };
    let mut spec = manifest(&lab, &[1], &[2]);
    spec["spec"]["config"] = json!({"kubeletConfiguration": {"maxPods": 42}});
    spec["spec"]["upgrade"] = json!({"drainTimeout": "10s"});
    let plan = service.post("clusters/demo/plan", &spec).await.expect(200);
    assert!(harmful(&plan["steps"]).contains(&json!("drain/n2")), "{plan:#}");
    let agreed = format!("clusters/demo?allowRemoval=true&expectPlan={}", plan["digest"].as_str().unwrap());
    let job = site.succeeded(&service.put(&agreed, &spec).await.job_id()).await;
    assert_eq!(harmful(&job["steps"]), harmful(&plan["steps"]));

    // A budget keeps the first controller from its turn.
    let (kubectl, mut objects) = (site.kubectl("admin").await, workload(2));
    objects[0]["spec"]["template"]["spec"]["nodeName"] = json!("n1");
    kubectl.apply(&objects).await;
    kubectl.await_workload().await;
    site.failed(&service.patch("clusters/demo", json!({"spec": {"version": "v1.33.4"}})).await.job_id()).await;
    assert!(started(&site.patch(json!({"version": "v1.32.3"})).await).contains(&"withdrawUpgrade"));
    site.assert_one_healthy_cluster(&[1], &["n1", "n2"]).await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..kubeletVersion}"), "v1.32.3 v1.32.3");
}
