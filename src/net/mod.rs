//! Outbound HTTP.

use std::{error::Error, time::Duration};

pub fn client() -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder()
        .user_agent(concat!("kubewright/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(5))
        .read_timeout(Duration::from_secs(30))
        .build()
}

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("{0}")]
    NoAnswer(String),
    #[error("{url} answered {status}")]
    Status { url: String, status: u16 },
    #[error("{0} is larger than expected")]
    TooLarge(String),
}

pub async fn get(client: &reqwest::Client, url: &str) -> Result<reqwest::Response, FetchError> {
    let response = client.get(url).send().await.map_err(|error| no_answer(url, &error))?;
    if !response.status().is_success() {
        return Err(FetchError::Status { url: url.to_owned(), status: response.status().as_u16() });
    }
    Ok(response)
}

/// A small text file, in at most 15 seconds.
pub async fn text(client: &reqwest::Client, url: &str) -> Result<String, FetchError> {
    const MAX_BYTES: usize = 256 * 1024;
    let read = async {
        let (mut response, mut body) = (get(client, url).await?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(|error| no_answer(url, &error))? {
            body.extend(chunk);
            if body.len() > MAX_BYTES {
                return Err(FetchError::TooLarge(url.to_owned()));
            }
        }
        Ok(String::from_utf8_lossy(&body).trim_start_matches('\u{feff}').to_owned())
    };
    let late = |_| Err(FetchError::NoAnswer(format!("{url}: no answer in 15 s")));
    tokio::time::timeout(Duration::from_secs(15), read).await.unwrap_or_else(late)
}

fn no_answer(url: &str, error: &reqwest::Error) -> FetchError {
    FetchError::NoAnswer(format!("{url}: {}", root_cause(error)))
}

/// HTTP clients wrap the one useful sentence in several layers.
pub fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
