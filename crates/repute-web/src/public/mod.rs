//! The pages that anyone may see. Each calls the use case of its twin in the API with the
//! visitor as the caller, and so has that route's limits and charges.

mod address;
mod blacklists;
mod categories;
mod country;
mod dispute;
mod explanation;
mod home;
mod map;
pub(crate) mod score;
mod search;
mod statistics;
mod timeline;
mod world;

use std::collections::BTreeMap;

use repute_core::dispute::Dispute;

use crate::{Routes, Visit};

pub(crate) fn routes(routes: Routes) -> Routes {
    routes
        .get("/", home::show)
        .get("/ip/{address}", address::show)
        .get("/ip/{address}/dispute", dispute::page)
        .post("/ip/{address}/dispute", dispute::file)
        .post("/ip/{address}/dispute/mail", dispute::mail)
        .get(Dispute::PATH, dispute::link_page)
        .post(Dispute::PATH, dispute::file_by_link)
        .get("/search", search::show)
        .get("/statistics", statistics::show)
        .get("/map", map::show)
        .get("/blacklists", blacklists::show)
        .get("/categories", categories::show)
}

/// The lines and links that the licences of the loaded geo data ask for.
pub(crate) fn geo_credits(visit: &Visit) -> BTreeMap<&'static str, &'static str> {
    let geo = visit.engine().geo().current();
    geo.files().filter_map(|file| file.credit).map(|credit| (credit.text, credit.url)).collect()
}
