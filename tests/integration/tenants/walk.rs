//! Calls every route and every RPC as every kind of caller.

use crate::support::{
    client::{Client, Reply},
    grpcurl::{Grpcurl, detail},
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    process::eventually,
    seeding::{establish, start_with},
    service::Service,
};
use serde_json::{Value, json};

/// Who may, in rising order. The outsider is the admin of another project.
const CALLERS: [&str; 7] = ["outsider", "viewer", "operator", "admin", "all-viewer", "all-operator", "all-admin"];
/// Each operation under the least that it needs. After a colon is the error that such a caller gets here.
const RULES: [(&str, &str); 7] = [
    ("outsider", "get_principal create_ticket list_projects list_fleet"),
    (
        "viewer",
        "get_project get_quota list_project_upgrades list_clusters get_cluster list_nodes list_revisions get_revision list_backups list_jobs get_job \
         list_credentials get_credential watch_project watch_cluster watch_job create_kubeconfig:upstreamFailed \
         list_templates get_template list_template_revisions get_template_revision plan_template list_project_fleet \
         list_rollouts get_rollout list_rollout_clusters plan_rollout \
         list_kubeconfigs revoke_kubeconfig export_k0sctl:validationFailed export_terraform:validationFailed",
    ),
    (
        "operator",
        "resume_project_upgrades put_cluster patch_cluster delete_cluster release_cluster put_pool delete_pool reconcile_cluster apply_revision \
         begin_rotation end_rotation drain_node uncordon_node reboot_node replace_node approve_host_key \
         renew_certificates rotate_encryption_key create_backup restore_cluster:validationFailed discover_cluster:validationFailed \
         put_template delete_template put_rollout delete_rollout:rolloutState approve_rollout pause_rollout \
         resume_rollout abort_rollout revert_rollout \
         plan_cluster get_log:upstreamFailed get_support_bundle cancel_job put_credential delete_credential:credentialInUse",
    ),
    (
        "admin",
        "list_audit_entries list_tokens create_token revoke_token list_webhooks get_webhook put_webhook delete_webhook \
         rotate_webhook_secret list_deliveries redeliver list_triggers get_trigger put_trigger delete_trigger",
    ),
    ("all-viewer", "list_upgrades get_metrics"),
    ("all-operator", "resume_upgrades"),
    (
        "all-admin",
        "put_project put_quota delete_project:projectInUse list_service_audit_entries list_service_tokens create_service_token \
         revoke_service_token",
    ),
];

fn suffices(caller: &str, needed: &str) -> bool {
    let rank = |name: &str| CALLERS.iter().position(|it| *it == name.trim_start_matches("all-")).unwrap();
    rank(caller) >= rank(needed) && (caller.starts_with("all-") || !needed.starts_with("all-"))
}

struct World {
    postgres: Postgres,
    api: Service,
    host: DeadHost,
    grpcurl: Grpcurl,
    key: String,
}

/// A project with one of everything.
struct Tenant {
    name: String,
    manifest: Value,
    /// By the path segment before `{id}`.
    ids: Value,
    callers: Vec<Client>,
}

impl World {
    async fn tenant(&self, name: String) -> Tenant {
        let (api, at) = (&self.api, |path: &str| format!("/v1/projects/{name}{path}"));
        api.put(&at(""), "").await.expect(201);
        for credential in ["/credentials/key", "/credentials/it"] {
            api.put(&at(credential), json!({"ssh": {"privateKey": self.key}})).await.expect(201);
        }
        api.put(&at("/credentials/vault"), json!({"opaque": {"values": {"key": "11".repeat(32)}}})).await.expect(201);
        api.put(&at("/webhooks/it"), json!({"url": "http://127.0.0.1:1/"})).await.expect(201);
        api.put(&at("/triggers/it"), json!({"cluster": "it", "action": "observe"})).await.expect(201);
        let mut manifest = self.host.manifest();
        manifest["spec"]["backup"] = json!({"destination": "disk", "credential": "vault"});
        let hosts = json!([{"address": "127.0.0.1", "ssh": {"port": 1, "credential": "it"}}]);
        manifest["spec"]["pools"]
            .as_array_mut()
            .unwrap()
            .push(json!({"name": "apps", "role": "worker", "hosts": hosts}));
        let cluster = api.put(&at("/clusters/it"), &manifest).await.expect(202);
        api.put(&at("/templates/it"), json!({"spec": {}})).await.expect(201);
        api.put(&at("/rollouts/it"), rollout()).await.expect(201);
        establish(&self.postgres, self.host.port).await;

        let mut callers = Vec::new();
        for caller in CALLERS {
            callers.push(match caller.strip_prefix("all-") {
                _ if caller == "outsider" => api.with_token("tokens", "admin").await,
                Some(role) => api.with_token("/v1/tokens", role).await,
                None => api.with_token(&at("/tokens"), caller).await,
            });
        }
        let (kubeconfig, uid) = (uuid::Uuid::new_v4(), cluster["metadata"]["uid"].as_str().unwrap());
        let sql = format!(
            "update clusters set observed_generation = 1;
            insert into kubeconfigs (id, cluster_uid, role, issued_to, owner, revocable, expires_at)
            select '{kubeconfig}', '{uid}', 'view', '', 'token/' || id, true, 'tomorrow' from tokens
            where project = '{name}' and role = 'viewer'; select publish_events()"
        );
        self.postgres.execute(&sql).await;
        let first = async |path: &str| eventually(path, async || api.column(path, "id").await.get(0).cloned()).await;
        let ids = json!({"jobs": cluster["status"]["jobId"], "kubeconfigs": kubeconfig,
            "tokens": first(&at("/tokens")).await,
            "deliveries": first(&at("/webhooks/it/deliveries")).await, "serviceTokens": first("/v1/tokens").await});
        Tenant { name, manifest, ids, callers }
    }

    async fn last_audit_entry(&self) -> Value {
        self.api.get("/v1/audit?limit=1").await.expect(200)["items"][0].clone()
    }

    /// Gives the error's code, or `ok`.
    async fn call(&self, by_grpc: bool, caller: &Client, route: &Route, request: &Value) -> String {
        if by_grpc {
            let method: String = route.id.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
            let result = self.grpcurl.try_call(caller, &method, &as_protobuf(request), &[]).await;
            return result.map_or_else(
                |status| detail(&status, "ErrorInfo")["reason"].as_str().unwrap().into(),
                |_| "ok".into(),
            );
        }
        let (mut path, mut query) = (route.path.clone(), Vec::new());
        for (field, value) in request.as_object().unwrap().iter().filter(|(field, _)| *field != "body") {
            let (slot, text) =
                (format!("{{{field}}}"), value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            if path.contains(&slot) { path = path.replace(&slot, &text) } else { query.push((field, text)) }
        }
        let body = request.get("body").map(Value::to_string).unwrap_or_default();
        let reply = Reply::to(caller.request(route.method.parse().unwrap(), &path).query(&query).body(body)).await;
        if reply.status < 300 { "ok".into() } else { reply.body["code"].as_str().unwrap().into() }
    }
}

struct Route {
    id: String,
    method: String,
    path: String,
}

impl Route {
    fn request(&self, tenant: &Tenant) -> Value {
        let owner = self.path.split("/{id}").next().unwrap().rsplit('/').next().unwrap();
        let id = &tenant.ids[if self.id == "revoke_service_token" { "serviceTokens" } else { owner }];
        let slots = json!({"project": tenant.name, "name": "it", "pool": "apps", "node": "n1",
            "component": "kubelet", "generation": 1, "revision": 1, "id": id});
        let used = slots
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .filter(|(slot, _)| self.path.contains(&format!("{{{slot}}}")));
        let mut request: Value = used.collect();
        let rest = match self.id.as_str() {
            "put_cluster" | "plan_cluster" => json!({"body": tenant.manifest}),
            "patch_cluster" => json!({"body": {"spec": {"paused": true}}}),
            "put_pool" => json!({"body": tenant.manifest["spec"]["pools"][1]}),
            "delete_pool" => json!({"allowRemoval": true}),
            "begin_rotation" => json!({"body": {"from": "key", "to": "it"}}),
            "approve_host_key" => json!({"body": {"hostKey": format!("SHA256:{}", "A".repeat(43))}}),
            "restore_cluster" => json!({"body": {"backup": "none"}}),
            "discover_cluster" => json!({"body": {"address": "127.0.0.1", "ssh": {"credential": "key", "port": 1}}}),
            "put_credential" => json!({"name": "new", "body": {"opaque": {"values": {"a": "b"}}}}),
            "create_token" | "create_service_token" => json!({"body": {"name": "new", "role": "viewer"}}),
            "put_template" | "plan_template" => json!({"body": {"spec": {"paused": true}}}),
            "put_rollout" => json!({"name": "new", "body": rollout()}),
            "approve_rollout" => json!({"body": {"stage": "all"}}),
            "put_webhook" => json!({"body": {"url": "http://127.0.0.1:1/new"}}),
            "put_trigger" => json!({"body": {"cluster": "it", "action": "apply"}}),
            id if id.starts_with("watch_") => json!({"follow": false}),
            _ => json!({}),
        };
        json_patch::merge(&mut request, &rest);
        request
    }
}

fn rollout() -> Value {
    json!({"spec": {"patch": {"defaults": 1}, "stages": [{"name": "all"}]}})
}

fn as_protobuf(request: &Value) -> Value {
    let enums = [
        (r#""kubeadm""#, r#""DISTRIBUTION_KUBEADM""#),
        (r#""controller""#, r#""ROLE_CONTROLLER""#),
        (r#""worker""#, r#""ROLE_WORKER""#),
        (r#""viewer""#, r#""ACCESS_ROLE_VIEWER""#),
        (r#""apply""#, r#""TRIGGER_ACTION_APPLY""#),
    ];
    enums.iter().fold(request.to_string(), |text, (ours, theirs)| text.replace(ours, theirs)).parse().unwrap()
}

#[tokio::test]
#[ignore = "needs postgres, grpcurl"]
async fn each_caller_gets_what_its_role_allows_and_every_write_is_audited() {
    let grpcurl = Grpcurl::find();
    let disk = tempfile::tempdir().unwrap();
    let destination = format!("disk={}", disk.path().display());
    let (postgres, api, host) =
        start_with(&["--role=api", "--webhook-allow=127.0.0.1", "--backup-destination", &destination]).await;
    let world = World { postgres, api, host, grpcurl, key: new_private_key() };
    let (description, mut routes) = (world.api.get("/openapi.json").await.body, Vec::new());
    for (path, item) in description["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap().iter().filter(|(_, it)| it["security"].is_null()) {
            let id = operation["operationId"].as_str().unwrap().to_owned();
            routes.push(Route { id, method: method.to_uppercase(), path: path.clone() });
        }
    }
    assert_eq!(routes.len(), RULES.iter().flat_map(|(_, ids)| ids.split(' ')).count());

    let (unchanging, mut serial) = (world.tenant("read".into()).await, 0);
    for (route, by_grpc) in routes.iter().flat_map(|route| [(route, false), (route, true)]) {
        if by_grpc && route.id == "get_metrics" {
            continue;
        }
        let mut rules = RULES.iter().flat_map(|(needed, ids)| {
            ids.split(' ').map(move |id| (*needed, id.split_once(':').unwrap_or((id, "ok"))))
        });
        let (needed, (_, expected)) =
            rules.find(|(_, (id, _))| *id == route.id).unwrap_or_else(|| panic!("no rule for {}", route.id));
        let writes = route.method != "GET" && !route.id.starts_with("plan_") && expected == "ok";
        serial += 1;
        let own = if writes { Some(world.tenant(format!("p{serial}")).await) } else { None };
        let tenant = own.as_ref().unwrap_or(&unchanging);
        let (request, before) = (route.request(tenant), world.last_audit_entry().await);
        let what = format!("{}, by gRPC: {by_grpc}", route.id);

        let stranger = Client { token: "wrong".into(), ..tenant.callers[0].clone() };
        assert_eq!(world.call(by_grpc, &stranger, route, &request).await, "unauthenticated", "{what}");
        for (name, caller) in CALLERS.iter().zip(&tenant.callers).filter(|(name, _)| !suffices(name, needed)) {
            assert_eq!(world.call(by_grpc, caller, route, &request).await, "forbidden", "{what}, as {name}");
        }
        // Another project's names and ids, asked for in one's own project.
        if request.get("project").is_some()
            && (request.get("id").is_some() || request["name"] == "it")
            && route.method != "PUT"
            && route.id != "plan_template"
        {
            let mut borrowed = request.clone();
            borrowed["project"] = "default".into();
            let answer = world.call(by_grpc, &tenant.callers[0], route, &borrowed).await;
            assert!(["notFound", "validationFailed"].contains(&answer.as_str()), "{what}: {answer}");
        }
        assert_eq!(world.last_audit_entry().await, before, "{what}");

        let least = &tenant.callers[CALLERS.iter().position(|name| *name == needed).unwrap()];
        assert_eq!(world.call(by_grpc, least, route, &request).await, expected, "{what}");
        let after = world.last_audit_entry().await;
        if writes {
            let caller = format!("token:{}", needed.trim_start_matches("all-").replace("outsider", "admin"));
            assert_eq!(
                json!([after["action"], after["caller"], after["remoteAddress"]]),
                json!([route.id, caller, "127.0.0.1"])
            );
        } else {
            assert_eq!(after, before, "{what}");
        }
    }
    lists_hold_nothing_of_other_projects(&unchanging).await;
    a_role_caps_what_it_can_ask_for(&unchanging).await;
}

async fn lists_hold_nothing_of_other_projects(tenant: &Tenant) {
    let outsider = &tenant.callers[0];
    assert_eq!(outsider.column("/v1/projects", "name").await, json!(["default"]));
    for list in ["clusters", "templates", "rollouts", "/v1/fleet", "jobs", "webhooks", "triggers"] {
        assert_eq!(outsider.column(list, "name").await, json!([]), "{list}");
    }
    assert_eq!(outsider.column("credentials", "name").await, json!(["key"]));
    for list in ["tokens?limit=1000", "audit?limit=1000"] {
        assert!(outsider.column(list, "project").await.as_array().unwrap().iter().all(|it| it == "default"), "{list}");
    }
    assert!(!outsider.get("events?follow=false").await.text.contains("data:"));
    let all_token = tenant.ids["serviceTokens"].as_str().unwrap();
    outsider.delete(&format!("tokens/{all_token}")).await.problem(404, "notFound");
}

async fn a_role_caps_what_it_can_ask_for(tenant: &Tenant) {
    let (viewer, operator, admin) = (&tenant.callers[1], &tenant.callers[2], &tenant.callers[3]);
    let at = |path: &str| format!("/v1/projects/{}/clusters/it/{path}", tenant.name);
    let wishes = [
        (viewer, json!({"role": "edit"})),
        (operator, json!({"role": "admin"})),
        (operator, json!({"revocable": false})),
    ];
    for (caller, wish) in wishes {
        caller.post(&at("kubeconfig"), wish).await.problem(403, "forbidden");
    }
    viewer.post(&at("plan"), "").await.expect(200);
    let viewers = json!([tenant.ids["kubeconfigs"]]);
    assert_eq!(operator.column(&at("kubeconfigs"), "id").await, json!([]));
    assert_eq!(admin.column(&at("kubeconfigs"), "id").await, viewers);
    operator.delete(&at(&format!("kubeconfigs/{}", viewers[0].as_str().unwrap()))).await.problem(404, "notFound");
}
