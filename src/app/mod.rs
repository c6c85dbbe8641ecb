//! The window. It draws frames and never waits for a bot: the battle runs on a thread of its own.
//!
//! Each file is one feature, and starts with its `plugin` or its `show` system. [`Phase`] gives their order in a frame.

mod alert;
mod arena;
mod camera;
mod canvas;
mod driving;
mod experiment;
mod export;
mod graphics;
mod icon;
mod idle;
mod labels;
mod legend;
mod loading;
mod notice;
mod overlays;
mod panels;
mod recording;
mod reloading;
mod scoreboard;
mod screens;
mod screenshot;
mod session;
mod settings;
mod shown;
mod sketch;
mod sound;
mod spectator;
mod theme;
mod tries;

use std::path::PathBuf;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::WindowResizeConstraints;
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use bevy_prototype_lyon::plugin::{BuildShapes, ShapePlugin};

pub use self::alert::alert;
pub use self::export::{Clip, ClipFormat, ExportError};
pub use self::graphics::graphics_card;
use self::loading::BotLibrary;
pub use self::loading::load_files;
use self::notice::Notice;
pub use self::overlays::OverlaySwitches;
use self::panels::FirstLaunchHint;
use self::screens::Screen;
pub use self::settings::last_battle;
use self::settings::{Preferences, WindowSettings};
use self::shown::ShownBattle;
use crate::files::InputError;
use crate::frame::RoundAndTurn;
use crate::replay::BattleOrReplay;
use crate::roster::BotLoader;
use crate::view::View;

/// The window's title, and the name by which a desktop finds `wavetank.desktop`.
const NAME: &str = "wavetank";

/// What happens after the panels have run, in order. The arena comes last, since the panels decide its room.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// The panels' commands are applied to the battle on show.
    Apply,
    /// Another battle replaces the one on show, if one has been asked for or has finished loading.
    Open,
    /// Systems react to the messages that `Apply` and `Open` sent.
    React,
    /// The camera is positioned and scaled.
    PlaceCamera,
    /// The tanks' entities are positioned, and everything else is drawn into the `ShapeBatch`.
    Draw,
    /// The `ShapeBatch` becomes one mesh for each layer.
    Mesh,
}

/// Adds every part of the window that needs no screen and no graphics card. The window's tests run only these.
fn add_interface(app: &mut App, roster: BotLoader) {
    let draw = Phase::Draw.run_if(resource_exists::<ShownBattle>);
    app.configure_sets(
        PostUpdate,
        (Phase::Apply, Phase::Open, Phase::React, Phase::PlaceCamera, draw, Phase::Mesh).chain(),
    )
    .insert_resource(BotLibrary(roster))
    .init_resource::<camera::ArenaView>()
    .init_resource::<OverlaySwitches>()
    .init_resource::<Preferences>()
    .add_plugins((screens::plugin, session::plugin, notice::plugin, loading::plugin, reloading::plugin))
    .add_plugins((panels::plugin, spectator::plugin));
}

/// Puts the first battle on show, or else opens New battle with the reason why there is none.
fn begin(world: &mut World, show: Result<BattleOrReplay, InputError>, at: Option<RoundAndTurn>) {
    match show {
        Ok(show) => session::start(world, show, at),
        Err(error) => {
            world.write_message(Notice::of_error(&error));
            world.resource_mut::<NextState<Screen>>().set(Screen::Empty);
        }
    }
}

/// Opens the window on a battle, or on the reason why there is none, and returns when it is closed.
pub fn open(
    roster: &BotLoader,
    show: Result<BattleOrReplay, InputError>,
    at: Option<RoundAndTurn>,
    view: Option<View>,
    screenshot: Option<PathBuf>,
    record: Option<PathBuf>,
) -> Result<(), InputError> {
    // A screenshot ignores the user's settings. A settings file that cannot be read is not overwritten.
    let folder = settings::folder().filter(|_| screenshot.is_none());
    let remembered = folder.map(|folder| WindowSettings::read(&folder).map(|settings| (folder, settings))).transpose();
    let unreadable = remembered.as_ref().err().map(|why| format!("{why}. Nothing is remembered until that is mended."));
    let remembered = remembered.ok().flatten();
    let settings = remembered.as_ref().map_or_else(WindowSettings::plain, |(_, settings)| settings.clone());

    let [min_width, min_height] = settings::LEAST_SIZE.as_vec2().into();
    let window = Window {
        title: NAME.into(),
        name: Some(NAME.into()),
        resolution: settings.size().into(),
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            // Wayland's title bar reports an error whenever the desktop is slow to name its colour scheme.
            .set(LogPlugin { level: Level::ERROR, filter: "sctk_adwaita=off".into(), ..default() })
            // An idle window draws only a frame or two, so those must not miss a shader that is still compiling.
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                render_creation: graphics::renderer(),
                ..default()
            })
            .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>(),
        EguiPlugin::default(),
        ShapePlugin,
    ))
    .configure_sets(PostUpdate, Phase::Apply.after(EguiPostUpdateSet::EndPass))
    .configure_sets(
        PostUpdate,
        Phase::Mesh
            .before(bevy::camera::CameraUpdateSystems)
            .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate)
            .before(TransformSystems::Propagate)
            .before(BuildShapes),
    );
    add_interface(&mut app, roster.clone());
    app.add_plugins((camera::plugin, sketch::plugin, arena::plugin, overlays::plugin))
        .add_plugins((panels::window_plugin, driving::plugin, icon::plugin, idle::plugin))
        .insert_resource(FirstLaunchHint { is_shown: !settings.hint_seen })
        .insert_resource(OverlaySwitches::with(view.unwrap_or(settings.view), &settings.views))
        .insert_resource(settings.preferences);
    if screenshot.is_none() {
        app.add_plugins(sound::plugin);
    }
    app.world_mut().write_message_batch(unreadable.map(Notice::new));
    begin(app.world_mut(), show, at);
    if let Some((folder, settings)) = remembered {
        app.add_plugins(settings::plugin(folder, settings));
    }
    let saved = screenshot.map(|path| screenshot::take_and_exit(&mut app, path));
    let recorded = record.map(|path| recording::record_to(&mut app, path));
    app.run();
    recorded.and_then(|results| results.try_iter().last()).transpose()?;
    saved.map_or(Ok(()), |saved| {
        saved.try_recv().unwrap_or_else(|_| Err(InputError::new("the window closed before the screenshot was taken")))
    })
}
