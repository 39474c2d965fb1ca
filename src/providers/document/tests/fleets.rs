//! Templates, the specs that are merged onto them, rollouts and charts.

use super::*;
use proptest::{prelude::*, test_runner::RngSeed};

const TEMPLATE: &str = "\
kind: ClusterTemplate
spec:
  distribution: kubeadm
  version: 1.33.4
  ssh: {user: ops, credential: edge}
  files: [{path: /etc/a, content: one, mode: 0600}, {path: /etc/b, content: two}]
  hooks: [{when: afterJoin, run: 'true'}]
  manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: '1', b: '2'}}]
  charts:
    - {name: dns, repository: 'https://charts.example', chart: dns, version: 1.0.0, values: {size: 1, gone: null}}
    - {name: web, repository: 'oci://charts.example/all', chart: web, version: 2.0.0}
  pools: [{name: all, role: controller+worker, template: {labels: {a: b, c: d}}}]
";

fn template() -> Value {
    Document::parse(TEMPLATE.as_bytes()).unwrap().template(None).unwrap()
}

fn merged(spec: &str) -> Result<(Value, Value), Vec<FieldError>> {
    let document = Document::parse(format!("spec:\n  clusterTemplate: {{name: edge}}\n{spec}").as_bytes())?;
    let (manifest, inheritance) = document.written()?.merged(3, &template(), None).map_err(|it| document.locate(it))?;
    Ok((json!(manifest.spec), json!(inheritance.sources)))
}

#[test]
fn the_clusters_own_fields_win_and_lists_merge_by_what_their_entries_are_known_by() {
    let (spec, sources) = merged(
        "  ssh: {user: root}\n  hooks: []\n  files: [{path: /etc/a, content: own}, {path: /etc/b, $patch: delete}]\n  \
         manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: default}, data: {a: null, c: '3'}}]\n  \
         charts: [{name: own, repository: 'https://own.example', chart: own, version: 0.1.0}, {name: dns, values: {size: null}}]\n  \
         pools: [{name: all, hosts: [{address: 192.0.2.1}], template: {labels: {c: null}}}]\n",
    )
    .unwrap();
    assert_eq!(spec["clusterTemplate"], json!({"name": "edge", "revision": 3}));
    assert_eq!(
        (&spec["version"], &spec["ssh"], &spec["hooks"]),
        (&json!("v1.33.4"), &json!({"user": "root", "credential": "edge"}), &Value::Null)
    );
    assert_eq!(spec["files"], json!([{"path": "/etc/a", "content": "own", "mode": "0600"}]));
    assert_eq!(spec["manifests"][0]["data"], json!({"b": "2", "c": "3"}));
    assert_eq!([0, 1, 2].map(|it| spec["charts"][it]["name"].clone()), ["dns", "web", "own"]);
    assert_eq!(spec["charts"][0]["values"], json!({"size": null, "gone": null}));
    assert_eq!(spec["pools"][0]["template"]["labels"], json!({"a": "b"}));
    let asked =
        ["/ssh/user", "/ssh/credential", "/pools/all/role", "/pools/all/hosts", "/charts/web", "/files/~1etc~1b"];
    assert_eq!(
        asked.map(|it| sources[it].clone()),
        ["cluster", "template", "template", "cluster", "template", "cluster"]
    );
}

#[test]
fn a_fault_is_shown_where_it_was_written_or_laid_to_the_template() {
    let hosts = "  pools: [{name: all, hosts: [{address: 192.0.2.1}]}]\n";
    let errors = merged(&format!("{hosts}  charts:\n    - {{name: web, version: latest}}\n")).unwrap_err();
    assert_eq!(places(&errors), [("/spec/charts/0/version", 5, 19)]);
    let errors = merged(&format!("{hosts}  distribution: k3s\n")).unwrap_err();
    assert_eq!(places(&errors), [("/spec/clusterTemplate", 2, 3)]);
    assert!(errors[0].message.starts_with("its /spec/version: "), "{errors:?}");
    assert_eq!(
        places(&merged("  pools: [{role: worker}]\n  sssh: {}\n").unwrap_err()),
        [("/spec/pools/0", 3, 11), ("/spec/sssh", 4, 3)]
    );
}

#[test]
fn a_template_is_refused_only_for_what_no_cluster_could_mend() {
    let read = |spec: &str| Document::parse(format!("spec: {spec}").as_bytes()).unwrap().template(Some("edge"));
    for sound in [
        "{}",
        "{pools: [{name: a}]}",
        "{files: [{path: /a, pools: [own]}]}",
        "{charts: [{name: a, networkPlugin: true}]}",
    ] {
        assert!(read(sound).is_ok(), "{sound}: {:?}", read(sound));
    }
    let faults = [
        ("{distribution: kubeadm, version: banana}", "/spec/version"),
        ("{charts: [{name: a, version: '>1'}]}", "/spec/charts/0/version"),
        ("{charts: [{chart: a}]}", "/spec/charts/0"),
        ("{clusterTemplate: {name: other}}", "/spec/clusterTemplate"),
        ("{pools: [{name: a, $patch: delete}]}", "/spec/pools"),
        ("{paused: often}", "/spec/paused"),
    ];
    for (spec, path) in faults {
        assert_eq!(places(&read(spec).unwrap_err())[0].0, path, "{spec}");
    }
}

#[test]
fn only_a_change_of_meaning_is_a_change_of_a_template() {
    let mut respelt = template();
    respelt["files"].as_array_mut().unwrap().reverse();
    (respelt["version"], respelt["registries"], respelt["proxy"]) = (json!("1.33.4"), json!([]), Value::Null);
    let mut again = Document::of(&json!({"spec": respelt})).template(None).unwrap();
    assert_eq!(merge::changes(&template(), &again), [""; 0]);
    again["charts"].as_array_mut().unwrap().reverse();
    assert_eq!(merge::changes(&template(), &again), ["/charts"]);
}

#[test]
fn a_rollout_has_one_change_and_sound_stages() {
    let read =
        |spec: &str| Document::parse(format!("kind: Rollout\nspec: {{{spec}}}").as_bytes()).unwrap().rollout(None);
    let spec = read("patch: {version: 1.34.3, channel: null}, via: [1.33.4], stages: [{name: a, soak: 1h}]").unwrap();
    assert_eq!(
        (spec.patch, spec.via),
        (Some(json!({"version": "1.34.3", "channel": null})), vec!["v1.33.4".to_owned()])
    );
    let faults = [
        ("stages: [{name: a}]", "/spec"),
        ("operation: reboot, patch: {defaults: 2}, stages: [{name: a}]", "/spec"),
        ("operation: reboot, stages: []", "/spec/stages"),
        ("operation: reboot, stages: [{name: a}, {name: a}]", "/spec/stages/1/name"),
        ("operation: reboot, stages: [{name: a, selector: 'a!=b'}]", "/spec/stages/0/selector"),
        ("operation: reboot, stages: [{name: a, soak: 60}]", "/spec/stages/0/soak"),
        ("operation: reboot, stages: [{name: a, maxConcurrent: 0}]", "/spec/stages/0/maxConcurrent"),
        ("patch: {spec: {defaults: 2}}, stages: [{name: a}]", "/spec/patch/spec"),
        ("patch: {defaults: 2}, via: [v1.33.4, v1.33.5], stages: [{name: a}]", "/spec/via/1"),
    ];
    for (spec, path) in faults {
        assert_eq!(Vec::from_iter(read(spec).unwrap_err().into_iter().map(|it| it.path)), [path], "{spec}");
    }
}

#[test]
fn a_chart_names_one_version_and_no_login_in_the_clear() {
    let with = |field: &str, value: Value| {
        let mut chart =
            json!({"name": "web", "repository": "oci://charts.example/all", "chart": "web", "version": "v1.0.0+a"});
        chart[field] = value;
        lab_with(&[("/spec/charts", json!([chart]))])
    };
    assert_eq!(
        json!(with("values", json!({"a": {"b": null}})).unwrap().spec.charts[0].values),
        json!({"a": {"b": null}})
    );
    let faults = [
        ("version", json!("1.x")),
        ("name", json!("--help")),
        ("chart", json!("../web")),
        ("repository", json!("file:///srv/charts")),
        ("repository", json!("https://ci:hush@charts.example")),
        ("networkPlugin", json!(true)),
        ("timeout", json!("2h")),
    ];
    for (field, value) in faults {
        assert_eq!(only_error(with(field, value)).path, format!("/spec/charts/0/{field}"));
    }
    assert!(with("password", json!("hush")).is_err());
}

#[test]
fn the_examples_of_templates_are_valid() {
    let paths = glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/charts/*.yaml")).unwrap();
    let read = |path| Document::parse(&std::fs::read(path).unwrap()).unwrap().template(None).unwrap();
    let templates: Vec<_> = paths.map(|path| read(path.unwrap())).collect();
    assert_eq!(templates.len(), 4);
    for template in templates {
        let mut manifest = json!(lab());
        manifest["spec"]["clusterTemplate"] = json!({"name": "example"});
        let (manifest, _) = WrittenManifest::of(&manifest).unwrap().merged(1, &template, None).unwrap();
        assert!(!manifest.spec.charts.is_empty());
    }
}

/// A partial spec, from few enough names that two of them meet often.
fn part(with_removals: bool) -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![3 => (0..3).prop_map(Value::from), u32::from(with_removals) => Just(Value::Null)];
    let object =
        |inner: BoxedStrategy<Value>| prop::collection::btree_map("[abc]", inner, 0..3).prop_map(|it| json!(it));
    let tree = leaf.prop_recursive(2, 8, 3, object);
    let pool = (tree.clone(), prop::bool::weighted(if with_removals { 0.2 } else { 0.0 }));
    (object(tree.boxed()), prop::collection::btree_map("[xyz]", pool, 0..3)).prop_map(|(config, pools)| {
        let entry = |(name, (kubelet, is_dropped))| match is_dropped {
            true => json!({"name": name, "$patch": "delete"}),
            false => json!({"name": name, "kubelet": kubelet}),
        };
        json!({"config": config, "pools": Vec::from_iter(pools.into_iter().map(entry))})
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_rewritten_merges_to_the_spec_that_was_asked_for(template in part(false), written in part(true), wish in part(false)) {
        let (before, after) = (merge::merge(&template, &written), merge::merge(&wish, &json!({})));
        let rewritten = merge::rewrite(&template, &written, &before, &after);
        prop_assert_eq!(merge::keyed(&merge::merge(&template, &rewritten)), merge::keyed(&after));
        prop_assert_eq!(merge::rewrite(&template, &written, &before, &before), written);
    }
}

#[test]
fn the_field_decides_the_type_of_an_unquoted_value_in_a_patch() {
    let text = "kind: Rollout\nspec: {patch: {channel: 1.30, oidc: null}, stages: [{name: all}]}";
    let rollout = Document::parse(text.as_bytes()).unwrap().rollout(None).unwrap();
    assert_eq!(rollout.patch, Some(json!({"channel": "1.30", "oidc": null})));
}
