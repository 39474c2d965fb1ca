//! Reads templates, and the manifests of the clusters that use them.

use super::{
    Document, Faults, Node,
    conform::{conform, conform_partial},
    merge::{self, DIRECTIVE, KEYED},
    rules, schema,
};
use crate::spec::{Manifest, TEMPLATE_KIND};
use kubewright_core::api::{
    problem::FieldError,
    template::{Inheritance, TemplateReference},
};
use serde_json::{Value, json};

/// The fields whose rules hold whatever a cluster adds. `*` is any entry of a list.
const JUDGED_ALONE: [&str; 14] = [
    "version",
    "channel",
    "defaults",
    "timeouts",
    "upgrade",
    "backup",
    "artifacts",
    "charts",
    "manifests",
    "files/*/path",
    "files/*/mode",
    "files/*/owner",
    "pools/*/name",
    "pools/*/template",
];

/// A cluster's manifest that names a template. Its values have the right types, and it may lack any.
#[derive(Clone)]
pub struct WrittenManifest {
    pub template: TemplateReference,
    manifest: Value,
}

impl Document {
    pub fn names_template(&self) -> bool {
        self.root.at(&["spec", "clusterTemplate"]).is_some_and(|it| !it.is_empty())
    }

    /// Whether it is what a read gave, whose `spec` is the merged one.
    pub fn is_merged(&self) -> bool {
        self.root.at(&["writtenSpec"]).is_some_and(|it| !it.is_null())
    }

    pub fn written(&self) -> Result<WrittenManifest, Vec<FieldError>> {
        WrittenManifest::read(&self.root, self.faults.clone())
    }

    /// `base` with the document applied as a merge patch. Absent if that leaves it without a template.
    pub fn patch_written(&self, base: &Value) -> Option<Result<WrittenManifest, Vec<FieldError>>> {
        let patched = Self { root: self.root.merged_onto(Some(&base.into())), faults: self.faults.clone() };
        patched.names_template().then(|| patched.written())
    }

    /// The spec of a template, whose name is `name` if that is given.
    pub fn template(&self, name: Option<&str>) -> Result<Value, Vec<FieldError>> {
        let mut faults = self.faults.clone();
        let mut template = conform(&self.root, &schema::TEMPLATE, &mut faults);
        rules::check_heading(&template, TEMPLATE_KIND, name, &mut faults);
        let spec = template["spec"].take();
        check_keys(&spec, &mut faults);
        if !spec["clusterTemplate"].is_null() {
            faults.add("/spec/clusterTemplate", "a template cannot use another");
        }
        if !faults.is_empty() {
            return Err(faults.into_errors(&self.root));
        }
        if let Some(list) = KEYED
            .iter()
            .find(|list| spec[list].as_array().is_some_and(|all| all.iter().any(|it| it[DIRECTIVE].is_string())))
        {
            return Err(self.locate(vec![FieldError::new(
                format!("/spec/{list}"),
                "only a cluster can drop an entry with `$patch`",
            )]));
        }
        let errors = faults_of_its_own(&spec);
        if errors.is_empty() { Ok(normalised(&spec)) } else { Err(self.locate(errors)) }
    }
}

/// What would be wrong with every cluster that took these values.
fn faults_of_its_own(spec: &Value) -> Vec<FieldError> {
    let merged = merge::merge(spec, &json!({}));
    let errors = super::read(&Node::from(&json!({"spec": merged})), Faults::default(), None).err().unwrap_or_default();
    let own = |error: FieldError| {
        let path = merge::pointer_in(spec, &merged, error.path.strip_prefix("/spec")?)?;
        let is_within = |field: &&str| {
            field.split('/').zip(path.split('/').skip(1).chain([""; 2])).all(|(a, b)| a == "*" || a == b)
        };
        let is_own = spec.pointer(&path).is_some_and(|value| !value.is_object() && !value.is_null());
        let is_alone = JUDGED_ALONE.iter().any(is_within) && !path.ends_with("/networkPlugin");
        (is_own && is_alone).then(|| FieldError::new(format!("/spec{path}"), error.message))
    };
    errors.into_iter().filter_map(own).collect()
}

/// Without nulls and empty fields, which give a cluster nothing, and with one spelling of a version.
fn normalised(spec: &Value) -> Value {
    let mut spec = merge::merge(spec, &json!({}));
    let is_empty =
        |name: &str, value: &Value| *value == json!([]) || *value == "" || (*value == json!({}) && name != "audit");
    spec.as_object_mut().into_iter().for_each(|fields| fields.retain(|name, value| !is_empty(name, value)));
    for field in ["version", "channel"] {
        if let Some(bare) = spec[field].as_str().filter(|text| text.starts_with(|c: char| c.is_ascii_digit())) {
            spec[field] = format!("v{bare}").into();
        }
    }
    spec
}

fn check_keys(spec: &Value, faults: &mut Faults) {
    for list in KEYED {
        let entries = spec[list].as_array().into_iter().flatten().enumerate();
        for (index, _) in entries.filter(|(_, entry)| merge::key_of(list, entry).is_none()) {
            let key = match list {
                "files" => "`path`",
                "manifests" => "`apiVersion`, `kind` and `metadata.name`",
                _ => "`name`",
            };
            faults.add(&format!("/spec/{list}/{index}"), format!("needs {key}, by which it is merged"));
        }
    }
}

impl WrittenManifest {
    /// From values that are stored, or that have been checked.
    pub fn of(manifest: &Value) -> Result<Self, Vec<FieldError>> {
        Self::read(&manifest.into(), Faults::default())
    }

    fn read(root: &Node, mut faults: Faults) -> Result<Self, Vec<FieldError>> {
        let mut manifest = conform_partial(root, &schema::MANIFEST, &mut faults);
        check_keys(&manifest["spec"], &mut faults);
        rules::check_heading(&manifest, crate::spec::KIND, None, &mut faults);
        let name = manifest["spec"]["clusterTemplate"]["name"].as_str().unwrap_or_default().to_owned();
        faults.check("/spec/clusterTemplate/name", rules::check_name(&name));
        if !faults.is_empty() {
            return Err(faults.into_errors(root));
        }
        let revision = manifest["spec"]["clusterTemplate"]["revision"].as_u64().and_then(|it| it.try_into().ok());
        manifest["spec"]["clusterTemplate"] = json!({"name": name});
        Ok(Self { template: TemplateReference { name, revision }, manifest })
    }

    pub fn as_json(&self) -> &Value {
        &self.manifest
    }

    /// With this revision of its template, validated and normalised.
    pub fn merged(
        &self,
        revision: u32,
        template: &Value,
        stored: Option<&Manifest>,
    ) -> Result<(Manifest, Inheritance), Vec<FieldError>> {
        let (written, mut manifest) = (&self.manifest["spec"], self.manifest.clone());
        manifest["spec"] = merge::merge(template, written);
        manifest["spec"]["clusterTemplate"]["revision"] = revision.into();
        super::check_size(manifest.to_string().len())?;
        let manifest = super::read(&Node::from(&manifest), Faults::default(), stored)
            .map_err(|errors| self.attribute(template, errors))?;
        Ok((manifest, Inheritance { written_spec: written.clone(), sources: merge::sources(template, written) }))
    }

    /// Points errors in the merged manifest at what the cluster has written, or else at its template.
    pub fn attribute(&self, template: &Value, errors: Vec<FieldError>) -> Vec<FieldError> {
        let (written, merged) = (&self.manifest["spec"], merge::merge(template, &self.manifest["spec"]));
        let attribute = |error: FieldError| {
            let Some(pointer) = error.path.strip_prefix("/spec") else { return error };
            let [own, inherited] = [written, template].map(|spec| merge::pointer_in(spec, &merged, pointer));
            let has = |spec: &Value, path: &String| spec.pointer(path).is_some();
            match (own, inherited) {
                (Some(own), inherited)
                    if has(written, &own) || inherited.as_ref().is_none_or(|it| !has(template, it)) =>
                {
                    FieldError::new(format!("/spec{own}"), error.message)
                }
                (_, Some(inherited)) => {
                    FieldError::new("/spec/clusterTemplate", format!("its /spec{inherited}: {}", error.message))
                }
                (_, None) => error,
            }
        };
        errors.into_iter().map(attribute).collect()
    }
}
