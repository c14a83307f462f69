//! How a resolver answers for a name that it blocks.

use std::str::FromStr;

use itertools::Itertools;
use repute_core::Address;
use repute_core::text::{Quoted, deserialize_parsed};
use repute_net::dns::Answer;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockSign {
    NxDomain,
    /// Without an authority section, and with the RA flag off.
    BareNxDomain,
    Address(Address),
}

impl BlockSign {
    pub(super) fn is_in(self, answer: &Answer) -> bool {
        let message = &answer.message;
        match self {
            Self::NxDomain => !answer.name_exists(),
            Self::BareNxDomain => {
                !answer.name_exists()
                    && message.authorities.is_empty()
                    && !message.metadata.recursion_available
            }
            Self::Address(address) => answer.addresses().contains(&address),
        }
    }
}

impl FromStr for BlockSign {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "nxdomain" => Ok(Self::NxDomain),
            "bare-nxdomain" => Ok(Self::BareNxDomain),
            _ => text.parse().map(Self::Address).map_err(|_| {
                format!("{} is neither nxdomain, bare-nxdomain nor an address", Quoted::new(text))
            }),
        }
    }
}

impl<'de> Deserialize<'de> for BlockSign {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer)
    }
}
