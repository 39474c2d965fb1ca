//! Where a spec takes values from credentials.

use crate::spec::Spec;
use kubewright_core::{api::problem::pointer_segment, secrets::occur_in};
use serde_json::Value;

impl Spec {
    /// Each text that takes a secret, with its JSON Pointer in a manifest.
    pub fn texts_with_secrets(&self) -> Vec<(String, &str)> {
        let mut found = Vec::new();
        self.visit_texts_with_secrets(|path, text| found.push((path.to_owned(), text)));
        found
    }

    /// The same without a copy of each pointer, which can be long.
    pub fn visit_texts_with_secrets<'a>(&'a self, mut visit: impl FnMut(&str, &'a str)) {
        let mut visit = |path: &str, text: &'a str| {
            if occur_in(text) {
                visit(path, text);
            }
        };
        for (index, file) in self.files.iter().enumerate() {
            visit(&format!("/spec/files/{index}/content"), &file.content);
        }
        for (index, hook) in self.hooks.iter().enumerate() {
            for (name, value) in &hook.env {
                visit(&format!("/spec/hooks/{index}/env/{}", pointer_segment(name)), value);
            }
        }
        self.proxy.iter().flat_map(|it| &it.password).for_each(|it| visit("/spec/proxy/password", it));
        for (index, registry) in self.registries.iter().enumerate() {
            registry.password.iter().for_each(|it| visit(&format!("/spec/registries/{index}/password"), it));
        }
        for (index, chart) in self.charts.iter().enumerate() {
            chart.password.iter().for_each(|it| visit(&format!("/spec/charts/{index}/password"), it));
            for (name, value) in &chart.values {
                visit_texts(value, &mut format!("/spec/charts/{index}/values/{}", pointer_segment(name)), &mut visit);
            }
        }
        for (name, section) in &self.config {
            visit_texts(section, &mut format!("/spec/config/{}", pointer_segment(name)), &mut visit);
        }
        for (index, object) in self.manifests.iter().enumerate() {
            visit_texts(object, &mut format!("/spec/manifests/{index}"), &mut visit);
        }
    }

    pub fn config_texts_with_secrets(&self) -> Vec<&str> {
        let mut found = Vec::new();
        self.visit_texts_with_secrets(|path, text| found.extend(path.starts_with("/spec/config/").then_some(text)));
        found
    }
}

fn visit_texts<'a>(value: &'a Value, path: &mut String, visit: &mut dyn FnMut(&str, &'a str)) {
    let mut below = |segment: &str, value| {
        let parent = path.len();
        path.extend(["/", segment]);
        visit_texts(value, path, visit);
        path.truncate(parent);
    };
    match value {
        Value::String(text) => visit(path, text),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, it)| below(&index.to_string(), it)),
        Value::Object(fields) => fields.iter().for_each(|(name, it)| below(&pointer_segment(name), it)),
        _ => {}
    }
}
