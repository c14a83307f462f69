//! The grammar of a record (RFC 7208, section 12), and the order in which its terms apply.

use std::mem::{discriminant, replace};
use std::net::IpAddr;

use super::SpfResult;
use super::macros::MacroString;
use super::syntax::SyntaxError;

pub(super) const VERSION: &str = "v=spf1";

/// Every term is kept, malformed or not, so that an audit can name all faults at once.
#[derive(Debug)]
pub(super) struct Record<'t> {
    pub(super) terms: Vec<Term<'t>>,
}

#[derive(Debug)]
pub(super) struct Term<'t> {
    pub(super) text: &'t str,
    pub(super) meaning: Result<Meaning, SyntaxError>,
    /// No evaluation gets to it: a mechanism after `all`, or a `redirect` beside it.
    pub(super) unreachable: bool,
}

#[derive(Debug)]
pub(super) enum Meaning {
    /// With the result that a match gives.
    Mechanism(SpfResult, Mechanism),
    Redirect(MacroString),
    Explanation(MacroString),
    UnknownModifier,
}

/// A mechanism without a target is about the record's own domain.
#[derive(Debug)]
pub(super) enum Mechanism {
    All,
    Include(MacroString),
    A(Option<MacroString>, Prefixes),
    Mx(Option<MacroString>, Prefixes),
    Ptr(Option<MacroString>),
    Ip(IpAddr, Prefixes),
    Exists(MacroString),
}

/// How many leading bits of an address must match, by family.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prefixes {
    pub(super) ipv4: u8,
    pub(super) ipv6: u8,
}

/// The SPF records among a name's TXT records.
pub(super) fn select(texts: &[String]) -> Vec<&str> {
    let is_spf = |text: &&str| {
        text.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(VERSION))
    };
    texts.iter().map(String::as_str).filter(is_spf).collect()
}

impl<'t> Record<'t> {
    /// Reads a text that [`select`] chose.
    pub(super) fn parse(text: &'t str) -> Self {
        let (mut terms, mut modifiers, mut has_all) = (Vec::new(), Vec::new(), false);
        for text in text.split(' ').skip(1).filter(|text| !text.is_empty()) {
            let (mut meaning, mut unreachable) = (meaning_of(text), false);
            match &meaning {
                Ok(Meaning::Mechanism(_, mechanism)) => {
                    let closed = has_all || matches!(mechanism, Mechanism::All);
                    unreachable = replace(&mut has_all, closed);
                }
                Ok(Meaning::UnknownModifier) | Err(_) => {}
                Ok(modifier) if modifiers.contains(&discriminant(modifier)) => {
                    meaning = Err(SyntaxError::Repeated);
                }
                Ok(modifier) => modifiers.push(discriminant(modifier)),
            }
            terms.push(Term { text, meaning, unreachable });
        }
        for term in terms.iter_mut().filter(|term| term.is_redirect()) {
            term.unreachable = has_all;
        }
        // A redirect applies last, wherever it is written.
        terms.sort_by_key(Term::is_redirect);
        Self { terms }
    }

    pub(super) fn first_error(&self) -> Option<(&'t str, SyntaxError)> {
        self.terms.iter().find_map(|term| Some((term.text, *term.meaning.as_ref().err()?)))
    }

    pub(super) fn explanation(&self) -> Option<&MacroString> {
        self.terms.iter().find_map(|term| match &term.meaning {
            Ok(Meaning::Explanation(target)) => Some(target),
            _ => None,
        })
    }
}

impl Term<'_> {
    /// What the term means, if it is well-formed and an evaluation can get to it.
    pub(super) fn effect(&self) -> Option<&Meaning> {
        self.meaning.as_ref().ok().filter(|_| !self.unreachable)
    }

    /// Whether it counts toward the limit of ten look-ups.
    pub(super) fn costs_lookup(&self) -> bool {
        match self.effect() {
            Some(Meaning::Mechanism(_, Mechanism::All | Mechanism::Ip(..))) => false,
            Some(Meaning::Mechanism(..) | Meaning::Redirect(_)) => true,
            Some(Meaning::Explanation(_) | Meaning::UnknownModifier) | None => false,
        }
    }

    pub(super) fn is_redirect(&self) -> bool {
        matches!(self.meaning, Ok(Meaning::Redirect(_)))
    }
}

impl Prefixes {
    const EXACT: Self = Self { ipv4: 32, ipv6: 128 };

    /// Whether the two addresses are of one family and one network.
    pub(super) fn join(self, one: IpAddr, other: IpAddr) -> bool {
        match (one, other) {
            (IpAddr::V4(one), IpAddr::V4(other)) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros() >= self.ipv4.into()
            }
            (IpAddr::V6(one), IpAddr::V6(other)) => {
                (one.to_bits() ^ other.to_bits()).leading_zeros() >= self.ipv6.into()
            }
            _ => false,
        }
    }
}

fn meaning_of(term: &str) -> Result<Meaning, SyntaxError> {
    if !term.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(SyntaxError::Character);
    }
    if let Some((name, value)) = term.split_once('=').filter(|(name, _)| is_modifier_name(name)) {
        return match name.to_ascii_lowercase().as_str() {
            "redirect" => MacroString::domain(value).map(Meaning::Redirect),
            "exp" => MacroString::domain(value).map(Meaning::Explanation),
            _ => MacroString::text(value).map(|_| Meaning::UnknownModifier),
        };
    }
    let (result, rest) = match term.split_at_checked(1) {
        Some(("+", rest)) => (SpfResult::Pass, rest),
        Some(("-", rest)) => (SpfResult::Fail, rest),
        Some(("~", rest)) => (SpfResult::Softfail, rest),
        Some(("?", rest)) => (SpfResult::Neutral, rest),
        _ => (SpfResult::Pass, term),
    };
    Ok(Meaning::Mechanism(result, mechanism(rest)?))
}

fn is_modifier_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn mechanism(text: &str) -> Result<Mechanism, SyntaxError> {
    let (name, argument) = text.split_at(text.find([':', '/']).unwrap_or(text.len()));
    let target = |text: &str| MacroString::domain(text.strip_prefix(':').unwrap_or_default());
    let optional = |text: &str| (!text.is_empty()).then(|| target(text)).transpose();
    let hosts = |mechanism: fn(_, _) -> Mechanism| {
        let (rest, ipv6) = split_prefix(argument, "//", 128)?;
        let (rest, ipv4) = split_prefix(rest, "/", 32)?;
        if rest.starts_with('/') {
            return Err(SyntaxError::PrefixLength);
        }
        Ok(mechanism(optional(rest)?, Prefixes { ipv4, ipv6 }))
    };
    let network = |bits| {
        let (rest, length) = split_prefix(argument, "/", bits)?;
        match (rest.strip_prefix(':').and_then(|address| address.parse().ok()), bits) {
            (Some(ip @ IpAddr::V4(_)), 32) => {
                Ok(Mechanism::Ip(ip, Prefixes { ipv4: length, ..Prefixes::EXACT }))
            }
            (Some(ip @ IpAddr::V6(_)), 128) => {
                Ok(Mechanism::Ip(ip, Prefixes { ipv6: length, ..Prefixes::EXACT }))
            }
            _ => Err(SyntaxError::Address),
        }
    };
    match name.to_ascii_lowercase().as_str() {
        "all" if argument.is_empty() => Ok(Mechanism::All),
        "all" => Err(SyntaxError::Argument),
        "include" => target(argument).map(Mechanism::Include),
        "exists" => target(argument).map(Mechanism::Exists),
        "ptr" => optional(argument).map(Mechanism::Ptr),
        "a" => hosts(Mechanism::A),
        "mx" => hosts(Mechanism::Mx),
        "ip4" => network(32),
        "ip6" => network(128),
        _ => Err(SyntaxError::UnknownMechanism),
    }
}

/// Takes a prefix length off the end. Only digits make one, since a name may hold slashes too.
fn split_prefix<'t>(text: &'t str, mark: &str, bits: u8) -> Result<(&'t str, u8), SyntaxError> {
    let split = text.rsplit_once(mark);
    match split.filter(|(_, digits)| digits.bytes().all(|byte| byte.is_ascii_digit())) {
        None => Ok((text, bits)),
        Some((rest, digits)) => match digits.parse::<u8>() {
            Ok(length) if length <= bits && length.to_string() == digits => Ok((rest, length)),
            _ => Err(SyntaxError::PrefixLength),
        },
    }
}
