//! Creating by channel and by version, pinning and unpinning, whatever the channel's server does.

use super::target::Target;
use crate::{
    clusters::site::{Site, started},
    support::{lab::Lab, service::Service},
};
use axum::{
    Router,
    http::{StatusCode, header::LOCATION},
    response::IntoResponse,
    routing::get,
};
use serde_json::{Value, json};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

#[derive(Clone, Debug)]
enum Answer {
    Down,
    /// Later than the service waits, and with a release that it must therefore not take.
    Slow(String),
    /// A page, where a redirect belongs.
    Page,
    Release(String),
}

/// Its answer, and how often it was asked.
type Channel = Arc<Mutex<(Answer, usize)>>;

async fn serve(channel: Channel) -> String {
    let answer = async move || {
        let answer = {
            let mut channel = channel.lock().unwrap();
            channel.1 += 1;
            channel.0.clone()
        };
        if matches!(answer, Answer::Slow(_)) {
            tokio::time::sleep(Duration::from_secs(20)).await;
        }
        match answer {
            Answer::Down => StatusCode::BAD_GATEWAY.into_response(),
            Answer::Page => "stable".into_response(),
            Answer::Slow(version) | Answer::Release(version) => {
                (StatusCode::FOUND, [(LOCATION, format!("http://127.0.0.1:9/releases/tag/{version}"))]).into_response()
            }
        }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/stable", get(answer))).into_future());
    url
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn k3s() {
    makes_the_four_moves("k3s").await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn rke2() {
    makes_the_four_moves("rke2").await;
}

async fn makes_the_four_moves(name: &'static str) {
    let lab = Lab::up(1);
    let (target, channel) = (Target::choose(&lab, name), Channel::new(Mutex::new((Answer::Down, 0))));
    let url = serve(channel.clone()).await;
    let service = Service::start_with(&[&format!("--{name}-channel-url"), &url, "--observe-interval", "0s"]).await;
    let site = Site::new(&lab, &service).await;
    let answer = |answer: &Answer| *channel.lock().unwrap() = (answer.clone(), 0);
    let was_asked = || channel.lock().unwrap().1 > 0;
    let running = async || site.read().await["status"]["version"].as_str().unwrap().to_owned();
    let mut pinned = target.manifest(&lab, &[("all", "controller+worker", &[1])]);
    pinned["spec"]["channel"] = "stable".into();
    let mut following = pinned.clone();
    following["spec"]["version"] = Value::Null;
    let (current, older) =
        (Answer::Release(target.old.clone()), Answer::Release(target.old.replace("1.32.3", "1.29.6")));
    let faults = [Answer::Down, Answer::Slow(target.new.clone()), Answer::Page, older.clone()];

    // Create by channel. The mirror has no such old release.
    for (fault, code) in
        faults.iter().zip(["channelUnavailable", "channelUnavailable", "channelUnavailable", "stepFailed"])
    {
        answer(fault);
        assert_eq!(site.failed(&site.submit(&following).await).await.0, code, "{fault:?}");
        lab.ssh(1, "test ! -e /var/lib/kubewright");
    }
    site.delete().await;

    // Create by version.
    for state in faults.iter().chain([&Answer::Release(target.new.clone())]) {
        answer(state);
        site.apply(&pinned).await;
        assert_eq!((running().await, was_asked()), (target.old.clone(), false), "{state:?}");
        site.delete().await;
    }

    answer(&current);
    site.apply(&following).await;
    assert_eq!((running().await, was_asked()), (target.old.clone(), true));

    // Pin, and unpin.
    for state in faults.iter().chain([&current]) {
        answer(state);
        assert_eq!((started(&site.apply(&pinned).await), was_asked()), (vec![], false), "{state:?}");
        assert_eq!((started(&site.apply(&following).await), was_asked()), (vec![], true), "{state:?}");
        let status = site.read().await["status"].take();
        let is_older = matches!((state, &older), (Answer::Release(given), Answer::Release(older)) if given == older);
        assert_eq!(
            json!([status["version"], status["channel"]["state"]]),
            json!([target.old, if is_older { "refused" } else { "current" }])
        );
    }
    answer(&Answer::Release(target.new.replace('+', "%2B")));
    site.apply(&pinned).await;
    assert_eq!(running().await, target.old);
    site.apply(&following).await;
    assert_eq!(running().await, target.new);
}
