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
mod waves;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32};

use super::Draw;
use super::session::Session;
use super::sketch::Sketch;
use crate::geometry::Point;
use crate::rules::RuleSet;

/// In the order of their switches and their number keys.
const ALL: [Overlay; 14] = [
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
];

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_overlays.in_set(Draw::Scene));
}

pub struct Overlay {
    pub name: &'static str,
    pub help: &'static str,
    /// Those under which it means something.
    rules: &'static [RuleSet],
    on_at_first: bool,
    draw: fn(&Session, &mut Sketch),
    /// Its text on the field.
    pub labels: fn(&Session) -> Vec<Label>,
    /// Its entries in the legend, if it is showing anything that needs one.
    pub legend: fn(&Session) -> Vec<Key>,
}

impl Overlay {
    const PLAIN: Self = Self {
        name: "",
        help: "",
        rules: &RuleSet::ROBOCODES,
        on_at_first: true,
        draw: |_, _| {},
        labels: |_| Vec::new(),
        legend: |_| Vec::new(),
    };
}

pub struct Label {
    pub at: Point,
    pub anchor: Align2,
    pub text: String,
    pub colour: Color32,
}

/// An entry in the legend.
#[derive(PartialEq)]
pub enum Key {
    /// The scale from safe to dangerous.
    Heat,
    Patch(Color32, &'static str),
    Line(Color32, &'static str),
    Dots(Color32, &'static str),
    Frame(Color32, &'static str),
    Ring(Color32, &'static str),
}

/// Which of [`ALL`] are switched on.
#[derive(Resource)]
pub struct Overlays([bool; ALL.len()]);

impl Default for Overlays {
    fn default() -> Self {
        Self::with(&BTreeMap::new())
    }
}

impl Overlays {
    /// As they start, but for some that are named.
    pub fn with(changes: &BTreeMap<String, bool>) -> Self {
        Self(ALL.map(|overlay| changes.get(overlay.name).copied().unwrap_or(overlay.on_at_first)))
    }

    pub fn changes(&self) -> BTreeMap<String, bool> {
        let changed = ALL.iter().zip(self.0).filter(|(overlay, on)| *on != overlay.on_at_first);
        changed.map(|(overlay, on)| (overlay.name.into(), on)).collect()
    }

    pub fn shown(&self, rules: RuleSet) -> impl Iterator<Item = &'static Overlay> {
        ALL.iter()
            .zip(self.0)
            .filter_map(move |(overlay, on)| (on && overlay.rules.contains(&rules)).then_some(overlay))
    }

    pub fn switches(&mut self, rules: RuleSet) -> impl Iterator<Item = (&'static Overlay, &mut bool)> {
        ALL.iter().zip(&mut self.0).filter(move |(overlay, _)| overlay.rules.contains(&rules))
    }
}

fn draw_overlays(session: Res<Session>, overlays: Res<Overlays>, mut sketch: ResMut<Sketch>) {
    overlays.shown(session.physics.rules).for_each(|overlay| (overlay.draw)(&session, &mut sketch));
}

/// `keys`, if there is anything for them to explain.
fn keys_if<const N: usize>(showing: bool, keys: [Key; N]) -> Vec<Key> {
    if showing { keys.into() } else { Vec::new() }
}
