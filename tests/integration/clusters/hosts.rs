//! Clusters on hosts that are less tidy than the example's.

use super::site::{SETTLING, Site, manifest, started};
use crate::support::{lab::Lab, process::within, service::Service};
use serde_json::json;

/// Moves two installed packages into a repository on the host, since the lab has no route to Debian's.
const UNINSTALL: &str = r#"mkdir /srv/apt; cd /srv/apt
for package in containerd conntrack; do
  mkdir -p $package/DEBIAN
  dpkg -L $package | grep '^/.' | tar -c --no-recursion --ignore-failed-read -T - 2>/dev/null | tar -x -C $package
  dpkg -s $package | grep -E '^(Package|Version|Architecture|Maintainer|Depends|Description):' >$package/DEBIAN/control
  dpkg-deb -Znone -b $package >/dev/null
  { cat $package/DEBIAN/control; echo "Filename: ./$package.deb"; echo "Size: $(stat -c %s $package.deb)"
    echo "SHA256: $(sha256sum <$package.deb | cut -d' ' -f1)"; echo; } >>Packages
done
dpkg -P containerd conntrack >/dev/null
rm -f /etc/apt/sources.list.d/*; echo 'deb [trusted=yes] file:/srv/apt ./' >/etc/apt/sources.list
! command -v containerd"#;

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn untidy_hosts_join_later_and_leave_again() {
    let lab = Lab::up(4);
    let service = Service::start_with(&["--observe-interval", "5s"]).await;
    let site = Site::new(&lab, &service).await;
    let noise = "echo 'echo joined; echo end; export PATH=/nowhere' >/home/ops/.bashrc";
    lab.ssh(2, &format!("hostname Worker-A; {noise}; echo '10.213.0.12 Worker-A' >>/etc/hosts"));
    lab.ssh(3, UNINSTALL);
    let mut spec = manifest(&lab, &[1], &[2, 4]);
    let note = "it's $(touch /tmp/run) `touch /tmp/run`\n\"; --- #";
    spec["spec"]["pools"][1]["template"] = json!({"annotations": {"note": note}, "finalizers": ["example.com/ours"]});
    spec["spec"]["config"] = json!({"kubeletConfiguration": {"maxPods": 42}});
    spec["spec"]["runtime"] = json!({"source": "host"});
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    let node = kubectl.get("node worker-a");
    assert_eq!(
        (&node["metadata"]["annotations"]["note"], &node["status"]["capacity"]["pods"]),
        (&json!(note), &json!("42"))
    );

    // With one worker dead, another joins from behind a bastion, with no containerd and no route to the mirror.
    lab.stop(4);
    // Its own first update is still running, too.
    let update = "import fcntl, os, time; fcntl.lockf(os.open('/var/lib/apt/lists/lock', os.O_RDWR | os.O_CREAT), fcntl.LOCK_EX); \
        [time.sleep(1) for _ in iter(lambda: os.path.exists('/var/lib/kubewright/claim'), True)]; time.sleep(10)";
    lab.ssh(3, &format!("systemd-run -q python3 -c \"{update}\""));
    lab.ssh(3, "iptables -A OUTPUT -p tcp --dport 8080 -d 10.213.0.1 -j REJECT");
    let behind = json!({"address": lab.address(3), "ssh": {"bastion": {"address": lab.address(1)}}});
    spec["spec"]["pools"][1]["hosts"].as_array_mut().unwrap().push(behind);
    spec["spec"]["artifacts"]["upload"] = json!(true);
    let adding = site.submit(&spec).await;
    let job =
        service.job_when(&adding, SETTLING, |job| job["state"] == "waiting" || job["finishedAt"].is_string()).await;
    assert!(job["waitingFor"].as_str().is_some_and(|it| it.contains("10.213.0.14")), "{job:#}");
    assert!(started(&job).contains(&"installPackages/n3"), "{job:#}");
    assert!(!job["steps"].to_string().contains("Unable to locate"), "{job:#}");
    kubectl.assert_service_is_reached("across", "n3", "worker-a").await;
    lab.start(4);
    site.succeeded(&adding).await;

    // Respelling an address moves nothing.
    spec["spec"]["pools"][1]["hosts"][1]["address"] = json!(lab.add_ipv6(4));
    spec["spec"]["driftPolicy"] = json!("correct");
    let job = site.apply(&spec).await;
    assert_eq!(started(&job), ["enroll"]);
    let mut elsewhere = spec.clone();
    elsewhere["spec"]["pools"][1]["hosts"][0]["ssh"] = json!({"port": 2222});
    assert_eq!(service.put("clusters/demo", elsewhere).await.expect(409)["removals"], json!([lab.address(2)]));

    lab.ssh(4, "systemctl stop kubelet");
    let corrected =
        within(SETTLING, async || lab.try_ssh(4, "systemctl is-active kubelet").status.success().then_some(()));
    assert!(corrected.await.is_some(), "driftPolicy did not start the kubelet");

    spec["spec"]["pools"][1]["hosts"].as_array_mut().unwrap().remove(0);
    let job = site.succeeded(&service.put("clusters/demo?allowRemoval=true", &spec).await.job_id()).await;
    let leaving: Vec<_> = started(&job).into_iter().filter(|id| id.ends_with("/worker-a")).collect();
    assert_eq!(leaving, ["drain/worker-a", "deleteNode/worker-a", "release/worker-a"]);
    site.assert_one_healthy_cluster(&[1], &["n1", "n3", "n4"]).await;
    assert!((1..=4).all(|host| !lab.try_ssh(host, "test -e /tmp/run").status.success()));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_cluster_runs_on_ipv6_alone() {
    let lab = Lab::up(2);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let mut spec = manifest(&lab, &[1], &[2]);
    spec["spec"]["network"] = json!({"podCidr": "fd00:244::/56", "serviceCidr": "fd00:96::/112"});
    spec["spec"]["version"] = json!("1.33.4");
    for host in 1..=2 {
        spec["spec"]["pools"][host - 1]["hosts"][0]["address"] = json!(lab.add_ipv6(host));
        lab.ssh(host, "ip -6 route add default via fd00:213::1");
    }
    site.apply(&spec).await;
    assert_eq!(site.read().await["status"]["endpoint"], "https://[fd00:213::11]:6443");
    site.kubectl("admin").await.assert_service_is_reached("six", "n2", "n1").await;
}
