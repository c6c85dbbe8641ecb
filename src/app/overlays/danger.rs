use bevy_egui::egui::Align2;

use super::{LegendEntry, Overlay, OverlayLabel, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, LayerMeshBuilder, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::{BelievedWave, GuessFactorAngles};
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Danger",
    help: "The waves that the chosen bot believes in, coloured by how dangerous it thinks each GuessFactor is.",
    views: &[View::Surfing],
    draw,
    labels,
    legend: |battle| {
        let edge = LegendEntry::Dashes(theme::TREAD, "GuessFactor ±1");
        keys_if(battle.debug_info().waves.is_some(), [LegendEntry::Heat("safe", "dangerous"), edge])
    },
    ..Overlay::PLAIN
};

/// A wave that the chosen bot believes in, as it is drawn.
pub struct DangerArc<'a> {
    pub wave: &'a BelievedWave,
    pub radius: f64,
    /// The arc's thickness, in egui's points.
    pub width: f64,
    pub strength: f64,
}

/// An arc for each believed wave. The next wave to dodge is the boldest, and waves that have passed are faint.
pub fn bands(battle: &ShownBattle) -> impl Iterator<Item = DangerArc<'_>> {
    let waves = battle.debug_info().waves.as_deref().unwrap_or_default();
    let first = waves.iter().position(|wave| !wave.passed);
    waves.iter().enumerate().map(move |(index, wave)| {
        let (width, strength) = match (wave.passed, first == Some(index)) {
            (true, _) => (7.0, 0.4),
            (_, true) => (12.0, 1.0),
            _ => (7.0, 0.65),
        };
        DangerArc { wave, radius: battle.radius(wave.fired, wave.power), width, strength }
    })
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    for DangerArc { wave, radius, width, strength } in bands(battle) {
        let fan = wave.fan;
        if !wave.passed {
            for edge in [-1.0, 1.0] {
                sketch.on(ArenaLayer::Lines).dashes(
                    fan.origin,
                    fan.point(edge, radius + 20.0),
                    1.0,
                    FadedColour::new(theme::MUTED, 0.45 * strength),
                );
            }
        }
        draw_band(sketch.on(ArenaLayer::Danger), fan, &wave.danger, radius, width, strength);
    }
}

/// A wave from GuessFactor -1 to +1, coloured by its bins, or thin and grey if it has none.
pub fn draw_band(
    pen: &mut LayerMeshBuilder,
    fan: GuessFactorAngles,
    bins: &[f32],
    radius: f64,
    width: f64,
    strength: f64,
) {
    if bins.len() < 2 {
        let ink = FadedColour::new(theme::MUTED, 0.8 * strength);
        return pen.arc(fan.origin, radius, [fan.heading(-1.0), fan.heading(1.0)], width / 3.0, ink);
    }
    let highest = bins.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let spacing = 2.0 / (bins.len() - 1) as f64;
    for (bin, danger) in bins.iter().enumerate() {
        let edges = [-0.5, 0.5].map(|half| fan.heading(((bin as f64 + half) * spacing - 1.0).clamp(-1.0, 1.0)));
        pen.arc(fan.origin, radius, edges, width, FadedColour::new(theme::heat(danger / highest), strength));
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let Some(DangerArc { wave, radius, .. }) =
        bands(battle).find(|band| !band.wave.passed).filter(|band| band.radius > 120.0)
    else {
        return Vec::new();
    };
    let label = |(guess_factor, text): (f64, &str)| OverlayLabel {
        at: wave.fan.point(guess_factor, radius - 24.0),
        anchor: Align2::CENTER_CENTER,
        text: text.into(),
        colour: theme::MUTED,
    };
    [(-1.0, "-1"), (0.0, "0"), (1.0, "+1")].map(label).into()
}
