//! A report's comment, made safe to store.
//!
//! Comments are often raw log lines. What could harm the reporter's users is removed before
//! anything is stored.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::cut;

/// Patterns and their replacements, applied in order.
const REDACTIONS: &[(&str, &str)] = &[
    // The user and password in a URL
    (r"(://)[^/\s@]+@", "${1}[removed]@"),
    // Every value in a query
    (r#"([?&][^\s=&?]+=)[^\s&"]+"#, "${1}[removed]"),
    // A query inside another URL
    (r#"(?i)(%3F[^\s&"]+?%3D)[^\s&"]+"#, "${1}[removed]"),
    // Mail addresses, URL-encoded ones too
    (r"[\w.%+-]+(?:@|%40|%2540)[\w-]+(?:\.[\w-]+)+", "[email]"),
    // Credentials in HTTP headers
    (r"(?i)\b((?:authorization|cookie)\s*:\s*)[^\n]+", "${1}[removed]"),
    (r"(?i)\b(bearer\s+)[\w.~+/=-]+", "${1}[removed]"),
    // A value assigned to a name that suggests a secret
    (
        r#"(?ix)
        ( (?: passw(?:or)?d | passphrase | pwd | secret | token | apikey | session_?id
            | (?:\b|_|%5B) (?:pass|key|session) (?:\b|_) )
          (?: [\w\[\]-] | %5[BD] )* \\?["']? \s* (?:=>?|:|%3D) \s*
        | --(?:pass(?:word)?|token|secret) \s+ )
        (?: "[^"]*" | '[^']*' | [^\s&]+ )"#,
        "${1}[removed]",
    ),
    // Secrets that are known by their shape: JSON web tokens and our own keys
    (r"\beyJ[\w-]+\.[\w-]+\.[\w-]*|\brepute[0-9a-f]{48}\b", "[removed]"),
];

static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    REDACTIONS
        .iter()
        .filter_map(|(pattern, with)| Some((Regex::new(pattern).ok()?, *with)))
        .collect()
});

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Comment {
    text: String,
    echo: bool,
}

impl Comment {
    pub fn new(raw: &str, most_bytes: usize) -> Self {
        // The final cut comes after the rules, so that half a secret cannot slip past them.
        let mut text: String = cut(raw.trim(), most_bytes.saturating_mul(4))
            .chars()
            .filter(|c| !c.is_control() || matches!(c, '\n' | '\t'))
            .collect();
        for (pattern, replacement) in RULES.iter() {
            if let Cow::Owned(redacted) = pattern.replace_all(&text, *replacement) {
                text = redacted;
            }
        }
        Self { text: cut(&text, most_bytes).into(), echo: is_echo(raw.trim()) }
    }

    /// Whether the client reports the address only because this service scored it high. Such a
    /// report has no weight, or a score would feed itself.
    pub fn is_echo(&self) -> bool {
        self.echo
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

fn is_echo(comment: &str) -> bool {
    let percentage =
        comment.strip_prefix("community confidence ").and_then(|rest| rest.strip_suffix('%'));
    percentage.is_some_and(|number| number.parse::<u8>().is_ok())
        || comment.ends_with("reputation_threat")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const MOST_BYTES: usize = 1_024;

    fn comment(raw: &str) -> Comment {
        Comment::new(raw, MOST_BYTES)
    }

    fn stored(raw: &str) -> String {
        comment(raw).as_str().to_owned()
    }

    #[test]
    fn every_rule_compiles() {
        assert_eq!(RULES.len(), REDACTIONS.len());
    }

    #[test]
    fn secrets_and_mail_addresses_are_removed() {
        for (raw, expected) in [
            (
                "GET /reset?token=SECRET&email=jane%40example.com HTTP/1.1",
                "GET /reset?token=[removed]&email=[removed] HTTP/1.1",
            ),
            ("from=<jane.doe+x@mail.example.com> rejected", "from=<[email]> rejected"),
            ("POST /u/jane%40example.com", "POST /u/[email]"),
            ("user=root password=hunter2 port=22", "user=root password=[removed] port=22"),
            (r#"{"db_password": "a b", "n": 1}"#, r#"{"db_password": [removed], "n": 1}"#),
            ("sent Bearer abc.DEF-1 twice", "sent Bearer [removed] twice"),
            ("Authorization: Basic dTpw\nnext", "Authorization: [removed]\nnext"),
            ("ftp://root:toor@example.org/", "ftp://[removed]@example.org/"),
            (
                "user[password]=a user%5Bpass%5D=b pwd[]=c",
                "user[password]=[removed] user%5Bpass%5D=[removed] pwd[]=[removed]",
            ),
            (
                "password_confirmation=a access_key=b",
                "password_confirmation=[removed] access_key=[removed]",
            ),
            ("mysql --password hunter2 -h db", "mysql --password [removed] -h db"),
            ("GET /r%3Fcode%3DSECRET now", "GET /r%3Fcode%3D[removed] now"),
            ("bypass=1 compass: north keyboard=x", "bypass=1 compass: north keyboard=x"),
            ("jwt eyJhbGciOi.eyJzdWIi.c2ln", "jwt [removed]"),
        ] {
            assert_eq!(stored(raw), expected);
        }
    }

    #[test]
    fn an_ordinary_log_line_is_kept() {
        let line = "sshd[812]: Failed password for invalid user admin from 203.0.113.7 port 4242";
        assert_eq!(stored(line), line);
    }

    #[test]
    fn a_mail_address_across_the_cut_is_not_half_kept() {
        let raw = format!("{} jane@example.com", "x".repeat(MOST_BYTES - 10));
        assert!(stored(&raw).ends_with(" [email]"));
    }

    #[test]
    fn echoes_of_our_own_score_are_recognised() {
        assert!(comment("community confidence 87%").is_echo());
        assert!(comment("Site (https://blog.example): reputation_threat\n").is_echo());
        assert!(!comment("5 failed logins, community confidence low").is_echo());
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn any_text_is_stored_short_and_without_nul(raw in r"(?s).{0,600}") {
            let text = stored(&raw);
            prop_assert!(text.len() <= MOST_BYTES && !text.contains('\0'));
        }
    }
}
