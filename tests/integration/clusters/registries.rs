//! Where hosts get programs and images from: a proxy, a private registry, and a mirror that has been filled for them.

use super::site::{Kubectl, SETTLING, Site, manifest, paths, started};
use crate::support::{
    lab::Lab,
    process::within,
    service::{PROGRAM, Service},
};
use serde_json::json;
use std::{fs, path::Path, process::Command};

pub const PASSWORD: &str = r#"p"a\ss @%41 $(x)"#;

/// Starts a registry on the host, and gives its own certificate. Its login is `ops`, unless it is `open`.
pub fn start_registry(lab: &Lab, host: usize, open: bool) -> String {
    lab.write(host, "/srv/password", PASSWORD);
    let auth = (!open).then(|| json!({"htpasswd": {"realm": "lab", "path": "/srv/logins"}}));
    let config = json!({"version": "0.1", "storage": {"filesystem": {"rootdirectory": "/var/lib/docker-registry"}}, "auth": auth,
        "http": {"addr": ":5000", "tls": {"certificate": "/srv/registry.crt", "key": "/srv/registry.key"}}});
    lab.write(host, "/etc/docker/registry/config.yml", config.to_string());
    let script = format!(
        "cd /srv; key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'; {{ openssl req -x509 $key -subj /CN=lab -keyout ca.key -out ca.crt; \
         openssl req -x509 $key -subj /CN=registry -CA ca.crt -CAkey ca.key -keyout registry.key -out registry.crt \
           -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:registry.lab.test,IP:{}; \
         htpasswd -icB logins ops <password; }} 2>/dev/null; chmod 644 registry.key; systemctl start docker-registry containerd; cat ca.crt",
        lab.address(host)
    );
    lab.ssh(host, &script)
}

/// Pushes one of the lab's images under another name.
fn push(lab: &Lab, host: usize, archive: &str, name: &str) {
    let script = format!(
        "curl -fsS {}/kubeadm/v1.32.3/amd64/images/{archive}.tar | ctr -n {archive} images import --no-unpack -; \
         image=$(ctr -n {archive} images list -q | head -n 1); name={name}; case $name in *:) name=$name${{image##*:}} ;; esac; \
         ctr -n {archive} images push -k -u \"ops:$(cat /srv/password)\" {}:5000/$name $image",
        Lab::MIRROR,
        lab.address(host)
    );
    lab.ssh(host, &script);
}

/// Gives how the first pull of a new pod ends.
async fn pull(kubectl: &Kubectl, name: &str, image: &str) -> String {
    let container = json!({"name": "main", "image": image, "imagePullPolicy": "Always", "args": ["true"]});
    let spec = json!({"restartPolicy": "Never", "containers": [container]});
    kubectl.apply(&[json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})]).await;
    let ended = within(SETTLING, async || {
        let state = kubectl.get(&format!("pod {name}"))["status"]["containerStatuses"][0]["state"].clone();
        state["terminated"]["reason"].as_str().or(state["waiting"]["message"].as_str()).map(String::from)
    });
    ended.await.unwrap()
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn hosts_behind_a_proxy_form_a_cluster_and_pull_from_a_private_registry() {
    let (lab, service) = (Lab::up(3), Service::start().await);
    let (authority, gateway) = (start_registry(&lab, 3, false), lab.address(3));
    push(&lab, 3, "busybox", "library/tool:1");
    // Only Squid knows these names.
    lab.write(3, "/srv/hosts", format!("{gateway} registry.lab.test\n{} mirror.lab.test\n", Lab::GATEWAY));
    let squid = "http_port 3128\nhosts_file /srv/hosts\ncache deny all\nauth_param basic program /usr/lib/squid/basic_ncsa_auth /srv/logins\n\
        acl known proxy_auth REQUIRED\nhttp_access allow known\nhttp_access deny all\n";
    lab.write(3, "/etc/squid/squid.conf", squid);
    lab.ssh(3, "systemctl start squid");
    let proxy = format!("http://{gateway}:3128");
    for host in 1..=2 {
        lab.ssh(
            host,
            &format!(
                "iptables -A OUTPUT -d {gateway} -p tcp --dport 3128 -j ACCEPT; for other in {gateway} {}; do \
                 iptables -A OUTPUT -d $other -m conntrack --ctstate NEW -j REJECT; done; ! curl -fsm 3 {}",
                Lab::GATEWAY,
                Lab::MIRROR
            ),
        );
    }
    // As its owner has set it for every service, with nothing exempt.
    lab.ssh(2, &format!("printf '[Manager]\\nDefaultEnvironment=HTTPS_PROXY={proxy}\\n' >>/etc/systemd/system.conf; systemctl daemon-reexec"));

    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    let store = async |registry: &str| {
        let values = json!({"proxy": format!("{PASSWORD}\n"), "registry": registry});
        service.put("credentials/logins", json!({"opaque": {"values": values}})).await
    };
    store("not yet").await.expect(201);
    let own = json!({
        "artifacts": {"mirror": "http://mirror.lab.test:8080"},
        "proxy": {"url": proxy, "username": "ops", "password": "${secret:logins/proxy}"},
        "registries": [
            {"host": "registry.lab.test:5000", "username": "ops", "password": "${secret:logins/registry}", "ca": authority.replace('\n', "\r\n  ")},
            {"host": "docker.io", "mirrors": ["https://registry.lab.test:5000"]},
        ],
    });
    json_patch::merge(&mut spec["spec"], &own);
    let created = site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.assert_service_is_reached("across", "n2", "n1").await;
    let refused = pull(&kubectl, "refused", "registry.lab.test:5000/library/tool:1").await;
    assert!(refused.contains("401"), "{refused}");

    store(PASSWORD).await.expect(200);
    let read = site.read().await;
    assert_eq!(paths(&read)[0], "host n1 /files/~1etc~1containerd~1conf.d~1kubewright-registries.toml");
    let rotated = site.reconcile().await;
    assert_eq!(pull(&kubectl, "direct", "registry.lab.test:5000/library/tool:1").await, "Completed");
    assert_eq!(pull(&kubectl, "mirrored", "tool:1").await, "Completed");
    let log = lab.ssh(3, "cat /var/log/squid/access.log");
    assert!(
        log.contains("containerd-static") && log.contains("CONNECT registry.lab.test:5000") && !log.contains(":6443"),
        "{log}"
    );
    let bundle = service.get("clusters/demo/support-bundle").await.expect(200);
    let shown = json!([created, read, rotated, bundle]).to_string();
    assert!(!shown.contains("%41") && !shown.contains("%2541"), "a password is shown: {shown}");

    let job = site.patch(json!({"proxy": null})).await;
    assert!(started(&job).contains(&"restart/n1"), "{job:#}");
    assert_eq!(lab.ssh(1, "grep -aci proxy= /proc/$(systemctl show -P MainPID containerd)/environ || true"), "0");
}

async fn serve(folder: &Path) -> (String, tokio::process::Child) {
    let port = std::net::TcpListener::bind((Lab::GATEWAY, 0)).unwrap().local_addr().unwrap().port();
    let mut command = tokio::process::Command::new("python3");
    command.args(["-m", "http.server", "-b", Lab::GATEWAY, &port.to_string()]).current_dir(folder);
    let server = command.stderr(std::process::Stdio::null()).kill_on_drop(true).spawn().unwrap();
    within(SETTLING, async || std::net::TcpStream::connect((Lab::GATEWAY, port)).ok()).await.unwrap();
    (format!("http://{}:{port}", Lab::GATEWAY), server)
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn one_command_fills_a_mirror_that_a_cluster_needs_nothing_beside() {
    let (lab, service, directory) = (Lab::up(2), Service::start().await, tempfile::tempdir().unwrap());
    let path = |name: &str| directory.path().join(name);
    fs::write(path("ca.crt"), start_registry(&lab, 2, true)).unwrap();
    for name in
        ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "coredns", "pause", "etcd"]
    {
        push(&lab, 2, name, &format!("k8s/{name}:"));
    }
    let mut spec = manifest(&lab, &[1], &[]);
    spec["spec"]["config"] =
        json!({"clusterConfiguration": {"imageRepository": format!("{}:5000/k8s", lab.address(2))}});
    fs::write(path("cluster.json"), spec.to_string()).unwrap();
    let fill = |from: &str, out: &str, more: &[&str]| {
        let mut command = Command::new(PROGRAM);
        command.env_clear().env("SSL_CERT_FILE", path("ca.crt")).current_dir(directory.path());
        let output =
            command.args(["mirror", "-f", "cluster.json", "--from", from, "--out", out]).args(more).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        if output.status.success() { Ok(said) } else { Err(said) }
    };

    // Like its makers' servers, this one has no images.
    fill(Lab::MIRROR, "programs", &["--no-images"]).unwrap();
    assert_eq!(fill(Lab::MIRROR, "programs", &["--no-images"]).unwrap(), "", "what is there is not fetched again");
    let (programs, _server) = serve(&path("programs")).await;
    let (runc, aside) = (path("programs/runc/v1.3.6/amd64/runc.amd64"), path("runc"));
    fs::rename(&runc, &aside).and_then(|()| fs::write(&runc, "damaged")).unwrap();
    assert!(fill(&programs, "whole", &[]).unwrap_err().contains("does not have the checksum"));
    assert_eq!(fs::read_dir(path("whole/runc/v1.3.6/amd64")).unwrap().count(), 0);
    fs::rename(aside, runc).unwrap();
    fill(&programs, "whole", &[]).unwrap();

    lab.stop(2);
    let (whole, _server) = serve(&path("whole")).await;
    lab.ssh(1, &format!("iptables -A OUTPUT -d {} -p tcp --syn -j REJECT", Lab::GATEWAY));
    spec["spec"]["artifacts"] = json!({"mirror": whole, "upload": true});
    let site = Site::new(&lab, &service).await;
    site.apply(&spec).await;
    site.assert_one_healthy_cluster(&[1], &["n1"]).await;
}
