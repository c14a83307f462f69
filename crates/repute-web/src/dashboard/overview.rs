//! Usage against quota.

use askama::Template;
use repute_core::account::Account;
use repute_core::quota::{Allowance, Limit};
use repute_engine::DailyUsage;

use crate::chart::Columns;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const DAYS: u32 = 30;

#[derive(Template)]
#[template(path = "dashboard/overview.html")]
struct OverviewPage<'a> {
    visit: &'a Visit,
    account: &'a Account,
    keys: usize,
    meters: [Meter; 2],
}

struct Meter {
    name: &'static str,
    today: Allowance,
    total: u64,
    chart: Columns,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let session = visit.session()?;
    let [checks, reports] = session.usage(DAYS).await?;
    render(OverviewPage {
        visit: &visit,
        account: session.account(),
        keys: session.keys().await?.iter().filter(|key| key.is_valid()).count(),
        meters: [meter("Checks", checks), meter("Reports", reports)],
    })
}

fn meter(name: &'static str, DailyUsage { today, days }: DailyUsage) -> Meter {
    let columns = days.iter().map(|(day, used)| (day.format("%-d %b").to_string(), *used));
    let chart = Columns::new(format!("{name} a day"), columns);
    Meter {
        name,
        today,
        total: days.iter().map(|(_, used)| used).sum(),
        chart: match today.limit {
            Limit::Of(most) => chart.against(most),
            Limit::Unlimited => chart,
        },
    }
}
