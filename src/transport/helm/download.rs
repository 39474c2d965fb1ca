//! Reads an answer into memory, within limits.

use crate::net::{self, FetchError};
use http::HeaderMap;
use kubewright_core::failure::Failure;
use reqwest::Response;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(300);

pub async fn get(http: &net::Client, url: &str, headers: HeaderMap) -> Result<Response, Failure> {
    http.get_with(url, headers).await.map_err(|error| match error {
        FetchError::Denied(denied) => Failure::terminal(format!("{url}: {denied}")),
        other => Failure::retryable(other.to_string()),
    })
}

/// `url` is the one that was asked for, since a redirect's may hold a signature.
pub async fn body(mut response: Response, url: &str, most_mebibytes: usize) -> Result<Vec<u8>, Failure> {
    let answered = format!("{url} answered {}", response.status());
    match response.status().as_u16() {
        200 => {}
        401 | 403 => return Err(Failure::terminal(format!("{answered}: check the name, `username` and `password`"))),
        408 | 429 | 500.. => return Err(Failure::retryable(answered)),
        _ => return Err(Failure::terminal(answered)),
    }
    let reading = async {
        let mut bytes = Vec::new();
        let broke_off = |error| Failure::retryable(format!("{url}: {}", net::root_cause(&error)));
        while let Some(chunk) = response.chunk().await.map_err(broke_off)? {
            bytes.extend(chunk);
            if bytes.len() > most_mebibytes << 20 {
                return Err(Failure::terminal(format!("{url} is larger than {most_mebibytes} MiB")));
            }
        }
        Ok(bytes)
    };
    let late = |_| Err(Failure::retryable(format!("{url} did not arrive in {} s", LIMIT.as_secs())));
    tokio::time::timeout(LIMIT, reading).await.unwrap_or_else(late)
}

pub async fn fetch(
    http: &net::Client,
    url: &str,
    headers: HeaderMap,
    most_mebibytes: usize,
) -> Result<Vec<u8>, Failure> {
    body(get(http, url, headers).await?, url, most_mebibytes).await
}
