//! Other people's programs, which `tests/tools` installs.

use serde_json::Value;
use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

/// Without the program this says so and gives `None`, or panics if `CI` is `true`.
pub fn find(path: &str) -> Option<PathBuf> {
    let found = env::var_os("KUBEWRIGHT_TOOLS").map(|tools| PathBuf::from(tools).join(path)).filter(|it| it.exists());
    if found.is_none() {
        super::aloud::not_run(path);
    }
    found
}

/// It has the packages `standardwebhooks` and `PyJWT`.
pub struct Python(PathBuf);

impl Python {
    pub fn find() -> Option<Self> {
        find("standardwebhooks/bin/python").map(Self)
    }

    /// Runs a function of `tests/integration/support/peers.py`.
    pub fn call(&self, function: &str, arguments: Value) -> Value {
        let mut command = Command::new(&self.0);
        command.args(["-c", include_str!("peers.py"), function, &arguments.to_string()]).stdin(Stdio::null());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}
