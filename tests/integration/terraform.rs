//! The Terraform provider, with the real OpenTofu. The tests themselves are in `api/terraform/acceptance`.

use crate::support::{lab::Lab, loopback::new_private_key, service::Service, tools};
use std::{fs, process::Command};

async fn run(tests: &str, key: &str) {
    let service = Service::start_with(&["--webhook-allow=127.0.0.1"]).await;
    let (built, opentofu) =
        (tools::find("terraform-provider", "terraform-provider"), tools::find("opentofu", "opentofu"));
    fs::write(service.directory().join("key"), key).unwrap();
    let mut go = Command::new(built.join("acceptance.test"));
    go.args(["-test.v", "-test.timeout=0", "-test.run", tests]);
    go.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/api/terraform/acceptance"));
    go.env("KUBEWRIGHT_URL", &service.url).env("KUBEWRIGHT_TOKEN", &service.token);
    go.env("TF_ACC_TERRAFORM_PATH", opentofu.join("bin/tofu")).env("SSH_KEY_FILE", service.directory().join("key"));
    let output = go.env("PROVIDER_MIRROR", built.join("mirror")).env("OTHER_PROVIDERS", opentofu).output().unwrap();
    let (said, complained) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && said.contains("--- PASS") && !said.contains("--- SKIP"), "{said}{complained}");
    println!("{said}");
}

#[tokio::test]
#[ignore = "needs postgres, opentofu, terraform-provider"]
async fn the_provider_without_hosts() {
    run("^TestWithoutHosts", &new_private_key()).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, opentofu, terraform-provider, cluster"]
async fn the_provider_with_a_real_cluster() {
    let lab = Lab::up(2);
    run("^TestInTheLab", &lab.key()).await;
}
