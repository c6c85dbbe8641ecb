//! Enemy waves with no known bullet: the virtual waves that its gun learns from, and the one that it is about to fire.

use super::track::RecentScans;
use super::volley::Volley;
use super::{Experience, TurnView, USUAL_POWER, Wave, WaveObservation, WaveOutcome};

/// Which kinds of wave without a known bullet a movement has a use for. Both are for duels only.
#[derive(Clone, Copy, Default)]
pub struct WantedUnfiredWaves {
    pub virtual_waves: bool,
    pub gun_heat_waves: bool,
}

/// Tracks an enemy's virtual waves, and predicts its next real wave.
#[derive(Default)]
pub struct UnfiredWaves {
    flying: Vec<Wave>,
    latest_power: Option<f64>,
    pub volley: Volley,
}

impl UnfiredWaves {
    /// Updates the virtual waves from a new scan of an enemy. `real` is the wave of any shot that the scan showed.
    pub fn follow(
        &mut self,
        enemy: &RecentScans,
        real: Option<&Wave>,
        wanted: bool,
        sight: &TurnView,
        experience: &mut Experience,
    ) {
        self.latest_power = real.map(|wave| wave.power).or(self.latest_power);
        let Some(me) = sight.me.latest().filter(|_| wanted && sight.only_enemy.is_some()) else {
            return self.flying.clear();
        };
        if real.is_none() {
            self.flying.extend(sight.wave_just_fired(enemy, self.power()).map(|wave| self.volley.placed(wave)));
        }
        for wave in self.flying.extract_if(.., |wave| wave.reaches(me.position, me.turn)) {
            let wave = self.volley.in_hindsight(wave);
            let visit = WaveObservation::new(&wave, WaveOutcome::Virtual, wave.fan.guess_factor_at(me.position));
            experience[wave.shooter].incoming.push(visit);
        }
    }

    /// The wave of a shot that an enemy aims on this turn.
    pub fn next(&self, enemy: &RecentScans, sight: &TurnView) -> Option<Wave> {
        let enemy = enemy.latest().filter(|fix| fix.turn == sight.turn && fix.energy > 0.0)?;
        let (origin, me) = (enemy.position + enemy.motion(), sight.me.latest()?);
        Some(self.volley.placed(Wave::new(
            enemy.tank,
            origin,
            sight.turn + 1,
            self.power(),
            enemy.position,
            me,
            sight.physics,
        )))
    }

    fn power(&self) -> f64 {
        self.latest_power.unwrap_or(USUAL_POWER)
    }
}
