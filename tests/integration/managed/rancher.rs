//! Rancher's real CRD on a real API server, and a stand-in for its controllers.

use super::{example, shop::Shop};
use crate::{
    clusters::site::{Kubectl, Site, manifest, started},
    support::{cloud::Cloud, grpcurl::Grpcurl, lab::Lab, process::eventually, service::Service},
};
use serde_json::{Value, json};

const CLUSTER_AGENT: &str = "deployment cattle-cluster-agent -n cattle-system";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn pod(kubectl: &Kubectl, workload: &str) -> Value {
    kubectl.get(workload)["spec"]["template"]["spec"].take()
}

async fn plant(cloud: &Cloud, kind: &str) -> (Value, String) {
    let mut planted = cloud.set("plant", json!({"kind": "cluster", "resource": {"type": kind}})).await;
    let mut manifest = example("attached");
    manifest["spec"]["rancher"]["clusterId"] = planted["id"].take();
    (manifest, planted["owner"].as_str().unwrap().into())
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn the_agents_of_each_kind_of_cluster_are_customized_changed_repaired_and_restored() {
    let shop = Shop::open("rancher").await;
    let kubectl = shop.kubectl().await;
    for kind in ["rke", "rke2", "k3s", "eks"] {
        shop.cloud.set("settings", json!({"fleetStatefulSet": kind == "k3s"})).await;
        let fleet =
            format!("{} fleet-agent -n cattle-fleet-system", if kind == "k3s" { "statefulset" } else { "deployment" });
        let (example, owner) = plant(&shop.cloud, kind).await;
        let owner =
            || serde_json::from_str::<Value>(&kubectl.run(&format!("get --raw {owner}"))).unwrap()["spec"].take();
        let state = || (owner(), pod(&kubectl, CLUSTER_AGENT), pod(&kubectl, &fleet));
        let (plain, mut bare) = (state(), example.clone());
        json_patch::merge(&mut bare["spec"]["rancher"], &json!({"clusterAgent": null, "fleetAgent": null}));
        shop.apply(&bare).await;
        assert_eq!(state(), plain);

        shop.apply(&example).await;
        let (spec, agent, fleet_agent) = state();
        assert!(spec["clusterAgentDeploymentCustomization"]["schedulingCustomization"].is_object());
        assert_eq!(agent["containers"][0]["resources"], json!({"requests": {"cpu": "500m", "memory": "1Gi"}}));
        assert_eq!(agent["tolerations"][2]["key"], "dedicated");
        assert_eq!(fleet_agent["affinity"], example["spec"]["rancher"]["fleetAgent"]["overrideAffinity"]);
        let customized = state();

        let apart = json!({"podAntiAffinity": {REQUIRED: [{"topologyKey": "zone", "labelSelector": {}}]}});
        let patch = json!({"spec": {"rancher": {
            "clusterAgent": {"overrideAffinity": {}, "appendTolerations": null},
            "fleetAgent": {"overrideAffinityJson": format!("{apart:#}")},
        }}});
        shop.succeeded(&shop.service.patch("clusters/demo", patch).await.job_id()).await;
        shop.assert_in_sync().await;
        let (_, agent, fleet_agent) = state();
        assert_eq!(
            (&agent["affinity"], &agent["tolerations"], &fleet_agent["affinity"]),
            (&json!({}), &plain.1["tolerations"], &apart)
        );

        shop.apply(&bare).await;
        assert_eq!(state(), plain);
        shop.apply(&example).await;
        assert_eq!(state(), customized);

        kubectl.run(&format!(r#"patch {CLUSTER_AGENT} -p {{"spec":{{"template":{{"spec":{{"tolerations":[]}}}}}}}}"#));
        kubectl.run(&format!(r#"patch {fleet} -p {{"spec":{{"template":{{"spec":{{"affinity":null}}}}}}}}"#));
        assert_eq!(shop.drift().await, ["agent clusterAgent /tolerations/dedicated", "agent fleetAgent /affinity"]);
        assert_eq!(started(&shop.reconcile().await).len(), 2);
        assert_eq!(pod(&kubectl, &fleet), customized.2);

        shop.succeeded(&shop.service.delete("clusters/demo").await.job_id()).await;
        assert_eq!(state(), plain);
    }
    shop.cloud.assert_no_violations().await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, grpcurl, test-data"]
async fn an_edit_in_rancher_is_drift_and_grpc_tells_an_empty_affinity_from_none() {
    let (shop, grpcurl) = (Shop::open("rancher").await, Grpcurl::find());
    let ((mut manifest, _), kubectl) = (plant(&shop.cloud, "rke2").await, shop.kubectl().await);
    let id = manifest["spec"]["rancher"]["clusterId"].clone();
    manifest["spec"]["rancher"]["clusterAgent"]["overrideResourceRequirements"]["requests"]["cpu"] = "lots".into();
    let refusal = shop.service.put("clusters/demo", &manifest).await.problem(422, "validationFailed");
    assert_eq!(refusal["errors"][0]["path"], "/spec/rancher/clusterAgent/overrideResourceRequirements/requests/cpu");
    shop.service.get("clusters/demo").await.expect(404);

    for agent in [json!({"overrideAffinity": {}}), json!({"overrideResourceRequirements": {"limits": {"cpu": "1"}}})] {
        let spec = json!({"distribution": "DISTRIBUTION_ATTACHED", "rancher": {"credential": "rancher", "clusterId": id, "clusterAgent": agent}});
        let reply = grpcurl
            .call(&shop.service, "PutCluster", json!({"project": "default", "name": "demo", "body": {"spec": spec}}))
            .await;
        assert_eq!(reply["cluster"]["spec"]["rancher"]["clusterAgent"], agent);
        shop.succeeded(reply["cluster"]["status"]["jobId"].as_str().unwrap()).await;
        assert_eq!(pod(&kubectl, CLUSTER_AGENT)["affinity"] == json!({}), agent["overrideAffinity"].is_object());
    }

    let edit = r#"{"spec":{"clusterAgentDeploymentCustomization":{"overrideAffinity":{}}}}"#;
    kubectl.run(&format!("patch clusters.provisioning.cattle.io planted-rke2 -n fleet-default --type merge -p {edit}"));
    assert_eq!(shop.drift().await, [format!("rancher {} /clusterAgent/overrideAffinity", id.as_str().unwrap())]);
    shop.cloud.set("faults", json!([{"mode": "lostReply", "nth": 1}])).await;
    shop.reconcile().await;

    let elsewhere = json!({"spec": {"rancher": {"clusterId": "c-m-absent00"}}});
    assert!(
        shop.failure(&shop.service.patch("clusters/demo", elsewhere).await.job_id())
            .await
            .contains("rancherClusterMissing")
    );
    assert!(pod(&kubectl, CLUSTER_AGENT)["containers"][0]["resources"]["limits"].is_null());
    shop.cloud.assert_no_violations().await;
}

/// `demo` is running, and `kubeconfig` is an admin's.
async fn is_registered_and_deregistered(site: &Site<'_>, rancher: &Cloud, kubeconfig: &Value) {
    let (service, kubectl) = (&site.client, site.kubectl_with(kubeconfig));
    let nodes = kubectl.ready_nodes();
    service.put("credentials/rancher", &rancher.credential).await.expect(201);
    rancher.set("plant", json!({"kind": "downstream", "resource": {"kubeconfig": kubeconfig["kubeconfig"]}})).await;
    let mut link = example("attached")["spec"]["rancher"].take();
    link["clusterId"].take();
    rancher.set("faults", json!([{"mode": "lostReply", "nth": 1}])).await;
    let job = site.patch(json!({"rancher": link})).await;
    assert!(!job.to_string().contains("/v3/import/"));
    assert_eq!(site.read().await["drift"]["state"], "inSync");
    assert!(pod(&kubectl, CLUSTER_AGENT)["tolerations"].to_string().contains("dedicated"));
    assert_eq!(rancher.all("clusters").await.len(), 1);
    for (key, copies) in [("later", false), ("earlier", true)] {
        rancher.set("settings", json!({"copiesToImported": copies})).await;
        let agent = json!({"appendTolerations": [{"key": key, "operator": "Exists"}]});
        site.patch(json!({"rancher": {"clusterAgent": agent, "fleetAgent": agent}})).await;
        let spec = rancher.all("managementClusters").await[0]["spec"].take();
        for field in ["clusterAgentDeploymentCustomization", "fleetAgentDeploymentCustomization"] {
            assert_eq!(spec[field]["appendTolerations"][0]["key"], key);
        }
    }

    let annotation = "rancher.io/imported-cluster-version-management";
    let management = site.kubectl_with(&rancher.read("kubeconfig").await);
    management
        .run(&format!("annotate clusters.provisioning.cattle.io demo -n fleet-default {annotation}=true --overwrite"));
    let may_upgrade =
        async || rancher.all("managementClusters").await[0]["metadata"]["annotations"][annotation] != "false";
    eventually("Rancher to copy it", async || may_upgrade().await.then_some(())).await;
    assert_eq!(site.read().await["drift"]["items"][0]["path"], "/versionManagement");
    kubectl.run(&format!("delete {CLUSTER_AGENT}"));
    site.reconcile().await;
    assert!(!may_upgrade().await && pod(&kubectl, CLUSTER_AGENT).is_object());

    service.delete("credentials/rancher").await.problem(409, "credentialInUse");
    site.patch(json!({"rancher": null})).await;
    assert_eq!(rancher.all("clusters").await, [Value::Null; 0]);
    assert!(!kubectl.run("get deployments,clusterrolebindings -A").contains("cattle-"));
    assert_eq!(kubectl.ready_nodes(), nodes);

    site.patch(json!({"rancher": {"credential": "rancher"}})).await;
    assert_eq!(rancher.all("clusters").await.len(), 1);
    site.succeeded(&service.delete("clusters/demo").await.job_id()).await;
    assert_eq!(rancher.all("clusters").await, [Value::Null; 0]);
    service.delete("credentials/rancher").await.expect(204);
    rancher.assert_no_violations().await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn a_managed_cluster_is_registered_and_deregistered() {
    let (shop, rancher) = (Shop::open("ovh").await, Cloud::start("rancher").await);
    shop.apply(&shop.example()).await;
    let site = Site { lab: &shop.lab, client: shop.service.clone() };
    is_registered_and_deregistered(&site, &rancher, &shop.cloud.read("kubeconfig").await).await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn a_stale_agent_is_replaced_and_a_cluster_id_is_taken_only_if_it_is_the_clusters_own() {
    let (shop, rancher) = (Shop::open("ovh").await, Cloud::start("rancher").await);
    let (mut manifest, other) = (shop.example(), plant(&rancher, "k3s").await.0["spec"]["rancher"].take());
    shop.apply(&manifest).await;
    shop.service.put("credentials/rancher", &rancher.credential).await.expect(201);
    manifest["spec"]["rancher"] = other;
    assert!(shop.failure(&shop.submit(&manifest).await).await.contains("rancherClusterMismatch"));
    assert_eq!(rancher.writes().await, [""; 0]);

    let downstream = json!({"kind": "downstream", "resource": shop.cloud.read("kubeconfig").await});
    manifest["spec"]["rancher"] = json!({"credential": "rancher"});
    let rebuild = async || {
        rancher.set("reset", json!({})).await;
        rancher.set("plant", downstream.clone()).await;
    };
    rebuild().await;
    shop.apply(&manifest).await;
    rebuild().await;
    shop.reconcile().await;
    let registered = rancher.all("clusters").await;
    manifest["spec"]["rancher"]["clusterId"] = registered[0]["status"]["clusterName"].clone();
    shop.apply(&manifest).await;
    assert_eq!(rancher.all("clusters").await[0]["metadata"]["uid"], registered[0]["metadata"]["uid"]);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, managed-clients, test-data"]
async fn a_kubeadm_cluster_is_registered_and_deregistered() {
    let (lab, rancher) = (Lab::up(1), Cloud::start("rancher").await);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    site.apply(&manifest(&lab, &[1], &[])).await;
    let kubeconfig = service.post("clusters/demo/kubeconfig", json!({"role": "admin"})).await.expect(200);
    is_registered_and_deregistered(&site, &rancher, &kubeconfig).await;
}
