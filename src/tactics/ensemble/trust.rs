//! Learns the weights of an ensemble's members, by an online Newton method.

use crate::tactics::learning::Histogram;

/// How far an ensemble trusts each of its members against one enemy.
#[derive(Clone, Default)]
pub struct EnsembleMemberWeights {
    /// How far each member's weight has moved from its initial value.
    earned: Vec<f64>,
    /// The covariance matrix of the errors in those weights, row by row.
    doubt: Vec<Vec<f64>>,
    /// The standard deviation that `doubt` began with.
    spread: Option<f64>,
}

impl EnsembleMemberWeights {
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.earned.iter().copied()
    }

    /// Moves the weights towards those under which a wave's outcome was likeliest.
    ///
    /// The true weights are assumed to start within about `spread` of the initial ones, and to move by `drift` a wave.
    pub fn learn(&mut self, opinions: &[Histogram], chances: &Histogram, fit: &Histogram, spread: f64, drift: f64) {
        let members = opinions.len();
        self.earned.resize(members, 0.0);
        if self.spread.replace(spread) != Some(spread) {
            let row = |row| (0..members).map(|column| if row == column { spread * spread } else { 0.0 }).collect();
            self.doubt = (0..members).map(row).collect();
        }

        let Some(surprise) = surprise(chances, fit) else { return };
        let slope: Vec<_> = opinions.iter().map(|opinion| opinion.dot(&surprise)).collect();

        let step: Vec<_> = self.doubt.iter().map(|row| dot(row, &slope)).collect();
        let gain = 1.0 / (1.0 + dot(&slope, &step));
        for (member, row) in self.doubt.iter_mut().enumerate() {
            self.earned[member] += gain * step[member];
            row.iter_mut().zip(&step).for_each(|(doubt, other)| *doubt -= gain * step[member] * other);
            row[member] += drift * drift;
        }
    }
}

/// How an outcome changes each bin's chance. That is also the slope of its log-likelihood against each bin's logarithm.
pub fn surprise(chances: &Histogram, fit: &Histogram) -> Option<Histogram> {
    let in_hindsight = Some(chances.times(fit)).filter(|chances| chances.0.iter().any(|&chance| chance != 0.0))?;
    let mut surprise = in_hindsight.normalised();
    surprise.add_scaled(chances, -1.0);
    Some(surprise)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
