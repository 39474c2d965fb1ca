//! What needs `allowRemoval`, of a cluster that cannot be seen.

use super::start;
use crate::support::{
    loopback::DeadHost,
    seeding::{enroll_worker, set_record},
};
use serde_json::{Value, json};

const DEMO: &str = "clusters/demo";

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_address_is_corrected_freely_unless_a_machine_on_record_may_be_behind_it() {
    let (postgres, api, host) = start().await;
    api.put(DEMO, host.manifest()).await.expect(202);
    let list = async |query: &str, address: &str, port: u16| {
        let pool = json!({"role": "worker", "hosts": [{"address": address, "ssh": {"port": port}}]});
        api.put(&format!("clusters/demo/pools/apps{query}"), pool).await
    };
    let port = DeadHost::refusing().port;
    list("", "127.0.0.2", port).await.expect(202);
    list("", "127.0.0.3", port).await.expect(202);

    enroll_worker(&postgres, "127.0.0.3", port).await;
    list("", "127.0.0.4", port).await.problem(409, "removalNotAllowed");
    list("?allowRemoval=true", "127.0.0.4", port).await.expect(202);
    api.delete("clusters/demo/pools/apps").await.problem(409, "removalNotAllowed");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn dropping_an_object_that_may_hold_data_needs_it_by_any_route() {
    let (postgres, api, host) = start().await;
    let object = |kind: &str, name: &str| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
    let id = |kind: &str| json!({"apiVersion": "v1", "kind": kind, "namespace": "default", "name": "shop"});
    let keep = async |objects: Value| api.patch(DEMO, json!({"spec": {"manifests": objects}})).await;
    api.put(DEMO, host.manifest()).await.expect(202);
    let namespace = object("Namespace", "shop");
    keep(json!([namespace, object("ConfigMap", "shop"), object("Namespace", "never-applied")])).await.expect(202);
    let owned = json!({"Namespace/default/shop": id("Namespace"), "ConfigMap/default/shop": id("ConfigMap")});
    set_record(&postgres, json!({"objects": owned})).await;

    for refused in [
        keep(Value::Null).await,
        api.put(DEMO, host.manifest()).await,
        api.post("clusters/demo/revisions/1/apply", "").await,
    ] {
        assert_eq!(refused.problem(409, "removalNotAllowed")["removals"], json!(["Namespace/default/shop"]));
    }
    keep(json!([namespace])).await.expect(202);
    api.put("clusters/demo?allowRemoval=true", host.manifest()).await.expect(202);
}
