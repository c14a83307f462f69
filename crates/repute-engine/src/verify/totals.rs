//! Running totals.
//!
//! A day's totals must be the sum of its reports, unless it is sealed and they are pruned. The
//! totals of all time must be the sum of the days. Whatever is written later adds to both sides, so
//! what a snapshot shows a total to lack can simply be added to it.

use std::collections::BTreeSet;

use repute_core::totals::{Cell, Counts, Grain, Totals};
use repute_core::{Period, Timestamp};
use repute_store::{Reader, Series};

use super::{Difference, Verified, Verifier};
use crate::{Error, Result};

/// Older routes are shown nowhere, and are tidied away.
const ROUTES_MATTER_FOR: Period = Period::hours(25);

impl Verifier<'_> {
    pub(super) async fn verify_totals(&mut self, verified: &mut Verified) -> Result<()> {
        self.verify_unsettled().await?;
        let mut snapshot = self.store.snapshot().await?;
        snapshot.lift_time_limits().await?;
        let days = snapshot.days_with_figures().await?;
        let mut series = snapshot.series_of_totals().await?;
        let sealed_before = snapshot.sealed_before().await?;
        drop(snapshot);

        // What the days lack, as long as that is not mended, is no fault of the totals of all time.
        let mut unmended = Totals::default();
        for &day in days.range(sealed_before..) {
            let mut snapshot = self.store.snapshot().await?;
            if day < snapshot.sealed_before().await? {
                continue;
            }
            let mut lack = lack_of_day(&mut snapshot, day, &mut series).await?;
            lack.routes.retain(|route, _| self.clock.now().since(route.hour) <= ROUTES_MATTER_FOR);
            for (cell, counts) in &lack.cells {
                if cell.grain == Grain::Day && !self.repair {
                    *unmended.cells.entry(of_all_time(series_of(cell))).or_default() += *counts;
                }
            }
            self.conclude(lack, snapshot).await?;
            verified.days += 1;
            (self.on_progress)(verified);
        }

        // An unsettled contribution is missing from both sides alike.
        let (mut snapshot, mut lack) = (self.store.snapshot().await?, unmended);
        snapshot.lift_time_limits().await?;
        for (series, counts) in snapshot.settled_sums(Grain::Day).await? {
            *lack.cells.entry(of_all_time(series)).or_default() += counts;
        }
        for (series, counts) in snapshot.settled_sums(Grain::AllTime).await? {
            *lack.cells.entry(of_all_time(series)).or_default() += -counts;
        }
        self.conclude(lack, snapshot).await
    }

    /// One unreadable row keeps all others from being settled. Its share then shows as a lack.
    async fn verify_unsettled(&mut self) -> Result<()> {
        let unsettled = self.store.read().await?.unsettled().await?;
        for (id, _) in unsettled.into_iter().filter(|(_, read)| read.is_none()) {
            (self.on_difference)(Difference::UnreadableContributions);
            if self.repair {
                let mut transaction = self.store.write().await?;
                transaction.delete_unsettled(id).await?;
                transaction.commit().await?;
            }
        }
        Ok(())
    }

    /// Tells what totals lack in `snapshot`, and adds it if that is wanted.
    async fn conclude(&mut self, mut lack: Totals, mut snapshot: Reader) -> Result<()> {
        let corrections = snapshot.corrections().await?;
        drop(snapshot);
        lack.cells.retain(|_, counts| *counts != Counts::default());
        lack.routes.retain(|_, counts| *counts != Counts::default());
        for (&cell, &lack) in &lack.cells {
            (self.on_difference)(Difference::Total { cell, lack });
        }
        for (&route, &lack) in &lack.routes {
            (self.on_difference)(Difference::Route { route, lack });
        }

        if self.repair && lack != Totals::default() {
            let mut transaction = self.store.write().await?;
            if !transaction.correct_totals(lack, corrections).await? {
                return Err(Error::Unavailable("another repair is under way".into()));
            }
            transaction.commit().await?;
        }
        Ok(())
    }
}

/// Adds to `series` those that have begun since it was read.
async fn lack_of_day(
    snapshot: &mut Reader,
    day: Timestamp,
    series: &mut BTreeSet<Series>,
) -> Result<Totals> {
    let mut lack = snapshot.sum_of_reports(day).await?;
    let unsettled = snapshot.unsettled().await?.into_iter().filter_map(|(_, read)| read).flatten();
    lack.take_away(unsettled.filter(|it| it.at().day() == day).collect());
    lack.cells.retain(|cell, _| cell.grain != Grain::AllTime);

    series.extend(lack.cells.keys().map(series_of));
    lack.take_away(snapshot.settled_on(day, &Vec::from_iter(series.iter().copied())).await?);
    Ok(lack)
}

fn series_of(cell: &Cell) -> Series {
    (cell.category, cell.country)
}

fn of_all_time((category, country): Series) -> Cell {
    Cell { grain: Grain::AllTime, category, country, start: Timestamp::EPOCH }
}
