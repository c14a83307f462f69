//! Walks the include tree as a receiver would for a server that no term matches, and carries on
//! past every fault. It asks the network nothing.

use std::collections::{HashMap, HashSet};

use repute_core::text::cut;

use super::faults::{self, Ending};
use super::record::{self, Record, Term};
use super::survey::{MOST_FOLLOWED, Query, Survey, Wants};
use super::{MOST_HOSTS, SpfNode, SpfResult, SpfTerm, SpfTermKind, SpfTermStatus};
use crate::tools::mail::Audit;

/// Thirty records can hold a million terms, and the walk never yields its thread.
pub(super) const MOST_JUDGED: usize = 3_000;

// These bound what is shown.
const MOST_TERMS: usize = 500;
const MOST_RECORDS: usize = 3;
const MOST_RECORD_BYTES: usize = 2_048;

/// A domain's tree, whether that is truncated, and what is wrong with it.
pub(super) fn review(domain: &str, texts: &[String], survey: &Survey) -> (SpfNode, bool, Audit) {
    let mut walk = Walk::default();
    let (tree, ending) = walk.node(survey, Place { domain, above: None, grants: true }, texts);
    let has_stopped = walk.has_stopped();
    let (truncated, mut audit) = (walk.truncated || has_stopped, walk.audit);
    if tree.records.is_empty() {
        audit.mark_missing();
    }
    if has_stopped {
        faults::too_many_terms(&mut audit.findings);
    }
    faults::judge_totals(&tree, truncated, &mut audit.findings);
    ending.iter().for_each(|ending| ending.judge(&mut audit.findings));
    (tree, truncated, audit)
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
    met: usize,
    shown: usize,
    visited: HashSet<String>,
    /// What each record came to, without its terms, by its domain and whether it grants.
    judged: HashMap<(String, bool), (SpfNode, Option<Ending>)>,
    truncated: bool,
    audit: Audit,
}

impl Walk {
    fn has_stopped(&self) -> bool {
        self.met > MOST_JUDGED
    }

    /// A record that is included again costs again, and has nothing new to show.
    fn target(
        &mut self,
        survey: &Survey,
        place: Place<'_>,
        texts: &[String],
    ) -> (SpfNode, Option<Ending>) {
        if !self.visited.insert(place.domain.into()) {
            faults::repeated(place.domain, &mut self.audit.findings);
        }
        let key = (place.domain.into(), place.grants);
        if let Some(known) = self.judged.get(&key) {
            return known.clone();
        }
        let (node, ending) = self.node(survey, place, texts);
        let summary = SpfNode { terms: Vec::new(), ..node.clone() };
        self.judged.insert(key, (summary, ending.clone()));
        (node, ending)
    }

    /// Also says what the record does with a server that it does not list, if that is known.
    fn node(
        &mut self,
        survey: &Survey,
        place: Place<'_>,
        texts: &[String],
    ) -> (SpfNode, Option<Ending>) {
        let records = record::select(texts);
        faults::judge_records(place, &records, texts, &mut self.audit.findings);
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
            self.met += 1;
            if self.has_stopped() {
                break;
            }
            let (shown, below) = self.term(survey, place, term);
            faults::judge_term(place, term, &shown, &mut self.audit.findings);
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
        let is_open = !redirects && !self.has_stopped();
        let ending = ending.or_else(|| is_open.then(|| Ending::open(place.domain)));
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
        shown.status = match survey.0.get(&query).filter(|_| self.followed <= MOST_FOLLOWED) {
            _ if query.wants == Wants::Policy && place.passes_through(&query.name) => {
                SpfTermStatus::Loop
            }
            None => {
                self.truncated = true;
                SpfTermStatus::Skipped
            }
            Some(Err(error)) => {
                faults::lookup_failed(error, &mut self.audit);
                SpfTermStatus::Error
            }
            Some(Ok(found)) => {
                shown.void_lookups = found.is_empty().into();
                if query.wants == Wants::Policy {
                    let grants =
                        place.grants && shown.qualifier.is_none_or(|it| it == SpfResult::Pass);
                    let below = Place { domain: &query.name, above: Some(&place), grants };
                    let target;
                    (target, ending) = self.target(survey, below, found);
                    shown.lookups += target.lookups;
                    shown.void_lookups += target.void_lookups;
                    shown.target = Some(target);
                } else {
                    // One more than the limit, to show that it is exceeded.
                    let found = found.iter().take(MOST_HOSTS + 1);
                    shown.found =
                        found.map(|it| if it.is_empty() { "." } else { it }.into()).collect();
                }
                if found.is_empty() { SpfTermStatus::Void } else { SpfTermStatus::Ok }
            }
        };
        (shown, ending)
    }
}
