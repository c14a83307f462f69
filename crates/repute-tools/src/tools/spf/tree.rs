//! The include tree as a report shows it.

use itertools::Itertools;
use repute_core::text::cut;
use serde::Serialize;
use utoipa::ToSchema;

use super::SpfResult;
use super::record::{Meaning, Mechanism, Term};
use crate::Text;

pub(super) const MOST_TERM_BYTES: usize = 300;

/// One name in the tree.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SpfNode {
    pub domain: String,
    /// Its SPF records. It has `terms` if there is exactly one, and they are not shown earlier.
    pub records: Vec<String>,
    /// The look-ups that its terms cost, with those of all records below.
    pub lookups: usize,
    /// How many of those find nothing.
    pub void_lookups: usize,
    /// In the order in which they apply, so with a `redirect` last.
    pub terms: Vec<SpfTerm>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SpfTerm {
    #[schema(example = "include:_spf.example.net")]
    pub text: String,
    pub kind: SpfTermKind,
    /// The result if it matches. Null unless it is a mechanism.
    #[schema(required)]
    pub qualifier: Option<SpfResult>,
    pub status: SpfTermStatus,
    /// The look-ups that it costs: its own, and those of `target`.
    pub lookups: usize,
    /// How many of those find nothing.
    pub void_lookups: usize,
    /// The first addresses of an `a` or `exists`, or the first hosts of an `mx`.
    pub found: Vec<String>,
    /// Where an `include` or `redirect` leads.
    #[schema(required, no_recursion)]
    pub target: Option<SpfNode>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpfTermKind {
    All,
    Include,
    A,
    Mx,
    Ptr,
    Ip4,
    Ip6,
    Exists,
    Redirect,
    Exp,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpfTermStatus {
    Ok,
    /// It is malformed.
    Invalid,
    /// Receivers never apply it.
    Ignored,
    /// Its look-up finds nothing.
    Void,
    /// What it looks up depends on the message.
    Dynamic,
    /// It leads back to a record above it.
    Loop,
    /// Its look-up failed, so nothing is known.
    Error,
    /// The tree was too large to follow it.
    Skipped,
}

impl SpfTerm {
    /// What can be said of a term without looking anything up.
    pub(super) fn unresolved(term: &Term<'_>) -> Self {
        let (kind, qualifier) = match &term.meaning {
            Ok(Meaning::Mechanism(result, mechanism)) => (mechanism.into(), Some(*result)),
            Ok(Meaning::Redirect(_)) => (SpfTermKind::Redirect, None),
            Ok(Meaning::Explanation(_)) => (SpfTermKind::Exp, None),
            Ok(Meaning::UnknownModifier) | Err(_) => (SpfTermKind::Unknown, None),
        };
        let status = match term.effect() {
            _ if term.meaning.is_err() => SpfTermStatus::Invalid,
            None | Some(Meaning::UnknownModifier) => SpfTermStatus::Ignored,
            _ if term.costs_lookup() => SpfTermStatus::Dynamic,
            _ => SpfTermStatus::Ok,
        };
        Self {
            text: cut(term.text, MOST_TERM_BYTES).into(),
            kind,
            qualifier,
            status,
            lookups: term.costs_lookup().into(),
            void_lookups: 0,
            found: Vec::new(),
            target: None,
        }
    }

    fn remark(&self) -> String {
        let status = match self.status {
            SpfTermStatus::Ok => "",
            SpfTermStatus::Invalid => "malformed",
            SpfTermStatus::Ignored => "ignored",
            SpfTermStatus::Void => "finds nothing",
            SpfTermStatus::Dynamic => "depends on the message",
            SpfTermStatus::Loop => "loops",
            SpfTermStatus::Error => "look-up failed",
            SpfTermStatus::Skipped => "not followed",
        };
        let records = match self.target.as_ref().map(|target| target.records.len()) {
            Some(0) => "no SPF record",
            Some(2..) => "several SPF records",
            _ => "",
        };
        let cost = match (self.lookups, self.void_lookups) {
            (0, _) => String::new(),
            (1, _) => "1 look-up".into(),
            (lookups, 0) => format!("{lookups} look-ups"),
            (lookups, void) => format!("{lookups} look-ups, {void} void"),
        };
        [&cost, status, records, &self.found.join(" ")]
            .iter()
            .filter(|it| !it.is_empty())
            .join("; ")
    }
}

impl From<&Mechanism> for SpfTermKind {
    fn from(mechanism: &Mechanism) -> Self {
        match mechanism {
            Mechanism::All => Self::All,
            Mechanism::Include(_) => Self::Include,
            Mechanism::A(..) => Self::A,
            Mechanism::Mx(..) => Self::Mx,
            Mechanism::Ptr(_) => Self::Ptr,
            Mechanism::Ip(ip, _) if ip.is_ipv4() => Self::Ip4,
            Mechanism::Ip(..) => Self::Ip6,
            Mechanism::Exists(_) => Self::Exists,
        }
    }
}

impl SpfNode {
    pub(super) fn describe(&self, text: &mut Text) {
        text.line(&self.domain);
        text.table(self.rows(""));
    }

    fn rows(&self, stem: &str) -> Vec<[String; 2]> {
        let mut rows = Vec::new();
        for (number, term) in (1..).zip(&self.terms) {
            let is_last = number == self.terms.len();
            let (twig, below) = if is_last { ("└─", "   ") } else { ("├─", "│  ") };
            rows.push([format!("{stem}{twig} {}", term.text), term.remark()]);
            rows.extend(term.target.iter().flat_map(|node| node.rows(&format!("{stem}{below}"))));
        }
        rows
    }
}
