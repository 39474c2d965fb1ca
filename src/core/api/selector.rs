//! Chooses clusters by their labels.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, str::FromStr};

/// This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabelSelector {
    pub labels: BTreeMap<String, String>,
    /// Labels that must be present, with any value.
    pub keys: Vec<String>,
}

impl LabelSelector {
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.keys.iter().all(|key| labels.contains_key(key))
    }
}

impl FromStr for LabelSelector {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut selector = Self::default();
        let plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        for term in text.split(',').map(str::trim).filter(|term| !term.is_empty()) {
            match term.split_once('=') {
                None if plain(term) => selector.keys.push(term.into()),
                Some((key, value)) if !key.is_empty() && plain(key) && plain(value) => {
                    if selector.labels.insert(key.into(), value.into()).is_some_and(|earlier| earlier != value) {
                        return Err("gives one key two values");
                    }
                }
                _ => return Err("takes only `key=value` and `key` terms, joined by commas"),
            }
        }
        Ok(selector)
    }
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.labels.iter().map(|(key, value)| format!("{key}={value}"));
        f.write_str(&pairs.chain(self.keys.iter().cloned()).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_selector_is_read_back_as_it_is_printed(text in "( ?[ab./]{1,2}(=[ab]?)? ?,){0,5}") {
            if let Ok(selector) = text.parse::<LabelSelector>() {
                prop_assert_eq!(selector.to_string().parse(), Ok(selector));
            }
        }
    }
}
