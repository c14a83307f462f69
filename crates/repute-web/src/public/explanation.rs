//! Why an address has its score, in plain words. It draws only on what a public check tells.

use repute_core::Timestamp;
use repute_core::score::Constraint;
use repute_engine::Check;

use super::score;
use crate::Visit;
use crate::filters::counted;

/// Sentences, the most telling first.
pub(super) fn explain(check: &Check, cleared_at: Option<Timestamp>, visit: &Visit) -> Vec<String> {
    let Some(cleared_at) = cleared_at.filter(|_| check.protected_as.is_none()) else {
        return of_evidence(check, visit);
    };
    let cleared = format!(
        "A dispute was granted on {}, and all earlier evidence set aside.",
        cleared_at.format("%-d %b %Y")
    );
    match check.last_reported {
        None => vec![cleared, "Nobody has reported this address since.".into()],
        Some(_) => [vec![cleared, "Since then:".into()], of_evidence(check, visit)].concat(),
    }
}

fn of_evidence(check: &Check, visit: &Visit) -> Vec<String> {
    let constraints = check.assessment.constraints().filter_map(of_constraint).map(String::from);
    if score::is_not_routable(check) || check.protected_as.is_some() {
        return constraints.collect();
    }
    let network = check.network.as_ref().map(|network| {
        format!(
            "{} addresses of its network, {}, were reported. One subscriber usually holds such a \
             network, so every address in it scores at least {}.",
            network.summary.hosts(),
            network.range,
            network.score,
        )
    });
    let Some(newest) = check.summary.last_reported() else {
        let unreported = match (&network, check.listed_by.is_empty()) {
            (None, true) => {
                "Nobody has reported this address, and no imported list names it. That is no \
                 proof of good conduct, only that nothing is known against it."
            }
            (None, false) => {
                "Nobody has reported this address here. Its score comes from an imported list."
            }
            (Some(_), true) => "Nobody has reported this very address.",
            (Some(_), false) => {
                "Nobody has reported this very address, but an imported list names it."
            }
        };
        return std::iter::once(unreported.into()).chain(network).collect();
    };

    let (reports, when) = (check.summary.reports(), visit.relative(newest));
    let reported = match reports {
        1 => format!("This address was reported once, {when}."),
        _ => {
            format!("This address was reported {}, most recently {when}.", counted(reports, "time"))
        }
    };
    let sensed = (check.assessment.honeypot_bonus >= 0.5)
        .then(|| "A sensor saw it at first hand, which weighs most.".to_owned());
    let faded = (check.evidence.recency_weight < 0.5).then(|| {
        let left = (check.evidence.recency_weight * 100.0).ceil();
        format!("Reports fade: even the newest has at most {left}% of its weight left.")
    });
    std::iter::once(reported).chain(sensed).chain(faded).chain(constraints).chain(network).collect()
}

fn of_constraint(constraint: Constraint) -> Option<&'static str> {
    Some(match constraint {
        Constraint::SingleWitness => {
            "All reports come from one witness, whose word alone cannot raise a score above 49."
        }
        Constraint::Unconfirmed => {
            "Too few trusted witnesses have confirmed it lately, so reports cannot take it to 75."
        }
        Constraint::ListedBySource => {
            "An imported list rates it higher than the reports do, and the higher figure counts."
        }
        Constraint::Protected => {
            "This address is protected, as public resolvers and proxies are: blocking it would \
             lock out innocent people. It scores 0, whatever is reported about it."
        }
        Constraint::NotRoutable => {
            "This address is private or reserved. It means another machine in each network, so \
             it cannot be reported. If your logs show it as an attacker, they may be naming \
             your own proxy."
        }
        Constraint::Maximum | Constraint::ListedByNetwork => return None,
    })
}
