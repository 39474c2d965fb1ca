//! Kernel modules and sysctls.

use super::{File, Pool, Spec};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use utoipa::ToSchema;

/// Stands for the kernel among the programs that restart. These three are as in host/scripts/kernel.sh.
pub const KERNEL: &str = "kubewright-kernel";
const MODULES_FILE: &str = "/etc/modules-load.d/kubewright.conf";
/// Sorts after the files of hardening guides.
const SYSCTLS_FILE: &str = "/etc/sysctl.d/99-zz-kubewright-kernel.conf";

/// A pool's are added to the cluster's, and win over them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Kernel {
    /// Loaded at once and at each boot, before the sysctls are set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<String>,
    /// By name, such as `vm.max_map_count`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sysctls: BTreeMap<String, String>,
}

impl Kernel {
    /// As the kernel spells them.
    pub(super) fn canonical(&self) -> Self {
        let modules: BTreeSet<_> = self.modules.iter().map(|name| name.replace('-', "_")).collect();
        let spelt = |value: &String| Vec::from_iter(value.split_whitespace()).join(" ");
        let sysctls = self.sysctls.iter().map(|(name, value)| (name.clone(), spelt(value))).collect();
        Self { modules: modules.into_iter().collect(), sysctls }
    }
}

/// Turns a sysctl's name into its path below /proc/sys, and back. A `/` in a name is a dot in a device's.
pub fn swap_separators(name: &str) -> String {
    name.split('.').map(|part| part.replace('/', ".")).collect::<Vec<_>>().join("/")
}

impl Spec {
    pub fn kernel_of(&self, pool: &Pool) -> Kernel {
        let mut kernel = self.kernel.clone();
        kernel.modules.extend_from_slice(&pool.kernel.modules);
        kernel.sysctls.extend(pool.kernel.sysctls.clone());
        kernel.canonical()
    }

    pub(super) fn kernel_files(&self, pool: &Pool) -> Vec<File> {
        let Kernel { modules, sysctls } = self.kernel_of(pool);
        let modules: String = modules.iter().map(|name| format!("{name}\n")).collect();
        let sysctls = sysctls.iter().map(|(name, value)| format!("{} = {value}\n", swap_separators(name))).collect();
        let files = [(MODULES_FILE, modules), (SYSCTLS_FILE, sysctls)].into_iter().filter(|(_, text)| !text.is_empty());
        files.map(|(path, text)| File::new(path, text).restarting(KERNEL).for_pools(vec![pool.name.clone()])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_pool_adds_to_the_cluster_and_wins() {
        let spec: Spec = serde_json::from_value(json!({"distribution": "k0s",
            "kernel": {"modules": ["dm-crypt"], "sysctls": {"vm.swappiness": "1", "net.ipv4.conf.eth0/7.rp_filter": "0"}},
            "pools": [{"name": "a", "role": "worker", "kernel": {"modules": ["dm_crypt"], "sysctls": {"vm.swappiness": " 2\t3"}}}]}))
        .unwrap();
        let texts: Vec<_> = spec.kernel_files(&spec.pools[0]).into_iter().map(|file| file.content).collect();
        assert_eq!(texts, ["dm_crypt\n", "net/ipv4/conf/eth0.7/rp_filter = 0\nvm/swappiness = 2 3\n"]);
    }
}
