//! Someone whose token or signature has been checked.

use crate::service::{Error, Result};
use chrono::{DateTime, Utc};
use kubewright_budget::Permit;
use kubewright_core::api::access::{AccessRole, Grant, Principal};
use kubewright_store::{Attempt, Receipt, StoredRollout, TargetStart};
use kubewright_telemetry::requests::Origin;
use secrecy::SecretString;
use std::sync::Arc;
use uuid::Uuid;

#[derive(Clone)]
pub struct Caller {
    pub(in crate::service) name: String,
    pub(in crate::service) identity: Identity,
    pub(in crate::service) grants: Vec<Grant>,
    pub(in crate::service) expires_at: Option<DateTime<Utc>>,
    /// So that a stream can ask again whether it still holds.
    pub(in crate::service) bearer: SecretString,
    pub(in crate::service) origin: Origin,
    pub(in crate::service) once: Option<Once>,
    /// The step of a rollout that its write is, and that commits with it.
    pub(in crate::service) rollout: Option<Arc<TargetStart>>,
    /// Its request's, for work that goes on if it hangs up.
    pub memory: Option<Permit>,
}

/// Unlike a name, it belongs to one caller only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Admin,
    Token(Uuid),
    Oidc(String),
    Trigger(Uuid),
    Rollout(Uuid),
}

/// What keeps this request's write from being made twice.
#[derive(Clone, Copy)]
pub enum Once {
    Key(Attempt),
    Message(Receipt),
}

impl Identity {
    /// This is a stored format.
    pub fn key(&self) -> String {
        match self {
            Self::Admin => "admin".into(),
            Self::Token(id) => format!("token/{id}"),
            Self::Oidc(subject) => format!("oidc/{subject}"),
            Self::Trigger(id) => format!("trigger/{id}"),
            Self::Rollout(id) => format!("rollout/{id}"),
        }
    }

    pub fn token(&self) -> Option<Uuid> {
        if let Self::Token(id) = self { Some(*id) } else { None }
    }
}

impl Caller {
    pub(in crate::service) fn new(name: String, identity: Identity, grants: Vec<Grant>, origin: Origin) -> Self {
        Self {
            name,
            identity,
            grants,
            expires_at: None,
            bearer: SecretString::default(),
            origin,
            once: None,
            rollout: None,
            memory: None,
        }
    }

    /// A trigger acts as an operator of its project.
    pub(in crate::service) fn trigger(id: Uuid, project: &str, name: &str, origin: Origin) -> Self {
        let grant = Grant { role: AccessRole::Operator, project: Some(project.to_owned()) };
        Self::new(format!("trigger:{name}"), Identity::Trigger(id), vec![grant], origin)
    }

    /// So does a rollout.
    pub(in crate::service) fn rollout(rollout: &StoredRollout) -> Self {
        let grant = Grant { role: AccessRole::Operator, project: Some(rollout.project.clone()) };
        Self::new(format!("rollout:{}", rollout.name), Identity::Rollout(rollout.id), vec![grant], Origin::default())
    }

    pub fn principal(&self) -> Principal {
        Principal { name: self.name.clone(), grants: self.grants.clone(), expires_at: self.expires_at }
    }

    pub(in crate::service) fn is_admin_token(&self) -> bool {
        self.identity == Identity::Admin
    }

    /// For a token that we issued. Nothing that it hands out lasts longer.
    pub(in crate::service) fn token_expiry(&self) -> Option<DateTime<Utc>> {
        self.identity.token().and(self.expires_at)
    }

    /// Without a project, in all of them.
    pub(in crate::service) fn has(&self, role: AccessRole, project: Option<&str>) -> bool {
        self.grants.iter().any(|it| it.role >= role && (it.project.is_none() || it.project.as_deref() == project))
    }

    /// The project that has all the caller's roles, if one has.
    pub(in crate::service) fn only_project(&self) -> Option<&str> {
        let first = self.grants.first()?.project.as_deref();
        first.filter(|_| self.grants.iter().all(|grant| grant.project.as_deref() == first))
    }

    /// Whose share of the service a request uses: its project's, or else the caller's own.
    pub(in crate::service) fn share(&self, project: Option<&str>) -> String {
        let project = project.filter(|_| self.has(AccessRole::Viewer, project)).or(self.only_project());
        project.map_or_else(|| format!("/{}", self.identity.key()), str::to_owned)
    }

    /// For a request whose project is not known yet.
    pub fn needs_anywhere(&self, role: AccessRole) -> Result<()> {
        if self.grants.iter().any(|grant| grant.role >= role) { Ok(()) } else { self.needs(role, "") }
    }

    /// The refusal is the same whether or not the project exists.
    pub(in crate::service) fn needs(&self, role: AccessRole, project: &str) -> Result<()> {
        self.needs_in(role, Some(project))
    }

    pub(in crate::service) fn needs_everywhere(&self, role: AccessRole) -> Result<()> {
        self.needs_in(role, None)
    }

    pub fn needs_in(&self, role: AccessRole, project: Option<&str>) -> Result<()> {
        if self.has(role, project) {
            return Ok(());
        }
        let place = if project.is_some() { "in this project" } else { "for the whole service" };
        Err(Error::Forbidden(format!("{} needs the role {} {place}", self.name, role.as_str())))
    }
}
