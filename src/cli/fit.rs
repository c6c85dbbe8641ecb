//! `wavetank fit`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::models::{ModelOptions, ModelledBot};
use super::{Outcome, Output, note, within, write_json};
use crate::files::InputError;
use crate::roster::{BotLoader, check_can_save_fitted, save_fitted};
use crate::tactics::ModelKind;
use crate::training::{DataSet, FitPlan, PassLosses};

/// Fit a bot's gun and danger model to a data set by gradient descent, and write the result as a bot
#[derive(Args)]
#[command(after_help = "\
It fits `Knn` and `Ensemble`, as guns and as danger models.

Example:
  wavetank fit knn --on waves --out fitted.ron")]
pub struct FitArgs {
    /// The name or path of a bot that is made of built-in parts
    bot: String,
    /// The .ron file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The opponents that only judge the fit, as `score` names them [default: every third]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    hold_out: Vec<String>,
    /// How many times to go through the duels
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = within(1..=1000))]
    passes: u32,
    #[command(flatten)]
    options: ModelOptions,
}

#[derive(Serialize)]
struct Fit<'a> {
    held_out: Vec<&'a str>,
    models: Vec<FittedModel>,
}

#[derive(Serialize)]
struct FittedModel {
    model: ModelKind,
    passes: Vec<PassLosses>,
    /// The loss on the held-out opponents fell, so the file has the fitted values.
    kept: bool,
}

impl FitArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let ModelledBot { name, member, mut design } =
            self.options.bots(roster, std::slice::from_ref(&self.bot))?.remove(0);
        check_can_save_fitted(&member, &self.out)?;
        let plan = FitPlan::new(&DataSet::open(&self.options.on)?, &self.hold_out, self.passes)?;
        let mut fit = Fit { held_out: plan.held_out.opponents().collect(), models: Vec::new() };
        // A reader that has gone must not cost the fit, so nothing is said of a failure to write.
        let mut say = |line: String| if self.options.json { note(line) } else { drop(writeln!(out, "{line}")) };

        for model in self.options.kinds() {
            if !plan.can_fit(&design, model)? {
                continue;
            }
            say(format!(" The {}'s loss, in bits\n pass  fitted to  held out", model.label()));
            let mut passes = Vec::new();
            let fitted = plan.fit(&design, model, |losses @ PassLosses { pass, fitted, held_out }| {
                say(format!(" {pass:4}  {fitted:9.4}  {held_out:8.4}"));
                passes.push(losses);
            })?;
            let kept = passes.first().zip(passes.last()).is_some_and(|(first, last)| last.held_out < first.held_out);
            if kept {
                design = fitted;
                say(String::new());
            } else {
                say(format!(" The held-out loss did not fall, so the {} stays as it was.\n", model.label()));
            }
            fit.models.push(FittedModel { model, passes, kept });
        }
        if fit.models.is_empty() {
            let what = self.options.label();
            return Err(InputError::new(format!(
                "`{name}` has no {what} that is a `Knn` or an `Ensemble`; `tune` searches any part"
            ))
            .into());
        }

        say(format!(" Held out: {}.", fit.held_out.iter().join(", ")));
        say(match fit.models.iter().any(|model| model.kept) {
            true => format!(
                " Wrote {}. `wavetank compare` says whether it fights better.",
                save_fitted(&member, &design, &self.out)?
            ),
            false => " Wrote nothing. More opponents may help.".into(),
        });
        if self.options.json {
            write_json(out, &fit)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
