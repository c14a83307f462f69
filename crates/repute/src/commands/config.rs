//! `repute config`.

use anyhow::Result;

use crate::output;
use crate::settings::Settings;

/// Prints valid TOML, though a PostgreSQL URL appears without its credentials and options.
pub(crate) fn run(settings: &Settings) -> Result<()> {
    for (key, value) in settings.flattened() {
        output::line(format_args!("{key} = {value}"))?;
    }
    Ok(())
}
