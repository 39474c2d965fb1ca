//! A managed cluster from its example to its end, with reads that lag behind writes.

use super::shop::Shop;
use crate::{clusters::site::started, support::process::eventually};
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn on_ovh_with_signed_requests_and_a_clock_that_is_off() {
    let shop = Shop::open("ovh").await;
    shop.cloud.set("settings", json!({"clockOffset": 4000})).await;
    live(&shop).await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients"]
async fn on_eks() {
    let shop = Shop::open("eks").await;
    live(&shop).await;
}

async fn live(shop: &Shop) {
    shop.cloud.set("settings", json!({"lagSeconds": 1})).await;
    let mut manifest = shop.example();
    manifest["spec"]["manifests"] = json!([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "team"}}]);
    shop.apply(&manifest).await;
    let kubectl = shop.kubectl().await;
    assert_eq!(kubectl.ready_nodes().len(), 2);
    kubectl.run("get namespace team");
    assert_eq!(shop.service.column("clusters/demo/nodes", "health").await, json!(["ready", "ready"]));
    shop.service.put("clusters/demo", &manifest).await.expect(200);
    assert_eq!(started(&shop.reconcile().await), [""; 0]);
    shop.service.post("clusters/demo/renew-certificates", "").await.problem(422, "validationFailed");

    kubeconfigs_are_ours(shop).await;
    is_resized(shop, &mut manifest).await;
    is_replaced(shop, &mut manifest).await;
    is_upgraded(shop, &mut manifest).await;
    is_imported(shop, &mut manifest).await;
    shop.clear().await;
    let mut secrets = shop.cloud.credential[shop.cloud.name].as_object().unwrap().values();
    assert!(!secrets.any(|secret| shop.service.log().contains(secret.as_str().unwrap())));
}

async fn kubeconfigs_are_ours(shop: &Shop) {
    let issue = async |request: Value| shop.service.post("clusters/demo/kubeconfig", request).await;
    let (view, admin) =
        (issue(json!({"ttlSeconds": 5})).await.expect(200), issue(json!({"role": "admin"})).await.expect(200));
    let may =
        |reply: &Value, what| shop.kubectl_with(reply).attempt(&format!("auth can-i {what}"), "").status.success();
    assert!(may(&view, "list pods") && !may(&view, "list secrets") && may(&admin, "delete nodes"));
    assert!(shop.kubectl_with(&admin).run("auth whoami").contains("kubewright-kubeconfig-"));
    issue(json!({"revocable": false})).await.problem(422, "validationFailed");
    shop.service.delete(&format!("clusters/demo/kubeconfigs/{}", admin["id"].as_str().unwrap())).await.expect(200);
    eventually("both to end", async || (!may(&admin, "list pods") && !may(&view, "list pods")).then_some(())).await;
    assert!(!shop.kubectl().await.run("get serviceaccounts -n kube-system").contains("kubewright"));
}

async fn is_resized(shop: &Shop, manifest: &mut Value) {
    let (kubectl, plant) = (shop.kubectl().await, async |size: u32| {
        shop.cloud
            .set("plant", json!({"kind": "nodePoolSize", "resource": {"name": "apps", "desiredNodes": size}}))
            .await
    });
    let has_nodes = async |count| {
        eventually("the nodes", async || (shop.kubectl().await.ready_nodes().len() == count).then_some(())).await
    };
    shop.pool(manifest)["desired"] = 3.into();
    shop.apply(manifest).await;
    assert_eq!(kubectl.ready_nodes().len(), 3);
    shop.pool(manifest)["desired"] = 1.into();
    let refusal = shop.service.put("clusters/demo", &manifest).await.problem(409, "removalNotAllowed");
    assert_eq!(refusal["removals"], json!(["pool apps"]));
    assert!(refusal["detail"].as_str().unwrap().contains("disruption budgets"), "{refusal}");
    shop.apply(manifest).await;
    plant(2).await;
    has_nodes(2).await;
    eventually("the drift", async || (shop.drift().await == ["pool apps /desired"]).then_some(())).await;

    json_patch::merge(shop.pool(manifest), &json!({"autoscale": true, "min": 1, "max": 4}));
    shop.apply(manifest).await;
    plant(4).await;
    has_nodes(4).await;
    eventually("the size", async || (shop.read().await["status"]["pools"][0]["desired"] == 4).then_some(())).await;
    assert_eq!(shop.drift().await, [""; 0]);
    shop.pool(manifest)["max"] = 3.into();
    shop.apply(manifest).await;
    let nodes = kubectl.ready_nodes();
    assert_eq!(nodes.len(), 3);

    kubectl.run(&format!("label node {} tier=db team=theirs --overwrite", nodes[0]));
    assert_eq!(shop.drift().await, [format!("node {} /labels/tier", nodes[0])]);
    shop.reconcile().await;
    assert_eq!(
        kubectl.run(&format!("get node {} -o jsonpath={{..labels.tier}},{{..labels.team}}", nodes[0])),
        "web,theirs"
    );
}

async fn is_replaced(shop: &Shop, manifest: &mut Value) {
    let kubectl = shop.kubectl().await;
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "tenant"}, "spec": {"terminationGracePeriodSeconds": 0,
        "nodeName": kubectl.ready_nodes()[0], "containers": [{"name": "main", "image": "none"}]}});
    kubectl.apply(&[json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}}), pod]).await;
    shop.enlarge(manifest);
    kubectl.bind_local_volume("orders", &kubectl.ready_nodes()[0]).await;
    let refusal = shop.service.put("clusters/demo", &manifest).await.problem(409, "removalNotAllowed");
    assert_eq!(refusal["removals"], json!(["pool apps", "PersistentVolumeClaim/default/orders"]));
    let plan = shop.service.post("clusters/demo/plan", &manifest).await.expect(200);
    let order = ["noteService", "createPool/apps-2", "awaitPool/apps-2", "drainPool/apps", "deletePool/apps"];
    let steps = plan["steps"].as_array().unwrap();
    assert_eq!(steps.iter().map(|step| &step["id"]).collect::<Vec<_>>(), order);
    assert!(steps.windows(2).all(|pair| pair[1]["dependsOn"] == json!([pair[0]["id"]])), "{plan:#}");
    assert!(shop.apply(manifest).await.to_string().contains("evicted default/tenant"));
    assert_eq!((shop.pools().await, kubectl.ready_nodes().len()), (vec!["apps-2".into()], 3));
}

async fn is_upgraded(shop: &Shop, manifest: &mut Value) {
    for refused in ["v1.34", "v1.31", "v1.33.1"] {
        let reply = shop.service.patch("clusters/demo", json!({"spec": {"version": refused}})).await;
        assert_eq!(reply.problem(422, "validationFailed")["errors"][0]["path"], "/spec/version");
    }
    manifest["spec"]["version"] = "v1.33".into();
    shop.apply(manifest).await;
    assert_eq!(shop.read().await["status"]["version"], "v1.33");
    let versions = shop.kubectl().await.run("get nodes -o jsonpath={..kubeletVersion}");
    assert_eq!(versions.matches("v1.33.").count(), 3, "{versions}");
}

async fn is_imported(shop: &Shop, manifest: &mut Value) {
    shop.succeeded(&shop.service.post("clusters/demo/release", "").await.job_id()).await;
    let (service, writes) = (&shop.service, shop.cloud.writes().await);
    manifest["spec"]["pools"][0]["name"] = "apps-2".into();
    if shop.cloud.name == "ovh" {
        manifest["spec"]["ovh"]["clusterId"] = shop.cloud.all("clusters").await[0]["id"].take();
        service.put("clusters/demo", &manifest).await.problem(422, "validationFailed");
    } else {
        assert!(shop.failure(&shop.submit(manifest).await).await.contains("nameTaken"));
        shop.succeeded(&service.delete("clusters/demo").await.job_id()).await;
        manifest["spec"]["eks"]["name"] = "demo".into();
    }
    let mut wrong = manifest.clone();
    wrong["spec"]["version"] = "v1.34".into();
    wrong["spec"]["pools"][0][shop.cloud.name] = shop.pool(&mut shop.example()).take();
    let refusal = service.put("clusters/demo?adopt=true", &wrong).await.problem(422, "validationFailed");
    assert_eq!(refusal["errors"].as_array().unwrap().len(), 3, "{refusal:#}");
    shop.succeeded(&service.put("clusters/demo?adopt=true", &manifest).await.job_id()).await;
    shop.assert_in_sync().await;
    assert_eq!(shop.cloud.writes().await, writes);
    service.put("clusters/twin?adopt=true", json!({"spec": manifest["spec"]})).await.problem(409, "alreadyManaged");
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn on_ovh_with_oauth2_patches_are_applied_unless_the_spec_says_otherwise() {
    let shop = Shop::open("ovh").await;
    let account = json!({"clientId": "an-account", "clientSecret": "its secret+/=".replace(' ', "-")});
    shop.cloud.set("settings", json!({"oauth": account, "tokenSeconds": 4})).await;
    shop.service.put("credentials/ovh", json!({"ovh": account})).await.expect(200);
    let (mut manifest, policy) = (shop.example(), async || shop.cloud.all("clusters").await[0]["updatePolicy"].take());
    shop.apply(&manifest).await;
    assert_eq!(policy().await, "ALWAYS_UPDATE");

    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let form = "grant_type=client_credentials&scope=all&client_id=an-account&client_secret=its-secret%2B%2F%3D";
    let asking = http
        .post(shop.cloud.url.replace("/1.0", "/auth/oauth2/token"))
        .header("content-type", "application/x-www-form-urlencoded");
    let token: Value = asking.body(form).send().await.unwrap().json().await.unwrap();
    let id = shop.cloud.all("clusters").await[0]["id"].take();
    let edit =
        http.put(format!("{}/cloud/project/lab-project/kube/{}/updatePolicy", shop.cloud.url, id.as_str().unwrap()));
    let edit =
        edit.bearer_auth(token["access_token"].as_str().unwrap()).json(&json!({"updatePolicy": "MINIMAL_DOWNTIME"}));
    edit.send().await.unwrap().error_for_status().unwrap();
    shop.reconcile().await;
    assert_eq!(policy().await, "MINIMAL_DOWNTIME");
    manifest["spec"]["ovh"]["updatePolicy"] = "NEVER_UPDATE".into();
    shop.apply(&manifest).await;
    assert_eq!(policy().await, "NEVER_UPDATE");

    manifest["spec"]["ovh"]["updatePolicy"].take();
    shop.apply(&manifest).await;
    assert_eq!(policy().await, "ALWAYS_UPDATE");
    shop.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients"]
async fn on_eks_a_delete_waits_for_load_balancers_to_go_and_names_the_volumes_that_stay() {
    let shop = Shop::open("eks").await;
    shop.apply(&shop.example()).await;
    let (kubectl, finalizers) = (shop.kubectl().await, ["service.kubernetes.io/load-balancer-cleanup"]);
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "finalizers": finalizers},
        "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]}});
    let volume = json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "data"}, "spec": {
        "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "csi": {"driver": "ebs.csi.aws.com", "volumeHandle": "vol-0a"}}});
    kubectl.apply(&[service, volume]).await;
    let job = shop.service.delete("clusters/demo").await.job_id();
    let is_going = async || kubectl.get("service web")["metadata"]["deletionTimestamp"].is_string().then_some(());
    eventually("its deletion", is_going).await;
    assert_eq!(kubectl.ready_nodes().len(), 2);
    kubectl.run(r#"patch service web --type merge -p {"metadata":{"finalizers":null}}"#);
    let job = shop.succeeded(&job).await.to_string();
    assert!(job.contains("retained the volume vol-0a of PersistentVolume/data"), "{job}");
}
