//! The encryption of Secrets at rest.
//!
//! The record names the keys, and the cluster's stored keys hold them. For the planner they are one more secret file of
//! the spec, which the API servers restart for.

use super::{
    record::Record,
    spec::{API_SERVER, Distribution, File, Spec, flag_name},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use utoipa::ToSchema;

/// Stands for the keys in references to secrets. No credential can have this name.
pub const CREDENTIAL: &str = "kubewright.encryption";
pub const FIRST_KEY: &str = "first";
const FLAG: &str = "encryption-provider-config";
const K3S_SWITCH: &str = "secrets-encryption";

/// k3s and RKE2 have keys of their own, and none here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Encryption {
    /// All that can be read with. The first is the one that is to remain.
    pub keys: Vec<String>,
    /// Absent while Secrets are still written in the clear.
    pub writes_with: Option<String>,
    /// Some Secret may be stored in the clear, or under another key than the first.
    pub needs_rewriting: bool,
}

/// `changing` while it is turned on, or its key rotated. `custom` where the spec has settings of its own for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum EncryptionState {
    Disabled,
    Changing,
    Enabled,
    Custom,
}

impl Encryption {
    /// That of a cluster which is yet to be founded.
    pub fn of_new(spec: &Spec) -> Option<Self> {
        let key = spec.encryption_path().map(|_| FIRST_KEY.to_owned());
        let is_ours = spec.own_encryption_config().is_none() && !spec.turns_encryption_off();
        is_ours.then(|| Self { keys: key.iter().cloned().collect(), writes_with: key, needs_rewriting: false })
    }

    pub fn is_settled(&self) -> bool {
        !self.needs_rewriting
    }

    /// No API server writes with the new key until all can read with it.
    pub fn with_new_key(&self, name: String) -> Self {
        let keys = [name].into_iter().chain(self.keys.iter().cloned()).collect();
        Self { keys, writes_with: self.writes_with.clone(), needs_rewriting: true }
    }

    pub fn writes_with_newest(&self) -> bool {
        self.writes_with.as_ref() == self.keys.first()
    }

    /// For when every API server has taken this one up and, if it writes with the newest key, all has been rewritten.
    pub fn next(&self) -> Self {
        let writes_with = self.keys.first().cloned();
        match self.writes_with_newest() {
            false => Self { writes_with, ..self.clone() },
            true => Self { keys: writes_with.iter().cloned().collect(), writes_with, needs_rewriting: false },
        }
    }

    /// What reads both the live Secrets and those of a backup.
    pub fn for_restore(live: Option<&Self>, backed_up: Option<&Self>) -> Option<Self> {
        let mut merged = live.cloned().unwrap_or_default();
        let lacking: Vec<_> = backed_up.iter().flat_map(|it| &it.keys).filter(|it| !merged.keys.contains(it)).collect();
        merged.keys.extend(lacking.into_iter().cloned());
        if merged.keys.is_empty() {
            return live.cloned();
        }
        merged.needs_rewriting |= backed_up.is_none_or(|it| *it != merged);
        Some(merged)
    }

    /// An EncryptionConfiguration, with references to the keys.
    fn config(&self) -> String {
        let others = self.keys.iter().filter(|key| Some(*key) != self.writes_with.as_ref());
        let key = |name| json!({"name": name, "secret": format!("${{secret:{CREDENTIAL}/{name}}}")});
        let keys: Vec<_> = self.writes_with.iter().chain(others).map(key).collect();
        let mut providers = [json!({"secretbox": {"keys": keys}}), json!({"identity": {}})];
        if self.writes_with.is_none() {
            providers.reverse();
        }
        let config = json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration",
            "resources": [{"resources": ["secrets"], "providers": providers}]});
        format!("{config:#}\n")
    }

    /// The reverse, from the file on a controller. Also gives the keys.
    pub fn read(text: &str) -> Option<(Self, BTreeMap<String, String>)> {
        let config: Value = serde_json::from_str(text).ok()?;
        let providers = &config["resources"][0]["providers"];
        let given = providers.as_array()?.iter().find_map(|provider| provider["secretbox"]["keys"].as_array())?;
        let key = |key: &Value| Some((key["name"].as_str()?.to_owned(), key["secret"].as_str()?.to_owned()));
        let secrets: Vec<_> = given.iter().map(key).collect::<Option<_>>()?;
        let keys: Vec<_> = secrets.iter().map(|(name, _)| name.clone()).collect();
        let writes_with = keys.first().filter(|_| providers[0]["identity"].is_null()).cloned();
        let needs_rewriting = keys.len() > 1 || writes_with.is_none();
        Some((Self { keys, writes_with, needs_rewriting }, secrets.into_iter().collect()))
    }
}

impl Spec {
    /// Where controllers have our keys. Absent for a distribution that does not take them.
    pub fn encryption_path(&self) -> Option<&'static str> {
        match self.distribution {
            // kubeadm mounts this directory into the API server's pod.
            Distribution::Kubeadm => Some("/etc/kubernetes/pki/kubewright-encryption.json"),
            Distribution::K0s => Some("/etc/k0s/kubewright-encryption.json"),
            _ => None,
        }
    }

    /// The path that the spec itself gives the API server for its keys.
    pub fn own_encryption_config(&self) -> Option<String> {
        self.encryption_flag().filter(|path| Some(path.as_str()) != self.encryption_path())
    }

    /// The one among `files` that has them.
    pub fn own_encryption_file(&self) -> Option<&File> {
        let path = self.own_encryption_config()?;
        self.files.iter().find(|file| file.path == path)
    }

    fn encryption_flag(&self) -> Option<String> {
        let controllers = self.pools.iter().filter(|pool| pool.role.is_controller()).map(Some);
        let mut flags = controllers.chain([None]).filter_map(|pool| self.component_flags(pool).remove(API_SERVER));
        flags.find_map(|flags| Some(flags.into_iter().rfind(|(name, _)| name == FLAG)?.1))
    }

    fn k3s_switch(&self) -> Option<bool> {
        let in_pools = self.pools.iter().find_map(|pool| pool.flags().get(K3S_SWITCH).map(|it| it == "true"));
        in_pools.or_else(|| self.normal_config().get(K3S_SWITCH).map(|it| it == true))
    }

    fn turns_encryption_off(&self) -> bool {
        self.distribution == Distribution::K3s && self.k3s_switch() == Some(false)
    }

    /// Whether k3s's servers get the switch.
    pub fn has_k3s_encryption(&self, record: &Record) -> bool {
        self.distribution == Distribution::K3s && self.k3s_switch().unwrap_or(record.encryption.is_some())
    }

    pub fn turns_k3s_encryption_on(&self) -> bool {
        self.distribution == Distribution::K3s && self.k3s_switch() == Some(true)
    }

    pub fn encryption_state(&self, record: &Record) -> Option<EncryptionState> {
        self.distribution.has_hosts().then(|| match &record.encryption {
            _ if self.own_encryption_config().is_some() => EncryptionState::Custom,
            _ if self.turns_encryption_off() => EncryptionState::Disabled,
            Some(encryption) if !encryption.is_settled() => EncryptionState::Changing,
            None if self.distribution != Distribution::Rke2 && !self.turns_k3s_encryption_on() => {
                EncryptionState::Disabled
            }
            _ => EncryptionState::Enabled,
        })
    }

    /// Adds the flag and the file, unless the spec has a flag of its own.
    pub fn apply_encryption(&mut self, encryption: &Encryption) {
        self.add_encryption_flag();
        let Some(path) = self.encryption_path().filter(|_| self.own_encryption_config().is_none()) else { return };
        let pools = self.pools.iter().filter(|pool| pool.role.is_controller()).map(|pool| pool.name.clone()).collect();
        // k0s runs the API server as a user of its own, in root's group.
        let mode = if self.distribution == Distribution::K0s { "0640" } else { "0600" };
        let (path, content, mode) = (path.into(), encryption.config(), Some(mode.into()));
        self.files.push(File { path, content, mode, owner: None, pools, restart: Vec::new() });
    }

    pub fn add_encryption_flag(&mut self) {
        if self.encryption_flag().is_some() {
            return;
        }
        let (path, mut config) = (self.encryption_path(), Value::Object(std::mem::take(&mut self.config)));
        let patch = match self.distribution {
            Distribution::Kubeadm => {
                let given = config["clusterConfiguration"]["apiServer"]["extraArgs"].as_array().into_iter().flatten();
                let flags: Vec<_> = given.cloned().chain([json!({"name": FLAG, "value": path})]).collect();
                json!({"clusterConfiguration": {"apiServer": {"extraArgs": flags}}})
            }
            Distribution::K0s => json!({"spec": {"api": {"extraArgs": {FLAG: path}}}}),
            Distribution::K3s if config[K3S_SWITCH].is_null() => json!({K3S_SWITCH: true}),
            // RKE2 always encrypts.
            _ => json!({}),
        };
        json_patch::merge(&mut config, &patch);
        self.config = super::spec::given(config);
    }

    /// Takes our flag out of the settings, and says whether it was there.
    pub fn remove_encryption_flag(&mut self) -> bool {
        if self.encryption_path().is_none() || self.encryption_flag().as_deref() != self.encryption_path() {
            return false;
        }
        let mut config = Value::Object(std::mem::take(&mut self.config));
        if let Some(Value::Array(flags)) = config.pointer_mut("/clusterConfiguration/apiServer/extraArgs") {
            flags.retain(|flag| flag["name"].as_str().map(flag_name) != Some(FLAG));
        } else if let Some(Value::Object(flags)) = config.pointer_mut("/spec/api/extraArgs") {
            flags.remove(FLAG);
        }
        self.config = config.as_object().cloned().unwrap_or_default();
        self.config = self.normal_config();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::secrets::Secrets;

    fn spec(distribution: &str, config: Value) -> Spec {
        let pools = json!([{"name": "control", "role": "controller"}]);
        serde_json::from_value(json!({"distribution": distribution, "config": config, "pools": pools})).unwrap()
    }

    #[test]
    fn every_stage_of_a_rotation_is_read_back_from_its_file() {
        let keys = ["first", "second"].map(|name| (name.to_owned(), format!("key of {name}").into()));
        let secrets = Secrets([(CREDENTIAL.into(), keys.into())].into());
        let mut stage = Encryption::default().with_new_key("first".into());
        for _ in 0..5 {
            let (read, keys) = Encryption::read(&secrets.fill(&stage.config()).unwrap()).unwrap();
            assert_eq!((read.config(), read.writes_with), (stage.config(), stage.writes_with.clone()));
            assert_eq!(keys["first"], "key of first");
            stage = if stage.is_settled() { stage.with_new_key("second".into()) } else { stage.next() };
        }
        assert_eq!(stage, Encryption { keys: vec!["second".into()], ..stage.next() });
    }

    #[test]
    fn our_flag_comes_and_goes_without_a_trace() {
        let flags = json!({"clusterConfiguration": {"apiServer": {"extraArgs": [{"name": "v", "value": "2"}]}}});
        for plain in [spec("kubeadm", json!({})), spec("kubeadm", flags), spec("k0s", json!({}))] {
            let mut spec = plain.clone();
            spec.add_encryption_flag();
            assert_eq!(spec.encryption_flag().as_deref(), spec.encryption_path());
            assert!(spec.remove_encryption_flag() && !spec.remove_encryption_flag());
            assert_eq!(spec, plain);
        }
    }

    #[test]
    fn a_spec_with_settings_of_its_own_gets_none_of_ours() {
        let own = spec("k0s", json!({"spec": {"api": {"extraArgs": {FLAG: "/etc/kms.yaml"}}}}));
        let mut supplied = own.clone();
        supplied.apply_encryption(&Encryption::default());
        assert_eq!((&supplied, Encryption::of_new(&own)), (&own, None));
        assert_eq!(Encryption::of_new(&spec("k3s", json!({K3S_SWITCH: "false"}))), None);
    }

    #[test]
    fn a_restore_reads_with_the_keys_of_both_times_and_writes_as_before() {
        let first = Encryption::of_new(&spec("kubeadm", json!({}))).unwrap();
        let second = first.with_new_key("second".into()).next().next();
        assert_eq!(Encryption::for_restore(Some(&first), Some(&first)), Some(first.clone()));
        let merged = Encryption::for_restore(Some(&second), Some(&first)).unwrap();
        assert_eq!((merged.keys.join(" "), merged.is_settled()), ("second first".into(), false));
        assert_eq!((&merged.writes_with, merged.next()), (&second.writes_with, second.clone()));
        assert!(!Encryption::for_restore(Some(&first), None).unwrap().is_settled());
        assert_eq!(Encryption::for_restore(None, Some(&first)).unwrap().writes_with, None);
    }
}
