//! What holds for every route.

use super::start;
use crate::support::{
    client::{Client, Reply},
    tools,
};
use reqwest::Method;
use serde_json::Value;
use std::{env, fs, process::Command};

const DESCRIPTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/api/openapi.json");

#[tokio::test]
#[ignore = "needs postgres"]
async fn the_committed_description_is_current() {
    let (_postgres, api, _) = start().await;
    let served = api.get("/openapi.json").await;
    if env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(DESCRIPTION, &served.text).unwrap();
    }
    assert!(fs::read_to_string(DESCRIPTION).unwrap() == served.text, "run `make golden`");
    for reference in served.text.split("\"$ref\": \"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(served.body.pointer(pointer).is_some(), "{pointer} is not described");
    }
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn only_probes_and_docs_are_open_and_every_other_route_checks_its_input() {
    let (_postgres, api, _) = start().await;
    let anonymous = |method, path: &str| Reply::to(api.http.request(method, format!("{}{path}", api.url)));
    for path in ["/healthz", "/readyz", "/openapi.json", "/docs"] {
        anonymous(Method::GET, path).await.expect(200);
    }
    assert!(api.get("/docs/assets/swagger-initializer.js").await.text.contains(r#""validatorUrl": "none""#));

    let (description, stranger) = (api.get("/openapi.json").await.body, Client::new(&api.url, "wrong"));
    let mut checked = 0;
    for (template, item) in description["paths"].as_object().unwrap().iter().filter(|(p, _)| p.starts_with("/v1")) {
        let takes_a_token = |(_, operation): &(_, &serde_json::Value)| operation["security"].is_null();
        for (method, operation) in item.as_object().unwrap().iter().filter(takes_a_token) {
            let method: Method = method.to_uppercase().parse().unwrap();
            let path = template.replace("{project}", "default").replace("{generation}", "1");
            let path = path.replace("{revision}", "1").replace(['{', '}'], "");
            let refused = anonymous(method.clone(), &path).await;
            refused.problem(401, "unauthenticated");
            assert_eq!(refused.header("www-authenticate"), "Bearer");
            Reply::to(stranger.request(method.clone(), &path)).await.problem(401, "unauthenticated");
            Reply::to(api.request(method.clone(), &format!("{path}?dryRun=true"))).await.problem(400, "badRequest");
            let could_be_new = operation["operationId"] == "put_project";
            for odd in ["nowhere", "%00", "%27%3B--"].into_iter().skip(could_be_new.into()) {
                let in_odd_project = path.replace("default", odd);
                let with_odd_name = path.replace("name", odd).replace("/id", &format!("/{odd}"));
                for path in [in_odd_project, with_odd_name].iter().filter(|odd| **odd != path) {
                    let reply = Reply::to(api.request(method.clone(), path)).await;
                    assert!(matches!(reply.status, 404 | 422), "{method} {path}: {}", reply.text);
                }
            }
            checked += 1;
        }
    }
    assert!(checked >= 65, "only {checked} routes are described");
    anonymous(Method::GET, "/elsewhere").await.problem(401, "unauthenticated");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn the_frameworks_own_errors_are_problems_too() {
    let (_postgres, api, _) = start().await;
    api.get("/elsewhere").await.problem(404, "notFound");
    api.get("/docs/assets/elsewhere").await.problem(404, "notFound");
    api.get("clusters/%ff").await.problem(400, "badRequest");
    let wrong_method = api.post("clusters", "").await;
    wrong_method.problem(405, "methodNotAllowed");
    assert_eq!(wrong_method.header("allow"), "GET,HEAD");
    let negative = api.get("clusters/demo?maxAge=-1").await.problem(400, "badRequest");
    assert!(negative["detail"].as_str().unwrap().contains("maxAge"), "{negative}");
    for query in
        ["clusters?limit=0", "clusters?cursor=%00", "clusters?labelSelector=a!=b", "jobs?state=x", "jobs?cursor=x"]
    {
        api.get(query).await.problem(400, "badRequest");
    }
    api.put("clusters/demo", "#".repeat(9 << 20)).await.problem(413, "tooLarge");
}

#[test]
#[ignore = "needs api-checkers"]
fn openapi_python_client_generates_every_operation() {
    let (generator, directory) = (tools::find("api-checkers", "python-generator/bin"), tempfile::tempdir().unwrap());
    let mut command = Command::new(generator.join("openapi-python-client"));
    command.args(["generate", "--meta", "none", "--output-path", "client", "--path", DESCRIPTION]);
    let output = command.current_dir(&directory).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let description: Value = serde_json::from_str(&fs::read_to_string(DESCRIPTION).unwrap()).unwrap();
    let paths = description["paths"].as_object().unwrap().values();
    for operation in paths.flat_map(|path| path.as_object().unwrap().values()) {
        let [tag, id] = [&operation["tags"][0], &operation["operationId"]].map(|it| it.as_str().unwrap());
        assert!(directory.path().join(format!("client/api/{tag}/{id}.py")).exists(), "{id} is skipped");
    }
}
