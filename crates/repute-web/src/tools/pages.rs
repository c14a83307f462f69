//! What each diagnostic is called on the website, and what its page says before there is a result.

pub(super) struct Group {
    pub(super) title: &'static str,
    pub(super) pages: &'static [Page],
}

pub(super) struct Page {
    /// The diagnostic's name.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// What a visitor wants to know.
    pub(super) question: &'static str,
    /// What the diagnostic does about it.
    pub(super) method: &'static str,
    /// `None` if it is the visitor.
    pub(super) subject: Option<Subject>,
}

/// The one parameter that a diagnostic requires.
pub(super) struct Subject {
    pub(super) field: &'static str,
    pub(super) label: &'static str,
    pub(super) example: &'static str,
}

const DOMAIN: Option<Subject> =
    Some(Subject { field: "domain", label: "Domain", example: "example.org" });

const fn address(field: &'static str, label: &'static str) -> Option<Subject> {
    Some(Subject { field, label, example: "203.0.113.7" })
}

pub(super) static GROUPS: [Group; 3] = [
    Group { title: "Mail", pages: MAIL },
    Group { title: "DNS and web", pages: DNS_AND_WEB },
    Group { title: "Addresses", pages: ADDRESSES },
];

const MAIL: &[Page] = &[
    Page {
        name: "validate",
        title: "Mail security",
        question: "Can others forge your mail? All seven checks, with one score.",
        method: "Runs SPF, DKIM, DMARC, DNSSEC, MTA-STS, TLS-RPT and BIMI together, at the cost \
            of one check, and says what to fix in each.",
        subject: DOMAIN,
    },
    Page {
        name: "spf",
        title: "SPF",
        question: "Which servers may send a domain's mail?",
        method: "Follows every include and counts the DNS look-ups against the limit of ten. \
            Name a sending server to see what a receiver would decide.",
        subject: DOMAIN,
    },
    Page {
        name: "dkim",
        title: "DKIM",
        question: "Are the keys that sign a domain's mail sound?",
        method: "Tries the selectors of common mail providers, or the ones you name, and checks \
            the type and size of each key.",
        subject: DOMAIN,
    },
    Page {
        name: "dmarc",
        title: "DMARC",
        question: "What do receivers do with mail that forges a domain?",
        method: "Finds the policy that applies, also one inherited from a parent domain, and \
            checks that its report addresses accept reports.",
        subject: DOMAIN,
    },
    Page {
        name: "mta-sts",
        title: "MTA-STS",
        question: "Must mail to a domain travel encrypted?",
        method: "Reads the record, fetches the policy as a sending server would, and compares it \
            with the domain's mail hosts.",
        subject: DOMAIN,
    },
    Page {
        name: "tls-rpt",
        title: "TLS-RPT",
        question: "Who is told when encrypted delivery fails?",
        method: "Reads the TLS reporting record and checks each address in it.",
        subject: DOMAIN,
    },
    Page {
        name: "bimi",
        title: "BIMI",
        question: "Can inboxes show a domain's logo?",
        method: "Reads the record, fetches and checks the logo, and makes sure that the DMARC \
            policy is strict enough.",
        subject: DOMAIN,
    },
];

const DNS_AND_WEB: &[Page] = &[
    Page {
        name: "dns",
        title: "DNS propagation",
        question: "Do resolvers agree on a record?",
        method: "Asks many resolvers at once and lays their answers side by side. It can also \
            follow a change as it spreads, or show who blocks a name.",
        subject: DOMAIN,
    },
    Page {
        name: "dns-all",
        title: "All DNS records",
        question: "What does a name publish?",
        method: "Looks up sixteen types of record, from A and MX to CAA and TLSA.",
        subject: DOMAIN,
    },
    Page {
        name: "dnssec",
        title: "DNSSEC",
        question: "Does the chain of trust reach a domain?",
        method: "Verifies each key and signature from the root down, and names the link that \
            breaks.",
        subject: DOMAIN,
    },
    Page {
        name: "headers",
        title: "Security headers",
        question: "How well do a site's headers protect its visitors?",
        method: "Fetches the page, follows its redirects, and grades its headers and cookies \
            from A+ to F, with a fix for each weak one.",
        subject: Some(Subject { field: "url", label: "Domain or URL", example: "example.org" }),
    },
];

const ADDRESSES: &[Page] = &[
    Page {
        name: "dnsbl",
        title: "Blocklists",
        question: "Is a mail server on a blocklist?",
        method: "Asks each DNS blocklist, explains its answer, and says where to ask for removal.",
        subject: address("ip", "IP address or domain"),
    },
    Page {
        name: "reverse-dns",
        title: "Reverse DNS",
        question: "Does an address have a name that leads back to it?",
        method: "Reads the PTR records and resolves each name again, as mail servers do before \
            they accept a message.",
        subject: address("query", "IP address or host name"),
    },
    Page {
        name: "bot",
        title: "Crawler check",
        question: "Is that crawler in your log who it claims to be?",
        method: "Tests the address by the proof that the crawler's operator publishes: reverse \
            DNS, a list of ranges, or its network.",
        subject: address("ip", "IP address"),
    },
    Page {
        name: "abuse",
        title: "Abuse contact",
        question: "Who holds an address, and where do complaints go?",
        method: "Asks the regional registry for the block, its holder and their abuse mailbox.",
        subject: address("query", "IP address or domain"),
    },
    Page {
        name: "asn",
        title: "Network (ASN)",
        question: "Which network announces an address, and what is its record?",
        method: "Finds the autonomous system, and counts how many of its addresses are reported \
            here.",
        subject: address("query", "IP address or AS number"),
    },
    Page {
        name: "whoami",
        title: "My address",
        question: "What do servers see when you connect?",
        method: "Shows your IP address with its name, its network and its reputation.",
        subject: None,
    },
];

impl Page {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        GROUPS.iter().flat_map(|group| group.pages).find(|page| page.name == name)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_diagnostic_has_a_page_that_asks_for_a_parameter_of_its_own() {
        for diagnostic in &repute_tools::DIAGNOSTICS {
            let page = super::Page::named(diagnostic.name).unwrap();
            assert_eq!(page.subject.is_none(), diagnostic.is_about_the_caller());
            let fields = (diagnostic.parameters)().fields();
            assert!(page.subject.iter().all(|subject| fields.contains(&subject.field.into())));
        }
    }
}
