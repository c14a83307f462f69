//! The list behind a real compressing proxy.

use std::io::read_to_string;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command};

use flate2::read::GzDecoder;
use repute_core::account::Role;
use reqwest::Method;

use super::import_many;
use crate::api::eventually;
use crate::harness::{Answer, App};

/// A single process, which is killed when this is dropped.
struct Nginx {
    process: Child,
    address: SocketAddr,
}

impl Nginx {
    async fn start(folder: &Path, upstream: SocketAddr) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr;
             events {{}}
             http {{
                 access_log off;
                 client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
                 uwsgi_temp_path uwsgi; scgi_temp_path scgi;
                 gzip on; gzip_proxied any; gzip_types application/json text/plain text/csv;
                 server {{
                     listen {address};
                     location / {{ proxy_pass http://{upstream}; proxy_http_version 1.1; }}
                 }}
             }}"
        );
        std::fs::write(folder.join("nginx.conf"), config).unwrap();

        let process = ["nginx", "/usr/sbin/nginx"].into_iter().find_map(|program| {
            let mut command = Command::new(program);
            command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "stderr"]).spawn().ok()
        });
        let mut nginx = Self { process: process.expect("nginx is not installed"), address };
        // It writes this file once the port is its own.
        eventually("nginx listens", async || {
            assert_eq!(nginx.process.try_wait().unwrap(), None, "nginx did not start");
            folder.join("nginx.pid").exists()
        })
        .await;
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_compressed_list_is_followed_by_a_304_needs_nginx() {
    let app = App::start().await;
    import_many(&app, 500).await;
    let firewall = app.member(Role::Contributor).await;
    let folder = tempfile::tempdir().unwrap();
    let nginx = Nginx::start(folder.path(), app.server.address).await;

    for format in ["json", "txt", "csv"] {
        let path = format!("/blacklist?format={format}");
        let request = || {
            firewall.at(nginx.address).request(Method::GET, &path).header("Accept-Encoding", "gzip")
        };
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
