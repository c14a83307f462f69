//! For each country and each AS: how many addresses it has, and the worst of them.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use repute_core::Address;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::search::Place;
use repute_net::geo::Databases;

use super::Shelf;

/// How many more addresses a board holds than a search shows, so that a few can leave it before
/// it has to be drawn up again.
const SPARE: usize = 16;

/// Sorts worst first.
type Rank = (Reverse<u8>, Address);

#[derive(Clone, Default)]
pub(super) struct Boards {
    pub(super) geo: Arc<Databases>,
    shown: usize,
    by_place: HashMap<Place, (HeadCount, Arc<Board>)>,
}

/// Always the exact start of its place's addresses, worst first.
type Board = Vec<Rank>;

/// How many addresses of a place are reported or imported.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct HeadCount {
    pub known: usize,
    /// Those that firewalls block by default.
    pub blocked: usize,
}

impl Boards {
    /// Boards that can each show `shown` addresses.
    pub(super) fn draw_up(shelves: &[Shelf], geo: Arc<Databases>, shown: usize) -> Self {
        let mut boards = Self { geo, shown, by_place: HashMap::default() };
        if !boards.geo.is_empty() {
            for (score, shelf) in (0..=100).zip(shelves).rev() {
                shelf.rows.iter().for_each(|row| boards.enter(score, row.address));
            }
        }
        boards
    }

    /// The boards after some addresses have left and others come, each with its score. `shelves`
    /// already shows that.
    pub(super) fn amend(
        &self,
        departures: &[(u8, Address)],
        arrivals: impl Iterator<Item = (u8, Address)>,
        shelves: &[Shelf],
    ) -> Self {
        let mut boards = self.clone();
        departures.iter().for_each(|(score, address)| boards.strike(*score, *address));
        arrivals.for_each(|(score, address)| boards.enter(score, address));

        let runs_short = |place| {
            boards
                .by_place
                .get(&place)
                .is_some_and(|(count, board)| board.len() < self.shown.min(count.known))
        };
        if departures.iter().flat_map(|(_, address)| self.places(*address)).any(runs_short) {
            return Self::draw_up(shelves, Arc::clone(&self.geo), self.shown);
        }
        boards
    }

    pub(super) fn worst_in(&self, place: Place) -> impl Iterator<Item = Address> {
        let ranks = self.by_place.get(&place).into_iter().flat_map(|(_, board)| board.iter());
        ranks.take(self.shown).map(|(_, address)| *address)
    }

    pub(super) fn head_count(&self, place: Place) -> HeadCount {
        self.by_place.get(&place).map(|(count, _)| *count).unwrap_or_default()
    }

    fn enter(&mut self, score: u8, address: Address) {
        let (rank, depth) = ((Reverse(score), address), self.shown + SPARE);
        for place in self.places(address) {
            let (count, board) = self.by_place.entry(place).or_default();
            // Behind the last on a partial board, a worse address may wait that it does not know.
            let has_room = board.len() == count.known && board.len() < depth;
            if has_room || board.last().is_some_and(|last| rank < *last) {
                let board = Arc::make_mut(board);
                board.truncate(depth - 1);
                board.reserve_exact(1);
                board.insert(board.partition_point(|other| *other < rank), rank);
            }
            count.known += 1;
            count.blocked += usize::from(score >= BLOCKING_THRESHOLD);
        }
    }

    fn strike(&mut self, score: u8, address: Address) {
        for place in self.places(address) {
            let Some((count, board)) = self.by_place.get_mut(&place) else { continue };
            count.known -= 1;
            count.blocked -= usize::from(score >= BLOCKING_THRESHOLD);
            if let Ok(position) = board.binary_search(&(Reverse(score), address)) {
                Arc::make_mut(board).remove(position);
            }
        }
    }

    fn places(&self, address: Address) -> impl Iterator<Item = Place> + use<> {
        let location = self.geo.locate(address);
        location
            .country
            .map(Place::Country)
            .into_iter()
            .chain(location.asn.map(Place::AutonomousSystem))
    }
}
