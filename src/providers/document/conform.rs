//! Gives a tree's values the types that the schema asks for, and reports each one that does not fit.

use super::{
    faults::Faults,
    merge::{DIRECTIVE, KEYED},
    scalar,
    schema::{Field, Shape},
    tree::{Content, Entries, Node},
};
use kubewright_core::{api::problem::pointer_segment, hub::MEANT_IF_EMPTY};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

const HOLDS_NUL: &str = "holds a NUL character, which cannot be stored";

/// A value of the shape in any case: what does not fit is reported, and left out or replaced.
pub fn conform(node: &Node, shape: &Shape, faults: &mut Faults) -> Value {
    Walk { path: String::new(), faults, is_partial: false }.value(node, shape).unwrap_or_else(|| shape.stand_in())
}

/// The same for something that is merged: nothing is required, and nulls and empty values stay.
pub fn conform_partial(node: &Node, shape: &Shape, faults: &mut Faults) -> Value {
    Walk { path: String::new(), faults, is_partial: true }.value(node, shape).unwrap_or_default()
}

/// Adds "did you mean" to a message, if one of the names is close to what was written.
pub fn with_suggestion<'a>(message: &str, written: &str, names: impl Iterator<Item = &'a str>) -> String {
    suggestion(written, names).map_or_else(|| message.to_owned(), |name| format!("{message}; did you mean `{name}`?"))
}

fn suggestion<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written: String = written.to_lowercase().chars().filter(|c| !"-_ ".contains(*c)).take(64).collect();
    let distances = names.map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    distances.filter(|(distance, name)| *distance <= name.len().div_ceil(4)).min().map(|(_, name)| name)
}

struct Walk<'a> {
    path: String,
    faults: &'a mut Faults,
    is_partial: bool,
}

impl Walk<'_> {
    fn value(&mut self, node: &Node, shape: &Shape) -> Option<Value> {
        self.try_value(node, shape).map_err(|message| self.refuse(message)).ok()
    }

    fn try_value(&mut self, node: &Node, shape: &Shape) -> Result<Value, String> {
        use Content::{List, Literal, Plain, Text};
        if node.scalar().is_some_and(|text| text.contains('\0')) {
            return Err(HOLDS_NUL.into());
        }
        match (shape, &node.content) {
            (Shape::Text, Plain(text) | Literal(text) | Text(text)) | (Shape::Free, Text(text)) => Ok((**text).into()),
            (Shape::Choice(values), Plain(text) | Literal(text) | Text(text)) => choose(text, values),
            (Shape::Boolean, Plain(text) | Literal(text)) => {
                scalar::boolean(text).map(Value::from).ok_or_else(|| format!("expected {}", expectation(shape)))
            }
            // Some JSON writers have only floating-point numbers.
            (Shape::Integer { minimum, maximum }, Plain(text) | Literal(text)) => {
                scalar::integer(text.strip_suffix(".0").unwrap_or(text))
                    .filter(|number| (minimum..=maximum).contains(&number))
                    .map(Value::from)
                    .ok_or_else(|| format!("expected {}, in plain digits with no leading zero", expectation(shape)))
            }
            (Shape::List(item), List(items)) => Ok(self.list(items, item)),
            (Shape::Object(fields), Content::Map(entries)) => Ok(self.object(entries, fields)),
            (Shape::Partial(whole), _) => {
                Walk { path: self.path.clone(), faults: self.faults, is_partial: true }.try_value(node, whole)
            }
            (Shape::Map(value), Content::Map(entries)) => Ok(self.map(entries, value)),
            (Shape::Free, Plain(text)) => scalar::untyped(text),
            (Shape::Free, Literal(text)) => serde_json::from_str(text).map_err(|_| "the number is too large".into()),
            (Shape::Free, List(items)) => Ok(self.list(items, shape)),
            (Shape::Free, Content::Map(entries)) => Ok(self.map(entries, shape)),
            (Shape::Free, Content::Null) => Ok(Value::Null),
            (Shape::Text, Content::Null) => Err(r#"has no value; remove it, or write "" for empty text"#.into()),
            (_, content) => Err(format!("expected {}, found {}", expectation(shape), description(content))),
        }
    }

    fn list(&mut self, items: &[Node], shape: &Shape) -> Value {
        let item = |(index, item): (usize, &Node)| {
            let value = self.at(&index.to_string(), |walk| walk.value(item, shape));
            value.unwrap_or_else(|| shape.stand_in())
        };
        items.iter().enumerate().map(item).collect()
    }

    /// In a chart's values, null takes one of the chart's own defaults away.
    fn map(&mut self, entries: &Entries, shape: &Shape) -> Value {
        let mut map = Map::new();
        for (key, entry) in entries {
            if key.contains('\0') {
                self.at(&key.replace('\0', "\u{FFFD}"), |walk| walk.refuse(HOLDS_NUL));
            } else if self.is_partial && entry.value.is_null() {
                map.insert(key.to_string(), Value::Null);
            } else if let Some(value) = self.at(key, |walk| walk.value(&entry.value, shape))
                && (!value.is_null() || self.is_partial || self.path.starts_with("/spec/charts/"))
            {
                map.insert(key.to_string(), value);
            }
        }
        map.into()
    }

    fn object(&mut self, entries: &Entries, fields: &BTreeMap<String, Field>) -> Value {
        let mut object = Map::new();
        for (key, entry) in entries.iter().filter(|(key, _)| !fields.contains_key(&***key)) {
            let is_entry = self
                .path
                .strip_prefix("/spec/")
                .and_then(|it| it.rsplit_once('/'))
                .is_some_and(|(list, _)| KEYED.contains(&list));
            if self.is_partial
                && is_entry
                && &**key == DIRECTIVE
                && entry.value.scalar().is_some_and(|it| &**it == "delete")
            {
                object.insert(DIRECTIVE.into(), "delete".into());
            } else {
                self.at(key, |walk| walk.refuse_unknown(key, fields));
            }
        }
        if self.is_partial {
            for (name, field) in fields.iter().filter(|(_, field)| !field.read_only) {
                let Some(node) = entries.get(name.as_str()).map(|entry| &entry.value) else { continue };
                // Empty text in a field of another type means the same as null.
                let is_null = node.is_null()
                    || node.scalar().is_some_and(|it| it.is_empty() && !matches!(field.shape, Shape::Text));
                let value =
                    if is_null { Some(Value::Null) } else { self.at(name, |walk| walk.value(node, &field.shape)) };
                object.extend(value.map(|value| (name.clone(), value)));
            }
            return object.into();
        }
        for (name, field) in fields.iter().filter(|(_, field)| !field.read_only) {
            let given =
                entries.get(name.as_str()).map(|entry| &entry.value).filter(|node| !is_absent(name, node, field));
            let value = given.and_then(|node| self.at(name, |walk| walk.value(node, &field.shape)));
            if given.is_none() && field.required {
                self.at(name, |walk| walk.refuse(format!("is required: expected {}", expectation(&field.shape))));
            }
            if let Some(value) = value.or_else(|| field.required.then(|| field.shape.stand_in())) {
                object.insert(name.clone(), value);
            }
        }
        object.into()
    }

    fn refuse_unknown(&mut self, key: &str, fields: &BTreeMap<String, Field>) {
        if self.faults.is_full() {
            return self.refuse("unknown field");
        }
        let names = fields.iter().filter(|(_, field)| !field.read_only).map(|(name, _)| name.as_str());
        match suggestion(key, names.clone()) {
            Some(name) => {
                self.faults.doubt(name);
                self.refuse(format!("unknown field; did you mean `{name}`?"));
            }
            None => self.refuse(format!("unknown field; expected {}", alternatives(names))),
        }
    }

    fn at<T>(&mut self, segment: &str, visit: impl FnOnce(&mut Self) -> T) -> T {
        let parent = self.path.len();
        self.path.push('/');
        self.path.push_str(&pointer_segment(segment));
        let result = visit(self);
        self.path.truncate(parent);
        result
    }

    fn refuse(&mut self, message: impl Into<String>) {
        self.faults.add_unreadable(&self.path, message);
    }
}

/// Null says the same as leaving a field out, and so does an empty value in most optional fields.
fn is_absent(name: &str, node: &Node, field: &Field) -> bool {
    let is_meant = (name == "audit" || MEANT_IF_EMPTY.contains(&name)) && node.entries().is_some();
    node.is_null() || (!field.required && node.is_empty() && !is_meant)
}

fn choose(text: &str, values: &[String]) -> Result<Value, String> {
    let names = values.iter().map(String::as_str);
    if values.iter().any(|value| value == text) {
        Ok(text.into())
    } else {
        Err(with_suggestion(&format!("expected {}", alternatives(names.clone())), text, names))
    }
}

fn alternatives<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

fn expectation(shape: &Shape) -> String {
    match shape {
        Shape::Text => "text".into(),
        Shape::Boolean => "`true` or `false`".into(),
        Shape::Integer { minimum, maximum } => format!("a whole number from {minimum} to {maximum}"),
        Shape::Choice(values) => alternatives(values.iter().map(String::as_str)),
        Shape::List(_) => "a list".into(),
        Shape::Object(_) | Shape::Map(_) | Shape::Partial(_) => "an object".into(),
        Shape::Free => "a value".into(),
    }
}

fn description(content: &Content) -> &'static str {
    match content {
        Content::Null => "nothing",
        Content::Plain(_) | Content::Literal(_) => "a single value",
        Content::Text(_) => "quoted text",
        Content::List(_) => "a list",
        Content::Map(_) => "an object",
    }
}
