//! `wavetank bots`

use std::process::ExitCode;

use clap::Args;
use comfy_table::{ColumnConstraint, ContentArrangement};

use super::{Outcome, Output, note, plain_table};
use crate::bot::{Parameter, ParameterKind};
use crate::roster::BotLoader;

const REFERENCE_WIDTH: u16 = 130;

/// List the bots that there are, or one bot's parts and parameters
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank bots
  wavetank bots true-surfer")]
pub struct BotsArgs {
    /// The name or path of a bot to describe
    #[arg(value_name = "BOT")]
    bot: Option<String>,
}

impl BotsArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        match self.bot {
            Some(name) => describe(roster, &name, out),
            None => list(roster, out),
        }
    }
}

fn list(roster: &BotLoader, out: Output) -> Outcome {
    let mut table = plain_table();
    for listing in roster.bots().into_iter().chain(roster.java_bots()) {
        let line = match &listing.content {
            None | Some(Ok(_)) => listing.description,
            Some(Err(error)) => {
                note(format_args!("warning: {error}\n"));
                "(broken: it cannot be loaded)".into()
            }
        };
        table.add_row([listing.name, line]);
    }
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    writeln!(out, "{}", table.trim_fmt())?;
    let presets: Vec<_> = roster.presets().into_iter().map(|preset| preset.name).collect();
    note(format_args!("\nPresets, which stand for a whole list: {}", presets.join(", ")));
    Ok(ExitCode::SUCCESS)
}

fn describe(roster: &BotLoader, name: &str, out: Output) -> Outcome {
    let (entry, description) = roster.describe(name)?;
    writeln!(out, "{}: {description}", entry.name)?;
    for (number, member) in (1..).zip(&entry.members) {
        let role = match (entry.is_team(), number, member.droid) {
            (false, ..) => String::new(),
            (_, 1, _) => "#1, the leader: ".into(),
            (_, _, true) => format!("#{number}, a droid: "),
            _ => format!("#{number}: "),
        };
        member.recipe.facts().load_error.iter().for_each(|fault| note(format_args!("warning: {fault}")));
        let mut table = plain_table();
        table.add_rows(member.recipe.parameters().iter().map(row));
        // Only the help wraps.
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(REFERENCE_WIDTH);
        table.set_constraints([ColumnConstraint::ContentWidth; 3]);
        writeln!(out, "\n{role}{}\n\n{}", member.recipe.summary(), table.trim_fmt())?;
        member
            .recipe
            .as_process()
            .and_then(|process| process.data_folder())
            .iter()
            .try_for_each(|folder| writeln!(out, "Its data folder is {}", folder.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn row(Parameter { path, help, kind, value }: &Parameter) -> [String; 4] {
    let (allowed, help) = match kind {
        ParameterKind::Number { range, unit, .. } => {
            (format!("{} to {} {unit}", range.start(), range.end()), help.clone())
        }
        ParameterKind::Switch => (kind.to_string(), help.clone()),
        ParameterKind::Choice(options) => {
            let chosen = options.iter().find(|(name, _)| *name == value.to_string());
            let about = chosen.filter(|(_, about)| !about.is_empty()).map(|(_, about)| format!("\n{value}: {about}"));
            ("a choice".into(), format!("{help} It can be {kind}.{}", about.unwrap_or_default()))
        }
    };
    [path.clone(), value.to_string(), allowed, help]
}
