//! DNS, mail and web diagnostics. They know neither the database nor the HTTP server.
//!
//! Each is a [`Tool`]: it reads its parameters, asks the network through a bounded [`Probe`] and
//! gives a [`Report`] with a verdict, the evidence and what to change. A look-up that failed is
//! never shown as clean or as missing.

mod addresses;
mod cache;
mod catalogue;
mod domain;
mod error;
mod findings;
mod memo;
mod params;
mod probe;
mod settings;
#[cfg(test)]
mod testing;
mod text;
mod tool;
mod toolbox;
pub mod tools;

pub use cache::{Cache, NotRun, SharedOutcome};
pub use catalogue::{BUILT_IN_DATA, DIAGNOSTICS, Diagnostic, Inquiry, Outcome, Shape};
pub use domain::{Domain, DomainError, Target};
pub use error::{BadParameter, SetupError, ToolError};
pub use findings::{Finding, Findings, Level, Status};
pub use params::Params;
pub use probe::{Community, NetworkReputation, Probe, Reputation, Surroundings};
pub use settings::Settings;
pub use text::Text;
pub use tool::{Condition, Report, Tool};
pub use toolbox::Toolbox;
