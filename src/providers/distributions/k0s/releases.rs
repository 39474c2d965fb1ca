//! k0s's releases.

use super::K0s;
use crate::{
    artifacts::publisher::{Channel, ImageLister, Publisher, ReleaseFiles, tag},
    client::ChannelServers,
    spec::Spec,
};
use kubewright_core::version::Version;

impl Publisher for K0s {
    fn channel<'a>(&self, servers: &'a ChannelServers, name: &str) -> Channel<'a> {
        let (server, path) = (&servers.k0s_channel_url, format!("{name}.txt"));
        Channel { server, path, redirects: false, has_previews: name == "latest" }
    }

    fn release_files(&self, version: &Version, arch: &str) -> ReleaseFiles {
        ReleaseFiles {
            directory: format!("https://github.com/k0sproject/k0s/releases/download/{}", tag(version)),
            checksums: Some("sha256sums.txt".into()),
            programs: vec![(format!("k0s-{version}-{arch}"), "k0s")],
            bundles: [arch, &format!("linux-{arch}.tar")].map(|it| format!("k0s-airgap-bundle-{version}-{it}")).into(),
            image_ending: "",
        }
    }

    fn further_bundles(&self, _: &Spec, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn image_lister(&self) -> Option<ImageLister> {
        None
    }
}
