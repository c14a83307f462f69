//! The two policies that a page can also set in `<meta>` elements.

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Meta {
    pub(super) security_policies: Vec<String>,
    pub(super) referrer: Option<String>,
}

impl Meta {
    /// Reads the head of a page, which may be cut off anywhere.
    pub(super) fn parse(mut html: &str) -> Self {
        let mut meta = Self::default();
        while let Some((_, tag)) = html.split_once('<') {
            if let Some(comment) = tag.strip_prefix("!--") {
                html = comment.split_once("-->").map_or("", |(_, rest)| rest);
                continue;
            }
            let (name, rest) = word(tag, &['/', '>']);
            let Some((attributes, rest)) = attributes(rest) else { break };
            html = rest;
            let get = |name: &str| {
                attributes.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)).map(|(_, it)| *it)
            };
            let has = |name, value| get(name).is_some_and(|it| it.eq_ignore_ascii_case(value));
            match name.to_ascii_lowercase().as_str() {
                "body" => break,
                "meta" if has("http-equiv", "content-security-policy") => {
                    meta.security_policies.extend(get("content").map(unescaped));
                }
                "meta" if has("name", "referrer") => meta.referrer = get("content").map(unescaped),
                name @ ("script" | "style" | "title") => {
                    let end = rest.to_ascii_lowercase().find(&format!("</{name}"));
                    html = end.and_then(|end| rest.get(end..)).unwrap_or_default();
                }
                _ => {}
            }
        }
        meta
    }
}

/// A tag's attributes, and what follows the tag. `None` if the tag has no end.
fn attributes(mut text: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let mut found = Vec::new();
    loop {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || it == '/');
        if text.is_empty() || text.starts_with('>') {
            return Some((found, text.strip_prefix('>')?));
        }
        let (name, rest) = word(text, &['=', '/', '>']);
        let (value, rest) = match rest.trim_start().strip_prefix('=').map(str::trim_start) {
            None => ("", rest),
            Some(value) => match value.split_at_checked(1) {
                Some((quote @ ("\"" | "'"), quoted)) => quoted.split_once(quote)?,
                _ => word(value, &['>']),
            },
        };
        found.push((name, value));
        text = rest;
    }
}

/// Splits before the first blank or the first of `ends`.
fn word<'t>(text: &'t str, ends: &[char]) -> (&'t str, &'t str) {
    let end = text.find(|it: char| it.is_whitespace() || ends.contains(&it));
    text.split_at(end.unwrap_or(text.len()))
}

/// Templates escape the apostrophes around a policy's keywords.
fn unescaped(value: &str) -> String {
    let spellings = ["&#39;", "&#039;", "&#x27;", "&apos;"];
    spellings.iter().fold(value.into(), |value: String, it| value.replace(it, "'"))
}
