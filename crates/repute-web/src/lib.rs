//! The website. A page is a struct and a template: its handler reads the request, calls a use case
//! and fills the struct, and the template only lays it out.
//!
//! Every request passes the [gate](gate), which knows who is visiting, guards forms and closed
//! areas, and sets the security headers. No page has an inline script or style.

mod access;
mod admin;
mod assets;
mod chart;
mod cookie;
mod dashboard;
mod done;
mod download;
mod entrance;
mod failure;
mod filters;
mod form;
mod gate;
mod paging;
mod public;
mod routes;
mod sender;
mod tools;
mod visit;

use std::sync::Arc;

use axum::Router;
use repute_core::{Network, Period};
use repute_engine::{Diagnostics, Engine};
use repute_formats::ListLimits;

use self::failure::{Answer, Failure};
use self::routes::Routes;
use self::visit::Visit;

/// The limits that the website shares with the API and the command line.
#[derive(Debug, Clone)]
pub struct Settings {
    pub body_timeout: Period,
    pub most_bulk_report_bytes: usize,
    pub most_bulk_reports: usize,
    pub import: ListLimits,
    pub trusted_proxies: Vec<Network>,
}

/// What every handler shares.
struct Context {
    engine: Arc<Engine>,
    diagnostics: Arc<Diagnostics>,
    settings: Settings,
}

pub struct Website {
    context: Arc<Context>,
    router: Router,
}

impl Website {
    pub fn new(engine: Arc<Engine>, diagnostics: Arc<Diagnostics>, settings: Settings) -> Self {
        Self {
            context: Arc::new(Context { engine, diagnostics, settings }),
            router: routes().into_router(),
        }
    }

    /// The method and path pattern of every route.
    pub fn routes() -> Vec<(axum::http::Method, &'static str)> {
        routes().into_table()
    }
}

fn routes() -> Routes {
    Routes::default()
        .with(assets::routes)
        .with(public::routes)
        .with(tools::routes)
        .with(entrance::routes)
        .with(dashboard::routes)
        .with(admin::routes)
}
