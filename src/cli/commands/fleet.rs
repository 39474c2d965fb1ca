//! The commands for templates, and for questions about the fleet.

use super::Context;
use crate::cli::{
    arguments::{FleetQuestion, Named, TemplateCommand},
    failure::Failure,
};
use kubewright_providers::yaml;
use reqwest::Method;
use serde_json::{Value, json};

const TEMPLATE: [(&str, &str); 5] = [
    ("NAME", "metadata/name"),
    ("REVISION", "metadata/revision"),
    ("CLUSTERS", "status/clusters"),
    ("BEHIND", "status/clustersBehind"),
    ("CHANGED", "metadata/createdAt"),
];
const REVISION: [(&str, &str); 5] = [
    ("REVISION", "metadata/revision"),
    ("CLUSTERS", "status/clusters"),
    ("TIME", "metadata/createdAt"),
    ("BY", "metadata/createdBy"),
    ("CHANGES", "status/changes"),
];
const CLUSTER: [(&str, &str); 11] = [
    ("PROJECT", "project"),
    ("NAME", "name"),
    ("PHASE", "phase"),
    ("DRIFT", "drift"),
    ("VERSION", "version"),
    ("END-OF-LIFE", "endOfLife"),
    ("CERTIFICATES", "certificatesExpireAt"),
    ("BACKUP", "lastBackupAt"),
    ("TEMPLATE", "clusterTemplate/name"),
    ("REVISION", "clusterTemplate/revision"),
    ("LATEST", "clusterTemplate/latest"),
];

impl Context<'_> {
    pub fn template(&self, command: TemplateCommand) -> Result<(), Failure> {
        match command {
            TemplateCommand::List => self.show_pages(|| self.client.get(&["templates"]), u32::MAX, TEMPLATE),
            TemplateCommand::Get { template: Named { name }, revision } => {
                let request = match revision {
                    Some(revision) => self.client.get(&["templates", &name, "revisions", &revision.to_string()]),
                    None => self.client.get(&["templates", &name]),
                };
                let it = self.client.send::<Value>(request)?.body;
                let manifest = json!({"apiVersion": it["apiVersion"], "kind": it["kind"], "metadata": it["metadata"], "spec": it["spec"]});
                self.terminal.document(&it, &yaml::write(&manifest));
                Ok(())
            }
            TemplateCommand::Revisions(Named { name }) => {
                self.show_pages(|| self.client.get(&["templates", &name, "revisions"]), u32::MAX, REVISION)
            }
            TemplateCommand::Delete(Named { name }) => {
                self.show_deletion(self.client.request(Method::DELETE, &["templates", &name]), "template", &name)
            }
        }
    }

    pub fn fleet(&self, question: &FleetQuestion) -> Result<(), Failure> {
        let request = || match question.all_projects {
            true => self.client.outside_projects(Method::GET, &["fleet"]),
            false => self.client.get(&["fleet"]),
        };
        self.show_pages(|| request().query(question), u32::MAX, CLUSTER)
    }
}
