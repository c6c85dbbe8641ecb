//! Enemy waves that no bullet is known to ride: those that its gun learns from, and the one that it is about to fire.

use super::track::Track;
use super::{Experience, Observation, Outcome, Sight, USUAL_POWER, Wave};

/// Which of them a movement has a use for. Both are for duels only.
#[derive(Clone, Copy, Default)]
pub struct UnfiredNeeds {
    pub virtual_waves: bool,
    pub gun_heat_waves: bool,
}

#[derive(Default)]
pub struct Unfired {
    flying: Vec<Wave>,
    latest_power: Option<f64>,
}

impl Unfired {
    /// Takes in a new fix of an enemy, and the real wave that it showed if there was one.
    pub fn follow(
        &mut self,
        enemy: &Track,
        real: Option<&Wave>,
        wanted: bool,
        sight: &Sight,
        experience: &mut Experience,
    ) {
        self.latest_power = real.map(|wave| wave.power).or(self.latest_power);
        let Some(me) = sight.me.latest().filter(|_| wanted && sight.only_enemy.is_some()) else {
            return self.flying.clear();
        };
        if real.is_none() {
            self.flying.extend(sight.wave_just_fired(enemy, self.power()));
        }
        for wave in self.flying.extract_if(.., |wave| wave.reaches(me.position, me.turn)) {
            let visit = Observation::new(&wave, Outcome::Virtual, wave.fan.guess_factor_at(me.position));
            experience[wave.shooter].incoming.push(visit);
        }
    }

    /// The wave of a shot that an enemy aims on this turn.
    pub fn next(&self, enemy: &Track, sight: &Sight) -> Option<Wave> {
        let enemy = enemy.latest().filter(|fix| fix.turn == sight.turn && fix.energy > 0.0)?;
        let (origin, me) = (enemy.position + enemy.motion(), sight.me.latest()?);
        Some(Wave::new(enemy.tank, origin, sight.turn + 1, self.power(), enemy.position, me, sight.physics))
    }

    fn power(&self) -> f64 {
        self.latest_power.unwrap_or(USUAL_POWER)
    }
}
