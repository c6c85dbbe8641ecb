//! The plan for a round against one enemy: which exchange of fire is best at each pair of energies.

use super::attrition::Attrition;
use super::guns::Guns;
use super::habits::PowerHabits;
use super::outlook::{Outlook, Prospect, ROWS};
use crate::bot::TankId;
use crate::rules::{MIN_POWER, START_ENERGY};
use crate::tactics::knowledge::Knowledge;

/// Holding fire, the least power, and nearly the strongest for each number of turns of cooling at the usual rate.
pub const CHOICES: [Option<f64>; 9] =
    [None, Some(0.1), Some(0.25), Some(0.45), Some(0.95), Some(1.45), Some(1.95), Some(2.45), Some(2.95)];
/// The table is worked out a little at a time, so that no turn is slow.
const ROWS_A_TURN: usize = 2;
/// It is worked out afresh after this many turns, with what has been learned since.
const PLAN_AGE: usize = 400;
/// In a melee's last duel, the enemy is one of many, so its points count for little.
const MELEE_SHARE: f64 = 0.15;

/// The outlook against one enemy, and what it was worked out from.
#[derive(Clone)]
pub struct RoundPlan {
    pub enemy: TankId,
    outlook: Outlook,
    /// The turns of work since it was renewed.
    age: usize,
    terms: Terms,
}

/// The rule's parameters that shape a plan.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Temper {
    pub optimism: f64,
    pub luck: f64,
    pub hold_below: f64,
}

/// What is taken as given while the outlook is worked out.
#[derive(Clone, Default)]
struct Terms {
    /// The bot's expected share of the score. The higher it is, the more each of the enemy's points lowers it.
    share: f64,
    temper: Temper,
    /// For each cell of the enemy's habits, its power, and the exchange for each of the [`CHOICES`].
    cells: Vec<(f64, [Attrition; CHOICES.len()])>,
}

impl Terms {
    fn worth(&self, prospect: Prospect) -> f64 {
        prospect.x * (1.0 - self.share) - prospect.y * self.share
    }

    fn best(&self, outlook: &Outlook, energies: [f64; 2]) -> Prospect {
        let is_open = |power: Option<f64>| match power {
            Some(power) => power < energies[0],
            None => energies[0] < self.temper.hold_below || energies[0] <= MIN_POWER,
        };
        let (_, exchanges) = &self.cells[PowerHabits::cell_of(energies)];
        let open = CHOICES.into_iter().zip(exchanges).filter(|&(power, _)| is_open(power));
        let prospects = open.map(|(_, exchange)| outlook.after(exchange, energies, self.temper.luck));
        prospects.max_by(|&a, &b| self.worth(a).total_cmp(&self.worth(b))).unwrap_or_default()
    }
}

impl RoundPlan {
    pub fn new(enemy: TankId) -> Self {
        Self { enemy, outlook: Outlook::default(), age: PLAN_AGE, terms: Terms { share: 0.6, ..Terms::default() } }
    }

    pub fn is_ready(&self) -> bool {
        self.outlook.is_whole()
    }

    /// Does one turn's work on the outlook. While a new one is worked out, the old one serves.
    pub fn work_on(&mut self, guns: &Guns, temper: Temper, know: &Knowledge) {
        if self.age >= PLAN_AGE || self.terms.temper != temper {
            self.renew(guns, temper, know);
        }
        for row in (self.age * ROWS_A_TURN..ROWS).take(ROWS_A_TURN) {
            self.outlook.solve_row(row, |outlook, energies| self.terms.best(outlook, energies));
        }
        self.age += 1;
    }

    fn renew(&mut self, guns: &Guns, temper: Temper, know: &Knowledge) {
        let share = if know.is_melee() {
            MELEE_SHARE
        } else if self.is_ready() {
            let round = self.outlook.at([START_ENERGY; 2]);
            self.terms.share.midpoint((round.x / (round.x + round.y)).clamp(0.3, 0.95))
        } else {
            self.terms.share
        };
        let cells = guns.enemy_habits().everywhere().map(|power| (power, guns.exchanges(CHOICES, power))).collect();
        (self.terms, self.age) = (Terms { share, temper, cells }, 0);
    }

    pub fn enemy_power(&self, energies: [f64; 2]) -> f64 {
        self.terms.cells[PowerHabits::cell_of(energies)].0.min(energies[1])
    }

    pub fn prospect(&self, energies: [f64; 2]) -> Prospect {
        self.terms.best(&self.outlook, energies)
    }

    /// What an exchange gains in each turn that it lasts, beside going on as planned for that `prospect`.
    pub fn gain(&self, exchange: &Attrition, energies: [f64; 2], prospect: Prospect) -> f64 {
        self.terms.worth(self.outlook.after(exchange, energies, self.terms.temper.luck) - prospect)
            / Outlook::turns(exchange, energies)
    }
}
