//! `/blacklists`: the lists, and commands that put the chosen one to use.

use askama::Template;
use repute_core::account::Feature;
use repute_core::category::{THEMES, Theme};
use repute_core::score::BLOCKING_THRESHOLD;
use repute_engine::ListCensus;

use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const LEAST_SCORES: [(u8, &str); 3] = [
    (90, "90: safest for unattended blocking"),
    (BLOCKING_THRESHOLD, "75: the default"),
    (50, "50: strict"),
];

#[derive(Template)]
#[template(path = "public/blacklists.html")]
struct BlacklistsPage<'a> {
    visit: &'a Visit,
    /// For members alone.
    census: Option<ListCensus>,
    choice: Choice,
}

/// It goes into commands that people paste into a root shell, so it holds nothing typed.
struct Choice {
    theme: Option<&'static Theme>,
    least_score: u8,
}

pub(super) async fn show(visit: Visit) -> Answer {
    let choice = Choice::read(&visit)?;
    let census = match visit.caller.member() {
        Ok(_) => Some(visit.engine().list_census(&visit.caller).await?),
        Err(_) => None,
    };
    render(BlacklistsPage { visit: &visit, census, choice })
}

impl Choice {
    fn read(visit: &Visit) -> Result<Self, Problem> {
        let (slug, score) = (visit.query.text("category"), visit.query.text("confidence"));
        let theme = THEMES.iter().find(|theme| theme.slug == slug);
        if theme.is_none() && !slug.is_empty() {
            return Err(Problem::new("there is no blacklist of that name"));
        }
        let offered = LEAST_SCORES.iter().find(|(least, _)| least.to_string() == score);
        if offered.is_none() && !score.is_empty() {
            return Err(Problem::new("this page offers lists from a score of 50, 75 or 90"));
        }
        Ok(Self { theme, least_score: offered.map_or(BLOCKING_THRESHOLD, |(least, _)| *least) })
    }

    fn is(&self, theme: &Theme) -> bool {
        self.theme.is_some_and(|chosen| chosen.id == theme.id)
    }
}

impl BlacklistsPage<'_> {
    fn url(&self, format: &str) -> String {
        let Choice { theme, least_score } = self.choice;
        format!(
            "{}/api/v2/blacklist?format={format}&confidence={least_score}{}&limit={}",
            self.visit.public_url(),
            theme.map(|theme| format!("&category={}", theme.slug)).unwrap_or_default(),
            self.visit.engine().settings().lists.most_entries,
        )
    }

    /// Each theme, with its entries if the visitor may know them.
    fn themes(&self) -> impl Iterator<Item = (&'static Theme, Option<usize>)> {
        let entries = |index| self.census?.all.by_theme.get(index).copied();
        THEMES.iter().enumerate().map(move |(index, theme)| (theme, entries(index)))
    }
}
