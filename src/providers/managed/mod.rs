//! The registry of managed services. Each supplies a whole cluster.

pub mod eks;
pub mod ovh;
pub mod rules;
pub mod spec;

use super::Owner;
use crate::{
    client::{
        Clouds, Urgency,
        api::{Cause, Error},
    },
    document::Faults,
    spec::{Pool, Spec},
};
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use kubewright_core::{
    api::problem::FieldError,
    desired::{DesiredService, ManagedPool, ServiceCapabilities},
    managed::{ManagedAction, ManagedFacts, ManagedRecord, minor_in},
    secrets::{Reference, Secrets},
    spec::Scaling,
};
use kubewright_transport::kubernetes::api::ApiAccess;

impl Spec {
    pub fn service(&self) -> Option<&dyn Service> {
        self.ovh.as_ref().map(|it| it as &dyn Service).or(self.eks.as_ref().map(|it| it as &dyn Service))
    }

    /// Those that are given, of which a valid spec has at most one.
    fn service_fields(&self) -> impl Iterator<Item = &'static str> {
        self.ovh.iter().map(|_| "ovh").chain(self.eks.iter().map(|_| "eks"))
    }

    /// See `Spec::canonical`.
    pub(crate) fn make_service_canonical(&mut self) {
        for pool in &mut self.pools {
            pool.timeouts.create =
                pool.scaling().map(|_| humantime::format_duration(pool.creation_limit()).to_string());
        }
        ovh::make_canonical(self);
        eks::make_canonical(self);
    }
}

impl Pool {
    fn service_fields(&self) -> impl Iterator<Item = &'static str> {
        self.ovh.iter().map(|_| "ovh").chain(self.eks.iter().map(|_| "eks"))
    }

    pub fn scaling(&self) -> Option<Scaling> {
        self.ovh.as_ref().map(ovh::OvhPool::scaling).or(self.eks.as_ref().map(eks::EksPool::scaling))
    }
}

/// Implemented by a service's part of the spec. All but `connect` is pure.
pub trait Service: Sync {
    fn capabilities(&self) -> &'static ServiceCapabilities;
    fn credential(&self) -> &str;
    /// The rules for its own fields, in the cluster and in each pool.
    fn check(&self, spec: &Spec, faults: &mut Faults);
    /// What its fields lack for an import, or have only for one.
    fn import_fault(&self, is_importing: bool) -> Option<FieldError>;
    /// Those of its fields that can change once the cluster has been ordered.
    fn editable(&self) -> &'static [&'static str];
    fn lower(&self, spec: &Spec) -> DesiredService;
    /// Absent for a pool that lacks its field.
    fn lower_pool(&self, pool: &Pool) -> Option<ManagedPool>;
    fn connect<'a>(
        &'a self,
        clouds: &'a Clouds,
        client: Client<'a>,
        secrets: &'a Secrets,
        urgency: Urgency,
    ) -> Result<Box<dyn ManagedService + 'a>, Error>;
}

#[async_trait]
pub trait ManagedService: Send + Sync {
    /// Where each pool costs a call, those that are not `wanted` may be missing. So may the add-ons, if one pool is.
    async fn inventory(&self, wanted: Pools<'_>) -> Result<ManagedFacts, Error>;
    /// Our own way in, which no caller gets.
    async fn api_access(&self) -> Result<ApiAccess, Error>;
    /// Returns once the service has taken it. What has failed `since` the job was asked for is not tried again.
    async fn perform(&self, action: &ManagedAction, since: DateTime<Utc>) -> Result<(), Error>;
}

#[derive(Clone, Copy)]
pub enum Pools<'a> {
    All,
    Only(Option<&'a str>),
}

#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub owner: Owner<'a>,
    pub record: &'a ManagedRecord,
    /// The cluster need not carry our mark.
    pub is_importing: bool,
}

impl Clouds {
    pub fn service<'a>(
        &'a self,
        client: Client<'a>,
        secrets: &'a Secrets,
        urgency: Urgency,
    ) -> Result<Box<dyn ManagedService + 'a>, Error> {
        let service = client.owner.spec.service().ok_or_else(|| Error::refused("the cluster is not a managed one"))?;
        service.connect(self, client, secrets, urgency)
    }
}

fn credential_values<const N: usize>(credential: &str, fields: [&str; N], secrets: &Secrets) -> [Option<String>; N] {
    fields.map(|key| secrets.get(Reference { credential, key }).ok().map(str::to_owned))
}

fn no_credential(service: &dyn Service) -> Error {
    Error::refused(format!("there is no {} credential named {}", service.capabilities().field, service.credential()))
}

fn minor(service: &str, version: &str) -> Result<u32, Error> {
    minor_in(version)
        .ok_or_else(|| Error::new(Cause::Unclear, format!("{service}: {version:?} is no version of Kubernetes")))
}
