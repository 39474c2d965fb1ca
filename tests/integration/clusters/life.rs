//! The life of the example cluster. Its chapters share one test, since each would otherwise build the cluster anew.

use super::site::{EXAMPLE, Site, paths, started};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;
use std::time::{Duration, Instant};

const NODES: [&str; 5] = ["n1", "n2", "n3", "n4", "n5"];

#[tokio::test]
#[ignore = "needs postgres, cluster"]
async fn the_example_cluster_is_built_repaired_and_built_again() {
    let lab = Lab::up(5);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;

    is_built(&site).await;
    kubeconfigs_have_their_role(&site).await;
    applying_it_again_writes_nothing(&site).await;
    super::support::logs_and_the_bundle_hold_no_secret(&site).await;
    tampering_shows_and_is_repaired(&site).await;
    dropping_a_host_needs_consent(&site).await;
    dropping_a_namespace_needs_consent(&site).await;
    a_taint_that_evicts_is_disruptive(&site).await;
    outlives_its_first_controller(&site).await;

    site.delete().await;
    for host in 1..=5 {
        assert_eq!(lab.ssh(host, LEFT_BEHIND), "", "on n{host}");
    }
    is_built(&site).await;
    let log = service.log();
    assert!(!log.contains("PRIVATE KEY") && !log.contains("client-key-data"));
}

const LEFT_BEHIND: &str = "ls -d /etc/kubernetes /etc/kubewright /var/lib/etcd/* /var/lib/kubelet/* /etc/cni/net.d/* \
    /usr/local/bin/kube* /var/lib/kubewright/claim 2>/dev/null || true; ctr -n k8s.io containers list -q; \
    { iptables-save; ip route; ip link; cat /etc/hosts; } | grep -i -e kube -e 10.244 || true";

pub async fn is_built(site: &Site<'_>) {
    let job = site.apply(EXAMPLE).await;
    let initialize = job["steps"].as_array().unwrap().iter().find(|step| step["id"] == "initialize/n1").unwrap();
    assert!(initialize["durationMs"].as_i64() > Some(0) && initialize["output"].as_str().unwrap().contains("[addons]"));
    let is_join_token =
        |word: &&str| word.split_once('.').is_some_and(|(id, secret)| (id.len(), secret.len()) == (6, 16));
    let told = job.to_string();
    assert_eq!(
        told.split(|c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit() && c != '.').find(is_join_token),
        None
    );
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.ready_nodes(), NODES);
    let taint = json!([{"key": "dedicated", "value": "web", "effect": "PreferNoSchedule"}]);
    assert_eq!(kubectl.get("node n4")["spec"]["taints"], taint);
    kubectl.assert_service_is_reached("first", "n4", "n5").await;
    assert_eq!(kubectl.run("get secrets -n kube-system -o name"), "", "join tokens are revoked");
    site.assert_one_healthy_cluster(&[1, 2, 3], &NODES).await;
}

async fn kubeconfigs_have_their_role(site: &Site<'_>) {
    let questions = ["list pods", "create pods", "delete nodes"];
    for (role, allowed) in [("view", 1), ("edit", 2), ("admin", 3)] {
        let kubectl = site.kubectl(role).await;
        let answers = questions.map(|question| kubectl.attempt(&format!("auth can-i {question}"), "").status.success());
        assert_eq!(answers, [0, 1, 2].map(|position| position < allowed), "{role}");
    }
}

async fn applying_it_again_writes_nothing(site: &Site<'_>) {
    let lab = site.lab;
    let written = "find /etc /usr/local /opt /var/lib/kubewright /run/kubewright -cnewer /root/mark; \
        systemctl show -p MainPID containerd kubelet";
    let before: Vec<_> = (1..=5).map(|host| lab.ssh(host, &format!("touch /root/mark; {written}"))).collect();
    let commands = || (1..=5).map(|host| lab.commands_run(host, "ops")).collect::<Vec<_>>();
    let mut reordered = site.read().await;
    let (job, counted) = (reordered["status"]["jobId"].clone(), commands());
    let pools = reordered["spec"]["pools"].as_array_mut().unwrap();
    pools.reverse();
    pools.iter_mut().for_each(|pool| pool["hosts"].as_array_mut().unwrap().reverse());
    for manifest in [EXAMPLE.to_owned(), json!({"spec": reordered["spec"]}).to_string()] {
        assert_eq!(site.client.put("clusters/demo", &manifest).await.expect(200)["status"]["jobId"], job);
        let plan = site.client.post("clusters/demo/plan?maxAge=3600", &manifest).await.expect(200);
        assert_eq!((&plan["steps"], plan.get("blockers")), (&json!([]), None));
    }
    let more = |added| counted.iter().map(|count| count + added).collect::<Vec<_>>();
    assert_eq!(commands(), more(0));
    assert_eq!(site.read().await["drift"]["state"], "inSync");
    assert_eq!(commands(), more(1), "a read is one command on each host");
    assert_eq!(started(&site.reconcile().await), [""; 0]);
    assert_eq!(commands(), more(2), "so is a reconcile with nothing to do");
    assert_eq!((1..=5).map(|host| lab.ssh(host, written)).collect::<Vec<_>>(), before);
}

async fn tampering_shows_and_is_repaired(site: &Site<'_>) {
    let (lab, kubectl) = (site.lab, site.kubectl("admin").await);
    // None of this is ours, so none of it is drift.
    kubectl.run("label node n5 team=theirs");
    kubectl.run("taint node n5 theirs=yes:PreferNoSchedule");
    lab.ssh(4, "ip address add 10.213.0.200/32 dev eth0");
    assert_eq!(site.read().await["drift"]["state"], "inSync");

    kubectl.run("label node n4 tier=db --overwrite");
    kubectl.run("taint node n5 dedicated-");
    lab.ssh(2, "echo '# edited' >>/etc/containerd/config.toml");
    lab.ssh(3, "systemctl stop kubewright-network; ip route flush dev kubewright0");
    lab.ssh(4, "echo 'maxPods: 7' >>/var/lib/kubelet/config.yaml; rm /usr/local/bin/kubeadm");
    lab.ssh(5, "systemctl stop kubelet");
    let cluster = site.read().await;
    assert_eq!(
        paths(&cluster),
        [
            "host n2 /files/~1etc~1containerd~1config.toml",
            "host n3 /network/routes",
            "host n3 /services/kubewright-network/active",
            "host n4 /files/~1var~1lib~1kubelet~1config.yaml",
            "host n4 /programs/kubeadm/version",
            "host n5 /services/kubelet/active",
            "node n4 /labels/tier",
            "node n5 /taints/dedicated:PreferNoSchedule",
        ]
    );
    let label = json!({"resource": {"kind": "node", "name": "n4"}, "path": "/labels/tier", "change": "changed",
        "desired": "web", "actual": "db", "repair": "automatic"});
    assert_eq!((&cluster["drift"]["state"], &cluster["drift"]["items"][6]), (&json!("drifted"), &label));

    site.reconcile().await;
    assert_eq!(site.read().await["drift"]["state"], "inSync");
    let (n4, n5) = (kubectl.get("node n4"), kubectl.get("node n5"));
    assert_eq!(
        (&n4["metadata"]["labels"]["tier"], &n5["metadata"]["labels"]["team"]),
        (&json!("web"), &json!("theirs"))
    );
    assert_eq!(n5["spec"]["taints"].as_array().unwrap().len(), 2);
    assert_eq!(n4["status"]["addresses"][0]["address"], lab.address(4));

    kubectl.run("delete pods --all --wait");
    kubectl.run("delete node n5");
    assert!(paths(&site.read().await).contains(&"node n5 ".to_owned()));
    site.reconcile().await;
    site.await_in_sync().await;
}

async fn dropping_a_host_needs_consent(site: &Site<'_>) {
    let smaller = EXAMPLE.replace("        - address: 10.213.0.15\n", "");
    let generation = site.read().await["metadata"]["generation"].take();
    let refusal = site.client.put("clusters/demo", &smaller).await.expect(409);
    assert_eq!(refusal["removals"], json!(["10.213.0.15"]));

    const CLAIM: &str = "PersistentVolumeClaim/default/orders";
    site.kubectl("admin").await.bind_local_volume("orders", "n5").await;
    let refusal = site.client.put("clusters/demo", &smaller).await.expect(409);
    assert_eq!(refusal["removals"], json!(["10.213.0.15", CLAIM]));
    assert!(site.client.post("clusters/demo/plan?maxAge=0", &smaller).await.text.contains(CLAIM));
    assert_eq!(site.read().await["metadata"]["generation"], generation);
}

async fn dropping_a_namespace_needs_consent(site: &Site<'_>) {
    let namespace = |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    let kubectl = site.kubectl("admin").await;
    kubectl.run("create namespace theirs");
    site.patch(json!({"manifests": [namespace("shop"), namespace("theirs")]})).await;
    let refusal = site.client.put("clusters/demo", EXAMPLE).await.problem(409, "removalNotAllowed");
    assert_eq!(refusal["removals"], json!(["Namespace/default/shop"]));
    let job = site.succeeded(&site.client.put("clusters/demo?allowRemoval=true", EXAMPLE).await.job_id()).await;
    let pruned: Vec<_> = started(&job).into_iter().filter_map(|id| id.strip_prefix("pruneObject/")).collect();
    assert_eq!(pruned, ["Namespace/default/shop"]);
}

async fn a_taint_that_evicts_is_disruptive(site: &Site<'_>) {
    let plan = site.client.post("clusters/demo/plan?maxAge=0", EXAMPLE.replace("PreferNoSchedule", "NoExecute")).await;
    let steps = plan.expect(200)["steps"].take();
    let harms: Vec<_> = steps.as_array().unwrap().iter().map(|step| json!([step["id"], step["disruptive"]])).collect();
    assert_eq!(json!(harms), json!([["applyTemplate/n4", true], ["applyTemplate/n5", true]]));
}

async fn outlives_its_first_controller(site: &Site<'_>) {
    site.make_etcd_leader(1);
    site.lab.stop(1);
    let power_cut = Instant::now();
    let reading = async {
        let cluster = site.read().await;
        // A promise of the read's own time limits, not of this machine's speed.
        assert!(power_cut.elapsed() < Duration::from_secs(20), "{:?}", power_cut.elapsed());
        cluster
    };
    // Dropping it at once passes the check of the quorum. The guard that comes next keeps the spec from being stored.
    let without = EXAMPLE.replace("        - address: 10.213.0.11\n", "");
    let (cluster, dropping) =
        tokio::join!(reading, site.client.put("clusters/demo?allowRemoval=true&expectPlan=0", without));
    dropping.problem(409, "planChanged");
    let unknown = cluster["drift"]["unknown"].as_array().unwrap();
    let n1 = unknown.iter().find(|it| it["resource"] == json!({"kind": "host", "name": "n1"}));
    assert_eq!(n1.map(|it| &it["code"]), Some(&json!("unreachable")), "{unknown:?}");
    assert_eq!((&cluster["drift"]["state"], &cluster["status"]["version"]), (&json!("unknown"), &json!("v1.32.3")));

    tokio::time::sleep(Duration::from_secs(120).saturating_sub(power_cut.elapsed())).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.ready_nodes(), NODES[1..]);
    kubectl.assert_service_is_reached("second", "n5", "n4").await;

    site.lab.start(1);
    site.assert_one_healthy_cluster(&[1, 2, 3], &NODES).await;
    kubectl.assert_service_is_reached("third", "n1", "n4").await;
}
