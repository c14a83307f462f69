use askama::Template;
use repute_core::LinkId;
use repute_core::account::{Link, Registration, Role};
use repute_core::relay::Channel;

use super::LinkPage;
use crate::done::Done;
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Visit};

const PAGE: &str = "/admin/invitations";

#[derive(Template)]
#[template(path = "admin/invitations.html")]
struct InvitationsPage<'a> {
    visit: &'a Visit,
    invitations: Vec<Link>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    render(InvitationsPage { visit: &visit, invitations: visit.admin()?.invitations().await? })
}

pub(super) async fn invite(visit: Visit) -> Answer {
    let (email, role) = (visit.fields.required("email")?, visit.fields.required("role")?);
    let link =
        visit.admin()?.invite(&email, role, visit.registration(), visit.public_url()).await?;
    let was_mailed = visit.engine().can_send(Channel::Mail);
    render(LinkPage { visit: &visit, email, link, was_mailed, back: PAGE.into() })
}

pub(super) async fn revoke(visit: Visit, Id(id): Id<LinkId>) -> Answer {
    visit.admin()?.revoke_invitation(id).await?;
    Done::Revoked.then_show(PAGE)
}
