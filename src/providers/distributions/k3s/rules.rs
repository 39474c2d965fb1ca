//! Rules for the settings of k3s and RKE2, which are otherwise passed through.

use crate::{
    document::{Faults, rules::owned},
    spec::{Cni, Distribution, Spec, scalar_text, scalar_texts},
};
use kubewright_core::{
    api::problem::pointer_segment,
    spec::{is_word, require},
};

const OWNED: &str = "server token token-file agent-token agent-token-file cluster-init cluster-reset \
    cluster-reset-restore-path config with-node-id";
const UNSUPPORTED: &str = "datastore-endpoint disable-agent disable-apiserver disable-etcd rootless supervisor-port";

pub fn check(spec: &Spec, faults: &mut Faults) {
    let has_images = spec.artifacts != Default::default() || !spec.registries.is_empty();
    let is_stranded = spec.distribution == Distribution::Rke2 && spec.proxies_only_pulls() && !has_images;
    let remedy = "RKE2 would show this login in its pods, so it fetches its own programs without the proxy: set `artifacts`, or a mirror in `registries`";
    faults.check("/spec/proxy/password", require(!is_stranded, remedy));
    for (key, value) in spec.config.iter().filter(|(_, value)| !value.is_null()) {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let result = require(is_word(key, "-"), "expected a flag's name without its dashes, such as `disable`")
            .and(require(items.iter().all(|it| scalar_text(it).is_some()), "expected a text, or a list of them"))
            .and(if key == "node-ip" { Err(owned(Some("nodeAddress"))) } else { Ok(()) })
            .and(check_setting(spec, key, &scalar_texts(value)));
        faults.check(&format!("/spec/config/{}", pointer_segment(key)), result);
    }
    for (index, pool) in spec.pools.iter().enumerate() {
        for (name, values) in &pool.flags().0 {
            let result = check_setting(spec, name, values).map_err(|message| format!("--{name} {message}"));
            faults.check(&format!("/spec/pools/{index}/installFlags"), result);
        }
    }
}

fn check_setting(spec: &Spec, key: &str, values: &[String]) -> Result<(), String> {
    let is_among = |keys: &str| keys.split_whitespace().any(|known| known == key);
    let range = |given: &Option<String>, default: &str, field: &str| {
        let first = given.as_deref().unwrap_or(default);
        let message = format!("has to start with the cluster's range, {first}: set another in `spec.network.{field}`");
        require(values.join(",").split(',').next() == Some(first), &message)
    };
    let (pods, services) = spec.distribution.profile().default_ranges;
    match key {
        _ if is_among(OWNED) => Err(owned(None)),
        _ if is_among(UNSUPPORTED) => Err("is not supported: every server runs etcd, the API and a kubelet".into()),
        "node-name" => Err(owned(Some("nodeName"))),
        "https-listen-port" => require(values == ["6443"], "can only be 6443"),
        "cluster-cidr" => range(&spec.network.pod_cidr, pods, "podCidr"),
        "service-cidr" => range(&spec.network.service_cidr, services, "serviceCidr"),
        "flannel-backend" | "cni" if values == ["none"] => Err(owned(Some("spec.network.cni"))),
        "flannel-backend" | "cni" => require(spec.cni() == Cni::Builtin, "needs `spec.network.cni: builtin`"),
        _ => Ok(()),
    }
}
