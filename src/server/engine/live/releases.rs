//! Fetches the checksums of releases, and has hosts fetch their files.

use super::Live;
use crate::engine::ClusterScope;
use kubewright_core::{
    failure::{Effect, Failure},
    record::Machine,
    version::Version,
};
use kubewright_providers::{
    artifacts::{Artifact, Release, RuntimeFile, Source},
    distributions::{
        Cluster,
        host::{releases, runtime},
    },
    spec::RuntimeVersions,
};
use kubewright_transport::net::{Client, FetchError};
use std::{sync::Arc, time::Duration};

/// What curl ends with when the server answers with an error.
const CURL_REFUSED: u32 = 22;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Install,
    Stage,
}

impl Live<'_> {
    pub(super) async fn check_release(
        &self,
        scope: &ClusterScope,
        version: &Version,
        arch: &str,
        via: &Machine,
    ) -> Effect {
        let Release { programs, images } = self.release(scope, version, arch, via).await?;
        let mut files = [programs, images].concat();
        if let Some(runtime) = scope.spec.runtime_at(version) {
            files.extend(self.runtime_files(scope, &runtime, arch, via).await?.into_iter().map(|(_, file)| file));
        }
        Ok(files.iter().map(|file| format!("{}  {}\n", file.sha256, file.url)).collect())
    }

    pub(super) async fn deliver_release(
        &self,
        scope: &ClusterScope,
        machine: &Machine,
        (version, arch): (&Version, &str),
        purpose: Purpose,
    ) -> Effect {
        let (release, host) = (self.release(scope, version, arch, machine).await?, self.host(scope, machine).await?);
        let delivery = releases::Delivery { version, release: &release, upload: self.upload(scope) };
        match purpose {
            Purpose::Install => releases::install(&host, &delivery).await,
            Purpose::Stage => releases::stage(&host, &delivery, &cluster(scope)?).await,
        }
    }

    pub(super) async fn deliver_runtime(
        &self,
        scope: &ClusterScope,
        machine: &Machine,
        (runtime, arch): (&RuntimeVersions, &str),
        purpose: Purpose,
    ) -> Effect {
        let (files, host) =
            (self.runtime_files(scope, runtime, arch, machine).await?, self.host(scope, machine).await?);
        let delivery = runtime::Delivery { runtime, files, upload: self.upload(scope) };
        match purpose {
            Purpose::Install => runtime::install(&host, &delivery).await,
            Purpose::Stage => runtime::stage(&host, &delivery).await,
        }
    }

    fn upload(&self, scope: &ClusterScope) -> Option<&Client> {
        scope.spec.artifacts.upload.then_some(&self.clients.http)
    }

    async fn release(
        &self,
        scope: &ClusterScope,
        version: &Version,
        arch: &str,
        via: &Machine,
    ) -> Result<Release, Failure> {
        let (source, mut answers) = (Source::new(&scope.spec, &scope.spec.artifacts, version, arch), Vec::new());
        for url in source.checksum_urls() {
            let missing = |cause| format!("there is no release {version} for {arch}: {cause}");
            answers.push(self.checksums(scope, via, &url, missing).await?);
        }
        source.release(&answers)
    }

    async fn runtime_files(
        &self,
        scope: &ClusterScope,
        runtime: &RuntimeVersions,
        arch: &str,
        via: &Machine,
    ) -> Result<Vec<(&'static str, Artifact)>, Failure> {
        let (artifacts, mut files) = (&scope.spec.artifacts, Vec::new());
        let remedy = match artifacts.mirror {
            Some(_) => "; fill the mirror with `kubewright mirror`, or set runtime.source to host",
            None => "",
        };
        for file in RuntimeFile::all(runtime, artifacts.mirror.as_deref(), arch) {
            let missing = |cause| format!("there is no {} {} for {arch}: {cause}{remedy}", file.part, file.version);
            files.push((file.part, file.artifact(&self.checksums(scope, via, &file.checksum_url, missing).await?)?));
        }
        Ok(files)
    }

    /// One answer serves every host of the run. `via` is asked where only the hosts can reach the server.
    async fn checksums(
        &self,
        scope: &ClusterScope,
        via: &Machine,
        url: &str,
        missing: impl Fn(String) -> String,
    ) -> Result<String, Failure> {
        let mut known = self.checksums.lock().await;
        if let Some(text) = known.get(url) {
            return Ok(text.clone());
        }
        let text = match self.clients.http.text(url).await {
            Ok(text) => text,
            Err(error @ FetchError::Status { status: 403 | 404, .. }) => {
                return Err(Failure::terminal(missing(error.to_string())));
            }
            Err(FetchError::Denied(denied)) => return Err(Failure::terminal(format!("{url}: {denied}"))),
            Err(FetchError::NoAnswer(cause)) if !scope.spec.artifacts.upload => {
                let host = self.host(scope, via).await.map_err(|_| Failure::retryable(cause.clone()))?;
                let script = host.proxy().code("use_proxy").call("curl -gfsSL -m 15 --url", [url]);
                let output = host.session.run(script.text(), CONNECTING).await?;
                let said = format!("{url}, from {}: {}", via.login.name(), output.stderr.trim());
                match output.status {
                    0 => output.stdout,
                    CURL_REFUSED if said.contains("error: 404") => return Err(Failure::terminal(missing(said))),
                    _ => return Err(Failure::retryable(format!("{cause}; {said}"))),
                }
            }
            Err(error) => return Err(Failure::retryable(error.to_string())),
        };
        Ok(known.entry(url.to_owned()).or_insert(text).clone())
    }
}

pub const CONNECTING: Duration = Duration::from_secs(20);
pub fn cluster(scope: &ClusterScope) -> Result<Cluster, Failure> {
    // Many steps run at once, and share the spec unless its config takes a secret.
    let mut spec = scope.spec.clone();
    for (name, section) in &scope.spec.config {
        let filled = scope.secrets.fill_all(section).map_err(Failure::terminal)?;
        if filled != *section {
            Arc::make_mut(&mut spec).config.insert(name.clone(), filled);
        }
    }
    Ok(Cluster {
        name: scope.record.adoption.as_ref().map_or(&scope.name, |adoption| &adoption.name).clone(),
        spec,
        stored_spec: scope.spec.clone(),
        servers: scope.record.cloud.servers.clone(),
        is_foreign: scope.record.adoption.as_ref().is_some_and(|adoption| adoption.foreign),
        pki: scope.keys().map_err(|error| Failure::terminal(error.to_string()))?,
    })
}
