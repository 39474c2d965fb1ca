//! k0sctl's files, in and out. Only those with loopback addresses ever reach a service.

use super::{service::command, *};
use crate::support::{loopback::new_private_key, service::Service};
use serde_json::json;
use std::{fs, path::Path};

const FILE: &str = "\
apiVersion: k0sctl.k0sproject.io/v1beta1
kind: Cluster
metadata: {name: demo}
spec:
  hosts:
    - role: controller
      ssh: &ssh {address: 127.0.0.1, port: 1, keyPath: keys/id_lab}
    - role: worker
      ssh: {<<: *ssh, address: 127.0.0.2}
  k0s: {version: ${K0S_VERSION:-v1.33.4+k0s.0}}
";

fn write(directory: &Path, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
    fs::write(directory.join(name), content).unwrap();
}

#[test]
#[ignore = "needs test-data"]
fn real_files_become_valid_specs() {
    let samples = crate::support::tools::test_data("k0sctl");
    let uploads = tempfile::tempdir().unwrap();
    for name in ["stripped-down-crds.yaml", "upload/toplevel.txt", "upload/deep/b.txt", "upload_chmod/script.sh"] {
        write(uploads.path(), name, "text\n");
    }
    let mut paths = Vec::new();
    for sample in fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path()) {
        // From standard input, local files are looked for in the working directory.
        let (argument, input) = fs::read(&sample).map_or((&*sample, Vec::new()), |bytes| (Path::new("-"), bytes));
        let mut convert = kubewright("convert");
        convert.arg(argument).current_dir(&uploads).envs([("K0S_VERSION", "v1.33.4+k0s.0"), ("SSH_USER", "ops")]);
        let spec = run(&mut convert, input).exits(0).stdout;
        let manifest = run(&mut kubewright("validate - -o json"), spec).exits(0).json();
        paths.extend(manifest["spec"]["files"].as_array().into_iter().flatten().map(|file| file["path"].clone()));
    }
    for path in
        ["/root/dir/deep/b.txt", "/root/glob/toplevel.txt", "/root/glob/deep/b.txt", "/root/destdir/toplevel.txt"]
    {
        assert!(paths.contains(&json!(path)), "{path} is not among {paths:?}");
    }
}

#[test]
fn all_that_cannot_be_converted_is_named_with_its_place() {
    let directory = tempfile::tempdir().unwrap();
    write(directory.path(), "site/image.tar", [0xff, 0]);
    let files = "role: controller\n      files: [{src: lost, dst: /a}, {src: '*.{tar,zip}', dstDir: /b}]";
    write(
        directory.path(),
        "site/k0sctl.yaml",
        FILE.replace("ssh: {<<", "winRM: {<<").replace("role: controller", files),
    );
    run(kubewright("convert site").current_dir(&directory), "")
        .fails_with("site/k0sctl.yaml:7:16: /spec/hosts/0/files/0/src: cannot take site/lost")
        .fails_with("cannot take site/image.tar: a spec holds only UTF-8 text")
        .fails_with("site/k0sctl.yaml:10:7: /spec/hosts/1/winRM: WinRM has no equivalent");
    run(&mut kubewright("convert -"), SPEC).fails_with("no document has `apiVersion: k0sctl");
    run(&mut kubewright("validate -"), FILE).exits(0).prints("1 controller and 1 worker");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_file_is_applied_with_its_key_and_exported_without_it() {
    let (service, directory) = (Service::start_with(&["--role", "api"]).await, tempfile::tempdir().unwrap());
    let cli = |arguments: &str, input: &str| run(command(&service, arguments).current_dir(&directory), input);
    let (apply, key) = ("apply -f site/k0sctl.yaml --no-wait", new_private_key());
    write(directory.path(), "site/k0sctl.yaml", FILE);
    cli(apply, "").fails_with("cannot store keys/id_lab");
    write(directory.path(), "site/keys/id_lab", &key);
    cli("plan -f site", "").fails_with("kubewright credential set id-lab --ssh-key keys/id_lab");
    assert!(cli(apply, "").exits(0).stderr.contains("as the credential id-lab"));
    assert_eq!(cli(apply, "").exits(0).stderr, "");

    let stored = service.get("credentials/id-lab").await.expect(200);
    write(directory.path(), "site/keys/id_lab", new_private_key());
    cli(apply, "").fails_with("the credential id-lab holds another key");
    assert_eq!(service.get("credentials/id-lab").await.expect(200), stored);

    service.put("credentials/vault", json!({"opaque": {"values": {"word": "swordfish"}}})).await.expect(201);
    let files = json!([{"path": "/etc/word", "content": "${secret:vault/word}"}]);
    let cluster = service.patch("clusters/demo", json!({"spec": {"files": files, "driftPolicy": "correct"}})).await;
    let export = cli("export k0sctl demo --key-dir /keys", "").exits(0).prints("keyPath: /keys/id-lab").stdout;
    assert_eq!(service.get("clusters/demo/export/k0sctl?keyDir=/keys/").await.text, export);
    assert!(!export.contains("swordfish") && !export.contains(key.lines().nth(1).unwrap()), "{export}");
    assert_eq!(cli("convert - -o json", &export).exits(0).json()["spec"], cluster.expect(202)["spec"]);

    service.get("clusters/demo/export/k0sctl?keyDir=a%0Ab").await.problem(400, "badRequest");
    service
        .put("clusters/other", SPEC.replace("demo", "other").replace("key, port: 1", "id-lab, port: 2"))
        .await
        .expect(202);
    cli("export k0sctl other", "").fails_with("k0sctl manages only k0s");
}
