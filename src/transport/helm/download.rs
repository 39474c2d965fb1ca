//! Reads an answer into memory, within limits.

use crate::net::{self, FetchError};
use http::HeaderMap;
use kubewright_core::failure::Failure;
use reqwest::Response;
use std::{net::IpAddr, time::Duration};

const LIMIT: Duration = Duration::from_secs(300);

/// Requests of which each follows from the answer before. None gives an answer from a less public address than the first.
pub struct Download<'a> {
    http: &'a net::Client,
    first_server: Option<IpAddr>,
}

impl<'a> Download<'a> {
    pub fn new(http: &'a net::Client) -> Self {
        Self { http, first_server: None }
    }

    pub async fn get(&mut self, url: &str, headers: HeaderMap) -> Result<Response, Failure> {
        self.http.get_with(url, headers, &mut self.first_server).await.map_err(|error| match error {
            FetchError::Denied(denied) => Failure::terminal(format!("{url}: {denied}")),
            other => Failure::retryable(other.to_string()),
        })
    }

    pub async fn fetch(&mut self, url: &str, headers: HeaderMap, most_mebibytes: usize) -> Result<Vec<u8>, Failure> {
        body(self.get(url, headers).await?, url, most_mebibytes).await
    }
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
