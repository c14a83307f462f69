//! The list behind a real compressing proxy.

use std::io::read_to_string;

use flate2::read::GzDecoder;
use repute_core::account::Role;
use reqwest::Method;

use super::import_many;
use crate::harness::nginx::{Nginx, free_address};
use crate::harness::{Answer, App};

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_compressed_list_is_followed_by_a_304_needs_nginx() {
    let app = App::start().await;
    import_many(&app, 500).await;
    let firewall = app.member(Role::Contributor).await;
    let folder = tempfile::tempdir().unwrap();
    let (proxy, upstream) = (free_address(), app.server.address);
    let config = format!(
        "gzip on; gzip_proxied any; gzip_types application/json text/plain text/csv;
         server {{
             listen {proxy};
             location / {{ proxy_pass http://{upstream}; proxy_http_version 1.1; }}
         }}"
    );
    let _nginx = Nginx::start(folder.path(), &config).await;

    for format in ["json", "txt", "csv"] {
        let path = format!("/blacklist?format={format}");
        let request =
            || firewall.at(proxy).request(Method::GET, &path).header("Accept-Encoding", "gzip");
        let list = request().send().await.unwrap();
        assert_eq!(list.status(), 200);
        assert_eq!(list.headers()["Content-Encoding"], "gzip");
        let tag = list.headers()["ETag"].clone();
        let text = read_to_string(GzDecoder::new(&list.bytes().await.unwrap()[..])).unwrap();
        assert_eq!(text, firewall.get(&path).await.text);

        let again = Answer::to(request().header("If-None-Match", tag)).await;
        assert_eq!((again.status, again.text.as_str()), (304, ""));
    }
}
