//! Shows replies as tables, for commands that have nothing more to do with them.

use super::Context;
use crate::cli::{
    failure::Failure,
    terminal::{Line, Tone},
    view,
};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

/// Each is a title, and a field such as `event/type`.
type Columns<'a, const N: usize> = [(&'a str, &'a str); N];

impl Context<'_> {
    pub(super) fn show_items<const N: usize>(
        &self,
        request: RequestBuilder,
        columns: Columns<N>,
    ) -> Result<Value, Failure> {
        let list = self.client.send::<Value>(request)?.body;
        self.terminal.result(&list, table(list["items"].as_array().into_iter().flatten(), columns));
        Ok(list)
    }

    pub(super) fn show_pages<const N: usize>(
        &self,
        request: impl Fn() -> RequestBuilder,
        limit: u32,
        columns: Columns<N>,
    ) -> Result<(), Failure> {
        let reply = self.client.list::<Value>(request, limit as usize)?;
        self.terminal.result(&reply.json, table(&reply.body, columns));
        Ok(())
    }

    /// If the reply has a secret, that alone goes to standard output, so that a script can capture it.
    pub(super) fn show_item<const N: usize>(
        &self,
        request: RequestBuilder,
        columns: Columns<N>,
    ) -> Result<(), Failure> {
        let item = self.client.send::<Value>(request)?.body;
        match item["token"].as_str().or(item["secret"].as_str()) {
            Some(secret) => {
                self.terminal.warn(table([&item], columns));
                self.terminal.warn([Line(Tone::Warning, "The secret is shown only now.".into())]);
                self.terminal.result(&item, [Line::plain(secret)]);
            }
            None => self.terminal.result(&item, table([&item], columns)),
        }
        Ok(())
    }

    pub(super) fn show_deletion(&self, request: RequestBuilder, kind: &str, name: &str) -> Result<(), Failure> {
        self.client.send::<Value>(request)?;
        self.terminal.result(&json!({"deleted": name}), [Line::plain(format!("Deleted {kind} {name}."))]);
        Ok(())
    }
}

pub fn table<'a, const N: usize>(items: impl IntoIterator<Item = &'a Value>, columns: Columns<N>) -> Vec<Line> {
    let row = |item: &Value| columns.map(|(_, field)| item.pointer(&format!("/{field}")).map(cell).unwrap_or_default());
    view::table(columns.map(|(title, _)| title), items.into_iter().map(row))
}

pub fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.parse().map_or_else(|_| text.clone(), view::time),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
