//! Which use case each RPC is.

use super::call::Call;
use crate::service::{
    Alteration, Edit, Error, NodeAction, Notice, PlanOptions, Result, Service, Tagged, Watch, Watched, Written,
    read_request,
};
use futures::stream::BoxStream;
use kubewright_core::api::{rollout::Approval, upkeep::HostKeyApproval};
use kubewright_planner::fleet::verbs::Verb;
use serde::Serialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub async fn unary(service: &Service, method: &str, call: &Call) -> Result<Value> {
    let (caller, project, name, id) = (&call.caller, call.project(), call.name(), call.text("id"));
    let (body, page, options) = (call.body(), call.page()?, call.options());
    let edit = async |edit| written(service.edit_cluster(caller, name, edit, &options).await?);
    let on_node = async |action| reply(service.act_on_node(caller, name, call.text("node"), action, &options).await?);
    let steer = async |verb| reply(service.steer_rollout(caller, name, verb).await?);
    match method {
        "ListClusters" => parse(service.clusters(caller, project, call.cluster_query()?, &page).await?.as_bytes()),
        "GetCluster" => tagged(service.cluster(caller, name, call.max_age()).await?, false),
        "ListNodes" => reply(service.nodes(caller, name, call.max_age()).await?),
        "PlanCluster" => {
            let options =
                PlanOptions { max_age: call.max_age(), adopt: options.adopt, defaults: call.optional("defaults")? };
            reply(service.plan(caller, name, body, options).await?)
        }
        "DiscoverCluster" => reply(service.discover(caller, project, &body).await?),
        "PutCluster" => edit(Edit::Replace(body)).await,
        "PatchCluster" => edit(Edit::Patch(body)).await,
        "PutPool" => edit(Edit::PutPool(call.text("pool").into(), body)).await,
        "DeletePool" => edit(Edit::Alter(Alteration::DeletePool(call.text("pool").into()))).await,
        "BeginRotation" => edit(Edit::Alter(Alteration::BeginRotation(read_request(&body)?))).await,
        "EndRotation" => edit(Edit::Alter(Alteration::EndRotation)).await,
        "DeleteCluster" => tagged(service.delete_cluster(caller, name, false, &options).await?, true),
        "ReleaseCluster" => tagged(service.delete_cluster(caller, name, true, &options).await?, true),
        "ReconcileCluster" => reply(service.reconcile(caller, name, &options).await?),
        "ListRevisions" => reply(service.revisions(caller, name).await?),
        "GetRevision" => reply(service.revision(caller, name, call.generation()).await?),
        "ApplyRevision" => written(service.apply_revision(caller, name, call.generation(), &options).await?),
        "ExportTerraform" => reply(service.export_terraform(caller, name).await?),
        "ExportK0sctl" => {
            Ok(json!({"content": service.export_installer_file(caller, name, call.optional_text("keyDir")).await?}))
        }
        "GetLog" => {
            reply(service.log(caller, name, call.text("node"), call.text("component"), call.optional("lines")?).await?)
        }
        "GetSupportBundle" => reply(service.support_bundle(caller, name).await?),

        "DrainNode" => on_node(NodeAction::Drain).await,
        "UncordonNode" => on_node(NodeAction::Uncordon).await,
        "RebootNode" => on_node(NodeAction::Reboot).await,
        "ReplaceNode" => on_node(NodeAction::Replace).await,
        "ApproveHostKey" => on_node(NodeAction::ApproveHostKey(read_request::<HostKeyApproval>(&body)?.host_key)).await,
        "RotateEncryptionKey" => reply(service.rotate_encryption_key(caller, name, &options).await?),
        "RenewCertificates" => reply(service.renew_certificates(caller, name, &options).await?),
        "ListBackups" => reply(service.backups(caller, name, call.optional_text("destination")).await?),
        "CreateBackup" => reply(service.back_up(caller, name, &options).await?),
        "RestoreCluster" => reply(service.restore(caller, name, &body, &options).await?),
        "ListUpgrades" => reply(service.upgrades(caller, None).await?),
        "ResumeUpgrades" => reply(service.resume_upgrades(caller, None).await?),
        "ListProjectUpgrades" => reply(service.upgrades(caller, Some(project)).await?),
        "ResumeProjectUpgrades" => reply(service.resume_upgrades(caller, Some(project)).await?),

        "ListTemplates" => reply(service.templates(caller, project, &page).await?),
        "GetTemplate" => reply(service.template(caller, name, None).await?),
        "PutTemplate" => reply(service.put_template(caller, name, body).await?.0),
        "PlanTemplate" => reply(service.plan_template(caller, name, body).await?),
        "DeleteTemplate" => service.delete_template(caller, name).await.map(empty),
        "ListTemplateRevisions" => reply(service.template_revisions(caller, name, &page).await?),
        "GetTemplateRevision" => reply(service.template(caller, name, call.optional("revision")?.or(Some(0))).await?),
        "ListRollouts" => reply(service.rollouts(caller, project, &page).await?),
        "GetRollout" => reply(service.rollout(caller, name).await?),
        "PutRollout" => reply(service.put_rollout(caller, name, body).await?.0),
        "DeleteRollout" => service.delete_rollout(caller, name).await.map(empty),
        "ListRolloutClusters" => reply(service.rollout_clusters(caller, name, call.optional("state")?, &page).await?),
        "PlanRollout" => reply(service.plan_rollout(caller, name, body).await?),
        "ApproveRollout" => steer(Verb::Approve(read_request::<Approval>(&body)?.stage)).await,
        "PauseRollout" => steer(Verb::Pause).await,
        "ResumeRollout" => steer(Verb::Resume).await,
        "AbortRollout" => steer(Verb::Abort).await,
        "RevertRollout" => steer(Verb::Revert { allow_removal: options.allow_removal }).await,
        "ListFleet" => reply(service.fleet(caller, None, call.fleet_query()?, &page).await?),
        "ListProjectFleet" => reply(service.fleet(caller, Some(project), call.fleet_query()?, &page).await?),
        "CreateKubeconfig" => reply(service.create_kubeconfig(caller, name, &body).await?),
        "ListKubeconfigs" => reply(service.kubeconfigs(caller, name, &page).await?),
        "RevokeKubeconfig" => reply(service.revoke_kubeconfig(caller, name, id).await?),

        "ListJobs" => {
            reply(service.jobs(caller, project, call.optional_text("cluster"), call.optional("state")?, &page).await?)
        }
        "GetJob" => reply(service.job(caller, project, id).await?),
        "CancelJob" => reply(service.cancel_job(caller, project, id).await?),

        "ListCredentials" => reply(service.credentials(caller, project, &page).await?),
        "GetCredential" => reply(service.credential(caller, name).await?),
        "PutCredential" => reply(service.put_credential(caller, name, body, call.flag("createOnly")).await?.0),
        "DeleteCredential" => service.delete_credential(caller, name).await.map(empty),

        "GetPrincipal" => reply(caller.principal()),
        "CreateTicket" => reply(service.create_ticket(caller).await?),
        "ListProjects" => reply(service.projects(caller, &page).await?),
        "GetProject" => reply(service.project(caller, project).await?),
        "PutProject" => reply(service.put_project(caller, project).await?.0),
        "DeleteProject" => service.delete_project(caller, project).await.map(empty),
        "GetQuota" => reply(service.quota(caller, project).await?),
        "PutQuota" => reply(service.put_quota(caller, project, &body).await?),
        "ListAuditEntries" => reply(service.audit_entries(caller, Some(project), &page).await?),
        "ListServiceAuditEntries" => reply(service.audit_entries(caller, None, &page).await?),
        "CreateToken" => reply(service.create_token(caller, Some(project), &body).await?),
        "ListTokens" => reply(service.tokens(caller, Some(project), &page).await?),
        "RevokeToken" => reply(service.revoke_token(caller, Some(project), id).await?),
        "CreateServiceToken" => reply(service.create_token(caller, None, &body).await?),
        "ListServiceTokens" => reply(service.tokens(caller, None, &page).await?),
        "RevokeServiceToken" => reply(service.revoke_token(caller, None, id).await?),

        "ListWebhooks" => reply(service.webhooks(caller, project, &page).await?),
        "GetWebhook" => reply(service.webhook(caller, name).await?),
        "PutWebhook" => reply(service.put_webhook(caller, name, &body).await?.0),
        "DeleteWebhook" => service.delete_webhook(caller, name).await.map(empty),
        "RotateWebhookSecret" => reply(service.rotate_webhook_secret(caller, name, &body).await?),
        "ListDeliveries" => reply(service.deliveries(caller, name, call.optional("state")?, &page).await?),
        "Redeliver" => reply(service.redeliver(caller, name, id).await?),
        "ListTriggers" => reply(service.triggers(caller, project, &page).await?),
        "GetTrigger" => reply(service.trigger(caller, name).await?),
        "PutTrigger" => reply(service.put_trigger(caller, name, &body).await?.0),
        "DeleteTrigger" => service.delete_trigger(caller, name).await.map(empty),
        _ => Err(unserved(method)),
    }
}

pub async fn watch(
    service: &Arc<Service>,
    method: &str,
    call: &Call,
) -> Result<Option<BoxStream<'static, Result<Notice>>>> {
    let watched = match method {
        "WatchProject" => Watched::Project,
        "WatchCluster" => Watched::Cluster(call.text("name")),
        "WatchJob" => Watched::Job(call.text("id")),
        _ => return Err(unserved(method)),
    };
    let [after, types, label_selector] = ["after", "types", "labelSelector"].map(|field| call.optional_text(field));
    let follow = call.optional("follow")?.unwrap_or(true);
    service.watch(&call.caller, call.project(), watched, Watch { after, types, label_selector, follow }).await
}

pub fn parse(text: &[u8]) -> Result<Value> {
    serde_json::from_slice(text).map_err(|error| Error::Internal(error.to_string()))
}

fn reply(value: impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(|error| Error::Internal(error.to_string()))
}

fn empty((): ()) -> Value {
    json!({})
}

fn written(Written { cluster, job_id }: Written) -> Result<Value> {
    tagged(cluster, job_id.is_some())
}

fn tagged(cluster: Tagged, accepted: bool) -> Result<Value> {
    Ok(json!({"etag": cluster.etag(), "accepted": accepted, "cluster": parse(cluster.into_json().as_bytes())?}))
}

fn unserved(method: &str) -> Error {
    Error::Internal(format!("{method} is in api/proto, but has no use case"))
}
