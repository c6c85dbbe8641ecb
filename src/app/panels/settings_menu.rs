//! The Settings menu: sound, the size of the interface, and the Watch view's camera.

use bevy::math::Vec2;
use bevy_egui::egui::{Label, Ui};

use super::widgets::{caption, column, heading, pill, slider, text};
use crate::app::settings::Preferences;
use crate::app::theme;

/// In a smaller window than this, everything is drawn smaller, and in a larger one than `ROOMY`, larger.
const USUAL: Vec2 = Vec2::new(1280.0, 660.0);
const ROOMY: Vec2 = Vec2::new(1600.0, 900.0);
/// The least room, in points, that the panels can be laid out in.
const TIGHTEST: Vec2 = Vec2::new(1000.0, 560.0);
const SIZES: [u32; 6] = [75, 100, 125, 150, 200, 250];
const LEAST_ZOOM: f32 = 0.4;

/// The size of an egui point in a window of this many logical pixels. A chosen size is cut down to what fits.
pub fn zoom(window: Vec2, preferences: &Preferences) -> f32 {
    let automatic = (window / USUAL).min_element().min(1.0).max((window / ROOMY).min_element());
    let chosen =
        preferences.interface_size.map(|percent| (percent as f32 / 100.0).min((window / TIGHTEST).min_element()));
    chosen.unwrap_or(automatic).max(LEAST_ZOOM)
}

pub fn show(ui: &mut Ui, preferences: &mut Preferences) {
    ui.set_width(330.0);
    heading(ui, "SOUND");
    ui.horizontal(|ui| {
        let mut volume = f64::from(preferences.volume);
        caption(ui, "volume");
        column(ui, 160.0, |ui| {
            if slider(ui, "Volume", &mut volume, 0.0..=100.0, 5.0).on_hover_text("How loud the battle is").changed() {
                (preferences.volume, preferences.is_muted) = (volume as u32, false);
            }
        });
        ui.add(Label::new(text(format!("{volume:3}"), theme::monospace(12.0), theme::TEXT)));
        ui.checkbox(&mut preferences.is_muted, "Mute").on_hover_text("Turn the sound off (M)");
    });

    ui.add_space(6.0);
    heading(ui, "SIZE OF THE INTERFACE");
    let window = ui.ctx().viewport_rect().size() * ui.ctx().zoom_factor();
    let largest = (Vec2::new(window.x, window.y) / TIGHTEST).min_element();
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        for size in [None].into_iter().chain(SIZES.map(Some)) {
            let (name, fits) =
                size.map_or(("Auto".into(), true), |size| (format!("{size}%"), size as f32 <= 100.0 * largest));
            let button = ui.add_enabled_ui(fits, |ui| pill(ui, &name, preferences.interface_size == size)).inner;
            let help =
                if size.is_some() { "The size of all text and panels" } else { "Grows and shrinks with the window" };
            if button.on_hover_text(help).on_disabled_hover_text("The window is too small for this size").clicked() {
                preferences.interface_size = size;
            }
        }
    });

    ui.add_space(6.0);
    heading(ui, "IN THE WATCH VIEW");
    ui.checkbox(&mut preferences.follow, "The camera follows the action")
        .on_hover_text("It closes in on the living tanks");
    ui.checkbox(&mut preferences.slow_motion, "Slow down for the last hit").on_hover_text("The hit that ends a round");
}
