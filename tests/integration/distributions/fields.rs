//! The fields that mean the same for every distribution, on hosts that run ufw.

use super::target::Target;
use crate::{
    clusters::site::{Kubectl, SETTLING, Site, paths, started},
    support::{
        lab::Lab,
        process::{eventually, within},
        service::Service,
    },
};
use serde_json::{Value, json};

const KEEPALIVE: &str = "net.ipv4.tcp_keepalive_time";

/// Gives its `spec.oidc`, and a token.
async fn start_issuer(lab: &Lab) -> (Value, String) {
    lab.write(2, "/srv/issuer.py", include_str!("../support/issuer.py"));
    lab.ssh(2, &format!("systemd-run -q python3 /srv/issuer.py {}", lab.address(2)));
    eventually("the issuer", async || lab.try_ssh(2, "test -s /srv/token").status.success().then_some(())).await;
    let oidc = json!({"issuerUrl": format!("https://{}:8443", lab.address(2)), "clientId": "kube", "ca": lab.ssh(2, "cat /srv/ca.crt")});
    (oidc, lab.ssh(2, "cat /srv/token"))
}

/// Gives the kubectl of a cluster on n1 and n2 that has been through them all.
async fn every_field_comes_into_force(site: &Site<'_>, target: &Target, more: Value) -> (Kubectl, Value) {
    let lab = site.lab;
    for host in 1..=2 {
        lab.ssh(
            host,
            &format!("ufw allow ssh; ufw allow from {} to any port 6443; ufw deny 6443/tcp; ufw allow from {} comment theirs; ufw --force enable", Lab::GATEWAY, lab.address(host)),
        );
    }
    let mut manifest = target.manifest(lab, &[("control", "controller+worker", &[1]), ("apps", "worker", &[2])]);
    json_patch::merge(&mut manifest["spec"], &more);
    manifest["spec"]["kernel"] = json!({"sysctls": {KEEPALIVE: 600, "net.ipv4.ip_local_port_range": "33000  60000"}});
    manifest["spec"]["pools"][1]["kubelet"] = json!({"maxPods": 42});
    site.apply(&manifest).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.assert_service_is_reached("across", "n2", "n1").await;
    assert_eq!(["n1", "n2"].map(|node| kubectl.kubelet(node)["maxPods"].take()), [110, 42]);
    assert_eq!(lab.ssh(2, &format!("sysctl -n {KEEPALIVE} net.ipv4.ip_local_port_range")), "600\n33000\t60000");

    lab.ssh(
        2,
        &format!("sysctl -w {KEEPALIVE}=9; ufw delete allow from 10.96.0.0/12; ufw delete allow from 10.43.0.0/16"),
    );
    let drift = paths(&site.read().await);
    assert!(
        matches!(&drift[..], [rule, value] if rule.starts_with("host n2 /firewall/10.") && value.ends_with(KEEPALIVE)),
        "{drift:?}"
    );
    site.reconcile().await;
    let unfit = json!({"spec": {"kernel": {"sysctls": {KEEPALIVE: 700, "net.ipv4.no_such_thing": 1}}}});
    let (_, message) = site.failed(&site.client.patch("clusters/demo", unfit).await.job_id()).await;
    assert!(message.contains("taken back") && message.contains("no sysctl net.ipv4.no_such_thing"), "{message}");
    assert_eq!([1, 2].map(|host| lab.ssh(host, &format!("sysctl -n {KEEPALIVE}"))), ["600", "600"]);

    let (oidc, token) = start_issuer(lab).await;
    (manifest["spec"]["oidc"], manifest["spec"]["audit"]) = (oidc, json!({"maxBackups": 2}));
    manifest["spec"]["pools"][1]["kubelet"] = Value::Null;
    kubectl.run("delete pods --all");
    site.apply(&manifest).await;
    site.await_in_sync().await;
    assert_eq!(kubectl.kubelet("n2")["maxPods"], 110);
    let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": {"token": token}});
    let user = within(SETTLING, async || {
        let reply: Value =
            serde_json::from_slice(&kubectl.attempt("create -o json -f -", &review.to_string()).stdout).ok()?;
        (reply["status"]["authenticated"] == true).then(|| reply["status"]["user"].clone())
    });
    assert_eq!(user.await.unwrap()["groups"], json!(["oidc:system:masters", "system:authenticated"]));
    kubectl.run("create secret generic audited --from-literal value=hidden");
    let log = lab.ssh(1, "grep audited /var/log/kubernetes/audit/audit.log");
    assert!(log.contains(r#""verb":"create""#) && !log.contains("aGlkZGVu"), "{log}");
    (kubectl, manifest)
}

async fn only_their_own_rules_stay(site: &Site<'_>) {
    site.delete().await;
    for host in 1..=2 {
        let rules = site.lab.ssh(host, "ufw show added; nft list tables");
        assert!(rules.contains("theirs") && rules.contains("deny 6443/tcp") && !rules.contains("kube"), "{rules}");
    }
}

/// A worker whose kubelet is told not to register stands for any that cannot.
async fn a_corrected_pool_reaches_a_worker_without_a_node(
    site: &Site<'_>,
    kubectl: &Kubectl,
    mut manifest: Value,
    flag: &str,
) {
    manifest["spec"]["pools"][1]["installFlags"] = json!([flag]);
    site.apply(&manifest).await;
    kubectl.run("delete node n2");
    manifest["spec"]["pools"][1]["installFlags"] = Value::Null;
    let job = site.apply(&manifest).await;
    assert!(started(&job).contains(&"upgrade/n2") && !started(&job).contains(&"wipe/n2"), "{job:#}");
    assert_eq!(kubectl.ready_nodes(), ["n1", "n2"]);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn kubeadm() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, target) = (Site::new(&lab, &service).await, Target::choose(&lab, "kubeadm"));
    let more = json!({"config": {"kubeProxyConfiguration": {"mode": "nftables"}}});
    let (kubectl, mut manifest) = every_field_comes_into_force(&site, &target, more).await;
    lab.ssh(2, "nft list table ip kube-proxy");

    // As metrics-server would. 401 is an answer under a certificate that was verified.
    let verify = format!(
        "curl -s --cacert /etc/kubernetes/pki/ca.crt -o /dev/null -w %{{http_code}} https://{}:10250/metrics",
        lab.address(2)
    );
    assert_eq!(lab.ssh(1, &verify), "401");
    // With its own key, the node asks once as a renewal would, and once for the API's name as well.
    for (name, more) in [("renewal", ""), ("greedy", ",DNS:kubernetes.default.svc")] {
        let request = format!(
            "openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /dev/null -subj /O=system:nodes/CN=system:node:n2 \
             -addext subjectAltName=DNS:n2,IP:{}{more} 2>/dev/null | base64 -w 0",
            lab.address(2)
        );
        let spec = json!({"signerName": "kubernetes.io/kubelet-serving", "usages": ["digital signature", "server auth"], "request": lab.ssh(2, &request)});
        let object = json!({"apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequest", "metadata": {"name": name}, "spec": spec});
        let send =
            "curl -fsS --cacert /etc/kubernetes/pki/ca.crt --cert /var/lib/kubelet/pki/kubelet-client-current.pem";
        let url = format!("https://{}:6443/apis/certificates.k8s.io/v1/certificatesigningrequests", lab.address(1));
        lab.ssh(2, &format!("{send} --json '{object}' {url}"));
    }
    assert_eq!(site.read().await["drift"]["state"], "inSync");
    let status = |name| kubectl.get(&format!("csr {name}"))["status"].take();
    eventually("the renewal", async || status("renewal")["certificate"].is_string().then_some(())).await;
    assert_eq!(status("greedy"), json!({}));

    manifest["spec"]["pools"][1]["kubelet"] = json!({"maxPod": 50});
    let (_, message) = site.failed(&service.put("clusters/demo", &manifest).await.job_id()).await;
    assert!(message.contains("taken back") && message.contains("maxPod"), "{message}");
    manifest["spec"]["pools"][1]["kubelet"] = json!({"registerNode": false});
    site.apply(&manifest).await;
    kubectl.run("delete node n2");
    manifest["spec"]["pools"][1]["kubelet"] = Value::Null;
    assert!(started(&site.apply(&manifest).await).contains(&"join/n2"));
    only_their_own_rules_stay(&site).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn k0s() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, target) = (Site::new(&lab, &service).await, Target::choose(&lab, "k0s"));
    let (kubectl, manifest) = every_field_comes_into_force(&site, &target, json!({})).await;
    a_corrected_pool_reaches_a_worker_without_a_node(
        &site,
        &kubectl,
        manifest,
        "--kubelet-extra-args=--register-node=false",
    )
    .await;
    only_their_own_rules_stay(&site).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn k3s() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, target) = (Site::new(&lab, &service).await, Target::choose(&lab, "k3s"));
    lab.ssh(2, "echo DefaultEnvironment=HTTPS_PROXY=http://127.0.0.1:9 >>/etc/systemd/system.conf");
    let plain = target.manifest(&lab, &[("all", "controller+worker", &[2])]);
    let plan = service.post("clusters/demo/plan", &plain).await.expect(200);
    assert!(plan["blockers"].to_string().contains("set proxy"), "{plan:#}");
    // Nothing listens there, so the cluster forms only if all of its own traffic is exempt.
    let more = json!({"proxy": {"url": "http://127.0.0.1:9"}});
    let (kubectl, manifest) = every_field_comes_into_force(&site, &target, more).await;
    lab.ssh(2, "grep -az ^NO_PROXY= /proc/$(systemctl show -P MainPID k3s-agent)/environ | grep -a 10.42.0.0/16");
    a_corrected_pool_reaches_a_worker_without_a_node(&site, &kubectl, manifest, "--kubelet-arg=register-node=false")
        .await;
    only_their_own_rules_stay(&site).await;
}
