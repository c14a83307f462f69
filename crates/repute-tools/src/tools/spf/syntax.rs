//! The ways in which a term can be malformed. Any of them voids the whole record.

/// The message is a clause to put after the term.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum SyntaxError {
    #[error("holds a character that is not printable ASCII")]
    Character,
    #[error("is not a mechanism that SPF has")]
    UnknownMechanism,
    #[error("takes no argument")]
    Argument,
    #[error("has no valid domain name")]
    Domain,
    #[error("has no valid address")]
    Address,
    #[error("has no valid prefix length")]
    PrefixLength,
    #[error("has a malformed macro")]
    Macro,
    #[error("repeats a modifier that may appear only once")]
    Repeated,
}

impl SyntaxError {
    pub(super) fn fix(self) -> &'static str {
        match self {
            Self::Character => {
                "Type the record again, with plain hyphens, and plain spaces between its terms."
            }
            Self::UnknownMechanism => {
                "Correct or remove it. The mechanisms are all, include, a, mx, ptr, ip4, ip6 and \
                 exists; redirect and exp take '=' instead of ':'."
            }
            Self::Argument => "Write -all or ~all with nothing after it.",
            Self::Domain => {
                "Give a full name with no space before it, as in include:_spf.example.org. An \
                 address needs ip4: or ip6: instead."
            }
            Self::Address => "Write it like ip4:192.0.2.1, ip4:192.0.2.0/24 or ip6:2001:db8::/48.",
            Self::PrefixLength => {
                "Use 0 to 32 for IPv4 and 0 to 128 for IPv6, without leading zeros. In a and mx, \
                 the IPv6 length follows two slashes, as in a/24//64."
            }
            Self::Macro => {
                "Write a macro like %{i} or %{d2}, with one of the letters s, l, o, d, i, p, v \
                 and h. A plain percent sign is %%."
            }
            Self::Repeated => "Keep one of them.",
        }
    }
}
