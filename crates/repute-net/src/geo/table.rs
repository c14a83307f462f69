//! A file's search tree, flattened to sorted ranges that hold only the fields of a [`Location`].
//!
//! A look-up is one binary search and decodes nothing. Neighbours that differ only in what is
//! dropped, such as their city, become one range.

use std::collections::hash_map::Entry;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use foldhash::HashMap;
use maxminddb::{LookupResult, Reader, WithinOptions};
use repute_core::{Address, Country};

use super::ranges::Ranges;
use super::record::Record;
use super::systems::Systems;
use super::{Fields, FileError, Location, System};

/// A file that shares subtrees has a few networks per node. Damage can make that astronomical.
const MOST_NETWORKS_PER_NODE: usize = 64;

/// The IPv6 address that sorts just before IPv4.
const BEFORE_IPV4: Address =
    Address::from_bits(Ipv4Addr::UNSPECIFIED.to_ipv6_mapped().to_bits() - 1);

pub(super) struct Table {
    ipv4: Ranges<u32, RowId>,
    ipv6: Ranges<u128, RowId>,
    rows: Box<[Row]>,
    systems: Systems,
}

/// An index into [`Table::rows`]. The first row, and so the default, is the empty one.
type RowId = u32;

struct Row {
    country: Option<Country>,
    asn: Option<u32>,
    isp: Option<Box<str>>,
}

impl Table {
    pub(super) fn read(reader: &Reader<&[u8]>) -> Result<Self, FileError> {
        let (mut ipv4, mut ipv6) = (Ranges::default(), Ranges::default());
        let mut rows = Rows::new();
        let most = (reader.metadata().node_count as usize).saturating_mul(MOST_NETWORKS_PER_NODE);

        for (count, found) in reader.networks(walk_options(reader)?)?.enumerate() {
            if count > most {
                return Err(FileError::Damaged("its search tree has no end".to_owned()));
            }
            let found = found?;
            let (network, row) = (found.network()?, rows.id_of(&found)?);
            match (network.network(), network.broadcast()) {
                (IpAddr::V4(first), _) => ipv4.set_from(first.to_bits(), row),
                (IpAddr::V6(first), last) => {
                    // A tree keeps IPv4 in `::/96`, so a network around that holds all of IPv4.
                    if first == Ipv6Addr::UNSPECIFIED {
                        ipv4.set_from(0, row);
                    }
                    ipv6.set_from(first.to_bits(), row);
                    // An alias that the walk leaves out must not inherit this row.
                    if let Some(after) = Address::from(last).next() {
                        ipv6.set_from(after.to_bits(), RowId::default());
                    }
                }
            }
        }
        ipv4.shrink_to_fit();
        ipv6.shrink_to_fit();
        let systems = add_up(&ipv4, &ipv6, &rows.distinct);
        Ok(Self { ipv4, ipv6, rows: rows.distinct.into(), systems })
    }

    pub(super) fn system(&self, asn: u32) -> Option<System<'_>> {
        let (widest, size) = self.systems.get(asn)?;
        Some(System { name: self.locate_span(widest.first()).0.isp, size })
    }

    /// The location of `address`, and the last address of its range.
    pub(super) fn locate_span(&self, address: Address) -> (Location<'_>, Address) {
        let (row, last) = match address.ip() {
            IpAddr::V4(ip) => {
                let (row, next) = self.ipv4.get(ip.to_bits());
                (row, Ipv4Addr::from_bits(next.map_or(u32::MAX, |next| next - 1)).into())
            }
            IpAddr::V6(ip) => {
                let (row, next) = self.ipv6.get(ip.to_bits());
                let last = Address::from_bits(next.map_or(u128::MAX, |next| next - 1));
                (row, if address <= BEFORE_IPV4 { last.min(BEFORE_IPV4) } else { last })
            }
        };
        (self.rows.get(row as usize).map(Row::location).unwrap_or_default(), last)
    }

    pub(super) fn fields(&self) -> Fields {
        Fields::among(self.rows.iter().map(Row::location))
    }
}

fn add_up(ipv4: &Ranges<u32, RowId>, ipv6: &Ranges<u128, RowId>, rows: &[Row]) -> Systems {
    let asn = |row: RowId| rows.get(row as usize).and_then(|row| row.asn);
    let mut systems = Systems::default();
    systems.add(ipv4.iter().map(|(first, next, row)| {
        let last = next.map_or(u32::MAX, |next| next - 1);
        (Ipv4Addr::from_bits(first).into(), Ipv4Addr::from_bits(last).into(), asn(row))
    }));
    systems.add(ipv6.iter().map(|(first, next, row)| {
        let [first, last] =
            [first, next.map_or(u128::MAX, |next| next - 1)].map(Address::from_bits);
        // A copy of IPv4 in `::ffff:0:0/96` must not count twice.
        (first, last, asn(row).filter(|_| !first.is_ipv4()))
    }));
    systems
}

/// Leaves out the aliases of IPv4, such as 6to4, each of which would repeat that whole subtree.
fn walk_options(reader: &Reader<&[u8]>) -> Result<WithinOptions, FileError> {
    let options = WithinOptions::default().include_networks_without_data();
    // Without such a subtree, any network that shares the record of `::` would pass for an alias.
    let has_ipv4 = reader.lookup(Ipv4Addr::UNSPECIFIED.into())?.network()?.is_ipv4();
    Ok(if has_ipv4 { options } else { options.include_aliased_networks() })
}

impl Row {
    fn new(Location { country, asn, isp }: Location<'_>) -> Self {
        Self { country, asn, isp: isp.map(Box::from) }
    }

    fn location(&self) -> Location<'_> {
        Location { country: self.country, asn: self.asn, isp: self.isp.as_deref() }
    }
}

/// Decodes each record once, and gives equal locations one row.
struct Rows<'a> {
    distinct: Vec<Row>,
    by_offset: HashMap<usize, RowId>,
    by_location: HashMap<Location<'a>, RowId>,
}

impl<'a> Rows<'a> {
    fn new() -> Self {
        Self {
            distinct: vec![Row::new(Location::default())],
            by_offset: HashMap::default(),
            by_location: HashMap::from_iter([(Location::default(), RowId::default())]),
        }
    }

    fn id_of(&mut self, found: &LookupResult<'a, &[u8]>) -> Result<RowId, FileError> {
        let Some(offset) = found.offset() else { return Ok(RowId::default()) };
        match self.by_offset.entry(offset) {
            Entry::Occupied(seen) => Ok(*seen.get()),
            Entry::Vacant(unseen) => {
                let location = found.decode::<Record<'a>>()?.unwrap_or_default().into();
                let id = self.by_location.entry(location).or_insert_with(|| {
                    self.distinct.push(Row::new(location));
                    (self.distinct.len() - 1) as RowId
                });
                Ok(*unseen.insert(*id))
            }
        }
    }
}
