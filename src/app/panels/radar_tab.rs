//! The Radar tab: how many turns ago the chosen bot last scanned each enemy.

use bevy_egui::egui::{ScrollArea, Ui};

use super::widgets::{bar, caption, column, row, text};
use crate::app::shown::ShownBattle;
use crate::app::theme;

/// The age in turns that fills a bar: two revolutions of a spinning radar.
const STALE: f64 = 16.0;

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    caption(ui, "Turns since it last saw each enemy");
    let contacts = &battle.debug_info().contacts;
    if contacts.is_empty() {
        caption(ui, "It has no enemy in sight.");
    }
    ScrollArea::vertical().id_salt("contacts").auto_shrink(false).show(ui, |ui| {
        for contact in contacts {
            let left = |ui: &mut Ui| {
                column(ui, 120.0, |ui| caption(ui, &battle.line_up.tanks[contact.tank].name));
                bar(ui, f64::from(contact.age) / STALE, theme::rgb(battle.side_colour(contact.tank)));
            };
            row(ui, 18.0, left, |ui| {
                ui.label(text(format!("{:>3}", contact.age), theme::monospace(12.0), theme::TEXT))
            });
        }
    });
}
