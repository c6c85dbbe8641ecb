//! The egui panels around the arena, and the dialogs over it.

mod audit;
mod charts;
mod console_tab;
mod danger_tab;
mod estimate_tab;
mod events;
mod files;
mod gun_tab;
mod help;
mod hint;
mod hover;
mod inspector;
mod keys;
mod lab;
mod legend;
mod picker;
mod radar_tab;
mod results;
mod segments;
mod stage;
mod standings;
#[cfg(test)]
mod tests;
mod timeline;
mod top_bar;
mod transport;
mod truth_tab;
mod tune;
mod verdict;
mod watch_tab;
mod widgets;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Margin, Panel, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use self::files::{Done, Files};
use self::inspector::Inspector;
use self::lab::Lab;
use self::picker::Picker;
use super::camera::View;
use super::overlays::Overlays;
use super::playback::Playback;
use super::session::{Session, State};
use super::theme;
use crate::battle::Setup;
use crate::files::BadInput;
use crate::replay::{Replay, Show};
use crate::roster::{Roster, default_bots};
use crate::rules::RuleSet;

const LEFT_WIDTH: f32 = 218.0;
const RIGHT_WIDTH: f32 = 316.0;
/// In a smaller window than this, everything is drawn smaller.
const LEAST_SIZE: Vec2 = Vec2::new(1280.0, 660.0);

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_panels);
}

/// What is open, and which tabs are chosen.
#[derive(Resource, Default)]
pub struct Dialogs {
    roster: Roster,
    picker: Option<Picker>,
    files: Option<Files>,
    lab: Lab,
    help: bool,
    /// The first launch's hint has yet to be dismissed.
    pub hint: bool,
    results_closed: bool,
    inspector: Inspector,
}

impl Dialogs {
    pub fn new(roster: Roster) -> Self {
        Self { roster, ..default() }
    }

    /// Opens the picker, which says why there is no battle.
    pub fn show_error(&mut self, error: BadInput) {
        self.picker = Some(Picker::open(&self.roster, None).with_error(error));
    }

    pub fn lab_is_working(&self) -> bool {
        self.lab.is_working()
    }

    fn open_picker(&mut self, session: Option<&Session>) {
        self.picker = Some(Picker::open(&self.roster, session.and_then(Session::setup)));
    }

    /// Whether a dialog is open that takes typing.
    fn has_keyboard(&self) -> bool {
        self.picker.is_some() || self.files.is_some() || self.lab.is_open
    }
}

/// All that the panels read and change. It is plain references so that they can be tested without a window.
struct Desk<'a> {
    session: Option<&'a mut Session>,
    playback: &'a mut Playback,
    overlays: &'a mut Overlays,
    view: &'a mut View,
    dialogs: &'a mut Dialogs,
}

fn show_panels(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut window: Single<&mut Window>,
    session: Option<ResMut<Session>>,
    mut playback: ResMut<Playback>,
    mut overlays: ResMut<Overlays>,
    mut view: ResMut<View>,
    mut dialogs: ResMut<Dialogs>,
    mut drops: MessageReader<FileDragAndDrop>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_zoom_factor((window.size() / LEAST_SIZE).min_element().clamp(0.4, 1.0));
    let title = title(session.as_deref());
    if window.title != title {
        window.title = title;
    }

    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut desk = Desk {
        session: session.map(ResMut::into_inner),
        playback: &mut playback,
        overlays: &mut overlays,
        view: &mut view,
        dialogs: &mut dialogs,
    };
    let dropped = drops.read().filter_map(|message| match message {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    let dropped = desk.open(&dropped.collect::<Vec<_>>());
    if let Some(next) = show(&mut Ui::new(context.clone(), "root".into(), root), &mut desk).or(dropped) {
        playback.slow_to_watch();
        commands.insert_resource(Session::start(next, None));
    }
    Ok(())
}

/// Names the battle, and the turn while it stands still.
fn title(session: Option<&Session>) -> String {
    let Some(session) = session else { return "wavetank".into() };
    let bots = match &session.line_up.sides[..] {
        [first, second] => format!("{} vs {}", first.name, second.name),
        sides => format!("{} bots", sides.len()),
    };
    let state = match session.timeline.hash().filter(|_| session.is_over()) {
        Some(hash) => format!(" - over, hash {hash:016x}"),
        None if session.state == State::Paused => format!(" - paused at {}", session.frame.moment),
        None => String::new(),
    };
    format!("{bots}{state} - wavetank")
}

/// Lays the whole window out, and returns whatever the user has chosen to watch next.
fn show(ui: &mut Ui, desk: &mut Desk) -> Option<Show> {
    if !theme::install(ui.ctx()) {
        return None;
    }
    keys::act(ui.ctx(), desk);
    let fixed = |panel: Panel, size: f32, margin: Margin| {
        panel.resizable(false).exact_size(size).frame(egui::Frame::new().fill(theme::PANEL).inner_margin(margin))
    };
    fixed(Panel::top("top"), 44.0, Margin::symmetric(14, 0)).show(ui, |ui| top_bar::show(ui, desk));

    let rules = desk.rules();
    let Desk { session, playback, overlays, view, dialogs } = desk;
    if let Some(session) = session.as_deref_mut() {
        if dialogs.files.is_some() && session.state == State::Playing {
            session.toggle_pause();
        }
        fixed(Panel::bottom("bottom"), 104.0, Margin::ZERO).show(ui, |ui| {
            fixed(Panel::left("transport"), LEFT_WIDTH, Margin::symmetric(14, 10))
                .show_separator_line(false)
                .show(ui, |ui| transport::show(ui, session, playback));
            egui::Frame::new().inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| timeline::show(ui, session));
        });
        fixed(Panel::left("left"), LEFT_WIDTH, Margin { left: 10, right: 6, top: 12, bottom: 6 }).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.set_width(LEFT_WIDTH - 24.0);
                standings::show(ui, session);
                audit::show(ui, session);
                events::show(ui, session);
            });
        });
        fixed(Panel::right("right"), RIGHT_WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(ui, |ui| {
            dialogs.inspector.show(ui, session);
            tune::show(ui, session, dialogs);
        });
        if rules != RuleSet::Jrobots {
            hint::show(ui, &mut dialogs.hint);
        }
        legend::show(ui, session, overlays);
        stage::show(ui, session, overlays, view);
        verdict::show(ui, session, view);
        results::show(ui.ctx(), session, playback, dialogs);
    }

    help::show(ui.ctx(), &mut dialogs.help, rules);
    if let Some(done) = dialogs.files.as_mut().and_then(|files| files.show(ui.ctx())) {
        dialogs.files = None;
        return match done {
            Ok(Done::Cancelled) => None,
            Ok(Done::Picked(path)) => desk.open(&[path]),
            Ok(Done::Saved(message)) | Err(BadInput(message)) => desk.tell(message),
        };
    }
    if let Some(setup) = dialogs.lab.show(ui.ctx(), session.as_deref()) {
        return Some(Show::Battle(setup));
    }
    let picked = dialogs.picker.as_mut()?.show(ui.ctx(), session.is_some())?;
    // Bots that have joined stay for later battles.
    dialogs.roster.lobby = dialogs.picker.take().and_then(|picker| picker.roster.lobby);
    picked.map(Show::Battle)
}

impl Desk<'_> {
    fn rules(&self) -> RuleSet {
        self.session.as_ref().map(|session| session.physics.rules).unwrap_or_default()
    }

    /// What to watch for some files that have been picked or dropped, unless there is something to tell instead.
    fn open(&mut self, paths: &[PathBuf]) -> Option<Show> {
        let (first, roster) = (paths.first()?, self.dialogs.roster.refreshed());
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let show = if roster.knows(&names[0]) {
            roster.setup(&names).and_then(|setup| self.with_opponents(setup, &roster)).map(Show::Battle)
        } else {
            Replay::open(first).map(|replay| Show::Replay(Box::new(replay)))
        };
        self.dialogs.picker.take_if(|_| show.is_ok());
        show.map_or_else(|BadInput(why)| self.tell(why), Some)
    }

    /// A lone bot takes the first place in the battle on show, or in the usual one for its rules.
    fn with_opponents(&self, mut setup: Setup, roster: &Roster) -> Result<Setup, BadInput> {
        if let [bot] = &setup.entries[..] {
            let (bot, on_show) = (bot.clone(), self.session.as_deref().and_then(Session::setup));
            let on_show =
                on_show.filter(|setup| (setup.physics.rules == RuleSet::Jrobots) == (bot.rules() == RuleSet::Jrobots));
            setup = on_show.map_or_else(|| roster.setup(&default_bots(bot.rules())), Ok)?;
            setup.physics.rules = RuleSet::usual_for([setup.physics.rules, bot.rules()]);
            setup.entries[0] = bot;
        }
        setup.check()?;
        Ok(setup)
    }

    fn tell(&mut self, message: String) -> Option<Show> {
        match &mut self.session {
            Some(session) => session.notice = Some(message),
            None => self.dialogs.show_error(BadInput(message)),
        }
        None
    }
}
