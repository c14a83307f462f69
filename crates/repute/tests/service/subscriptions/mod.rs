//! Lists that are fetched again and again, from a publisher on loopback.

mod operator;
mod protection;
pub(crate) mod publisher;
mod refreshes;

use repute_core::subscription::{Content, Feed, Subscription};
use repute_engine::Shrink;

use self::publisher::Publisher;
use crate::harness::App;

const THREE: &str = "192.0.2.1\n192.0.2.2\n192.0.2.3\n";

/// Subscribes as `feed`, every six hours and with a confidence of 90.
async fn subscribe(app: &App, publisher: &Publisher, content: Content) -> Feed {
    let usual = Subscription::new("feed".parse().unwrap(), publisher.url.parse().unwrap(), content);
    let wanted = Subscription { confidence: 90, ..usual };
    let feed = app.admin().subscribe(&wanted, &Default::default()).await.unwrap();
    app.settle().await;
    feed
}

async fn refresh(app: &App, shrink: Shrink) -> Feed {
    let feed = app.admin().refresh(&"feed".parse().unwrap(), &Default::default(), shrink).await;
    app.settle().await;
    feed.unwrap()
}
