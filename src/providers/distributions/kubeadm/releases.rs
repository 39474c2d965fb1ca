//! Kubernetes' own releases.

use super::Kubeadm;
use crate::{
    artifacts::publisher::{Channel, ImageLister, Publisher, ReleaseFiles, tag},
    client::ChannelServers,
    spec::Spec,
};
use anyhow::{Context, ensure};
use kubewright_core::version::Version;
use serde_json::json;
use std::{fs, path::Path, process::Command};

impl Publisher for Kubeadm {
    fn channel<'a>(&self, servers: &'a ChannelServers, name: &str) -> Channel<'a> {
        let path = name.strip_prefix('v').map_or_else(|| "stable.txt".into(), |minor| format!("stable-{minor}.txt"));
        Channel { server: &servers.kubeadm_channel_url, path, redirects: false, has_previews: false }
    }

    fn release_files(&self, version: &Version, arch: &str) -> ReleaseFiles {
        ReleaseFiles {
            directory: format!("https://dl.k8s.io/release/{}/bin/linux/{arch}", tag(version)),
            checksums: None,
            programs: ["kubeadm", "kubelet", "kubectl"].map(|name| (name.into(), name)).into(),
            bundles: Vec::new(),
            image_ending: ".tar",
        }
    }

    fn further_bundles(&self, _: &Spec, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn image_lister(&self) -> Option<ImageLister> {
        Some(list_images)
    }
}

fn list_images(kubeadm: &Path, spec: &Spec, version: &Version) -> anyhow::Result<String> {
    let mut settings =
        json!({"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": "ClusterConfiguration", "kubernetesVersion": version});
    let own = spec.normal_config().remove("clusterConfiguration").unwrap_or_default();
    let choosing = ["imageRepository", "dns", "etcd", "proxy"].map(|field| (field, own[field].clone()));
    json_patch::merge(&mut settings, &choosing.into_iter().collect());
    let config = kubeadm.with_file_name("config.json");
    fs::write(&config, settings.to_string())?;
    let output = Command::new(kubeadm).args(["config", "images", "list", "--config"]).arg(config).output();
    let output = output.context("cannot run kubeadm")?;
    ensure!(output.status.success(), "kubeadm names no images: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}
