//! The worst addresses of each country and each AS, kept ready for searches.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use repute_core::Address;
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
    by_place: HashMap<Place, Arc<Board>>,
}

/// Always the exact start of its place's addresses, worst first.
#[derive(Clone, Default)]
struct Board {
    ranks: Vec<Rank>,
    /// Whether the place has further addresses, all milder than these.
    has_more: bool,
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

    /// The boards after `changed` addresses have left and `arrivals` have come, which `shelves`
    /// already shows.
    pub(super) fn amend(
        &self,
        changed: &[Address],
        arrivals: impl Iterator<Item = (u8, Address)>,
        shelves: &[Shelf],
    ) -> Self {
        let mut boards = self.clone();
        changed.iter().for_each(|address| boards.strike(*address));
        arrivals.for_each(|(score, address)| boards.enter(score, address));

        let runs_short = |place| {
            boards
                .by_place
                .get(&place)
                .is_some_and(|board| board.has_more && board.ranks.len() < self.shown)
        };
        if changed.iter().flat_map(|address| self.places(*address)).any(runs_short) {
            return Self::draw_up(shelves, Arc::clone(&self.geo), self.shown);
        }
        boards
    }

    pub(super) fn worst_in(&self, place: Place) -> impl Iterator<Item = Address> {
        let ranks = self.by_place.get(&place).into_iter().flat_map(|board| &board.ranks);
        ranks.take(self.shown).map(|(_, address)| *address)
    }

    fn enter(&mut self, score: u8, address: Address) {
        let (rank, depth) = ((Reverse(score), address), self.shown + SPARE);
        for place in self.places(address) {
            let board = self.by_place.entry(place).or_default();
            // Behind the last one shown, a worse address may be waiting that the board does not know.
            if board.has_more && board.ranks.last().is_none_or(|last| rank > *last) {
                continue;
            }
            let board = Arc::make_mut(board);
            board.ranks.reserve_exact(1);
            board.ranks.insert(board.ranks.partition_point(|other| *other < rank), rank);
            board.has_more |= board.ranks.len() > depth;
            board.ranks.truncate(depth);
        }
    }

    fn strike(&mut self, address: Address) {
        for place in self.places(address) {
            if let Some(board) = self.by_place.get_mut(&place)
                && let Some(position) = board.ranks.iter().position(|(_, held)| *held == address)
            {
                Arc::make_mut(board).ranks.remove(position);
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
