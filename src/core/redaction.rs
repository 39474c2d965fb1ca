//! Takes secrets out of text that we did not write, such as logs, and out of a spec that is to be shown to others.

use super::{
    secrets,
    secrets::{REDACTED, Secrets, names_a_secret},
    spec::scalar_text,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use regex::{Captures, Regex};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// What is a secret by its form. The first group, if any, stays.
static FORMS: LazyLock<[Regex; 9]> = LazyLock::new(|| {
    [
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\z)",
        // A key whose first line has been cut off, and any PEM block in base64.
        r"(?s:\A.*?)-----END [A-Z ]*PRIVATE KEY-----|LS0tLS1CRUdJTi[A-Za-z0-9+/=]+",
        // The distributions' join tokens, and those of service accounts.
        r#"K10[0-9a-f]{64}::[^ \n"'\\]+|H4sIA[A-Za-z0-9+/=]{40,}|eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*"#,
        r"((?-u:\b)[a-z0-9]{6}\.)[a-z0-9]{16}(?-u:\b)",
        r#"(://)[^/ \n"'@]+(?:@)"#,
        r#"((?i-u:authorization)\\?["']?: ?\[?\\?["']?(?:(?i-u:bearer|basic|token|apikey) )?)[^ \n"'\\\[][^\n"'\\]*"#,
        r#"(--(?:[a-z0-9]+-)*(?:password|secret|token) )[^ \n"'\\-][^ \n"'\\]*"#,
        r"((?-u:\b)(?:Bearer|Basic) )[A-Za-z0-9._~+/=-]{12,}",
        r#"((?i-u:passw(?:or)?d|secret|token|api[_-]?key|access[_-]?key)\\?["']?(?:=|:[ ]?)\\?["'])[^"'\\\n]+|((?i-u:passw(?:or)?d|secret|token|api[_-]?key|access[_-]?key)=)[^ \n"'\\&]+"#,
    ]
    .map(|form| Regex::new(form).expect("the pattern is valid"))
});

/// Comes after the known secrets, of which it could otherwise leave a part.
pub fn by_form(text: &str) -> String {
    let keep_lead = |found: &Captures| {
        let lead = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        format!("{lead}{REDACTED}{}", if lead == "://" { "@" } else { "" })
    };
    FORMS.iter().fold(text.to_owned(), |text, form| form.replace_all(&text, keep_lead).into_owned())
}

pub struct Redaction {
    known: Secrets,
    /// Without the text of files, hooks, manifests and charts' values, and without values that are named like secrets.
    pub spec: Value,
}

impl Redaction {
    /// `keys` are the cluster's own.
    pub fn new(spec: &impl serde::Serialize, secrets: &Secrets, keys: impl IntoIterator<Item = String>) -> Self {
        let (mut shown, mut found) = (json!(spec), Vec::from_iter(keys));
        for object in items(&mut shown, "manifests").filter(|object| object["kind"] == "Secret") {
            let values = ["data", "stringData"].into_iter().filter_map(|field| object[field].as_object());
            for text in values.flat_map(|it| it.values().filter_map(scalar_text)) {
                found.extend(STANDARD.decode(&text).ok().and_then(|bytes| String::from_utf8(bytes).ok()));
                found.push(text);
            }
        }
        take_secrets(&mut shown, false, &mut found);
        for object in items(&mut shown, "manifests") {
            let metadata = json!({"name": object["metadata"]["name"], "namespace": object["metadata"]["namespace"]});
            *object = json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata});
        }
        items(&mut shown, "charts").for_each(|chart| chart["values"] = REDACTED.into());
        items(&mut shown, "files").for_each(|file| file["content"] = REDACTED.into());
        for hook in items(&mut shown, "hooks") {
            (hook["run"], hook["env"]) = (REDACTED.into(), Value::Null);
        }
        let mut known = secrets.clone();
        // No credential can have this name.
        known.0.insert(" ".into(), found.into_iter().zip(0..).map(|(it, n)| (n.to_string(), it.into())).collect());
        Self { known, spec: shown }
    }

    pub fn text(&self, text: String) -> String {
        by_form(&self.known.redact(text))
    }

    pub fn json(&self, mut value: Value) -> String {
        let mut texts = Vec::new();
        collect(&mut value, &mut texts);
        // At once, since each pass costs as much as there are secrets.
        let joined = texts.iter().map(|text| text.replace('\0', "")).collect::<Vec<_>>().join("\0");
        texts.into_iter().zip(self.known.redact(joined).split('\0')).for_each(|(text, it)| *text = by_form(it));
        format!("{value:#}\n")
    }
}

fn items<'a>(spec: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    spec.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten()
}

fn collect<'a>(value: &'a mut Value, texts: &mut Vec<&'a mut String>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|it| collect(it, texts)),
        Value::Object(fields) => fields.values_mut().for_each(|it| collect(it, texts)),
        _ => {}
    }
}

/// Whether a field, a flag or a variable holds a secret, and does not merely say where one is.
fn holds_a_secret(name: &str) -> bool {
    let name = name.trim_start_matches('-').to_ascii_lowercase();
    let ends = ["credential", "hostkey", "topologykey", "name", "ref", "pullsecrets", "file", "path", "dir", "config"];
    let points = name == "key" || name.starts_with("authorization") || ends.iter().any(|end| name.ends_with(end));
    names_a_secret(&name) && !points
}

/// What follows such a name in a flag, or in a line of settings.
fn named_value(line: &str) -> Option<&str> {
    let (name, value) = line.trim_start_matches([' ', '\t', '-']).split_once(['=', ':', ' '])?;
    holds_a_secret(name.trim_matches('"')).then(|| value.trim_matches([' ', '=', '"', '\'', ',', '\r']))
}

/// Replaces each value that is named like a secret: a field, a `name` with its `value`, or a flag.
fn take_secrets(value: &mut Value, is_secret: bool, found: &mut Vec<String>) {
    let is_telling = |secret: &&str| !["true", "false", ""].contains(secret) && !secrets::occur_in(secret);
    match value {
        Value::Object(fields) => {
            let is_secret_pair = fields.get("name").and_then(Value::as_str).is_some_and(holds_a_secret);
            for (name, field) in fields {
                take_secrets(field, is_secret || holds_a_secret(name) || (is_secret_pair && name == "value"), found);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| take_secrets(item, is_secret, found)),
        // A whole document, such as a chart's values, may hold one anywhere.
        Value::String(text) if text.contains('\n') && !is_secret => {
            found.extend(text.lines().filter_map(named_value).filter(is_telling).map(Into::into));
            *text = REDACTED.into();
        }
        other => {
            let text = scalar_text(other).unwrap_or_default();
            let secret = if is_secret { Some(text.as_str()) } else { named_value(&text) };
            if let Some(secret) = secret.filter(is_telling) {
                *other = text.replace(secret, REDACTED).into();
                found.push(secret.into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_their_form_and_other_words_stay() {
        let k3s = format!("K10{}::server:hush", "a".repeat(64));
        for (text, expected) in [
            ("a\n-----BEGIN EC PRIVATE KEY-----\nhush\n-----END EC PRIVATE KEY-----\nb", "a\n[redacted]\nb"),
            ("a -----BEGIN PRIVATE KEY-----\nhush", "a [redacted]"),
            ("hush\n-----END RSA PRIVATE KEY-----\nb", "[redacted]\nb"),
            ("client-key-data: LS0tLS1CRUdJTiBSU0E=", "client-key-data: [redacted]"),
            (&format!("joins with {k3s} now"), "joins with [redacted] now"),
            ("abcdef.0123456789abcdef is not valid", "abcdef.[redacted] is not valid"),
            ("sent eyJhbGc.eyJzdWI.c2ln", "sent [redacted]"),
            ("via http://user:hush@proxy.example:3128/", "via http://[redacted]@proxy.example:3128/"),
            ("authorization: token hush\na", "authorization: token [redacted]\na"),
            (r#"{"Authorization":["Digest a hush"],"b":1}"#, r#"{"Authorization":["[redacted]"],"b":1}"#),
            ("login --db-password hush --token --v 2", "login --db-password [redacted] --token --v 2"),
            ("Authorization: Bearer 0123456789abcdef", "Authorization: Bearer [redacted]"),
            (
                "--etcd-s3-secret=hush --v=2 ?access_token=hush&a",
                "--etcd-s3-secret=[redacted] --v=2 ?access_token=[redacted]&a",
            ),
            (r#"{"password":"hush hush","user":"a"}"#, r#"{"password":"[redacted]","user":"a"}"#),
        ] {
            assert_eq!(by_form(text), expected);
        }
        let plain = "E0102 07:00:00 kubelet.go:9] failed to fetch token: pod https://10.0.0.1:6443/a@b not found";
        assert_eq!(by_form(plain), plain);
    }

    #[test]
    fn what_a_spec_spells_out_leaves_the_spec_and_the_logs() {
        let spec = json!({"distribution": "k3s", "ssh": {"credential": "login"},
            "config": {"etcd-s3-secret-key": "/first-hush", "passwords": {"a": 918273},
                "values": "replicas: 2\n  adminPassword: 'ninth-hush'", "kube-apiserver-arg": ["oidc-client-secret=second-hush", "v=2"],
                "extraArgs": [{"name": "token", "value": "third-hush"}, {"name": "token-auth-file", "value": "/etc/t"}]},
            "files": [{"path": "/etc/a", "content": "only-in-a-file"}],
            "hooks": [{"when": "beforeJoin", "run": "only-in-a-hook", "env": {"DB_PASSWORD": "fourth-hush"}}],
            "manifests": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"a": "fifth-hush"},
                "data": {"b": STANDARD.encode("eighth-hush")}}],
            "pools": [{"name": "apps", "role": "worker", "installFlags": ["--agent-token sixth-hush"]}]});
        let redaction = Redaction::new(&spec, &Secrets::default(), ["seventh-hush".into()]);
        let shown = redaction.json(redaction.spec.clone());
        assert!(!shown.contains("hush") && !shown.contains("only-in") && !shown.contains("918273"), "{shown}");
        for kept in ["login", "v=2", "/etc/t", "/etc/a", "\"db\"", "--agent-token [redacted]"] {
            assert!(shown.contains(kept), "{kept}: {shown}");
        }
        let log =
            "/first-hush second-hush third-hush fourth-hush fifth-hush sixth-hush seventh-hush eighth-hush ninth-hush";
        assert_eq!(redaction.text(log.into()), [REDACTED; 9].join(" "));
        assert!(!redaction.json(json!({"a": [log, "b"]})).contains("hush"));
    }
}
