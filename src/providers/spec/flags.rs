//! Command-line flags, compared by what they mean.

use crate::distributions::SWITCHES;
use std::collections::BTreeMap;

const SHORT: [(&str, &str); 4] = [("-c", "config"), ("-d", "debug"), ("-e", "env"), ("-l", "logging")];
/// k0s reads these as sets, separated by commas.
const SETS: [&str; 3] = ["labels", "taints", "disable-components"];

/// The values of each flag, by its name without dashes. A switch has the value `true`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flags(pub BTreeMap<String, Vec<String>>);

impl Flags {
    /// Each entry is split as a shell would split it, and nothing in it is expanded.
    pub fn parse(entries: &[String]) -> Result<Self, String> {
        let split = |entry: &String| shlex::split(entry).ok_or_else(|| format!("`{entry}` has an unclosed quote"));
        Self::from_words(entries.iter().map(split).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// From a program's arguments.
    pub fn from_words(words: Vec<String>) -> Result<Self, String> {
        let (mut flags, mut words) = (Self::default(), words.into_iter().peekable());
        // Each is sorted once, however often it is given.
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        while let Some(word) = words.next() {
            let (written, value) = word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
            let short = SHORT.iter().find(|(short, _)| *short == written).map(|(_, name)| *name);
            let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            let name = short.or(written.strip_prefix("--")).filter(is_name);
            let name = name.ok_or_else(|| format!("expected a flag such as `--name=value`, not `{word}`"))?;
            let is_value = |next: &String| match is_switch(name) {
                true => next == "true" || next == "false",
                false => holds_flags(name) || !next.starts_with('-'),
            };
            let value = value.map(str::to_owned).or_else(|| words.next_if(is_value));
            let value = value.unwrap_or_else(|| "true".into());
            match SETS.into_iter().find(|set| *set == name) {
                Some(set) => sets.entry(set).or_default().push(value),
                None => flags.add(name, &value),
            }
        }
        sets.into_iter().for_each(|(name, values)| flags.add(name, &values.join(",")));
        Ok(flags)
    }

    pub fn add(&mut self, name: &str, value: &str) {
        let values = self.0.entry(name.to_owned()).or_default();
        if SETS.contains(&name) {
            let all = values.iter().map(String::as_str).chain([value]).flat_map(|set| set.split(','));
            let mut members: Vec<_> = all.map(str::trim).filter(|member| !member.is_empty()).collect();
            members.sort_unstable();
            members.dedup();
            *values = Vec::from_iter((!members.is_empty()).then(|| members.join(",")));
        } else if name.ends_with("-extra-args") {
            *values = Vec::from_iter(Some(nested(value)).filter(|text| !text.is_empty()));
        } else if is_switch(name) {
            *values = match value.to_ascii_lowercase().as_str() {
                "true" | "t" | "1" => vec!["true".into()],
                "false" | "f" | "0" => Vec::new(),
                _ => vec![value.to_owned()],
            };
        } else {
            values.push(value.to_owned());
        }
        if values.is_empty() {
            self.0.remove(name);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The last one counts.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.last().map(String::as_str)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)?.pop()
    }

    /// One of the flags that k0s passes on to the kubelet.
    pub fn of_kubelet(&self, name: &str) -> Option<&str> {
        self.get("kubelet-extra-args")?.split(' ').find_map(|it| it.strip_prefix(&format!("--{name}=")))
    }

    /// Sets one of the flags that k0s passes on to the kubelet, or removes it.
    pub fn set_of_kubelet(&mut self, name: &str, value: Option<&str>) {
        let (prefix, before) = (format!("--{name}="), self.take("kubelet-extra-args").unwrap_or_default());
        let others = before.split(' ').filter(|it| !it.starts_with(&prefix)).map(str::to_owned);
        let all: Vec<_> = others.chain(value.map(|value| format!("{prefix}{value}"))).collect();
        self.add("kubelet-extra-args", &all.join(" "));
    }

    /// As a program takes them.
    pub fn words(&self) -> Vec<String> {
        self.spelt(str::to_owned)
    }

    /// As `parse` takes them, in the one spelling that each meaning has.
    pub fn entries(&self) -> Vec<String> {
        let is_plain = |value: &str| value.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./:,+@%".contains(c));
        self.spelt(|value| if is_plain(value) { value.into() } else { format!("'{}'", value.replace('\'', r"'\''")) })
    }

    fn spelt(&self, quote: impl Fn(&str) -> String) -> Vec<String> {
        let spell = |name: &str, value: &str| match value {
            "true" if !holds_flags(name) => format!("--{name}"),
            _ => format!("--{name}={}", quote(value)),
        };
        self.0.iter().flat_map(|(name, values)| values.iter().map(|value| spell(name, value))).collect()
    }
}

/// Such a one takes the next word for its value, even if that looks like a flag.
fn holds_flags(name: &str) -> bool {
    name.ends_with("-args") || name.ends_with("-arg")
}

fn is_switch(name: &str) -> bool {
    SWITCHES.split_whitespace().any(|switch| switch == name)
}

/// k0s splits these at spaces, and keeps the last of each name.
fn nested(value: &str) -> String {
    let pairs = value.split_whitespace().map(|word| word.split_once('=').unwrap_or((word, "true")));
    let sorted: BTreeMap<_, _> = pairs.collect();
    sorted.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn parse(entries: &[&str]) -> Result<Flags, String> {
        Flags::parse(&entries.iter().map(|entry| entry.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn spellings_of_one_meaning_are_equal() {
        let plain = ["--debug", "--labels=a=1,b=2", "--profile=big", "--kubelet-extra-args='--a=true --b=2'"];
        let respelt = [
            "--kubelet-extra-args \"--b=2  --a\"",
            "--labels b=2 --labels=\"a=1\"",
            "--single=false",
            "--profile",
            "big",
            "-d=True",
        ];
        assert_eq!(parse(&respelt), parse(&plain));
        assert_ne!(parse(&["--debug=false"]), parse(&["--debug"]));
    }

    #[test]
    fn what_is_no_flag_is_named() {
        assert!(parse(&["--debug yes"]).unwrap_err().contains("`yes`"));
        assert!(parse(&["--labels='a"]).unwrap_err().contains("unclosed"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn flags_come_back_from_their_entries(
            given in prop::collection::vec(("(debug|labels|profile|kubelet-arg|kubelet-extra-args)", "(true|[ -~é]{0,12})"), 0..6),
        ) {
            let mut flags = Flags::default();
            given.iter().for_each(|(name, value)| flags.add(name, value));
            prop_assert_eq!(Flags::parse(&flags.entries()), Ok(flags.clone()));
            prop_assert_eq!(Flags::from_words(flags.words()), Ok(flags));
        }
    }
}
