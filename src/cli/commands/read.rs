//! Commands that read clusters.

use super::Context;
use crate::cli::{
    Exit,
    client::Reply,
    failure::Failure,
    reply::{Cluster, Node, Page},
    terminal::Line,
    view,
};
use kubewright_core::api::{kubeconfig::Kubeconfig, logs::Log};
use reqwest::Method;
use serde_json::json;

impl Context<'_> {
    pub fn clusters(&self, selector: Option<&str>) -> Result<(), Failure> {
        let reply =
            self.client.list(|| self.client.get(&["clusters"]).query(&[("labelSelector", selector)]), usize::MAX)?;
        self.terminal.result(&reply.json, view::cluster::list(&reply.body));
        Ok(())
    }

    pub fn cluster(&self, name: &str, max_age: Option<u32>) -> Result<(), Failure> {
        let reply = self.read_cluster(name, max_age)?;
        self.terminal.result(&reply.json, view::cluster::details(&reply.body));
        Ok(())
    }

    pub fn log(&self, name: &str, node: &str, component: &str, lines: Option<u32>) -> Result<(), Failure> {
        let request = self.client.get(&["clusters", name, "nodes", node, "logs", component]);
        let reply = self.client.send::<Log>(request.query(&[("lines", lines)]))?;
        self.terminal.document(&reply.json, &reply.body.text);
        if reply.body.text.is_empty() {
            self.terminal.warn([Line::plain(format!("{node} has no log of {component}"))]);
        }
        Ok(())
    }

    pub fn nodes(&self, name: &str) -> Result<(), Failure> {
        let reply: Reply<Page<Node>> = self.client.send(self.client.get(&["clusters", name, "nodes"]))?;
        self.terminal.result(&reply.json, view::cluster::nodes(&reply.body.items));
        Ok(())
    }

    pub fn drift(&self, name: &str, max_age: u32) -> Result<Exit, Failure> {
        let Reply { json, body: cluster, .. } = self.read_cluster(name, Some(max_age))?;
        self.terminal.result(&json["drift"], view::drift::diff(name, &cluster.drift));
        Ok(match cluster.drift.state.as_str() {
            "inSync" => Exit::Success,
            "drifted" => Exit::Differs,
            _ => Exit::Unknown,
        })
    }

    pub fn kubeconfig(&self, name: &str, role: &str, ttl: Option<u32>, irrevocable: bool) -> Result<(), Failure> {
        let mut body = ttl.map_or_else(|| json!({"role": role}), |ttl| json!({"role": role, "ttlSeconds": ttl}));
        if irrevocable {
            body["revocable"] = false.into();
        }
        let request = self.client.request(Method::POST, &["clusters", name, "kubeconfig"]).json(&body);
        let reply: Reply<Kubeconfig> = self.client.send(request)?;
        self.terminal.document(&reply.json, &reply.body.kubeconfig);
        let Kubeconfig { id, revocable, expires_at, .. } = reply.body;
        let recall = if revocable { format!("Its id is {id}") } else { "It cannot be revoked".into() };
        self.terminal.warn([Line::plain(format!("Role {role}, until {}. {recall}.", view::time(expires_at)))]);
        Ok(())
    }

    fn read_cluster(&self, name: &str, max_age: Option<u32>) -> Result<Reply<Cluster>, Failure> {
        self.client.send(self.client.get(&["clusters", name]).query(&[("maxAge", max_age)]))
    }
}
