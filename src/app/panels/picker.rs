//! "New battle": choosing bots, rounds, field and seed, or a preset.

use std::collections::VecDeque;

use bevy::prelude::{App, Commands, MessageWriter, NextState, OnEnter, Res, ResMut, Resource};
use bevy_egui::egui::{
    Checkbox, Context, CursorIcon, DragValue, Frame, Key, Label, Margin, ScrollArea, Sense, TextEdit, Ui, UiBuilder,
    WidgetInfo, WidgetType, vec2,
};

use super::RootUi;
use super::widgets::{
    caption, column, dialog, dot, heading, mode_pills, pill, primary_button, quiet_button, row, tab, text,
};
use crate::app::loading::{BackgroundTask, BotLibrary, OpenRequest};
use crate::app::notice::{LatestNotice, Notice};
use crate::app::screens::{Dialog, Screen};
use crate::app::session::LiveEditedBots;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::battle::{BattleEntry, BattleSetup};
use crate::engine::RequestedStartPose;
use crate::files::InputError;
use crate::hosts::launcher::UntrustedBot;
use crate::hosts::royale::{ListenAddress, RoyaleLobby};
use crate::roster::{BotLoader, BotOrPresetListing};
use crate::rules::jrobots::JrobotsSettings;
use crate::rules::{Field, GameFamily, Physics, RuleOverrides, RuleSet};

const LIST_HEIGHT: f32 = 340.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Empty), |mut next: ResMut<NextState<Dialog>>| next.set(Dialog::NewBattle))
        .add_systems(OnEnter(Dialog::NewBattle), open);
}

/// What a finished background task does to the dialog.
type Update = Box<dyn FnOnce(&mut NewBattleDialog) + Send>;

/// The state of the New battle dialog.
#[derive(Resource)]
pub struct NewBattleDialog {
    /// Bots and presets that are being loaded, in the order in which they were asked for.
    loading: VecDeque<BackgroundTask<Result<Update, InputError>>>,
    roster: BotLoader,
    bots: Vec<BotOrPresetListing<BattleEntry>>,
    presets: Vec<BotOrPresetListing<BattleSetup>>,
    search: String,
    /// Whether the search box has been given the focus, which it gets when the dialog opens.
    search_was_focused: bool,
    draft: BattleSetup,
    seed: String,
    /// Whether to wait without limit for a bot that the user starts, so that it can stop at a debugger's breakpoints.
    breakpoints: bool,
    /// Why the last thing asked for could not be done.
    error: Option<InputError>,
    /// The bot that was last asked for, which is added again if the user trusts it.
    wanted: Option<String>,
    /// What to install for Java robots, if anything.
    java_hint: Option<InputError>,
}

/// Opens the dialog on the battle on show, with a new seed. The bot folders are read afresh each time.
fn open(mut commands: Commands, bots: Res<BotLibrary>, tuning: Option<Res<LiveEditedBots>>) {
    let mut picker = NewBattleDialog {
        loading: VecDeque::new(),
        roster: bots.clone(),
        bots: Vec::new(),
        presets: Vec::new(),
        search: String::new(),
        search_was_focused: false,
        draft: BattleSetup {
            fresh: false,
            skips_turns: false,
            situation: None,
            ..tuning.map_or_else(|| BattleSetup::new(Vec::new()), |tuning| tuning.current.clone())
        },
        seed: BattleSetup::random_seed().to_string(),
        breakpoints: false,
        error: None,
        wanted: None,
        java_hint: None,
    };
    let list = |roster: &BotLoader| {
        let roster = roster.refreshed();
        Ok((roster.bots().into_iter().chain(roster.java_bots()).collect(), roster.presets(), roster))
    };
    picker.load(list, |picker, (bots, presets, mut roster)| {
        roster.lobby = picker.roster.lobby.take();
        (picker.bots, picker.presets, picker.roster) = (bots, presets, roster);
    });
    picker.load(|roster| Ok(roster.check_java().err()), |picker, hint| picker.java_hint = hint);
    commands.insert_resource(picker);
}

pub(super) fn show(
    root: Res<RootUi>,
    battle: Option<Res<ShownBattle>>,
    mut picker: ResMut<NewBattleDialog>,
    mut bots: ResMut<BotLibrary>,
    mut notice: ResMut<LatestNotice>,
    mut next: ResMut<NextState<Dialog>>,
    mut requests: MessageWriter<OpenRequest>,
) {
    while let Some(loaded) = picker.loading.front_mut().and_then(BackgroundTask::poll) {
        picker.loading.pop_front();
        match loaded {
            Ok(update) => update(&mut picker),
            Err(error) => picker.error = Some(error),
        }
    }
    // With no battle there is no arena to show a notice in.
    if let Some(notice) = notice.0.take_if(|notice| battle.is_none() || matches!(notice, Notice::Untrusted(..))) {
        picker.error = Some(match notice {
            Notice::Untrusted(bot, _) => InputError::new(bot),
            other => InputError::new(other.text()),
        });
    }
    let Some(picked) = picker.show(root.ctx(), battle.is_some()) else { return };
    // Keep the lobby, so that Tank Royale bots that have connected can play in later battles.
    bots.lobby = picker.roster.lobby.take();
    requests.write_batch(picked.map(OpenRequest::Battle));
    next.set(Dialog::None);
}

impl NewBattleDialog {
    /// Loads something in the background, and then hands it to `take`.
    fn load<T: Send + 'static>(
        &mut self,
        load: impl FnOnce(&BotLoader) -> Result<T, InputError> + Send + 'static,
        take: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let roster = self.roster.clone();
        let work = move || load(&roster).map(|loaded| Box::new(|picker: &mut Self| take(picker, loaded)) as Update);
        self.loading.push_back(BackgroundTask::start(work));
        (self.error, self.wanted) = (None, None);
    }

    /// Once the user is done, returns the battle to start, or `Some(None)` if they cancelled.
    fn show(&mut self, context: &Context, can_cancel: bool) -> Option<Option<BattleSetup>> {
        let mut outcome = None;
        let response = dialog("picker").show(context, |ui| {
            ui.set_width(860.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 18.0;
                ui.heading("New battle");
                self.rules(ui);
                (!self.loading.is_empty()).then(|| ui.spinner());
            });
            ui.add_space(4.0);
            self.presets(ui);
            ui.add_space(6.0);
            // An error takes its room from the lists, so that the dialog still fits.
            let height = if self.error.is_some() { LIST_HEIGHT - 110.0 } else { LIST_HEIGHT };
            ui.horizontal_top(|ui| {
                ui.allocate_ui(vec2(520.0, height), |ui| ui.vertical(|ui| self.catalogue(ui, height)));
                ui.add_space(8.0);
                ui.vertical(|ui| {
                    self.entries(ui, height - if self.draft.physics.game().takes_guests { 152.0 } else { 104.0 });
                    self.settings(ui);
                });
            });
            if let Some(bot) = self.error.as_ref().and_then(InputError::cause::<UntrustedBot>).cloned() {
                self.ask_for_trust(ui, &bot);
            } else if let Some(error) = &self.error {
                Frame::new().fill(theme::BACKGROUND).corner_radius(6).inner_margin(8).show(ui, |ui| {
                    let message = Label::new(text(error.to_string(), theme::monospace(11.5), theme::ALARM))
                        .selectable(true)
                        .extend();
                    ScrollArea::both()
                        .id_salt("error")
                        .max_height(100.0)
                        .auto_shrink([false, true])
                        .show(ui, |ui| ui.add(message));
                });
            }
            if let Some(hint) = self.java_hint.as_ref().filter(|_| self.draft.physics.rules.admits(RuleSet::Classic)) {
                caption(ui, format!("Note: {hint}."));
            }
            ui.add_space(8.0);
            let ready = self.ready();
            let why_not = ready.as_ref().err().map(ToString::to_string).unwrap_or_default();
            let objection = |ui: &mut Ui| ui.label(text(why_not, theme::regular(12.5), theme::CHANGED));
            row(ui, 28.0, objection, |ui| {
                if ui
                    .add_enabled(ready.is_ok(), primary_button("Start"))
                    .on_hover_text("Watch this battle in place of the one on show")
                    .clicked()
                {
                    outcome = Some(ready.clone().ok());
                }
                if can_cancel && ui.button("Cancel").on_hover_text("Keep the battle on show (Esc)").clicked() {
                    outcome = Some(None);
                }
            });
        });
        outcome.or((can_cancel && response.should_close()).then_some(None))
    }

    fn ask_for_trust(&mut self, ui: &mut Ui, bot: &UntrustedBot) {
        Frame::new().fill(theme::BACKGROUND).corner_radius(6).inner_margin(10).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(text(bot.path.display().to_string(), theme::monospace(12.0), theme::CHANGED)).truncate());
            ui.label("This is a program, and this system cannot confine it. It could do anything that you can do.");
            if ui.button("Trust it from now on").on_hover_text("`wavetank trust --revoke` takes that back").clicked() {
                let name = self.wanted.take().unwrap_or(bot.path.to_string_lossy().into());
                match bot.trust() {
                    Ok(()) => self.add(name, None),
                    Err(error) => self.error = Some(error),
                }
            }
        });
    }

    /// Adds a bot by its name or path. The search box is cleared if it still holds what was `typed`.
    fn add(&mut self, name: String, typed: Option<String>) {
        let wanted = name.clone();
        self.load(
            move |roster| roster.describe(&name),
            move |picker, (entry, _)| {
                picker.draft.add(entry);
                if typed.as_ref() == Some(&picker.search) {
                    picker.search.clear();
                }
            },
        );
        self.wanted = Some(wanted);
    }

    fn ready(&self) -> Result<BattleSetup, InputError> {
        if !self.loading.is_empty() {
            return Err(InputError::new("Loading…"));
        }
        let seed =
            self.seed.trim().parse().map_err(|_| format!("the seed must be a whole number from 0 to {}", u64::MAX))?;
        self.draft.check()?;
        Ok(BattleSetup { seed, ..self.draft.clone() })
    }

    /// Shows a tab for each game. Changing the game keeps the bots that can play it, or else loads its default bots.
    fn rules(&mut self, ui: &mut Ui) {
        for (rules, game) in RuleSet::ALL.map(|rules| (rules, rules.game())) {
            if tab(ui, game.title, self.draft.physics.rules == rules).on_hover_text(game.summary).clicked()
                && self.draft.physics.rules != rules
            {
                let chosen = self.draft.physics.with(RuleOverrides { rules: Some(rules), ..RuleOverrides::default() });
                (self.draft.physics, self.error) = (chosen.unwrap_or(rules.physics()), None);
                self.draft.entries.retain(|entry| rules.admits(entry.rules()));
                if self.draft.entries.is_empty() {
                    self.load(
                        |roster| roster.setup(&game.usual_bots),
                        |picker, usual| picker.draft.entries = usual.entries,
                    );
                }
            }
        }
    }

    fn presets(&mut self, ui: &mut Ui) {
        let (rules, mut picked) = (self.draft.physics.rules, None);
        ui.horizontal_wrapped(|ui| {
            ui.add_sized([48.0, 24.0], Label::new(text("Presets", theme::regular(12.0), theme::MUTED)));
            for preset in self.presets.iter().filter(|preset| preset.suits(rules, |setup| setup.physics.rules)) {
                let names =
                    |setup: &BattleSetup| setup.entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>();
                let loaded = preset
                    .content
                    .iter()
                    .flatten()
                    .any(|setup| setup.physics == self.draft.physics && names(setup) == names(&self.draft));
                if pill(ui, &preset.name, loaded).on_hover_text(&preset.description).clicked() {
                    picked = Some(preset.name.clone());
                }
            }
        });
        let Some(name) = picked else { return };
        self.load(
            |roster| roster.setup(&[name]),
            move |picker, mut setup| {
                setup.physics.rules = RuleSet::usual_for([setup.physics.rules, rules]);
                (picker.seed, picker.draft) = (setup.seed.to_string(), setup);
            },
        );
    }

    fn catalogue(&mut self, ui: &mut Ui, height: f32) {
        let search = TextEdit::singleline(&mut self.search)
            .hint_text("Search, or type a file's path; Enter adds the first match");
        let search = ui
            .add(search.desired_width(f32::INFINITY).margin(Margin::symmetric(8, 5)))
            .on_hover_text("Looks in names and descriptions");
        let entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered || !std::mem::replace(&mut self.search_was_focused, true) {
            search.request_focus();
        }

        let wanted = self.search.trim().to_lowercase();
        let mut matches: Vec<_> = self
            .bots
            .iter()
            .filter(|bot| bot.suits(self.draft.physics.rules, BattleEntry::rules))
            .filter(|bot| format!("{} {}", bot.name, bot.description).to_lowercase().contains(&wanted))
            .collect();
        matches.sort_by_key(|bot| (bot.name.to_lowercase() != wanted, !bot.name.to_lowercase().contains(&wanted)));
        let mut picked = None;
        ScrollArea::vertical()
            .id_salt("catalogue")
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for bot in &matches {
                    if listing(ui, bot) {
                        picked = Some(bot.name.clone());
                    }
                }
                if matches.is_empty() && self.loading.is_empty() {
                    caption(ui, "No bot matches.");
                }
            });
        if entered && !wanted.is_empty() {
            picked = Some(matches.first().map_or(self.search.trim(), |bot| &bot.name).into());
        }
        if let Some(picked) = picked {
            self.add(picked, entered.then(|| self.search.clone()));
        }
    }

    fn entries(&mut self, ui: &mut Ui, height: f32) {
        let mut clear = false;
        let title = format!("IN THE BATTLE · {} TANKS", self.draft.tanks().count());
        row(
            ui,
            26.0,
            |ui| heading(ui, &title),
            |ui| clear = ui.add(quiet_button("Clear")).on_hover_text("Take every bot out").clicked(),
        );
        let line_up = self.draft.line_up();
        let mut removed = None;
        ScrollArea::vertical()
            .id_salt("entries")
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, (entry, side)) in self.draft.entries.iter().zip(&line_up.sides).enumerate() {
                    let staged = entry.members.iter().any(|member| member.start != RequestedStartPose::default());
                    let notes = [(entry.is_tuned(), "tuned"), (staged, "fixed start")]
                        .into_iter()
                        .filter_map(|(is, note)| is.then_some(note));
                    let name = |ui: &mut Ui| {
                        ui.label(text(format!("{:>2}", index + 1), theme::monospace(12.0), theme::MUTED));
                        dot(ui, theme::rgb(side.colour));
                        ui.add(Label::new(&side.name).truncate());
                        caption(ui, notes.collect::<Vec<_>>().join(", "));
                    };
                    row(ui, 23.0, name, |ui| {
                        let response = ui.add(quiet_button("×")).on_hover_text("Take it out");
                        response.widget_info(|| {
                            WidgetInfo::labeled(WidgetType::Button, true, format!("Remove {}", side.name))
                        });
                        removed = removed.or(response.clicked().then_some(index));
                    });
                }
            });
        removed.map(|index| self.draft.entries.remove(index));
        if clear {
            self.draft.entries.clear();
        }
    }

    fn guest_settings(&mut self, ui: &mut Ui) {
        let (mut listens, usual) = (self.draft.has_guest(), ListenAddress::local(ListenAddress::USUAL_PORT));
        let url = self.roster.lobby.as_ref().map_or(format!("port {}", ListenAddress::USUAL_PORT), |lobby| lobby.url());
        let toggled = ui.checkbox(&mut listens, format!("Let a bot join at {url}"));
        let changed =
            toggled.on_hover_text("Adds a place for a bot that you start yourself, such as from an IDE").changed()
                | ui.add_enabled(listens, Checkbox::new(&mut self.breakpoints, "Wait for it at breakpoints"))
                    .on_hover_text("Gives it all the time that it takes, on every turn")
                    .on_disabled_hover_text("First let a bot join")
                    .changed();
        if !changed {
            return;
        }
        self.draft.entries.retain(|entry| !entry.members[0].recipe.facts().is_guest);
        let lobby =
            listens.then(|| self.roster.lobby.clone().map_or_else(|| RoyaleLobby::open(usual, None), Ok)).transpose();
        self.error = lobby.as_ref().err().cloned().map(Into::into);
        if let Ok(Some(lobby)) = lobby {
            self.draft.entries.push(self.roster.guest(&lobby, self.breakpoints));
            self.roster.lobby = Some(lobby);
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.y = 2.0;
        setting(ui, "Rounds", |ui| {
            drop(
                ui.add(DragValue::new(&mut self.draft.rounds).range(BattleSetup::ROUNDS))
                    .on_hover_text("Drag, or click to type"),
            )
        });
        let game = self.draft.physics.game();
        match game.family {
            GameFamily::Robocode => classic_settings(ui, &mut self.draft.physics),
            GameFamily::Jrobots => jrobots_settings(ui, &mut self.draft.physics.jrobots),
        }
        if game.takes_guests {
            self.guest_settings(ui);
        }
        setting(ui, "Seed", |ui| {
            ui.add(TextEdit::singleline(&mut self.seed).font(theme::monospace(12.0)).desired_width(130.0))
                .on_hover_text("The same seed gives the same battle");
            if ui.button("Random").on_hover_text("Draw another seed").clicked() {
                self.seed = BattleSetup::random_seed().to_string();
            }
        });
    }
}

fn setting(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        column(ui, 84.0, |ui| caption(ui, name));
        contents(ui);
    });
}

fn classic_settings(ui: &mut Ui, physics: &mut Physics) {
    setting(ui, "Field", |ui| {
        let mut size = physics.field.size().as_uvec2();
        let help = format!("Each side from {} to {}", Field::SIDES.start(), Field::SIDES.end());
        ui.add(DragValue::new(&mut size.x).range(Field::SIDES).speed(5).update_while_editing(false))
            .on_hover_text(&help);
        caption(ui, "×");
        ui.add(DragValue::new(&mut size.y).range(Field::SIDES).speed(5).update_while_editing(false))
            .on_hover_text(&help);
        physics.field = Field::try_from((size.x, size.y)).unwrap_or(physics.field);
    });
    setting(ui, "Gun cooling", |ui| {
        let cooling =
            DragValue::new(&mut physics.gun_cooling).range(Physics::GUN_COOLINGS).speed(0.005).max_decimals(3);
        ui.add(cooling).on_hover_text("Heat lost each turn. Robocode's usual is 0.1");
    });
}

fn jrobots_settings(ui: &mut Ui, jrobots: &mut JrobotsSettings) {
    setting(ui, "Mode", |ui| mode_pills(ui, jrobots));
    setting(ui, "Calls a tick", |ui| {
        ui.add(DragValue::new(&mut jrobots.calls).range(JrobotsSettings::CALLS))
            .on_hover_text("How many calls, such as scans, a robot can make in 0.02 s");
    });
}

/// Shows one bot in the list of bots to add. Returns whether it was clicked.
fn listing(ui: &mut Ui, bot: &BotOrPresetListing<BattleEntry>) -> bool {
    let scope = ui.scope_builder(UiBuilder::new().id_salt(&bot.name).sense(Sense::CLICK), |ui| {
        let hovered = ui.response().hovered();
        let fill = if hovered { theme::CARD } else { theme::PANEL };
        Frame::new().fill(fill).corner_radius(6).inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
            let (colour, about, ink) = match &bot.content {
                None => (theme::MUTED, bot.description.as_str(), theme::MUTED),
                Some(Ok(entry)) => (
                    entry.colour.map_or(theme::MUTED, |colour| theme::rgb(colour.0)),
                    bot.description.as_str(),
                    theme::MUTED,
                ),
                Some(Err(_)) => (theme::ALARM, "This file is broken. Click to see why.", theme::ALARM),
            };
            let name = |ui: &mut Ui| {
                dot(ui, colour);
                ui.add(Label::new(text(&bot.name, theme::bold(13.0), theme::TEXT)).truncate());
            };
            row(ui, 18.0, name, |ui| {
                ui.label(text(
                    if matches!(bot.content, Some(Err(_))) { "" } else { "+ add" },
                    theme::regular(12.0),
                    if hovered { theme::ACCENT } else { theme::MUTED },
                ))
            });
            ui.add(Label::new(text(about.chars().take(300).collect::<String>(), theme::regular(11.5), ink)).wrap());
        });
    });
    scope.response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Add {}", bot.name)));
    scope.response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Add it, as often as you like").clicked()
}
