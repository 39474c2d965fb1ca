//! What works without a service.

use super::*;
use std::fs::File;

#[test]
fn the_example_is_valid() {
    let outcome = run(kubewright("validate examples/lab.yaml").current_dir(env!("CARGO_MANIFEST_DIR")), "");
    outcome.exits(0).prints("examples/lab.yaml is valid: 3 controllers and 2 workers.");
}

#[test]
fn every_bad_field_is_named_with_its_place() {
    let spec = SPEC.replace("version", "verison").replace("127.0.0.2", "127.0.0.1");
    run(&mut kubewright("validate -"), &spec)
        .fails_with("<stdin>:5:3: /spec/verison: unknown field; did you mean `version`?")
        .fails_with("<stdin>:13:16: /spec/pools/1/hosts/0/address: is already used");
    let problem = run(&mut kubewright("validate - -o json"), &spec).exits(1).json();
    assert_eq!(problem["errors"][1]["line"], 13);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    run(&mut kubewright("validate /nowhere.yaml"), "").fails_with("cannot read /nowhere.yaml");
    run(&mut kubewright("validate /dev/zero"), "").fails_with("larger than 4 MiB");
}

#[test]
fn wrong_usage_never_looks_like_drift() {
    for arguments in ["", "drift", "drift a --nonsense", "drift ../a", "drift a --max-age soon", "job get 7"] {
        run(&mut kubewright(arguments), "").exits(1);
    }
    run(&mut kubewright("drift --help"), "").exits(0).prints("2 if it has drifted");
}

#[test]
fn the_schema_is_the_committed_one() {
    assert_eq!(run(&mut kubewright("schema"), "").exits(0).stdout, include_str!("../../../api/cluster.schema.json"));
}

#[test]
fn bash_completes_commands() {
    let script = run(&mut kubewright("completions bash"), "").exits(0).stdout;
    let mut bash = Command::new("bash");
    let completion = "COMP_WORDS=(kubewright rec); COMP_CWORD=1; _kubewright kubewright rec; echo ${COMPREPLY[*]}";
    let outcome = run(bash.stdin(Stdio::piped()).stdout(Stdio::piped()), format!("{script}\n{completion}"));
    assert_eq!(outcome.stdout, "reconcile\n");
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    for arguments in ["schema", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(run(kubewright(arguments).stdout(writer), "").exits(0).stderr, "");
    }
    run(kubewright("schema").stdout(File::create("/dev/full").unwrap()), "").fails_with("cannot write");
}
