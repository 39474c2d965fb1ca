//! Exact Kubernetes versions.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Such as `v1.32.3`, or `v1.29.6+k3s2` with a distribution's suffix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
    /// Empty, or starting with `-` or `+`.
    pub suffix: String,
}

#[derive(Debug, thiserror::Error)]
#[error("expected an exact version such as v1.33.4")]
pub struct InvalidVersion;

impl FromStr for Version {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (numbers, suffix) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
        let plain = |c: char| c.is_ascii_alphanumeric() || ".-+".contains(c);
        if suffix.len() == 1 || suffix.len() > 40 || !suffix.chars().all(plain) {
            return Err(InvalidVersion);
        }
        let numbers: Result<Vec<u32>, _> = numbers.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor, patch]) => Ok(Self { major, minor, patch, suffix: suffix.to_owned() }),
            _ => Err(InvalidVersion),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}.{}.{}{}", self.major, self.minor, self.patch, self.suffix)
    }
}

impl TryFrom<String> for Version {
    type Error = InvalidVersion;

    fn try_from(text: String) -> Result<Self, InvalidVersion> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}
