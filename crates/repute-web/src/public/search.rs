//! `/search`. Only a search that is carried out costs anything.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use repute_core::search::{Place, Search};
use repute_core::{Address, AddressError};
use repute_engine::Check;

use super::{country, score};
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "public/search.html")]
struct SearchPage<'a> {
    visit: &'a Visit,
    typed: &'a str,
    problem: Option<&'a str>,
    found: Option<Found>,
}

struct Found {
    /// What was searched, such as `Germany` or `203.0.0.0/16`.
    scope: String,
    checks: Vec<Check>,
    is_cut: bool,
    lacks_geo_data: bool,
}

pub(super) async fn show(visit: Visit) -> Answer {
    let typed = visit.query.text("q").trim();
    let page = |found| render(SearchPage { visit: &visit, typed, problem: None, found });
    if typed.is_empty() {
        return page(None);
    }
    let search = match read(typed) {
        Ok(search) => search,
        Err(problem) => return refuse(&visit, typed, &problem),
    };
    let scope = match search {
        Search::Range(range) => match range.single() {
            Some(address) => return Ok(Redirect::to(&format!("/ip/{address}")).into_response()),
            None => range.to_string(),
        },
        Search::Place(Place::Country(country)) => country.name().into(),
        Search::Place(Place::AutonomousSystem(number)) => format!("AS{number}"),
    };
    let most = visit.engine().settings().lists.most_search_results;
    let checks = visit.engine().search(&visit.caller, search, most).await?.answer;
    let lacks_geo_data =
        matches!(search, Search::Place(_)) && visit.engine().geo().current().is_empty();
    page(Some(Found { scope, is_cut: checks.len() == most, lacks_geo_data, checks }))
}

/// The search page, with what was typed and what is wrong with it.
pub(super) fn refuse(visit: &Visit, typed: &str, problem: &Problem) -> Answer {
    let page = render(SearchPage { visit, typed, problem: Some(&problem.message), found: None })?;
    Ok((problem.status, page).into_response())
}

fn read(typed: &str) -> Result<Search, Problem> {
    if let Err(cause @ AddressError::LeadingZeros(_)) = typed.parse::<Address>() {
        return Err(Problem::new(cause));
    }
    let by_name = || country::by_name(typed).map(|country| Search::Place(Place::Country(country)));
    typed.parse().or_else(|cause| by_name().ok_or_else(|| Problem::new(cause)))
}
