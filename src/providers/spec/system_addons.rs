//! What a distribution installs in every cluster, unless the spec turns it off.

use super::{ObjectId, Spec};
use crate::spec::SystemAddon;

impl Spec {
    pub fn has_addon(&self, addon: SystemAddon) -> bool {
        self.distribution.config().is_some_and(|it| !it.disables(self, addon))
    }

    /// The objects that its add-ons may have, each add-on's workload last. Those among its `manifests` are left out.
    pub fn addon_objects(&self) -> Vec<(SystemAddon, ObjectId)> {
        let rbac = |kind, name| ObjectId {
            namespace: "default".into(),
            ..ObjectId::in_kube_system("rbac.authorization.k8s.io/v1", kind, name)
        };
        let mut all = Vec::new();
        for addon in SystemAddon::ALL.into_iter().filter(|addon| self.has_addon(*addon)) {
            let Some((name, other)) = self.distribution.config().and_then(|it| it.addon_names(addon)) else {
                continue;
            };
            let core = |kind, name| ObjectId::in_kube_system("v1", kind, name);
            let (workload, rest) = match addon {
                SystemAddon::KubeProxy => ("DaemonSet", vec![rbac("ClusterRoleBinding", other)]),
                SystemAddon::CoreDns => {
                    let service = core("Service", other);
                    let roles = ["ClusterRole", "ClusterRoleBinding"].map(|kind| rbac(kind, "system:coredns"));
                    ("Deployment", roles.into_iter().chain([service]).collect())
                }
            };
            let own = [core("ServiceAccount", addon.as_str()), core("ConfigMap", name)];
            let workload = ObjectId::in_kube_system("apps/v1", workload, name);
            all.extend(own.into_iter().chain(rest).chain([workload]).map(|id| (addon, id)));
        }
        let owned: Vec<_> = self.manifests.iter().map(|object| ObjectId::of(object).key()).collect();
        all.retain(|(_, id)| !owned.contains(&id.key()));
        all
    }
}

#[cfg(test)]
mod tests {
    use crate::spec::{Distribution, Spec};

    #[test]
    fn kube_proxys_role_binding_has_its_distributions_name() {
        for (distribution, name) in
            [(Distribution::Kubeadm, "kubeadm:node-proxier"), (Distribution::K0s, "node-proxier")]
        {
            let objects = Spec::empty(distribution).addon_objects();
            assert!(objects.iter().any(|(_, id)| id.kind == "ClusterRoleBinding" && id.name == name), "{objects:?}");
        }
    }
}
