//! Fetches a node's logs.

use super::{Patience, access};
use crate::{
    distribution::host::logs::{self, Tail},
    engine::{Fleet, Subject},
    model::record::Machine,
};
use std::collections::BTreeMap;

impl Fleet {
    /// By component. They may hold secrets.
    pub async fn logs(
        &self,
        subject: &Subject,
        machine: &Machine,
        components: &[&str],
        tail: Tail,
    ) -> Result<BTreeMap<String, String>, String> {
        let route = machine.login.route();
        let login = subject.spec.logins().find(|it| it.route() == route).unwrap_or_else(|| machine.login.clone());
        let patience = Patience::Read.connecting(&route);
        let session = access::connect(&self.ssh, subject, &login, Some(&machine.host_key), patience).await;
        let logs = logs::read(&session.map_err(|error| error.to_string())?, &subject.spec, components, tail).await;
        logs.map_err(|cause| format!("cannot read the logs of {}: {cause}", machine.node_name))
    }
}
