//! The files of one release, with their checksums.

use super::{
    checksums,
    checksums::Artifact,
    publisher::{ReleaseFiles, archives, tag},
};
use crate::spec::{Artifacts, Spec};
use kubewright_core::{failure::Failure, version::Version};

#[derive(Debug, PartialEq)]
pub struct Release {
    pub programs: Vec<Artifact>,
    /// Empty where hosts pull them from a registry.
    pub images: Vec<Artifact>,
}

/// Where one version's files for one architecture are.
pub struct Source {
    files: ReleaseFiles,
    /// The names that each bundle of images may have. Empty if hosts can pull them, as those that can download do.
    bundles: Vec<Vec<String>>,
}

impl Source {
    pub fn new(spec: &Spec, artifacts: &Artifacts, version: &Version, arch: &str) -> Self {
        let publisher = spec.distribution.publisher().expect("only a cluster with hosts has releases");
        let mut files = publisher.release_files(version, arch);
        if let Some(mirror) = artifacts.mirror.as_deref().map(|it| it.trim_end_matches('/')) {
            files.directory = format!("{mirror}/{}/{}/{arch}", spec.distribution.as_str(), tag(version));
            files.checksums = Some(checksums::MIRROR_LIST.into());
        }
        let is_air_gapped = artifacts.mirror.is_some() || artifacts.upload;
        let further = publisher.further_bundles(spec, arch).into_iter().map(|stem| archives(&stem));
        let bundles = [files.bundles.clone()].into_iter().chain(further).filter(|_| is_air_gapped).collect();
        Self { files, bundles }
    }

    pub fn checksum_urls(&self) -> Vec<String> {
        let ReleaseFiles { directory, checksums, programs, .. } = &self.files;
        match checksums {
            Some(list) => vec![format!("{directory}/{list}")],
            None => programs.iter().map(|(name, _)| format!("{directory}/{name}.sha256")).collect(),
        }
    }

    /// `answers` are the texts at `checksum_urls`.
    pub fn release(&self, answers: &[String]) -> Result<Release, Failure> {
        let ReleaseFiles { directory, programs, image_ending, .. } = &self.files;
        let listed: Vec<Artifact> = if self.files.checksums.is_some() {
            answers.iter().flat_map(|text| checksums::listed(directory, text)).collect()
        } else {
            let sums = answers.iter().map(|text| text.split_whitespace().next().unwrap_or_default());
            programs.iter().zip(sums).filter_map(|((name, _), sum)| checksums::artifact(directory, name, sum)).collect()
        };
        let named = |name: &str| listed.iter().find(|artifact| artifact.name == name).cloned();
        let program = |(makers, plain): &(String, &str)| {
            let found = named(makers).or_else(|| named(plain));
            found.ok_or_else(|| Failure::terminal(format!("{directory} gives no checksum for {plain}")))
        };
        let is_image = |it: &&Artifact| it.name.starts_with("images/") && it.name.ends_with(image_ending);
        let bundles = self.bundles.iter().filter_map(|names| names.iter().find_map(|name| named(name)));
        Ok(Release {
            programs: programs.iter().map(program).collect::<Result<_, _>>()?,
            images: listed.iter().filter(is_image).cloned().chain(bundles).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Distribution;

    fn mirror(version: &str) -> Source {
        let artifacts = Artifacts { mirror: Some("http://mirror.example/".into()), upload: false };
        Source::new(&Spec::empty(Distribution::Kubeadm), &artifacts, &version.parse().unwrap(), "amd64")
    }

    #[test]
    fn each_distribution_has_its_own_names_upstream_and_a_bundle_only_for_uploads() {
        for (distribution, version, list, program, bundle) in [
            (
                Distribution::K0s,
                "v1.33.4+k0s.0",
                "k0sproject/k0s/releases/download/v1.33.4%2Bk0s.0/sha256sums.txt",
                "k0s-v1.33.4+k0s.0-arm64",
                "k0s-airgap-bundle-v1.33.4+k0s.0-arm64",
            ),
            (
                Distribution::K3s,
                "v1.29.6+k3s2",
                "k3s-io/k3s/releases/download/v1.29.6%2Bk3s2/sha256sum-arm64.txt",
                "k3s-arm64",
                "k3s-airgap-images-arm64.tar.zst",
            ),
            (
                Distribution::Rke2,
                "v1.33.4+rke2r1",
                "rancher/rke2/releases/download/v1.33.4%2Brke2r1/sha256sum-arm64.txt",
                "rke2.linux-arm64.tar.gz",
                "rke2-images.linux-arm64.tar.zst",
            ),
        ] {
            let sums = [format!("{0} *{program}\n{0}  {bundle}\n{0}  k3s\n", "ab".repeat(32))];
            for upload in [false, true] {
                let source = Source::new(
                    &Spec::empty(distribution),
                    &Artifacts { mirror: None, upload },
                    &version.parse().unwrap(),
                    "arm64",
                );
                assert_eq!(source.checksum_urls(), [format!("https://github.com/{list}")]);
                let release = source.release(&sums).unwrap();
                assert!(release.programs[0].url.ends_with(&program.replace('+', "%2B")), "{release:?}");
                assert_eq!(release.images.len(), usize::from(upload));
            }
        }
    }

    #[test]
    fn an_upload_of_rke2_has_the_images_of_its_network_plugin_and_its_ingress() {
        let names = ["", "-calico", "-cilium", "-ingress-nginx", "-multus"]
            .map(|it| format!("rke2-images{it}.linux-amd64.tar.zst"));
        let sums = names.iter().map(String::as_str).chain(["rke2.linux-amd64.tar.gz"]);
        let sums = [sums.map(|name| format!("{}  {name}\n", "ab".repeat(32))).collect()];
        for (config, expected) in [
            (serde_json::json!({"cni": "multus,cilium"}), &[0, 2, 3, 4][..]),
            (serde_json::json!({"cni": ["canal"], "ingress-controller": "traefik"}), &[0]),
        ] {
            let spec = serde_json::json!({"distribution": "rke2", "config": config, "artifacts": {"upload": true}, "pools": []});
            let spec: Spec = serde_json::from_value(spec).unwrap();
            let source = Source::new(&spec, &spec.artifacts, &"v1.36.3+rke2r1".parse().unwrap(), "amd64");
            let images = source.release(&sums).unwrap().images;
            assert!(images.iter().map(|it| &it.name).eq(expected.iter().map(|it| &names[*it])), "{images:?}");
        }
    }

    #[test]
    fn a_plus_in_a_version_is_encoded_once() {
        assert_eq!(
            mirror("v1.29.6+k3s2").checksum_urls(),
            ["http://mirror.example/kubeadm/v1.29.6%2Bk3s2/amd64/SHA256SUMS"]
        );
    }

    #[test]
    fn checksum_lists_mean_the_same_however_they_were_saved() {
        let (sum, upper) = ("ab".repeat(32), "AB".repeat(32));
        let clean = format!("{sum}  kubeadm\n{sum}  kubelet\n{sum}  kubectl\n{sum}  images/a b.tar\n");
        let saved = format!(
            "# ours\r\n{upper} *kubeadm\r\n\r\nSHA256 (kubelet) = {sum}\r\n{sum}\t./kubectl \r\n\
             {sum}  images/../x.tar\r\n{sum}  images/a b.tar"
        );
        let release = mirror("v1.32.3").release(&[clean]).unwrap();
        assert_eq!(release.images[0].url, "http://mirror.example/kubeadm/v1.32.3/amd64/images/a%20b.tar");
        assert_eq!(mirror("v1.32.3").release(&[saved]).unwrap(), release);
    }

    #[test]
    fn a_program_without_a_checksum_is_named() {
        let list = format!("{}  kubeadm\nnonsense  kubelet\n", "ab".repeat(32));
        assert!(mirror("v1.32.3").release(&[list]).unwrap_err().message.ends_with("no checksum for kubelet"));
    }

    #[test]
    fn upstream_has_one_checksum_file_for_each_program() {
        let source = Source::new(
            &Spec::empty(Distribution::Kubeadm),
            &Artifacts::default(),
            &"v1.33.4".parse().unwrap(),
            "arm64",
        );
        assert_eq!(source.checksum_urls()[1], "https://dl.k8s.io/release/v1.33.4/bin/linux/arm64/kubelet.sha256");
        let release = source.release(&["a".repeat(64), "b".repeat(64) + "\n", "c".repeat(64)]).unwrap();
        assert_eq!((release.programs[1].sha256.clone(), release.images), ("b".repeat(64), vec![]));
    }
}
