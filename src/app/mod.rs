//! The window. It draws frames and never waits for a bot: the battle runs on a thread of its own.
//!
//! Each file is one feature, with its `plugin` or its `show` function on top.

mod arena;
mod camera;
mod driving;
mod experiment;
mod idle;
mod overlays;
mod panels;
mod playback;
mod recording;
mod reloading;
mod screenshot;
mod session;
mod settings;
mod sketch;
mod theme;

use std::path::PathBuf;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::WindowResizeConstraints;
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use bevy_prototype_lyon::plugin::{BuildShapes, ShapePlugin};

use self::overlays::Overlays;
use self::panels::Dialogs;
use self::session::Session;
use self::settings::Settings;
pub use self::settings::last_battle;
use crate::files::BadInput;
use crate::frame::Moment;
use crate::replay::Show;
use crate::roster::Roster;

/// The arena is drawn after the panels have run, since they decide how much room it has.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Draw {
    /// The camera takes its place.
    Frame,
    /// Entities take theirs, and everything else is sketched.
    Scene,
    /// The sketch becomes a mesh.
    Finish,
}

/// Says why no window can be opened, where that can be known beforehand.
pub fn check_display() -> Result<(), &'static str> {
    #[cfg(all(unix, not(target_os = "macos")))]
    // It stays open, since a bare X server resets when its last client leaves, and refuses the next meanwhile.
    std::mem::forget(x11rb::connect(None).map_err(|_| "there is no display")?);
    Ok(())
}

/// Opens the window on a battle, or on the reason why there is none, and returns when it is closed.
pub fn open(
    roster: &Roster,
    show: Result<Show, BadInput>,
    at: Option<Moment>,
    screenshot: Option<PathBuf>,
    record: Option<PathBuf>,
) -> Result<(), BadInput> {
    // A screenshot is the same for everyone. Settings that cannot be read are left as they are.
    let folder = settings::folder().filter(|_| screenshot.is_none());
    let remembered = folder.map(|folder| Settings::read(&folder).map(|settings| (folder, settings))).transpose();
    let unreadable = remembered.as_ref().err().map(|why| format!("{why}. Nothing is remembered until that is mended."));
    let remembered = remembered.ok().flatten();
    let settings = remembered.as_ref().map_or_else(Settings::plain, |(_, settings)| settings.clone());

    let [min_width, min_height] = settings::LEAST_SIZE.as_vec2().into();
    let window = Window {
        title: "wavetank".into(),
        resolution: settings.size().into(),
        resize_constraints: WindowResizeConstraints { min_width, min_height, ..default() },
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { level: Level::ERROR, ..default() })
            // An idle window draws only a frame or two, and those must not be missing anything.
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>(),
        EguiPlugin::default(),
        ShapePlugin,
    ))
    .configure_sets(
        PostUpdate,
        (Draw::Frame, Draw::Scene.run_if(resource_exists::<Session>), Draw::Finish)
            .chain()
            .after(EguiPostUpdateSet::EndPass)
            .before(bevy::camera::CameraUpdateSystems)
            .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate)
            .before(TransformSystems::Propagate)
            .before(BuildShapes),
    )
    .add_plugins((
        playback::plugin,
        camera::plugin,
        sketch::plugin,
        arena::plugin,
        overlays::plugin,
        panels::plugin,
        driving::plugin,
        reloading::plugin(roster.clone()),
        idle::plugin,
    ));

    let mut dialogs = Dialogs::new(roster.clone());
    dialogs.hint = !settings.hint_seen;
    match show {
        Ok(show) => {
            let mut session = Session::start(show, at);
            session.notice = session.notice.or(unreadable);
            app.insert_resource(session);
        }
        Err(error) => dialogs.show_error(error),
    }
    app.insert_resource(dialogs).insert_resource(Overlays::with(&settings.overlays));
    if let Some((folder, settings)) = remembered {
        app.add_plugins(settings::plugin(folder, settings));
    }
    let saved = screenshot.map(|path| screenshot::take_and_exit(&mut app, path));
    let recorded = record.map(|path| recording::record_to(&mut app, path));
    app.run();
    recorded.and_then(|results| results.try_iter().last()).transpose()?;
    saved.map_or(Ok(()), |saved| {
        saved.try_recv().unwrap_or_else(|_| Err(BadInput("the window closed before the screenshot was taken".into())))
    })
}
