//! The textbook wave surfer, with its faults kept.

use crate::bot::debug_info::{CandidatePath, GuessFactorRange};
use crate::rules::{Course, QuickChassis};
use crate::tactics::knowledge::{WaveDetectionMode, WaveOutcome};
use crate::tactics::learning::ModelPerEnemy;
use crate::tactics::movement::Movement;
use crate::tactics::predict::{PredictedTank, QuickTank};
use crate::tactics::prelude::*;
use crate::tactics::steering::{DriveOrders, Orbit, WALL_STICK};

const BINS: usize = 31;
const CENTRE: usize = BINS / 2;

/// The textbook surfer: 31 bins of where it has been, and waves dated one turn late.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct TextbookSurf {
    #[reflect(ignore)]
    #[serde(skip)]
    visits: ModelPerEnemy<Visits>,
}

#[derive(Clone, Default)]
struct Visits([u32; BINS]);

impl Visits {
    fn add(&mut self, guess_factor: f64) {
        self.0[bin_of(guess_factor)] += 1;
    }

    /// The visits to a bin and its two neighbours.
    fn score(&self, bin: usize) -> u32 {
        self.0[bin.saturating_sub(1)..BINS.min(bin + 2)].iter().sum()
    }

    /// The GuessFactor of the lowest-scoring bin, leaving out the end bins. Ties go to the centre, then to the first.
    fn safest(&self) -> f64 {
        let bin = (1..BINS - 1).fold(CENTRE, |best, bin| if self.score(bin) < self.score(best) { bin } else { best });
        bin as f64 / CENTRE as f64 - 1.0
    }
}

fn bin_of(guess_factor: f64) -> usize {
    ((guess_factor.clamp(-1.0, 1.0) + 1.0) * CENTRE as f64).round() as usize
}

impl TextbookSurf {
    /// The first wave, and the safest point on it at the tank's present distance.
    fn goal<'a>(&self, know: &'a Knowledge) -> Option<(&'a Wave, Point)> {
        let wave = &know.incoming.ahead().next()?.wave;
        let point = wave.fan.point(self.visits.get(wave.shooter)?.safest(), wave.fan.origin.distance(know.position()));
        Some((wave, know.physics.field.start_area().nearest_to(point)))
    }
}

impl Movement for TextbookSurf {
    fn label(&self) -> &'static str {
        "textbook surfing"
    }

    fn waves(&self) -> Option<WaveDetectionMode> {
        Some(WaveDetectionMode::Textbook)
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        for enemy in know.incoming.iter().map(|threat| threat.wave.shooter) {
            self.visits.catch_up(enemy, &know.experience[enemy].incoming, |visits, seen| {
                if seen.outcome == WaveOutcome::Pass {
                    visits.add(seen.guess_factor.into());
                }
            });
        }
        self.goal(know).map_or(DriveOrders::STOP, |(_, point)| DriveOrders::to(&know.me.chassis, point))
    }

    fn explain(&self, know: &Knowledge, _: Detail, debug_info: &mut BotDebugInfo) {
        let Some(beliefs) = &mut debug_info.waves else { return };
        for belief in beliefs.iter_mut() {
            let scores = |visits: &Visits| (0..BINS).map(|bin| visits.score(bin) as f32).collect();
            belief.danger = self.visits.get(belief.shooter).map(scores).unwrap_or_default();
        }
        let Some(((wave, goal), belief)) = self.goal(know).zip(beliefs.iter_mut().find(|belief| !belief.passed)) else {
            return;
        };

        let now = PredictedTank::new(know.me.chassis, know.turn);
        let [left, right] = [-1.0, 1.0].map(|direction| {
            let orbit =
                Orbit { centre: wave.fan.origin, direction, distance: wave.fan.origin.distance(know.position()) };
            let course = |position| orbit.smoothed(position, WALL_STICK, know.physics.field);
            let flat_out = |body: &QuickChassis| Course { direction: course(body.position), distance: f64::INFINITY };
            QuickTank::new(now.chassis, now.turn).meet(wave, &know.physics, flat_out).span.middle()
        });
        let points = now.path(wave, &know.physics, |body| DriveOrders::to(body, goal).orders());
        let goal = wave.fan.guess_factor_at(goal);
        (belief.reach, belief.goal) = (Some(GuessFactorRange::between(left, right)), Some(goal));
        debug_info.paths.push(CandidatePath {
            points,
            danger: belief.danger.get(bin_of(goal)).copied().unwrap_or(0.0).into(),
            chosen: true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::tests::Scene;

    /// The textbook's worked example: a shot of power 2 from (100, 100), seen on turn 10 from (400, 500).
    fn example() -> Scene {
        let (enemy, tank) = (Point::new(100.0, 100.0), Point::new(400.0, 500.0));
        let mut scene = Scene::new(WaveDetectionMode::Textbook, tank, enemy);
        // A lateral velocity of -5 in mathematical angles is clockwise.
        scene.me.heading = Angle::between(enemy, tank) + Angle::QUARTER;
        scene.me.velocity = 5.0;
        scene.run_to(9);
        scene.enemy.energy = 98.0;
        scene.run_to(10);
        scene
    }

    #[test]
    fn the_textbook_wave_has_the_textbook_figures() {
        let wave = example().know.incoming[0].wave;
        assert_eq!(wave.speed, 14.0);
        assert!(((Angle::QUARTER - wave.fan.bearing).radians() - 0.9272952180016122).abs() < 1e-12);
        assert!(wave.fan.point(0.5, 500.0).abs_diff_eq(Point::new(506.01553583420724, 391.8071018005929), 1e-9));
    }

    #[test]
    fn five_passes_fill_the_textbook_bins_and_leave_the_far_side_safest() {
        let wave = example().know.incoming[0].wave;
        let passes = [(400.0, 500.0), (460.0, 440.0), (470.0, 430.0), (330.0, 560.0), (700.0, 100.0)];
        let guess_factors = passes.map(|pass| wave.fan.guess_factor_at(pass.into()));
        assert_eq!(guess_factors.map(bin_of), [15, 19, 20, 11, 30]);

        let mut visits = Visits::default();
        assert_eq!(visits.safest(), 0.0);
        guess_factors.into_iter().for_each(|guess_factor| visits.add(guess_factor));
        assert!((visits.safest() + 14.0 / 15.0).abs() < 1e-12);
    }

    #[test]
    fn the_textbook_wave_is_about_to_hit_on_turn_45() {
        let mut scene = example();
        scene.run_to(44);
        assert_eq!(scene.know.incoming.ahead().count(), 1);
        scene.run_to(45);
        assert_eq!(scene.know.incoming.ahead().count(), 0);
    }
}
