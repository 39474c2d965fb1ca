//! Keeps `api/proto` in step with `api/openapi.json`, which another test keeps in step with the routes.

use super::{descriptor, exchange::is_post, json::spelling};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value};
use std::{collections::BTreeSet, sync::LazyLock};

/// They exist for programs that speak only HTTP.
const HTTP_ONLY: [&str; 6] = ["get_health", "get_readiness", "get_metrics", "fire_trigger", "get_sign_in", "sign_in"];

static API: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../api/openapi.json")).unwrap());

#[test]
fn every_operation_is_an_rpc_with_the_same_fields_and_types() {
    let mut unmatched: BTreeSet<_> = descriptor().methods().map(|method| method.name().to_owned()).collect();
    let operations = API["paths"].as_object().unwrap().values().flat_map(|path| path.as_object().unwrap().values());
    for operation in operations.filter(|it| !HTTP_ONLY.iter().any(|id| it["operationId"] == *id)) {
        let name = capitalised(operation["operationId"].as_str().unwrap());
        assert!(unmatched.remove(&name), "there is no RPC {name}");
        let method = descriptor().methods().find(|method| method.name() == name).unwrap();

        assert_eq!(
            is_post(&name),
            list(&operation["parameters"]).iter().any(|it| it["name"] == "Idempotency-Key"),
            "{name}"
        );
        let mut fields = Map::new();
        for parameter in list(&operation["parameters"]).iter().filter(|it| it["name"] != "Idempotency-Key") {
            let name = capitalised(parameter["name"].as_str().unwrap());
            fields.insert(name[..1].to_lowercase() + &name[1..], parameter["schema"].clone());
        }
        fields.extend(content(&operation["requestBody"]).map(|schema| ("body".to_owned(), schema.clone())));
        compare_fields(&fields, &method.input());

        let (_, success) =
            operation["responses"].as_object().unwrap().iter().min_by_key(|(status, _)| *status).unwrap();
        assert_eq!(method.is_server_streaming(), success["content"]["text/event-stream"].is_object(), "{name}");
        let inner =
            |field: &str| method.output().get_field_by_name(field).unwrap_or_else(|| panic!("{name}: no {field}"));
        match content(success) {
            None => assert_eq!(method.output().fields().len(), 0, "{name}"),
            Some(_) if method.is_server_streaming() => compare(&API["components"]["schemas"]["Event"], &inner("event")),
            Some(schema) if schema["$ref"] == "#/components/schemas/Cluster" => compare(schema, &inner("cluster")),
            Some(schema) if schema["type"] == "string" => compare(schema, &inner("content")),
            Some(schema) => compare_fields(&properties(schema), &method.output()),
        }
    }
    assert_eq!(unmatched, BTreeSet::new(), "these RPCs have no route");
}

fn compare_fields(fields: &Map<String, Value>, message: &MessageDescriptor) {
    let names: BTreeSet<_> = message.fields().map(|field| field.json_name().to_owned()).collect();
    assert_eq!(names, fields.keys().cloned().collect(), "the fields of {}", message.name());
    message.fields().for_each(|field| compare(&fields[field.json_name()], &field));
}

fn compare(given: &Value, field: &FieldDescriptor) {
    let (mut schema, mut kind, name) = (resolve(given), field.kind(), field.full_name());
    // Where null has a meaning, so has the zero value.
    assert!(!list(&given["type"]).contains(&"null".into()) || field.supports_presence(), "{name} should be optional");
    assert_eq!(field.is_list(), type_of(schema) == "array", "{name}");
    if field.is_list() {
        schema = resolve(&schema["items"]);
    } else if field.is_map() {
        (schema, kind) =
            (resolve(&schema["additionalProperties"]), kind.as_message().unwrap().map_entry_value_field().kind());
    }
    let values = [&schema["enum"], &schema["x-extensible-enum"]].into_iter().find(|values| values.is_array());
    let fits = match (&kind, type_of(schema)) {
        (Kind::Enum(choices), "string") => {
            let spelt: Value = choices.values().skip(1).map(|value| spelling(&value)).collect();
            values == Some(&spelt)
        }
        (Kind::String, "string") => values.is_none() && schema["format"] != "date-time",
        (Kind::Bool, "boolean") => true,
        (Kind::Int32 | Kind::Uint32, "integer") => schema["format"] == "int32",
        (Kind::Int64 | Kind::Uint64, "integer") => schema["format"] != "int32",
        (Kind::Message(message), kind) => match message.full_name() {
            "google.protobuf.Timestamp" => schema["format"] == "date-time",
            "google.protobuf.Struct" => kind == "object" && properties(schema).is_empty(),
            "google.protobuf.Value" => kind.is_empty() && properties(schema).is_empty(),
            _ => {
                compare_fields(&properties(schema), message);
                true
            }
        },
        _ => false,
    };
    assert!(fits, "{name} is {kind:?}, but its schema is {schema}");
}

/// Follows references, and takes "null or this" for "this".
fn resolve(schema: &Value) -> &Value {
    match (schema["$ref"].as_str(), list(&schema["oneOf"]).iter().find(|choice| choice["type"] != "null")) {
        (Some(reference), _) => resolve(API.pointer(&reference[1..]).unwrap()),
        (_, Some(present)) => resolve(present),
        _ => schema,
    }
}

fn properties(schema: &Value) -> Map<String, Value> {
    let schema = resolve(schema);
    let own = schema["properties"].as_object().cloned().unwrap_or_default();
    list(&schema["allOf"]).iter().flat_map(properties).chain(own).collect()
}

fn type_of(schema: &Value) -> &str {
    list(&schema["type"]).iter().find(|kind| *kind != "null").unwrap_or(&schema["type"]).as_str().unwrap_or_default()
}

fn content(carrier: &Value) -> Option<&Value> {
    carrier["content"].as_object()?.values().next().map(|media| &media["schema"])
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn capitalised(name: &str) -> String {
    name.split(['_', '-']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
