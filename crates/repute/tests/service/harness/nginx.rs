//! The real nginx, as a single process that is killed when this is dropped.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command};

use super::program::eventually;

pub(crate) struct Nginx(Child);

/// A port on loopback that was free a moment ago.
pub(crate) fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

impl Nginx {
    /// Takes what goes in the `http` block.
    pub(crate) async fn start(folder: &Path, http: &str) -> Self {
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr;
             events {{}}
             http {{
                 access_log off;
                 client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
                 uwsgi_temp_path uwsgi; scgi_temp_path scgi;
                 {http}
             }}"
        );
        std::fs::write(folder.join("nginx.conf"), config).unwrap();

        let process = ["nginx", "/usr/sbin/nginx"].into_iter().find_map(|program| {
            let mut command = Command::new(program);
            command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "stderr"]).spawn().ok()
        });
        let mut nginx = Self(process.expect("nginx is not installed"));
        // It writes this file once the ports are its own.
        eventually("nginx to listen", async || {
            assert_eq!(nginx.0.try_wait().unwrap(), None, "nginx did not start");
            folder.join("nginx.pid").exists()
        })
        .await;
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
