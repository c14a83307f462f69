//! Content-Security-Policy. A browser enforces every policy that it is given, so a weakness
//! counts only if all of them have it.

use super::HeadersRating as Rating;

const EXAMPLE: &str =
    "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'self'";

/// Those that do not restrict a kind of source, and so have no `-src` in their name.
const OTHER_DIRECTIVES: &str = "base-uri block-all-mixed-content form-action frame-ancestors \
    report-to report-uri require-trusted-types-for sandbox trusted-types upgrade-insecure-requests";

// Each kind of content is governed by the first of its directives that a policy has.
const SCRIPTS: &[&str] = &["script-src-elem", "script-src", "default-src"];
const HANDLERS: &[&str] = &["script-src-attr", "script-src", "default-src"];
const EVAL: &[&str] = &["script-src", "default-src"];
const STYLES: &[&str] = &["style-src-elem", "style-src", "default-src"];

/// Directives with their sources, in lower case.
pub(super) struct Policy(Vec<(String, Vec<String>)>);

impl Policy {
    /// The policies in a header, without those that have no known directive.
    pub(super) fn parse_all(header: &str) -> Vec<Self> {
        let directive = |text: &str| {
            let mut words = text.split_ascii_whitespace().map(str::to_ascii_lowercase);
            Some((words.next().filter(|name| is_directive(name))?, words.collect()))
        };
        let policies =
            header.split(',').map(|it| Self(it.split(';').filter_map(directive).collect()));
        policies.filter(|policy| !policy.0.is_empty()).collect()
    }

    /// `None` if the policy leaves that kind of content alone. Of a repeated directive, the first
    /// counts.
    fn sources(&self, directives: &[&str]) -> Option<&[String]> {
        let find = |wanted: &&str| self.0.iter().find(|(name, _)| name == wanted);
        directives.iter().find_map(find).map(|(_, sources)| sources.as_slice())
    }

    fn allows(&self, directives: &[&str], test: impl Fn(&[String]) -> bool) -> bool {
        self.sources(directives).is_none_or(test)
    }

    fn allows_inline(&self, directives: &[&str]) -> bool {
        let cancelling = ["'nonce-", "'sha256-", "'sha384-", "'sha512-", "'strict-dynamic'"];
        let cancels = |source: &String| cancelling.iter().any(|start| source.starts_with(start));
        self.allows(directives, |it| has(it, "'unsafe-inline'") && !it.iter().any(cancels))
    }

    /// With `'strict-dynamic'`, browsers ignore the list of hosts.
    fn allows_scripts_from(&self, test: impl Fn(&str) -> bool) -> bool {
        self.allows(SCRIPTS, |it| !has(it, "'strict-dynamic'") && it.iter().any(|it| test(it)))
    }

    /// Whether `frame-ancestors` keeps any site out. `None` if the policy does not have it.
    pub(super) fn restricts_framing(&self) -> Option<bool> {
        Some(!self.sources(&["frame-ancestors"])?.iter().any(|source| is_anywhere(source)))
    }
}

fn is_directive(name: &str) -> bool {
    ["-src", "-src-elem", "-src-attr"].iter().any(|end| name.ends_with(end))
        || OTHER_DIRECTIVES.split(' ').any(|known| known == name)
}

fn has(sources: &[String], keyword: &str) -> bool {
    sources.iter().any(|source| source == keyword)
}

fn is_anywhere(source: &str) -> bool {
    matches!(source, "*" | "http:" | "https:" | "data:" | "http://*" | "https://*")
}

/// What a page has in the way of a policy, beside the valid ones.
pub(super) struct Sent {
    pub(super) enforcing: bool,
    pub(super) report_only: bool,
}

pub(super) fn rate(policies: &[Policy], sent: Sent, over_https: bool) -> Rating {
    let all = |weakness: &dyn Fn(&Policy) -> bool| policies.iter().all(weakness);
    if policies.is_empty() {
        rate_absence(sent)
    } else if all(&|it| it.sources(SCRIPTS).is_none()) {
        Rating::fail(-20, "The policy does not restrict scripts.")
            .fix("Add default-src 'self', or a script-src with the page's own sources.")
    } else if all(&|it| it.allows_inline(SCRIPTS)) || all(&|it| it.allows_inline(HANDLERS)) {
        Rating::fail(-20, "The policy allows inline scripts, so injected ones run too.").fix(
            "Move scripts into files or give them a nonce or hash, and remove 'unsafe-inline'.",
        )
    } else if all(&|it| it.allows_scripts_from(is_anywhere)) {
        Rating::fail(-20, "The policy allows scripts from anywhere.")
            .fix("Name the hosts that scripts come from, instead of *, https: or data:.")
    } else if over_https && all(&|it| it.allows_scripts_from(|it| it.starts_with("http:"))) {
        Rating::fail(-20, "The policy allows scripts over plain http.")
            .fix("Change the http: sources of scripts to https:.")
    } else if all(&|it| it.allows(EVAL, |sources| has(sources, "'unsafe-eval'"))) {
        Rating::warn(-10, "The policy lets scripts run text as code.")
            .fix("Remove 'unsafe-eval' once no script needs eval().")
    } else if all(&|it| it.allows_inline(STYLES)) {
        Rating::pass(0, "The policy restricts scripts, and allows inline styles.")
            .fix("Set a style-src without 'unsafe-inline'.")
    } else if all(&|it| it.allows(&["default-src"], |it| it.iter().any(|it| it != "'none'"))) {
        Rating::pass(5, "The policy allows nothing unsafe.")
    } else {
        Rating::pass(10, "The policy allows nothing unsafe, and denies by default.")
    }
}

fn rate_absence(sent: Sent) -> Rating {
    let start = format!("Start from Content-Security-Policy: {EXAMPLE}");
    if sent.enforcing {
        Rating::fail(-25, "The policy has no directive that browsers know.").fix(start)
    } else if sent.report_only {
        Rating::fail(-25, "The policy only reports, and blocks nothing.")
            .fix("Once its reports are clean, send it as Content-Security-Policy.")
    } else {
        Rating::missing(-25, "Nothing limits what an injected script can do.").fix(start)
    }
}
