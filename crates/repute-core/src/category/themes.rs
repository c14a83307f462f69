//! Themed blacklists, which the API calls blacklist categories.
//!
//! They are numbered from 101, so that one filter can take both kinds of id.

use super::{Category, CategoryError, CategorySet};
use crate::text::Quoted;

#[derive(Debug)]
pub struct Theme {
    pub id: u8,
    pub slug: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub categories: CategorySet,
}

pub static THEMES: [Theme; 9] = [
    Theme {
        id: 101,
        slug: "spam",
        name: "Spam",
        description: "Unsolicited mail, comments, form posts and sign-ups",
        categories: CategorySet::of(&[10, 11, 12, 39, 40, 41, 42, 47]),
    },
    Theme {
        id: 102,
        slug: "brute-force",
        name: "Brute Force",
        description: "Password guessing against any service",
        categories: CategorySet::of(&[5, 18, 22, 31, 32, 33]),
    },
    Theme {
        id: 103,
        slug: "cms-login",
        name: "CMS Login",
        description: "Attacks on the logins of content management systems",
        categories: CategorySet::of(&[5, 15, 18, 19, 21, 31, 32, 33, 55]),
    },
    Theme {
        id: 104,
        slug: "web-attacks",
        name: "Web Attacks",
        description: "Exploits, injection and hostile scanning of websites",
        categories: CategorySet::of(&[
            15, 16, 19, 21, 34, 35, 36, 37, 38, 44, 45, 48, 49, 50, 52, 55, 56, 57, 58,
        ]),
    },
    Theme {
        id: 105,
        slug: "malware",
        name: "Malware",
        description: "Compromised hosts, and those that spread or direct malware",
        categories: CategorySet::of(&[20, 24, 25, 26, 27, 43, 46]),
    },
    Theme {
        id: 106,
        slug: "ddos",
        name: "DDoS",
        description: "Floods and other attempts to exhaust a service",
        categories: CategorySet::of(&[4, 6, 51, 53, 54]),
    },
    Theme {
        id: 107,
        slug: "fraud",
        name: "Fraud",
        description: "Phishing, spoofing, and fraudulent orders or calls",
        categories: CategorySet::of(&[3, 7, 8, 17]),
    },
    Theme {
        id: 108,
        slug: "infrastructure",
        name: "Infrastructure",
        description: "Attacks on DNS, open proxies and port scans",
        categories: CategorySet::of(&[1, 2, 9, 14]),
    },
    Theme {
        id: 109,
        slug: "apt",
        name: "Advanced Threats",
        description: "Zero-day, supply-chain, device and state-backed attacks",
        categories: CategorySet::of(&[23, 28, 29, 30, 38]),
    },
];

impl Theme {
    fn find(text: &str) -> Option<&'static Self> {
        let id = text.parse().ok();
        THEMES.iter().find(|theme| Some(theme.id) == id || theme.slug.eq_ignore_ascii_case(text))
    }
}

impl CategorySet {
    /// Reads a list filter: themes by id or slug and categories by id or name, comma-separated.
    pub fn from_filter(text: &str) -> Result<Self, CategoryError> {
        let mut set = Self::EMPTY;
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            set |= match Theme::find(item) {
                Some(theme) => theme.categories,
                None => Category::find(item)
                    .map_err(|_| CategoryError::UnknownInFilter(Quoted::new(item)))?
                    .into(),
            };
        }
        if set.is_empty() { Err(CategoryError::Empty) } else { Ok(set) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wordpress_category_is_in_a_theme() {
        let themed = THEMES.iter().fold(CategorySet::EMPTY, |all, theme| all | theme.categories);
        assert_eq!(CategorySet::of(&Vec::from_iter(31..=58)).without(themed), CategorySet::EMPTY);
    }

    #[test]
    fn a_filter_mixes_both_kinds_of_id_and_slugs() {
        let expected = CategorySet::of(&[1, 2, 3, 7, 8, 9, 14, 17, 22]);
        assert_eq!(CategorySet::from_filter("22, Fraud,108"), Ok(expected));
        assert!(CategorySet::from_filter("110").is_err());
    }
}
