//! The headers whose value is one of a few words.

use itertools::Itertools;

use super::HeadersRating as Rating;
use super::csp::Policy;

fn words(header: &str) -> impl DoubleEndedIterator<Item = String> {
    header.split(',').map(|word| word.trim().to_ascii_lowercase())
}

/// `policies` are those from headers. Their `frame-ancestors` overrides X-Frame-Options.
pub(super) fn rate_framing(header: Option<&str>, policies: &[Policy]) -> Rating {
    let fix = "Send X-Frame-Options: SAMEORIGIN, or frame-ancestors 'self' in the policy.";
    let by_policy = policies.iter().filter_map(Policy::restricts_framing).max();
    let word = header.map(|header| words(header).all_equal_value().unwrap_or_default());
    match (by_policy, word.as_deref()) {
        (Some(true), _) => Rating::pass(5, "The policy's frame-ancestors limits framing."),
        (Some(false), _) => {
            Rating::warn(0, "The policy's frame-ancestors lets any site frame the page.")
                .fix("Name the sites that may, or use frame-ancestors 'self'.")
        }
        (None, Some("deny" | "sameorigin")) => {
            Rating::pass(5, "Other sites cannot frame the page.")
        }
        (None, Some(word)) if word.starts_with("allow-from") => {
            Rating::warn(0, "Browsers ignore ALLOW-FROM, so any site can frame the page.")
                .fix("Name that site in the policy's frame-ancestors instead.")
        }
        (None, Some(_)) => Rating::fail(-20, "The value is neither DENY nor SAMEORIGIN.").fix(fix),
        (None, None) => {
            Rating::missing(-20, "Any site can frame the page to steal clicks.").fix(fix)
        }
    }
}

pub(super) fn rate_sniffing(header: Option<&str>) -> Rating {
    let fix = "Send X-Content-Type-Options: nosniff";
    match header.and_then(|header| words(header).next()).as_deref() {
        Some("nosniff") => Rating::pass(0, "Browsers keep to the declared content type."),
        Some(_) => Rating::fail(-5, "The value is not nosniff.").fix(fix),
        None => Rating::missing(-5, "Browsers may guess that a file is a script.").fix(fix),
    }
}

pub(super) fn rate_referrer(header: Option<&str>) -> Rating {
    let fix = "Send Referrer-Policy: strict-origin-when-cross-origin";
    let Some(header) = header else {
        return Rating::missing(0, "The browser's default applies.").fix(fix);
    };
    let last_known = words(header).rev().find_map(|word| match word.as_str() {
        "no-referrer" | "same-origin" | "strict-origin" | "strict-origin-when-cross-origin" => {
            Some(Rating::pass(5, "Other sites learn the page's origin at most."))
        }
        "no-referrer-when-downgrade" | "origin" | "origin-when-cross-origin" | "unsafe-url" => {
            Some(
                Rating::warn(-5, format!("{word} tells other sites more than they need.")).fix(fix),
            )
        }
        _ => None,
    });
    last_known.unwrap_or_else(|| Rating::fail(-5, "Browsers do not know the value.").fix(fix))
}

/// One of the three headers that isolate a page from other origins.
pub(super) struct Isolation {
    pub(super) name: &'static str,
    /// The first is the one to advise.
    restrictive: &'static [&'static str],
    open: &'static str,
    /// What the header does if it is restrictive.
    purpose: &'static str,
}

pub(super) const ISOLATION: [Isolation; 3] = [
    Isolation {
        name: "Cross-Origin-Opener-Policy",
        restrictive: &["same-origin", "same-origin-allow-popups", "noopener-allow-popups"],
        open: "unsafe-none",
        purpose: "cut the page off from other sites' windows",
    },
    Isolation {
        name: "Cross-Origin-Embedder-Policy",
        restrictive: &["require-corp", "credentialless"],
        open: "unsafe-none",
        purpose: "keep other sites' private resources out of the page",
    },
    Isolation {
        name: "Cross-Origin-Resource-Policy",
        restrictive: &["same-origin", "same-site"],
        open: "cross-origin",
        purpose: "keep other sites from loading the page as a resource",
    },
];

impl Isolation {
    pub(super) fn rate(&self, header: Option<&str>) -> Rating {
        let Self { name, restrictive, open, purpose } = self;
        let fix = format!("To {purpose}, send {name}: {}", restrictive.first().unwrap_or(open));
        // Parameters such as `report-to` may follow, and the case matters.
        match header.and_then(|header| header.split(';').next()).map(str::trim) {
            None => Rating::missing(0, "The header is optional.").fix(fix),
            Some(word) if restrictive.contains(&word) => {
                Rating::pass(10, format!("Browsers {purpose}."))
            }
            Some(word) if word == *open => Rating::pass(0, "The value restricts nothing.").fix(fix),
            Some(_) => Rating::fail(-5, "Browsers do not know the value.").fix(fix),
        }
    }
}
