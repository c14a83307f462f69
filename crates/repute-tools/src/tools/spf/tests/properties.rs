use std::collections::HashMap;

use proptest::prelude::*;
use repute_core::Timestamp;
use repute_core::testing::{address, seeded};

use crate::tools::spf::audit::Audit;
use crate::tools::spf::dns;
use crate::tools::spf::envelope::{Envelope, Helo, Sender};
use crate::tools::spf::macros::{MacroString, Values};
use crate::tools::spf::survey::Survey;

const TERMS: &str = concat!(
    r"( [-+~?]?(all|include|a|mx|ptr|ip4|ip6|exists|redirect|exp)[:=/]?",
    r"(a\.org|192\.0\.2\.1|::1|%\{[a-z][0-9]?r?\}|[/%.é]|[0-9]{1,4}){0,4}| (?s:.){0,6}){0,8}",
);

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_record_can_be_audited(terms in TERMS) {
        let audit = Audit::of("a.org", &[format!("v=spf1{terms}")], &Survey(HashMap::new()));
        prop_assert!(audit.tree.lookups <= audit.tree.terms.len());
    }

    #[test]
    fn any_macro_expands_to_a_name_that_fits(
        text in r"(%\{[sloidphvcrtSL][0-9]{0,22}r?[-.+]{0,2}\}|%[%_-]|[a.]{1,70}){0,8}|(?s).{0,12}",
        local in r"(?s).{0,80}",
    ) {
        let _ = (local.parse::<Sender>(), MacroString::domain(&text));
        let sender = Sender::new(&local, "a.org");
        let envelope = Envelope { ip: address("2001:db8::1"), sender, helo: Helo(local) };
        let values = Values { envelope: &envelope, domain: "a.org", host: None, now: Timestamp::MAX };
        if let Ok(text) = MacroString::text(&text) {
            let name = dns::fitted(&text.expand(&values));
            let _ = dns::name(&name);
            prop_assert!(name.len() <= 253);
        }
    }
}
