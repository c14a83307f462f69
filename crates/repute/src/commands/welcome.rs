//! The first start: shows the operator's key and password link, once, and what to try.

use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use repute_core::PublicUrl;
use repute_core::account::{Email, Link};
use repute_engine::Welcome;

use crate::server::Server;
use crate::settings::Settings;

/// How the names of the files with the secrets begin.
pub(crate) const FIRST_START: &str = "repute-first-start";

/// The secrets go to a terminal or a private file, never to anything that may be a log.
pub(super) async fn operator(server: &Server, settings: &Settings) -> Result<()> {
    let show = |welcome: &Welcome| -> Result<()> {
        let text = first_steps(welcome, &server.engine.settings().public_url);
        if io::stdout().is_terminal() {
            return Ok(crate::output::line(format_args!("\n{text}"))?);
        }
        let folder = settings.data_folder();
        let file = write_privately(folder, &text)
            .with_context(|| format!("cannot save the operator's key in {}", folder.display()))?;
        tracing::info!(file = %file.display(), "made the account {}; its key and the link that sets its password are in this file", Email::operator());
        Ok(())
    };
    server.engine.admin().welcome_operator(show).await
}

fn first_steps(welcome: &Welcome, url: &PublicUrl) -> String {
    let (email, key, link) =
        (Email::operator(), welcome.key.expose(), Link::url(url, welcome.token));
    format!(
        "\
Repute has made the account {email}. Choose its password here, within a week:

  {link}

Its key is shown only this once:

  export REPUTE_KEY={key}

Report an address, check it, and download a list:

  curl -H \"X-Key: $REPUTE_KEY\" -d 'ip=203.0.113.7&categories=18,22' {url}/api/v2/report
  curl -H \"X-Key: $REPUTE_KEY\" '{url}/api/v2/check?ip=203.0.113.7'
  curl -H \"X-Key: $REPUTE_KEY\" '{url}/api/v2/blacklist?format=txt&confidence=50'

If the key is lost, `repute key create {email}` makes another.
If the link or the password is, `repute account reset {email}` prints a new link.
"
    )
}

/// Never overwrites: another database in this folder may have left its own key.
fn write_privately(folder: &Path, text: &str) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let numbered = (2..1_000).map(|number| format!("{FIRST_START}-{number}.txt"));
    let mut paths =
        std::iter::once(format!("{FIRST_START}.txt")).chain(numbered).map(|name| folder.join(name));
    let path = paths.find(|path| !path.exists()).ok_or(io::ErrorKind::AlreadyExists)?;

    let mut file =
        std::fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(&path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    Ok(path)
}
