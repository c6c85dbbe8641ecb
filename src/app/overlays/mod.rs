//! What can be drawn over the battle, each with a switch. A new overlay is one file and one line of [`ALL`].

mod aim;
mod beliefs;
mod blasts;
mod danger;
mod estimates;
mod hit_boxes;
mod paint;
mod paths;
mod radar;
mod reach;
mod risk;
mod scans;
mod shadows;
mod threats;
mod waves;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32};
use itertools::Itertools;

use super::Phase;
pub use super::legend::LegendEntry;
use super::shown::ShownBattle;
use super::sketch::ShapeBatch;
use crate::files::InputError;
use crate::geometry::Point;
use crate::rules::{GameFamily, RuleSet};
use crate::view::View;

/// Every overlay, in the order of the switches. The first ten of each game have number keys.
const ALL: &[Overlay] = &[
    waves::OVERLAY,
    danger::OVERLAY,
    paths::OVERLAY,
    shadows::OVERLAY,
    radar::OVERLAY,
    aim::OVERLAY,
    risk::OVERLAY,
    hit_boxes::OVERLAY,
    beliefs::OVERLAY,
    scans::OVERLAY,
    blasts::OVERLAY,
    reach::OVERLAY,
    estimates::OVERLAY,
    paint::OVERLAY,
    threats::OVERLAY,
];

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_overlays.in_set(Phase::Draw));
}

/// One switchable layer of drawing over the arena: its name, its help, and how it is drawn.
pub struct Overlay {
    pub name: &'static str,
    pub help: &'static str,
    /// The family of games that the overlay is offered in, or `None` for every game.
    family: Option<GameFamily>,
    /// The views in which it is on, until the user switches it.
    views: &'static [View],
    draw: fn(&ShownBattle, &mut ShapeBatch),
    /// Returns the text that the overlay puts on the field.
    pub labels: fn(&ShownBattle) -> Vec<OverlayLabel>,
    /// Returns the overlay's entries in the legend, if it is showing anything that needs one.
    pub legend: fn(&ShownBattle) -> Vec<LegendEntry>,
}

impl Overlay {
    const PLAIN: Self = Self {
        name: "",
        help: "",
        family: Some(GameFamily::Robocode),
        views: &[],
        draw: |_, _| {},
        labels: |_| Vec::new(),
        legend: |_| Vec::new(),
    };

    #[cfg(test)]
    pub fn draws_in(&self, battle: &ShownBattle) -> bool {
        let mut sketch = ShapeBatch::default();
        sketch.set_scale(1.0);
        (self.draw)(battle, &mut sketch);
        sketch.take_corners().next().is_some()
    }

    fn suits(&self, rules: RuleSet) -> bool {
        self.family.is_none_or(|family| family == rules.game().family)
    }
}

/// A piece of an overlay's text, at a spot on the field.
pub struct OverlayLabel {
    pub at: Point,
    pub anchor: Align2,
    pub text: String,
    pub colour: Color32,
}

/// The overlays whose switches differ from their view's own, by view and by name.
pub type OverlayChanges = BTreeMap<View, BTreeMap<String, bool>>;

/// The present view, and which of [`ALL`] are switched on in each view.
#[derive(Resource, Clone, PartialEq)]
pub struct OverlaySwitches {
    pub view: View,
    on: [[bool; ALL.len()]; View::ALL.len()],
}

impl Default for OverlaySwitches {
    fn default() -> Self {
        Self::with(View::default(), &OverlayChanges::new())
    }
}

impl OverlaySwitches {
    pub fn with(view: View, changes: &OverlayChanges) -> Self {
        let is_on = |view, overlay: &Overlay| {
            let changed = changes.get(&view).and_then(|changes| changes.get(overlay.name));
            changed.copied().unwrap_or(overlay.views.contains(&view))
        };
        Self { view, on: View::ALL.map(|view| std::array::from_fn(|index| is_on(view, &ALL[index]))) }
    }

    /// Only the named overlays, in any case, are switched on.
    pub fn only(names: &[&str], rules: RuleSet) -> Result<Self, InputError> {
        let mut switches = Self { view: View::default(), on: [[false; ALL.len()]; View::ALL.len()] };
        for name in names {
            let Some((_, on)) = switches.switches(rules).find(|(overlay, _)| overlay.name.eq_ignore_ascii_case(name))
            else {
                let choices = ALL.iter().filter(|overlay| overlay.suits(rules)).map(|overlay| overlay.name).join(", ");
                return Err(format!("{rules} has no overlay called `{name}`. It has: {choices}").into());
            };
            *on = true;
        }
        Ok(switches)
    }

    pub fn changes(&self) -> OverlayChanges {
        let changes_in = |view| {
            let switches = ALL.iter().zip(self.on[view as usize]);
            let changed = switches.filter(|(overlay, on)| *on != overlay.views.contains(&view));
            (view, changed.map(|(overlay, on)| (overlay.name.into(), on)).collect::<BTreeMap<_, _>>())
        };
        View::ALL.into_iter().map(changes_in).filter(|(_, changes)| !changes.is_empty()).collect()
    }

    /// Puts the present view's overlays back to its own.
    pub fn reset(&mut self) {
        self.on[self.view as usize] = Self::default().on[self.view as usize];
    }

    pub fn shown(&self, rules: RuleSet) -> impl Iterator<Item = &'static Overlay> + use<> {
        let switches = ALL.iter().zip(self.on[self.view as usize]);
        switches.filter_map(move |(overlay, on)| (on && overlay.suits(rules)).then_some(overlay))
    }

    pub fn switches(&mut self, rules: RuleSet) -> impl Iterator<Item = (&'static Overlay, &mut bool)> {
        ALL.iter().zip(&mut self.on[self.view as usize]).filter(move |(overlay, _)| overlay.suits(rules))
    }

    /// Whether there is room for tracks and smoke, which would get in an overlay's way.
    pub fn is_for_spectators(&self, rules: RuleSet) -> bool {
        self.view == View::Watch || self.shown(rules).next().is_none()
    }
}

fn draw_overlays(battle: Res<ShownBattle>, overlays: Res<OverlaySwitches>, mut sketch: ResMut<ShapeBatch>) {
    overlays.shown(battle.physics.rules).for_each(|overlay| (overlay.draw)(&battle, &mut sketch));
}

/// The legend entries `keys` if the overlay is showing something, and otherwise none.
fn keys_if<const N: usize>(showing: bool, keys: [LegendEntry; N]) -> Vec<LegendEntry> {
    if showing { keys.into() } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::RoundAndTurn;
    use crate::tests::{recorded, setup};

    /// This test needs no window, no clock and no battle thread.
    #[test]
    fn every_overlay_draws_something_from_a_recorded_frame_and_the_same_each_time() {
        let mut blank: Vec<_> = ALL.iter().map(|overlay| overlay.name).collect();
        let battles: [&[&str]; 4] =
            [&["true-surfer", "knn"], &["book-surfer", "knn"], &["predator", "walls", "spinner"], &["jrobots/single"]];
        for setup in battles.map(|bots| setup(bots, 1, 7)) {
            let timeline = recorded(&setup);
            let mut battle = ShownBattle::new(timeline.clone(), timeline.frame(0).unwrap());
            for turn in (60..900).step_by(40) {
                assert!(battle.go_to(RoundAndTurn { round: 1, turn }));
                for overlay in ALL.iter().filter(|overlay| overlay.suits(setup.physics.rules)) {
                    let [first, second] = [(); 2].map(|()| {
                        let mut sketch = ShapeBatch::default();
                        sketch.set_scale(1.0);
                        (overlay.draw)(&battle, &mut sketch);
                        sketch.take_corners().collect_vec()
                    });
                    assert_eq!(first, second, "{}", overlay.name);
                    blank.retain(|name| *name != overlay.name || first.is_empty());
                }
            }
        }
        assert!(blank.is_empty(), "{blank:?}");
    }
}
