//! `wavetank score`

use std::io;
use std::process::ExitCode;

use clap::Args;
use indicatif::ProgressBar;
use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::models::ModelOptions;
use super::{Outcome, Output, figure_table, write_json};
use crate::files::InputError;
use crate::roster::BotLoader;
use crate::tactics::{ModelKind, ModelScore};
use crate::training::{DataSet, ScoresByOpponent};

/// Score bots' guns and danger models on a data set, with no battle
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank score knn guessfactor champion --on waves")]
pub struct ScoreArgs {
    /// The names or paths of bots that are made of built-in parts
    #[arg(required = true)]
    bots: Vec<String>,
    #[command(flatten)]
    options: ModelOptions,
}

#[derive(Serialize)]
struct Scores<'a> {
    duels: usize,
    models: Vec<ScoredModel<'a>>,
}

#[derive(Serialize)]
struct ScoredModel<'a> {
    bot: &'a str,
    model: ModelKind,
    #[serde(flatten)]
    scores: ScoresByOpponent,
}

impl ScoreArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let (bots, data) = (self.options.bots(roster, &self.bots)?, DataSet::open(&self.options.on)?);
        let models = iproduct!(self.options.kinds(), &bots).filter(|(kind, bot)| bot.design.has(*kind)).collect_vec();
        let progress = ProgressBar::new((models.len() * data.0.len()) as u64);
        let models = models.into_iter().map(|(model, bot)| {
            let scores = ScoresByOpponent::measure(&bot.design, model, &data, || progress.inc(1))?;
            Ok::<_, InputError>(ScoredModel { bot: &bot.name, model, scores })
        });
        let models: Result<Vec<_>, _> = models.collect();
        progress.finish_and_clear();
        let scores = Scores { duels: data.0.len(), models: models? };
        if self.options.json {
            write_json(out, &scores)?;
        } else {
            scores.models.chunk_by(|a, b| a.model == b.model).try_for_each(|alike| write_table(out, alike, &data))?;
            writeln!(out, " {} duels. A loss is in bits: lower is better, and a flat guess has 7.", scores.duels)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_table(out: Output, models: &[ScoredModel], data: &DataSet) -> io::Result<()> {
    let (title, hits) = match models[0].model {
        ModelKind::Gun => ("gun, against", "hits"),
        ModelKind::Danger => ("danger model, against", "is hit"),
    };
    let row = |first: &str, cells: &dyn Fn(&ScoredModel) -> [String; 2]| {
        std::iter::once(first.into()).chain(models.iter().flat_map(cells)).collect()
    };
    let figures = |score: Option<ModelScore>| {
        let hit_rate = score.map(|score| format!("{:.1} %", 100.0 * score.hit_rate));
        [hit_rate, score.and_then(|score| score.loss).map(|loss| format!("{loss:.3}"))]
            .map(|cell| cell.unwrap_or("-".into()))
    };
    let header = row(title, &|model| [format!("{} {hits}", model.bot), "loss".into()]);
    let rows = data.opponents().map(|name| row(name, &|model| figures(model.scores.against(name))));
    let overall = row("overall", &|model| figures(model.scores.overall));
    writeln!(out, "{}\n", figure_table(std::iter::once(header).chain(rows).chain([overall])))
}
