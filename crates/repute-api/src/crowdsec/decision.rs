//! A ban as a bouncer reads it, and the parameters by which a bouncer picks among bans.

use repute_core::Network;
use repute_engine::LEASE;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::input::{BadInput, Query};

/// Constant, because the firewall bouncer keeps a set for each origin and deletes from that one.
const ORIGIN: &str = "repute";
const SCENARIO: &str = "repute/ban";
const TYPE: &str = "ban";

/// A removal has every field too: the firewall bouncer crashes on a missing one.
#[derive(Serialize)]
pub(super) struct Decision {
    id: u64,
    origin: &'static str,
    scenario: &'static str,
    r#type: &'static str,
    scope: &'static str,
    value: Network,
    duration: String,
}

impl Decision {
    pub(super) fn ban(range: Network) -> Self {
        Self::lasting(range, LEASE.as_seconds())
    }

    pub(super) fn lifted(range: Network) -> Self {
        Self::lasting(range, 0)
    }

    fn lasting(range: Network, seconds: u32) -> Self {
        Self {
            // Few enough bits for a bouncer in Lua or JavaScript.
            id: xxh3_64_with_seed(&range.first().to_bytes(), range.prefix_len().into()) >> 12,
            origin: ORIGIN,
            scenario: SCENARIO,
            r#type: TYPE,
            scope: if range.single().is_some() { "Ip" } else { "Range" },
            value: range,
            duration: format!("{}h{}m{}s", seconds / 3_600, seconds / 60 % 60, seconds % 60),
        }
    }
}

#[derive(Clone, Copy, Hash)]
pub(super) struct Filter {
    addresses: bool,
    ranges: bool,
}

impl Filter {
    pub(super) fn read(query: &Query) -> Result<Self, BadInput> {
        let any = |parameter, matches: &dyn Fn(&str) -> bool| {
            let list = query.optional::<String>(parameter)?.map(|list| list.to_lowercase());
            let mut items = list.iter().flat_map(|list| list.split(',')).map(str::trim);
            Ok::<_, BadInput>(
                list.is_some().then(|| items.any(|item| !item.is_empty() && matches(item))),
            )
        };
        let has = |parameter, word| {
            Ok::<_, BadInput>(any(parameter, &|item| item == word)? != Some(false))
        };
        let in_scenario = |item: &str| SCENARIO.contains(item);
        let wanted = has("origins", ORIGIN)?
            && has("type", TYPE)?
            && any("scenarios_containing", &in_scenario)? != Some(false)
            && any("scenarios_not_containing", &in_scenario)? != Some(true);
        Ok(Self {
            addresses: wanted && has("scopes", "ip")? && has("scope", "ip")?,
            ranges: wanted && has("scopes", "range")? && has("scope", "range")?,
        })
    }

    pub(super) fn admits(self, range: Network) -> bool {
        if range.single().is_some() { self.addresses } else { self.ranges }
    }

    pub(super) fn admits_nothing(self) -> bool {
        !self.addresses && !self.ranges
    }
}
