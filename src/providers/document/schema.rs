//! The manifest's JSON Schema, derived from its types, and the shapes that documents are checked against.

use crate::spec::{API_VERSION, KIND, Manifest};
use kubewright_core::api::{rollout::RolloutManifest, template::TemplateManifest};
use serde_json::{Value, json};
use std::{collections::BTreeMap, sync::LazyLock};
use utoipa::ToSchema;

/// What a read adds to a manifest, by type. It is ignored, so that the output of a read can be sent back.
const READ_ONLY: &[(&str, &[&str])] = &[
    ("Manifest", &["status", "drift", "writtenSpec", "sources"]),
    ("ManifestMetadata", &["uid", "generation", "createdAt"]),
    ("TemplateManifest", &["status"]),
    ("RolloutManifest", &["status"]),
    ("NameMetadata", &["uid", "revision", "createdBy", "createdAt"]),
];

pub static MANIFEST: LazyLock<Shape> = LazyLock::new(|| Shape::named::<Manifest>("Manifest"));
pub static AFFINITY: LazyLock<Shape> = LazyLock::new(|| Shape::named::<Manifest>("Affinity"));
pub static TEMPLATE: LazyLock<Shape> =
    LazyLock::new(|| Shape::named::<TemplateManifest>("TemplateManifest").with_partial_spec(&["spec"]));
pub static ROLLOUT: LazyLock<Shape> =
    LazyLock::new(|| Shape::named::<RolloutManifest>("RolloutManifest").with_partial_spec(&["spec", "patch"]));

/// The schemas of a type and of its parts, by name.
fn definitions<T: ToSchema>() -> Value {
    let mut parts = vec![(T::name().into(), T::schema())];
    T::schemas(&mut parts);
    let mut definitions: Value = parts.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
    for (name, fields) in READ_ONLY {
        for field in *fields {
            let note = json!({"readOnly": true, "description": "Set by the service, and ignored in requests."});
            definitions.get_mut(name).into_iter().for_each(|schema| schema["properties"][field] = note.clone());
        }
    }
    // Every read has `pools`, but a cluster without hosts need not be given any.
    definitions.get_mut("Spec").into_iter().for_each(|spec| spec["required"] = json!(["distribution"]));
    point_references_inward(&mut definitions);
    definitions
}

/// The JSON Schema of a manifest.
pub fn json_schema() -> Value {
    let mut definitions = definitions::<Manifest>();
    // A template may give the distribution.
    definitions["Spec"]["required"] = json!([]);
    definitions["Spec"]["anyOf"] = json!([{"required": ["distribution"]}, {"required": ["clusterTemplate"]}]);
    let mut schema = definitions.as_object_mut().and_then(|all| all.remove("Manifest")).unwrap_or_default();
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!("Kubewright cluster");
    schema["properties"]["apiVersion"]["examples"] = json!([API_VERSION]);
    schema["properties"]["kind"]["examples"] = json!([KIND]);
    schema["$defs"] = definitions;
    schema.sort_all_objects();
    schema
}

fn point_references_inward(schema: &mut Value) {
    match schema {
        Value::String(text) => {
            if let Some(name) = text.strip_prefix("#/components/schemas/") {
                *text = format!("#/$defs/{name}");
            }
        }
        Value::Array(items) => items.iter_mut().for_each(point_references_inward),
        Value::Object(fields) => fields.values_mut().for_each(point_references_inward),
        _ => {}
    }
}

pub enum Shape {
    Text,
    Boolean,
    Integer {
        minimum: i64,
        maximum: i64,
    },
    Choice(Vec<String>),
    List(Box<Shape>),
    Object(BTreeMap<String, Field>),
    /// Any keys, with values of one shape.
    Map(Box<Shape>),
    /// An object that is merged onto another: nothing is required, and nulls and empty values stay.
    Partial(Box<Shape>),
    /// Anything at all.
    Free,
}

pub struct Field {
    pub shape: Shape,
    pub required: bool,
    pub read_only: bool,
}

impl Shape {
    fn named<T: ToSchema>(name: &str) -> Self {
        let definitions = definitions::<T>();
        Self::of(&definitions[name], &definitions)
    }

    /// The API can describe a part of a spec only as any object, but its values have their types.
    fn with_partial_spec(self, path: &[&str]) -> Self {
        match (self, path) {
            (Self::Object(mut fields), [name, rest @ ..]) => {
                let field = fields.remove(*name).expect("the schema has the field");
                fields.insert((*name).into(), Field { shape: field.shape.with_partial_spec(rest), ..field });
                Self::Object(fields)
            }
            _ => Self::Partial(Self::named::<Manifest>("Spec").into()),
        }
    }

    fn of(schema: &Value, definitions: &Value) -> Self {
        let nested = |schema| Self::of(schema, definitions);
        if let Some(name) = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix("#/$defs/")) {
            return Self::of(&definitions[name], definitions);
        }
        // An optional object is "null, or this". The spec has no other unions.
        if let Some(present) = items(&schema["oneOf"]).iter().find(|choice| choice["type"] != "null") {
            return nested(present);
        }

        let kind = items(&schema["type"]).iter().find(|kind| *kind != "null").unwrap_or(&schema["type"]);
        match kind.as_str() {
            Some("string") if schema["enum"].is_array() => {
                let values = items(&schema["enum"]).iter().filter_map(Value::as_str).map(str::to_owned).collect();
                Self::Choice(values)
            }
            Some("string") => Self::Text,
            Some("boolean") => Self::Boolean,
            Some("integer") => Self::Integer {
                minimum: schema["minimum"].as_i64().unwrap_or(i64::MIN),
                maximum: schema["maximum"].as_i64().unwrap_or(i64::MAX),
            },
            Some("array") => Self::List(nested(&schema["items"]).into()),
            Some("object") => match schema["properties"].as_object() {
                Some(properties) => {
                    let fields = properties.iter().map(|(name, property)| {
                        let required = items(&schema["required"]).iter().any(|required| required == name);
                        let read_only = property["readOnly"] == true;
                        (name.clone(), Field { shape: nested(property), required, read_only })
                    });
                    Self::Object(fields.collect())
                }
                None => Self::Map(nested(&schema["additionalProperties"]).into()),
            },
            _ => Self::Free,
        }
    }

    /// A value that deserialises, to stand in for one that could not be read while the rest is checked.
    pub fn stand_in(&self) -> Value {
        match self {
            Self::Text => json!(""),
            Self::Boolean => json!(false),
            Self::Integer { minimum, .. } => json!(minimum.max(&0)),
            Self::Choice(values) => json!(values.first()),
            Self::List(_) => json!([]),
            Self::Object(fields) => {
                let required = fields.iter().filter(|(_, field)| field.required);
                required.map(|(name, field)| (name.clone(), field.shape.stand_in())).collect()
            }
            Self::Map(_) | Self::Partial(_) => json!({}),
            Self::Free => Value::Null,
        }
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
