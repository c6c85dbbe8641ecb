//! A curve over GuessFactors, in evenly spaced bins.

use bevy::math::FloatExt;
use multiversion::multiversion;

use crate::bot::debug_info::{BulletShadow, GuessFactorRange};

/// Weights by GuessFactor. The first bin is centred on -1 and the last on +1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram(pub Vec<f32>);

impl Histogram {
    /// `bins` must be at least 2.
    pub fn new(bins: u32) -> Self {
        Self(vec![0.0; bins as usize])
    }

    /// The distance from one bin's centre to the next, in GuessFactors.
    fn spacing(&self) -> f64 {
        2.0 / (self.0.len() - 1) as f64
    }

    /// A GuessFactor as a fractional bin number.
    fn place(&self, guess_factor: f64) -> f64 {
        (guess_factor + 1.0) / self.spacing()
    }

    /// Shares `weight` between the two bins on either side of a GuessFactor.
    pub fn add(&mut self, guess_factor: f64, weight: f64) {
        let place = self.place(guess_factor.clamp(-1.0, 1.0));
        let lower = (place as usize).min(self.0.len() - 2);
        let upper_share = place - lower as f64;
        self.0[lower] += (weight * (1.0 - upper_share)) as f32;
        self.0[lower + 1] += (weight * upper_share) as f32;
    }

    /// Adds `height` to each bin within `reach` of a GuessFactor, which may be off the curve.
    pub fn add_around(&mut self, centre: f64, reach: f64, height: impl Fn(f64) -> f64) {
        let ([first, end], spacing) =
            ([-reach, reach].map(|off| self.place(centre + off).ceil() as usize), self.spacing());
        for (bin, sum) in self.0.iter_mut().enumerate().take(end).skip(first) {
            *sum += height(bin as f64 * spacing - 1.0) as f32;
        }
    }

    /// [Adds](Self::add) each GuessFactor's weight, of 1 at most. The sums are whole numbers, so the order cannot matter.
    pub fn of_marks(bins: u32, marks: impl Iterator<Item = (f64, f64)>) -> Self {
        const UNIT: f64 = (1_u64 << 48) as f64;
        let (mut sums, last) = (vec![0_i64; bins as usize], bins as i32 - 1);
        for (guess_factor, weight) in marks {
            let place = (guess_factor.clamp(-1.0, 1.0) + 1.0) * (f64::from(last) / 2.0);
            let lower = (place as i32).min(last - 1);
            let upper_part = weight * UNIT * (place - f64::from(lower));
            sums[lower as usize] += (weight * UNIT - upper_part) as i64;
            sums[lower as usize + 1] += upper_part as i64;
        }
        Self(sums.into_iter().map(|sum| sum as f32 / UNIT as f32).collect())
    }

    /// A weight of 1 at one GuessFactor.
    pub fn point(bins: u32, guess_factor: f64) -> Self {
        let mut point = Self::new(bins);
        point.add(guess_factor, 1.0);
        point
    }

    /// The fraction of each bin that a span covers.
    pub fn covered(bins: u32, span: GuessFactorRange) -> Self {
        Self::unshaded(bins, [BulletShadow { span, safety: 1.0 }]).map(|open| 1.0 - open)
    }

    /// A curve with this height at each bin's GuessFactor.
    pub fn from_fn(bins: u32, height: impl Fn(f64) -> f64) -> Self {
        Self((0..bins).map(|bin| height(2.0 * f64::from(bin) / f64::from(bins - 1) - 1.0) as f32).collect())
    }

    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }

    /// The height at a GuessFactor, between bins if need be.
    pub fn at(&self, guess_factor: f64) -> f64 {
        let place = self.place(guess_factor.clamp(-1.0, 1.0));
        let lower = (place as usize).min(self.0.len() - 2);
        f64::from(self.0[lower]).lerp(self.0[lower + 1].into(), place - lower as f64)
    }

    /// The fraction of each bin that these shadows leave uncovered.
    ///
    /// Shadows add up: two half shadows that overlap come from the two orders in which the bullets can move.
    pub fn unshaded(bins: u32, shadows: impl IntoIterator<Item = BulletShadow>) -> Self {
        let mut open = Self(vec![1.0; bins as usize]);
        for BulletShadow { span, safety } in shadows {
            let (low, high) = (open.place(span.low) + 0.5, open.place(span.high) + 0.5);
            for (bin, part) in open.0.iter_mut().enumerate().take(high.ceil() as usize).skip(low as usize) {
                *part -= (safety * (high.min(bin as f64 + 1.0) - low.max(bin as f64))) as f32;
            }
        }
        open.map(|part| part.max(0.0))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(height, factor)| height * factor).collect())
    }

    /// The curve that is `part` of the way from this one to another.
    pub fn mixed(&self, other: &Self, part: f64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(from, to)| from + (to - from) * part as f32).collect())
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    }

    /// The slope against each bin of the logarithm of this curve's share at a GuessFactor. All 0 if it has none there.
    pub fn pull_towards(&self, guess_factor: f64) -> Self {
        let (height, total) = (self.at(guess_factor) as f32, self.0.iter().sum::<f32>());
        let point = Self::point(self.0.len() as u32, guess_factor);
        point.map(|part| if height > 0.0 { part / height - total.recip() } else { 0.0 })
    }

    pub fn add_scaled(&mut self, other: &Self, factor: f64) {
        self.0.iter_mut().zip(&other.0).for_each(|(bin, other)| *bin += other * factor as f32);
    }

    pub fn scale(&mut self, factor: f64) {
        for bin in &mut self.0 {
            let scaled = *bin * factor as f32;
            // Left to decay, old weights would become subnormal numbers, which are very slow.
            *bin = if scaled.abs() < 1e-12 { 0.0 } else { scaled };
        }
    }

    /// Scaled so that the bins add up to 1, unless they are empty.
    pub fn normalised(mut self) -> Self {
        let total: f32 = self.0.iter().sum();
        if total > 0.0 {
            self.scale(f64::from(total.recip()));
        }
        self
    }

    /// Spreads each bin with a long tail, so that further from danger is always safer. It falls to half at `width`.
    pub fn spread(&self, width: f64) -> Self {
        self.convolved(width, |x| 1.0 / (1.0 + x * x))
    }

    /// Spreads each bin as a bump that ends `2 × width` away, for finding the densest spot.
    pub fn blurred(&self, width: f64) -> Self {
        self.convolved(width, |x| {
            let fall = (1.0 - x * x / 4.0).max(0.0);
            fall * fall
        })
    }

    fn convolved(&self, width: f64, kernel: impl Fn(f64) -> f64) -> Self {
        let bins = self.0.len();
        let stride = self.spacing() / width.max(1e-6);
        let half = (0..bins as i32).map(|apart| kernel(f64::from(apart) * stride) as f32);
        let half: Vec<_> = half.take_while(|&weight| weight != 0.0).collect();
        let weights: Vec<_> = half.iter().rev().chain(&half[1..]).copied().collect();
        Self(convolve(&self.0, &weights))
    }

    /// The GuessFactor of the highest point, between bins if need be; 0 if no bin is above zero.
    pub fn peak(&self) -> f64 {
        let highest = self.0.iter().enumerate().filter(|&(_, &height)| height > 0.0).max_by(|a, b| a.1.total_cmp(b.1));
        let Some((bin, &top)) = highest else { return 0.0 };
        // The vertex of the parabola through the top bin and its neighbours.
        let lean = match (bin.checked_sub(1).map(|left| self.0[left]), self.0.get(bin + 1)) {
            (Some(left), Some(&right)) if left + right < 2.0 * top => {
                (right - left) / (4.0 * top - 2.0 * (left + right))
            }
            _ => 0.0,
        };
        (bin as f64 + f64::from(lean)) * self.spacing() - 1.0
    }

    /// The total weight within a span. The first and last bins extend outwards without limit.
    pub fn weight_in(&self, span: GuessFactorRange) -> f64 {
        let last = self.0.len() as i32 - 1;
        let [low, high] = [span.low, span.high].map(|end| (end + 1.0) * (f64::from(last) / 2.0) + 0.5);
        let [first, end] = [low, high].map(|place| (place as i32).clamp(0, last));
        let height = |bin: i32| f64::from(self.0[bin as usize]);
        let whole: f64 = (first..end).map(height).sum();
        whole - height(first) * (low - f64::from(first)) + height(end) * (high - f64::from(end))
    }
}

/// `weights` is centred on its middle item. Wider vector instructions give the same bits, since no sum is reordered.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn convolve(heights: &[f32], weights: &[f32]) -> Vec<f32> {
    const LANES: usize = 16;
    let reach = weights.len() / 2;
    // Zeros at either end let every block of results read whole blocks of heights.
    let mut padded = vec![0.0; heights.len() + weights.len() + LANES];
    padded[reach..][..heights.len()].copy_from_slice(heights);
    let mut result = Vec::with_capacity(heights.len() + LANES);
    for first in (0..heights.len()).step_by(LANES) {
        let (mut sums, taps) =
            ([0.0_f32; LANES], reach.saturating_sub(first + LANES)..weights.len().min(reach + heights.len() - first));
        for (weight, sources) in weights[taps.clone()].iter().zip(padded[first + taps.start..].array_windows::<LANES>())
        {
            for lane in 0..LANES {
                sums[lane] += sources[lane] * weight;
            }
        }
        result.extend(sums);
    }
    result.truncate(heights.len());
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_is_found_between_bins() {
        let mut histogram = Histogram::new(31);
        histogram.add(0.43, 1.0);
        assert!((histogram.blurred(0.15).peak() - 0.43).abs() < 0.005);
    }

    #[test]
    fn shadows_that_meet_within_a_bin_leave_no_gap() {
        let shadows = [(-0.5, 0.1), (0.1, 0.75)]
            .map(|(low, high)| BulletShadow { span: GuessFactorRange { low, high }, safety: 1.0 });
        assert!(
            Histogram::unshaded(3, shadows)
                .0
                .iter()
                .zip([1.0, 0.0, 0.75])
                .all(|(open, right)| (open - right).abs() < 1e-6)
        );
    }

    #[test]
    fn a_span_takes_the_part_of_each_bin_that_it_covers() {
        let histogram = Histogram(vec![1.0, 2.0, 4.0]);
        assert_eq!(histogram.weight_in(GuessFactorRange::between(-0.75, 0.0)), 0.25 + 1.0);
        assert_eq!(histogram.weight_in(GuessFactorRange::between(2.0, 2.5)), 2.0);
        assert_eq!(histogram.weight_in(GuessFactorRange::between(-3.0, -2.5)), 0.5);
    }
}
