//! The text that lies on the field: tanks' names and energy bars, and the overlays' figures.

use std::f32::consts::SQRT_2;

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Vec2, vec2};

use crate::app::arena::pins;
use crate::app::camera::ArenaView;
use crate::app::overlays::OverlaySwitches;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::TankId;
use crate::frame::TurnEvent;
use crate::rules::bullet_damage;

const BAR: Vec2 = vec2(44.0, 3.5);
/// With more tanks than this, only the chosen one is named.
const CROWD: usize = 24;
/// Vertical offsets that a label tries in turn, in points, until it covers nothing. If none is free, it is left out.
const LABEL_SHIFTS: [f32; 5] = [0.0, 15.0, -15.0, 30.0, -30.0];

/// The space that labels may use, and the parts of it that tanks and earlier labels have taken.
struct FreeSpace {
    room: Rect,
    taken: Vec<Rect>,
}

impl FreeSpace {
    /// Takes the first of some places that covers nothing, once it has been moved inside the room.
    fn take(&mut self, places: impl IntoIterator<Item = Rect>) -> Option<Rect> {
        let Self { room, taken } = self;
        let inside = |place: Rect| {
            place.translate((room.min - place.min).max(Vec2::ZERO) + (room.max - place.max).min(Vec2::ZERO))
        };
        let free = places.into_iter().map(inside).find(|place| !taken.iter().any(|other| other.intersects(*place)));
        taken.extend(free);
        free
    }

    /// Takes a place above a tank, or else below it or to a side.
    fn take_beside(&mut self, tank: Rect, size: Vec2) -> Option<Rect> {
        let offset = (tank.size() + size) / 2.0 + Vec2::splat(2.0);
        let sides = [Vec2::UP, Vec2::DOWN, Vec2::RIGHT, Vec2::LEFT];
        self.take(sides.map(|side| Rect::from_center_size(tank.center() + side * offset, size)))
    }
}

/// No label covers a tank or another label. One that has no free place is left out.
pub fn paint(painter: &Painter, battle: &ShownBattle, overlays: &OverlaySwitches, view: &ArenaView) {
    let mut tanks = tank_boxes(battle, view);
    let mut space =
        FreeSpace { room: painter.clip_rect().shrink(2.0), taken: tanks.iter().map(|(_, tank)| *tank).collect() };
    // The chosen tank has first pick.
    tanks.sort_by_key(|&(tank, _)| tank != battle.chosen);
    tanks.retain(|(_, place)| painter.clip_rect().contains(place.center()));
    for &(tank, place) in &tanks {
        name_tag(painter, battle, tank, |size| space.take_beside(place, size));
    }
    for &(tank, place) in tanks.iter().filter(|_| overlays.is_for_spectators(battle.physics.rules)) {
        damage_figure(painter, battle, tank, |size| space.take_beside(place, size));
    }
    for label in pins::labels(battle).chain(overlays.shown(battle.physics.rules).flat_map(|it| (it.labels)(battle))) {
        let (galley, at) =
            (painter.layout_no_wrap(label.text, theme::monospace(11.0), label.colour), view.to_window(label.at));
        let wanted = label.anchor.anchor_size(at, galley.size()).expand2(vec2(2.0, 0.0));
        if battle.physics.field.inset(0.0).contains(label.at)
            && painter.clip_rect().contains(at)
            && let Some(rect) = space.take(LABEL_SHIFTS.map(|shift| wanted.translate(vec2(0.0, shift))))
        {
            painter.rect_filled(rect, 3.0, theme::FIELD.gamma_multiply(0.8));
            painter.galley(rect.min + vec2(2.0, 0.0), galley, label.colour);
        }
    }
}

/// The square that each living tank can cover as it turns.
fn tank_boxes(battle: &ShownBattle, view: &ArenaView) -> Vec<(TankId, Rect)> {
    let size = Vec2::splat(2.0 * SQRT_2 * battle.tank_radius() as f32 * view.scale());
    battle.poses().map(|(tank, pose)| (tank, Rect::from_center_size(view.to_window(pose.position), size))).collect()
}

/// Draws a tank's name over its energy bar, or only the bar if `find_place` has no room for both.
fn name_tag(painter: &Painter, battle: &ShownBattle, tank: TankId, mut find_place: impl FnMut(Vec2) -> Option<Rect>) {
    let (colour, is_chosen) = (theme::rgb(battle.side_colour(tank)), tank == battle.chosen);
    let named = (is_chosen || battle.frame.tanks.len() <= CROWD).then(|| {
        let disabled = if battle.frame.tanks[tank].status.energy == 0.0 { " (disabled)" } else { "" };
        let name = format!("{}{disabled}", battle.line_up.tanks[tank].short_name());
        let galley =
            painter.layout_no_wrap(name, if is_chosen { theme::bold(12.0) } else { theme::regular(11.5) }, colour);
        let place = find_place(vec2(galley.size().x.max(BAR.x), galley.size().y + BAR.y + 1.0))?;
        painter.rect_filled(place.expand(1.0), 3.0, theme::FIELD.gamma_multiply(0.55));
        painter.galley(Align2::CENTER_TOP.align_size_within_rect(galley.size(), place).min, galley, colour);
        Some(place)
    });
    if let Some(place) = named.flatten().or_else(|| find_place(BAR)) {
        let bar = Align2::CENTER_BOTTOM.align_size_within_rect(BAR, place);
        paint_bar(painter, bar, battle.energy_fraction(tank), colour, theme::LINE);
    }
}

/// Draws the damage that a tank has just taken, which fades away.
fn damage_figure(painter: &Painter, battle: &ShownBattle, tank: TankId, find_place: impl FnOnce(Vec2) -> Option<Rect>) {
    const TURNS: f64 = 24.0;
    let hits = battle.aged_incidents().filter(|(age, _)| *age < TURNS).filter_map(|(age, event)| match event {
        TurnEvent::Hit { bullet, victim } if victim == tank => Some((age, bullet_damage(bullet.power))),
        TurnEvent::Hurt { victim, damage, .. } if victim == tank => Some((age, damage.into())),
        _ => None,
    });
    let Some((age, damage)) = hits.reduce(|(_, sum), (age, damage)| (age, sum + damage)) else { return };
    let colour = theme::FLAME.gamma_multiply((2.0 * (1.0 - age / TURNS)).min(1.0) as f32);
    let galley = painter.layout_no_wrap(format!("−{:.0}", damage.max(1.0)), theme::bold(15.0), Color32::PLACEHOLDER);
    find_place(galley.size()).into_iter().for_each(|place| painter.galley(place.min, galley.clone(), colour));
}

/// A bar filled to `fraction`.
pub fn paint_bar(painter: &Painter, rect: Rect, fraction: f64, colour: Color32, track: Color32) {
    let radius = rect.height() / 2.0;
    painter.rect_filled(rect, radius, track);
    if fraction > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * fraction.min(1.0) as f32), radius, colour);
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, Shape};
    use itertools::Itertools;

    use super::*;
    use crate::frame::RoundAndTurn;
    use crate::tests::{recorded, setup};
    use crate::view::View;

    #[test]
    fn no_text_covers_a_tank_or_other_text_and_most_tanks_are_named() {
        let (context, room) = (egui::Context::default(), Rect::from_min_size(egui::Pos2::ZERO, vec2(740.0, 550.0)));
        context.run_ui(Default::default(), |ui| _ = theme::install(ui.ctx())).textures_delta.clear();
        let (mut tanks_seen, mut names_seen) = (0, 0);
        let battles = [&["melee"][..], &["true-surfer", "rammer"], &["teams"], &["jrobots/double"]];
        for (bots, shown) in battles.into_iter().cartesian_product(View::ALL) {
            let overlays = OverlaySwitches::with(shown, &Default::default());
            let timeline = recorded(&setup(bots, 1, 7));
            let (mut battle, mut view) =
                (ShownBattle::new(timeline.clone(), timeline.frame(0).unwrap()), ArenaView::default());
            view.place(battle.physics.field, room);
            for turn in (0..400).step_by(7) {
                battle.go_to(RoundAndTurn { round: 1, turn });
                let draw = |ui: &mut egui::Ui| paint(&ui.painter_at(room), &battle, &overlays, &view);
                let mut output = context.run_ui(Default::default(), draw);
                output.textures_delta.clear();
                let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                    Shape::Text(text) => Some((text.galley.text(), text.galley.rect.translate(text.pos.to_vec2()))),
                    _ => None,
                });
                let (texts, tanks) = (texts.collect_vec(), tank_boxes(&battle, &view));
                for (index, (text, place)) in texts.iter().enumerate() {
                    let mut others = texts[..index].iter().map(|other| other.1).chain(tanks.iter().map(|tank| tank.1));
                    assert!(
                        room.contains_rect(*place) && !others.any(|other| other.intersects(*place)),
                        "{text}, {turn}"
                    );
                }
                tanks_seen += tanks.len();
                names_seen += texts.iter().filter(|(text, _)| text.starts_with(char::is_alphabetic)).count();
            }
        }
        assert!(names_seen * 10 > tanks_seen * 9, "{names_seen} of {tanks_seen}");
    }
}
