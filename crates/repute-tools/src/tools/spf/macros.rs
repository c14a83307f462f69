//! Names and explanations with macros in them (RFC 7208, section 7).

use std::net::IpAddr;

use itertools::Itertools;
use repute_core::Timestamp;

use super::dns;
use super::envelope::Envelope;
use super::syntax::SyntaxError;

#[derive(Debug, Clone)]
pub(super) struct MacroString(Vec<Piece>);

#[derive(Debug, Clone)]
enum Piece {
    Literal(String),
    Escape(&'static str),
    Macro(Macro),
}

#[derive(Debug, Clone)]
struct Macro {
    /// In upper case, it asks for the value URL-encoded.
    letter: char,
    /// How many parts to keep, from the right.
    parts: usize,
    reversed: bool,
    delimiters: String,
}

/// What the macros stand for.
pub(super) struct Values<'v> {
    pub(super) envelope: &'v Envelope,
    /// That of the record being evaluated.
    pub(super) domain: &'v str,
    /// The server's confirmed reverse name.
    pub(super) host: Option<String>,
    pub(super) now: Timestamp,
}

impl MacroString {
    /// A term's target, which must end in a macro or a top-level domain.
    pub(super) fn domain(text: &str) -> Result<Self, SyntaxError> {
        let target = Self::parse(text, "slodiphv")?;
        let ends_well = match target.0.last() {
            Some(Piece::Literal(end)) => ends_in_top_label(end),
            last => last.is_some(),
        };
        let fits_dns = target.fixed_name().is_none_or(|name| dns::name(&name).is_some());
        if ends_well && fits_dns { Ok(target) } else { Err(SyntaxError::Domain) }
    }

    /// An explanation, which may use three more letters.
    pub(super) fn text(text: &str) -> Result<Self, SyntaxError> {
        Self::parse(text, "slodiphvcrt")
    }

    fn parse(mut rest: &str, letters: &str) -> Result<Self, SyntaxError> {
        if !rest.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Err(SyntaxError::Character);
        }
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let (piece, after) = match rest.split_at_checked(2) {
                Some(("%%", after)) => (Piece::Escape("%"), after),
                Some(("%_", after)) => (Piece::Escape(" "), after),
                Some(("%-", after)) => (Piece::Escape("%20"), after),
                Some(("%{", after)) => after
                    .split_once('}')
                    .and_then(|(body, after)| Some((Macro::parse(body, letters)?, after)))
                    .map(|(found, after)| (Piece::Macro(found), after))
                    .ok_or(SyntaxError::Macro)?,
                _ if rest.starts_with('%') => return Err(SyntaxError::Macro),
                _ => {
                    let (literal, after) = rest.split_at(rest.find('%').unwrap_or(rest.len()));
                    (Piece::Literal(literal.into()), after)
                }
            };
            pieces.push(piece);
            rest = after;
        }
        Ok(Self(pieces))
    }

    /// Whether it has `%{p}`, which costs look-ups to expand.
    pub(super) fn needs_host(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Macro(Macro { letter: 'p' | 'P', .. })))
    }

    /// The name, if it is the same for every message.
    pub(super) fn fixed_name(&self) -> Option<String> {
        let pieces = self.0.iter().map(|piece| match piece {
            Piece::Literal(text) => Some(text.as_str()),
            Piece::Escape(text) => Some(*text),
            Piece::Macro(_) => None,
        });
        Some(dns::fitted(&pieces.collect::<Option<String>>()?))
    }

    pub(super) fn expand(&self, values: &Values<'_>) -> String {
        String::from_iter(self.0.iter().map(|piece| match piece {
            Piece::Literal(text) => text.clone(),
            Piece::Escape(text) => (*text).into(),
            Piece::Macro(found) => found.expand(values),
        }))
    }
}

fn ends_in_top_label(text: &str) -> bool {
    text.strip_suffix('.').unwrap_or(text).rsplit_once('.').is_some_and(|(_, label)| {
        label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && !label.bytes().all(|byte| byte.is_ascii_digit())
            && label.trim_matches('-') == label
    })
}

impl Macro {
    /// Reads what stands between the braces.
    fn parse(body: &str, letters: &str) -> Option<Self> {
        let mut characters = body.chars();
        let letter = characters.next().filter(|it| letters.contains(it.to_ascii_lowercase()))?;
        let digits = String::from_iter(characters.take_while_ref(char::is_ascii_digit));
        let parts = digits.parse().unwrap_or(usize::MAX);
        let after_r = characters.as_str().strip_prefix(['r', 'R']);
        let delimiters = after_r.unwrap_or(characters.as_str());
        (parts > 0 && delimiters.chars().all(|it| ".-+,/_=".contains(it))).then(|| Self {
            letter,
            parts,
            reversed: after_r.is_some(),
            delimiters: if delimiters.is_empty() { "." } else { delimiters }.into(),
        })
    }

    fn expand(&self, values: &Values<'_>) -> String {
        let value = values.of(self.letter.to_ascii_lowercase());
        let mut parts = Vec::from_iter(value.split(|it| self.delimiters.contains(it)));
        if self.reversed {
            parts.reverse();
        }
        let kept = parts.iter().skip(parts.len().saturating_sub(self.parts)).join(".");
        if self.letter.is_ascii_uppercase() { url_encoded(&kept) } else { kept }
    }
}

impl Values<'_> {
    fn of(&self, letter: char) -> String {
        let Envelope { ip, sender, helo } = self.envelope;
        match (letter, ip.ip()) {
            ('s', _) => sender.to_string(),
            ('l', _) => sender.local.clone(),
            ('o', _) => sender.domain.clone(),
            ('d', _) => self.domain.into(),
            ('h', _) => helo.0.clone(),
            ('i', IpAddr::V6(ip)) => format!("{:032X}", ip.to_bits()).chars().join("."),
            ('i' | 'c', _) => ip.to_string(),
            ('v', IpAddr::V4(_)) => "in-addr".into(),
            ('v', IpAddr::V6(_)) => "ip6".into(),
            ('t', _) => self.now.unix().to_string(),
            ('p', _) if let Some(host) = &self.host => host.clone(),
            // That leaves `p` without a name, and `r`, the receiver.
            _ => "unknown".into(),
        }
    }
}

fn url_encoded(text: &str) -> String {
    String::from_iter(text.bytes().map(|byte| {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    }))
}
