//! All diagnostics behind one type, so that the API and the command line need no list of their own.

use std::any::Any;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa::openapi::{RefOr, Schema};

use crate::tools::{
    abuse, asn, bimi, bot, dkim, dmarc, dns, dnsbl, dnssec, headers, mta_sts, reverse_dns, spf,
    tls_rpt, validate, whoami,
};
use crate::{
    BadParameter, Condition, Params, Report, Surroundings, Text, Tool, ToolError, Toolbox,
};

pub static DIAGNOSTICS: [Diagnostic; 17] = [
    Diagnostic::of::<dns::DnsCheck>("dns", "DNS"),
    Diagnostic::of::<dns::DnsCheckAll>("dns-all", "DNS"),
    Diagnostic::of::<dnsbl::Dnsbl>("dnsbl", "Addresses"),
    Diagnostic::of::<reverse_dns::ReverseDns>("reverse-dns", "Addresses"),
    Diagnostic::of::<bot::BotVerify>("bot", "Addresses"),
    Diagnostic::of::<abuse::AbuseLookup>("abuse", "Addresses"),
    Diagnostic::of::<asn::AsnLookup>("asn", "Addresses"),
    Diagnostic::of::<whoami::Whoami>("whoami", "Addresses"),
    Diagnostic::of::<validate::Validate>("validate", "Mail"),
    Diagnostic::of::<spf::Spf>("spf", "Mail"),
    Diagnostic::of::<dkim::Dkim>("dkim", "Mail"),
    Diagnostic::of::<dmarc::Dmarc>("dmarc", "Mail"),
    Diagnostic::of::<dnssec::Dnssec>("dnssec", "Mail"),
    Diagnostic::of::<mta_sts::MtaSts>("mta-sts", "Mail"),
    Diagnostic::of::<tls_rpt::TlsRpt>("tls-rpt", "Mail"),
    Diagnostic::of::<bimi::Bimi>("bimi", "Mail"),
    Diagnostic::of::<headers::HeadersCheck>("headers", "Web"),
];

/// The built-in data by name, as a start for the operator's own files.
pub static BUILT_IN_DATA: [(&str, &str); 5] = [
    ("resolvers", dns::BUILT_IN),
    ("blocklists", dnsbl::BUILT_IN),
    ("crawlers", bot::BUILT_IN),
    ("dkim-selectors", dkim::BUILT_IN),
    ("trust-anchor", dnssec::BUILT_IN),
];

pub struct Diagnostic {
    /// On the command line, and in the path of its page.
    pub name: &'static str,
    pub group: &'static str,
    pub path: &'static str,
    pub summary: &'static str,
    pub parameters: fn() -> Shape,
    pub report: fn() -> Shape,
    read: fn(&Params, &Arc<Toolbox>) -> Result<Inquiry, BadParameter>,
}

/// A type's JSON schema, and the named schemas that it refers to.
pub struct Shape {
    pub name: String,
    pub schema: RefOr<Schema>,
    pub referenced: Vec<(String, RefOr<Schema>)>,
}

/// A valid question to one diagnostic, ready to run.
pub struct Inquiry {
    /// The same for the same question, however it was written.
    pub(crate) key: String,
    run: Box<dyn FnOnce(Surroundings) -> BoxFuture<'static, Result<Outcome, ToolError>> + Send>,
}

/// A report in each form that it is shown in.
#[derive(Debug)]
pub struct Outcome {
    pub json: Box<RawValue>,
    pub text: String,
    pub condition: Condition,
    /// See [`Report::failure`].
    pub failure: Option<ToolError>,
    report: Box<dyn Any + Send + Sync>,
}

impl Diagnostic {
    const fn of<T: Tool>(name: &'static str, group: &'static str) -> Self {
        Self {
            name,
            group,
            path: T::PATH,
            summary: T::SUMMARY,
            parameters: Shape::of::<T>,
            report: Shape::of::<T::Report>,
            read: Inquiry::read::<T>,
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        DIAGNOSTICS.iter().find(|diagnostic| diagnostic.name == name)
    }

    pub fn read(&self, params: &Params, toolbox: &Arc<Toolbox>) -> Result<Inquiry, BadParameter> {
        (self.read)(params, toolbox)
    }

    /// Whether the API takes no parameters for it, and gives it the caller's address as `ip`.
    pub fn is_about_the_caller(&self) -> bool {
        self.path == whoami::Whoami::PATH
    }
}

impl Shape {
    fn of<T: ToSchema>() -> Self {
        let mut referenced = Vec::new();
        T::schemas(&mut referenced);
        Self { name: T::name().into(), schema: T::schema(), referenced }
    }

    /// The names of its fields, if it is an object.
    pub fn fields(&self) -> Vec<String> {
        match &self.schema {
            RefOr::T(Schema::Object(object)) => object.properties.keys().cloned().collect(),
            _ => Vec::new(),
        }
    }
}

impl Inquiry {
    fn read<T: Tool>(params: &Params, toolbox: &Arc<Toolbox>) -> Result<Self, BadParameter> {
        let (tool, toolbox) = (T::read(params, toolbox)?, Arc::clone(toolbox));
        let key = format!(
            "{} {}",
            T::PATH,
            serde_json::to_string(&tool).map_err(|cause| BadParameter::invalid("body", cause))?
        );
        let run = |surroundings| {
            async move { Outcome::of(toolbox.run(&tool, surroundings).await?) }.boxed()
        };
        Ok(Self { key, run: Box::new(run) })
    }

    pub fn run(self, surroundings: Surroundings) -> BoxFuture<'static, Result<Outcome, ToolError>> {
        (self.run)(surroundings)
    }
}

impl Outcome {
    fn of(report: impl Report) -> Result<Self, ToolError> {
        let mut text = Text::default();
        report.describe(&mut text);
        let json = serde_json::value::to_raw_value(&report)
            .map_err(|cause| ToolError::Internal(cause.to_string()))?;
        Ok(Self {
            json,
            text: text.to_string(),
            condition: report.condition(),
            failure: report.failure(),
            report: Box::new(report),
        })
    }

    /// The report itself, if it is of this type.
    pub fn report<R: Report>(&self) -> Option<&R> {
        self.report.downcast_ref()
    }

    /// About what it takes in memory. The report is taken to be twice as large as its JSON.
    pub(crate) fn bytes(&self) -> usize {
        3 * self.json.get().len() + self.text.len()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn no_two_schemas_share_a_name() {
        let mut seen = BTreeMap::new();
        for shape in DIAGNOSTICS.iter().flat_map(|it| [(it.parameters)(), (it.report)()]) {
            for (name, schema) in shape.referenced.into_iter().chain([(shape.name, shape.schema)]) {
                let schema = serde_json::to_value(schema).unwrap();
                assert_eq!(seen.entry(name.clone()).or_insert(schema.clone()), &schema, "{name}");
            }
        }
    }
}
