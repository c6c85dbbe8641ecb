//! What a shooter's other waves say about a new one. A surfer's next move depends on the waves that it is still dodging.

use std::collections::VecDeque;

use super::{TrackedScan, Wave};

/// More real waves than this are seldom in the air together.
const REMEMBERED: usize = 12;

/// A wave's place among the real waves between the same two tanks. GuessFactors are signed as on this wave.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaceInVolley {
    /// The turns between this wave and the nearest real one, which is 0 if it is real itself.
    pub from_shot: f32,
    /// The target's GuessFactor on the next real wave to reach it, and the turns until that does.
    pub riding: f32,
    pub riding_for: f32,
    /// The GuessFactor at which the latest real wave passed the target.
    pub previous: f32,
}

/// The latest real waves, oldest first, each with its target's clockwise GuessFactor once it has arrived.
#[derive(Default)]
pub struct Volley(VecDeque<(Wave, Option<f64>)>);

impl Volley {
    pub fn add(&mut self, real: Wave) {
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back((real, None));
    }

    /// Notes which waves have now reached a tank.
    pub fn follow(&mut self, target: &TrackedScan) {
        for (wave, arrival) in self.0.iter_mut().filter(|(_, arrival)| arrival.is_none()) {
            if wave.target.tank == target.tank && wave.reaches(target.position, target.turn) {
                *arrival = Some(clockwise(wave, target));
            }
        }
    }

    /// A new wave, with its place among these.
    pub fn placed(&self, mut wave: Wave) -> Wave {
        let (target, direction) = (wave.target, wave.fan.escape.direction());
        let riding = self.beside(&wave).find(|(_, arrival)| arrival.is_none()).map(|(riding, _)| riding);
        let previous = self.beside(&wave).rev().find_map(|(_, arrival)| *arrival);
        wave.place = PlaceInVolley {
            from_shot: 0.0,
            riding: riding.map_or(0.0, |riding| direction * clockwise(riding, &target)) as f32,
            riding_for: riding.unwrap_or(&wave).turns_to(target.position, target.turn) as f32,
            previous: (direction * previous.unwrap_or_default()) as f32,
        };
        wave
    }

    /// A wave that has arrived, by when the real waves on both sides of it are known.
    pub fn in_hindsight(&self, mut wave: Wave) -> Wave {
        let nearest = self.beside(&wave).map(|(real, _)| real.fired.abs_diff(wave.fired)).min();
        wave.place.from_shot = nearest.unwrap_or(u32::MAX) as f32;
        wave
    }

    fn beside(&self, wave: &Wave) -> impl DoubleEndedIterator<Item = &(Wave, Option<f64>)> + use<'_> {
        let tanks = (wave.shooter, wave.target.tank);
        self.0.iter().filter(move |(other, _)| (other.shooter, other.target.tank) == tanks)
    }
}

fn clockwise(wave: &Wave, target: &TrackedScan) -> f64 {
    wave.fan.guess_factor_at(target.position) * wave.fan.escape.direction()
}
