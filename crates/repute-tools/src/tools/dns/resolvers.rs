//! The resolvers that can be compared, as the operator's file lists them.

use std::collections::BTreeMap;
use std::str::FromStr;

use itertools::Itertools;
use repute_core::text::Quoted;
use serde::Deserialize;
use utoipa::ToSchema;

use super::block_sign::BlockSign;
use crate::settings::Nameserver;

pub const BUILT_IN: &str = include_str!("../../../data/resolvers.toml");

repute_core::words! {
    /// A set of resolvers that the operator has picked.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsPreset {
        Fast = "fast",
        Diverse = "diverse",
    }
}

/// Every id in a set belongs to a resolver, and no set is empty.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resolvers {
    default: Option<Vec<String>>,
    #[serde(default)]
    presets: BTreeMap<DnsPreset, Vec<String>>,
    #[serde(rename = "resolver")]
    all: Vec<Server>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Server {
    pub(super) id: String,
    pub(super) operator: String,
    pub(super) region: Option<String>,
    pub(super) addresses: Vec<Nameserver>,
    /// `None` for a resolver that does not filter.
    pub(super) block_signs: Option<Vec<BlockSign>>,
}

impl Resolvers {
    /// Three questions to each still fit a request's queries.
    pub(super) const MOST: usize = 64;

    /// In the order of the file.
    pub(super) fn all(&self) -> impl Iterator<Item = &Server> {
        self.all.iter()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.all().map(|server| server.id.as_str())
    }

    /// Whether a preset has the resolver; without a preset, whether the default set does.
    pub(super) fn includes(&self, preset: Option<DnsPreset>, server: &Server) -> bool {
        let set = preset.and_then(|preset| self.presets.get(&preset)).or(self.default.as_ref());
        set.is_none_or(|ids| ids.contains(&server.id))
    }

    pub(super) fn check_ids(&self, ids: &[String]) -> Result<(), String> {
        match ids.iter().find(|id| !self.ids().any(|known| known == *id)) {
            Some(id) => Err(format!("{} is not one of {}", Quoted::new(id), self.ids().join(", "))),
            None => Ok(()),
        }
    }
}

impl FromStr for Resolvers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let file: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        if !(1..=Self::MOST).contains(&file.all.len()) {
            return Err(format!("it must list between 1 and {} resolvers", Self::MOST));
        }
        if let Some(id) = file.ids().duplicates().next() {
            return Err(format!("two resolvers have the id {}", Quoted::new(id)));
        }
        file.all().try_for_each(Server::check)?;
        for set in file.default.iter().chain(file.presets.values()) {
            if set.is_empty() {
                return Err("the default set or a preset is empty".into());
            }
            file.check_ids(set)?;
        }
        Ok(file)
    }
}

impl Server {
    pub(super) fn filters(&self) -> bool {
        self.block_signs.is_some()
    }

    fn check(&self) -> Result<(), String> {
        let id = Quoted::new(&self.id);
        let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        if self.id.is_empty() || !self.id.bytes().all(is_allowed) {
            Err(format!("the id {id} is not made of lower-case letters, digits and hyphens"))
        } else if !(1..=3).contains(&self.addresses.len()) {
            Err(format!("the resolver {id} must have between 1 and 3 addresses"))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_built_in_set_has_a_resolver_that_filters() {
        let file: Resolvers = BUILT_IN.parse().unwrap();
        assert_eq!((file.all().count(), file.all().filter(|it| it.filters()).count()), (15, 5));
        for preset in [None, Some(DnsPreset::Fast), Some(DnsPreset::Diverse)] {
            assert!(!file.all().any(|server| server.filters() && file.includes(preset, server)));
        }
    }

    #[test]
    fn a_mistake_in_the_file_is_named() {
        let one = "[[resolver]]\nid = 'a'\noperator = 'A'\naddresses = ['192.0.2.1:5353']\n";
        assert!(one.parse::<Resolvers>().is_ok());
        for (text, complaint) in [
            (format!("default = ['b']\n{one}"), "'b' is not one of a"),
            (format!("presets.fast = []\n{one}"), "is empty"),
            (format!("presets.slow = ['a']\n{one}"), "'slow' is not one of fast, diverse"),
            (format!("{one}{one}"), "two resolvers have the id 'a'"),
            (format!("{one}block_signs = ['teapot']"), "'teapot' is neither"),
            (format!("{one}colour = 'red'"), "unknown field"),
            (one.replace("'a'", "'A,b'"), "lower-case letters"),
            (one.replace("'192.0.2.1:5353'", ""), "between 1 and 3 addresses"),
        ] {
            let error = text.parse::<Resolvers>().unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
