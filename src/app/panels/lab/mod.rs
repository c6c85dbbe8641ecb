//! The Lab: leagues, sweeps and "Is it better?", fought in the background. A file for each tab.

mod battles;
mod better;
mod controls;
mod league;
mod sweep;

use std::sync::Arc;

use bevy::prelude::{App, MessageWriter, NextState, OnEnter, Res, ResMut, Resource, Update};
use bevy_egui::egui::Ui;

use self::better::ComparisonTab;
use self::league::LeagueTab;
use self::sweep::SweepTab;
use super::RootUi;
use super::widgets::{dialog, row, tab};
use crate::app::experiment::LabRun;
use crate::app::loading::{BotLibrary, OpenRequest};
use crate::app::screens::Dialog;
use crate::app::session::LiveEditedBots;
use crate::app::shown::ShownBattle;
use crate::battle::BattleSetup;
use crate::files::InputError;
use crate::lab::{StudyBot, StudySettings, TestBed};

const WIDTH: f32 = 940.0;
const HEIGHT: f32 = 520.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<LabDialog>().add_systems(OnEnter(Dialog::Lab), list_bots).add_systems(Update, take_results);
}

/// The Lab dialog's tabs. Their battles go on while it is closed.
#[derive(Resource, Default)]
pub struct LabDialog {
    tab: Tab,
    league: LeagueTab,
    sweep: SweepTab,
    better: ComparisonTab,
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

/// The bot that a sweep or a comparison is about: the chosen one of the battle on show.
#[derive(Clone, Copy)]
struct Subject<'a> {
    battle: &'a ShownBattle,
    tuning: &'a LiveEditedBots,
}

fn list_bots(mut lab: ResMut<LabDialog>, bots: Res<BotLibrary>, tuning: Option<Res<LiveEditedBots>>) {
    lab.league.offer(bots.clone(), tuning.map(|tuning| tuning.current.clone()));
}

fn take_results(mut lab: ResMut<LabDialog>) {
    lab.league.update();
    lab.sweep.update();
    lab.better.update();
}

pub(super) fn show(
    root: Res<RootUi>,
    battle: Option<Res<ShownBattle>>,
    tuning: Option<Res<LiveEditedBots>>,
    mut lab: ResMut<LabDialog>,
    mut next: ResMut<NextState<Dialog>>,
    mut requests: MessageWriter<OpenRequest>,
) {
    let subject = battle.as_deref().zip(tuning.as_deref()).map(|(battle, tuning)| Subject { battle, tuning });
    let mut is_closed = false;
    let response = dialog("lab").show(root.ctx(), |ui| {
        ui.set_width(WIDTH);
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 18.0;
            ui.heading("Lab");
            for (this, name, help) in TABS {
                if tab(ui, name, lab.tab == this).on_hover_text(help).clicked() {
                    lab.tab = this;
                }
            }
        };
        row(ui, 28.0, tabs, |ui| is_closed = ui.button("Close").on_hover_text("Its battles go on").clicked());
        ui.add_space(10.0);
        match lab.tab {
            Tab::League => lab.league.show(ui),
            Tab::Sweep => lab.sweep.show(ui, subject),
            Tab::Better => lab.better.show(ui, subject),
        }
    });
    if is_closed || response.should_close() {
        next.set(Dialog::None);
    }
    requests.write_batch(response.inner.map(OpenRequest::Battle));
}

impl LabDialog {
    pub fn is_working(&self) -> bool {
        let experiments = [self.league.experiment(), self.sweep.experiment(), self.better.experiment()];
        self.league.is_loading() || experiments.into_iter().flatten().any(LabRun::is_running)
    }

    /// The height that [`Self::show_comparison`] needs.
    pub fn comparison_height(&self) -> f32 {
        if self.better.experiment().is_some() { better::STRIP_HEIGHT } else { 0.0 }
    }

    /// Shows the answer to "Is it better?" so far in the Tune panel. Returns whether it was clicked, to open the Lab.
    pub fn show_comparison(&mut self, ui: &mut Ui) -> bool {
        let is_clicked = self.better.strip(ui);
        self.tab = if is_clicked { Tab::Better } else { self.tab };
        is_clicked
    }

    pub fn compare(&mut self, battle: &ShownBattle, tuning: &LiveEditedBots) -> Result<(), InputError> {
        self.better.start(Subject { battle, tuning })
    }
}

impl Subject<'_> {
    fn needed(subject: Option<Self>) -> Result<Self, InputError> {
        subject.ok_or_else(|| InputError::new("This needs a battle, not a replay."))
    }

    fn side(self) -> usize {
        self.battle.side_of(self.battle.chosen)
    }
}

/// Splits a battle into the bot on `side`, and a test bed of all the other sides to try it against.
fn test_bed(setup: &BattleSetup, side: usize) -> Result<(Arc<StudyBot>, TestBed), InputError> {
    if setup.tanks().any(|(_, member)| member.recipe.facts().wants_controls) {
        return Err(InputError::new("A tank that you drive cannot fight in the background."));
    }
    if setup.has_guest() {
        let why = "A bot that you start yourself cannot fight in the background. Enter its folder instead.";
        return Err(InputError::new(why));
    }
    let mut others = StudyBot::all_in(setup);
    let bot = others.remove(side);
    let settings = StudySettings {
        physics: setup.physics,
        rounds: setup.rounds.min(BattleSetup::DEFAULT_ROUNDS),
        seed: setup.seed,
    };
    Ok((bot, TestBed { settings, fields: vec![others] }))
}
