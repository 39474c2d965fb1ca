//! The audit log. An entry commits together with the write that it describes.

use super::{Caller, Once};
use crate::service::{Conflict, Error, Name, Page, Result, Service};
use kubewright_core::api::access::{AccessRole, AuditEntryList};
use kubewright_store::{NewAuditEntry, Session};

pub struct AuditedAction<'a> {
    pub project: Option<&'a str>,
    /// The operation's id in the OpenAPI document.
    pub action: &'static str,
    pub resource: String,
    pub detail: Option<String>,
}

impl<'a> AuditedAction<'a> {
    pub fn new(action: &'static str, project: Option<&'a str>, resource: String) -> Self {
        Self { project, action, resource, detail: None }
    }

    pub fn on(action: &'static str, collection: &str, name: Name<'a>) -> Self {
        Self::new(action, Some(name.project), format!("{collection}/{}", name.name))
    }

    pub fn noting(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }
}

impl Caller {
    /// How every write ends.
    pub(in crate::service) async fn commit(&self, mut transaction: Session, entry: AuditedAction<'_>) -> Result<()> {
        if let Some(start) = &self.rollout
            && !transaction.note_start(start).await?
        {
            return Err(Error::PreconditionFailed("the rollout has changed since it was read"));
        }
        let position = self.record(&mut transaction, &entry).await?;
        match self.once {
            Some(Once::Key(attempt)) if !transaction.mark_applied(attempt, position).await? => {
                Err(Conflict::RequestInProgress.into())
            }
            Some(Once::Message(receipt)) if !transaction.add_receipt(receipt).await? => Err(Conflict::Replayed.into()),
            _ => Ok(transaction.commit().await?),
        }
    }

    pub(super) async fn record(&self, session: &mut Session, entry: &AuditedAction<'_>) -> Result<i64> {
        let entry = NewAuditEntry {
            caller: &self.name,
            token_id: self.identity.token(),
            project: entry.project,
            action: entry.action,
            resource: &entry.resource,
            detail: entry.detail.as_deref(),
            request_id: self.origin.request_id.as_deref(),
            remote_address: self.origin.address.map(|address| address.to_string()),
        };
        Ok(session.audit(entry).await?)
    }
}

impl Service {
    /// Without a project, of the whole service.
    pub async fn audit_entries(&self, caller: &Caller, project: Option<&str>, page: &Page) -> Result<AuditEntryList> {
        caller.needs_in(AccessRole::Admin, project)?;
        let (before, rows) = (page.before(i64::MAX)?, page.rows_to_fetch()?);
        let mut items = self.read_in(project).await?.audit_entries(project, before, rows).await?;
        Ok(AuditEntryList { next_cursor: page.cut(&mut items, |entry| entry.id.clone()), items })
    }
}
