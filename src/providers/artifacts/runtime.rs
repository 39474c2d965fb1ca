//! The release files of the container runtime.

use super::{checksums, checksums::Artifact};
use crate::spec::RuntimeVersions;
use kubewright_core::failure::Failure;

pub struct RuntimeFile {
    /// Its folder at the top of a mirror.
    pub part: &'static str,
    pub version: String,
    pub checksum_url: String,
    directory: String,
    name: String,
}

impl RuntimeFile {
    /// containerd's is the static build, since the other needs a newer C library than RHEL 9 has.
    pub fn all(runtime: &RuntimeVersions, mirror: Option<&str>, arch: &str) -> [Self; 3] {
        let RuntimeVersions { containerd, runc, cni_plugins } = runtime;
        let of_containerd = format!("containerd-static-{containerd}-linux-{arch}.tar.gz");
        let of_plugins = format!("cni-plugins-linux-{arch}-v{cni_plugins}.tgz");
        [
            ("containerd", "containerd/containerd", containerd, format!("{of_containerd}.sha256sum"), of_containerd),
            ("runc", "opencontainers/runc", runc, "runc.sha256sum".into(), format!("runc.{arch}")),
            ("cni-plugins", "containernetworking/plugins", cni_plugins, format!("{of_plugins}.sha256"), of_plugins),
        ]
        .map(|(part, repository, version, list, name)| {
            let (directory, list) = match mirror {
                Some(mirror) => {
                    (format!("{}/{part}/v{version}/{arch}", mirror.trim_end_matches('/')), checksums::MIRROR_LIST)
                }
                None => (format!("https://github.com/{repository}/releases/download/v{version}"), list.as_str()),
            };
            Self { part, version: version.clone(), checksum_url: format!("{directory}/{list}"), directory, name }
        })
    }

    /// `list` is the text at `checksum_url`.
    pub fn artifact(&self, list: &str) -> Result<Artifact, Failure> {
        let found = checksums::listed(&self.directory, list).find(|artifact| artifact.name == self.name);
        found.ok_or_else(|| Failure::terminal(format!("{} gives no checksum for {}", self.checksum_url, self.name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_maker_has_its_own_names_and_runc_signs_its_list() {
        let runtime = RuntimeVersions { containerd: "2.3.4".into(), runc: "1.4.3".into(), cni_plugins: "1.9.1".into() };
        let files = RuntimeFile::all(&runtime, None, "arm64");
        let lists = files.each_ref().map(|file| file.checksum_url.strip_prefix("https://github.com/").unwrap());
        let expected = [
            "containerd/containerd/releases/download/v2.3.4/containerd-static-2.3.4-linux-arm64.tar.gz.sha256sum",
            "opencontainers/runc/releases/download/v1.4.3/runc.sha256sum",
            "containernetworking/plugins/releases/download/v1.9.1/cni-plugins-linux-arm64-v1.9.1.tgz.sha256",
        ];
        assert_eq!(lists, expected);
        let (other, own) = ("a".repeat(64), "b".repeat(64));
        let signed =
            format!("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{other}  runc.amd64\n{own}  runc.arm64\n");
        assert_eq!(files[1].artifact(&signed).unwrap().sha256, own);
        assert!(files[0].artifact(&signed).unwrap_err().message.contains("no checksum"));
    }
}
