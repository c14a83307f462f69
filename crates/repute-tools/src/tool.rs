//! What every diagnostic is.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{BadParameter, Params, Probe, Text, ToolError, Toolbox};

/// One question to a diagnostic, valid and in canonical form.
///
/// Two that serialize alike are the same question, and may share an answer. The schema describes
/// the parameters that [`Tool::read`] takes.
pub trait Tool: Serialize + ToSchema + Send + Sync + Sized + 'static {
    type Report: Report;

    /// Where the API has it, such as `/security/spf`.
    const PATH: &str;
    /// One line for the API reference, in the imperative.
    const SUMMARY: &str;

    /// Asks the network nothing.
    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter>;

    fn run(&self, probe: &Probe) -> impl Future<Output = Result<Self::Report, ToolError>> + Send;
}

/// What a diagnostic found. As JSON it is the API's `data`.
pub trait Report: Serialize + ToSchema + Send + Sync + 'static {
    fn condition(&self) -> Condition;

    /// The failed look-up for which the API answers with an error instead of this report.
    fn failure(&self) -> Option<ToolError> {
        None
    }

    /// Writes the verdict, the evidence and what to change, for a person at a terminal.
    fn describe(&self, text: &mut Text);
}

/// A report in one word. The numbers are the exit codes that monitoring systems expect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Ok = 0,
    Warning = 1,
    Critical = 2,
    Unknown = 3,
}
