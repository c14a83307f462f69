use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::read::GzEncoder;
use repute_core::testing::{network, time};
use repute_net::geo::{DownloadError, Downloaded, Edition, Geo, download};
use repute_net::http::HttpClient;
use repute_net::testing::mmdb;
use serde_json::json;

use crate::fixtures::{country, country_file};
use crate::server::{ok, raw, serve};

const NOW: &str = "2026-01-01T08:00:00Z";

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(content, Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

fn asn_file() -> Vec<u8> {
    mmdb(&[(network("192.0.2.0/24"), json!({ "autonomous_system_number": 64500 }))])
}

async fn mirror(name: &'static str, packed: Vec<u8>) -> String {
    let request = format!("GET /{name} ");
    serve(
        move |head| {
            if head.starts_with(&request) { ok(&packed) } else { raw("404 Not Found", b"") }
        },
    )
    .await
}

async fn update(url: &str, folder: &Path) -> Result<Downloaded, DownloadError> {
    download(&HttpClient::default(), url, Edition::Country, folder, time(NOW), &mut |_, _| ()).await
}

#[tokio::test]
async fn this_months_release_lands_under_a_fixed_name() {
    let packed = gzip(&asn_file());
    let url = mirror("dbip-asn-lite-2026-01.mmdb.gz", packed.clone()).await + "/";
    let root = tempfile::tempdir().unwrap();
    let (client, folder) = (HttpClient::default(), root.path().join("geo"));

    let mut last_progress = (0, None);
    let mut progress = |received, total| last_progress = (received, total);
    let got =
        download(&client, &url, Edition::Asn, &folder, time(NOW), &mut progress).await.unwrap();

    let path = folder.join("dbip-asn-lite.mmdb");
    assert_eq!(fs::read(&path).unwrap(), asn_file());
    assert_eq!(got, Downloaded { path, month: "2026-01".into(), bytes: asn_file().len() as u64 });
    assert_eq!(last_progress, (packed.len() as u64, Some(packed.len() as u64)));
}

#[tokio::test]
async fn last_months_release_stands_in_and_a_running_service_takes_it_up() {
    let url = mirror("dbip-country-lite-2025-12.mmdb.gz", gzip(&country_file("FR"))).await;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("dbip-country-lite.mmdb"), country_file("DE")).unwrap();
    let geo = Geo::new(vec![folder.path().into()]);
    geo.reload();

    assert_eq!(update(&url, folder.path()).await.unwrap().month, "2025-12");
    assert!(geo.reload());
    assert_eq!(country(&geo).unwrap(), "FR");
}

#[tokio::test]
async fn a_failure_names_its_cause_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dbip-country-lite.mmdb");
    fs::write(&path, country_file("DE")).unwrap();
    let packed = gzip(&country_file("FR"));

    for (answer, cause) in [
        (raw("500 Internal Server Error", b""), "2026-01.mmdb.gz answered 500"),
        (raw("404 Not Found", b""), "no release for 2026-01"),
        (raw("302 Found", b""), "redirects without"),
        (Vec::new(), "connection closed"),
        (raw("200 OK\r\ncontent-length: 9999", &packed), "end of file"),
        (raw("200 OK\r\ncontent-length: 999999999", b""), "larger than"),
        (ok(b"<!doctype html>"), "web page"),
        (ok(&packed[..packed.len() - 1]), "cut short"),
        (ok(&gzip(b"<!doctype html>")), "no MMDB file"),
        (ok(&gzip(&asn_file())), "no country data"),
    ] {
        let url = serve(move |_| answer.clone()).await;
        let error = update(&url, folder.path()).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read(&path).unwrap(), country_file("DE"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_named() {
    let url = serve(|_| ok(&gzip(&country_file("FR")))).await;
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let error = update(&url, not_a_folder.path()).await.unwrap_err().to_string();
    assert!(
        error.starts_with(&format!("cannot write {}", not_a_folder.path().display())),
        "{error}"
    );
}
