//! Several mail checks at once, with one score.

use futures_util::future::OptionFuture;
use serde::Serialize;
use utoipa::ToSchema;

use super::mail::describe_verdict;
use super::{bimi, dkim, dmarc, dnssec, mta_sts, spf, tls_rpt};
use crate::{
    BadParameter, Condition, Domain, Finding, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

repute_core::words! {
    pub enum MailCheck {
        Spf = "spf",
        Dkim = "dkim",
        Dmarc = "dmarc",
        Dnssec = "dnssec",
        MtaSts = "mta-sts",
        TlsRpt = "tls-rpt",
        Bimi = "bimi",
    }
}

impl MailCheck {
    /// What stops forged mail counts most, and what only reports or decorates least.
    fn weight(self) -> u32 {
        match self {
            Self::Dmarc => 5,
            Self::Spf | Self::Dkim => 4,
            Self::Dnssec | Self::MtaSts => 2,
            Self::TlsRpt | Self::Bimi => 1,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Validate {
    /// The mail domain.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
    /// Any of spf, dkim, dmarc, dnssec, mta-sts, tls-rpt and bimi; all by default.
    #[schema(value_type = Vec<String>, required = false, example = json!(["spf", "dkim", "dmarc"]))]
    checks: Vec<MailCheck>,
    /// The DKIM selectors to read, instead of a list of common ones.
    #[schema(value_type = Vec<String>, required = false, max_items = 20)]
    #[schema(example = json!(["selector1"]))]
    selectors: Vec<dkim::Selector>,
}

#[derive(Serialize, ToSchema)]
pub struct ValidateReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    /// The worst of the checks. A missing DNSSEC, MTA-STS, TLS-RPT or BIMI is only a warning.
    pub status: Status,
    /// The weighted mean of the requested checks, without those that have no verdict.
    #[schema(maximum = 100)]
    pub score: u8,
    pub checks: ValidateChecks,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Attempt<R> {
    Made(R),
    Failed(CheckNotMade),
}

/// A check whose look-up failed. Nothing is known about its record.
#[derive(Serialize, ToSchema)]
// Every report has these fields too, and must match only one of the schemas of an `Attempt`.
#[serde(deny_unknown_fields)]
pub struct CheckNotMade {
    /// Always `error`.
    pub status: Status,
    /// Always 0, and no part of the combined score.
    pub score: u8,
    pub findings: Findings,
}

/// What the combined report needs of each check.
pub struct Section<'r> {
    pub check: MailCheck,
    pub status: Status,
    pub score: u8,
    pub findings: &'r Findings,
}

macro_rules! checks {
    ($($check:ident: $module:ident, $report:ident $(, $option:ident)?;)+) => {
        $(use super::$module::$report;)+

        /// The requested checks by name.
        #[derive(Serialize, ToSchema)]
        #[serde(rename_all = "kebab-case")]
        pub struct ValidateChecks {$(
            #[serde(skip_serializing_if = "Option::is_none")]
            #[schema(nullable = false)]
            pub $module: Option<Attempt<$report>>,
        )+}

        impl ValidateChecks {
            async fn run(request: &Validate, probe: &Probe) -> Self {
                let ($($module,)+) = tokio::join!($(
                    request.attempt(
                        MailCheck::$check,
                        $module::$check::of(request.domain.clone())
                            $(.$option(request.$option.clone()))?,
                        probe,
                    ),
                )+);
                Self { $($module),+ }
            }

            pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
                let sections = [$(self.$module.as_ref().map(|attempt| {
                    let check = MailCheck::$check;
                    match attempt {
                        Attempt::Made($report { status, score, findings, .. })
                        | Attempt::Failed(CheckNotMade { status, score, findings }) => {
                            Section { check, status: *status, score: *score, findings }
                        }
                    }
                })),+];
                sections.into_iter().flatten()
            }
        }
    };
}

checks! {
    Spf: spf, SpfReport;
    Dkim: dkim, DkimReport, selectors;
    Dmarc: dmarc, DmarcReport;
    Dnssec: dnssec, DnssecReport;
    MtaSts: mta_sts, MtaStsReport;
    TlsRpt: tls_rpt, TlsRptReport;
    Bimi: bimi, BimiReport;
}

impl Tool for Validate {
    type Report = ValidateReport;

    const PATH: &str = "/security/validate";
    const SUMMARY: &str = "Run the mail checks together, with one score";

    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter> {
        let (domain, checks) = (params.required("domain")?, params.list("checks", 20)?);
        let checks = if checks.is_empty() { MailCheck::ALL.into() } else { checks };
        let selectors = params.list("selectors", toolbox.settings.most_selectors)?;
        Ok(Self { domain, checks, selectors })
    }

    async fn run(&self, probe: &Probe) -> Result<ValidateReport, ToolError> {
        let checks = ValidateChecks::run(self, probe).await;
        let counted = || checks.sections().filter(Section::counts);
        let weight: u32 = counted().map(|section| section.check.weight()).sum();
        let points: u32 =
            counted().map(|section| section.check.weight() * u32::from(section.score)).sum();
        // Rounding down keeps 100 for a domain without any fault.
        let mean = points.checked_div(weight).map(|mean| mean as u8);
        let score = mean.or(checks.sections().map(|section| section.score).max()).unwrap_or(0);
        let statuses = Vec::from_iter(checks.sections().map(|section| section.bearing()));
        let worst = [Status::Fail, Status::Error, Status::Warn]
            .into_iter()
            .find(|status| statuses.contains(status));
        Ok(ValidateReport {
            domain: self.domain.clone(),
            status: worst.unwrap_or(Status::Pass),
            score,
            checks,
        })
    }
}

impl Validate {
    async fn attempt<T: Tool>(
        &self,
        check: MailCheck,
        tool: T,
        probe: &Probe,
    ) -> Option<Attempt<T::Report>> {
        let outcome =
            OptionFuture::from(self.checks.contains(&check).then(|| Box::pin(tool.run(probe))))
                .await?;
        Some(outcome.map_or_else(|cause| Attempt::Failed(CheckNotMade::new(&cause)), Attempt::Made))
    }
}

impl CheckNotMade {
    fn new(cause: &ToolError) -> Self {
        let mut findings = Findings::default();
        findings.advise(
            Finding::COULD_NOT_CHECK,
            format!("This check could not be made: {cause}."),
            "Try again. If it persists, check the domain's name servers and its DNSSEC.",
        );
        Self { status: Status::Error, score: 0, findings }
    }
}

impl Section<'_> {
    /// Whether the score says something about the domain, and so is part of the mean.
    pub fn counts(&self) -> bool {
        self.status != Status::Error && !dkim::is_inconclusive(self.status, self.findings)
    }

    /// What this check's status means for the domain as a whole.
    fn bearing(&self) -> Status {
        match (self.status, self.check) {
            (Status::Missing, MailCheck::Spf | MailCheck::Dmarc) => Status::Fail,
            (Status::Missing, _) => Status::Warn,
            (status, _) => status,
        }
    }
}

impl Report for ValidateReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "Mail security", &self.domain, self.status, self.score);
        text.table(self.checks.sections().map(|section| {
            let score =
                if section.counts() { section.score.to_string() } else { "not counted".into() };
            [section.check.word().to_uppercase(), section.status.word().into(), score]
        }));
        for section in
            self.checks.sections().filter(|section| section.findings.iter().next().is_some())
        {
            text.gap();
            text.line(section.check.word().to_uppercase());
            text.indented(|text| text.findings(section.findings));
        }
    }
}

#[cfg(test)]
mod tests {
    use repute_net::testing::Zone;
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{Bench, described};

    fn guarded() -> Zone {
        Zone::default()
            .with_text("example.org", "v=spf1 ip4:192.0.2.0/24 -all")
            .with_text("_dmarc.example.org", "v=DMARC1; p=reject; rua=mailto:dmarc@example.org")
            .with("example.org", hickory_proto::rr::RecordType::MX, "10 mail.example.org.")
    }

    async fn validate(zone: Zone, checks: Value) -> Result<Value, ToolError> {
        let report = Bench::new(zone)
            .await
            .run::<Validate>(json!({"domain": "example.org", "checks": checks}))
            .await?;
        Ok(serde_json::to_value(report).unwrap())
    }

    #[tokio::test]
    async fn nobody_is_told_to_publish_records_for_a_domain_that_does_not_exist() {
        let names = ["spf", "dkim", "dmarc", "mta-sts", "tls-rpt", "bimi"];
        let report = validate(Zone::default(), json!(names)).await.unwrap();
        for check in names.map(|name| &report["checks"][name]) {
            let codes = check["findings"].as_array().unwrap().iter().map(|it| &it["code"]);
            assert!(check["status"] == "missing" && codes.eq(["no_such_name"]), "{check}");
        }
    }

    #[tokio::test]
    async fn only_the_requested_checks_count() {
        let two = validate(guarded(), json!(["DMARC", "spf"])).await.unwrap();
        assert_eq!((&two["status"], &two["score"]), (&json!("pass"), &json!(100)));
        assert!(two["checks"].as_object().unwrap().keys().eq(["dmarc", "spf"]));

        let three = validate(guarded(), json!(["dmarc", "spf", "tls-rpt"])).await.unwrap();
        assert_eq!(
            [&three["status"], &three["score"], &three["checks"]["tls-rpt"]["status"]],
            [&json!("warn"), &json!(90), &json!("missing")]
        );
    }

    #[tokio::test]
    async fn a_failed_look_up_is_an_error_and_leaves_the_score() {
        let zone = || guarded().failing("_smtp._tls.example.org", None);
        let report = validate(zone(), json!(["dmarc", "spf", "tls-rpt"])).await.unwrap();
        assert_eq!(
            [&report["status"], &report["score"], &report["checks"]["tls-rpt"]["status"]],
            [&json!("error"), &json!(100), &json!("error")]
        );
    }

    #[tokio::test]
    async fn the_score_is_0_when_no_check_could_be_made() {
        let zone = Zone::default().with_text("example.org", "v=spf1 include:x.example -all");
        let report = validate(zone.failing("x.example", None), json!(["spf"])).await.unwrap();
        assert_eq!([&report["status"], &report["score"]], [&json!("error"), &json!(0)]);
    }

    #[tokio::test]
    async fn dkim_counts_only_where_it_is_known() {
        let key = "v=DKIM1; k=ed25519; p=G9SkDajDBuKpq/+bvVMF2ao18ZhN62Cp790AVplJlqA=";
        let signing = || guarded().with_text("own._domainkey.example.org", key);
        for (zone, selectors, expected) in [
            (signing(), json!([]), (Status::Warn, 100)),
            (signing(), json!(["own"]), (Status::Pass, 100)),
            (signing(), json!(["typo"]), (Status::Warn, 69)),
            (guarded(), json!([]), (Status::Warn, 69)),
        ] {
            let request = json!({"domain": "example.org", "checks": "spf,dkim,dmarc", "selectors": selectors});
            let report = Bench::new(zone).await.run::<Validate>(request).await.unwrap();
            assert_eq!((report.status, report.score), expected, "{selectors}");
        }
        let alone = validate(signing(), json!(["dkim"])).await.unwrap();
        assert_eq!([&alone["status"], &alone["score"]], [&json!("warn"), &json!(85)]);
    }

    #[tokio::test]
    async fn the_headline_keeps_the_score_of_what_could_be_checked() {
        let bench = Bench::new(guarded().failing("_smtp._tls.example.org", None)).await;
        for (checks, verdict) in [
            ("spf", "pass (100/100)"),
            ("spf,tls-rpt", "could not be checked in full (100/100 for the rest)"),
        ] {
            let request = json!({"domain": "example.org", "checks": checks});
            let text = described(&bench.run::<Validate>(request).await.unwrap());
            assert!(
                text.starts_with(&format!("Mail security of example.org: {verdict}\n")),
                "{text}"
            );
        }
    }

    #[tokio::test]
    async fn an_unknown_check_is_refused() {
        let error = validate(guarded(), json!(["spf", "arc"])).await.unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("Invalid parameter 'checks': 'arc' is not one of spf, dkim"),
            "{error}"
        );
    }
}
