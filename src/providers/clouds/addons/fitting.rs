//! Fits the add-ons' stored manifests to the cluster as it is now.

use crate::{
    clouds::Cloud,
    distributions::KUBELET_ROOT,
    spec::{ObjectId, Pool, Spec},
};
use kubewright_core::cloud::CloudRecord;
use serde_json::Value;
use std::collections::BTreeSet;

impl Spec {
    pub fn fitted_addons(&self, record: &CloudRecord) -> Vec<Value> {
        let mut objects: Vec<_> = record.addons.values().flat_map(|addon| addon.objects.clone()).collect();
        let root = self.kubelet_roots().pop_first().filter(|it| it != KUBELET_ROOT && self.csi_fault().is_none());
        for object in &mut objects {
            if let Some(root) = root.as_ref().filter(|_| object["kind"] == "DaemonSet") {
                move_kubelet_root(object, root);
            }
        }
        self.cloud().and_then(Cloud::addons).into_iter().for_each(|it| it.fit(self, record, &mut objects));
        objects
    }

    /// Those of a supplied spec's manifests that make up the cloud's controller manager.
    pub fn controller_manager_objects(&self, record: &CloudRecord) -> Vec<Value> {
        let mut record = CloudRecord { addons: record.addons.clone(), ..CloudRecord::default() };
        record.addons.remove("csi");
        let keys: BTreeSet<_> = self.fitted_addons(&record).iter().map(|it| ObjectId::of(it).key()).collect();
        self.manifests.iter().filter(|it| keys.contains(&ObjectId::of(it).key())).cloned().collect()
    }

    pub fn csi_fault(&self) -> Option<&'static str> {
        (self.addons.csi.is_some() && self.kubelet_roots().len() > 1)
            .then_some("the CSI driver needs the kubelets of all pools in the same directory")
    }

    fn kubelet_roots(&self) -> BTreeSet<String> {
        let root = |pool: &Pool| {
            let flags = pool.flags();
            let given = flags.of_kubelet("root-dir").or(flags.get("kubelet-root-dir"));
            let default = || Some(self.distribution.config()?.kubelet_root(self, pool));
            given.map(|it| it.trim_end_matches('/').into()).or_else(default)
        };
        self.pools.iter().filter(|pool| self.distribution.has_node(pool.role)).filter_map(root).collect()
    }
}

/// In host paths, mounts and flags alike, since the kubelet hands the driver its own paths.
fn move_kubelet_root(value: &mut Value, root: &str) {
    match value {
        Value::String(text) => *text = text.replace(KUBELET_ROOT, root),
        Value::Array(items) => items.iter_mut().for_each(|it| move_kubelet_root(it, root)),
        Value::Object(fields) => fields.values_mut().for_each(|it| move_kubelet_root(it, root)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kubewright_core::{cloud::InstalledAddon, template::CONTROL_PLANE};
    use serde_json::json;

    const POD: &str = "/spec/template/spec";

    fn fitted(distribution: &str, pod: Value) -> Vec<Value> {
        let spec: Spec = serde_json::from_value(json!({"distribution": distribution,
            "gce": {"credential": "a", "project": "b", "region": "c"},
            "pools": [{"name": "control", "role": "controller"}, {"name": "apps", "role": "worker"}]}))
        .unwrap();
        let objects = vec![json!({"kind": "DaemonSet", "spec": {"updateStrategy": {}, "template": {"spec": pod}}})];
        let addons = [("controllerManager".into(), InstalledAddon { source: String::new(), objects })].into();
        spec.fitted_addons(&CloudRecord { addons, ..CloudRecord::default() })
    }

    #[test]
    fn no_daemon_set_brings_the_key_to_a_worker() {
        let pod = json!({"volumes": [{"secret": {"secretName": "cloud-sa"}}]});
        for distribution in ["kubeadm", "k3s", "rke2"] {
            let pod = fitted(distribution, pod.clone())[0].pointer(POD).unwrap().clone();
            assert!(
                pod["affinity"].to_string().contains(CONTROL_PLANE) && pod["tolerations"][0]["key"] == CONTROL_PLANE
            );
        }
        let objects = fitted("k0s", pod);
        assert_eq!(
            Vec::from_iter(objects.iter().map(|it| &it["kind"])),
            ["Deployment", "ClusterRole", "ClusterRoleBinding"]
        );
        assert_eq!((&objects[0]["spec"]["replicas"], objects[0]["spec"].get("updateStrategy")), (&json!(1), None));
    }

    #[test]
    fn a_driver_finds_the_kubelet_of_k0s() {
        let pod = |root: &str| {
            let container = json!({"args": [format!("--kubelet-registration-path={root}/plugins/a")], "volumeMounts": [{"mountPath": root}]});
            json!({"containers": [container], "volumes": [{"hostPath": {"path": format!("{root}/plugins_registry/")}}]})
        };
        for (distribution, root) in [("k0s", "/var/lib/k0s/kubelet"), ("k3s", KUBELET_ROOT)] {
            assert_eq!(fitted(distribution, pod(KUBELET_ROOT))[0].pointer(POD), Some(&pod(root)));
        }
    }
}
