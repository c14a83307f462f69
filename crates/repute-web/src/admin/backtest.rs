//! The daily back-test, as a node stored it.

use askama::Template;
use repute_core::backtest::{Backtest, Predictor};

use crate::chart::Rates;
use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "admin/backtest.html")]
struct BacktestPage<'a> {
    visit: &'a Visit,
    backtest: Option<Backtest>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    render(BacktestPage { visit: &visit, backtest: visit.admin()?.daily_backtest().await? })
}

fn chart(predictor: &Predictor) -> Rates {
    Rates::new(predictor.bands.iter().map(|band| (band.label.clone(), band.rate)))
}

fn auc(predictor: &Predictor) -> String {
    predictor.auc.map_or("–".into(), |auc| format!("{auc:.3}"))
}

fn lead(hours: &Option<u32>) -> String {
    hours.map_or("–".into(), |hours| format!("{} d {} h", hours / 24, hours % 24))
}
