//! Workers on other systems: a virtual machine with a kernel of its own, and Debian 12.

use super::site::{Site, manifest, paths};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;

/// All that a node might leave behind, but for what the system changes by itself.
const INVENTORY: &str = "find /etc /opt /usr/local /usr/libexec /var/lib /var/log -xdev | \
    grep -vE '^/var/(lib/(systemd|kubewright|dbus)|log/journal)|^/etc/(\\.updated|ld.so.cache)' | sort; ls /sys/class/net; \
    pgrep -l 'kube|containerd' || true; grep -E 'kubelet|containerd' /proc/mounts || true; cat /etc/hosts; \
    nft list ruleset 2>/dev/null | grep -iE 'kube|cni|10\\.244' || true";

#[tokio::test]
#[ignore = "long; needs postgres, cluster, systems"]
async fn a_virtual_machine_with_firewalld_joins_reboots_and_is_left_clean() {
    let (lab, service) = (Lab::up_with_systems(2, &["LAB_VM=n2"]), Service::start().await);
    let system = "systemctl -q is-system-running --wait || true; stat -fc %T /sys/fs/cgroup; firewall-cmd --state; \
        sudo -V | cut -d ' ' -f 1; systemd-detect-virt -c || true; command -v containerd || true";
    assert_eq!(lab.ssh(2, system), "cgroup2fs\nrunning\nsudo-rs\nnone");
    let before = lab.ssh(2, INVENTORY);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["pools"][1]["kernel"] = json!({"modules": ["dm-crypt"], "sysctls": {"vm.max_map_count": 262144}});
    let job = site.apply(&spec).await;
    let joined = job["steps"].as_array().unwrap().iter().find(|step| step["id"] == "join/n2").unwrap();
    assert!(!joined["output"].as_str().unwrap().contains("WARNING SystemVerification"), "it was waived: {joined:#}");
    let kubectl = site.kubectl("admin").await;
    let kernel = "test -d /sys/module/dm_crypt; sysctl -n vm.max_map_count; firewall-cmd --state";
    assert_eq!(lab.ssh(2, kernel), "262144\nrunning");
    kubectl.assert_service_is_reached("there", "n1", "n2").await;
    // The test's own address is no node's.
    let kubelet = format!("{}:10250", lab.address(2)).parse().unwrap();
    assert!(std::net::TcpStream::connect_timeout(&kubelet, std::time::Duration::from_secs(5)).is_err());

    kubectl.run("delete pods --all");
    let boot = lab.ssh(2, "cat /proc/sys/kernel/random/boot_id");
    site.succeeded(&service.post("clusters/demo/nodes/n2/reboot", "").await.job_id()).await;
    assert_ne!(lab.ssh(2, "cat /proc/sys/kernel/random/boot_id"), boot);
    assert_eq!(lab.ssh(2, kernel), "262144\nrunning");
    kubectl.assert_service_is_reached("again", "n1", "n2").await;
    kubectl.assert_service_is_reached("back", "n2", "n1").await;
    site.await_in_sync().await;

    // As a node that has left would. Mending it needs no reload, which would take away the port.
    let stray = "--policy kubewright-in --add-rich-rule 'rule family=ipv4 source address=192.0.2.9 accept'";
    lab.ssh(2, &format!("firewall-cmd --permanent {stray}; firewall-cmd {stray}; firewall-cmd --add-port 99/tcp"));
    assert_eq!(paths(&site.read().await), ["host n2 /firewall/192.0.2.9"]);
    site.reconcile().await;
    lab.ssh(2, "firewall-cmd --query-port 99/tcp; ! nft list ruleset | grep 192.0.2.9");
    kubectl.run("delete pods --all");
    site.succeeded(&service.put("clusters/demo?allowRemoval=true", manifest(&lab, &[1], &[])).await.job_id()).await;
    let after = lab.ssh(2, INVENTORY);
    let differing =
        |a: &str, b: &str| a.lines().filter(|line| !b.lines().any(|it| it == *line)).collect::<Vec<_>>().join("\n");
    assert_eq!([differing(&after, &before), differing(&before, &after)], ["", ""]);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, systems"]
async fn debian_12_joins_with_its_own_runtime_and_is_warned_of_it() {
    let (lab, service) = (Lab::up_with_systems(2, &["LAB_DEBIAN_12=n2"]), Service::start().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["runtime"] = json!({"source": "host"});
    site.apply(&spec).await;
    site.kubectl("admin").await.assert_service_is_reached("across", "n1", "n2").await;
    let shown = site.cli("get demo --max-age 0");
    assert!(shown.contains("containerd is 1.6.20 on n2") && shown.contains("recommend 1.6.36"), "{shown}");
}
