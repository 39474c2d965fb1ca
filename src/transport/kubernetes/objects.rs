//! Keeps objects of any kind applied, by server-side apply.

use super::{Api, ApiError, Patch};
use base64::{Engine, engine::general_purpose::STANDARD};
use kubewright_core::{
    difference::Difference,
    failure::{Effect, Failure},
    observation::ObjectFacts,
    secrets::REDACTED,
    spec::ObjectId,
};
use serde_json::{Value, json};
use std::{collections::HashMap, path::Path};
use tokio::sync::Mutex;

/// Holds `ObjectId::key`, and only on an object that we created. No other is ever deleted.
const MARK: &str = "kubewright.io/manifest";
/// On an object that holds a secret, so that the value stays out of drift also once the spec has dropped it.
const SECRET_MARK: &str = "kubewright.io/holds-secret";
const MAX_DIFFERENCES: usize = 20;
const BOOKKEEPING: [&str; 4] =
    ["/metadata/managedFields", "/metadata/generation", "/metadata/resourceVersion", "/status"];

pub struct Objects<'a> {
    api: &'a Api,
    /// What each group version serves.
    kinds: Mutex<HashMap<String, Value>>,
}

impl<'a> Objects<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, kinds: Mutex::default() }
    }

    /// Absent if the API serves no such kind.
    async fn path(&self, id: &ObjectId) -> Result<Option<String>, ApiError> {
        let root = format!("/{}/{}", if id.api_version.contains('/') { "apis" } else { "api" }, id.api_version);
        let mut kinds = self.kinds.lock().await;
        if !kinds.contains_key(&root) {
            kinds.insert(root.clone(), self.api.find(&root).await?.unwrap_or_default());
        }
        let mut served = kinds[&root]["resources"].as_array().into_iter().flatten();
        Ok(served.find_map(|resource| {
            let plural = resource["name"].as_str().filter(|name| resource["kind"] == id.kind && !name.contains('/'))?;
            let scope =
                if resource["namespaced"] == true { format!("/namespaces/{}", id.namespace) } else { String::new() };
            Some(format!("{root}{scope}/{plural}/{}", id.name))
        }))
    }

    /// A kind that the API does not serve is taken to have namespaces.
    pub async fn is_namespaced(&self, id: &ObjectId) -> Result<bool, ApiError> {
        Ok(self.path(id).await?.is_none_or(|path| path.contains(&format!("/namespaces/{}/", id.namespace))))
    }

    pub async fn live(&self, id: &ObjectId) -> Result<Option<(String, Value)>, ApiError> {
        let Some(path) = self.path(id).await? else { return Ok(None) };
        Ok(self.api.find(&path).await?.map(|live| (path, live)))
    }

    /// With `secret`, differences hold no values.
    pub async fn observe(&self, object: &Value, secret: bool) -> Result<ObjectFacts, ApiError> {
        Ok(self.compare(&ObjectId::of(object), secret, |live| marked(object, Some(live), secret)).await?.0)
    }

    /// Compares the live object with what applying `applied` of it would leave. Also gives that live object.
    pub async fn compare(
        &self,
        id: &ObjectId,
        secret: bool,
        applied: impl Fn(&Value) -> Value,
    ) -> Result<(ObjectFacts, Value), ApiError> {
        const TRIES: usize = 3;
        for _ in 0..TRIES {
            let Some((path, live)) = self.live(id).await? else { return Ok((ObjectFacts::Missing, Value::Null)) };
            let mut differences = Vec::new();
            match self.api.patch(&path, Patch::TryApply, &applied(&live)).await {
                // Someone changed it between the two calls.
                Ok(goal) if goal["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"] => continue,
                Ok(goal) => {
                    Difference::between("", Some(&goal), Some(&live), &mut differences);
                    differences.retain(|it| !BOOKKEEPING.iter().any(|path| Path::new(&it.path).starts_with(path)));
                }
                Err(error) if is_refusal(&error) => {
                    let (desired, actual) = (Some(format!("refused by {error}").into()), Some("present".into()));
                    differences.push(Difference { path: String::new(), desired, actual });
                }
                Err(error) => return Err(error),
            }
            differences.truncate(MAX_DIFFERENCES);
            let values = differences.iter_mut().flat_map(|it| [&mut it.desired, &mut it.actual]).flatten();
            let hidden = secret || id.kind == "Secret" || live["metadata"]["annotations"][SECRET_MARK].is_string();
            values.filter(|_| hidden).for_each(|value| *value = REDACTED.into());
            return Ok((ObjectFacts::Present(differences), live));
        }
        Ok((ObjectFacts::Unknown("it changes too often to be compared".into()), Value::Null))
    }

    pub async fn observe_dropped(&self, id: &ObjectId) -> Result<ObjectFacts, ApiError> {
        let is_left = self.live(id).await?.is_some_and(|(_, live)| is_ours_to_delete(id, &live));
        Ok(if is_left { ObjectFacts::Present(Vec::new()) } else { ObjectFacts::Missing })
    }

    pub async fn apply(&self, object: &Value, secret: bool) -> Effect {
        self.apply_with(&ObjectId::of(object), Patch::Apply, |live| marked(object, live, secret)).await
    }

    /// Without our mark, so it is never deleted.
    pub async fn create_if_missing(&self, object: &Value) -> Effect {
        match self.live(&ObjectId::of(object)).await? {
            Some(_) => Ok(String::new()),
            None => self.apply_with(&ObjectId::of(object), Patch::Apply, |_| object.clone()).await,
        }
    }

    /// Applies what `applied` makes of the live object.
    pub async fn apply_with(&self, id: &ObjectId, kind: Patch, applied: impl Fn(Option<&Value>) -> Value) -> Effect {
        let unserved = || Failure::waiting(format!("the API does not serve {} in {}", id.kind, id.api_version));
        let path = self.path(id).await?.ok_or_else(unserved)?;
        let live = self.api.find(&path).await?;
        match self.api.patch(&path, kind, &applied(live.as_ref())).await {
            Ok(_) => Ok(String::new()),
            // A namespace or an admission webhook may be yet to come.
            Err(error) if error.status == Some(404) || error.message.contains("failed calling webhook") => {
                Err(Failure::waiting(format!("{}: {error}", id.key())))
            }
            Err(error) if is_refusal(&error) => Err(Failure::terminal(error.message)),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn prune(&self, id: &ObjectId) -> Result<(), ApiError> {
        match self.live(id).await?.filter(|(_, live)| is_ours_to_delete(id, live)) {
            Some((path, _)) => self.api.delete(&format!("{path}?propagationPolicy=Background")).await,
            None => Ok(()),
        }
    }
}

fn is_ours_to_delete(id: &ObjectId, live: &Value) -> bool {
    live["metadata"]["annotations"][MARK] == id.key() && live["metadata"]["deletionTimestamp"].is_null()
}

/// The API answers an unknown field, or one of the wrong type, with 500.
fn is_refusal(error: &ApiError) -> bool {
    matches!(error.status, Some(400 | 422)) || error.message.contains("failed to create typed patch object")
}

/// Server-side apply never removes a key that came as `stringData`.
pub fn without_string_data(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(texts) = object["stringData"].as_object().filter(|_| object["kind"] == "Secret") {
        let encode = |value: &Value| value.as_str().map_or(value.clone(), |text| STANDARD.encode(text).into());
        let data: Value = texts.iter().map(|(key, value)| (key, encode(value))).collect();
        json_patch::merge(&mut object, &json!({"stringData": null, "data": data}));
    }
    object
}

fn marked(object: &Value, live: Option<&Value>, secret: bool) -> Value {
    let mut object = without_string_data(object);
    if secret {
        json_patch::merge(&mut object, &json!({"metadata": {"annotations": {SECRET_MARK: "true"}}}));
    }
    if live.is_none_or(|live| live["metadata"]["annotations"][MARK].is_string()) {
        let mark = json!({"metadata": {"annotations": {MARK: ObjectId::of(&object).key()}}});
        json_patch::merge(&mut object, &mark);
    }
    object
}
