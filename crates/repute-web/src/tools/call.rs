//! A page's query as a call of its diagnostic.

use repute_tools::{Diagnostic, Params};
use serde_json::Value;

use super::Page;
use crate::Visit;
use crate::form::Fields;

pub(super) struct Call {
    page: &'static Page,
    pub(super) diagnostic: &'static Diagnostic,
    /// The diagnostic's own parameters, without those left empty.
    pub(super) params: Params,
    /// A page that is only opened runs nothing, and so costs nothing.
    pub(super) is_asked: bool,
}

impl Call {
    pub(super) fn read(page: &'static Page, query: &Fields) -> Option<Self> {
        let diagnostic = Diagnostic::named(page.name)?;
        let Some(subject) = &page.subject else {
            let is_asked = !query.text("show").is_empty();
            return Some(Self { page, diagnostic, params: Params::default(), is_asked });
        };
        let given = (diagnostic.parameters)().fields().into_iter().filter_map(|name| {
            let texts = query.all(&name).map(str::trim).filter(|text| !text.is_empty());
            let value = match Vec::from_iter(texts)[..] {
                [] => return None,
                [text] => Value::from(text),
                ref texts => Value::from(texts),
            };
            Some((name, value))
        });
        let params = Params(given.collect());
        Some(Self { page, diagnostic, is_asked: params.0.contains_key(subject.field), params })
    }

    /// What is asked about, as it was typed.
    pub(super) fn subject(&self) -> Option<&str> {
        self.params.0.get(self.page.subject.as_ref()?.field)?.as_str()
    }

    /// The same call of the API, for a shell. Until something is asked, it asks about the example.
    pub(super) fn curl(&self, visit: &Visit) -> String {
        let namespace = &visit.diagnostics().toolbox().settings.namespace;
        let url = format!("{}/wp-json/{namespace}/v1{}", visit.public_url(), self.diagnostic.path);
        let Some(subject) = &self.page.subject else { return format!("curl {url}") };

        let mut body = self.params.0.clone();
        body.entry(subject.field).or_insert(subject.example.into());
        // Anyone can write a link to this page, so nothing in it may end the shell's quotes.
        let body = Value::from(body).to_string().replace('\'', r"\u0027");
        format!("curl {url} \\\n  -H 'Content-Type: application/json' \\\n  -d '{body}'")
    }
}
