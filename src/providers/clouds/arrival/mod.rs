//! The first logins to a new server, which send it no secret.

use crate::{
    clouds::{Cloud, HostKeys},
    distributions::Script,
    spec::host_key_fingerprint,
};
use kubewright_core::{
    cloud::Arrival,
    observation::{Fact, Unknown, UnknownCode},
};
use kubewright_transport::ssh;
use std::{net::IpAddr, time::Duration};

/// Made on the host at its first boot, so that its private half is never in user data.
pub(super) const LASTING_KEY: &str = "/etc/ssh/kubewright_host_key";
/// Where a start-up script leaves its exit status.
pub(super) const STARTUP_STATUS: &str = "/run/kubewright-startup.status";
const LIMIT: Duration = Duration::from_secs(20);

pub async fn ask(session: &ssh::Session, name: &str, address: IpAddr, cloud: &dyn Cloud) -> Fact<Arrival> {
    let (cloud_init, one_time) = (cloud.profile().runs_cloud_init, cloud.host_keys() == HostKeys::OneTime);
    let given =
        Script::default().set("lasting", LASTING_KEY).set("status", STARTUP_STATUS).set("cloud_init", cloud_init);
    let booting = |reason: &str| Unknown::new(UnknownCode::Booting, format!("{name}: {reason}"));
    let output = session.run(given.code(include_str!("ask.sh")).then(interface_script(address)).text(), LIMIT).await;
    let output = output.map_err(|error| booting(&error.to_string()))?.stdout;
    let answer = |key: &str| output.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
    if let Some(cause) = answer("failed") {
        let cause: String = cause.chars().filter(|c| !c.is_control()).take(500).collect();
        let message = format!("{name} did not boot cleanly: {cause}. Correct the pool, or name it in `remove`");
        return Err(Unknown::new(UnknownCode::BootFailed, message));
    }
    // Nothing else shows that the address is this server's, and not that of another with the same key.
    if cloud.host_keys() == HostKeys::FirstSeen && answer("name").is_some_and(|own| own != name) {
        let message = format!("{address} is another machine's, so {name} cannot have it: take it out of the range");
        return Err(Unknown::new(UnknownCode::BootFailed, message));
    }
    answer("booted").ok_or_else(|| booting("its first boot has not finished"))?;
    let interface = interface_in(&output).ok_or_else(|| booting("it lacks its private address"))?;
    let shown = session.host_key();
    let lasting = if one_time { answer("key").filter(|it| host_key_fingerprint(it).is_some()) } else { Some(&*shown) };
    let lasting_key = lasting.ok_or_else(|| booting("it has made no host key of its own"))?.to_owned();
    let on_first_key = host_key_fingerprint(&lasting_key) != host_key_fingerprint(&shown);
    Ok(Arrival { lasting_key, on_first_key, interface: interface.into() })
}

pub async fn interface(session: &ssh::Session, address: IpAddr) -> Result<String, String> {
    let output = session.run(interface_script(address).text(), LIMIT).await.map_err(|error| error.to_string())?.stdout;
    interface_in(&output).map(String::from).ok_or_else(|| format!("no interface has its address {address}"))
}

fn interface_script(address: IpAddr) -> Script {
    Script::default().set("address", address).code(include_str!("interface.sh"))
}

fn interface_in(output: &str) -> Option<&str> {
    let name = output.lines().find_map(|line| line.strip_prefix("interface "))?;
    (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))).then_some(name)
}

pub async fn replace_host_key(session: &ssh::Session) -> Result<ssh::Output, ssh::Error> {
    session.run(Script::default().set("lasting", LASTING_KEY).code(include_str!("replace.sh")).text(), LIMIT).await
}
