//! Belief against truth: a fold over frames that checks each bot's waves and the age of its scans.

use serde::Serialize;

use crate::bot::TankId;
use crate::frame::{Frame, Incident, LineUp};

/// A believed wave is a true one if their dates differ by no more than this.
const DATE_TOLERANCE: u32 = 2;
/// A true wave is missed if it has not been found after this long.
const GRACE_TURNS: u32 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct WaveCounts {
    /// True waves that the bot believed in.
    pub matched: u32,
    /// True waves that it did not.
    pub missed: u32,
    /// Waves that it believed in, but nobody fired.
    pub phantom: u32,
}

pub struct Audit {
    sides: Vec<usize>,
    /// By tank id.
    accounts: Vec<Account>,
}

/// A wave's shooter, and the turn on which its radius was zero.
type WaveKey = (TankId, u32);

#[derive(Clone, Default)]
struct Account {
    /// `None` until the bot reports waves.
    counts: Option<WaveCounts>,
    /// True enemy waves that it has yet to find.
    unfound: Vec<WaveKey>,
    /// What it believed on the turn before.
    believed: Vec<WaveKey>,
    /// By tank id, the turn on which its own radar last saw each.
    last_scans: Vec<u32>,
    age_sum: u64,
    age_samples: u64,
}

impl Audit {
    pub fn new(line_up: &LineUp) -> Self {
        let sides: Vec<_> = line_up.tanks.iter().map(|tank| tank.side).collect();
        Self { accounts: vec![Account::default(); sides.len()], sides }
    }

    /// Takes in a frame. It must be given every one, in order.
    pub fn add(&mut self, frame: &Frame) {
        let turn = frame.moment.turn;
        // A bullet that ends on the turn of its firing never has a wave to dodge.
        let fired = frame.incidents.iter().filter_map(|incident| match incident {
            Incident::Fired(shot) if frame.bullets.iter().any(|bullet| bullet.shot.id == shot.id) => {
                Some((shot.owner, turn - 1))
            }
            _ => None,
        });
        let fired: Vec<WaveKey> = fired.collect();

        for (id, (account, tank)) in self.accounts.iter_mut().zip(&frame.tanks).enumerate() {
            let is_enemy = |other: TankId| self.sides[other] != self.sides[id];
            if turn == 0 {
                account.last_scans = vec![0; self.sides.len()];
                account.believed.clear();
            }
            if tank.alive {
                tank.scanned.iter().for_each(|&other| account.last_scans[other] = turn);
                for other in (0..self.sides.len()).filter(|&other| is_enemy(other) && frame.tanks[other].alive) {
                    account.age_sum += u64::from(turn - account.last_scans[other]);
                    account.age_samples += 1;
                }
            }
            match &tank.insight.waves {
                Some(waves) => {
                    account.unfound.extend(fired.iter().filter(|(shooter, _)| is_enemy(*shooter)));
                    account.check(waves.iter().map(|wave| (wave.shooter, wave.fired)).collect());
                    account.give_up(|fired| fired + GRACE_TURNS < turn);
                }
                None => account.give_up(|_| true),
            }
        }
    }

    /// The counts for some tanks together, if any of them reports waves.
    pub fn waves(&self, tanks: impl IntoIterator<Item = TankId>) -> Option<WaveCounts> {
        tanks.into_iter().filter_map(|tank| self.accounts[tank].counts).reduce(|a, b| WaveCounts {
            matched: a.matched + b.matched,
            missed: a.missed + b.missed,
            phantom: a.phantom + b.phantom,
        })
    }

    /// The mean turns since these tanks' radars last saw each living enemy.
    pub fn scan_age(&self, tanks: impl IntoIterator<Item = TankId>) -> f64 {
        let accounts = tanks.into_iter().map(|tank| &self.accounts[tank]);
        let (sum, samples) =
            accounts.fold((0, 0), |(sum, samples), account| (sum + account.age_sum, samples + account.age_samples));
        sum as f64 / samples.max(1) as f64
    }
}

impl Account {
    fn check(&mut self, believed: Vec<WaveKey>) {
        let counts = self.counts.get_or_insert_default();
        for &(shooter, date) in believed.iter().filter(|wave| !self.believed.contains(wave)) {
            match self
                .unfound
                .iter()
                .position(|&(owner, fired)| owner == shooter && fired.abs_diff(date) <= DATE_TOLERANCE)
            {
                Some(index) => {
                    self.unfound.remove(index);
                    counts.matched += 1;
                }
                None => counts.phantom += 1,
            }
        }
        self.believed = believed;
    }

    fn give_up(&mut self, overdue: impl Fn(u32) -> bool) {
        let missed = self.unfound.extract_if(.., |&mut (_, fired)| overdue(fired)).count();
        if let Some(counts) = &mut self.counts {
            counts.missed += missed as u32;
        }
    }
}
