//! `GET /categories`.

use crate::harness::App;

/// The id, name and severity of each category, as the API's description publishes them.
const PUBLISHED: &str = "\
    1 DNS Compromise 8; 2 DNS Poisoning 9; 3 Fraud Orders 6; 4 DDoS Attack 9; \
    5 FTP Brute-Force 7; 6 Ping of Death 8; 7 Phishing 9; 8 Fraud VoIP 6; 9 Open Proxy 5; \
    10 Web Spam 4; 11 Email Spam 4; 12 Blog Spam 3; 13 VPN IP 2; 14 Port Scan 6; 15 Hacking 8; \
    16 SQL Injection 9; 17 Spoofing 7; 18 Brute-Force 7; 19 Bad Web Bot 5; 20 Exploited Host 8; \
    21 Web App Attack 8; 22 SSH 7; 23 IoT Targeted 8; 24 Cryptocurrency Mining 6; \
    25 Ransomware C&C 10; 26 Banking Trojan 10; 27 Mobile Malware 8; 28 Supply Chain Attack 10; \
    29 Zero-Day Exploit 10; 30 Nation State 10; 31 WP Login Brute Force 7; \
    32 WP Admin Brute Force 8; 33 WP XML-RPC Brute Force 8; 34 WP REST API Abuse 7; \
    35 WP Plugin Exploit 8; 36 WP Theme Exploit 8; 37 WP Core Exploit 9; \
    38 WP Zero-Day Exploit 10; 39 WP Comment Spam 3; 40 WP Contact Form Spam 4; \
    41 WP Registration Spam 5; 42 WP Trackback Spam 6; 43 WP File Upload Malware 9; \
    44 WP Code Injection 9; 45 WP Database Injection 10; 46 WP Backdoor Installation 10; \
    47 WP SEO Spam 6; 48 WP Content Scraping 5; 49 WP Fake SEO Bot 6; \
    50 WP Redirect Hijacking 7; 51 WP Resource Exhaustion 7; 52 WP Media Library Abuse 5; \
    53 WP Search Abuse 4; 54 WP Cron Abuse 6; 55 WP User Enumeration 6; \
    56 WP Version Scanning 7; 57 WP Plugin Scanning 7; 58 WP Config Exposure 8";

#[tokio::test]
async fn the_categories_are_the_58_published_ones_each_with_a_description() {
    let app = App::start().await;
    let data = app.anonymous().get("/categories").await.data();

    let served = data.as_array().unwrap().iter().map(|category| {
        assert_eq!(category.as_object().unwrap().len(), 4, "{category}");
        assert!(!category["description"].as_str().unwrap().is_empty(), "{category}");
        let name = category["name"].as_str().unwrap();
        format!("{} {name} {}", category["id"], category["severity_level"])
    });
    assert_eq!(Vec::from_iter(served), Vec::from_iter(PUBLISHED.split("; ")));
}
