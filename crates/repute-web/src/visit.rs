//! One request, as handlers and templates see it.

use std::borrow::Borrow;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse};
use repute_core::account::{Registration, Token};
use repute_core::{Address, Origin, PublicUrl, Timestamp};
use repute_engine::{Caller, Diagnostics, Engine, Session};

use crate::form::{Fields, FormView, Problem};
use crate::{Answer, Context, Failure, Settings};

#[derive(Clone)]
pub(crate) struct Visit {
    context: Arc<Context>,
    pub(crate) origin: Origin,
    /// The origin's address, if the request shows that its sender controls it.
    pub(crate) sender: Option<Address>,
    /// Whom limits are counted for: the account that is signed in, or else the address.
    pub(crate) caller: Caller,
    pub(crate) session: Option<Arc<Session>>,
    pub(crate) uri: Uri,
    /// The path of the page being shown, which lies above that of a refused form.
    pub(crate) page: String,
    pub(crate) query: Arc<Fields>,
    /// What a form sent to [`Self::uri`].
    pub(crate) fields: Arc<Fields>,
    /// What is wrong with those fields, or with the query.
    pub(crate) problem: Option<Problem>,
    /// The browser's own, or one that it is given if the page turns out to have a form.
    token: Token,
    has_form: Arc<AtomicBool>,
}

impl Visit {
    pub(crate) fn new(context: Arc<Context>, origin: Origin, uri: Uri, token: Token) -> Self {
        Self {
            context,
            origin,
            sender: None,
            caller: Caller::anonymous(origin.address),
            session: None,
            page: uri.path().into(),
            query: Arc::new(Fields::decode(uri.query().unwrap_or_default().as_bytes())),
            uri,
            fields: Arc::default(),
            problem: None,
            token,
            has_form: Arc::default(),
        }
    }

    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.context.engine
    }

    pub(crate) fn diagnostics(&self) -> &Diagnostics {
        &self.context.diagnostics
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.context.settings
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.engine().now()
    }

    pub(crate) fn public_url(&self) -> &PublicUrl {
        &self.engine().settings().public_url
    }

    pub(crate) fn registration(&self) -> Registration {
        self.engine().settings().accounts.registration
    }

    /// Whether the page is this one or lies below it.
    pub(crate) fn is_in(&self, section: &str) -> bool {
        let rest = self.uri.path().strip_prefix(section);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// A form that changes something.
    pub(crate) fn form(&self, action: impl Display) -> FormView<'_> {
        self.has_form.store(true, Ordering::Relaxed);
        let action = action.to_string();
        let was_sent = action.split('?').next() == Some(self.uri.path());
        let problem = self.problem.as_ref().filter(|_| was_sent);
        FormView::new(
            action,
            Some(self.token.form_proof()),
            problem.map(|_| &*self.fields),
            problem,
        )
    }

    /// A form that is sent to this very page, and keeps its query.
    pub(crate) fn own_form(&self) -> FormView<'_> {
        let query = self.query.encode_without(&["done"]);
        self.form(format!("{}?{query}", self.uri.path()).trim_end_matches('?'))
    }

    /// A form that asks this page something, by its query.
    pub(crate) fn query_form(&self) -> FormView<'_> {
        let problem = self.problem.as_ref().filter(|_| self.fields.is_empty());
        FormView::new(self.page.clone(), None, Some(&self.query), problem)
    }

    /// The token to give a browser that has none, now that it needs one.
    pub(crate) fn token_to_give(&self) -> Option<Token> {
        (self.origin.token.is_none() && self.has_form.load(Ordering::Relaxed)).then_some(self.token)
    }

    /// Such as `3 hours ago` or `in 12 days`.
    pub(crate) fn relative(&self, moment: impl Borrow<Timestamp>) -> String {
        let ahead = moment.borrow().unix() - self.now().unix();
        let (count, unit) = match ahead.abs() {
            ..60 => return if ahead > 0 { "within a minute" } else { "just now" }.into(),
            seconds @ ..3_600 => (seconds / 60, "minute"),
            seconds @ ..172_800 => (seconds / 3_600, "hour"),
            seconds => ((seconds + 43_200) / 86_400, "day"),
        };
        let length = format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
        if ahead > 0 { format!("in {length}") } else { format!("{length} ago") }
    }
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        parts.extensions.get().cloned().ok_or(Failure::NotFound)
    }
}

pub(crate) fn render(page: impl Template) -> Answer {
    Ok(Html(page.render()?).into_response())
}
