//! Finding a domain's keys, under selectors that the caller named or that we guess.

use futures_util::future::join_all;
use hickory_proto::rr::RecordType;
use itertools::Itertools;

use super::key::is_key_record;
use super::{DkimKey, DkimKeyStatus, NOT_FOUND, Selector};
use crate::tools::mail::{Audit, is_parked};
use crate::{Domain, Probe, ToolError};

/// Only a wildcard answers for this one.
const DECOY: &str = "no-such-selector-q7x2k9";

pub(super) struct Search<'s> {
    pub(super) probe: &'s Probe,
    pub(super) domain: &'s Domain,
    pub(super) selectors: &'s [Selector],
    /// A guess that finds nothing means nothing. A named selector is expected to work.
    pub(super) is_guess: bool,
}

/// What DNS has for one selector.
#[derive(Default)]
struct Entry {
    exists: bool,
    alias: Option<String>,
    records: Vec<String>,
}

impl Search<'_> {
    pub(super) async fn keys(&self, audit: &mut Audit) -> Result<Vec<DkimKey>, ToolError> {
        let (entries, wildcard) = tokio::join!(
            join_all(
                self.selectors.iter().map(|selector| self.entry(format!("{selector}._domainkey")))
            ),
            self.wildcard()
        );
        let failure =
            entries.iter().chain([&wildcard]).find_map(|entry| entry.as_ref().err()).cloned();
        let wildcard = audit.aside("for a wildcard", wildcard).unwrap_or_default();
        let (mut keys, mut absent) = (Vec::new(), Vec::new());
        if !wildcard.records.is_empty() {
            keys.push(DkimKey::read(
                "*",
                wildcard.alias.clone(),
                &wildcard.records,
                &mut audit.findings,
            ));
        }
        for (selector, entry) in self.selectors.iter().zip(entries) {
            let what = format!("selector {selector}");
            let entry =
                if self.is_guess { audit.aside(what, entry) } else { audit.known(what, entry) };
            match entry {
                None => {}
                Some(entry)
                    if self.is_guess
                        && (&entry.alias, &entry.records)
                            == (&wildcard.alias, &wildcard.records) => {}
                Some(Entry { alias, records, .. }) if !records.is_empty() => {
                    keys.push(DkimKey::read(
                        &selector.to_string(),
                        alias,
                        &records,
                        &mut audit.findings,
                    ));
                }
                Some(Entry { alias: Some(alias), .. }) => audit.findings.info(
                    "dkim_dangling_alias",
                    format!(
                        "Selector {selector} points to {alias}, which has no key. That is normal \
                         for a provider's spare selector."
                    ),
                ),
                Some(_) => absent.extend((!self.is_guess).then_some(selector)),
            }
        }

        if keys.iter().all(|key| key.status == DkimKeyStatus::Revoked) {
            // The look-up that failed may hide the only key in use.
            failure.map_or(Ok(()), Err)?;
            self.explain_no_key(!keys.is_empty(), &wildcard, audit).await?;
        } else if !absent.is_empty() {
            audit.findings.warn(
                "dkim_selector_missing",
                format!("There is no key for {}.", absent.iter().join(", ")),
                "Check the spelling. If mail is signed with such a selector, publish its key.",
            );
        }
        Ok(keys)
    }

    async fn explain_no_key(
        &self,
        any_revoked: bool,
        wildcard: &Entry,
        audit: &mut Audit,
    ) -> Result<(), ToolError> {
        let domain = self.domain;
        if is_parked(self.probe, domain).await? {
            let message =
                format!("{domain} sends no mail (null MX and v=spf1 -all), so it needs no key.");
            audit.findings.info("dkim_not_needed", message);
        } else if self.is_guess {
            self.explain_missed_guesses(any_revoked || wildcard.exists, audit).await;
        } else {
            let message =
                format!("There is no key in use for {}.", self.selectors.iter().join(", "));
            let fix = format!(
                "Publish the public key in a TXT record at <selector>._domainkey.{domain}."
            );
            if any_revoked {
                audit.findings.fail("dkim_all_revoked", message, fix);
            } else {
                audit.missing("dkim_missing", message, fix);
            }
        }
        Ok(())
    }

    /// Only an empty `_domainkey` shows that there is no key under any other selector either.
    async fn explain_missed_guesses(&self, any_name_answered: bool, audit: &mut Audit) {
        let (domain, count) = (self.domain, self.selectors.len());
        // A name without records exists only if there are names under it, or a wildcard.
        let has_names = if any_name_answered {
            None
        } else {
            let parent = self.entry("_domainkey".into()).await;
            audit.aside("for other selectors", parent).map(|parent| parent.exists)
        };
        let missed = format!("None of {count} common selectors has a key in use");
        let fix = "Check again with the selector from s= in the DKIM-Signature header of a message \
                   you sent. If there is no such header, switch DKIM on at your mail provider.";
        if has_names == Some(false) {
            audit.mark_missing();
            let message = format!("{missed}, and there is nothing under _domainkey.{domain}.");
            return audit.findings.warn(NOT_FOUND, message, fix);
        }
        let message =
            format!("{missed}. Selectors cannot be listed, so {domain} may still sign its mail.");
        audit.findings.warn(NOT_FOUND, message, fix);
        if has_names == Some(true) {
            let message =
                format!("_domainkey.{domain} exists, which suggests keys under other selectors.");
            audit.findings.info("dkim_other_selectors_likely", message);
        }
        audit.findings.info(
            "dkim_not_counted",
            "Until a selector is named, DKIM is left out of the combined score.",
        );
    }

    async fn wildcard(&self) -> Result<Entry, ToolError> {
        if self.is_guess {
            self.entry(format!("{DECOY}._domainkey")).await
        } else {
            Ok(Entry::default())
        }
    }

    async fn entry(&self, labels: String) -> Result<Entry, ToolError> {
        let Some(name) = self.domain.child(&labels) else { return Ok(Entry::default()) };
        let answer = self.probe.look_up(&name, RecordType::TXT).await?;
        Ok(Entry {
            exists: answer.name_exists() || !answer.aliases.is_empty(),
            alias: answer.aliases.last().map(|alias| alias.to_ascii().trim_end_matches('.').into()),
            records: answer.texts().filter(|text| is_key_record(text)).sorted().collect(),
        })
    }
}
