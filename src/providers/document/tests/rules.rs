use super::*;

const HOST: &str = "/spec/pools/1/hosts/0";
const TEMPLATE: &str = "/spec/pools/1/template";

/// Each bad value must give one error at its own path, which does not repeat what might be a secret.
#[track_caller]
fn field(pointer: &str, good: &[&str], bad: &[&str]) {
    for value in good {
        assert_eq!(lab_with(&[(pointer, json!(value))]).err(), None, "{value}");
    }
    for value in bad {
        let errors = lab_with(&[(pointer, json!(value))]).err().unwrap_or_default();
        assert!(matches!(&errors[..], [error] if error.path == pointer), "{value}: {errors:?}");
        assert!(!errors[0].message.contains("hunter2"), "{errors:?}");
    }
}

fn path_of(changes: &[(&str, Value)]) -> String {
    only_error(lab_with(changes)).path
}

#[test]
fn names_are_dns_labels() {
    let longest = "a".repeat(63);
    for pointer in ["/metadata/name", "/spec/pools/1/name", "/spec/ssh/credential"] {
        field(pointer, &["a", "1-a", &longest], &["A", "a.b", "-a", "a_b", "é", "~/hunter2", &format!("{longest}a")]);
    }
    field("/spec/pools/1/name", &[], &["control", ""]);
    field("/apiVersion", &[], &["v1"]);
    field("/kind", &[], &["Pod"]);
}

#[test]
fn releases_and_timeouts_have_a_form_and_a_range() {
    field("/spec/version", &["1.31.0", "v1.34.0-rc.1"], &["1.32", "v1.30.9", "v2.31.0", "latest"]);
    field("/spec/channel", &["stable", "v1.33", "1.33"], &["latest", "v1.30", "v1.33.1", "v1.033"]);
    field("/spec/timeouts/create", &["45m", "1h 30m", "7d"], &["30", "0s", "-1m", "1M"]);
}

#[test]
fn logins_are_checked() {
    let bad = ["", "a b", "-oProxy", "$(id)", "ops@a", "a:22", "[::1]:22", "010.0.0.1", "10.1", "0.0.0.0", "a..b"];
    field(&format!("{HOST}/address"), &["Node-1.Example.com.", "fd00::1", "[fd00::1]", "127.0.0.1", "a_b"], &bad);
    field("/spec/ssh/bastion/address", &["jump"], &bad);
    field("/spec/ssh/user", &["ec2-user", "ops@example.com"], &["-x", "a b", "a;b", "a\n"]);
    field(&format!("{HOST}/nodeName"), &["Worker-A", "a.b"], &["a_b", &"a".repeat(64)]);
    field(&format!("{HOST}/nodeAddress"), &["192.0.2.1"], &["name", "127.0.0.1", "fe80::1"]);
    for port in [json!(0), json!(65536), json!(22.5), json!("22")] {
        assert_eq!(path_of(&[("/spec/ssh/port", port)]), "/spec/ssh/port");
    }
}

#[test]
fn a_host_key_is_one_whole_public_key_or_a_fingerprint() {
    let good = [HOST_KEY, FINGERPRINT, &format!("{HOST_KEY} root@host\n")];
    let (mislabelled, twice) = (HOST_KEY.replacen("ssh-ed25519", "ssh-rsa", 1), format!("{HOST_KEY}\n{HOST_KEY}"));
    let bad = ["hunter2", &HOST_KEY[..HOST_KEY.len() - 4], &FINGERPRINT[..47], &mislabelled, &twice];
    field(&format!("{HOST}/hostKey"), &good, &bad);
    assert_eq!(crate::spec::host_key_fingerprint(HOST_KEY).unwrap(), FINGERPRINT);
}

#[test]
fn a_mirror_is_a_bare_http_url() {
    let bad = ["example.com", "file:///a", "https://a:hunter2@b", "https://a/?b", "https://a/#b", "https://a/b c"];
    field("/spec/artifacts/mirror", &["https://example.com/k8s/", "http://[fd00::1]:8080"], &bad);
}

#[test]
fn an_endpoint_names_hosts() {
    field("/spec/endpoint/host", &["api.example.com", "fd00::1"], &["https://api", "api:6443", "*.example.com"]);
    assert!(lab_with(&[("/spec/endpoint/sans", json!(["*.example.com", "192.0.2.1"]))]).is_ok());
    assert_eq!(path_of(&[("/spec/endpoint/sans", json!(["a", "a b"]))]), "/spec/endpoint/sans/1");
    assert_eq!(path_of(&[("/spec/endpoint/port", json!(443))]), "/spec/endpoint/port");
}

#[test]
fn a_cluster_has_one_to_five_controllers() {
    let controllers = |count| json!((0..count).map(|n| json!({"address": format!("c{n}")})).collect::<Vec<_>>());
    for (count, is_valid) in [(0, false), (1, true), (5, true), (6, false)] {
        assert_eq!(lab_with(&[("/spec/pools/0/hosts", controllers(count))]).is_ok(), is_valid, "{count}");
    }
}

#[test]
fn every_host_needs_a_credential() {
    let none = ("/spec/ssh", Value::Null);
    assert_eq!(path_of(std::slice::from_ref(&none)), "/spec/ssh/credential");
    let some =
        [none, ("/spec/pools/0/ssh/credential", json!("a")), ("/spec/pools/1/hosts/0/ssh/credential", json!("b"))];
    assert_eq!(path_of(&some), "/spec/pools/1/hosts/1/ssh/credential");
}

#[test]
fn hosts_are_unique_however_they_are_spelt() {
    let clash = |first: Value, second: Value| {
        let errors = lab_with(&[("/spec/pools/1/hosts", json!([first, second]))]).err()?;
        Some(errors[0].path.trim_start_matches("/spec/pools/1/hosts/1/").to_owned())
    };
    for (a, b) in [("a.example", "A.Example."), ("fd00::1", "[FD00:0::1]"), ("192.0.2.1", "::ffff:192.0.2.1")] {
        assert_eq!(clash(json!({"address": a}), json!({"address": b, "ssh": {"port": 22}})).unwrap(), "address");
    }
    for ssh in [json!({"port": 2222}), json!({"bastion": {"address": "jump"}})] {
        assert_eq!(clash(json!({"address": "a"}), json!({"address": "a", "ssh": ssh})), None);
    }
    for (name, a, b) in [("nodeName", "n", "N"), ("nodeAddress", "fd00::1", "fd00:0::1")] {
        assert_eq!(clash(json!({"address": "a", name: a}), json!({"address": "b", name: b})).unwrap(), name);
    }
}

#[test]
fn ranges_are_ones_that_kubernetes_can_use() {
    let malformed = ["10.244.0.0", "10.244.0.1/16", "010.244.0.0/16", "172.16.0.0/16,fd00::/56"];
    let clashing = ["10.96.0.0/16", "10.213.0.0/16", "fd00::/56"];
    field(
        "/spec/network/podCidr",
        &["172.16.0.0/21"],
        &[&malformed[..], &clashing, &["172.16.0.0/22", "12.0.0.0/7"]].concat(),
    );
    let bad = ["172.0.0.0/11", "172.16.0.0/29", "10.244.1.0/24", "10.213.0.0/24"];
    field("/spec/network/serviceCidr", &["172.16.0.0/12", "172.16.0.0/28"], &bad);

    let ipv6 = |pods: &str| lab_with(&[("/spec/network", json!({"podCidr": pods, "serviceCidr": "fd01::/108"}))]);
    assert!(ipv6("fd00::/61").is_ok());
    assert!(only_error(ipv6("fd00::/62")).message.contains("room for 4 nodes"));
}

#[test]
fn a_node_mask_in_config_decides_how_many_hosts_fit() {
    let with_mask = |mask: Value| {
        let arguments = json!([{"name": "node-cidr-mask-size", "value": mask}]);
        let path = "/spec/config/clusterConfiguration/controllerManager/extraArgs";
        lab_with(&[("/spec/network/podCidr", json!("172.16.0.0/23")), (path, arguments)])
    };
    assert!(with_mask(json!("26")).is_ok());
    assert!(only_error(with_mask(json!("25"))).message.contains("room for 4 nodes"));
    assert!(only_error(with_mask(json!("33"))).path.ends_with("extraArgs"));
}

#[test]
fn the_node_mask_that_counts_is_the_one_that_the_controller_manager_gets() {
    let twice = json!({"kube-controller-manager-arg": ["node-cidr-mask-size=26", "node-cidr-mask-size=25"]});
    let nested = json!({"spec": {"controllerManager": {"extraArgs": {"node-cidr-mask-size-ipv4": 25}}}});
    for (distribution, version, config) in [("k3s", "v1.33.4+k3s1", twice), ("k0s", "v1.33.4+k0s.0", nested)] {
        let error = only_error(lab_with(&[
            ("/spec/distribution", json!(distribution)),
            ("/spec/version", json!(version)),
            ("/spec/network/podCidr", json!("172.16.0.0/23")),
            ("/spec/config", config),
        ]));
        assert!(error.message.contains("room for 4 nodes"), "{error:?}");
    }
}

#[test]
fn templates_follow_the_rules_of_kubernetes() {
    field(&format!("{TEMPLATE}/labels/example.com~1tier"), &["", "A_b.c-1"], &["a b", "-a", &"a".repeat(64)]);
    field(&format!("{TEMPLATE}/annotations/Example.com~1note"), &["any $(text)\n"], &[]);
    field(&format!("{TEMPLATE}/taints/0/key"), &["example.com/a"], &["", "a/b/c", "Example.com/a"]);
    field(&format!("{TEMPLATE}/taints/0/effect"), &["NoExecute"], &["noschedule"]);
    for pointer in ["labels/a b", "labels/~1a", "annotations/kubewright.io~1owned"] {
        field(&format!("{TEMPLATE}/{pointer}"), &[], &["x"]);
    }
    let below = |name: &str, value| path_of(&[(&format!("{TEMPLATE}/{name}"), value)]).replace(TEMPLATE, "");
    assert_eq!(below("finalizers", json!(["example.com/f", "orphan", "F1"])), "/finalizers/2");
    assert_eq!(below("annotations", json!({"a": "x".repeat(256 * 1024)})), "/annotations");
    let taint = |value| json!({"key": "a", "value": value, "effect": "NoSchedule"});
    assert_eq!(below("taints", json!([taint("b"), taint("c")])), "/taints/1");
}

#[test]
fn config_cannot_set_what_the_service_owns() {
    field("/spec/config/clusterConfiguration/networking/dnsDomain", &["example.internal"], &[]);
    for pointer in [
        "kubeletConfig",
        "kubeletConfiguration",
        "kubeletConfiguration/cgroupDriver",
        "kubeProxyConfiguration/kind",
        "clusterConfiguration/kubernetesVersion",
        "clusterConfiguration/networking",
        "clusterConfiguration/networking/podSubnet",
        "clusterConfiguration/etcd/local/dataDir",
    ] {
        field(&format!("/spec/config/{pointer}"), &[], &["x"]);
    }
}

#[test]
fn extra_arguments_are_a_list_of_names_and_values() {
    let path = "/spec/config/clusterConfiguration/apiServer/extraArgs";
    assert_eq!(path_of(&[(path, json!({"profiling": "false"}))]), path);
    for bad in
        [json!("--a"), json!({"name": "a=b"}), json!({"name": "a", "val": 1}), json!({"name": "a", "value": [1]})]
    {
        assert_eq!(path_of(&[(path, json!([{"name": "z"}, bad]))]), format!("{path}/1"));
    }
}

#[test]
fn files_hooks_and_manifests_are_checked() {
    let object = |metadata: Value| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
    let cases = [
        ("files", json!([{"path": "etc/a"}]), "0/path"),
        ("files", json!([{"path": "/etc/../a"}]), "0/path"),
        ("files", json!([{"path": "/etc/a\nb"}]), "0/path"),
        ("files", json!([{"path": "/etc/kubernetes"}]), "0/path"),
        ("files", json!([{"path": "/etc/kubernetes/pki/ca.key"}]), "0/path"),
        ("files", json!([{"path": "/a"}, {"path": "/a", "pools": ["apps"]}]), "1/path"),
        ("files", json!([{"path": "/a", "mode": "0648"}]), "0/mode"),
        ("files", json!([{"path": "/a", "pools": ["none"]}]), "0/pools/0"),
        ("files", json!([{"path": "/a", "content": "${secret:db}"}]), "0/content"),
        ("hooks", json!([{"when": "afterJoin", "run": "echo ${secret:db/word}"}]), "0/run"),
        ("hooks", json!([{"when": "afterJoin", "run": ":", "env": {"A B": ""}}]), "0/env/A B"),
        ("manifests", json!([object(json!({"name": "../a"}))]), "0/metadata/name"),
        ("manifests", json!([object(json!({"name": "a", "resourceVersion": "7"}))]), "0/metadata/resourceVersion"),
        ("manifests", json!([object(json!({"name": "a"})), object(json!({"name": "a", "namespace": "default"}))]), "1"),
    ];
    for (field, value, place) in cases {
        assert_eq!(path_of(&[(&format!("/spec/{field}"), value)]), format!("/spec/{field}/{place}"));
    }
    let apart = json!([{"path": "/etc/kubernetes/pki/a", "pools": ["control"]}, {"path": "/etc/kubernetes/pki/a", "pools": ["apps"]}]);
    assert_eq!(lab_with(&[("/spec/files", apart)]).err(), None);
}

#[test]
fn a_window_needs_a_time_a_length_and_a_named_zone() {
    for (field, value) in [("start", "25:00"), ("duration", "4"), ("timeZone", "+02:00")] {
        let mut window = json!({"days": ["sunday"], "start": "02:30", "duration": "4h", "timeZone": "Europe/Paris"});
        assert_eq!(lab_with(&[("/spec/upgrade/window", window.clone())]).err(), None);
        window[field] = json!(value);
        assert_eq!(path_of(&[("/spec/upgrade/window", window)]), format!("/spec/upgrade/window/{field}"));
    }
}
