//! The releases of k3s and RKE2.

use super::K3s;
use crate::{
    artifacts::publisher::{Channel, ImageLister, Publisher, ReleaseFiles, archives, tag},
    client::ChannelServers,
    spec::Spec,
};
use kubewright_core::version::Version;
use std::collections::BTreeSet;

impl Publisher for K3s {
    fn channel<'a>(&self, servers: &'a ChannelServers, name: &str) -> Channel<'a> {
        let server = match self {
            Self::K3s => &servers.k3s_channel_url,
            Self::Rke2 => &servers.rke2_channel_url,
        };
        Channel { server, path: name.into(), redirects: true, has_previews: name == "testing" }
    }

    fn release_files(&self, version: &Version, arch: &str) -> ReleaseFiles {
        let (repository, program, bundle) = match self {
            Self::K3s => {
                let program = if arch == "amd64" { "k3s".into() } else { format!("k3s-{arch}") };
                ("k3s-io/k3s", (program, "k3s"), format!("k3s-airgap-images-{arch}"))
            }
            Self::Rke2 => {
                let program = format!("rke2.linux-{arch}.tar.gz");
                ("rancher/rke2", (program, "rke2.tar.gz"), format!("rke2-images.linux-{arch}"))
            }
        };
        ReleaseFiles {
            directory: format!("https://github.com/{repository}/releases/download/{}", tag(version)),
            checksums: Some(format!("sha256sum-{arch}.txt")),
            programs: vec![program],
            bundles: archives(&bundle),
            image_ending: "",
        }
    }

    fn further_bundles(&self, spec: &Spec, arch: &str) -> Vec<String> {
        if *self == Self::K3s {
            return Vec::new();
        }
        let mut ingress = spec.controller_settings("ingress-controller");
        // From v1.36 it is no longer the default, but a cluster that has it keeps it.
        let has_nginx =
            ingress.is_empty() && !spec.controller_settings("disable").contains(&"rke2-ingress-nginx".into());
        ingress.extend(has_nginx.then(|| "ingress-nginx".into()));
        let provider = spec.controller_settings("cloud-provider-name").into_iter().map(|it| it.replace("rancher-", ""));
        let all = spec.controller_settings("cni").into_iter().chain(ingress).chain(provider);
        let names: BTreeSet<_> = all.map(|it| it.trim().to_owned()).filter(|it| it != "canal").collect();
        names.iter().map(|it| format!("rke2-images-{it}.linux-{arch}")).collect()
    }

    fn image_lister(&self) -> Option<ImageLister> {
        None
    }
}
