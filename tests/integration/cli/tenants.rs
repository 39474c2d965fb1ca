//! Setting a tenant up from the command line.

use super::{SPEC, kubewright, run};
use crate::support::{loopback::new_private_key, process::eventually, seeding::start};

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_project_gets_a_token_a_webhook_and_a_trigger() {
    let (_postgres, api, _) = start().await;
    let cli = |token: &str, arguments: &str, input: &str| {
        let variables = [("KUBEWRIGHT_URL", &*api.url), ("KUBEWRIGHT_TOKEN", token), ("KUBEWRIGHT_PROJECT", "shop")];
        run(kubewright(arguments).envs(variables), input)
    };
    cli(&api.token, "project create shop", "").exits(0);
    let token = cli(&api.token, "token create owner --role admin --ttl 1h", "").exits(0).stdout;
    let owner = |arguments: &str, input: &str| cli(&token, arguments, input);
    owner("whoami", "").prints("token:owner\nROLE   ONLY IN\nadmin  shop\n");
    owner("token create mine --role admin --service-wide", "").fails_with("needs the role admin for the whole service");

    assert!(owner("webhook set portal http://192.0.2.1/ --types job.*", "").exits(0).stdout.starts_with("whsec_"));
    let pasted = format!("\u{feff}whsec_{}\r\n", "QUJD".repeat(8));
    assert!(!owner("webhook rotate-secret portal --secret-file -", &pasted).exits(0).stdout.contains("whsec_"));
    owner("trigger set push --cluster demo --action apply --signature github", "").exits(0);
    owner("trigger list", "").prints("/v1/projects/shop/triggers/push/fire");
    owner("credential set key --ssh-key -", &new_private_key()).exits(0);
    owner("apply -f - --no-wait", SPEC).exits(0);
    let first =
        async || owner("webhook deliveries portal -o json", "").json()["items"][0]["id"].as_str().map(str::to_owned);
    owner(&format!("webhook redeliver portal {}", eventually("a delivery", first).await), "")
        .prints("job.queued  pending");
    owner("kubeconfigs demo", "").prints("REVOCABLE");
    owner("webhook delete portal", "").prints("Deleted webhook portal.");
    owner("audit --limit 1", "").prints("delete_webhook  webhooks/portal");

    let id = owner("token list -o json", "").json()["items"][0]["id"].clone();
    owner(&format!("token revoke {}", id.as_str().unwrap()), "").exits(0);
    owner("project list", "").fails_with("send a valid token");
}
