//! A few rows that never change. Most pages hold only IPv4, and take little more than half the room.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use repute_core::{Address, CategorySet, Timestamp};

use super::Row;

#[derive(Debug, Clone)]
pub(super) enum Page {
    Ipv4(Arc<[Narrow]>),
    Any(Arc<[Row]>),
}

#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed)]
pub(super) struct Narrow {
    ip: Ipv4Addr,
    categories: CategorySet,
    last_reported: Timestamp,
    has_reports: bool,
    protected: bool,
}

impl Page {
    pub(super) fn new(rows: &[Row]) -> Self {
        let narrow = rows.iter().map(|row| {
            let Row { address, categories, last_reported, has_reports, protected } = *row;
            let IpAddr::V4(ip) = address.ip() else { return None };
            Some(Narrow { ip, categories, last_reported, has_reports, protected })
        });
        narrow.collect::<Option<_>>().map_or_else(|| Self::Any(rows.into()), Self::Ipv4)
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Ipv4(rows) => rows.len(),
            Self::Any(rows) => rows.len(),
        }
    }

    pub(super) fn get(&self, number: usize) -> Option<Row> {
        match self {
            Self::Ipv4(rows) => {
                let Narrow { ip, categories, last_reported, has_reports, protected } =
                    *rows.get(number)?;
                Some(Row { address: ip.into(), categories, last_reported, has_reports, protected })
            }
            Self::Any(rows) => rows.get(number).copied(),
        }
    }

    pub(super) fn find(&self, address: Address) -> Option<Row> {
        let number = match self {
            Self::Ipv4(rows) => rows.binary_search_by_key(&address, |row| row.ip.into()),
            Self::Any(rows) => rows.binary_search_by_key(&address, |row| row.address),
        };
        self.get(number.ok()?)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Row> {
        (0..).map_while(|number| self.get(number))
    }

    pub(super) fn last_address(&self) -> Address {
        self.get(self.len().saturating_sub(1)).map_or(Address::MIN, |row| row.address)
    }
}
