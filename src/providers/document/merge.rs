//! Merges a cluster's spec as it was written onto its template's. Both are JSON of the right types, and may be partial.

use kubewright_core::{api::problem::pointer_segment, difference::Difference, spec::ObjectId};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The lists of a spec whose entries merge one by one. Any other list is replaced.
pub const KEYED: [&str; 4] = ["pools", "charts", "files", "manifests"];
/// With the value `delete`, as in a strategic merge patch, it drops the template's entry.
pub const DIRECTIVE: &str = "$patch";

/// Absent for an entry that lacks what it is known by.
pub fn key_of(list: &str, entry: &Value) -> Option<String> {
    match list {
        "manifests" => [&entry["apiVersion"], &entry["kind"], &entry["metadata"]["name"]]
            .iter()
            .all(|part| part.is_string())
            .then(|| ObjectId::of(entry).key()),
        _ => entry[if list == "files" { "path" } else { "name" }].as_str().map(str::to_owned),
    }
}

/// Several files can have one path, each for other pools.
type Groups<'a> = Vec<(String, Vec<&'a Value>)>;

/// In the order of each key's first entry.
fn groups<'a>(spec: &'a Value, list: &str) -> Groups<'a> {
    let (mut groups, mut positions) = (Groups::new(), BTreeMap::new());
    for entry in spec[list].as_array().into_iter().flatten() {
        let key = key_of(list, entry).unwrap_or_default();
        let position = *positions.entry(key.clone()).or_insert(groups.len());
        groups.extend((position == groups.len()).then(|| (key, Vec::new())));
        groups[position].1.push(entry);
    }
    groups
}

fn by_key<'a>(spec: &'a Value, list: &str) -> BTreeMap<String, Vec<&'a Value>> {
    groups(spec, list).into_iter().collect()
}

/// The cluster's values win, and its nulls take the template's away.
pub fn merge(template: &Value, written: &Value) -> Value {
    let mut merged = overlay(template, written, false);
    for list in KEYED.into_iter().filter(|list| written.get(list).is_none_or(Value::is_array)) {
        let (inherited, own) = (by_key(template, list), by_key(written, list));
        let added = groups(written, list).into_iter().filter(|(key, _)| !inherited.contains_key(key));
        let mut entries = Vec::new();
        for (key, _) in groups(template, list).into_iter().chain(added) {
            let (base, own) = (inherited.get(&key).map_or(&[][..], Vec::as_slice), own.get(&key));
            let (base, own) = match (base, own.map(Vec::as_slice)) {
                ([one], Some(own @ [_])) => (*one, own),
                (all, None) => (&Value::Null, all),
                (_, Some(own)) => (&Value::Null, own),
            };
            entries.extend(
                own.iter().filter(|it| it[DIRECTIVE] != "delete").map(|entry| overlay_entry(list, base, entry)),
            );
        }
        merged[list] = entries.into();
    }
    merged
}

fn overlay_entry(list: &str, base: &Value, own: &Value) -> Value {
    let mut entry = overlay(base, own, false);
    // Helm takes a null among the values as an order to drop the chart's default.
    if list == "charts" && entry["values"].is_object() {
        entry["values"] = overlay(&base["values"], own.get("values").unwrap_or(&json!({})), true);
    }
    entry
}

fn overlay(base: &Value, own: &Value, keeps_nulls: bool) -> Value {
    let Some(fields) = own.as_object() else { return own.clone() };
    let inherited = base.as_object().into_iter().flatten().filter(|(key, _)| !fields.contains_key(*key));
    let inherited = inherited.map(|(key, value)| (key, overlay(&Value::Null, value, keeps_nulls)));
    let own = fields.iter().map(|(key, value)| (key, overlay(&base[key], value, keeps_nulls)));
    inherited.chain(own).filter(|(_, value)| keeps_nulls || !value.is_null()).collect()
}

/// What has to be written for the merged spec to go from `before` to `after`. All else is inherited as it was.
pub fn rewrite(template: &Value, written: &Value, before: &Value, after: &Value) -> Value {
    let mut rewritten = rewrite_value(Some(template), Some(written), Some(before), Some(after)).unwrap_or(json!({}));
    for list in KEYED.into_iter().filter(|list| before[list] != after[list]) {
        let [inherited, own, was, is] = [template, written, before, after].map(|spec| by_key(spec, list));
        let is_cleared = written.get(list).is_some_and(Value::is_null);
        let mut keys = Vec::from_iter(groups(after, list).into_iter().map(|(key, _)| key));
        keys.extend(BTreeSet::from_iter(inherited.keys().filter(|key| !is.contains_key(*key)).cloned()));
        let mut entries = Vec::new();
        for key in keys {
            match [&inherited, &own, &was, &is].map(|all| all.get(&key).map_or(&[][..], Vec::as_slice)) {
                [[first, ..], _, _, []] => entries.push(with_identity(list, first, json!({DIRECTIVE: "delete"}))),
                [_, own, was, is] if was == is && !is_cleared => entries.extend(own.iter().copied().cloned()),
                [[base], own @ ([] | [_]), was @ ([] | [_]), [is]] => {
                    let (own, was) =
                        if was.is_empty() || is_cleared { (None, base) } else { (own.first().copied(), &was[0]) };
                    let entry = rewrite_value(Some(base), own, Some(was), Some(is)).unwrap_or(json!({}));
                    entries.push(with_identity(list, is, entry));
                }
                [.., is] => entries.extend(is.iter().copied().cloned()),
            }
        }
        rewritten[list] = entries.into();
    }
    rewritten
}

fn rewrite_value(
    template: Option<&Value>,
    written: Option<&Value>,
    before: Option<&Value>,
    after: Option<&Value>,
) -> Option<Value> {
    let after = match after {
        _ if before == after => return written.cloned(),
        None => return template.map(|_| Value::Null),
        Some(Value::Object(after)) => after,
        Some(other) => return Some(other.clone()),
    };
    // Where the merged spec had nothing, an object brings all the template's fields back.
    let (written, before) = if before.is_some_and(Value::is_object) { (written, before) } else { (None, template) };
    let known = [written, before].into_iter().filter_map(|it| it?.as_object()).flat_map(Map::keys);
    let field = |key: &String| {
        let [template, written, before] = [template, written, before].map(|it| it?.get(key));
        Some((key.clone(), rewrite_value(template, written, before, after.get(key))?))
    };
    Some(BTreeSet::from_iter(known.chain(after.keys())).into_iter().filter_map(field).collect())
}

fn with_identity(list: &str, of: &Value, mut entry: Value) -> Value {
    let identity = match list {
        "manifests" => json!({"apiVersion": of["apiVersion"], "kind": of["kind"],
            "metadata": {"name": of["metadata"]["name"], "namespace": of["metadata"]["namespace"]}}),
        "files" => json!({"path": of["path"]}),
        _ => json!({"name": of["name"]}),
    };
    json_patch::merge(&mut entry, &identity);
    entry
}

/// The spec with each of its `KEYED` lists as an object, so that a pointer names an entry whatever its position.
pub fn keyed(spec: &Value) -> Value {
    let mut keyed = spec.clone();
    for list in KEYED.into_iter().filter(|list| spec[list].is_array()) {
        let entry =
            |(key, all): (String, Vec<&Value>)| (key, if let [only] = all[..] { only.clone() } else { json!(all) });
        keyed[list] = groups(spec, list).into_iter().map(entry).collect();
    }
    keyed
}

/// Where two specs differ, as pointers into `keyed`.
pub fn changes(before: &Value, after: &Value) -> Vec<String> {
    let mut found = Vec::new();
    Difference::between("", Some(&keyed(after)), Some(&keyed(before)), &mut found);
    let order = |spec| Vec::from_iter(groups(spec, "charts").into_iter().map(|(key, _)| key));
    let is_reordered = found.iter().all(|it| !it.path.starts_with("/charts")) && order(before) != order(after);
    found.into_iter().map(|it| it.path).chain(is_reordered.then(|| "/charts".into())).collect()
}

/// Who gives each value, by the shortest pointers into `keyed` below which all values have one source.
pub fn sources(template: &Value, written: &Value) -> BTreeMap<String, String> {
    fn visit(path: &str, template: Option<&Value>, written: Option<&Value>, found: &mut BTreeMap<String, String>) {
        match (template, written) {
            (Some(Value::Object(inherited)), Some(Value::Object(own))) if !own.contains_key(DIRECTIVE) => {
                for key in BTreeSet::from_iter(inherited.keys().chain(own.keys())) {
                    visit(&format!("{path}/{}", pointer_segment(key)), inherited.get(key), own.get(key), found);
                }
            }
            (_, own) => drop(found.insert(path.into(), if own.is_some() { "cluster" } else { "template" }.into())),
        }
    }
    let mut found = BTreeMap::new();
    visit("", Some(&keyed(template)), Some(&keyed(written)), &mut found);
    found
}

/// Where in `spec` the value stands that `merged` has at `pointer`, if `spec` has that entry of a list.
pub fn pointer_in(spec: &Value, merged: &Value, pointer: &str) -> Option<String> {
    let ["", list, index, rest @ ..] = &pointer.splitn(4, '/').collect::<Vec<_>>()[..] else {
        return Some(pointer.into());
    };
    let Some(index) = index.parse::<usize>().ok().filter(|_| KEYED.contains(list)) else { return Some(pointer.into()) };
    let key = key_of(list, merged[list].get(index)?);
    let namesakes = |spec: &Value| {
        let entries = spec[list].as_array().into_iter().flatten().enumerate();
        Vec::from_iter(entries.filter(|(_, entry)| key_of(list, entry) == key).map(|(position, _)| position))
    };
    let position = *namesakes(spec).get(namesakes(merged).iter().position(|it| *it == index)?)?;
    Some(rest.iter().fold(format!("/{list}/{position}"), |path, rest| format!("{path}/{rest}")))
}
