//! Hands each action to the distribution or to the Kubernetes API.

use super::{Live, access, waits};
use crate::{
    artifacts::{Release, Source},
    distribution::{
        Script,
        kubeadm::{Host, Kubeadm, adjustments, etcd, join, steps},
    },
    engine::Subject,
    kubernetes::{Api, drain, nodes},
    model::{
        action::{ClusterAction, MachineAction},
        failure::{Effect, Failure},
        record::Machine,
        template,
        version::Version,
    },
    net::{self, FetchError},
};
use std::{sync::Arc, time::Duration};

const CONNECTING: Duration = Duration::from_secs(20);
const DRAIN_LIMIT: Duration = Duration::from_secs(5 * 60);

impl Live<'_> {
    pub(super) async fn on_cluster(&self, subject: &Subject, action: &ClusterAction) -> Effect {
        match action {
            ClusterAction::CheckRelease { version, arch, via } => {
                let release = self.release(subject, version, arch, via).await?;
                let files = release.programs.iter().chain(&release.images);
                Ok(files.map(|file| format!("{}  {}\n", file.sha256, file.url)).collect())
            }
            ClusterAction::Adjust(which) => done(adjustments::make(&self.api(subject).await?, *which).await),
            ClusterAction::AwaitRegistered(names) => waits::registered(self, subject, names).await,
            ClusterAction::AwaitReady(names) => waits::ready(self, subject, names).await,
        }
    }

    pub(super) async fn on_machine(&self, subject: &Subject, machine: &Machine, action: &MachineAction) -> Effect {
        let (host, node) = (|| self.host(subject, machine), &machine.node_name);
        match action {
            MachineAction::Claim => {
                steps::claim(&host().await?, &subject.name, subject.record.ca_digest.as_deref().unwrap_or("")).await
            }
            MachineAction::InstallPackages => steps::install_packages(&host().await?).await,
            MachineAction::Configure(files) => steps::configure(&host().await?, files).await,
            MachineAction::InstallRelease { version, arch } => {
                let release = self.release(subject, version, arch, machine).await?;
                let upload = subject.spec.artifacts.upload.then_some(&self.fleet.http);
                steps::install_release(&host().await?, &rendering(subject)?, &release, upload).await
            }
            MachineAction::Initialize { container, template } | MachineAction::Join { container, template, .. } => {
                let pki = subject.keys().map_err(|error| Failure::terminal(error.to_string()))?;
                let rendering = rendering(subject)?;
                let cluster =
                    join::Cluster { name: &subject.name, spec: &subject.spec, rendering: &rendering, pki: &pki };
                let entrant = join::Entrant { machine, container: *container, template };
                match action {
                    MachineAction::Join { controllers, .. } => {
                        join::join(&host().await?, &cluster, &entrant, controllers, &self.api(subject).await?).await
                    }
                    _ => join::initialize(&host().await?, &cluster, &entrant).await,
                }
            }
            MachineAction::ConfigureNetwork(files) => steps::configure_network(&host().await?, files).await,
            MachineAction::RestoreFiles { disruptive } => steps::restore_files(&host().await?, *disruptive).await,
            MachineAction::Register => steps::restart_kubelet(&host().await?).await,
            MachineAction::ApplyTemplate(wanted) => {
                done(nodes::update(&self.api(subject).await?, node, |node| template::applied(wanted, node)).await)
            }
            MachineAction::Drain => drain::drain(&self.api(subject).await?, node, DRAIN_LIMIT).await,
            MachineAction::LeaveEtcd { via } => {
                let effect = etcd::remove(&self.host(subject, via).await?, machine.node_address).await;
                self.forget_api().await;
                effect
            }
            MachineAction::DeleteNode => done(nodes::delete(&self.api(subject).await?, node).await),
            MachineAction::Wipe => steps::wipe(&host().await?).await,
            MachineAction::Release => steps::release(&host().await?).await,
        }
    }

    async fn host<'a>(&self, subject: &Subject, machine: &'a Machine) -> Result<Host<'a>, Failure> {
        let connecting = access::connect(&self.fleet.ssh, subject, &machine.login, Some(&machine.host_key), CONNECTING);
        Ok(Host { session: connecting.await?, cluster: subject.uid, machine, epoch: self.epoch })
    }

    pub(super) async fn api(&self, subject: &Subject) -> Result<Api, Failure> {
        let mut cached = self.api.lock().await;
        if let Some(api) = &*cached {
            return Ok(api.clone());
        }
        let mut controllers: Vec<_> = subject.record.machines.iter().filter(|it| it.role.is_controller()).collect();
        controllers.sort_by_key(|machine| Some(machine.id) != subject.record.founder);
        let controllers = controllers.into_iter().map(|machine| (machine, machine.login.clone())).collect();
        let api = access::api(&self.fleet.ssh, subject, controllers, Duration::from_secs(10)).await;
        Ok(cached.insert(api.map_err(Failure::waiting)?).clone())
    }

    pub(super) async fn forget_api(&self) {
        *self.api.lock().await = None;
    }

    /// One set of checksums serves every host of the run.
    async fn release(
        &self,
        subject: &Subject,
        version: &Version,
        arch: &str,
        via: &Machine,
    ) -> Result<Arc<Release>, Failure> {
        let (mut releases, key) = (self.releases.lock().await, format!("{version}/{arch}"));
        if let Some(release) = releases.get(&key) {
            return Ok(release.clone());
        }
        let source = Source::new(subject.spec.artifacts.mirror.as_deref(), version, arch);
        let mut answers = Vec::new();
        for url in source.checksum_urls() {
            answers.push(match net::text(&self.fleet.http, &url).await {
                Ok(text) => text,
                Err(error @ FetchError::Status { status: 403 | 404, .. }) => {
                    return Err(Failure::terminal(format!("there is no release {version} for {arch}: {error}")));
                }
                Err(FetchError::NoAnswer(cause)) if !subject.spec.artifacts.upload => {
                    self.fetch_on_host(subject, via, &url).await.ok_or_else(|| Failure::retryable(cause))?
                }
                Err(error) => return Err(Failure::retryable(error.to_string())),
            });
        }
        Ok(releases.entry(key).or_insert(Arc::new(source.release(&answers)?)).clone())
    }

    /// For a mirror that only the hosts can reach.
    async fn fetch_on_host(&self, subject: &Subject, via: &Machine, url: &str) -> Option<String> {
        let script = Script::default().call("curl -gfsSL -m 15 --url", [url]);
        let output = self.host(subject, via).await.ok()?.session.run(script.text(), CONNECTING).await.ok()?;
        (output.status == 0).then_some(output.stdout)
    }
}

fn rendering(subject: &Subject) -> Result<Kubeadm, Failure> {
    subject.rendering().ok_or_else(|| Failure::retryable("the cluster has no version yet"))
}

fn done(result: Result<(), impl Into<Failure>>) -> Effect {
    result.map(|()| String::new()).map_err(Into::into)
}
