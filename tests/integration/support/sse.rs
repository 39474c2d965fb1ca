//! A reader of server-sent events.

use super::client::Client;
use reqwest::Method;
use serde_json::Value;

pub struct Stream {
    response: reqwest::Response,
    unread: Vec<u8>,
    /// As a browser keeps it.
    pub last_id: Option<String>,
}

impl Stream {
    pub async fn open(client: &Client, path: &str, last_id: Option<&str>) -> Self {
        let request = last_id.iter().fold(client.request(Method::GET, path), |it, id| it.header("last-event-id", *id));
        let response = request.send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), &response.headers()["content-type"]),
            (200, &"text/event-stream".try_into().unwrap())
        );
        Self { response, unread: Vec::new(), last_id: last_id.map(str::to_owned) }
    }

    /// The events that are kept.
    pub async fn history(client: &Client, path: &str) -> Vec<Value> {
        let separator = if path.contains('?') { '&' } else { '?' };
        Self::open(client, &format!("{path}{separator}follow=false"), None).await.rest().await
    }

    /// The next frame's data, which is null if it has only an id. Nothing, once the stream has ended.
    pub async fn frame(&mut self) -> Option<Value> {
        let end = loop {
            match self.unread.windows(2).position(|pair| pair == b"\n\n") {
                Some(end) => break end,
                None => self.unread.extend(self.response.chunk().await.unwrap()?),
            }
        };
        let frame = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
        let field = |name: &str| frame.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        self.last_id = Some(field("id:").expect("every frame has an id").into());
        let event: Value = field("data:").map_or(Value::Null, |data| serde_json::from_str(data).unwrap());
        assert_eq!(event["type"].as_str(), field("event:"));
        Some(event)
    }

    pub async fn next(&mut self) -> Option<Value> {
        loop {
            if let event @ Value::Object(_) = self.frame().await? {
                return Some(event);
            }
        }
    }

    pub async fn rest(&mut self) -> Vec<Value> {
        let mut events = Vec::new();
        while let Some(event) = self.next().await {
            events.push(event);
        }
        events
    }
}

pub fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}
