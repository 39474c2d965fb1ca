//! What a distribution installs in every cluster, unless the spec turns it off.

use super::{Distribution, KUBE_PROXY, ObjectId, Spec};

const RKE2_COREDNS: &str = "rke2-coredns-rke2-coredns";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SystemAddon {
    KubeProxy,
    CoreDns,
}

impl SystemAddon {
    pub const ALL: [Self; 2] = [Self::KubeProxy, Self::CoreDns];

    /// As kubeadm names it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::KubeProxy => KUBE_PROXY,
            Self::CoreDns => "coredns",
        }
    }
}

impl ObjectId {
    pub fn in_kube_system(api_version: &str, kind: &str, name: &str) -> Self {
        Self { api_version: api_version.into(), kind: kind.into(), namespace: "kube-system".into(), name: name.into() }
    }

    /// CoreDNS's ConfigMap, whose Deployment has the same name.
    pub fn is_corefile(&self) -> bool {
        [SystemAddon::CoreDns.as_str(), RKE2_COREDNS]
            .map(|name| Self::in_kube_system("v1", "ConfigMap", name))
            .contains(self)
    }

    pub fn is_workload(&self) -> bool {
        self.api_version == "apps/v1"
    }
}

impl Spec {
    pub fn has_addon(&self, addon: SystemAddon) -> bool {
        let is_true = |section, pointer| self.setting(section, pointer).is_some_and(|it| it == true);
        let lists = |flag, name: &str| self.controller_settings(flag).iter().any(|it| it == name);
        let is_off = match (self.distribution, addon) {
            (Distribution::Kubeadm, SystemAddon::KubeProxy) => is_true("clusterConfiguration", "/proxy/disabled"),
            (Distribution::Kubeadm, SystemAddon::CoreDns) => is_true("clusterConfiguration", "/dns/disabled"),
            (Distribution::K0s, SystemAddon::KubeProxy) => {
                is_true("spec", "/network/kubeProxy/disabled") || lists("disable-components", KUBE_PROXY)
            }
            (Distribution::K0s, SystemAddon::CoreDns) => lists("disable-components", "coredns"),
            (Distribution::K3s | Distribution::Rke2, SystemAddon::KubeProxy) => lists("disable-kube-proxy", "true"),
            (Distribution::K3s, SystemAddon::CoreDns) => lists("disable", "coredns"),
            (Distribution::Rke2, SystemAddon::CoreDns) => lists("disable", "rke2-coredns"),
            (Distribution::Ovh | Distribution::Eks | Distribution::Attached, _) => true,
        };
        !is_off
    }

    /// The objects that its add-ons may have, each add-on's workload last. Those among its `manifests` are left out.
    pub fn addon_objects(&self) -> Vec<(SystemAddon, ObjectId)> {
        let rbac = |kind, name| ObjectId {
            namespace: "default".into(),
            ..ObjectId::in_kube_system("rbac.authorization.k8s.io/v1", kind, name)
        };
        let mut all = Vec::new();
        for addon in SystemAddon::ALL.into_iter().filter(|addon| self.has_addon(*addon)) {
            let name = match (self.distribution, addon) {
                (Distribution::K3s | Distribution::Rke2, SystemAddon::KubeProxy) => continue,
                (Distribution::Rke2, SystemAddon::CoreDns) => RKE2_COREDNS,
                _ => addon.as_str(),
            };
            let core = |kind, name| ObjectId::in_kube_system("v1", kind, name);
            let (workload, rest) = match addon {
                SystemAddon::KubeProxy => ("DaemonSet", vec![rbac("ClusterRoleBinding", "kubeadm:node-proxier")]),
                SystemAddon::CoreDns => {
                    let service =
                        core("Service", if self.distribution == Distribution::Rke2 { name } else { "kube-dns" });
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
