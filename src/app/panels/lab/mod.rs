//! The Lab: leagues, sweeps and "Is it better?", fought in the background. A file for each tab.

mod battles;
mod better;
mod controls;
mod league;
mod sweep;

use std::sync::Arc;

use bevy_egui::egui::{Context, Ui};

use self::better::BetterTab;
use self::league::LeagueTab;
use self::sweep::SweepTab;
use super::widgets::{dialog, row, tab};
use crate::app::experiment::Experiment;
use crate::app::session::Session;
use crate::battle::Setup;
use crate::lab::{Contender, Gauntlet, Terms};
use crate::roster::Roster;

const WIDTH: f32 = 940.0;
const HEIGHT: f32 = 520.0;

/// Its studies go on while it is closed.
#[derive(Default)]
pub struct Lab {
    pub is_open: bool,
    tab: Tab,
    league: LeagueTab,
    sweep: SweepTab,
    better: BetterTab,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    League,
    Sweep,
    Better,
}

const TABS: [(Tab, &str, &str); 3] = [
    (Tab::League, "League", "Have every bot fight every other"),
    (Tab::Sweep, "Sweep", "The chosen bot's score against one of its parameters"),
    (Tab::Better, "Comparison", "The chosen bot's sliders against its saved values"),
];

impl Lab {
    pub fn open(&mut self, roster: &Roster, session: Option<&Session>) {
        self.league.offer(roster.refreshed(), session.and_then(Session::setup));
        self.is_open = true;
    }

    pub fn is_working(&self) -> bool {
        self.experiments().into_iter().flatten().any(Experiment::is_running)
    }

    fn experiments(&self) -> [Option<&Experiment>; 3] {
        [self.league.experiment(), self.sweep.experiment(), self.better.experiment()]
    }

    /// Returns a battle that the user wants to watch.
    pub fn show(&mut self, context: &Context, session: Option<&Session>) -> Option<Setup> {
        self.league.update();
        self.sweep.update();
        self.better.update();
        if !self.is_open {
            return None;
        }
        let response = dialog("lab").show(context, |ui| {
            ui.set_width(WIDTH);
            let tabs = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 18.0;
                ui.heading("Lab");
                for (this, name, help) in TABS {
                    if tab(ui, name, self.tab == this).on_hover_text(help).clicked() {
                        self.tab = this;
                    }
                }
            };
            row(ui, 28.0, tabs, |ui| self.is_open = !ui.button("Close").on_hover_text("Its battles go on").clicked());
            ui.add_space(10.0);
            match self.tab {
                Tab::League => self.league.show(ui),
                Tab::Sweep => self.sweep.show(ui, session),
                Tab::Better => self.better.show(ui, session),
            }
        });
        self.is_open &= !response.should_close() && response.inner.is_none();
        response.inner
    }

    /// The room that [`Self::show_comparison`] takes.
    pub fn comparison_height(&self) -> f32 {
        if self.better.experiment().is_some() { better::STRIP_HEIGHT } else { 0.0 }
    }

    /// The answer to "Is it better?" so far, for the Tune panel.
    pub fn show_comparison(&mut self, ui: &mut Ui, roster: &Roster, session: &Session) {
        if self.better.strip(ui) {
            self.tab = Tab::Better;
            self.open(roster, Some(session));
        }
    }

    pub fn compare(&mut self, session: &Session) -> Result<(), String> {
        self.better.start(session)
    }
}

/// The chosen tank's side, and everyone else in its battle to try it against.
fn gauntlet(setup: &Setup, side: usize) -> Result<(Arc<Contender>, Gauntlet), String> {
    if setup.tanks().any(|(_, member)| member.recipe.wants_controls()) {
        return Err("A tank that you drive cannot fight in the background.".into());
    }
    if setup.has_guest() {
        return Err("A bot that you start yourself cannot fight in the background. Enter its folder instead.".into());
    }
    let mut others = Contender::all_in(setup);
    let bot = others.remove(side);
    let terms = Terms { physics: setup.physics, rounds: setup.rounds.min(Setup::DEFAULT_ROUNDS), seed: setup.seed };
    Ok((bot, Gauntlet { terms, fields: vec![others] }))
}

/// The battle on show, with its sliders where they are.
fn battle_on_show(session: Option<&Session>) -> Result<(&Session, Setup), String> {
    session.and_then(|session| Some((session, session.setup()?))).ok_or("This needs a battle, not a replay.".into())
}
