//! Rules for the runtime, the proxy, registries, the kernel, pools' kubelets, audit logging and OIDC.

use super::{
    super::conform::with_suggestion,
    Faults, optional, owned,
    syntax::{check_address, check_mirror, is_word, require},
};
use crate::spec::{API_SERVER, Audit, Kernel, Oidc, Pool, Proxy, Registry, RuntimeSource, Spec};
use ipnet::IpNet;
use kubewright_core::{
    api::problem::pointer_segment,
    minors::{release_of, spelt},
    record::Record,
    secrets,
};
use serde_json::{Value, json};
use std::collections::HashSet;
use x509_parser::pem::Pem;

/// What a node needs, or its kubelet sets at each start.
const FIXED_SYSCTLS: [(&str, &str); 9] = [
    ("net.ipv4.ip_forward", "1"),
    ("net.ipv4.conf.all.forwarding", "1"),
    ("net.bridge.bridge-nf-call-iptables", "1"),
    ("vm.overcommit_memory", "1"),
    ("vm.panic_on_oom", "0"),
    ("kernel.panic", "10"),
    ("kernel.panic_on_oops", "1"),
    ("kernel.keys.root_maxkeys", "1000000"),
    ("kernel.keys.root_maxbytes", "25000000"),
];
const FIXED_FOR_IPV6: [(&str, &str); 3] = [
    ("net.ipv6.conf.all.forwarding", "1"),
    ("net.ipv6.conf.all.disable_ipv6", "0"),
    ("net.bridge.bridge-nf-call-ip6tables", "1"),
];
/// With these, containerd does not read what `registries` writes.
const OWN_RUNTIME_FLAGS: [&str; 4] = ["cri-socket", "private-registry", "docker", "container-runtime-endpoint"];
const OWNED_OF_KUBELET: [(&str, Option<&str>); 7] = [
    ("apiVersion", None),
    ("kind", None),
    ("cgroupDriver", None),
    ("staticPodPath", None),
    ("containerRuntimeEndpoint", None),
    ("serverTLSBootstrap", Some("spec.config")),
    ("resolvConf", Some("spec.config")),
];
const POLICY_FIELDS: [&str; 6] = ["apiVersion", "kind", "metadata", "omitManagedFields", "omitStages", "rules"];
const RULE_FIELDS: [&str; 9] = [
    "level",
    "namespaces",
    "nonResourceURLs",
    "omitManagedFields",
    "omitStages",
    "resources",
    "userGroups",
    "users",
    "verbs",
];
const RESOURCE_FIELDS: [&str; 3] = ["group", "resourceNames", "resources"];
const AUDIT_LEVELS: [&str; 4] = ["None", "Metadata", "Request", "RequestResponse"];

pub fn check(spec: &Spec, faults: &mut Faults) {
    check_runtime(spec, faults);
    spec.proxy.iter().for_each(|proxy| check_proxy(proxy, faults));
    let mut hosts = HashSet::new();
    for (index, registry) in spec.registries.iter().enumerate() {
        let path = format!("/spec/registries/{index}");
        faults.check(&format!("{path}/host"), require(hosts.insert(&registry.host), "an earlier entry has this host"));
        let leak = |it| format!("{it}, since earlier ones let every user of a node read it: use an image pull secret");
        let is_kept = needs_minor(spec, spec.distribution.capabilities().registry_logins_from).map_err(leak);
        optional(faults, &format!("{path}/password"), &registry.password, |_| is_kept.clone());
        check_registry(registry, &path, faults);
    }
    check_kernel(spec, &spec.kernel, "/spec/kernel", faults);
    for (index, pool) in spec.pools.iter().enumerate() {
        check_kernel(spec, &pool.kernel, &format!("/spec/pools/{index}/kernel"), faults);
        check_kubelet(spec, pool, &format!("/spec/pools/{index}/kubelet"), faults);
    }
    spec.audit.iter().for_each(|audit| check_audit(audit, faults));
    spec.oidc.iter().for_each(|oidc| check_oidc(oidc, faults));
    check_clashes(spec, faults);
}

fn check_runtime(spec: &Spec, faults: &mut Faults) {
    if spec.distribution.is_bundled() {
        let message = format!("is for kubeadm; {} brings its own", spec.distribution.as_str());
        return faults.check("/spec/runtime", require(spec.runtime == Default::default(), &message));
    }
    for (field, version) in spec.runtime.versions() {
        optional(faults, &format!("/spec/runtime/{field}"), version, |text| {
            require(spec.runtime.source != Some(RuntimeSource::Host), "needs `source: release`")?;
            let release =
                release_of(text).filter(|it| spelt(*it) == text).ok_or("expected an exact version, such as 2.3.4")?;
            require(field != "containerd" || release.0 >= 2, "expected containerd 2 or later")
        });
    }
}

pub fn needs_minor(spec: &Spec, minor: u32) -> Result<(), String> {
    let is_older = spec.pinned_version().is_some_and(|it| it.minor < minor);
    require(!is_older, &format!("needs {} v1.{minor} or later", spec.distribution.as_str()))
}

/// It becomes a flag's value, or a part of a file that takes secrets.
fn check_text(text: &str) -> Result<(), String> {
    require(!text.contains(char::is_control), "must not hold line breaks or other control characters")?;
    require(!secrets::occur_in(text), "cannot take a secret")
}

pub fn check_login(username: &Option<String>, password: &Option<String>, path: &str, faults: &mut Faults) {
    optional(faults, &format!("{path}/username"), username, check_text);
    optional(faults, &format!("{path}/password"), password, |text| {
        require(secrets::is_reference(text), "expected ${secret:CREDENTIAL/KEY}: specs are not secret")
    });
    if faults.can_trust(&["username", "password"]) {
        faults
            .check(path, require(username.is_some() == password.is_some(), "takes `username` and `password` together"));
    }
}

/// As in a URL.
fn check_host_and_port(text: &str) -> Result<(), String> {
    const EXPECTED: &str = "expected a host, with its port if it has one, and no scheme or path";
    let with_port = text.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok_and(|it| it > 0));
    let host = with_port.map_or(text, |(host, _)| host);
    require(check_address(host).is_ok() && (host.starts_with('[') || !host.contains(':')), EXPECTED)
}

fn check_proxy(proxy: &Proxy, faults: &mut Faults) {
    let server = proxy.url.split_once("://").map_or("", |(_, rest)| rest.trim_end_matches('/'));
    let is_bare =
        || require(check_host_and_port(server).is_ok(), "expected no more than a host and a port after the scheme");
    let has_no_login = require(!server.contains('@'), "must not hold a login: use `username` and `password`");
    // Programs do not agree on the default.
    let has_port = require(server.rsplit_once(':').is_some_and(|it| it.1.parse::<u16>().is_ok()), "needs its port");
    faults.check("/spec/proxy/url", has_no_login.and(check_mirror(&proxy.url)).and_then(|()| is_bare()).and(has_port));
    check_login(&proxy.username, &proxy.password, "/spec/proxy", faults);
    for (index, entry) in proxy.no_proxy.iter().enumerate() {
        let name = entry.strip_prefix('.').unwrap_or(entry);
        let is_sound = entry.parse::<IpNet>().is_ok() || check_address(name).or(check_host_and_port(name)).is_ok();
        let expected = "expected one name, domain such as `.example.com`, address or range";
        faults.check(&format!("/spec/proxy/noProxy/{index}"), require(is_sound, expected));
    }
}

pub fn check_certificates(text: &str) -> Result<(), String> {
    let blocks: Vec<_> = Pem::iter_from_buffer(text.as_bytes()).collect();
    let is_certificate = |pem: &Pem| pem.label == "CERTIFICATE" && pem.parse_x509().is_ok();
    let is_sound = !blocks.is_empty() && blocks.iter().all(|it| it.as_ref().is_ok_and(is_certificate));
    require(is_sound && !secrets::occur_in(text), "expected certificates in PEM, and nothing else")
}

fn check_registry(registry: &Registry, path: &str, faults: &mut Faults) {
    faults.check(&format!("{path}/host"), check_host_and_port(&registry.host));
    let mut mirrors = HashSet::new();
    for (index, mirror) in registry.mirrors.iter().enumerate() {
        let is_new = require(mirrors.insert(mirror), "is listed already");
        faults.check(&format!("{path}/mirrors/{index}"), check_mirror(mirror).and(check_text(mirror)).and(is_new));
    }
    check_login(&registry.username, &registry.password, path, faults);
    optional(faults, &format!("{path}/ca"), &registry.ca, check_certificates);
}

fn check_kernel(spec: &Spec, kernel: &Kernel, path: &str, faults: &mut Faults) {
    let is_ipv6 = spec.network.pod_cidr.as_ref().is_some_and(|it| it.contains(':'));
    for (index, name) in kernel.modules.iter().enumerate() {
        let is_name = name.len() <= 64 && is_word(name, "-_");
        faults.check(
            &format!("{path}/modules/{index}"),
            require(is_name, "expected a module's name, such as `dm_crypt`"),
        );
    }
    for (name, value) in &kernel.sysctls {
        let is_name = name.len() <= 200 && name.split(['.', '/']).all(|part| is_word(part, "-_"));
        let is_dotted = name.find('.').is_some_and(|dot| name.find('/').is_none_or(|slash| dot < slash));
        let mut fixed = FIXED_SYSCTLS.iter().chain(FIXED_FOR_IPV6.iter().filter(|_| is_ipv6));
        let fixed = fixed.find(|(fixed, only)| fixed == name && *only != value.trim());
        let is_lost = is_ipv6 && name.ends_with(".accept_ra") && value.trim() == "1";
        let result = require(is_name && is_dotted, "expected a name such as `vm.max_map_count`")
            .and(require(!value.trim().is_empty() && value.len() <= 1024, "expected a value of up to 1024 bytes"))
            .and(require(!["true", "false"].contains(&value.as_str()), "expected 1 or 0, as the kernel prints it"))
            .and(check_text(&value.replace('\t', " ")))
            .and(require(!is_lost, "can only be 0 or 2 on a node, which forwards"))
            .and(fixed.map_or(Ok(()), |(_, only)| Err(format!("can only be {only} on a node"))));
        faults.check(&format!("{path}/sysctls/{}", pointer_segment(name)), result);
    }
}

fn check_kubelet(spec: &Spec, pool: &Pool, path: &str, faults: &mut Faults) {
    if pool.kubelet.is_empty() {
        return;
    }
    let lacks = format!("a {} controller has no kubelet; `controller+worker` has", spec.distribution.as_str());
    let result = require(spec.distribution.has_node(pool.role), &lacks)
        .and(require(!secrets::occur_in(&json!(pool.kubelet).to_string()), "cannot take a secret"))
        .and(needs_minor(spec, spec.distribution.profile().pool_kubelet_from));
    faults.check(path, result);
    for (name, field) in OWNED_OF_KUBELET.into_iter().filter(|(name, _)| pool.kubelet.contains_key(*name)) {
        faults.add(&format!("{path}/{name}"), owned(field));
    }
}

/// The API server passes over a misspelt field, and the rule then matches more, such as the bodies of Secrets.
fn check_policy_fields(object: &Value, known: &[&'static str], path: &str, faults: &mut Faults) {
    for name in object.as_object().into_iter().flat_map(|it| it.keys()).filter(|it| !known.contains(&it.as_str())) {
        let message = with_suggestion("unknown field in an audit Policy", name, known.iter().copied());
        faults.add(&format!("{path}/{}", pointer_segment(name)), message);
    }
}

/// The API server judges the rest, on the first controller.
fn check_audit(Audit { policy, .. }: &Audit, faults: &mut Faults) {
    const PATH: &str = "/spec/audit/policy";
    check_policy_fields(&json!(policy), &POLICY_FIELDS, PATH, faults);
    faults.check(PATH, require(!secrets::occur_in(&json!(policy).to_string()), "cannot take a secret"));
    let rules = policy.get("rules").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    faults.check(PATH, require(policy.is_empty() || !rules.is_empty(), "needs a list of `rules`"));
    for (index, rule) in rules.iter().enumerate() {
        check_policy_fields(rule, &RULE_FIELDS, &format!("{PATH}/rules/{index}"), faults);
        for (position, resource) in rule["resources"].as_array().into_iter().flatten().enumerate() {
            check_policy_fields(
                resource,
                &RESOURCE_FIELDS,
                &format!("{PATH}/rules/{index}/resources/{position}"),
                faults,
            );
        }
        let expected = format!("needs a `level` of {}", AUDIT_LEVELS.join(", "));
        faults.check(
            &format!("{PATH}/rules/{index}"),
            require(AUDIT_LEVELS.iter().any(|it| rule["level"] == *it), &expected),
        );
    }
}

fn check_oidc(oidc: &Oidc, faults: &mut Faults) {
    let is_secure = require(oidc.issuer_url.starts_with("https://"), "expected an https:// URL");
    faults
        .check("/spec/oidc/issuerUrl", is_secure.and(check_mirror(&oidc.issuer_url)).and(check_text(&oidc.issuer_url)));
    faults
        .check("/spec/oidc/clientId", require(!oidc.client_id.is_empty(), "is empty").and(check_text(&oidc.client_id)));
    for (field, text) in [
        ("usernameClaim", &oidc.username_claim),
        ("usernamePrefix", &oidc.username_prefix),
        ("groupsClaim", &oidc.groups_claim),
        ("groupsPrefix", &oidc.groups_prefix),
    ] {
        optional(faults, &format!("/spec/oidc/{field}"), text, check_text);
    }
    optional(faults, "/spec/oidc/ca", &oidc.ca, check_certificates);
}

/// The fault of `registries`, beside the distribution's own setting or file for them.
pub fn unread_beside(own: &str) -> String {
    format!("would not be read beside {own}: keep one of the two")
}

/// With what the spec says of the same thing in the distribution's own terms.
fn check_clashes(spec: &Spec, faults: &mut Faults) {
    let controllers = spec.pools.iter().filter(|pool| pool.role.is_controller());
    let flags = controllers.filter_map(|pool| spec.component_flags(Some(pool)).remove(API_SERVER)).flatten();
    let flags: HashSet<_> = flags.map(|(name, _)| name).collect();
    let excluded = spec.oidc.as_ref().map(|_| ("oidc", "authentication-config".to_owned(), String::new()));
    for (field, name, _) in spec.api_server_flags().chain(excluded).filter(|(_, name, _)| flags.contains(name)) {
        faults
            .add(&format!("/spec/{field}"), format!("clashes with the API server's own flag {name}: remove that flag"));
    }
    let is_set = |name: &&str| spec.config.contains_key(*name) || spec.pools.iter().any(|it| it.flags().has(name));
    let own = OWN_RUNTIME_FLAGS.into_iter().find(is_set).filter(|_| spec.distribution.is_bundled());
    if let Some(own) = own.filter(|_| !spec.registries.is_empty()) {
        faults.add("/spec/registries", unread_beside(own));
    }
    // The proxy's are reserved paths, and making them needs valid ranges.
    let plain = Spec { proxy: None, ..spec.clone() };
    let ours: HashSet<_> = plain.expanded_files(&Record::default()).into_iter().map(|file| file.path).collect();
    for (index, _) in spec.files.iter().enumerate().filter(|(_, file)| ours.contains(&file.path)) {
        faults.add(&format!("/spec/files/{index}/path"), "is written for `registries`, `kernel` or a pool's `kubelet`");
    }
}
