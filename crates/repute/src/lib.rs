//! The `repute` program: settings, the command line, and the wiring of a server.

mod cli;
mod client;
mod commands;
mod fleet;
mod input;
mod logging;
mod output;
pub mod server;
pub mod settings;

pub use cli::run;
