//! Host keys, and the pins that they must match.

use russh::keys::{Algorithm, HashAlg, PublicKey, ssh_key::Fingerprint};

/// The `SHA256:` fingerprint of a public key line. A fingerprint is returned as it is.
pub fn fingerprint(host_key: &str) -> Option<String> {
    let parsed = match host_key.trim().trim_end_matches('=').parse::<Fingerprint>() {
        Ok(parsed) => parsed.is_sha256().then_some(parsed)?,
        Err(_) => parse(host_key)?.fingerprint(HashAlg::Sha256),
    };
    Some(parsed.to_string())
}

/// A pin that cannot be read admits no key.
pub(super) fn admits(pin: Option<&str>, shown: &str) -> bool {
    pin.is_none_or(|pin| pin == shown || fingerprint(pin).is_some_and(|pin| Some(pin) == fingerprint(shown)))
}

/// Unknown for a bare fingerprint.
pub(super) fn algorithm(host_key: &str) -> Option<Algorithm> {
    Some(parse(host_key)?.algorithm())
}

/// One RSA key serves under several signature algorithms.
pub(super) fn same_kind(one: &Algorithm, other: &Algorithm) -> bool {
    one == other || matches!((one, other), (Algorithm::Rsa { .. }, Algorithm::Rsa { .. }))
}

fn parse(line: &str) -> Option<PublicKey> {
    let mut words = line.split_whitespace();
    PublicKey::from_openssh(&format!("{} {}", words.next()?, words.next()?)).ok()
}
