//! The controls that change the selected tank.

use std::ops::RangeInclusive;

use bevy_egui::egui::{DragValue, Ui};

use super::WhatIfPanel;
use crate::app::panels::widgets::{column, paragraph, slider, tank_choice, text};
use crate::app::shown::{ShownBattle, WhatIf};
use crate::app::theme;
use crate::battle::{SHOT_DELAY, shots_wait};
use crate::engine::{ForcedShot, TankChange};
use crate::geometry::{Angle, Point};

const HOW_TO: &str = "Drag a tank to move it, or its ring to turn it. Right-click the field to fire at that spot.";
const USUAL_POWER: f64 = 2.0;

/// Returns the selected tank's change, if the user has altered it.
pub fn show(ui: &mut Ui, battle: &ShownBattle, what_if: &WhatIf, panel: &mut WhatIfPanel) -> Option<TankChange> {
    paragraph(ui, HOW_TO, theme::MUTED);
    let mut tank = panel.selected(battle);
    if tank_choice(ui, "Tank to change", battle, &mut tank) {
        panel.selected = Some(tank);
    }
    let (physics, status, before) = (&battle.physics, battle.frame.tanks[tank].status, what_if.change_to(tank));
    let (places, at, mut change) = (physics.places(), physics.convert_position(status.chassis.position), before);
    let speed = status.chassis.velocity / physics.velocity_per_speed();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        value(ui, "x", &mut change.x, at.x, places.min.x..=places.max.x, 0);
        value(ui, "y", &mut change.y, at.y, places.min.y..=places.max.y, 0);
        value(ui, "heading", &mut change.heading, physics.degrees_of(status.chassis.heading), 0.0..=360.0, 0);
        value(ui, "speed", &mut change.speed, speed, physics.speeds(), 1);
        let energies = physics.energies();
        let most = f64::from(battle.round.energies[tank][0]).max(status.energy).min(*energies.end());
        value(ui, "energy", &mut change.energy, status.energy, *energies.start()..=most, 1);

        let mut fires = change.fire.is_some();
        if ui.checkbox(&mut fires, "Fire a shot").on_hover_text("It fires at once, however hot its gun is").changed() {
            let position = battle.pose(tank).position;
            let enemies = battle.poses().filter(|(other, _)| battle.side_of(*other) != battle.side_of(tank));
            let nearest = enemies.map(|(_, pose)| pose.position).min_by_key(|at| at.distance(position) as u32);
            change.fire = nearest.filter(|_| fires).map(|target| shot_at(battle, &change, target));
        }
        if let Some(shot) = &mut change.fire {
            let (name, strengths) = physics.shot_strength();
            value(ui, "angle", &mut shot.angle, physics.degrees_of(status.gun_heading), 0.0..=360.0, 1);
            let mut power = Some(shot.power);
            value(ui, name, &mut power, shot.power, strengths, 1);
            shot.power = power.unwrap_or(shot.power);
        }
    });
    if change.fire.is_some() && shots_wait(&what_if.changes, physics) {
        let words = format!("The shot leaves {SHOT_DELAY} turns later, once the radars have seen the other changes.");
        paragraph(ui, words, theme::MUTED);
    }
    if change.fire.is_some() && status.gun_heat > 0.0 && physics.game().has_waves() {
        let turns = physics.turns_to_cool(status.gun_heat);
        let words =
            format!("Its gun is hot for {turns} more turns, so a robot that counts gun heat may ignore this shot.");
        paragraph(ui, words, theme::MUTED);
    }
    Some(change).filter(|change| *change != before)
}

/// A shot from a tank at a spot. It keeps the power of the shot that the tank was to fire already.
pub fn shot_at(battle: &ShownBattle, change: &TankChange, target: Point) -> ForcedShot {
    let (physics, origin) = (&battle.physics, battle.pose(change.tank).position);
    let power = match physics.game().has_waves() {
        true => change.fire.map_or(USUAL_POWER, |shot| shot.power),
        false => origin.distance(target).round().min(*physics.shot_strength().1.end()),
    };
    ForcedShot { angle: Some((physics.degrees_of(Angle::between(origin, target)) * 10.0).round() / 10.0), power }
}

/// A slider and a figure for a value, which is `usual` until it is changed.
fn value(ui: &mut Ui, name: &str, changed: &mut Option<f64>, usual: f64, range: RangeInclusive<f64>, decimals: usize) {
    let (mut number, step) = (changed.unwrap_or(usual), libm::exp10(-(decimals as f64)));
    let (mut is_slid, mut is_typed) = (false, false);
    ui.horizontal(|ui| {
        let ink = if changed.is_some() { theme::CHANGED } else { theme::MUTED };
        let font = if changed.is_some() { theme::bold(12.5) } else { theme::regular(12.5) };
        column(ui, 52.0, |ui| ui.label(text(name, font, ink)));
        column(ui, ui.available_width() - 58.0, |ui| {
            is_slid = slider(ui, &format!("Tank's {name}"), &mut number, range.clone(), step)
                .on_hover_text(format!("Change its {name}"))
                .changed()
        });
        ui.spacing_mut().button_padding = [2.0, 0.0].into();
        let figure = DragValue::new(&mut number).range(range).clamp_existing_to_range(false).speed(step);
        is_typed = ui
            .add_sized([50.0, 18.0], figure.fixed_decimals(decimals).update_while_editing(false))
            .on_hover_text("Click to type a value")
            .changed();
    });
    if is_slid || is_typed {
        *changed = Some(number);
    }
}
