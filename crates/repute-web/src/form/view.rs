//! A form as a template writes it. Its fields hold what was typed, and say what is wrong with it.

use std::fmt::Display;

use askama::Template;

use super::{Fields, Problem};
use crate::filters::label;

/// Prints as the form's opening tag, with its proof and any problem of the form as a whole.
#[derive(Template)]
#[template(path = "partials/form.html")]
pub(crate) struct FormView<'a> {
    action: String,
    /// `None` for a form that only asks.
    proof: Option<String>,
    /// What this very form sent, if it is being shown again.
    typed: Option<&'a Fields>,
    problem: Option<&'a Problem>,
    class: &'static str,
    uploads: bool,
    question: Option<String>,
}

#[derive(Template)]
#[template(path = "partials/field.html")]
pub(crate) struct Field<'a> {
    id: String,
    name: &'a str,
    label: String,
    /// An input's type, or `textarea`.
    kind: &'static str,
    value: String,
    is_typed: bool,
    /// Values and their labels. With any, the field is a list to choose from.
    options: Vec<(String, String)>,
    hint: Option<String>,
    problem: Option<&'a str>,
    attributes: Vec<(&'static str, String)>,
    required: bool,
    /// In a filter every field is optional, and saying so would be noise.
    changes_something: bool,
}

impl askama::filters::HtmlSafe for FormView<'_> {}
impl askama::filters::HtmlSafe for Field<'_> {}

impl<'a> FormView<'a> {
    pub(crate) fn new(
        action: String,
        proof: Option<String>,
        typed: Option<&'a Fields>,
        problem: Option<&'a Problem>,
    ) -> Self {
        Self { action, proof, typed, problem, class: "form", uploads: false, question: None }
    }

    pub(crate) fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn with_file(self) -> Self {
        Self { uploads: true, ..self }
    }

    /// Asks before the form is sent.
    pub(crate) fn confirm(self, question: impl Display) -> Self {
        Self { question: Some(question.to_string()), ..self }
    }

    /// Whether a box with this value was ticked, or else `at_first`.
    pub(crate) fn is_ticked(&self, name: &str, value: impl Display, at_first: bool) -> bool {
        let value = value.to_string();
        self.typed.map_or(at_first, |typed| typed.all(name).any(|sent| sent == value))
    }

    pub(crate) fn problem_at(&self, name: &str) -> Option<&'a str> {
        let problem = self.problem.filter(|problem| problem.field == Some(name));
        problem.map(Problem::show)
    }

    pub(crate) fn field(&self, name: &'a str, label: impl Display) -> Field<'a> {
        let path = self.action.split('?').next().unwrap_or_default();
        Field {
            id: format!("{}-{name}", path.replace('/', "-")).trim_start_matches('-').into(),
            name,
            label: label.to_string(),
            kind: "text",
            value: self.typed.map_or("", |typed| typed.text(name)).into(),
            is_typed: self.typed.is_some_and(|typed| typed.all(name).next().is_some()),
            options: Vec::new(),
            hint: None,
            problem: self.problem_at(name),
            attributes: Vec::new(),
            required: true,
            changes_something: self.proof.is_some(),
        }
    }
}

impl Field<'_> {
    pub(crate) fn kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    /// What the field holds until something is typed.
    pub(crate) fn initial(self, value: impl Display) -> Self {
        if self.is_typed { self } else { Self { value: value.to_string(), ..self } }
    }

    pub(crate) fn option(mut self, value: impl Display, label: impl Display) -> Self {
        self.options.push((value.to_string(), label.to_string()));
        self
    }

    /// Offers each of these, with `_` as a space and a capital in front.
    pub(crate) fn words(self, words: impl IntoIterator<Item: Display>) -> Self {
        words.into_iter().fold(self, |field, word| field.option(&word, label(&word)))
    }

    pub(crate) fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(crate) fn attribute(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub(crate) fn for_a_name(self) -> Self {
        self.attribute("maxlength", repute_core::Name::MOST_CHARACTERS)
    }

    pub(crate) fn optional(self) -> Self {
        Self { required: false, ..self }
    }
}
