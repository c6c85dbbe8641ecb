use itertools::Itertools;

use super::{Aim, Gun};
use crate::bot::debug_info::GuessFactorRange;
use crate::tactics::ensemble::{BINS, Ensemble, EnsembleInput};
use crate::tactics::learning::{Histogram, Slopes};
use crate::tactics::prelude::*;

/// How many turns a mirror mover is assumed to lag behind the bot.
const MIRROR_LAG: u32 = 4;

impl Gun for Ensemble {
    fn label(&self) -> &'static str {
        "ensemble gun"
    }

    fn learns(&self) -> bool {
        true
    }

    fn learn(&mut self, know: &Knowledge) {
        for landing in know.outgoing.landed() {
            self.learn_from_outcome(landing.wave, &Histogram::covered(BINS, landing.span));
        }
        if let Some(target) = know.target() {
            self.read(target.tank, &know.experience[target.tank].outgoing);
        }
    }

    fn prepare(&mut self, wave: &Wave, know: &Knowledge, _: &mut BattleRng) {
        self.poll(wave_query(wave, know));
    }

    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim {
        let (chances, half) = (self.chances(wave_query(wave, know)), wave.fan.half_width(wave.distance()));
        let chance_of_hit =
            |at: f64| chances.weight_in(GuessFactorRange::between((at - half).max(-1.0), (at + half).min(1.0)));
        // A slight bias makes the gun aim head-on when all GuessFactors are equally likely to hit.
        let hits = Histogram::from_fn(BINS, |at| chance_of_hit(at) * (1.0 - 1e-3 * at * at));
        Aim { guess_factor: hits.peak(), histogram: hits.0, ..Aim::default() }
    }

    fn add_slopes(&self, wave: &Wave, truth: f64, weight: f64, slopes: &mut Slopes) {
        let half = wave.fan.half_width(wave.distance());
        let fit = Histogram::covered(BINS, GuessFactorRange::between(truth - half, truth + half));
        self.add_outcome_slopes(wave, &fit, weight, slopes);
    }
}

fn wave_query<'a>(wave: &'a Wave, know: &Knowledge) -> EnsembleInput<'a> {
    // A mirror mover keeps opposite the bot, across the middle of the field.
    let images = know.route.iter().map(|&spot| know.physics.field.size() - spot);
    let met = images.zip(know.turn + 1 + MIRROR_LAG..).find_or_last(|&(image, turn)| wave.reaches(image, turn));
    EnsembleInput { enemy: wave.target.tank, wave, mirror: met.map(|(image, _)| image) }
}
