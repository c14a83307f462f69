//! Invented attackers. A few are tireless, and most come and go within days.

use std::ops::RangeInclusive;

use fastrand::Rng;
use repute_core::{Address, CategorySet};

use super::places::Provider;

const ATTACKERS: usize = 700;

/// What an attacker gets reported for, and in what words. The earlier, the more common.
const HABITS: [(&[u8], &str); 12] = [
    (&[18, 22], "Failed SSH logins as root"),
    (&[31], "Guessed passwords at wp-login.php"),
    (&[14], "Probed closed ports"),
    (&[21, 58], "Asked for /.env and configuration backups"),
    (&[18, 33], "Hundreds of logins in one XML-RPC call"),
    (&[19], "Crawls in spite of robots.txt"),
    (&[16, 21], "SQL in the search field"),
    (&[10, 39], "Link spam in comments"),
    (&[11], "Mail to a spam trap"),
    (&[4], "Took part in a flood"),
    (&[20, 23], "Spreads a worm over Telnet"),
    (&[7], "Hosts a copy of a login page"),
];

pub(super) struct Attacker {
    pub(super) address: Address,
    pub(super) categories: CategorySet,
    pub(super) comment: &'static str,
    active: RangeInclusive<u32>,
    zeal: u32,
}

pub(super) struct Attackers(Vec<Attacker>);

impl Attackers {
    /// Days count from 0 to `today`.
    pub(super) fn invent(rng: &mut Rng, today: u32) -> Self {
        // The address of every example in the manual has a page worth seeing.
        let [(ssh, comment), ..] = HABITS;
        let mut attackers = Vec::from_iter(Provider(0).ipv4(7).map(|address| Attacker {
            address,
            categories: CategorySet::of(ssh),
            comment,
            active: today / 4..=today,
            zeal: 12,
        }));
        for _ in 0..ATTACKERS {
            let provider = Provider(skewed(rng, Provider::COUNT.into()) as u8);
            let ipv4 = provider.ipv4(rng.u8(1..31)).filter(|_| rng.u8(..6) > 0);
            let address = ipv4.unwrap_or_else(|| provider.ipv6(rng.u16(1..)));
            let Some(&(ids, comment)) = HABITS.get(skewed(rng, HABITS.len())) else { continue };
            let (zeal, days) = if rng.u8(..10) == 0 { (6, 10..40) } else { (1, 1..9) };
            let first = rng.u32(..=today);
            let active = first..=first + rng.u32(days);
            if attackers.iter().all(|known| known.address != address) {
                let categories = CategorySet::of(ids);
                attackers.push(Attacker { address, categories, comment, active, zeal });
            }
        }
        Self(attackers)
    }

    /// One of those active on that day, by their zeal.
    pub(super) fn pick(&self, rng: &mut Rng, day: u32) -> Option<&Attacker> {
        let mut active = self.0.iter().filter(|attacker| attacker.active.contains(&day));
        let total: u32 = active.clone().map(|attacker| attacker.zeal).sum();
        let (ticket, mut passed) = (rng.u32(..total.max(1)), 0);
        active.find(|attacker| {
            passed += attacker.zeal;
            passed > ticket
        })
    }

    /// The tireless and a few others, from days before they come here until weeks after they left.
    pub(super) fn known_elsewhere(&self, day: u32) -> impl Iterator<Item = &Attacker> {
        let noticed = self.0.iter().enumerate().filter(|(place, it)| it.zeal > 1 || place % 5 == 0);
        noticed
            .map(|(_, attacker)| attacker)
            .filter(move |it| *it.active.start() <= day + 6 && day <= it.active.end() + 21)
    }
}

/// Below `count`, and more often low than high.
fn skewed(rng: &mut Rng, count: usize) -> usize {
    (rng.f64().powf(1.8) * count as f64) as usize
}
