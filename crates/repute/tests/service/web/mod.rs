//! The website, as a browser without script sees it.

mod admin;
mod bans;
mod business;
mod dashboard;
mod email;
mod guards;
mod public;
mod public_address;
mod public_limits;
mod registration;
mod sign_in;
mod tools;

use reqwest::Method;

use crate::harness::browser::between;
use crate::harness::{Answer, App};

async fn open(app: &App, path: &str) -> Answer {
    Answer::to(app.anonymous().raw(Method::GET, path)).await
}

#[track_caller]
fn assert_shows(page: &Answer, status: u16, parts: &[&str]) {
    assert_eq!(page.status, status, "{}", page.text);
    for part in parts {
        assert!(page.text.contains(part), "no {part:?} in {}", page.text);
    }
}

#[track_caller]
fn assert_hides(page: &Answer, parts: &[&str]) {
    for part in parts {
        assert!(!page.text.contains(part), "{part:?} in {}", page.text);
    }
}
