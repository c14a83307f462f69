//! The `repute` program: settings, the command line, and the wiring of a server.

mod cli;
mod client;
mod commands;
mod doctor;
mod fleet;
mod input;
mod logging;
mod output;
pub mod server;
pub mod settings;
mod system;

pub use cli::run;
