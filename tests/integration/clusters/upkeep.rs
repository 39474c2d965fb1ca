//! The everyday changes to a live cluster. Its chapters share one test, since each would otherwise build it anew.

use super::site::{BACKUP_KEY, SETTLING, Site, manifest, paths, started, workload};
use crate::support::{lab::Lab, loopback::new_private_key, process::within, service::Service};
use serde_json::{Value, json};
use std::{fs, path::Path};

const SECRET: &str = "it's $(touch /tmp/run) \"hush\"";

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_live_cluster_is_changed_tended_and_backed_up() {
    let lab = Lab::up(3);
    let directory = tempfile::tempdir().unwrap();
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let site = Site::new(&lab, &service).await;

    is_built_with_extras(&site).await;
    extras_drift_and_are_pruned(&site).await;
    templates_change_and_roll_back(&site).await;
    a_budget_halts_a_rollout(&site).await;
    nodes_are_drained_and_rebooted(&site).await;
    a_changed_host_key_blocks_until_approved_or_replaced(&site).await;
    the_credential_is_rotated(&site).await;
    a_backup_opens_without_the_service(&site, directory.path()).await;

    let told = service.log() + &site.cli("job list -o json") + &site.read().await.to_string();
    assert!(!told.contains("hush") && (1..=3).all(|host| !lab.try_ssh(host, "test -e /tmp/run").status.success()));
}

fn object(kind: &str, name: &str, rest: Value) -> Value {
    let mut object = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
    json_patch::merge(&mut object, &rest);
    object
}

async fn is_built_with_extras(site: &Site<'_>) {
    let lab = site.lab;
    site.client.put("credentials/app", json!({"opaque": {"values": {"word": SECRET}}})).await.expect(201);
    lab.ssh(2, "echo theirs >/etc/motd");
    let hook = |when| json!({"when": when, "run": format!("echo {when} >>/root/hooks"), "pools": ["apps"]});
    let in_shop = json!({"namespace": "shop"});
    let mut spec = manifest(lab, &[1], &[2, 3]);
    let extras = json!({
        "files": [
            {"path": "/etc/motd", "content": "ours\n", "pools": ["apps"]},
            {"path": "/etc/app/a word", "content": "${secret:app/word}"},
        ],
        "hooks": [hook("beforeJoin"), hook("afterJoin"), hook("beforeUpgrade"), hook("afterUpgrade"), hook("beforeReset"),
            {"when": "afterJoin", "run": "echo \"$WORD\" | tee /root/word", "env": {"WORD": "${secret:app/word}"}}],
        "manifests": [
            object("ConfigMap", "prices", json!({"metadata": in_shop, "data": {"tea": "3"}})),
            object("Secret", "word", json!({"metadata": in_shop, "stringData": {"word": "${secret:app/word}"}})),
            object("Namespace", "shop", json!({})),
            object("Namespace", "default", json!({"metadata": {"labels": {"tier": "ours"}}})),
            workload(0)[0],
        ],
    });
    json_patch::merge(&mut spec["spec"], &extras);
    let job = site.apply(&spec).await;
    assert!(job.to_string().contains("[redacted]") && !job.to_string().contains("hush"), "{job:#}");
    let read = "cat /etc/motd /root/hooks /root/word '/etc/app/a word'; stat -c ' %a' /etc/app/*";
    assert_eq!(lab.ssh(2, read), format!("ours\nbeforeJoin\nafterJoin\n{SECRET}\n{SECRET} 600"));
    lab.ssh(1, "test ! -e /root/hooks && ! grep -q ours /etc/motd");
    site.await_in_sync().await;
    assert!(site.read().await["status"]["certificatesExpireAt"].is_string());
}

async fn extras_drift_and_are_pruned(site: &Site<'_>) {
    let (lab, kubectl) = (site.lab, site.kubectl("admin").await);
    kubectl.run(r#"patch -n shop configmap prices -p {"data":{"tea":"4","theirs":"yes"}}"#);
    site.client.put("credentials/app", json!({"opaque": {"values": {"word": "hush hush"}}})).await.expect(200);
    lab.ssh(3, "chmod 666 /etc/motd");
    let cluster = site.read().await;
    let files = (1..=3).map(|host| format!("host n{host} /files/~1etc~1app~1a word"));
    let rest = [
        "host n3 /files/~1etc~1motd/mode",
        "object ConfigMap/shop/prices /data/tea",
        "object Secret/shop/word /data/word",
    ];
    assert_eq!(paths(&cluster), files.chain(rest.map(String::from)).collect::<Vec<_>>());
    let actual = |item: usize| cluster["drift"]["items"][item]["actual"].clone();
    assert_eq!([0, 3, 4, 5].map(actual), ["[redacted]", "0666", "4", "[redacted]"].map(Value::from));
    site.reconcile().await;
    assert_eq!(kubectl.get("-n shop configmap prices")["data"], json!({"tea": "3", "theirs": "yes"}));
    assert_eq!(lab.ssh(1, "cat /etc/app/*"), "hush hush");

    let change = json!({"spec": {"files": null, "manifests": [workload(0)[0]]}});
    let job = site.succeeded(&site.client.patch("clusters/demo?allowRemoval=true", change).await.job_id()).await;
    let pruned: Vec<_> = started(&job).into_iter().filter_map(|id| id.strip_prefix("pruneObject/")).collect();
    assert_eq!(pruned, ["ConfigMap/shop/prices", "Secret/shop/word", "Namespace/default/shop"]);
    assert_eq!(lab.ssh(2, "cat /etc/motd; ls /etc/app"), "theirs");
    assert_eq!(site.read().await["drift"]["state"], "inSync");
}

async fn templates_change_and_roll_back(site: &Site<'_>) {
    let kubectl = site.kubectl("admin").await;
    kubectl.run("label node n2 team=theirs");
    let shape = || {
        let node = kubectl.get("node n2");
        let metadata = ["labels", "annotations", "finalizers"].map(|field| node["metadata"][field].clone());
        let taints = node["spec"]["taints"].as_array().into_iter().flatten().filter(|taint| taint["key"] == "use");
        json!([metadata, taints.collect::<Vec<_>>(), node["spec"]["unschedulable"]])
    };
    let (before, cluster) = (shape(), site.read().await);
    let mut pool = cluster["spec"]["pools"][1].clone();
    for (value, unschedulable) in [("a", true), ("b", false)] {
        pool["template"] = json!({"labels": {"tier": value}, "annotations": {"note": value}, "unschedulable": unschedulable,
            "taints": [{"key": "use", "value": value, "effect": "PreferNoSchedule"}], "finalizers": [format!("example.com/{value}")]});
        site.succeeded(&site.client.put("clusters/demo/pools/apps", &pool).await.job_id()).await;
        let now = shape();
        assert_eq!([&now[0][0]["tier"], &now[0][1]["note"], &now[1][0]["value"]], [value; 3]);
        assert_eq!((&now[0][2], now[2] == true), (&pool["template"]["finalizers"], unschedulable));
    }

    // A preview holds only while the cluster stays as it was seen.
    let earlier = json!({"spec": cluster["spec"]});
    let digest = site.client.post("clusters/demo/plan?maxAge=0", &earlier).await.expect(200)["digest"].clone();
    let digest = digest.as_str().unwrap();
    site.lab.ssh(3, "systemctl disable -q kubelet");
    site.client.put(&format!("clusters/demo?expectPlan={digest}"), &earlier).await.problem(409, "planChanged");
    site.lab.ssh(3, "systemctl enable -q kubelet");
    site.cli(&format!("rollback demo {} --expect-plan {digest}", cluster["metadata"]["generation"]));
    assert_eq!(shape(), before);
}

async fn a_budget_halts_a_rollout(site: &Site<'_>) {
    let kubectl = site.kubectl("admin").await;
    kubectl.await_workload().await;
    kubectl.apply(&workload(2)[1..]).await;
    let config = json!({"kubeletConfiguration": {"maxPods": 42}});
    let change =
        json!({"spec": {"config": config, "upgrade": {"drainTimeout": "30s"}, "endpoint": {"sans": ["api.example"]}}});
    let job = site.client.patch("clusters/demo", change).await.job_id();
    let (_, message) = site.failed(&job).await;
    assert!(message.contains("left: default/web-") && message.contains("disruption budget"), "{message}");
    let job = site.client.job(&job).await;
    assert_eq!(
        started(&job).into_iter().filter(|id| id.starts_with("drain/")).count(),
        2,
        "n1 and one worker: {job:#}"
    );
    assert_eq!(kubectl.ready_nodes(), ["n1", "n2", "n3"], "none is left cordoned");
    assert!(paths(&site.read().await).contains(&"host n3 /config/applied".to_owned()));

    kubectl.apply(&workload(0)[1..]).await;
    let job = site.patch(json!({"upgrade": {"drainTimeout": null, "maxUnavailable": 2}})).await;
    assert!(!started(&job).contains(&"upgrade/n1"), "{job:#}");
    site.await_in_sync().await;
    assert_eq!(kubectl.run("--tls-server-name api.example get nodes -o jsonpath={..capacity.pods}"), "42 42 42");
    assert!(site.lab.ssh(3, "cat /root/hooks").ends_with("afterJoin\nbeforeUpgrade\nafterUpgrade"));
}

async fn nodes_are_drained_and_rebooted(site: &Site<'_>) {
    let (lab, kubectl) = (site.lab, site.kubectl("admin").await);
    let job = site.client.post("clusters/demo/nodes/n3/reboot", "").await.job_id();
    // A lab host has no firmware to start it again.
    let is_down = within(SETTLING, async || (!lab.try_ssh(3, "true").status.success()).then_some(()));
    assert!(is_down.await.is_some(), "{:#}", site.client.job(&job).await);
    lab.stop(3);
    assert_eq!(kubectl.get("node n3")["spec"]["unschedulable"], true);
    lab.start(3);
    assert_eq!(started(&site.succeeded(&job).await).iter().filter(|id| **id == "reboot/n3").count(), 1);
    assert_eq!(kubectl.ready_nodes(), ["n1", "n2", "n3"]);

    // No reconcile lifts a cordon that a caller asked for.
    site.cli("node drain demo n2");
    site.reconcile().await;
    assert_eq!(kubectl.run("get pods --field-selector spec.nodeName=n2 -o name"), "");
    assert_eq!(kubectl.ready_nodes(), ["n1", "n3"]);
    site.cli("node uncordon demo n2");
    assert_eq!(kubectl.ready_nodes(), ["n1", "n2", "n3"]);
}

async fn a_changed_host_key_blocks_until_approved_or_replaced(site: &Site<'_>) {
    let lab = site.lab;
    let rekey = |host| {
        let script = "rm /etc/ssh/ssh_host_*; ssh-keygen -A >/dev/null; systemctl restart ssh; pkill -u ops sshd || true; \
            ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub | cut -d' ' -f2";
        lab.ssh(host, script)
    };
    let assert_blocked = async || {
        let job = site.client.post("clusters/demo/reconcile", "").await.job_id();
        assert_eq!(site.failed(&job).await.0, "hostKeyChanged");
    };
    let fingerprint = rekey(2);
    assert_blocked().await;
    let wrong = json!({"hostKey": format!("SHA256:{}", "A".repeat(43))});
    site.failed(&site.client.post("clusters/demo/nodes/n2/approve-host-key", wrong).await.job_id()).await;
    site.cli(&format!("node approve-host-key demo n2 {fingerprint}"));
    site.reconcile().await;

    lab.wipe(3);
    let fingerprint = rekey(3);
    assert_blocked().await;
    site.cli("node replace demo n3 --yes");
    assert!(site.cli("nodes demo -o json").contains(&fingerprint));
    site.reconcile().await;
    site.assert_one_healthy_cluster(&[1], &["n1", "n2", "n3"]).await;
}

async fn the_credential_is_rotated(site: &Site<'_>) {
    let (lab, keys) = (site.lab, "/home/ops/.ssh/authorized_keys");
    let old = lab.ssh(1, &format!("cut -d' ' -f2 {keys}"));
    lab.ssh(2, &format!("sed -i 's/^/from=\"{}\" /' {keys}; printf '# no line end' >>{keys}", Lab::GATEWAY));
    site.client.put_key("next", &new_private_key()).await;
    lab.stop(3);
    let job = site.client.put("clusters/demo/rotation", json!({"from": "lab", "to": "next"})).await.job_id();
    site.client.job_when(&job, SETTLING, |job| job["state"] == "waiting").await;
    let has_old = |host| lab.ssh(host, &format!("cat {keys}")).contains(&old);
    assert!(!has_old(1) && !has_old(2) && lab.ssh(2, &format!("grep ^from= {keys}")).contains("kubewright"));
    site.client.delete("clusters/demo/rotation").await.problem(409, "rotationUnfinished");

    // An action goes ahead of the job that waits.
    site.cli("node uncordon demo n2");
    assert!(site.client.job(&job).await["finishedAt"].is_null());
    lab.start(3);
    site.cli("rotate-credential demo --from lab --to next");
    assert!(!has_old(3));
    site.reconcile().await;
    site.client.delete("credentials/lab").await.expect(204);
}

async fn a_backup_opens_without_the_service(site: &Site<'_>, directory: &Path) {
    site.client.post("clusters/demo/backups", "").await.problem(409, "backupNotConfigured");
    site.patch(json!({"backup": site.backup_to("disk").await})).await;
    site.cli("backup create demo");
    let file = directory.join(format!("default/demo/{}.backup", site.backups().await[0]));
    let stored = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
    assert!(!stored.contains("PRIVATE KEY") && !stored.contains("/registry/"));
    let (key, opened) = (directory.join("key"), directory.join("opened"));
    fs::write(&key, format!("{BACKUP_KEY}\r\n")).unwrap();
    site.cli(&format!("unpack {} {} --key-file {}", file.display(), opened.display(), key.display()));
    site.lab.write(1, "/root/snapshot.db", fs::read(opened.join("snapshot.db")).unwrap());
    site.lab.ssh(
        1,
        "etcdutl snapshot restore /root/snapshot.db --data-dir /root/data; test ! -e /var/lib/kubewright/backup",
    );
}
