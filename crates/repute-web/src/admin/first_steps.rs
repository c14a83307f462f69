//! What a new installation still lacks.

use askama::Template;
use repute_core::protected;
use repute_core::relay::Channel;
use repute_engine::Overview;

use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "admin/first_steps.html")]
struct FirstStepsPage<'a> {
    visit: &'a Visit,
    overview: Overview,
    has_authenticator: bool,
    protects_its_own: bool,
    has_a_source: bool,
    has_geo_data: bool,
    sends_mail: bool,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (admin, engine) = (visit.admin()?, visit.engine());
    let built_in = Vec::from_iter(protected::built_in());
    render(FirstStepsPage {
        visit: &visit,
        overview: engine.service_statistics(&visit.caller).await?,
        has_authenticator: visit.session()?.security().await?.has_authenticator,
        protects_its_own: admin.protected_ranges().await?.iter().any(|it| !built_in.contains(it)),
        has_a_source: admin.sources().await?.iter().any(|source| source.label.is_none()),
        has_geo_data: !engine.geo().current().is_empty(),
        sends_mail: engine.can_send(Channel::Mail),
    })
}
