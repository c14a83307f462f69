//! The one stylesheet, the one script and the icon, all compiled in.

use std::sync::LazyLock;

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use xxhash_rust::xxh3::xxh3_64;

use crate::Routes;

macro_rules! joined {
    ($folder:literal: $($file:literal),+ $(,)?) => {
        concat!($(include_str!(concat!("../assets/", $folder, "/", $file))),+)
    };
}

const STYLES: &str = joined!("styles":
    "base.css",
    "layout.css",
    "components.css",
    "forms.css",
    "charts.css",
    "tools.css",
    "public.css",
    "world.css",
);

const SCRIPTS: &str = joined!("scripts":
    "theme.js",
    "helpers.js",
    "tools.js",
    "live.js",
);

const ICON: &str = include_str!("../assets/icon.svg");

/// Diagnostics and look-ups cost a budget, and have no end for a crawler.
const ROBOTS: &str = "User-agent: *\nDisallow: /ip/\nDisallow: /search\nDisallow: /*?\n";

/// Goes into the assets' URLs, so that browsers can keep them until a release changes them.
pub(crate) fn version() -> u64 {
    static VERSION: LazyLock<u64> =
        LazyLock::new(|| xxh3_64([STYLES, SCRIPTS, ICON].concat().as_bytes()));
    *VERSION
}

pub(crate) fn routes(routes: Routes) -> Routes {
    routes
        .get("/assets/site.css", async || asset("text/css; charset=utf-8", STYLES))
        .get("/assets/site.js", async || asset("text/javascript; charset=utf-8", SCRIPTS))
        .get("/assets/icon.svg", async || asset("image/svg+xml", ICON))
        .get("/robots.txt", async || ROBOTS)
}

/// Link to it with `?v=` and the [`version`].
pub(crate) fn asset(content_type: &'static str, content: &'static str) -> impl IntoResponse {
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, "public, max-age=604800")], content)
}
