//! The egui panels around the arena, and the dialogs over it.

mod charts;
mod danger_tab;
mod events;
mod gun_tab;
mod help;
mod inspector;
mod keys;
mod legend;
mod picker;
mod radar_tab;
mod results;
mod stage;
mod standings;
#[cfg(test)]
mod tests;
mod timeline;
mod top_bar;
mod transport;
mod tune;
mod widgets;

use bevy::prelude::*;
use bevy_egui::egui::{self, Margin, Panel, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use self::inspector::Inspector;
use self::picker::Picker;
use super::camera::View;
use super::overlays::Overlays;
use super::playback::Playback;
use super::session::Session;
use super::theme;
use crate::battle::Setup;
use crate::files::BadInput;

const LEFT_WIDTH: f32 = 218.0;
const RIGHT_WIDTH: f32 = 316.0;
/// In a smaller window than this, everything is drawn smaller.
const LEAST_SIZE: Vec2 = Vec2::new(1100.0, 620.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_systems(EguiPrimaryContextPass, show_panels);
}

/// What is open, and which tabs are chosen.
#[derive(Resource, Default)]
pub struct Dialogs {
    picker: Option<Picker>,
    help: bool,
    results_closed: bool,
    inspector: Inspector,
}

impl Dialogs {
    /// Opens on the picker, which says why there is no battle.
    pub fn with_error(error: BadInput) -> Self {
        Self { picker: Some(Picker::open(None).with_error(error)), ..default() }
    }

    fn open_picker(&mut self, session: Option<&Session>) {
        self.picker = Some(Picker::open(session.map(|session| &session.setup)));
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
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_zoom_factor((window.size() / LEAST_SIZE).min_element().clamp(0.4, 1.0));
    let title = title(session.as_deref());
    if window.title != title {
        window.title = title;
    }

    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let desk = Desk {
        session: session.map(ResMut::into_inner),
        playback: &mut playback,
        overlays: &mut overlays,
        view: &mut view,
        dialogs: &mut dialogs,
    };
    if let Some(setup) = show(&mut Ui::new(context.clone(), "root".into(), root), desk) {
        commands.insert_resource(Session::start(setup, None));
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
    let state = match session.hash {
        Some(hash) => format!(" - over, hash {hash:016x}"),
        None if session.state == super::session::State::Paused => format!(" - paused at {}", session.frame.moment),
        None => String::new(),
    };
    format!("{bots}{state} - wavetank")
}

/// Lays the whole window out, and returns a new battle if the user has started one.
fn show(ui: &mut Ui, mut desk: Desk) -> Option<Setup> {
    if !theme::install(ui.ctx()) {
        return None;
    }
    keys::act(ui.ctx(), &mut desk);
    let fixed = |panel: Panel, size: f32, margin: Margin| {
        panel.resizable(false).exact_size(size).frame(egui::Frame::new().fill(theme::PANEL).inner_margin(margin))
    };
    fixed(Panel::top("top"), 44.0, Margin::symmetric(14, 0)).show(ui, |ui| top_bar::show(ui, &mut desk));

    let Desk { mut session, playback, overlays, view, dialogs } = desk;
    if let Some(session) = session.as_deref_mut() {
        fixed(Panel::bottom("bottom"), 96.0, Margin::ZERO).show(ui, |ui| {
            fixed(Panel::left("transport"), LEFT_WIDTH, Margin::symmetric(14, 12))
                .show_separator_line(false)
                .show(ui, |ui| transport::show(ui, session, playback));
            egui::Frame::new().inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| timeline::show(ui, session));
        });
        fixed(Panel::left("left"), LEFT_WIDTH, Margin { left: 10, right: 6, top: 12, bottom: 6 }).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.set_width(LEFT_WIDTH - 24.0);
                standings::show(ui, session);
                events::show(ui, session);
            });
        });
        fixed(Panel::right("right"), RIGHT_WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(ui, |ui| {
            dialogs.inspector.show(ui, session);
            tune::show(ui, session);
        });
        legend::show(ui, session, overlays);
        stage::show(ui, session, overlays, view);
        results::show(ui.ctx(), session, playback, dialogs);
    }

    help::show(ui.ctx(), &mut dialogs.help);
    let outcome = dialogs.picker.as_mut()?.show(ui.ctx(), session.is_some());
    if outcome.is_some() {
        dialogs.picker = None;
    }
    outcome.flatten()
}
