//! Records as text, written so that two which mean the same read the same.

use hickory_proto::rr::rdata::svcb::{SVCB, SvcParamValue};
use hickory_proto::rr::{Name, RData, RecordType};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "UPPERCASE")]
    pub enum DnsRecordType {
        A = "A",
        Aaaa = "AAAA",
        Cname = "CNAME",
        Mx = "MX",
        Txt = "TXT",
        Ns = "NS",
        Soa = "SOA",
        Srv = "SRV",
        Ptr = "PTR",
        Caa = "CAA",
        Https = "HTTPS",
        Svcb = "SVCB",
        Ds = "DS",
        Dnskey = "DNSKEY",
        Tlsa = "TLSA",
        Naptr = "NAPTR",
    }
}

impl From<DnsRecordType> for RecordType {
    fn from(kind: DnsRecordType) -> Self {
        kind.word().parse().unwrap_or(Self::ZERO)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsRecord {
    /// As a zone file writes it, with names in lower case. A TXT record's strings are joined, and
    /// have no quotes.
    #[schema(example = "10 mail.example.org.")]
    pub value: String,
    /// The seconds for which the resolver will keep it.
    pub ttl: u32,
}

pub(super) fn value(data: &RData) -> String {
    match data {
        RData::CNAME(name) => host(name),
        RData::NS(name) => host(name),
        RData::PTR(name) => host(name),
        RData::MX(mx) => format!("{} {}", mx.preference, host(&mx.exchange)),
        RData::SRV(srv) => {
            format!("{} {} {} {}", srv.priority, srv.weight, srv.port, host(&srv.target))
        }
        RData::SOA(soa) => format!(
            "{} {} {} {} {} {} {}",
            host(&soa.mname),
            host(&soa.rname),
            soa.serial,
            soa.refresh,
            soa.retry,
            soa.expire,
            soa.minimum
        ),
        RData::TXT(text) => String::from_utf8_lossy(&text.txt_data.concat()).into_owned(),
        RData::HTTPS(https) => service(https),
        RData::SVCB(svcb) => service(svcb),
        RData::NAPTR(naptr) => {
            let texts = [&naptr.flags, &naptr.services, &naptr.regexp]
                .map(|text| format!("\"{}\"", String::from_utf8_lossy(text)))
                .join(" ");
            format!("{} {} {texts} {}", naptr.order, naptr.preference, host(&naptr.replacement))
        }
        RData::TLSA(tlsa) => tlsa.to_string().to_ascii_uppercase(),
        other => other.to_string(),
    }
}

/// In lower-case ASCII, with its final dot.
pub(super) fn host(name: &Name) -> String {
    let mut name = name.to_lowercase();
    name.set_fqdn(true);
    name.to_ascii()
}

fn service(svcb: &SVCB) -> String {
    let parameters = svcb.svc_params.iter().sorted_by_key(|(key, _)| u16::from(*key));
    let parameters = parameters.map(|(key, value)| match value {
        SvcParamValue::NoDefaultAlpn => format!(" {key}"),
        // hickory ends every list with a comma.
        _ => format!(" {key}={}", value.to_string().trim_end_matches(',')),
    });
    format!("{} {}{}", svcb.svc_priority, host(&svcb.target_name), String::from_iter(parameters))
}
