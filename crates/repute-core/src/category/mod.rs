//! Threat categories, sets of them, and the themed lists that group them.

mod catalogue;
mod themes;

use std::fmt;
use std::ops::{BitOr, BitOrAssign};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::catalogue::CATEGORIES;
pub use self::themes::{THEMES, Theme};
use crate::text::Quoted;

#[derive(Debug, PartialEq, Eq)]
pub struct Category {
    pub id: u8,
    pub name: &'static str,
    /// From 1 (low) to 10 (critical).
    pub severity: u8,
    pub description: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CategoryError {
    #[error("at least one category is needed")]
    Empty,
    #[error("{0} is not a category; ids run from 1 to 58")]
    Unknown(Quoted),
    #[error(
        "{0} is neither a threat category (1 to 58) nor a blacklist category (101 to 109, or its slug)"
    )]
    UnknownInFilter(Quoted),
}

impl Category {
    pub fn by_id(id: u8) -> Option<&'static Self> {
        CATEGORIES.get(usize::from(id).checked_sub(1)?)
    }

    pub fn is_about_wordpress(&self) -> bool {
        self.name.starts_with("WP ")
    }

    /// Finds a category by id, or by name whatever its case, spacing and punctuation.
    pub fn find(text: &str) -> Result<&'static Self, CategoryError> {
        let text = text.trim();
        let found = match text.parse() {
            Ok(id) => Self::by_id(id),
            Err(_) => CATEGORIES.iter().find(|known| letters(known.name).eq(letters(text))),
        };
        found.ok_or_else(|| CategoryError::Unknown(Quoted::new(text)))
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// A set of categories: bit `n` stands for id `n`. In JSON, an array of ids.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CategorySet(u64);

impl CategorySet {
    pub const EMPTY: Self = Self(0);
    const KNOWN: u64 = ((1 << CATEGORIES.len()) - 1) << 1;

    /// The set of these ids, leaving out any that is no category.
    pub const fn of(mut ids: &[u8]) -> Self {
        let mut bits = 0;
        while let [id, rest @ ..] = ids {
            bits |= 1u64.unbounded_shl(*id as u32);
            ids = rest;
        }
        Self::from_bits(bits)
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::KNOWN)
    }

    pub const fn to_bits(self) -> u64 {
        self.0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The ids in ascending order.
    pub fn ids(self) -> impl Iterator<Item = u8> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let id = (left != 0).then(|| left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(id)
        })
    }

    pub fn iter(self) -> impl Iterator<Item = &'static Category> {
        self.ids().filter_map(Category::by_id)
    }

    /// The highest severity in the set; 0 if it is empty.
    pub fn severity(self) -> u8 {
        self.iter().map(|category| category.severity).max().unwrap_or(0)
    }

    /// Prints the ids with `separator` between them.
    pub fn joined(self, separator: char) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            self.ids().enumerate().try_for_each(|(position, id)| match position {
                0 => write!(f, "{id}"),
                _ => write!(f, "{separator}{id}"),
            })
        })
    }
}

impl From<&Category> for CategorySet {
    fn from(category: &Category) -> Self {
        Self::of(&[category.id])
    }
}

impl BitOr for CategorySet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for CategorySet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromStr for CategorySet {
    type Err = CategoryError;

    /// Reads one or more ids or names, separated by commas, semicolons or bars. Ids alone may
    /// also be separated by spaces.
    fn from_str(text: &str) -> Result<Self, CategoryError> {
        let only_ids = !text.chars().any(char::is_alphabetic);
        let separates = |c: char| matches!(c, ',' | ';' | '|') || only_ids && c.is_whitespace();
        let mut set = Self::EMPTY;
        for item in text.split(separates).filter(|item| !item.trim().is_empty()) {
            set |= Category::find(item)?.into();
        }
        if set.is_empty() { Err(CategoryError::Empty) } else { Ok(set) }
    }
}

impl fmt::Debug for CategorySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.ids()).finish()
    }
}

impl Serialize for CategorySet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_seq(self.ids())
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for CategorySet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Vec::deserialize(deserializer).map(|ids| Self::of(&ids))
        } else {
            u64::deserialize(deserializer).map(Self::from_bits)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_numbered_from_1_to_58() {
        assert!(CATEGORIES.iter().map(|category| category.id).eq(1..=58));
        assert!(CATEGORIES.iter().all(|category| Category::find(category.name) == Ok(category)));
    }

    #[test]
    fn sets_are_read_by_id_or_name() {
        for text in ["18,22", " 22 ; 18 ,", "18 22", "ssh|Brute force", "18, SSH, 18"] {
            assert_eq!(text.parse(), Ok(CategorySet::of(&[18, 22])), "{text}");
        }
    }

    #[test]
    fn unknown_and_missing_categories_are_refused() {
        for text in ["0", "59", "300", "-18", "18,nonsense", "18.22", "?"] {
            assert!(
                matches!(text.parse::<CategorySet>(), Err(CategoryError::Unknown(_))),
                "{text}"
            );
        }
        assert_eq!(" , ".parse::<CategorySet>(), Err(CategoryError::Empty));
    }

    #[test]
    fn a_set_is_as_severe_as_its_worst_member() {
        assert_eq!(CategorySet::of(&[13, 22, 14]).severity(), 7);
        assert_eq!(CategorySet::of(&[13, 22, 14]).joined(';').to_string(), "13;14;22");
    }
}
