use bevy_egui::egui::Align2;

use super::{LegendEntry, Overlay, OverlayLabel};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::audit::{AuditFinding, WaveBeliefDeviation, truth_of};
use crate::bot::debug_info::BelievedWave;
use crate::frame::TrueWaveSnapshot;
use crate::geometry::Point;

pub const OVERLAY: Overlay = Overlay {
    name: "Beliefs",
    help: "Where the chosen bot is wrong: waves that are off, missed or phantom, enemies that are not where it thinks, and the path that it predicted beside the one that it drove.",
    draw,
    labels,
    legend: |_| {
        vec![
            LegendEntry::Line(theme::CHANGED, "truth"),
            LegendEntry::Dashes(theme::ALARM, "error"),
            LegendEntry::SmallDots(theme::TEXT, "predicted path"),
        ]
    },
    ..Overlay::PLAIN
};

/// The prediction that is shown was made this many turns ago.
const HINDSIGHT: usize = 12;
/// A smaller error than this is rounding.
const NEGLIGIBLE: f64 = 0.05;

enum BeliefError<'a> {
    Off(&'a BelievedWave, &'a TrueWaveSnapshot, WaveBeliefDeviation),
    Phantom(&'a BelievedWave, String),
    Missed(&'a TrueWaveSnapshot),
}

fn faults(battle: &ShownBattle) -> Vec<BeliefError<'_>> {
    let beliefs = || battle.debug_info().waves.iter().flatten().filter(|belief| !belief.passed);
    let off = beliefs().filter_map(|belief| {
        let truth = truth_of(belief, &battle.frame.waves)?;
        let error = WaveBeliefDeviation::between(belief, truth);
        (error.origin.max(error.turns.abs()).max(error.power) > NEGLIGIBLE)
            .then_some(BeliefError::Off(belief, truth, error))
    });
    let wrong = battle.round.findings(battle.chosen, battle.frame.moment.turn).filter_map(|finding| match finding {
        AuditFinding::Missed(wave) => {
            battle.frame.waves.iter().find(|flying| flying.bullet == wave.bullet).map(BeliefError::Missed)
        }
        AuditFinding::Phantom { shooter, fired, cause } => beliefs()
            .find(|belief| (belief.shooter, belief.fired) == (*shooter, *fired))
            .map(|belief| BeliefError::Phantom(belief, cause.to_string())),
        _ => None,
    });
    off.chain(wrong).collect()
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Marks);
    for fault in faults(battle) {
        match fault {
            BeliefError::Off(belief, truth, _) => {
                let (believed, real) =
                    (battle.radius(belief.fired, belief.power), battle.radius(truth.fired, truth.power));
                pen.arc(truth.origin, real, [-1.0, 1.0].map(|edge| belief.fan.heading(edge)), 1.5, theme::CHANGED);
                for heading in [-1.0, -0.5, 0.0, 0.5, 1.0].map(|at| belief.fan.heading(at).unit()) {
                    pen.dashes(
                        belief.fan.origin + heading * believed,
                        truth.origin + heading * real,
                        2.0,
                        theme::ALARM,
                    );
                }
                pen.dashes(belief.fan.origin, truth.origin, 2.0, theme::ALARM);
                pen.dot(truth.origin, 2.5, theme::CHANGED);
            }
            BeliefError::Phantom(belief, _) => {
                let radius = battle.radius(belief.fired, belief.power) + pen.points(8.0);
                pen.arc(belief.fan.origin, radius, [-1.0, 1.0].map(|edge| belief.fan.heading(edge)), 2.0, theme::ALARM);
            }
            BeliefError::Missed(wave) => {
                pen.dashed_circle(wave.origin, battle.radius(wave.fired, wave.power), 2.0, theme::ALARM)
            }
        }
    }

    for contact in &battle.debug_info().contacts {
        let real = battle.frame.tanks[contact.tank].status.chassis.position;
        if contact.position.distance(real) > NEGLIGIBLE {
            pen.dashes(contact.position, real, 1.5, theme::ALARM);
            pen.dot(contact.position, 3.0, theme::ALARM);
        }
    }

    let since = &battle.recent_frames[battle.recent_frames.len().saturating_sub(HINDSIGHT + 1)..];
    let driven: Vec<Point> = since.iter().map(|frame| frame.tanks[battle.chosen].status.chassis.position).collect();
    let Some(predicted) = since[0].tanks[battle.chosen].debug_info.paths.iter().find(|path| path.chosen) else {
        return;
    };
    driven.windows(2).for_each(|step| pen.line(step[0], step[1], 1.5, theme::CHANGED));
    for (&predicted, &driven) in predicted.points.iter().zip(&driven) {
        pen.line(predicted, driven, 1.0, FadedColour::new(theme::ALARM, 0.7));
        pen.dot(predicted, 1.6, theme::TEXT);
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let on_wave = |belief: &BelievedWave| belief.fan.point(0.0, battle.radius(belief.fired, belief.power) + 44.0);
    let label = |fault| {
        let (at, text) = match fault {
            BeliefError::Off(belief, _, WaveBeliefDeviation { origin, turns, power }) => {
                let timing = format!(
                    "{} turn{} {}",
                    turns.abs(),
                    if turns.abs() == 1.0 { "" } else { "s" },
                    if turns > 0.0 { "late" } else { "early" }
                );
                let parts = [
                    (turns.abs(), timing),
                    (origin, format!("origin {origin:.1} off")),
                    (power, format!("power {power:.2} off")),
                ];
                (
                    on_wave(belief),
                    parts
                        .into_iter()
                        .filter(|(error, _)| *error > NEGLIGIBLE)
                        .map(|(_, words)| words)
                        .collect::<Vec<_>>()
                        .join(", "),
                )
            }
            BeliefError::Phantom(belief, cause) => (on_wave(belief), format!("phantom: {cause}")),
            BeliefError::Missed(wave) => {
                let towards = (battle.pose(battle.chosen).position - wave.origin).normalize_or_zero();
                (wave.origin + towards * (battle.radius(wave.fired, wave.power) + 20.0), "missed wave".into())
            }
        };
        OverlayLabel { at, anchor: Align2::CENTER_CENTER, text, colour: theme::ALARM }
    };
    faults(battle).into_iter().map(label).collect()
}
