//! Detects an enemy's shots from its energy drops, after subtracting every other known cause.

use super::{TrackedScan, TurnView};
use crate::bot::{Event, TankId};
use crate::rules::{
    INACTIVITY_DRAIN, MAX_POWER, MAX_VELOCITY, MIN_POWER, Physics, RAM_DAMAGE, START_GUN_HEAT, bullet_damage,
    bullet_refund, gun_heat, wall_damage,
};

/// Energy figures that differ by less than this differ by rounding.
pub const ROUNDING: f64 = 1e-7;

/// Tells which drops in an enemy's energy were shots.
#[derive(Default)]
pub struct ShotDetector {
    /// The known changes in each tank's energy, by tank id.
    accounts: Vec<EnergyAccount>,
    /// Whether the inactivity drain is on, which the bot can tell from its own energy.
    draining: bool,
}

#[derive(Clone)]
struct EnergyAccount {
    /// The tank's known gains of energy, less its known losses, since it was last scanned.
    explained: f64,
    /// Known changes from this turn that a scan cannot show until the next, as in Tank Royale.
    unseen: f64,
    /// The first turn on which its gun can be cool.
    ready_on: u32,
}

impl EnergyAccount {
    fn book(&mut self, gain: f64, late: bool) {
        *(if late { &mut self.unseen } else { &mut self.explained }) += gain;
    }
}

impl ShotDetector {
    pub fn new(tanks: usize, physics: &Physics) -> Self {
        let account =
            EnergyAccount { explained: 0.0, unseen: 0.0, ready_on: 1 + physics.turns_to_cool(START_GUN_HEAT) };
        Self { accounts: vec![account; tanks], draining: false }
    }

    /// Records the changes in energy from this turn's hits, refunds, rams and inactivity drain.
    pub fn record_energy_changes(&mut self, sight: &TurnView) {
        let (mut own, mut hit_wall, late) = (0.0, false, sight.physics.scans_before_hits());
        self.accounts.iter_mut().for_each(|account| account.explained += std::mem::take(&mut account.unseen));
        for event in sight.events {
            match *event {
                Event::Fired(bullet) => own -= bullet.power,
                Event::BulletHit { bullet, victim, .. } => {
                    self.accounts[victim].book(-bullet_damage(bullet.power), late);
                    own += bullet_refund(bullet.power);
                }
                Event::HitByBullet { bullet, .. } => {
                    self.accounts[bullet.owner].book(bullet_refund(bullet.power), late);
                    own -= bullet_damage(bullet.power);
                }
                Event::HitTank { other, .. } => {
                    self.accounts[other].explained -= RAM_DAMAGE;
                    own -= RAM_DAMAGE;
                }
                Event::HitWall { .. } => hit_wall = true,
                _ => {}
            }
        }
        if let Some((before, now)) = sight.me.last_two().filter(|(_, now)| !hit_wall && now.energy > 0.0) {
            self.draining = (before.energy + own - now.energy - INACTIVITY_DRAIN).abs() < ROUNDING;
        }
        if self.draining {
            self.accounts.iter_mut().for_each(|account| account.book(-INACTIVITY_DRAIN, late));
        }
    }

    /// Returns the known change in a tank's energy since its previous scan, and resets that to zero.
    pub fn take_explained_change(&mut self, now: &TrackedScan) -> f64 {
        std::mem::take(&mut self.accounts[now.tank].explained)
    }

    /// The first turn on which a tank's next shot could show in a scan.
    pub fn ready_on(&self, tank: TankId) -> u32 {
        self.accounts[tank].ready_on
    }

    /// The power of the shot that an enemy fired between two scans, if it fired one.
    pub fn detect(
        &mut self,
        before: &TrackedScan,
        now: &TrackedScan,
        explained: f64,
        physics: &Physics,
    ) -> Option<f64> {
        // A Tank Royale shot can cost more than full power, but with a third tank about, such a drop is likelier a hit.
        let most = if physics.charges_whole_request() && self.accounts.len() == 2 { f64::INFINITY } else { MAX_POWER };
        let mut drop = before.energy + explained - now.energy;
        let crashed = hit_wall(before, now, physics);
        // In a duel nothing else explains such a drop, so it counts even from a hot gun, which a what-if can fire.
        let is_clear = self.accounts.len() == 2 && now.turn == before.turn + 1 && !crashed && drop > 2.0 * MIN_POWER;
        let account = &mut self.accounts[now.tank];
        if (now.turn < account.ready_on && !is_clear) || before.energy == 0.0 {
            return None;
        }
        if crashed {
            // The enemy's speed when it hit the wall was never seen. It was most likely still speeding up.
            let speed = before.velocity.abs();
            let damages = [(speed + 1.0).min(MAX_VELOCITY), speed, (speed - 2.0).max(0.0)].map(wall_damage);
            if damages.iter().any(|damage| (drop - damage).abs() < ROUNDING) {
                return None;
            }
            drop -= damages[0];
        }
        // A tank's last shot takes whatever energy is left, however little, but so does the inactivity drain.
        let least = if now.energy == 0.0 && !self.draining { ROUNDING } else { MIN_POWER - ROUNDING };
        if !(least..=most + ROUNDING).contains(&drop) {
            return None;
        }
        let power = drop.min(MAX_POWER);
        let surely = if crashed { MIN_POWER } else { power };
        account.ready_on = before.turn + 1 + physics.turns_to_cool(gun_heat(surely));
        Some(power)
    }
}

fn hit_wall(before: &TrackedScan, now: &TrackedScan, physics: &Physics) -> bool {
    let inside = physics.field.drivable();
    let at_wall = (now.position - inside.min).min(inside.max - now.position).min_element() < ROUNDING;
    at_wall && now.velocity == 0.0 && before.velocity != 0.0
}
