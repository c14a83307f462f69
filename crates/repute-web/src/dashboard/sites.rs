use askama::Template;
use repute_core::account::Site;
use repute_core::quota::Limit;

use crate::done::Done;
use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "dashboard/sites.html")]
struct SitesPage<'a> {
    visit: &'a Visit,
    /// Each with whether it is within the limit.
    sites: Vec<(&'a Site, bool)>,
    limit: Limit,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let session = visit.session()?;
    let limit = session.site_limit();
    let sites = session.sites().iter().zip(0..).map(|(site, older)| (site, limit.admits(older, 1)));
    render(SitesPage { visit: &visit, sites: sites.collect(), limit })
}

pub(super) async fn remove(visit: Visit) -> Answer {
    visit.session()?.remove_site(&visit.fields.required("site")?).await?;
    Done::Removed.then_show("/dashboard/sites")
}
