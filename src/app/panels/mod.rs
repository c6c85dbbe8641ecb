//! The egui panels around the arena, and the dialogs over it.
//!
//! Each is a system of the [`Panels`] schedule, whose parameters say what it can touch. None can change the battle on
//! show directly: a panel sends a `BattleCommand` instead.

mod arena;
mod audit;
mod charts;
mod clip;
mod console_tab;
mod danger_tab;
mod estimate_tab;
mod events;
mod files;
mod gun_tab;
mod help;
mod hint;
mod hit_strip;
mod hover;
mod input_events;
mod inspector;
mod keys;
mod lab;
mod layout;
mod memory;
mod picker;
mod radar_tab;
mod results;
mod segments;
mod settings_menu;
mod standings;
mod status;
#[cfg(test)]
mod tests;
mod timeline;
mod top_bar;
mod transport;
mod truth_tab;
mod tune;
mod view_bar;
mod watch_tab;
mod what_if;
mod widgets;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

pub use self::clip::RunningExport;
pub use self::hint::FirstLaunchHint;
pub use self::lab::LabDialog;
pub use self::what_if::WhatIfPanel;
use super::screens::{Dialog, Screen};
use super::session::{PlayState, PlaybackControl};
use super::settings::Preferences;
use super::shown::ShownBattle;
use super::theme;

/// Lays the whole interface out, once for each of egui's passes.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Panels;

/// The part of the window that no panel has taken yet. It exists only while [`Panels`] runs.
#[derive(Resource, Deref, DerefMut)]
struct RootUi(Ui);

/// Each panel takes its space from what the earlier ones left, so only dialogs come after the arena.
pub fn plugin(app: &mut App) {
    let around_the_battle = (
        layout::bottom,
        what_if::show,
        memory::show.run_if(memory::is_open).run_if(layout::has_no_what_if),
        layout::left.run_if(layout::has_side_panels).run_if(layout::has_no_what_if).run_if(not(memory::is_open)),
        layout::right.run_if(layout::has_side_panels),
        layout::scoreboard
            .run_if(not(layout::has_side_panels))
            .run_if(layout::has_no_what_if)
            .run_if(not(memory::is_open)),
        hint::show,
        status::show_notice,
        hit_strip::show,
        status::show_legend,
        arena::show,
        input_events::send,
        results::show,
    );
    let dialogs = (
        help::show.run_if(in_state(Dialog::Help)),
        clip::show.run_if(in_state(Dialog::Clip)),
        clip::show_progress.run_if(resource_exists::<RunningExport>),
        files::name_clip,
        files::show.run_if(in_state(Dialog::File)),
        lab::show.run_if(in_state(Dialog::Lab)),
        picker::show.run_if(in_state(Dialog::NewBattle)),
        status::show_loading.run_if(in_state(Screen::Loading)),
    );
    let around_the_battle = around_the_battle.chain().run_if(resource_exists::<ShownBattle>);
    app.add_systems(
        Panels,
        (view_bar::follow_driver, keys::act, top_bar::show, around_the_battle, dialogs.chain()).chain(),
    )
    .edit_schedule(Panels, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    })
    .init_resource::<FirstLaunchHint>()
    .init_resource::<WhatIfPanel>()
    .add_plugins((files::plugin, lab::plugin, picker::plugin));
}

/// Puts the panels in the real window.
pub fn window_plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, (set_title, show_in_window));
}

fn show_in_window(world: &mut World) -> Result {
    let size = world.query::<&Window>().single(world)?.size();
    let context =
        world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world)?.get_mut().clone();
    context.set_zoom_factor(settings_menu::zoom(size, world.resource::<Preferences>()));
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    show(world, Ui::new(context, "root".into(), root));
    Ok(())
}

fn show(world: &mut World, ui: Ui) {
    if theme::install(ui.ctx()) {
        world.insert_resource(RootUi(ui));
        world.run_schedule(Panels);
        world.remove_resource::<RootUi>();
    }
}

/// Names the battle in the window's title, with the turn while paused, or the hash once the battle is over.
fn set_title(mut window: Single<&mut Window>, battle: If<Res<ShownBattle>>, playhead: If<Res<PlaybackControl>>) {
    let bots = match &battle.line_up.sides[..] {
        [first, second] => format!("{} vs {}", first.name, second.name),
        sides => format!("{} bots", sides.len()),
    };
    let state = match battle.timeline.hash().filter(|_| battle.is_over()) {
        Some(hash) => format!(" - over, hash {hash:016x}"),
        None if playhead.state == PlayState::Paused => format!(" - paused at {}", battle.frame.moment),
        None => String::new(),
    };
    let title = format!("{bots}{state} - wavetank");
    if window.title != title {
        window.title = title;
    }
}
