//! Other people's programs, which `tests/tools` installs.

use serde_json::Value;
use std::{
    env,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

/// Without the program this says so and gives `None`, or panics if `CI` is `true`.
pub fn find(path: &str) -> Option<PathBuf> {
    let found = env::var_os("KUBEWRIGHT_TOOLS").map(|tools| PathBuf::from(tools).join(path)).filter(|it| it.exists());
    if found.is_none() {
        let test = thread::current().name().unwrap_or("this test").to_owned();
        let complaint = format!("{test} needs {path}: run it with `make test ONLY={test}`");
        assert!(env::var("CI").as_deref() != Ok("true"), "{complaint}");
        // Unlike `eprintln!`, this is shown for a test that passes.
        writeln!(std::io::stderr(), "\nNOT RUN: {complaint}").expect("standard error is open");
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
