//! The League tab: a ranking that fills in as its battles finish.

use std::collections::BTreeSet;

use bevy_egui::egui::{Align, Button, Layout, ScrollArea, Sense, Ui, UiBuilder, vec2};
use itertools::Itertools;
use smart_default::SmartDefault;

use super::battles;
use super::controls::{self, STARTER_HEIGHT, count, paint_interval, paragraph, start_or_stop};
use crate::app::experiment::LabRun;
use crate::app::loading::BackgroundTask;
use crate::app::panels::widgets::{caption, column, heading, mode_pills, text};
use crate::app::theme;
use crate::battle::{BattleEntry, BattleSetup};
use crate::engine::RequestedStartPose;
use crate::files::InputError;
use crate::lab::{League, LeagueTable, MeanWithInterval, StudyBot, StudySettings};
use crate::roster::BotLoader;
use crate::rules::{Field, GameFamily, Physics};

const TUNED: &str = " (tuned)";
const NAME_WIDTH: f32 = 150.0;
const PLOT_WIDTH: f32 = 130.0;
const FIGURE_WIDTH: f32 = 124.0;

/// The Lab's League tab: which bots are ticked, and the table so far.
#[derive(SmartDefault)]
pub struct LeagueTab {
    /// The listed bots, starting with the tuned ones on show. A Java robot is `None`, and loads when a league needs it.
    bots: Vec<(String, Option<BattleEntry>)>,
    roster: BotLoader,
    ticked: BTreeSet<String>,
    /// The physics of the battle on show. Its rules decide which bots are listed.
    physics: Physics,
    #[default = 2]
    size: usize,
    #[default(League::USUAL_SEASONS)]
    seasons: usize,
    #[default(BattleSetup::DEFAULT_ROUNDS)]
    rounds: u32,
    /// Why the latest start failed.
    error: Option<InputError>,
    listing: Option<BackgroundTask<(BotLoader, Vec<(String, Option<BattleEntry>)>)>>,
    starting: Option<BackgroundTask<Result<LabRun, InputError>>>,
    experiment: Option<LabRun>,
    standings: LeagueTable,
    /// Only this bot's battles are listed.
    chosen: Option<String>,
}

impl LeagueTab {
    pub fn offer(&mut self, roster: BotLoader, on_show: Option<BattleSetup>) {
        self.physics = on_show.as_ref().map_or(self.physics, |setup| setup.physics);
        let name = |bot: &BattleEntry| {
            format!("{}{}", bot.name.trim_end_matches(TUNED), if bot.is_tuned() { TUNED } else { "" })
        };
        let on_show =
            on_show.into_iter().flat_map(|setup| setup.entries).map(|bot| BattleEntry { name: name(&bot), ..bot });
        let on_show: Vec<_> = on_show.map(|bot| (bot.name.clone(), Some(bot))).collect();
        if self.experiment.is_none() || !on_show.iter().any(|(name, _)| self.bots.iter().any(|bot| bot.0 == *name)) {
            self.ticked.extend(on_show.iter().map(|(name, _)| name.clone()));
        }
        let rules = self.physics.rules;
        self.listing = Some(BackgroundTask::start(move || {
            let roster = roster.refreshed();
            let listed = roster.bots().into_iter().chain(roster.java_bots());
            let listed = listed.filter(|listing| listing.suits(rules, BattleEntry::rules));
            let listed = listed.filter_map(|listing| Some((listing.name, listing.content.transpose().ok()?)));
            let is_driven = |bot: &BattleEntry| {
                bot.members.iter().any(|member| member.recipe.facts().wants_controls || member.recipe.facts().is_guest)
            };
            let bots = on_show.into_iter().chain(listed).filter(|(_, bot)| !bot.as_ref().is_some_and(is_driven));
            let bots = bots.unique_by(|(name, _)| name.clone()).collect();
            (roster, bots)
        }));
    }

    pub fn is_loading(&self) -> bool {
        self.listing.is_some() || self.starting.is_some()
    }

    pub fn experiment(&self) -> Option<&LabRun> {
        self.experiment.as_ref()
    }

    pub fn update(&mut self) {
        if let Some((roster, bots)) = self.listing.as_mut().and_then(BackgroundTask::poll) {
            (self.roster, self.bots, self.listing) = (roster, bots, None);
        }
        match self.starting.as_mut().and_then(BackgroundTask::poll) {
            Some(Ok(experiment)) => {
                (self.experiment, self.starting) = (Some(experiment), None);
                (self.standings, self.chosen) = (LeagueTable::default(), None);
            }
            Some(Err(error)) => (self.error, self.starting) = (Some(error), None),
            None => {}
        }
        if let Some(experiment) = &mut self.experiment
            && experiment.poll()
        {
            self.standings = LeagueTable::of(experiment.fought().map(|(_, record)| record));
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<BattleSetup> {
        let [settings, table, list] = &mut controls::areas(ui);
        self.settings(settings);
        let Some(experiment) = &self.experiment else {
            paragraph(table, "Tick some bots and start. Each fights every other, and the table fills in as they do.");
            return None;
        };
        show_table(table, &self.standings, &mut self.chosen);
        controls::failures(list, experiment, &self.standings.failures);
        battles::show(list, experiment, |_, record| {
            let plays = |name: &String| record.bots.iter().any(|bot| bot.name == *name);
            self.chosen.as_ref().is_none_or(plays).then(String::new)
        })
    }

    fn settings(&mut self, ui: &mut Ui) {
        heading(ui, "BOTS");
        let height = ui.available_height() - STARTER_HEIGHT - 80.0;
        ScrollArea::vertical().max_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.visuals_mut().widgets.inactive.bg_stroke.color = theme::TREAD;
            for (name, _) in &self.bots {
                let mut ticked = self.ticked.contains(name);
                if ui.checkbox(&mut ticked, name).on_hover_text(format!("Enter {name} in the league")).changed()
                    && !self.ticked.remove(name)
                {
                    self.ticked.insert(name.clone());
                }
            }
        });
        ui.add_space(6.0);
        match self.physics.game().family {
            GameFamily::Robocode => {
                count(ui, "Bots in a battle", "More than 2 make melees", &mut self.size, 2..=Field::MAX_TANKS)
            }
            GameFamily::Jrobots => mode_pills(ui, &mut self.physics.jrobots),
        }
        count(ui, "Seasons", "How many times each grouping fights", &mut self.seasons, 1..=1000);
        count(ui, "Rounds", "Of each battle", &mut self.rounds, BattleSetup::ROUNDS);
        let busy = self.is_loading().then(|| InputError::new("Loading…"));
        if start_or_stop(ui, self.experiment.as_mut(), busy.as_ref()) {
            (self.starting, self.error) = (Some(self.start()), None);
        }
        controls::problem(ui, self.error.as_ref());
    }

    fn start(&self) -> BackgroundTask<Result<LabRun, InputError>> {
        let ticked = self.bots.iter().filter(|(name, _)| self.ticked.contains(name)).cloned().collect_vec();
        let (roster, seasons, size) = (self.roster.clone(), self.seasons, self.physics.sides().unwrap_or(self.size));
        let physics = Physics { jrobots: self.physics.jrobots, ..League::usual_physics(self.physics.rules, size) };
        let settings = StudySettings { physics, rounds: self.rounds, seed: StudySettings::USUAL_SEED };
        BackgroundTask::start(move || {
            let load = |(name, bot): (String, Option<BattleEntry>)| {
                bot.map_or_else(|| roster.describe(&name).map(|(bot, _)| bot), Ok)
            };
            let mut setup = BattleSetup::new(ticked.into_iter().map(load).try_collect()?);
            setup.members_mut().for_each(|member| member.start = RequestedStartPose::default());
            LabRun::start(League::new(StudyBot::all_in(&setup), size, seasons, settings)?.jobs)
        })
    }
}

fn show_table(ui: &mut Ui, standings: &LeagueTable, chosen: &mut Option<String>) {
    let cell = |ui: &mut Ui, words, font, ink| {
        let against_the_right = Layout::right_to_left(Align::Center);
        let (rect, _) = ui.allocate_exact_size(vec2(FIGURE_WIDTH, 18.0), Sense::hover());
        ui.new_child(UiBuilder::new().max_rect(rect).layout(against_the_right)).label(text(words, font, ink))
    };
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.horizontal(|ui| {
        column(ui, NAME_WIDTH + PLOT_WIDTH + 6.0, |ui| caption(ui, "In per cent, with 95 % intervals"));
        for (title, help) in [
            standings.measure(),
            ("wins", "The opponents from whom it takes more than half"),
            ("survival", "The rounds that it wins"),
        ] {
            cell(ui, title.to_string(), theme::regular(12.0), theme::MUTED).on_hover_text(help);
        }
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (rank, bot) in (1..).zip(&standings.bots) {
            ui.horizontal(|ui| {
                let is_chosen = chosen.as_ref() == Some(&bot.name);
                column(ui, NAME_WIDTH, |ui| {
                    let ink = if is_chosen { theme::ACCENT } else { theme::TEXT };
                    let name = Button::new(text(format!("{rank}  {}", bot.name), theme::bold(12.5), ink));
                    if ui.add(name.frame(false).truncate()).on_hover_text("List only its battles").clicked() {
                        *chosen = (!is_chosen).then(|| bot.name.clone());
                    }
                });
                let (plot, _) = ui.allocate_exact_size(vec2(PLOT_WIDTH, 16.0), Sense::hover());
                ui.painter().rect_filled(plot, 4.0, theme::BACKGROUND);
                ui.painter().vline(plot.center().x, plot.y_range(), (1.0, theme::LINE));
                paint_interval(ui.painter(), plot.shrink(4.0), [0.0, 1.0], &bot.rating());
                for estimate in [bot.rating(), bot.wins, bot.survival] {
                    cell(ui, briefly(&estimate), theme::monospace(11.5), theme::TEXT);
                }
            });
        }
    });
}

/// Formats a mean and its interval as "61.2  (58–64)", in columns that line up.
fn briefly(estimate: &MeanWithInterval) -> String {
    let interval = estimate.low.zip(estimate.high);
    let interval = interval.map(|(low, high)| format!("{:.0}–{:.0}", (100.0 * low).floor(), (100.0 * high).ceil()));
    format!("{:.1} {:>8}", 100.0 * estimate.mean, format!("({})", interval.as_deref().unwrap_or("…")))
}
