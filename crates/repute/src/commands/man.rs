//! `repute man`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use clap_mangen::Man;

/// Writes a page for `program` and for each command beneath it.
pub(crate) fn run(program: clap::Command, folder: &Path) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    fs::create_dir_all(folder)
        .and_then(|()| write(&program, folder))
        .with_context(|| format!("cannot write to {}", folder.display()))
}

fn write(command: &clap::Command, folder: &Path) -> std::io::Result<()> {
    let source = concat!("Repute ", env!("CARGO_PKG_VERSION"));
    // roff drops an empty argument, and would take the source for the date.
    Man::new(command.clone()).date(" ").source(source).generate_to(folder)?;
    let mut visible = command.get_subcommands().filter(|command| !command.is_hide_set());
    visible.try_for_each(|command| write(command, folder))
}
