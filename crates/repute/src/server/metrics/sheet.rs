//! Prometheus's text format.

use std::fmt::{Display, Write};

#[derive(Default)]
pub(super) struct Sheet(String);

/// One metric, whose samples follow.
pub(super) struct Family<'s> {
    text: &'s mut String,
    name: &'static str,
}

impl Sheet {
    pub(super) fn counter(&mut self, name: &'static str, help: &str) -> Family<'_> {
        self.family("counter", name, help)
    }

    pub(super) fn gauge(&mut self, name: &'static str, help: &str) -> Family<'_> {
        self.family("gauge", name, help)
    }

    pub(super) fn histogram(&mut self, name: &'static str, help: &str) -> Family<'_> {
        self.family("histogram", name, help)
    }

    pub(super) fn into_text(self) -> String {
        self.0
    }

    fn family(&mut self, kind: &str, name: &'static str, help: &str) -> Family<'_> {
        let _ = writeln!(self.0, "# HELP {name} {help}\n# TYPE {name} {kind}");
        Family { text: &mut self.0, name }
    }
}

impl Family<'_> {
    /// The only sample.
    pub(super) fn is(mut self, value: impl Display) {
        self.sample("", &[], value);
    }

    /// A sample for each value of one label.
    pub(super) fn by<L: Display, V: Display>(
        mut self,
        label: &str,
        samples: impl IntoIterator<Item = (L, V)>,
    ) {
        for (which, value) in samples {
            self.sample("", &[(label, &which)], value);
        }
    }

    pub(super) fn sample(
        &mut self,
        suffix: &str,
        labels: &[(&str, &dyn Display)],
        value: impl Display,
    ) {
        let pair = |(label, which): &(&str, &dyn Display)| {
            let text = which.to_string();
            let text = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
            format!("{label}=\"{text}\"")
        };
        let pairs = Vec::from_iter(labels.iter().map(pair)).join(",");
        let labels = if pairs.is_empty() { pairs } else { format!("{{{pairs}}}") };
        let _ = writeln!(self.text, "{}{suffix}{labels} {value}", self.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_break_out_of_its_label() {
        let mut sheet = Sheet::default();
        sheet.gauge("size", "How large.").by("source", [("a\"} 9\nb\\", 1)]);
        let sample = r#"size{source="a\"} 9\nb\\"} 1"#;
        assert_eq!(sheet.0, format!("# HELP size How large.\n# TYPE size gauge\n{sample}\n"));
    }
}
