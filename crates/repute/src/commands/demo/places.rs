//! An invented internet. Its addresses and AS numbers are those set aside for documentation.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::Path;
use std::{fs, io};

use repute_core::{Address, Network, Timestamp};
use serde_json::json;

/// Each has one provider. The earlier, the more attackers it has.
const COUNTRIES: [&str; 32] = [
    "NL", "US", "CN", "BR", "IN", "RU", "DE", "VN", "SG", "FR", "ID", "GB", "KR", "ZA", "TR", "MX",
    "CA", "JP", "AR", "AU", "NG", "PL", "EG", "UA", "ES", "TH", "CO", "SE", "KE", "IT", "CL", "KZ",
];

const TRADES: [&str; 5] = ["Hosting", "Cloud", "Telecom", "Broadband", "Mobile"];
const IPV4_RANGES: [[u8; 3]; 3] = [[203, 0, 113], [198, 51, 100], [192, 0, 2]];

/// One of the providers, by its place in [`COUNTRIES`].
#[derive(Clone, Copy)]
pub(super) struct Provider(pub(super) u8);

impl Provider {
    pub(super) const COUNT: u8 = COUNTRIES.len() as u8;

    pub(super) fn in_country(code: &str) -> Option<Self> {
        (0..).zip(COUNTRIES).find(|(_, known)| *known == code).map(|(index, _)| Self(index))
    }

    /// A host of its /27. The documentation ranges have room for only 24 such.
    pub(super) fn ipv4(self, host: u8) -> Option<Address> {
        let [a, b, c] = *IPV4_RANGES.get(usize::from(self.0 / 8))?;
        Some(Ipv4Addr::new(a, b, c, self.0 % 8 * 32 + host % 32).into())
    }

    /// A host of its /48.
    pub(super) fn ipv6(self, host: u16) -> Address {
        Ipv6Addr::new(0x2001, 0xdb8, 0x100 + u16::from(self.0), 0, 0, 0, 0, host).into()
    }

    /// RFC 5398 sets aside 16 numbers from 64496 and 16 from 65536.
    fn asn(self) -> u32 {
        u32::from(self.0 % 16) + if self.0 < 16 { 64_496 } else { 65_536 }
    }
}

pub(super) fn write(folder: &Path, now: Timestamp) -> io::Result<()> {
    let mut records = Vec::new();
    for ((index, country), trade) in (0..).zip(COUNTRIES).zip(TRADES.iter().cycle()) {
        let provider = Provider(index);
        let record = json!({
            "country": {"iso_code": country},
            "autonomous_system_number": provider.asn(),
            "autonomous_system_organization": format!("Example {trade} {country}"),
        });
        let ipv4 = provider.ipv4(0).and_then(|first| Network::new(first, 27));
        let networks = ipv4.into_iter().chain(Network::new(provider.ipv6(0), 48));
        records.extend(networks.map(|network| (network, record.clone())));
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("demo.mmdb"), repute_net::geo::encode("Demo", now, &records)?)
}
