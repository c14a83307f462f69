//! The engine's figures as metrics.

use repute_core::subscription::Health as FeedHealth;
use repute_engine::{Backlog, Health, Vitals};

use super::sheet::Sheet;

pub(super) fn write_vitals(vitals: &Vitals, sheet: &mut Sheet) {
    let is_loaded = vitals.health != Health::Loading;
    let lag = if let Health::Behind(lag) = vitals.health { lag.as_seconds() } else { 0 };
    sheet.gauge("repute_loaded", "1 once memory is loaded.").is(u8::from(is_loaded));
    sheet
        .gauge("repute_database_up", "0 while the node serves without its database.")
        .is(u8::from(vitals.health != Health::Degraded));
    sheet.gauge("repute_follower_lag_seconds", "How long the node has been behind.").is(lag);

    sheet
        .counter("repute_reports_total", "Reports that this node has stored.")
        .is(vitals.stored_reports);
    sheet
        .gauge("repute_queued_reports", "Reports that wait for their commit.")
        .is(vitals.queued_reports);
    sheet
        .gauge("repute_queued_reports_limit", "The setting reports.queue.")
        .is(vitals.most_queued_reports);
    sheet
        .counter("repute_background_failures_total", "Rounds of recurring work that failed.")
        .by("work", &vitals.failures);
    let mut deliveries =
        sheet.counter("repute_deliveries_total", "Tries to hand over a mail or an SMS.");
    for ((channel, outcome), count) in &vitals.deliveries {
        deliveries.sample("", &[("channel", channel), ("outcome", outcome)], count);
    }

    if is_loaded {
        write_lists(vitals, sheet);
    }
}

fn write_lists(vitals: &Vitals, sheet: &mut Sheet) {
    sheet
        .gauge("repute_known_addresses", "Single addresses that are reported or imported.")
        .is(vitals.known_addresses);
    sheet
        .gauge("repute_list_entries", "Addresses and ranges that have at least this score.")
        .by("minimum_score", vitals.listed);
    sheet
        .gauge("repute_list_age_seconds", "Since the lists were last built or amended.")
        .is(vitals.list_age.as_seconds());

    let sources = || vitals.sources.iter();
    sheet
        .gauge("repute_source_entries", "The size of a source's latest import.")
        .by("source", sources().map(|source| (&source.name, source.entries)));
    sheet
        .gauge("repute_source_expiry_timestamp_seconds", "When a source stops counting.")
        .by("source", sources().map(|source| (&source.name, source.expires_at.unix())));
}

pub(super) fn write_backlog(backlog: &Backlog, sheet: &mut Sheet) {
    sheet.gauge("repute_due_jobs", "Jobs whose next step is due.").is(backlog.jobs.count);
    sheet
        .gauge("repute_oldest_due_job_seconds", "How long the oldest of them has been due.")
        .is(backlog.jobs.longest_wait.as_seconds());

    let outbox = || backlog.outbox.iter();
    sheet
        .gauge("repute_outbox_messages", "Messages that are neither delivered nor given up.")
        .by("channel", outbox().map(|(channel, line)| (channel, line.count)));
    sheet
        .gauge("repute_oldest_message_seconds", "How long the oldest of them has waited.")
        .by("channel", outbox().map(|(channel, line)| (channel, line.longest_wait.as_seconds())));

    let mut states = sheet.gauge("repute_subscription_state", "1 for a subscription's state.");
    for (name, health) in &backlog.subscriptions {
        for state in FeedHealth::ALL {
            states.sample("", &[("source", name), ("state", state)], u8::from(state == health));
        }
    }
}
