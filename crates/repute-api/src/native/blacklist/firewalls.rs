//! A list as the configuration of a firewall or a web server.
//!
//! Each file replaces the one before in a single step, and one that is cut short among its entries
//! changes nothing. The text depends on the ranges alone, as the ETag does.

use std::io::Write;

use repute_core::{Family, Network};
use repute_engine::Blacklist;

use crate::streamed::{Part, each, text};

/// The last line of every file, by which a script knows that it has all of it.
const END: &str = "# End of the list\n";

/// Apache takes quadratic time in the number of lines, and `.htaccess` allows 8 KB in each.
const RANGES_A_LINE: usize = 150;

fn ranges(list: &Blacklist) -> impl Iterator<Item = Network> + use<> {
    list.download().map(|entry| entry.range)
}

fn ranges_of(list: &Blacklist, family: Family) -> impl Iterator<Item = Network> + use<> {
    ranges(list).filter(move |range| range.family() == family)
}

/// The first line makes sure that there is a table to delete. The hook lies after connection
/// tracking and before address translation, so it also covers ports that containers publish.
pub(super) fn nftables(list: &Blacklist) -> Vec<Part> {
    const CHAIN: &str = "  chain prerouting {
    type filter hook prerouting priority -150;
    ct state established,related accept
    ip saddr @ipv4 counter drop
    ip6 saddr @ipv6 counter drop
  }
}
";
    let mut parts =
        vec![text("table inet repute\ndelete table inet repute\ntable inet repute {\n")];
    for &family in Family::ALL {
        parts.push(text(format!("  set {family} {{\n    type {family}_addr; flags interval;\n")));
        // nft refuses empty braces.
        let mut ranges = ranges_of(list, family).peekable();
        if ranges.peek().is_some() {
            parts.extend([
                text("    elements = {\n"),
                each(ranges, |piece, _, range| writeln!(piece, "      {range},")),
                text("    }\n"),
            ]);
        }
        parts.push(text("  }\n"));
    }
    parts.extend([text(CHAIN), text(END)]);
    parts
}

/// Fills spare sets and swaps them in. `create -exist` takes an existing set only if its `maxelem`
/// is the same, so that is always the highest, which costs no memory.
pub(super) fn ipset(list: &Blacklist) -> Vec<Part> {
    let mut parts = Vec::new();
    for (family, inet) in [(Family::Ipv4, "inet"), (Family::Ipv6, "inet6")] {
        let kind = format!("hash:net family {inet} maxelem {} -exist", u32::MAX);
        parts.push(text(format!(
            "create repute-{family} {kind}\n\
             create repute-{family}-new {kind}\n\
             flush repute-{family}-new\n"
        )));
    }
    parts.push(each(ranges(list), |piece, _, range| {
        writeln!(piece, "add repute-{}-new {range}", range.family())
    }));
    parts.extend(Family::ALL.iter().map(|family| {
        text(format!("swap repute-{family}-new repute-{family}\ndestroy repute-{family}-new\n"))
    }));
    parts.push(text(END));
    parts
}

/// `geo` looks an address up in a tree, where `deny` lines would be tried one by one.
pub(super) fn nginx(list: &Blacklist) -> Vec<Part> {
    vec![
        text("geo $repute_listed {\n  default 0;\n"),
        each(ranges(list), |piece, _, range| writeln!(piece, "  {range} 1;")),
        text("}\n"),
        text(END),
    ]
}

/// `<If>` is merged after every other section, and `AuthMerging And` keeps what those require.
/// Without it, `Require all granted` would open whatever is behind a password.
pub(super) fn apache(list: &Blacklist) -> Vec<Part> {
    vec![
        text("<If \"true\">\n  AuthMerging And\n  <RequireAll>\n    Require all granted"),
        each(ranges(list), |piece, position, range| {
            let start = if position % RANGES_A_LINE == 0 { "\n    Require not ip" } else { "" };
            write!(piece, "{start} {range}")
        }),
        text("\n  </RequireAll>\n</If>\n"),
        text(END),
    ]
}
