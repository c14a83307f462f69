//! The names under which a domain publishes its keys.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use repute_core::text::Quoted;
use serde::Deserialize;

use crate::Domain;

/// The selectors that are tried unless the operator names a file.
pub const BUILT_IN: &str = include_str!("../../../data/dkim-selectors.toml");

/// Leaves most of a request's queries to the checks that run beside this one.
const MOST_GUESSES: usize = 100;

/// One or more labels, in lower case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Selector(Domain);

impl FromStr for Selector {
    type Err = String;

    /// Takes the whole name of the record too, as a provider's instructions give it.
    fn from_str(text: &str) -> Result<Self, String> {
        let lowered = text.to_ascii_lowercase();
        let selector = lowered.split("._domainkey").next().and_then(Domain::exact);
        selector.map(Self).ok_or_else(|| format!("{} is not a selector", Quoted::new(text)))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

repute_core::serde_as_text!(Selector);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    selectors: Vec<Selector>,
}

pub(crate) fn read_selectors(text: &str) -> Result<Vec<Selector>, String> {
    let File { selectors } = toml::from_str(text).map_err(|cause| cause.to_string())?;
    if !(1..=MOST_GUESSES).contains(&selectors.len()) {
        return Err(format!("it must name 1 to {MOST_GUESSES} selectors"));
    }
    Ok(selectors.into_iter().unique().collect())
}
