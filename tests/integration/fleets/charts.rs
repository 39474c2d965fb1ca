//! Real Helm, with a real HTTP repository and a real OCI registry, on a real cluster.

use crate::{
    clusters::{
        registries::{PASSWORD, start_registry},
        site::{Kubectl, SETTLING, Site, manifest, paths, started},
    },
    support::{lab::Lab, process::within, service::Service, tools},
};
use axum::{Router, extract::Request, http::StatusCode};
use serde_json::{Value, json};
use std::{fs, process::Command};
use tempfile::TempDir;

const SECRET: &str = "a-planted-value: \"$(x)\"";

/// Stock Helm, and a folder that is served as both a chart repository and a mirror of Helm's releases.
struct Repository {
    folder: TempDir,
    url: String,
}

impl Repository {
    async fn new() -> Self {
        let (folder, listener) =
            (tempfile::tempdir().unwrap(), tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
        let (root, url) = (folder.path().to_owned(), format!("http://{}", listener.local_addr().unwrap()));
        let file = async move |request: Request| {
            fs::read(root.join(&request.uri().path()[1..])).map_err(|_| StatusCode::NOT_FOUND)
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(file)).into_future());
        let repository = Self { folder, url };
        let (charts, version) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/charts"), kubewright_transport::helm::VERSION);
        repository.sh(&format!(
            "helm version --short | grep ^{version}; release=helm-{version}-linux-amd64.tar.gz; mkdir linux-amd64; cp $(command -v helm) linux-amd64; \
             tar -c linux-amd64 | gzip -1 >$release; sha256sum $release >$release.sha256sum; \
             helm package {charts}/web {charts}/bridge; helm package {charts}/web --version 1.1.0; \
             cp -r {charts}/web prying; echo '{{\"type\": \"object\"}}' >own.json; \
             echo \"{{\\\"\\$ref\\\": \\\"file://$PWD/own.json\\\"}}\" >prying/values.schema.json; helm template prying; \
             helm package prying --version 6.6.6; helm repo index ."
        ));
        repository
    }

    #[track_caller]
    fn sh(&self, script: &str) -> String {
        let (folder, tools) = (self.folder.path(), tools::find("helm", "helm/bin"));
        let mut command = Command::new("/bin/sh");
        command.env_clear().env("PATH", format!("{}:/usr/bin:/bin", tools.display())).env("HOME", folder);
        let output = command
            .env("KUBECONFIG", folder.join("config"))
            .current_dir(folder)
            .args(["-ec", script])
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn releases(&self) -> Vec<String> {
        let listed: Vec<Value> = serde_json::from_str(&self.sh("helm list -A -o json")).unwrap();
        listed.iter().map(|it| ["name", "chart", "status"].map(|field| it[field].as_str().unwrap()).join(" ")).collect()
    }
}

fn greeting(kubectl: &Kubectl, release: &str) -> String {
    kubectl.run(&format!("get configmap -n apps {release} -o jsonpath={{.data.greeting}}"))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "long; needs postgres, cluster, helm"]
async fn charts_install_upgrade_drift_roll_back_outlive_a_worker_and_go() {
    let (lab, repository) = (Lab::up(2), Repository::new().await);
    let (authority, registry) = (start_registry(&lab, 2, false), format!("{}:5000", lab.address(2)));
    let write = |name: &str, text: &str| fs::write(repository.folder.path().join(name), text).unwrap();
    write("ca.crt", &authority);
    write("password", PASSWORD);
    repository.sh(&format!(
        "helm registry login {registry} --ca-file ca.crt -u ops --password-stdin <password; \
         for version in 1.0.0 1.1.0; do helm push web-$version.tgz oci://{registry}/charts --ca-file ca.crt; done"
    ));
    let mut service = Service::start_with(&["--helm-url", &repository.url]).await;
    let mut site = Site::new(&lab, &service).await;
    service
        .put("credentials/vault", json!({"opaque": {"values": {"login": PASSWORD, "web": SECRET}}}))
        .await
        .expect(201);

    let mut spec = manifest(&lab, &[1], &[]);
    (spec["spec"]["pools"][0]["role"], spec["spec"]["network"]) = (json!("controller+worker"), json!({"cni": "none"}));
    spec["spec"]["charts"] = json!([
        {"name": "plain", "namespace": "apps", "repository": repository.url, "chart": "web", "version": "1.0.0", "ignoreFields": ["/spec/replicas"]},
        {"name": "private", "namespace": "apps", "repository": format!("oci://{registry}/charts"), "chart": "web", "version": "1.0.0",
            "ca": authority, "username": "ops", "password": "${secret:vault/login}", "values": {"password": "${secret:vault/web}", "volume": true}},
        {"name": "bridge", "namespace": "kube-system", "repository": repository.url, "chart": "bridge", "version": "1.0.0", "networkPlugin": true},
    ]);
    // Only a chart names its namespace.
    spec["spec"]["manifests"] =
        json!([{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "own", "namespace": "apps"}}]);
    let job = site.apply(&spec).await;
    let installed: Vec<_> = started(&job).into_iter().filter_map(|id| id.strip_prefix("installChart/")).collect();
    assert_eq!(installed, ["kube-system/bridge", "apps/plain", "apps/private"]);
    site.await_in_sync().await;
    let access = service.post("clusters/demo/kubeconfig", json!({"role": "admin"})).await.expect(200);
    write("config", access["kubeconfig"].as_str().unwrap());
    let kubectl = site.kubectl_with(&access);
    assert_eq!(
        repository.releases(),
        ["bridge bridge-1.0.0 deployed", "plain web-1.0.0 deployed", "private web-1.0.0 deployed"]
    );
    assert_eq!(kubectl.run("get secret -n apps private -o go-template={{.data.password|base64decode}}"), SECRET);
    assert_eq!(started(&site.reconcile().await), [""; 0]);

    for chart in 0..2 {
        json_patch::merge(
            &mut spec["spec"]["charts"][chart],
            &json!({"version": "1.1.0", "values": {"greeting": "hi"}}),
        );
    }
    site.apply(&spec).await;
    assert_eq!(repository.releases()[1..], ["plain web-1.1.0 deployed", "private web-1.1.0 deployed"]);

    // By hand: a field, an object and a secret. Then Helm itself, with other values.
    kubectl.run(r#"patch configmap -n apps plain -p {"data":{"greeting":"changed","added":"theirs"}}"#);
    kubectl.run(r#"patch secret -n apps private -p {"stringData":{"password":"by-hand"}}"#);
    kubectl.run("delete clusterrole private");
    let drifted = site.read().await;
    let expected = [
        "ClusterRole.rbac.authorization.k8s.io/default/private ",
        "ConfigMap/apps/plain /data/greeting",
        "Secret/apps/private /data/password",
    ];
    assert_eq!(paths(&drifted), expected.map(|it| format!("object {it}")));
    assert_eq!(
        [&drifted["drift"]["items"][1]["actual"], &drifted["drift"]["items"][2]["actual"]],
        ["changed", "[redacted]"]
    );
    kubectl.run("scale deployment -n apps plain --replicas 2");
    assert_eq!(started(&site.reconcile().await), ["repairChart/apps/plain", "repairChart/apps/private"]);
    assert_eq!((greeting(&kubectl, "plain"), paths(&site.read().await)), ("hi".into(), vec![]));
    assert_eq!(kubectl.run("get deployment -n apps plain -o jsonpath={.spec.replicas}"), "2");
    repository.sh("helm upgrade plain web-1.0.0.tgz -n apps --set greeting=theirs --force-conflicts");
    assert_eq!(paths(&site.read().await), ["release apps/plain /values/greeting", "release apps/plain /version"]);
    site.reconcile().await;
    assert_eq!(greeting(&kubectl, "plain"), "hi");

    // A container that has crashed counts, although it runs again.
    lab.ssh(1, "pkill -KILL -f '^busybox [h]ttpd'");
    let tells_it =
        async || site.read().await["status"].to_string().contains("has just crashed (main: Error)").then_some(());
    assert!(within(SETTLING, tells_it).await.is_some());

    // What fails is rolled back, and a chart gets neither the service's files nor its memory, nor a volume's data unasked.
    let failures = [
        (0, json!({"timeout": "10s", "values": {"greeting": "broken", "command": "exit 1"}}), "rolled back"),
        (0, json!({"version": "6.6.6"}), "permission denied"),
        (0, json!({"values": {"spin": true}}), "1 GiB of memory"),
        (0, json!({"version": "7.0.0"}), "has no version 7.0.0 of web"),
        (1, json!({"values": {"volume": false}}), "would delete PersistentVolume"),
        (1, json!({"version": "1.0.0", "username": "nobody"}), "401 Unauthorized"),
    ];
    for (chart, change, words) in failures {
        let mut wrong = spec.clone();
        json_patch::merge(&mut wrong["spec"]["charts"][chart], &change);
        let (_, message) = site.failed(&site.submit(&wrong).await).await;
        assert!(message.contains(words), "{message}");
        assert_eq!(repository.releases()[1..], ["plain web-1.1.0 deployed", "private web-1.1.0 deployed"]);
        assert_eq!(greeting(&kubectl, "plain"), "hi");
    }

    // Someone else's release is left alone until it is adopted.
    repository.sh("helm install theirs web-1.0.0.tgz -n apps --server-side=false");
    let add = |spec: &mut Value, name: &str, values: Value| {
        let chart = json!({"name": name, "namespace": "apps", "repository": repository.url, "chart": "web", "version": "1.1.0", "values": values});
        spec["spec"]["charts"].as_array_mut().unwrap().push(chart);
    };
    // The values are exactly as long as the buffer with which Helm reads them.
    let long = "x".repeat(4096 - r#"{"greeting":""}"#.len());
    add(&mut spec, "theirs", json!({"greeting": long}));
    assert_eq!(site.failed(&site.submit(&spec).await).await.0, "releaseExists");
    let pod = kubectl.run("get pods -n apps -l app=theirs -o name");
    spec["spec"]["charts"][3]["adopt"] = json!(true);
    site.apply(&spec).await;
    assert_eq!(
        (kubectl.run("get pods -n apps -l app=theirs -o name"), &*repository.releases()[3]),
        (pod, "theirs web-1.1.0 deployed")
    );

    assert_eq!(greeting(&kubectl, "theirs"), long);

    // A first install that fails is uninstalled, unless that would take what was there before.
    let mut wrong = spec.clone();
    add(&mut wrong, "broken", json!({"command": "exit 1"}));
    wrong["spec"]["charts"][4]["timeout"] = json!("5s");
    assert!(site.failed(&site.submit(&wrong).await).await.1.contains("it has been uninstalled"));
    assert_eq!(repository.releases().len(), 4);
    kubectl.run("delete secrets -n apps -l owner=helm,name=private");
    let mut wrong = spec.clone();
    json_patch::merge(&mut wrong["spec"]["charts"][1], &json!({"timeout": "5s", "values": {"command": "exit 1"}}));
    assert!(site.failed(&site.submit(&wrong).await).await.1.contains("were there before"));
    kubectl.run("get persistentvolume private");
    site.apply(&spec).await;

    add(&mut spec, "slow", json!({}));
    for (seconds, status) in [(12, "pending-install"), (13, "pending-upgrade")] {
        spec["spec"]["charts"][4]["values"] = json!({"command": format!("busybox sleep {seconds}; httpd -f -p 8080")});
        let job = site.submit(&spec).await;
        let is_pending = || repository.releases().contains(&format!("slow web-1.1.0 {status}"));
        assert!(within(SETTLING, async || is_pending().then_some(())).await.is_some());
        service.kill();
        assert!(is_pending());
        service.restart().await;
        site.client = service.clone();
        site.succeeded(&job).await;
        assert!(
            repository.releases().contains(&"slow web-1.1.0 deployed".into())
                && !repository.sh("helm history slow -n apps -o yaml").contains("status: pending")
        );
    }
    site.await_in_sync().await;
    let all = [
        service.get("jobs").await.text,
        service.get("clusters/demo/support-bundle").await.text,
        service.log(),
        job.to_string(),
        drifted.to_string(),
    ];
    assert!(all.iter().all(|text| !text.contains("a-planted-value") && !text.contains("%41")));

    let bridge = spec["spec"]["charts"][2].take();
    spec["spec"]["charts"] = json!([bridge]);
    assert_eq!(
        service.put("clusters/demo", &spec).await.problem(409, "removalNotAllowed")["removals"],
        json!(["apps/private"])
    );
    site.succeeded(&service.put("clusters/demo?allowRemoval=true", &spec).await.job_id()).await;
    assert_eq!(
        (repository.releases(), kubectl.run("get deployments,secrets -n apps -o name")),
        (vec!["bridge bridge-1.0.0 deployed".into()], String::new())
    );
    site.await_in_sync().await;
}
