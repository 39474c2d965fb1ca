//! What each command does.

mod access;
mod automation;
mod change;
mod credential;
mod fleet;
mod folder;
mod job;
mod k0sctl;
mod lists;
mod mirror;
pub mod offline;
mod read;
mod rollout;
mod several;
mod unpack;
mod upkeep;
mod validate;

use super::{
    Exit,
    arguments::{ClientCommand, ExportCommand, Options},
    client::Client,
    failure::Failure,
    terminal::Terminal,
};

struct Context<'a> {
    client: Client,
    terminal: &'a Terminal,
}

pub fn run(command: ClientCommand, options: &Options, terminal: &Terminal) -> Result<Exit, Failure> {
    let context = Context { client: Client::new(options)?, terminal };
    match command {
        ClientCommand::Drift { name, max_age } => return context.drift(&name, max_age),
        ClientCommand::Apply(apply) => context.apply(apply),
        ClientCommand::Plan(preview) => return context.plan(preview),
        ClientCommand::Get { name: Some(name), max_age, .. } => context.cluster(&name, max_age),
        ClientCommand::Get { name: None, selector, .. } => context.clusters(selector.as_deref()),
        ClientCommand::Nodes { name } => context.nodes(&name),
        ClientCommand::Logs { name, node, component, lines } => context.log(&name, &node, &component, lines),
        ClientCommand::SupportBundle { name, folder } => {
            context.write_folder(&["clusters", &name, "support-bundle"], folder)
        }
        ClientCommand::Reconcile { change, guard } => context.reconcile(&change, guard),
        ClientCommand::Kubeconfig { name, role, ttl, irrevocable } => {
            context.kubeconfig(&name, &role, ttl, irrevocable)
        }
        ClientCommand::Delete(change) => context.delete(&change),
        ClientCommand::Export(ExportCommand::K0sctl { name, key_dir }) => {
            context.export_k0sctl(&name, key_dir.as_deref())
        }
        ClientCommand::Export(ExportCommand::Terraform { name, folder }) => {
            context.write_folder(&["clusters", &name, "export", "terraform"], folder)
        }
        ClientCommand::Upkeep(command) => context.upkeep(command),
        ClientCommand::Template(command) => context.template(command),
        ClientCommand::Rollout(command) => context.rollout(command),
        ClientCommand::Fleet(question) => context.fleet(&question),
        ClientCommand::Credential(command) => context.credential(command),
        ClientCommand::Job(command) => context.job(command),
        ClientCommand::Access(command) => context.access(command),
        ClientCommand::Webhook(command) => context.webhook(command),
        ClientCommand::Trigger(command) => context.trigger(command),
    }?;
    Ok(Exit::Success)
}
