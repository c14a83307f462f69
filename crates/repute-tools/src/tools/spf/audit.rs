//! Walks the include tree as a receiver would for a server that no term matches, and carries on
//! past every fault. It asks the network nothing.

use std::collections::HashSet;

use repute_core::text::cut;

use super::faults::{self, Ending};
use super::record::{self, Record, Term};
use super::survey::{MOST_FOLLOWED, Query, Survey, Wants};
use super::{MOST_HOSTS, SpfNode, SpfResult, SpfTerm, SpfTermKind, SpfTermState};
use crate::Findings;

// These bound what is shown. Everything is judged.
const MOST_TERMS: usize = 500;
const MOST_RECORDS: usize = 3;
const MOST_RECORD_BYTES: usize = 2_048;

pub(super) struct Audit {
    pub(super) tree: SpfNode,
    pub(super) truncated: bool,
    pub(super) findings: Findings,
    pub(super) failures: Vec<String>,
}

impl Audit {
    pub(super) fn of(domain: &str, texts: &[String], survey: &Survey) -> Self {
        let mut walk = Walk::default();
        let (tree, ending) = walk.node(survey, Place { domain, above: None, grants: true }, texts);
        let Walk { truncated, mut findings, failures, .. } = walk;
        faults::judge_totals(&tree, truncated, &mut findings);
        ending.iter().for_each(|ending| ending.judge(&mut findings));
        Self { tree, truncated, findings, failures }
    }
}

/// Where in the tree a record is.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub(super) domain: &'p str,
    pub(super) above: Option<&'p Place<'p>>,
    /// Whether a pass here is a pass for the audited domain. Under `-include`, it is not.
    pub(super) grants: bool,
}

impl Place<'_> {
    fn passes_through(&self, domain: &str) -> bool {
        self.domain == domain || self.above.is_some_and(|above| above.passes_through(domain))
    }
}

#[derive(Default)]
struct Walk {
    followed: usize,
    shown: usize,
    visited: HashSet<String>,
    truncated: bool,
    findings: Findings,
    failures: Vec<String>,
}

impl Walk {
    /// Also says what the record does with a server that it does not list, if that is known.
    fn node(
        &mut self,
        survey: &Survey,
        place: Place<'_>,
        texts: &[String],
    ) -> (SpfNode, Option<Ending>) {
        let records = record::select(texts);
        faults::judge_records(place, &records, texts, &mut self.findings);
        if !self.visited.insert(place.domain.into()) {
            faults::repeated(place.domain, &mut self.findings);
        }
        let shown = records.iter().take(MOST_RECORDS).map(|text| cut(text, MOST_RECORD_BYTES));
        let mut node = SpfNode {
            domain: place.domain.into(),
            records: shown.map(String::from).collect(),
            lookups: 0,
            void_lookups: 0,
            terms: Vec::new(),
        };
        self.truncated |= node.records != records;
        let [text] = records[..] else { return (node, None) };

        let (record, mut ending, mut redirects) = (Record::parse(text), None, false);
        for term in &record.terms {
            let (shown, below) = self.term(survey, place, term);
            faults::judge_term(place, term, &shown, &mut self.findings);
            ending = ending.or_else(|| Ending::at(place.domain, &shown, below));
            redirects |= shown.kind == SpfTermKind::Redirect;
            node.lookups += shown.lookups;
            node.void_lookups += shown.void_lookups;
            if self.shown < MOST_TERMS || shown.target.is_some() {
                self.shown += 1;
                node.terms.push(shown);
            } else {
                self.truncated = true;
            }
        }
        let ending = ending.or_else(|| (!redirects).then(|| Ending::open(place.domain)));
        (node, ending.filter(|_| record.first_error().is_none()))
    }

    /// Also gives the ending of the record that the term leads to.
    fn term(
        &mut self,
        survey: &Survey,
        place: Place<'_>,
        term: &Term<'_>,
    ) -> (SpfTerm, Option<Ending>) {
        let (mut shown, mut ending) = (SpfTerm::unresolved(term), None);
        let Some(query) = Query::of(term, place.domain) else { return (shown, None) };
        self.followed += 1;
        shown.state = match survey.0.get(&query).filter(|_| self.followed <= MOST_FOLLOWED) {
            _ if query.wants == Wants::Policy && place.passes_through(&query.name) => {
                SpfTermState::Loop
            }
            None => {
                self.truncated = true;
                SpfTermState::Skipped
            }
            Some(Err(error)) => {
                self.failures.push(error.to_string());
                SpfTermState::Error
            }
            Some(Ok(found)) => {
                shown.void_lookups = found.is_empty().into();
                if query.wants == Wants::Policy {
                    let grants =
                        place.grants && shown.qualifier.is_none_or(|it| it == SpfResult::Pass);
                    let below = Place { domain: &query.name, above: Some(&place), grants };
                    let target;
                    (target, ending) = self.node(survey, below, found);
                    shown.lookups += target.lookups;
                    shown.void_lookups += target.void_lookups;
                    shown.target = Some(target);
                } else {
                    // One more than the limit, to show that it is exceeded.
                    let found = found.iter().take(MOST_HOSTS + 1);
                    shown.found =
                        found.map(|it| if it.is_empty() { "." } else { it }.into()).collect();
                }
                if found.is_empty() { SpfTermState::Void } else { SpfTermState::Ok }
            }
        };
        (shown, ending)
    }
}
