//! The command line, run as users run it.

mod following;
mod k0sctl;
mod offline;
mod replies;
mod scripted;
mod service;
mod tenants;

use crate::support::service::PROGRAM;
use serde_json::Value;
use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

/// Nothing listens on port 1, so a job for this spec can only wait.
const SPEC: &str = "\
metadata:
  name: demo
spec:
  distribution: kubeadm
  version: v1.32.3
  ssh: {credential: key, port: 1}
  pools:
    - name: control
      role: controller
      hosts: [{address: 127.0.0.1}]
    - name: apps
      role: worker
      hosts: [{address: 127.0.0.2}]
";

/// The program, with none of the developer's own settings. Arguments are split at spaces.
fn kubewright(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.env_clear().args(arguments.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let mut child = command.spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap().into()
}

impl Outcome {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    fn fails_with(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} in {self:#?}");
        self.exits(1)
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
