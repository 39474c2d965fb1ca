//! `kubewright serve`, from start to shutdown.

use super::{
    admin_token, data_dir,
    database::{Access, Database},
    front,
    front::{Certificate, Routers},
    keys::KeySource,
    options::{Role, Serve},
    settings,
};
use crate::{
    backups::Destinations,
    engine::{
        ClientSettings, Clients, events, jobs,
        jobs::WorkerSettings,
        kubeconfigs,
        schedule::{ClusterScopes, Observer, observe_in_background},
    },
    grpc, oidc, rest,
    service::{Parts, RateLimit, Service},
};
use anyhow::{Context, Result};
use futures::{FutureExt, future::BoxFuture};
use kubewright_budget::Budgets;
use kubewright_store as store;
use kubewright_store::{Keyring, Retention, Store};
use kubewright_transport::{helm::Helm, net};
use std::sync::Arc;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::watch,
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

pub async fn serve(options: Serve, console: rest::Console) -> Result<()> {
    let shutdown = shutdown_on_signal()?;
    // Each host takes a socket, and the usual soft limit is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(1 << 20) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    let listener = TcpListener::bind(&options.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", options.listen))?;
    let settings = ClientSettings {
        channels: options.channels.clone(),
        max_channel_upgrades: options.max_channel_upgrades,
        backup_destinations: Destinations::open(&options.backup_destination)?,
        budgets: Budgets::new(options.memory_limit),
        helm: Helm::new(options.helm_url.as_str(), &data_dir::locate(options.storage.data_dir.as_deref())?),
    };
    let tls = options.front.tls_cert_file.clone().zip(options.front.tls_key_file.clone());
    let tls = tls.map(|(chain, key)| Certificate::open(chain, key)).transpose()?;
    let (cors_origins, oidc) =
        (options.front.cors_origins()?, options.oidc.settings()?.map(oidc::Verifier::new).transpose()?);
    let webhook_client = net::Client::new(settings::webhook_policy(&options.webhook_allow)?)?;
    let Some(prepared) = shutdown.run_until_cancelled(prepare(&options)).await else { return Ok(()) };
    let (database, key_source, keys) = prepared?;

    let store = |connections| Store::new(&database.options, connections);
    let (clients, keys) = (
        Arc::new(Clients::new(settings, options.clouds.endpoints.clone(), options.clouds.cloud_timeout)?),
        Arc::new(keys),
    );
    let scopes = Arc::new(ClusterScopes::new(keys.clone()));
    let observer = Observer::new(store(4), clients.clone(), scopes.clone());
    let ((publisher, heads), polls) = (watch::channel(events::Heads::default()), store(1));
    let mut background_tasks: Vec<BoxFuture<()>> =
        vec![events::publish(polls.clone(), publisher).boxed(), key_source.follow(polls, keys.clone()).boxed()];
    let mut parts = JoinSet::new();
    if options.role != Role::Api {
        let retention = Retention {
            jobs: options.job_retention,
            output: options.output_retention,
            events: options.event_retention,
            audit: options.audit_retention,
        };
        let settings =
            WorkerSettings { database: database.options.clone(), retention, shutdown_grace: options.shutdown_grace };
        parts.spawn(jobs::work(settings, clients.clone(), scopes.clone(), shutdown.clone()));
        let outbound = store(2);
        background_tasks.push(
            events::deliver(outbound.clone(), keys, webhook_client.clone(), clients.budgets().deliveries.clone())
                .boxed(),
        );
        background_tasks.push(kubeconfigs::sweep(outbound, clients.clone(), scopes.clone()).boxed());
        if !options.observe_interval.is_zero() {
            background_tasks.push(observe_in_background(observer.clone(), options.observe_interval).boxed());
        } else {
            tracing::warn!(
                "without background observation, this replica starts no scheduled backup or channel upgrade"
            );
        }
    }
    for background_task in background_tasks {
        parts.spawn(shutdown.clone().run_until_cancelled_owned(background_task).map(drop));
    }

    let rate_limit = RateLimit(options.front.rate_limit);
    let service =
        Parts { clients, scopes, observer, oidc, webhook_client, heads, rate_limit, shutdown: shutdown.clone() };
    let service = Arc::new(Service::new(&database.options, service));
    if options.role != Role::Api {
        parts.spawn(shutdown.clone().run_until_cancelled_owned(service.clone().drive_rollouts()).map(drop));
    }
    let routers = match options.role {
        Role::Worker => Routers { rest: rest::health_only(service.clone()), grpc: grpc::health_only(service) },
        _ => Routers { rest: rest::api(service.clone(), &cors_origins, console), grpc: grpc::api(service)? },
    };
    let url = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr()?);
    tracing::info!(url, role = ?options.role, "listening");
    parts.spawn(front::answer(listener, tls, routers, shutdown, options.shutdown_grace));

    // A replica that has lost a part must not go on looking healthy.
    while let Some(ended) = parts.join_next().await {
        ended.context("a part of the service failed")?;
    }
    drop(database);
    tracing::info!("stopped");
    Ok(())
}

async fn prepare(options: &Serve) -> Result<(Database, KeySource, Keyring)> {
    let data_dir = data_dir::locate(options.storage.data_dir.as_deref())?;
    let key_source = KeySource::new(&options.storage, &data_dir)?;
    let database = Database::open(&options.storage, &data_dir, Access::Own).await?;
    store::migrate(&database.options).await?;
    let store = Store::new(&database.options, 1);
    let keys = key_source.establish(&store).await?;
    if options.role != Role::Worker {
        admin_token::establish(&store, &data_dir).await?;
    }
    Ok((database, key_source, keys))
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
