//! `GET /blacklist`.

mod downloads;
mod etags;
mod firewalls;
mod formats;
mod nginx;
mod parameters;
mod ranges;

use repute_core::account::Role;

use crate::harness::{App, Client};

/// A server with these entries imported, and a key that may download them.
async fn listing(entries: &[(&str, u8)]) -> (App, Client) {
    let app = App::start().await;
    app.import("feed", entries).await;
    let firewall = app.member(Role::Contributor).await;
    (app, firewall)
}

/// Imports that many long IPv6 addresses at 100, and returns them in order.
async fn import_many(app: &App, count: u32) -> Vec<String> {
    let host = |n: u32| format!("2001:db8:aaaa:bbbb:cccc:dddd:f{:03x}:f{:03x}", n >> 12, n & 0xfff);
    let addresses = Vec::from_iter((0..count).map(host));
    app.import("many", &Vec::from_iter(addresses.iter().map(|it| (it.as_str(), 100)))).await;
    addresses
}
