//! The search, the map, the statistics, the blacklists and the categories.

use repute_core::CATEGORIES;
use repute_core::account::Role;
use repute_core::testing::network;
use serde_json::json;

use super::{assert_hides, assert_shows, between, open};
use crate::harness::App;

#[tokio::test]
async fn an_empty_service_says_what_will_fill_each_page() {
    let app = App::start().await;
    for (path, advice) in [
        ("/", "your own address, 127.0.0.1"),
        ("/map", "Nothing to draw yet"),
        ("/statistics", "The first report starts this list"),
        ("/search", "What you can search for"),
        ("/search?q=NL", "No known address there"),
    ] {
        let page = open(&app, path).await;
        assert_shows(&page, 200, &[advice]);
        assert_hides(&page, &["demo-mark", " style="]);
    }
}

#[tokio::test]
async fn the_live_figures_are_named_as_the_api_that_refreshes_them_names_them() {
    let app = App::start().await;
    app.accuse("203.0.113.7", 2).await;
    let app = app.restart(|_| {}).await;

    let page = open(&app, "/").await;
    let figures = open(&app, between(&page.text, "data-live=\"", "\"")).await.data();
    assert_eq!(page.text.matches("data-figure=").count(), figures.as_object().unwrap().len());
    for (name, value) in figures.as_object().unwrap() {
        assert_shows(&page, 200, &[&format!("data-figure=\"{name}\">{value}<")]);
    }
}

#[tokio::test]
async fn without_geo_data_the_pages_that_need_it_say_how_to_get_it() {
    let app = App::start().await.restart(|settings| settings.geo.paths.clear()).await;
    for path in ["/map", "/search?q=NL", "/search?q=AS64500"] {
        assert_shows(&open(&app, path).await, 200, &["repute geo update"]);
    }
    assert_hides(&open(&app, "/search?q=203.0.").await, &["repute geo update"]);
}

#[tokio::test]
async fn a_search_lists_the_worst_first_and_takes_a_country_by_name() {
    let app = App::start().await;
    app.accuse("203.0.113.1", 1).await;
    app.accuse("203.0.113.2", 5).await;
    app.accuse("192.0.2.1", 1).await;
    let app = app.restart(|_| {}).await;

    for query in ["203.0.", "203.0.113.0/24", "nl", "+Netherlands", "nether", "AS64500"] {
        let page = open(&app, &format!("/search?q={query}")).await;
        let found = page.text.split("href=\"/ip/").skip(1).map(|rest| between(rest, ">", "<"));
        assert_eq!(Vec::from_iter(found), ["203.0.113.2", "203.0.113.1"], "{query}");
    }
    assert_shows(&open(&app, "/search?q=niger").await, 200, &["Addresses in Niger<"]);
    assert_eq!(open(&app, "/search?q=united").await.status, 400);
}

#[tokio::test]
async fn a_whole_address_leads_to_its_page() {
    let app = App::start().await;
    for (query, page) in
        [("+203.0.113.7+", "/ip/203.0.113.7"), ("2001:DB8:0::1", "/ip/2001:db8::1")]
    {
        assert_eq!(open(&app, &format!("/search?q={query}")).await.header("Location"), page);
    }
    assert_shows(&open(&app, "/search?q=203.0.113.007").await, 400, &["leading zeros"]);
}

#[tokio::test]
async fn markup_in_a_query_stays_text() {
    let app = App::start().await;
    for path in ["/search?q=", "/ip/"] {
        let page = open(&app, &format!("{path}%22%3E%3Cb%3Ebold")).await;
        assert_shows(&page, 400, &["value=\"&#34;&#62;&#60;b&#62;bold\""]);
        assert_hides(&page, &["<b>"]);
    }
}

#[tokio::test]
async fn the_map_and_its_tables_show_who_attacks_whom() {
    let app = App::start().await;
    let german = app.member(Role::Free).await.from("192.0.2.1");
    for address in ["203.0.113.1", "203.0.113.2", "198.51.100.1"] {
        german.report(address).await.data();
    }

    let page = open(&app, "/map").await;
    let picture = between(&page.text, "class=\"world\"", "</svg>");
    assert!(picture.contains("<title>Netherlands: 2 reports</title>"));
    assert!(picture.contains("<title>United States: 1 report</title>"));
    assert_eq!(picture.matches("class=\"pulse\"").count(), 2);
    let route = between(between(&page.text, "Busiest routes", "</table>"), "<tbody>", "</tr>");
    assert!(route.contains("Netherlands <span class=\"muted\">to</span> Germany"), "{route}");
    assert!(route.contains(">2<"), "{route}");

    let statistics = open(&app, "/statistics").await;
    assert_shows(&statistics, 200, &["SSH</a><span>3<", "Netherlands</a><span>2<"]);
}

#[tokio::test]
async fn geo_data_is_credited_where_its_licence_asks() {
    let app = App::start().await;
    assert_hides(&open(&app, "/map").await, &["DB-IP"]);
    for name in ["dbip-country-lite.mmdb", "dbip-asn-lite.mmdb"] {
        let record = (network("203.0.113.0/24"), json!({"country_code": "FR"}));
        repute_net::testing::write_mmdb(&app.database.folder().join(name), &[record]);
    }
    app.server.engine.geo().reload();

    let credit = "<a href=\"https://db-ip.com\">IP Geolocation by DB-IP</a>";
    for path in ["/", "/map", "/ip/203.0.113.7", "/statistics", "/search?q=FR"] {
        assert_eq!(open(&app, path).await.text.matches(credit).count(), 1, "{path}");
    }
}

#[tokio::test]
async fn the_blacklists_commands_fetch_the_chosen_list_from_the_public_url() {
    let app = App::start_with(&[("public_url", "https://repute.example.org")]).await;
    app.accuse("203.0.113.7", 10).await;
    app.accuse("203.0.113.8", 5).await;
    app.import("scanners", &[("192.0.2.1", 100)]).await;

    let page = open(&app, "/blacklists?category=brute-force&confidence=90").await;
    let path = between(&page.text, "'https://repute.example.org/api/v2", "'").replace("&#38;", "&");
    let list = app.member(Role::Contributor).await.get(&path).await;
    assert_eq!(list.text, "203.0.113.7\n");

    assert_shows(&page, 200, &["format=nftables", "format=ipset", "format=nginx", "format=apache"]);

    for query in ["category=spam';reboot;'", "confidence=75';reboot;'"] {
        let page = open(&app, &format!("/blacklists?{query}")).await;
        assert_eq!(page.status, 400);
        assert_hides(&page, &["reboot"]);
    }
}

#[tokio::test]
async fn every_category_has_a_row_to_link_to() {
    let page = open(&App::start().await, "/categories").await;
    for category in &CATEGORIES {
        let row = between(&page.text, &format!("id=\"category-{}\"", category.id), "</tr>");
        assert!(row.contains(&category.name.replace('&', "&#38;")), "{row}");
    }
}
