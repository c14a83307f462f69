//! A page's security headers, graded on the scale of MDN's HTTP Observatory.
//!
//! `visit` does all the fetching. Everything else is a pure function of what it saw.

mod cookies;
mod csp;
mod grade;
mod meta;
mod page;
mod policies;
mod report;
#[cfg(test)]
mod tests;
mod transport;
mod visit;

use serde::Serialize;
use utoipa::ToSchema;

use self::page::Page;
pub use self::report::{
    HeadersHeader, HeadersPlainHttp, HeadersRating, HeadersRedirect, HeadersReport,
};
use crate::{BadParameter, Params, Probe, Tool, ToolError, Toolbox};

#[derive(Debug, Serialize, ToSchema)]
pub struct HeadersCheck {
    /// A domain or a full URL: http or https, on port 80 or 443, at a public address.
    #[schema(value_type = String, example = "https://example.org/")]
    url: Page,
}

impl Tool for HeadersCheck {
    type Report = HeadersReport;

    const PATH: &str = "/headers/check";
    const SUMMARY: &str = "Grade a page's HTTP security headers";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        Ok(Self { url: params.required("url")? })
    }

    async fn run(&self, probe: &Probe) -> Result<HeadersReport, ToolError> {
        grade::grade(&visit::visit(probe, &self.url).await?)
    }
}
