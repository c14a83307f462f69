//! A private certificate authority, made with openssl in a folder of its own.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use reqwest::ClientBuilder;
use reqwest::tls::TlsInfo;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tempfile::TempDir;

use crate::harness::program::Outcome;

const NEW: &str = "req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc";

pub(super) struct Authority(TempDir);

impl Authority {
    /// With a first certificate in `first/`, good for 30 days, to which the links in `live/` lead.
    pub(super) fn new() -> Self {
        let authority = Self(tempfile::tempdir().unwrap());
        authority.openssl(&format!(
            "{NEW} -subj /CN=Authority -addext basicConstraints=CA:TRUE -keyout ca.key -out ca.pem"
        ));
        authority.issue("first", 30);
        authority.go_live("first");
        authority
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Makes `fullchain.pem` and `privkey.pem` for 127.0.0.1 in a new folder.
    pub(super) fn issue(&self, folder: &str, days: u32) {
        fs::create_dir(self.path(folder)).unwrap();
        self.openssl(&format!(
            "{NEW} -CA ca.pem -CAkey ca.key -days {days} -subj /CN={folder} \
             -addext subjectAltName=IP:127.0.0.1 -keyout {folder}/privkey.pem -out {folder}/cert.pem"
        ));
        let chain = self.text(&format!("{folder}/cert.pem")) + &self.text("ca.pem");
        fs::write(self.path(folder).join("fullchain.pem"), chain).unwrap();
    }

    /// Turns the links in `live/` to another folder, one after the other as certbot does.
    pub(super) fn go_live(&self, folder: &str) {
        fs::create_dir_all(self.path("live")).unwrap();
        for file in ["fullchain.pem", "privkey.pem"] {
            let link = self.path("live").join(file);
            let _ = fs::remove_file(&link);
            symlink(format!("../{folder}/{file}"), link).unwrap();
        }
    }

    /// The paths of the chain and the key in `live/`.
    pub(super) fn live(&self) -> [String; 2] {
        ["live/fullchain.pem", "live/privkey.pem"].map(|file| self.path(file).display().to_string())
    }

    pub(super) fn openssl(&self, arguments: &str) -> String {
        let mut command = Command::new("openssl");
        Outcome::of(command.args(arguments.split_whitespace()).current_dir(&self.0)).success()
    }

    /// A client that trusts this authority alone, and shakes hands anew for each request.
    pub(super) fn client(&self) -> ClientBuilder {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(self.path("ca.pem")).unwrap()).unwrap();
        let tls = rustls::ClientConfig::builder_with_provider(repute_net::http::crypto_provider());
        let tls = tls.with_safe_default_protocol_versions().unwrap();
        let mut tls = tls.with_root_certificates(roots).with_no_client_auth();
        tls.resumption = rustls::client::Resumption::disabled();
        let client = repute_net::http::client_builder().tls_backend_preconfigured(tls);
        client.pool_max_idle_per_host(0).tls_info(true)
    }

    /// Whether the server at `url` shows the certificate in this folder.
    pub(super) async fn is_served(&self, folder: &str, url: &str) -> bool {
        let response = self.client().build().unwrap().get(url).send().await.unwrap();
        let shown = response.extensions().get::<TlsInfo>().unwrap().peer_certificate().unwrap();
        *shown == *CertificateDer::from_pem_file(self.path(folder).join("cert.pem")).unwrap()
    }
}
