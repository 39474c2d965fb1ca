//! `kubewright serve`, from start to shutdown.

use super::{
    data_dir,
    database::{Access, Database},
    options::{Role, Serve},
    secrets::{self, KeySource},
};
use crate::{
    backups::Destinations,
    engine::{
        Fleet, FleetSettings,
        jobs::{self, WorkerSettings},
        schedule::{Observer, Subjects, observe_in_background},
    },
    rest,
    service::Service,
    store::{self, EncryptionKey, Retention, Store},
};
use anyhow::{Context, Result};
use axum::{Router, serve::ListenerExt};
use std::{sync::Arc, time::Duration};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

pub async fn serve(options: Serve) -> Result<()> {
    let shutdown = shutdown_on_signal()?;
    // Each host takes a socket, and the usual soft limit is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(1 << 20) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    let listener = TcpListener::bind(&options.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", options.listen))?;
    let settings = FleetSettings {
        kubeadm_channel_url: options.kubeadm_channel_url.clone(),
        max_channel_upgrades: options.max_channel_upgrades,
        backup_destinations: Destinations::open(&options.backup_destination)?,
    };
    let Some(prepared) = shutdown.run_until_cancelled(prepare(&options)).await else { return Ok(()) };
    let (database, key) = prepared?;

    let fleet = Arc::new(Fleet::new(settings)?);
    let subjects = Arc::new(Subjects::new(Arc::new(key)));
    let observer = Observer::new(Store::new(&database.options, 4), fleet.clone(), subjects.clone());
    let service = Arc::new(Service::new(&database.options, fleet.clone(), subjects.clone(), observer.clone()));

    let mut parts = JoinSet::new();
    if options.role != Role::Api {
        let retention = Retention { jobs: options.job_retention, output: options.output_retention };
        let settings =
            WorkerSettings { database: database.options.clone(), retention, shutdown_grace: options.shutdown_grace };
        parts.spawn(jobs::work(settings, fleet, subjects, shutdown.clone()));
        if !options.observe_interval.is_zero() {
            let observing = observe_in_background(observer, options.observe_interval);
            let observing = shutdown.clone().run_until_cancelled_owned(observing);
            parts.spawn(async { observing.await.unwrap_or_default() });
        } else {
            tracing::warn!(
                "without background observation, this replica starts no scheduled backup or channel upgrade"
            );
        }
    }
    let router = if options.role == Role::Worker { rest::health_only(service) } else { rest::api(service) };
    tracing::info!(url = format!("http://{}", listener.local_addr()?), role = ?options.role, "listening");
    parts.spawn(answer(listener, router, shutdown, options.shutdown_grace));

    // A replica that has lost a part must not go on looking healthy.
    while let Some(ended) = parts.join_next().await {
        ended.context("a part of the service failed")?;
    }
    drop(database);
    tracing::info!("stopped");
    Ok(())
}

async fn prepare(options: &Serve) -> Result<(Database, EncryptionKey)> {
    let data_dir = data_dir::locate(options.storage.data_dir.as_deref())?;
    let key_source = KeySource::new(&options.storage, &data_dir)?;
    let database = Database::open(&options.storage, &data_dir, Access::Own).await?;
    store::migrate(&database.options).await?;
    let store = Store::new(&database.options, 1);
    let key = key_source.establish(&store).await?;
    if options.role != Role::Worker {
        secrets::establish_admin_token(&store, &data_dir).await?;
    }
    Ok((database, key))
}

async fn answer(listener: TcpListener, router: Router, shutdown: CancellationToken, grace: Duration) {
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let serving = axum::serve(listener, router).with_graceful_shutdown(shutdown.clone().cancelled_owned());
    tokio::select! {
        _ = serving => {}
        () = async {
            shutdown.cancelled().await;
            tokio::time::sleep(grace).await;
        } => tracing::warn!("some requests were cut off"),
    }
}

/// A second signal ends the process at once, which is as safe as any crash.
fn shutdown_on_signal() -> Result<CancellationToken> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let shutdown = CancellationToken::new();
    let trigger = shutdown.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            if trigger.is_cancelled() {
                std::process::exit(1);
            }
            tracing::info!("shutting down");
            trigger.cancel();
        }
    });
    Ok(shutdown)
}
