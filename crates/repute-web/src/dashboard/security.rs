//! The password, the authenticator and the browsers that are signed in.

use askama::Template;
use qrcode::QrCode;
use qrcode::render::svg;
use repute_core::SessionId;
use repute_core::account::{Authenticator, NewPassword, RecoveryCode};
use repute_engine::Security;

use crate::done::Done;
use crate::visit::render;
use crate::{Answer, Visit};

const PAGE: &str = "/dashboard/security";

#[derive(Template)]
#[template(path = "dashboard/security.html")]
struct SecurityPage<'a> {
    visit: &'a Visit,
    security: Security,
    this_session: SessionId,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let session = visit.session()?;
    let (security, this_session) = (session.security().await?, session.sign_in.id);
    render(SecurityPage { visit: &visit, security, this_session })
}

pub(super) async fn change_password(visit: Visit) -> Answer {
    let new = visit.fields.verbatim("new_password")?;
    visit.session()?.change_password(visit.fields.text("password"), new).await?;
    Done::PasswordChanged.then_show(PAGE)
}

pub(super) async fn sign_out_others(visit: Visit) -> Answer {
    visit.session()?.sign_out_others().await?;
    Done::OthersSignedOut.then_show(PAGE)
}

#[derive(Template)]
#[template(path = "dashboard/authenticator.html")]
struct AuthenticatorPage<'a> {
    visit: &'a Visit,
    authenticator: Authenticator,
    /// SVG that holds nothing but squares.
    picture: Option<String>,
}

pub(super) async fn authenticator_page(visit: Visit) -> Answer {
    let session = visit.session()?;
    // After a wrong code the app already has the secret.
    let sent = visit.fields.text("secret").parse();
    let authenticator: Authenticator = sent.or_else(|_| session.propose_authenticator())?;
    let url = authenticator.url(visit.public_url().host(), &session.account().email);
    let picture = url.and_then(|url| {
        let drawing = QrCode::new(url).ok()?.render::<svg::Color>().module_dimensions(4, 4).build();
        Some(drawing.get(drawing.find("<svg")?..)?.to_owned())
    });
    render(AuthenticatorPage { visit: &visit, authenticator, picture })
}

#[derive(Template)]
#[template(path = "dashboard/recovery_codes.html")]
struct RecoveryCodesPage<'a> {
    visit: &'a Visit,
    codes: Vec<RecoveryCode>,
}

pub(super) async fn add_authenticator(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let (password, secret, code) =
        (fields.text("password"), fields.required("secret")?, fields.text("code"));
    let codes = visit.session()?.add_authenticator(password, secret, code).await?;
    render(RecoveryCodesPage { visit: &visit, codes })
}

pub(super) async fn remove_authenticator(visit: Visit) -> Answer {
    visit.session()?.remove_authenticator(visit.fields.text("password")).await?;
    Done::Removed.then_show(PAGE)
}
