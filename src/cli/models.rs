//! What `score` and `fit` share: their options, and the bots whose models they work on.

use std::path::PathBuf;

use clap::Args;

use super::lab::contenders;
use crate::battle::EnteredBot;
use crate::files::InputError;
use crate::roster::BotLoader;
use crate::tactics::{BotDesign, ComposedBotRecipe, ModelKind};

/// The options that `score` and `fit` share.
#[derive(Args)]
pub struct ModelOptions {
    /// The data set: folders that `record` has filled, or files from them
    #[arg(long, value_name = "DIR", required = true, num_args = 1..)]
    pub on: Vec<PathBuf>,
    /// Only the gun, or only the danger model [default: both]
    #[arg(long, ignore_case = true)]
    model: Option<ModelKind>,
    /// Change a parameter first. BOT is a name, or a place among the bots named, from 1
    #[arg(long, value_name = "BOT.PARAMETER=VALUE")]
    set: Vec<String>,
    /// Print one JSON object instead of tables
    #[arg(long)]
    pub json: bool,
}

/// A bot that is made of parts.
pub struct ModelledBot {
    pub name: String,
    pub member: EnteredBot,
    pub design: BotDesign,
}

impl ModelOptions {
    pub fn kinds(&self) -> impl Iterator<Item = ModelKind> {
        ModelKind::ALL.into_iter().filter(|&kind| self.model.is_none_or(|only| only == kind))
    }

    /// The chosen models in words, such as "gun or danger model".
    pub fn label(&self) -> String {
        itertools::join(self.kinds().map(ModelKind::label), " or ")
    }

    pub fn bots(&self, roster: &BotLoader, names: &[String]) -> Result<Vec<ModelledBot>, InputError> {
        let bots = contenders(roster, names, &self.set)?.into_iter().map(|bot| {
            let (name, member) = (bot.entry.name.clone(), bot.entry.members[0].clone());
            match ComposedBotRecipe::design_of(&*member.recipe).filter(|_| !bot.entry.is_team()).cloned() {
                Some(design) if self.kinds().any(|kind| design.has(kind)) => Ok(ModelledBot { name, member, design }),
                Some(_) => Err(format!("`{name}` has no {}", self.label()).into()),
                None => {
                    Err(format!("`{name}` is not one bot made of built-in parts, so it has no model to take out")
                        .into())
                }
            }
        });
        bots.collect()
    }
}
