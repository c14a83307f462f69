//! Column charts, drawn by the server. Places are percentages, so each fits any width and its
//! labels keep their size.

use askama::Template;

use crate::filters;

#[derive(Template)]
#[template(path = "partials/columns.html")]
pub(crate) struct Columns {
    /// What is counted, such as `Reports a day`.
    caption: String,
    columns: Vec<Column>,
    /// The value at the top of the chart.
    scale: u64,
    limit: Option<u64>,
}

struct Column {
    label: String,
    value: u64,
}

impl askama::filters::HtmlSafe for Columns {}

impl Columns {
    pub(crate) fn new(
        caption: impl Into<String>,
        values: impl IntoIterator<Item = (String, u64)>,
    ) -> Self {
        let columns =
            Vec::from_iter(values.into_iter().map(|(label, value)| Column { label, value }));
        let scale = round_up(columns.iter().map(|column| column.value).max().unwrap_or(0));
        Self { caption: caption.into(), columns, scale, limit: None }
    }

    /// Draws a line at the limit, unless it lies so high that the columns would vanish.
    pub(crate) fn against(self, limit: u64) -> Self {
        if limit > self.scale.saturating_mul(5) {
            return self;
        }
        Self { scale: self.scale.max(round_up(limit)), limit: Some(limit), ..self }
    }

    fn span(&self, index: usize) -> (String, String) {
        span(index, self.columns.len())
    }

    fn reach(&self, value: &u64) -> (String, String) {
        reach(*value as f64 / self.scale as f64)
    }
}

/// A few shares of a whole, each with its label. Screen readers need a table beside it.
#[derive(Template)]
#[template(path = "partials/rates.html")]
pub(crate) struct Rates {
    rates: Vec<(String, Option<f64>)>,
}

impl askama::filters::HtmlSafe for Rates {}

impl Rates {
    pub(crate) fn new(rates: impl IntoIterator<Item = (String, Option<f64>)>) -> Self {
        Self { rates: rates.into_iter().collect() }
    }

    fn span(&self, index: usize) -> (String, String) {
        span(index, self.rates.len())
    }

    fn reach(&self, share: &f64) -> (String, String) {
        reach(*share)
    }
}

/// The left edge and the width of one of so many columns.
fn span(index: usize, columns: usize) -> (String, String) {
    let slot = 100.0 / columns as f64;
    (percent(slot * (index as f64 + 0.14)), percent(slot * 0.72))
}

/// The top edge and the height of a share of the scale. The least that is not zero stays visible.
fn reach(share: f64) -> (String, String) {
    let height = (100.0 * share).max(if share > 0.0 { 1.5 } else { 0.0 });
    (percent(100.0 - height), percent(height))
}

fn percent(value: f64) -> String {
    format!("{value:.2}%")
}

/// The next of 2, 4, 6, 8, 10, 20, 40 and so on, whose half is a round number too.
fn round_up(value: u64) -> u64 {
    let step = 2 * 10u64.pow(value.saturating_sub(1).checked_ilog10().unwrap_or(0).min(18));
    value.max(1).div_ceil(step).saturating_mul(step)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_scale_is_round_and_holds_the_highest_value() {
        let scales = [0, 1, 3, 10, 11, 50, 100, 101, 4_321].map(super::round_up);
        assert_eq!(scales, [2, 2, 4, 10, 20, 60, 100, 200, 6_000]);
    }
}
