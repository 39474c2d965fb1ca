//! Confines the process, and then becomes Helm. The service runs its own program for this, with `COMMAND`.
//!
//! A chart's schema can make Helm read any file or URL, and its templates can take any amount of memory.

use std::{ffi::OsString, io, os::unix::process::CommandExt, path::PathBuf, process::Command};

pub const COMMAND: &str = "confined-helm";
const MEMORY: u64 = 1 << 30;
const LARGEST_FILE: u64 = 64 << 20;

pub struct Confined {
    pub program: PathBuf,
    pub port: u16,
    pub arguments: Vec<OsString>,
}

impl Confined {
    /// It can write only in the working directory. Returns only if that fails.
    pub fn run(self) -> anyhow::Result<()> {
        rlimit::Resource::FSIZE.set(LARGEST_FILE, LARGEST_FILE)?;
        let mut helm = Command::new(&self.program);
        helm.arg0("helm").args(&self.arguments);
        // Without a kernel that confines it, the schema must go unread.
        if !self.restrict()? && self.arguments.first().is_some_and(|verb| verb == "install" || verb == "upgrade") {
            eprintln!("this kernel has no Landlock, so the values are not checked against the chart's schema");
            helm.arg("--skip-schema-validation");
        }
        // Last, since our own allocator has reserved as much already.
        rlimit::Resource::DATA.set(MEMORY, MEMORY)?;
        Err(io::Error::other(format!("cannot run {}: {}", self.program.display(), helm.exec())).into())
    }

    /// Says whether files are out of its reach. Other ports are too, from Linux 6.7.
    #[cfg(target_os = "linux")]
    fn restrict(&self) -> anyhow::Result<bool> {
        use landlock::{
            ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
            path_beneath_rules,
        };
        const TRUSTED_AUTHORITIES: [&str; 3] = ["/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted"];

        // If memory runs out, the kernel is to end Helm and not the service. A container may not let us say so.
        std::fs::write("/proc/self/oom_score_adj", "1000").ok();
        nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
        let (read, all) = (AccessFs::from_read(ABI::V6), AccessFs::from_all(ABI::V6));
        let status = Ruleset::default()
            .handle_access(all)?
            .handle_access(AccessNet::from_all(ABI::V6))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .add_rules(path_beneath_rules([&self.program], read))?
            .add_rules(path_beneath_rules(TRUSTED_AUTHORITIES, read))?
            .add_rules(path_beneath_rules([".", "/dev/null"], all))?
            .add_rule(NetPort::new(self.port, AccessNet::ConnectTcp))?
            .restrict_self()?;
        Ok(status.ruleset != RulesetStatus::NotEnforced)
    }

    #[cfg(not(target_os = "linux"))]
    fn restrict(&self) -> anyhow::Result<bool> {
        Ok(false)
    }
}
