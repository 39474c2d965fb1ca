//! Hosts and releases that are unfit are refused by name, with every host as it was.

use super::site::{Site, manifest};
use crate::support::{lab::Lab, service::Service};
use axum::{Router, extract::Path, routing::get};
use serde_json::json;

fn assert_untouched(lab: &Lab, hosts: usize) {
    for host in 1..=hosts {
        assert_eq!(lab.ssh(host, "ls -d /var/lib/kubewright /run/kubewright 2>/dev/null || true"), "", "n{host}");
    }
}

#[tokio::test]
#[ignore = "needs postgres, lab"]
async fn one_unfit_host_keeps_all_from_being_changed() {
    let lab = Lab::up(2);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let machine_id = lab.ssh(1, "cat /etc/machine-id");
    let clone = format!(
        "cp /etc/machine-id /root/id; echo {machine_id} >/root/clone; mount --bind /root/clone /etc/machine-id"
    );
    let listen =
        "systemd-run -q -u squatter busybox httpd -f -p 10250; until ss -ltn | grep -q :10250; do sleep 0.1; done";
    let docker = format!(
        "systemctl start containerd; curl -fs {}/kubeadm/v1.32.3/amd64/images/busybox.tar | ctr -n moby images import -; \
         ctr -n moby run -d --null-io lab.test/busybox:1 web /bin/busybox sleep infinity",
        Lab::MIRROR
    );
    let sudoers = "/etc/sudoers.d/ops";
    let cases = [
        (
            "noRoot",
            "sudo wants a password",
            &*format!("sed -i s/NOPASSWD:/PASSWD:/ {sudoers}"),
            &*format!("sed -i s/PASSWD:/NOPASSWD:/ {sudoers}"),
        ),
        ("duplicateIdentity", "same machine-id as 10.213.0.11", &*clone, "umount /etc/machine-id"),
        ("duplicateIdentity", "same node name as 10.213.0.11", "hostname N1", "hostname n2"),
        ("portInUse", "port 10250", listen, "systemctl stop squatter"),
        (
            "hostInUse",
            "another Kubernetes cluster",
            "install -D /dev/null /etc/kubernetes/kubelet.conf",
            "rm -r /etc/kubernetes",
        ),
        (
            "hostInUse",
            "namespace moby (Docker)",
            &*docker,
            "ctr -n moby tasks delete -f web; systemctl stop containerd",
        ),
        (
            "hostInUse",
            "05-cilium.conflist",
            "install -D /dev/null /etc/cni/net.d/05-cilium.conflist",
            "rm /etc/cni/net.d/05*",
        ),
        ("hostInUse", "bridge cni0", "ip link add cni0 type bridge", "ip link delete cni0"),
        (
            "unfitDisk",
            "/usr/local/bin on /usr/local, which is read-only",
            "mount -o bind,ro /usr/local /usr/local",
            "umount /usr/local",
        ),
        (
            "unfitDisk",
            "/usr/local/bin, which is mounted noexec",
            "mount -t tmpfs -o noexec none /usr/local/bin",
            "umount /usr/local/bin",
        ),
        (
            "unfitDisk",
            "/opt/cni/bin on /opt, which has less than",
            "mount -t tmpfs -o size=32m none /opt",
            "umount /opt",
        ),
        ("unfitDisk", "/opt, which has no inodes", "mount -t tmpfs -o nr_inodes=1 none /opt", "umount /opt"),
        (
            "unfitDisk",
            "is overlay, which containerd cannot use",
            "mount --bind /srv /var/lib/containerd",
            "umount /var/lib/containerd",
        ),
        (
            "unfitResolver",
            "name server 127.0.0.1 in /etc/resolv.conf",
            "cp /etc/resolv.conf /root; printf 'nameserver 127.0.0.1' >/etc/resolv.conf",
            "cp /root/resolv.conf /etc",
        ),
        (
            "swapEnabled",
            "/etc/fstab names /swap",
            "mv /run/systemd/container /root; touch /swap; printf '/swap none swap sw' >>/etc/fstab",
            "mv /root/container /run/systemd",
        ),
    ];
    for (code, cause, spoil, mend) in cases {
        lab.ssh(2, spoil);
        let (actual, message) = site.failed(&site.submit(manifest(&lab, &[1], &[2])).await).await;
        assert!(actual == code && message.contains(cause) && message.contains("10.213.0.12"), "{actual}: {message}");
        assert_untouched(&lab, 2);
        lab.ssh(2, mend);
    }

    let blockers = async |version: &str| {
        let mut manifest = manifest(&lab, &[1], &[2]);
        (manifest["spec"]["version"], manifest["spec"]["runtime"]) = (json!(version), json!({"source": "host"}));
        service.post("clusters/demo/plan", manifest).await.expect(200)["blockers"].to_string()
    };
    let has_cgroup_v1 = lab.ssh(2, "stat -fc %T /sys/fs/cgroup") != "cgroup2fs";
    assert_eq!(blockers("v1.35.0").await.contains("10.213.0.12 has cgroup v1"), has_cgroup_v1);
    assert!(blockers("v1.38.0").await.contains("10.213.0.12 has containerd 1.7."));
    assert!(blockers("v1.34.1").await.contains("take v1.34.2 or later"));

    let mut unreleased = manifest(&lab, &[1], &[2]);
    unreleased["spec"]["version"] = json!("v1.32.99");
    let (_, message) = site.failed(&site.submit(unreleased).await).await;
    assert!(message.contains("there is no release v1.32.99"), "{message}");
    let mut by_channel = manifest(&lab, &[1], &[2]);
    by_channel["spec"]["version"].take();
    assert_eq!(site.failed(&site.submit(by_channel).await).await.0, "channelUnavailable");
    assert_untouched(&lab, 2);
    site.delete().await;
}

#[tokio::test]
#[ignore = "needs postgres, lab"]
async fn a_corrupt_artifact_is_not_installed_and_its_host_stays_claimed() {
    let lab = Lab::up(1);
    let names = "kubeadm kubelet kubectl containerd-static-2.1.9-linux-amd64.tar.gz runc.amd64 cni-plugins-linux-amd64-v1.9.1.tgz";
    let sums: String = names.split(' ').map(|name| format!("{}  {name}\n", "0".repeat(64))).collect();
    let serve =
        async move |Path(path): Path<String>| if path.ends_with("SHA256SUMS") { sums } else { "corrupt".into() };
    let listener = tokio::net::TcpListener::bind((Lab::GATEWAY, 0)).await.unwrap();
    let mirror = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/{*path}", get(serve))).into_future());
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let mut corrupt = manifest(&lab, &[1], &[]);
    corrupt["spec"]["artifacts"]["mirror"] = json!(mirror);

    for (source, file) in [("release", "linux-amd64.tar.gz"), ("host", "kubeadm")] {
        corrupt["spec"]["runtime"] = json!({"source": source});
        let (_, message) = site.failed(&site.submit(&corrupt).await).await;
        assert!(message.contains(&format!("{file} does not have the checksum")), "{message}");
        assert_eq!(lab.ssh(1, "ls -A /usr/local/bin"), "");
    }

    let (code, message) = site.failed(&service.put("clusters/rival", &corrupt).await.job_id()).await;
    assert!(code == "hostInUse" && message.contains("10.213.0.11 belongs to the cluster demo"), "{message}");
    let claim = lab.ssh(1, "cat /var/lib/kubewright/claim");
    site.succeeded(&service.delete("clusters/rival").await.job_id()).await;
    assert_eq!(lab.ssh(1, "cat /var/lib/kubewright/claim"), claim);

    // The key that was trusted on first use is enforced, until the spec pins the new one.
    let key = "/etc/ssh/ssh_host_ed25519_key";
    lab.ssh(
        1,
        &format!("rm {key}*; ssh-keygen -qN '' -t ed25519 -f {key}; systemctl restart ssh; pkill -u ops || true"),
    );
    assert_eq!(site.read().await["drift"]["unknown"][0]["code"], "hostKeyChanged");
    corrupt["spec"]["pools"][0]["hosts"][0]["hostKey"] = json!(lab.ssh(1, &format!("cat {key}.pub")));
    assert!(site.failed(&site.submit(&corrupt).await).await.1.contains("checksum"));
    site.delete().await;
    assert_eq!(lab.ssh(1, "ls /var/lib/kubewright"), "epochs");
}
