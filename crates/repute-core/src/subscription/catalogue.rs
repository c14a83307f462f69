//! Lists that the operator can pick by name. None is subscribed to unasked.

use super::{Content, Subscription};
use crate::Period;

pub struct Offer {
    pub name: &'static str,
    pub about: &'static str,
    pub terms: &'static str,
    pub content: Content,
    pub url: &'static str,
}

const ASK_THE_PUBLISHER: &str = "No licence is known; the publisher's terms apply";

pub const CATALOGUE: &[Offer] = &[
    Offer {
        name: "ipsum",
        about: "IPsum: addresses gathered from other public blocklists",
        terms: "The Unlicense",
        content: Content::Abuse,
        url: "https://raw.githubusercontent.com/stamparm/ipsum/master/ipsum.txt",
    },
    Offer {
        name: "tor",
        about: "The addresses that traffic leaves Tor from",
        terms: ASK_THE_PUBLISHER,
        content: Content::Tor,
        url: "https://check.torproject.org/exit-addresses",
    },
    Offer {
        name: "cloudflare",
        about: "Cloudflare's edge servers",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://api.cloudflare.com/client/v4/ips",
    },
    Offer {
        name: "fastly",
        about: "Fastly's edge servers",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://api.fastly.com/public-ip-list",
    },
    Offer {
        name: "googlebot",
        about: "Google's common crawlers",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://developers.google.com/static/crawling/ipranges/common-crawlers.json",
    },
    Offer {
        name: "bingbot",
        about: "Microsoft's crawler",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://www.bing.com/toolbox/bingbot.json",
    },
    Offer {
        name: "applebot",
        about: "Apple's crawler",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://search.developer.apple.com/applebot.json",
    },
    Offer {
        name: "duckduckbot",
        about: "DuckDuckGo's crawler",
        terms: ASK_THE_PUBLISHER,
        content: Content::Protected,
        url: "https://duckduckgo.com/duckduckbot.json",
    },
];

impl Offer {
    /// A subscription to the list of that name: daily, but hourly for exits, which come and go.
    pub fn subscription_to(name: &str) -> Option<Subscription> {
        let offer = CATALOGUE.iter().find(|offer| offer.name == name)?;
        let usual = Subscription::new(name.parse().ok()?, offer.url.parse().ok()?, offer.content);
        Some(match offer.content {
            Content::Tor => {
                Subscription { every: Period::HOUR, lifetime: Period::days(2), ..usual }
            }
            _ => Subscription { every: Period::DAY, ..usual },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offer_makes_a_valid_subscription_over_https() {
        for offer in CATALOGUE {
            let subscription = Offer::subscription_to(offer.name).unwrap();
            assert_eq!(subscription.check_interval(), Ok(()));
            assert_eq!(subscription.url.expose().scheme(), "https");
        }
    }
}
