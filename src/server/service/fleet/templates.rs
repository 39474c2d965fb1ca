//! Storing and reading templates. Nothing here changes a cluster.

use crate::service::{AuditedAction, Caller, Conflict, Error, Name, Page, Result, Service, check_new_name};
use bytes::Bytes;
use kubewright_core::api::{
    access::AccessRole,
    event::{EventData, TEMPLATE_CHANGED, TEMPLATE_DELETED},
    template::{ClusterTemplate, ClusterTemplateList, TemplatePlan, TemplateReference},
};
use kubewright_providers::document::{Document, merge};
use kubewright_store::Session;
use serde_json::{Value, json};

const MAX_REVISIONS: i64 = 5_000;
const MAX_CHANGES: usize = 50;

impl Service {
    /// Also says whether that made a new revision.
    pub async fn put_template(&self, caller: &Caller, name: Name<'_>, text: Bytes) -> Result<(ClusterTemplate, bool)> {
        caller.needs(AccessRole::Operator, name.project)?;
        let spec = self.read_template(name, text).await?;
        let mut transaction = self.write_in(name.project).await?;
        transaction.lock_fleet(name.project).await?;
        let TemplatePlan { revision, is_new, changes } = plan(&mut transaction, name, &spec).await?;
        if is_new {
            if transaction.count_revisions_and_rollouts(name.project).await?.0 >= MAX_REVISIONS {
                let message = format!(
                    "a project's templates have at most {MAX_REVISIONS} revisions together; delete one that is unused"
                );
                return Err(Conflict::LimitReached(message).into());
            }

            transaction.add_template_revision(name.project, name.name, &spec, &changes, &caller.name).await?;

            let data =
                event(name.name, Some(revision), format!("the template {} has the revision {revision}", name.name));
            transaction.add_project_event(name.project, TEMPLATE_CHANGED, &data).await?;
        }
        let template = find(&mut transaction, name, None).await?;
        let entry = AuditedAction::on("put_template", "templates", name).noting(format!("revision {revision}"));
        caller.commit(transaction, entry).await.map(|()| (template, is_new))
    }

    pub async fn plan_template(&self, caller: &Caller, name: Name<'_>, text: Bytes) -> Result<TemplatePlan> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let spec = self.read_template(name, text).await?;
        plan(&mut self.read_in(name.project).await?, name, &spec).await
    }

    async fn read_template(&self, name: Name<'_>, text: Bytes) -> Result<Value> {
        check_new_name(name.name)?;
        let given = name.name.to_owned();
        self.compute(name.project, move || Ok(Document::parse(&text)?.template(Some(&given))?)).await
    }

    /// The newest revision unless one is named.
    pub async fn template(&self, caller: &Caller, name: Name<'_>, revision: Option<u32>) -> Result<ClusterTemplate> {
        caller.needs(AccessRole::Viewer, name.project)?;
        name.could_exist("template")?;
        find(&mut self.reads.session().await?, name, revision).await
    }

    pub async fn templates(&self, caller: &Caller, project: &str, page: &Page) -> Result<ClusterTemplateList> {
        caller.needs(AccessRole::Viewer, project)?;
        let mut items =
            self.read_in(project).await?.templates(project, &page.after_name()?, page.rows_to_fetch()?).await?;
        Ok(ClusterTemplateList { next_cursor: page.cut(&mut items, |it| it.metadata.name.clone()), items })
    }

    pub async fn template_revisions(
        &self,
        caller: &Caller,
        name: Name<'_>,
        page: &Page,
    ) -> Result<ClusterTemplateList> {
        self.template(caller, name, None).await?;
        let (before, rows) = (page.before(i64::MAX)?, page.rows_to_fetch()?);
        let mut items = self.reads.session().await?.template_revisions(name.project, name.name, before, rows).await?;
        Ok(ClusterTemplateList { next_cursor: page.cut(&mut items, |it| it.metadata.revision.to_string()), items })
    }

    pub async fn delete_template(&self, caller: &Caller, name: Name<'_>) -> Result<()> {
        caller.needs(AccessRole::Operator, name.project)?;
        name.could_exist("template")?;
        let mut transaction = self.write_in(name.project).await?;
        transaction.lock_fleet(name.project).await?;
        let users = transaction.lock_template_users(name.project, name.name).await?;
        let users = users.ok_or_else(|| Error::not_found("template", name.name))?;
        if !users.is_empty() {
            return Err(Conflict::TemplateInUse(users).into());
        }
        transaction.delete_template(name.project, name.name).await?;
        let data = event(name.name, None, format!("the template {} has been deleted", name.name));
        transaction.add_project_event(name.project, TEMPLATE_DELETED, &data).await?;
        caller.commit(transaction, AuditedAction::on("delete_template", "templates", name)).await
    }
}

async fn plan(session: &mut Session, name: Name<'_>, spec: &Value) -> Result<TemplatePlan> {
    let (latest, stored) = session.template_spec(name.project, name.name, None).await?.unwrap_or((0, json!({})));
    let changes: Vec<_> = merge::changes(&stored, spec).into_iter().take(MAX_CHANGES).collect();
    let is_new = latest == 0 || !changes.is_empty();
    Ok(TemplatePlan { revision: latest + u32::from(is_new), is_new, changes })
}

async fn find(session: &mut Session, name: Name<'_>, revision: Option<u32>) -> Result<ClusterTemplate> {
    session.template(name.project, name.name, revision).await?.ok_or_else(|| match revision {
        Some(revision) => Error::not_found("revision", &format!("{}/{revision}", name.name)),
        None => Error::not_found("template", name.name),
    })
}

fn event(name: &str, revision: Option<u32>, message: String) -> EventData {
    EventData {
        cluster_template: Some(TemplateReference { name: name.into(), revision }),
        ..EventData::saying(message)
    }
}
