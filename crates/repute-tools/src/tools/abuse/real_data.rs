//! Replies and bootstrap files saved from the registries.

use std::path::Path;

use repute_core::testing::address;

use super::bootstrap::Bootstrap;
use super::tests::summary;

/// Each file, with its registry, block, holder and abuse mailbox.
const EXPECTED: &str = "\
icann-rdap/autnum_16509.json: no network
icann-rdap/error_ripe_net.json: no network
icann-rdap/network_192_198_0_0.json: ARIN | 192.198.0.0/22 | Radio Link Internet | contact@net1.example
ipwhois/afrinic_196.11.240.215.json: AFRINIC | 196.11.239.0/24 196.11.240.0/22 196.11.244.0/23 196.11.246.0/24 | ORG-VSA1-AFRINIC | abuse@net3.example
ipwhois/afrinic_2001-43f8-7b0--.json: AFRINIC | 2001:43f8:7b0::/48 | ORG-TA38-AFRINIC | none
ipwhois/apnic_2001-240-10c-1--ca20-9d1d.json: APNIC | 2001:240::/32 | Japan Network Information Center | none
ipwhois/apnic_210.107.73.73.json: APNIC | 210.107.0.0/17 | DACOM Corp. | hostmaster@net4.example
ipwhois/arin_2001-4860-4860--8888.json: ARIN | 2001:4860::/32 | Google Inc. | arin-contact@net1.example
ipwhois/arin_74.125.225.229.json: ARIN | 74.125.0.0/16 | Google Inc. | arin-contact@net1.example
ipwhois/lacnic_200.57.141.161.json: LACNIC | 200.57.141.161 | Triara.com, S.A. de C.V. | contact@net1.example
ipwhois/lacnic_2801-10-c000--.json: LACNIC | 2801:10:c000:: | Universidad Catolica de Oriente | contact@net1.example
ipwhois/ripencc_2a00-2381-ffff--1.json: RIPE NCC | 2a00:2381:ffff::/64 | BT-WORLD-IPVSIX-LAUNCH | contact@net1.example
ipwhois/ripencc_62.239.237.1.json: RIPE NCC | 62.239.237.0/24 | BT-CORPORATE | contact@net1.example
whoisit/data_rdap_response_asn.json: no network
whoisit/data_rdap_response_cidr_v4.json: APNIC | 1.1.1.0/24 | APNIC and Cloudflare DNS Resolver project | helpdesk@net2.example
whoisit/data_rdap_response_cidr_v6.json: ARIN | 2001:4860::/32 | Google LLC | network-abuse@net1.example
whoisit/data_rdap_response_ip_v4.json: APNIC | 1.1.1.0/24 | APNIC and Cloudflare DNS Resolver project | helpdesk@net2.example
whoisit/data_rdap_response_ip_v4_2.json: RIPE NCC | 130.59.0.0/16 | SWITCH-LAN | abuse@net1.example
whoisit/data_rdap_response_ip_v4_3.json: ARIN | 13.64.0.0/11 13.96.0.0/13 13.104.0.0/14 | Microsoft Corporation | abuse@net1.example
whoisit/data_rdap_response_ip_v6.json: ARIN | 2001:4860::/32 | Google LLC | network-abuse@net1.example
";

fn read(file: &str) -> Vec<u8> {
    let folder = std::env::var_os("REPUTE_TEST_DATA").expect("REPUTE_TEST_DATA");
    std::fs::read(Path::new(&folder).join("rdap").join(file)).unwrap()
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn every_reply_gives_its_registry_block_holder_and_mailbox() {
    for (file, expected) in EXPECTED.lines().map(|line| line.split_once(": ").unwrap()) {
        assert_eq!(summary(&read(file)), expected, "{file}");
    }
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn the_bootstrap_files_lead_to_all_five_registries() {
    for (file, ip, base) in [
        ("ipv4", "41.0.0.1", "https://rdap.afrinic.net/rdap"),
        ("ipv4", "1.1.1.1", "https://rdap.apnic.net"),
        ("ipv4", "3.0.0.1", "https://rdap.arin.net/registry"),
        ("ipv6", "2801:10:c000::", "https://rdap.lacnic.net/rdap"),
        ("ipv6", "2a00:2381:ffff::1", "https://rdap.db.ripe.net"),
    ] {
        let bootstrap = Bootstrap::read(&read(&format!("bootstrap/{file}.json"))).unwrap();
        assert_eq!(bootstrap.url_for(address(ip)).unwrap().as_str(), format!("{base}/ip/{ip}"));
    }
}
