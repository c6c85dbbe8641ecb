//! A league or a test bed as one web page that needs nothing else.

use itertools::Itertools;
use minijinja::{Environment, Value, context};

use super::{ChallengeReport, LeagueTable, StoredBattleResult};
use crate::files::OutputFileKind;

pub const PAGE: OutputFileKind = OutputFileKind {
    name: "a page",
    extension: "html",
    is_ours: |opening| {
        opening.starts_with(b"<!doctype html>")
            && String::from_utf8_lossy(opening).contains("<title>wavetank league</title>")
    },
    is_precious: |_| false,
};

/// `records` are those that the standings were made from, and `summary` says what was played.
pub fn page(standings: &LeagueTable, records: &[StoredBattleResult], summary: &str) -> String {
    let in_order = records
        .iter()
        .sorted_by_cached_key(|record| (record.bots.iter().map(|bot| &bot.name).collect_vec(), record.seed));
    let battles = in_order.map(|record| {
        let StoredBattleResult { bots, seed, command, .. } = record;
        context! { bots, seed, command, shares => record.shares().collect_vec() }
    });
    let values = context! { standings, ranked_by => standings.measure(), summary, battles => battles.collect_vec() };
    render(include_str!("../../assets/report.html"), values)
}

pub fn challenge_page(report: &ChallengeReport, summary: &str) -> String {
    render(include_str!("../../assets/challenge.html"), context! { report, summary, measure => report.scoring.title() })
}

fn render(template: &str, values: Value) -> String {
    let mut templates = Environment::new();
    templates.add_filter("percent", |fraction: f64| format!("{:.1}", 100.0 * fraction));
    templates.add_filter("points", |fraction: f64| format!("{:+.1}", 100.0 * fraction));
    templates.add_global("script", include_str!("../../assets/report.js"));
    templates.add_global("style", include_str!("../../assets/report.css"));
    // The `.html` in the template's name is what makes minijinja escape every value.
    templates.render_named_str("page.html", template, values).expect("the template is valid")
}
