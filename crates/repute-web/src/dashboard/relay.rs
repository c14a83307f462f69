//! The month's mail and SMS, and the bundles behind the balance.

use askama::Template;
use repute_core::account::Feature;
use repute_core::quota::Limit;
use repute_core::relay::{Bundle, Channel, Funds};

use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "dashboard/relay.html")]
struct RelayPage<'a> {
    visit: &'a Visit,
    channels: Vec<(Channel, Funds)>,
    bundles: Vec<Bundle>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let mut channels = Vec::new();
    for &channel in Channel::ALL {
        channels.push((channel, visit.engine().relay_funds(&visit.caller, channel).await?));
    }
    render(RelayPage { visit: &visit, channels, bundles: visit.session()?.bundles().await? })
}
