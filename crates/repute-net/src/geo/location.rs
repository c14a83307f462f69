//! What the geo databases can say about an address.

use repute_core::Country;

/// A field is `None` where no file has it for the address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Location<'a> {
    pub country: Option<Country>,
    pub asn: Option<u32>,
    /// The provider's name, or else that of the autonomous system.
    pub isp: Option<&'a str>,
}

impl Location<'_> {
    /// Fills the gaps from `fallback`.
    pub(super) fn or(self, fallback: Self) -> Self {
        Self {
            country: self.country.or(fallback.country),
            asn: self.asn.or(fallback.asn),
            isp: self.isp.or(fallback.isp),
        }
    }

    pub(super) fn lacks_any(self, fields: Fields) -> bool {
        (fields.country && self.country.is_none())
            || (fields.asn && self.asn.is_none())
            || (fields.isp && self.isp.is_none())
    }
}

/// A choice among the fields of a [`Location`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fields {
    pub country: bool,
    pub asn: bool,
    pub isp: bool,
}

impl Fields {
    /// The fields that at least one of `locations` has.
    pub(super) fn among<'a>(locations: impl Iterator<Item = Location<'a>>) -> Self {
        let any = locations.fold(Location::default(), Location::or);
        Self { country: any.country.is_some(), asn: any.asn.is_some(), isp: any.isp.is_some() }
    }
}
