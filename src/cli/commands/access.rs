//! The commands for projects, and for who may use them.

use super::{Context, lists};
use crate::cli::{
    arguments::{AccessCommand, ProjectCommand, Reach, TokenCommand},
    failure::Failure,
    terminal::Line,
    view,
};
use kubewright_core::api::sign_in::Ticket;
use reqwest::{Method, RequestBuilder, Url};
use serde_json::{Value, json};
use std::io::{self, Write};

const PROJECT: [(&str, &str); 2] = [("NAME", "name"), ("CREATED", "createdAt")];
const TOKEN: [(&str, &str); 5] =
    [("ID", "id"), ("NAME", "name"), ("ROLE", "role"), ("EXPIRES", "expiresAt"), ("REVOKED", "revokedAt")];
const KUBECONFIG: [(&str, &str); 6] = [
    ("ID", "id"),
    ("FOR", "issuedTo"),
    ("ROLE", "role"),
    ("EXPIRES", "expiresAt"),
    ("REVOCABLE", "revocable"),
    ("STATE", "state"),
];
const AUDIT: [(&str, &str); 6] = [
    ("TIME", "time"),
    ("CALLER", "caller"),
    ("PROJECT", "project"),
    ("ACTION", "action"),
    ("RESOURCE", "resource"),
    ("DETAIL", "detail"),
];

impl Context<'_> {
    pub fn access(&self, command: AccessCommand) -> Result<(), Failure> {
        match command {
            AccessCommand::Whoami => self.whoami(),
            AccessCommand::Console { no_browser } => self.console(no_browser),
            AccessCommand::Project(command) => self.project(command),
            AccessCommand::Token { command, reach } => self.token(command, &reach),
            AccessCommand::Audit { reach, limit } => {
                self.show_pages(|| self.within(&reach, Method::GET, &["audit"]), limit, AUDIT)
            }
            AccessCommand::Kubeconfigs { name, revoke: None } => {
                self.show_pages(|| self.client.get(&["clusters", &name, "kubeconfigs"]), u32::MAX, KUBECONFIG)
            }
            AccessCommand::Kubeconfigs { name, revoke: Some(id) } => {
                let path = ["clusters", &name, "kubeconfigs", &id.to_string()];
                self.show_item(self.client.request(Method::DELETE, &path), KUBECONFIG)
            }
        }
    }

    fn console(&self, no_browser: bool) -> Result<(), Failure> {
        let Ticket { ticket, expires_at } =
            self.client.send(self.client.outside_projects(Method::POST, &["tickets"]))?.body;
        let mut url = self.client.console_url();
        // A browser sends no fragment to a server, so it reaches no log.
        url.set_fragment(Some(&format!("ticket={ticket}")));
        self.terminal.result(&json!({"url": url.as_str(), "expiresAt": expires_at}), [Line::plain(url.as_str())]);
        let is_opened = !no_browser && browse(&url).is_ok();
        let advice = if is_opened { "If no browser shows it, open" } else { "Open" };
        self.terminal.warn([Line::plain(format!("{advice} this link within a minute. It works once."))]);
        Ok(())
    }

    fn whoami(&self) -> Result<(), Failure> {
        let me = self.client.send::<Value>(self.client.outside_projects(Method::GET, &["me"]))?.body;
        let grants =
            lists::table(me["grants"].as_array().into_iter().flatten(), [("ROLE", "role"), ("ONLY IN", "project")]);
        self.terminal.result(&me, [Line::plain(lists::cell(&me["name"]))].into_iter().chain(grants));
        Ok(())
    }

    fn project(&self, command: ProjectCommand) -> Result<(), Failure> {
        let request = |method, name: &str| self.client.outside_projects(method, &["projects", name]);
        match command {
            ProjectCommand::Create { name } => self.show_item(request(Method::PUT, &name), PROJECT),
            ProjectCommand::List => {
                self.show_pages(|| self.client.outside_projects(Method::GET, &["projects"]), u32::MAX, PROJECT)
            }
            ProjectCommand::Quota { name, clusters, hosts, waiting_jobs } => {
                self.quota(&name, [("clusters", clusters), ("hosts", hosts), ("waitingJobs", waiting_jobs)])
            }
            ProjectCommand::Delete { name } => self.show_deletion(request(Method::DELETE, &name), "project", &name),
        }
    }

    fn quota(&self, project: &str, given: [(&str, Option<u32>); 3]) -> Result<(), Failure> {
        let request = |method| self.client.outside_projects(method, &["projects", project, "quota"]);
        let mut quota = self.client.send::<Value>(request(Method::GET))?.body;
        if given.iter().any(|(_, most)| most.is_some()) {
            let hard =
                given.map(|(field, most)| (field, most.map_or_else(|| quota["hard"][field].clone(), Value::from)));
            quota = self.client.send::<Value>(request(Method::PUT).json(&Value::from_iter(hard)))?.body;
        }
        let row = |(field, _): (&str, _)| {
            [field.into(), lists::cell(&quota["used"][field]), lists::cell(&quota["hard"][field])]
        };
        self.terminal.result(&quota, view::table(["RESOURCE", "USED", "HARD"], given.into_iter().map(row)));
        Ok(())
    }

    fn token(&self, command: TokenCommand, reach: &Reach) -> Result<(), Failure> {
        match command {
            TokenCommand::Create { name, role, ttl } => {
                let body = json!({"name": name, "role": role, "ttlSeconds": ttl});
                self.show_item(self.within(reach, Method::POST, &["tokens"]).json(&body), TOKEN)
            }
            TokenCommand::List => self.show_pages(|| self.within(reach, Method::GET, &["tokens"]), u32::MAX, TOKEN),
            TokenCommand::Revoke { id } => {
                self.show_item(self.within(reach, Method::DELETE, &["tokens", &id.to_string()]), TOKEN)
            }
        }
    }

    fn within(&self, reach: &Reach, method: Method, path: &[&str]) -> RequestBuilder {
        if reach.service_wide { self.client.outside_projects(method, path) } else { self.client.request(method, path) }
    }
}

/// Other users can read a process's arguments, so the link goes through a file that they cannot.
fn browse(url: &Url) -> io::Result<()> {
    let mut page = tempfile::Builder::new().prefix("kubewright-").suffix(".html").tempfile()?;
    write!(page, r#"<meta http-equiv="refresh" content="0; url={}">"#, url.as_str().replace('&', "&amp;"))?;
    open::that_detached(page.keep()?.1)
}
