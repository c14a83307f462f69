//! Records of the form `name=value; name=value`.

use itertools::Itertools;
use repute_core::text::Quoted;

use crate::Findings;

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// The standards share the form, and differ in what they forgive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// RFC 6376, which BIMI adopts.
    Dkim,
    /// Names have any case, and what cannot be read is skipped.
    Dmarc,
    /// MTA-STS and TLS-RPT: a name may repeat, and no blank may touch the `=`.
    Tls,
}

#[derive(Debug, Clone)]
pub(crate) struct Tags {
    dialect: Dialect,
    pairs: Vec<(String, String)>,
    malformed: Vec<Quoted>,
}

impl Tags {
    pub(crate) fn parse(text: &str, dialect: Dialect) -> Self {
        let (pairs, malformed) = text
            .split(';')
            .map(|part| part.trim_matches(BLANKS))
            .filter(|part| !part.is_empty())
            .map(|part| pair(part, dialect).ok_or_else(|| Quoted::new(part)))
            .partition_result();
        Self { dialect, pairs, malformed }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.pairs.iter().map(|(name, _)| name.as_str())
    }

    /// The first value of a tag.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.pairs.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    /// The items of a tag whose value is a list, from every place where the tag occurs.
    pub(crate) fn items(&self, name: &str, separator: char) -> Vec<&str> {
        let values = self.pairs.iter().filter(|(other, _)| other == name);
        let items = values.flat_map(|(_, value)| value.split(separator));
        items.map(|item| item.trim_matches(BLANKS)).filter(|item| !item.is_empty()).collect()
    }

    /// Whether a tag has this value, in any case.
    pub(crate) fn says(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    /// Reports the first malformed part and the first repeated name. `subject` starts a sentence.
    pub(crate) fn review(&self, subject: &str, code: &'static str, findings: &mut Findings) {
        if let Some(part) = self.malformed.first() {
            let message = format!("{subject} contains {part}, which is not a valid tag.");
            let fix = "Write each tag as name=value in plain ASCII, with semicolons between tags.";
            match self.dialect {
                Dialect::Dmarc => findings.warn(code, message, fix),
                Dialect::Dkim | Dialect::Tls => findings.fail(code, message, fix),
            }
        }
        if let Some(name) =
            self.names().duplicates().next().filter(|_| self.dialect != Dialect::Tls)
        {
            findings.fail(
                code,
                format!("{subject} repeats the tag {}, which makes it invalid.", Quoted::new(name)),
                "Keep each tag once.",
            );
        }
    }
}

fn pair(part: &str, dialect: Dialect) -> Option<(String, String)> {
    let (name, value) = part.split_once('=')?;
    let (bare_name, bare_value) = (name.trim_matches(BLANKS), value.trim_matches(BLANKS));
    let is_valid = bare_name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && bare_name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && bare_value.chars().all(|c| c.is_ascii_graphic() || BLANKS.contains(&c))
        && (dialect != Dialect::Tls || (bare_name, bare_value) == (name, value));
    let name = match dialect {
        Dialect::Dmarc => bare_name.to_ascii_lowercase(),
        Dialect::Dkim | Dialect::Tls => bare_name.into(),
    };
    is_valid.then(|| (name, bare_value.into()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;
    use crate::Status::{self, Fail, Pass, Warn};

    fn by_dialect(text: &str) -> [Status; 3] {
        [Dialect::Dkim, Dialect::Dmarc, Dialect::Tls].map(|dialect| {
            let mut findings = Findings::default();
            Tags::parse(text, dialect).review("It", "syntax", &mut findings);
            findings.status()
        })
    }

    #[test]
    fn each_standard_forgives_its_own_mistakes() {
        assert_eq!(by_dialect("a=1 ;\tb=x=y;"), [Pass, Pass, Pass]);
        assert_eq!(by_dialect("a = 1"), [Pass, Pass, Fail]);
        assert_eq!(by_dialect("a=1; a=2"), [Fail, Fail, Pass]);
        assert_eq!(by_dialect("a=1; A=2"), [Pass, Fail, Pass]);
        assert_eq!(by_dialect("a=1; b"), [Fail, Warn, Fail]);
        assert_eq!(by_dialect("a=1;\u{a0}b=2"), [Fail, Warn, Fail]);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn no_text_makes_it_panic(text in "[a-c=;, \t]{0,30}|(?s).{0,30}") {
            by_dialect(&text);
        }
    }
}
