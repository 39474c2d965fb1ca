//! Hands each action to the distribution or to the Kubernetes API.

use super::{
    Live, access, backups,
    releases::{CONNECTING, Purpose, cluster},
    waits,
};
use crate::engine::ClusterScope;
use kubewright_core::{
    action::{ClusterAction, MachineAction},
    desired::{DesiredState, ManagedFile},
    failure::{Effect, Failure, FailureKind},
    observation::NodeFacts,
    record::Machine,
    template,
};
use kubewright_providers::{
    distributions::{
        BootstrapMode, Change, adjustments,
        host::{Host, joining, settings, snapshots, steps},
        plans,
    },
    spec::{Hook, HookPoint, ObjectId},
};
use kubewright_transport::kubernetes::{Api, addons, corefile, drain, nodes, objects::Objects, secrets};
use std::{collections::BTreeMap, sync::Arc};

impl Live<'_> {
    pub(super) async fn on_cluster(&self, scope: &ClusterScope, action: &ClusterAction) -> Effect {
        match action {
            ClusterAction::CheckRelease { version, arch, via } => self.check_release(scope, version, arch, via).await,
            ClusterAction::ApproveCertificates(machines) => waits::certified(self, scope, machines).await,
            ClusterAction::CheckUpgradeController => plans::check(&self.api(scope).await?).await,
            ClusterAction::Adjust(which) => done(adjustments::make(&self.api(scope).await?, *which).await),
            ClusterAction::AwaitRegistered(names) => waits::registered(self, scope, names).await,
            ClusterAction::AwaitReady(nodes) => waits::ready(self, scope, nodes).await,
            ClusterAction::Backup { via, reason } => {
                backups::take(self, scope, &self.host(scope, via).await?, *reason).await
            }
            ClusterAction::ApplyObject(object) | ClusterAction::ApplyCorefile(object) => {
                let filled = scope.secrets.fill_all(object).map_err(Failure::terminal)?;
                let (api, id) = (self.api(scope).await?, ObjectId::of(object));
                self.create_charts_namespace(scope, object).await?;
                let applying = async { Objects::new(&api).apply(&filled, filled != *object).await };
                if matches!(action, ClusterAction::ApplyCorefile(_)) {
                    corefile::try_out(&api, &id, applying).await
                } else {
                    applying.await
                }
            }
            ClusterAction::PruneObject(id) => done(Objects::new(&self.api(scope).await?).prune(id).await),
            ClusterAction::Chart(action) => self.on_chart(scope, action).await,
            ClusterAction::AwaitHealthy => waits::healthy(self, scope).await,
            ClusterAction::RestoreAddon { addon, objects, restarts } => {
                let api = self.api(scope).await?;
                for (id, wanted) in objects {
                    addons::restore(&api, id, wanted).await?;
                }
                match scope.spec.addon_objects().iter().find(|(of, id)| *restarts && of == addon && id.is_workload()) {
                    Some((_, workload)) => done(addons::restart(&api, workload).await.map(drop)),
                    None => Ok(String::new()),
                }
            }
            ClusterAction::RewriteSecrets => secrets::rewrite(&self.api(scope).await?).await,
            ClusterAction::DeleteNodes(names) => {
                for name in names {
                    // One that others' finalizers hold goes in its own time.
                    let deleted = nodes::delete(&self.api(scope).await?, name).await;
                    deleted
                        .or_else(|failure| if failure.kind == FailureKind::Waiting { Ok(()) } else { Err(failure) })?;
                }
                Ok(String::new())
            }
        }
    }

    pub(super) async fn on_machine(&self, scope: &ClusterScope, machine: &Machine, action: &MachineAction) -> Effect {
        let (host, node) = (|| self.host(scope, machine), &machine.node_name);
        match action {
            MachineAction::Claim(applied_revision) => {
                let ca_digest = scope.record.ca_digest.as_deref().unwrap_or("");
                steps::claim(&host().await?, &scope.name, ca_digest, applied_revision.as_ref()).await
            }
            MachineAction::InstallPackages => steps::install_packages(&host().await?).await,
            MachineAction::Configure(files) => steps::configure(&host().await?, &filled(scope, files)?).await,
            MachineAction::RemoveFiles(paths) => steps::remove_files(&host().await?, scope.desired().spec, paths).await,
            MachineAction::ConfigureFirewall { rules, .. } => steps::configure_firewall(&host().await?, rules).await,
            MachineAction::InstallRuntime { runtime, arch } => {
                self.deliver_runtime(scope, machine, (runtime, arch), Purpose::Install).await
            }
            MachineAction::StageRuntime { runtime, arch } => {
                self.deliver_runtime(scope, machine, (runtime, arch), Purpose::Stage).await
            }
            MachineAction::InstallRelease { version, arch } => {
                self.deliver_release(scope, machine, (version, arch), Purpose::Install).await
            }
            MachineAction::Stage { version, arch } => {
                self.deliver_release(scope, machine, (version, arch), Purpose::Stage).await
            }
            MachineAction::Initialize { entry, from_backup } => {
                let mode = if *from_backup { BootstrapMode::Restore } else { BootstrapMode::Found };
                joining::enter(&host().await?, &cluster(scope)?, entry, mode).await
            }
            MachineAction::Join { entry, controllers } => self.join(scope, &host().await?, entry, controllers).await,
            MachineAction::CheckSettings(version) => settings::check(&host().await?, &cluster(scope)?, version).await,
            MachineAction::Publish(addons) => self.publish(scope, &host().await?, addons).await,
            MachineAction::Restart { files, programs } => {
                let result = settings::restart(&host().await?, &filled(scope, files)?, programs).await;
                self.forget_api().await;
                result
            }
            MachineAction::Upgrade { from, to, lead, files } => {
                let (delivered, files) =
                    (scope.spec.upgrade.delegates(&from.version, &to.version), &filled(scope, files)?);
                self.upgrade(
                    scope,
                    &host().await?,
                    Change { from, to, lead: *lead, delivered, join_configuration: None, files },
                )
                .await
            }
            MachineAction::Hooks(point) => {
                steps::run_hooks(&host().await?, *point, &hooks(scope, machine, *point)?).await
            }
            MachineAction::Reboot(job) => steps::reboot(&host().await?, *job).await,
            MachineAction::RenewCertificates(job) => self.renew(scope, &host().await?, *job).await,
            MachineAction::AuthorizeKey(new) => {
                let (old, new) = (public_key(scope, &machine.login.credential)?, public_key(scope, new)?);
                steps::authorize_key(&host().await?, &old, &new).await
            }
            MachineAction::RevokeKey(old) => steps::revoke_key(&host().await?, &public_key(scope, old)?).await,
            MachineAction::VerifyHostKey => Ok(host().await?.session.host_key()),
            MachineAction::StageBackup { order, entry } => {
                backups::stage(self, scope, &host().await?, order).await?;
                snapshots::check_restore(&host().await?, &cluster(scope)?, entry).await
            }
            MachineAction::KeepSnapshot(version) => snapshots::keep_snapshot(&host().await?, version).await,
            MachineAction::ConfigureNetwork { files, .. } => steps::configure_network(&host().await?, files).await,
            MachineAction::RestoreFiles { disruptive } => steps::restore_files(&host().await?, *disruptive).await,
            MachineAction::Register { .. } => self.register(scope, &host().await?).await,
            MachineAction::RestartWorkloads => {
                let host = host().await?;
                self.forget_password(scope, &host).await?;
                steps::restart_workloads(&host).await
            }
            MachineAction::ApplyTemplate { template: wanted, .. } => {
                done(nodes::update(&self.api(scope).await?, node, |node| template::applied(wanted, node)).await)
            }
            MachineAction::Drain { keep } => {
                let api = self.api(scope).await?;
                let evicted = drain::drain(&api, node, &scope.spec.upgrade).await?;
                if *keep {
                    nodes::update(&api, node, template::cordon_disowned).await?;
                }
                Ok(evicted)
            }
            MachineAction::AwaitDetached => waits::detached(self, scope, node).await,
            MachineAction::Uncordon => {
                let lifted = |node: &NodeFacts| NodeFacts { unschedulable: false, ..template::cordon_disowned(node) };
                done(nodes::update(&self.api(scope).await?, node, lifted).await)
            }
            MachineAction::LeaveEtcd { via } => self.leave_etcd(scope, machine, via).await,
            MachineAction::DeleteNode { .. } => done(nodes::delete(&self.api(scope).await?, node).await),
            MachineAction::Wipe => steps::wipe(&host().await?).await,
            MachineAction::Release => steps::release(&host().await?).await,
        }
    }

    pub(super) async fn host<'a>(&'a self, scope: &'a ClusterScope, machine: &'a Machine) -> Result<Host<'a>, Failure> {
        let connecting = access::connect(&self.clients.ssh, scope, &machine.login, Some(&machine.host_key), CONNECTING);
        let variables = scope.spec.proxy_environment(&scope.record.node_addresses()).into_iter();
        let proxy = variables.map(|(name, value)| Ok(format!("{name}={}", scope.secrets.fill(&value)?)));
        Ok(Host {
            project: &scope.project,
            uploads: &self.clients.budgets().uploads,
            proxy: proxy.collect::<Result<_, String>>().map_err(Failure::terminal)?,
            session: connecting.await?,
            cluster: scope.uid,
            spec: &scope.spec,
            machine,
            epoch: self.run.epoch,
        })
    }

    pub(super) async fn api(&self, scope: &ClusterScope) -> Result<Api, Failure> {
        let mut cached = self.api.lock().await;
        if let Some(api) = &*cached {
            return Ok(api.clone());
        }
        let api = super::any_api(self.clients, scope).await;
        Ok(cached.insert(api.map_err(Failure::waiting)?).clone())
    }

    pub(super) async fn forget_api(&self) {
        *self.api.lock().await = None;
    }
}

fn filled(scope: &ClusterScope, files: &[Arc<ManagedFile>]) -> Result<Vec<Arc<ManagedFile>>, Failure> {
    let fill = |file: &Arc<ManagedFile>| match file.secret {
        false => Ok(file.clone()),
        true => {
            let filled = ManagedFile::new(&file.path, file.mode, scope.secrets.fill(&file.content)?, None);
            Ok(Arc::new(ManagedFile { owner: file.owner.clone(), restart: file.restart.clone(), ..filled }))
        }
    };
    files.iter().map(fill).collect::<Result<_, String>>().map_err(Failure::terminal)
}

fn hooks<'a>(scope: &'a ClusterScope, machine: &Machine, point: HookPoint) -> Result<Vec<steps::Hook<'a>>, Failure> {
    let fill = |hook: &'a Hook| {
        let environment = hook.env.iter().map(|(name, value)| Ok((name.as_str(), scope.secrets.fill(value)?)));
        Ok((hook.run.as_str(), environment.collect::<Result<BTreeMap<_, _>, String>>()?))
    };
    let due = scope.spec.hooks.iter().filter(|hook| hook.is_for(point, &machine.pool));
    due.map(fill).collect::<Result<_, String>>().map_err(Failure::terminal)
}

fn public_key(scope: &ClusterScope, credential: &str) -> Result<String, Failure> {
    let key = scope.identities.get(credential).map(|identity| identity.public_key());
    key.ok_or_else(|| Failure::terminal(format!("the credential {credential} holds no SSH key")))
}

fn done(result: Result<(), impl Into<Failure>>) -> Effect {
    result.map(|()| String::new()).map_err(Into::into)
}
