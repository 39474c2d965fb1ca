//! Other people's programs, which `tests/tools` installs, and their files.

use serde_json::Value;
use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

/// `path` is below the folder that `tests/tools` fills.
#[track_caller]
pub fn find(tool: &str, path: &str) -> PathBuf {
    below("KUBEWRIGHT_TOOLS", tool, path)
}

/// See docs/test-tools.md.
#[track_caller]
pub fn test_data(path: &str) -> PathBuf {
    below("KUBEWRIGHT_TEST_DATA", "test-data", path)
}

#[track_caller]
fn below(variable: &str, need: &str, path: &str) -> PathBuf {
    super::needs::require(need);
    let found = env::var_os(variable).map(|folder| PathBuf::from(folder).join(path)).filter(|it| it.exists());
    found.unwrap_or_else(|| panic!("there is no ${variable}/{path}; see docs/test-tools.md"))
}

/// It has the packages `standardwebhooks` and `PyJWT`.
pub struct Python(PathBuf);

impl Python {
    pub fn find() -> Self {
        Self(find("standardwebhooks", "standardwebhooks/bin/python"))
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
