//! A k-d tree that grows a point at a time.
//!
//! It is our own because battles need two unusual things of it: thousands of identical points
//! (a tank that sits still), and ties broken the same way everywhere (newest first).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A leaf is split when it reaches this size, or any higher power of two if it could not be before.
const BUCKET: usize = 32;

#[derive(Clone)]
pub enum KdTree<const N: usize> {
    Leaf(Vec<([f32; N], u32)>),
    Split { axis: usize, at: f32, halves: Box<[Self; 2]> },
}

/// The best so far, worst on top. The bits of a non-negative float sort as the float does.
type Shortlist = BinaryHeap<(u32, Reverse<u32>)>;

impl<const N: usize> Default for KdTree<N> {
    fn default() -> Self {
        Self::Leaf(Vec::new())
    }
}

impl<const N: usize> KdTree<N> {
    pub fn insert(&mut self, point: [f32; N], id: u32) {
        match self {
            Self::Split { axis, at, halves } => halves[usize::from(point[*axis] > *at)].insert(point, id),
            Self::Leaf(points) => {
                points.push((point, id));
                if points.len() >= BUCKET
                    && points.len().is_power_of_two()
                    && let Some((axis, at)) = widest_gap(points)
                {
                    let (upper, lower) = points.iter().partition(|(point, _)| point[axis] > at);
                    *self = Self::Split { axis, at, halves: Box::new([Self::Leaf(lower), Self::Leaf(upper)]) };
                }
            }
        }
    }

    /// The squared distances and ids of the `count` nearest points, in no order. Higher ids win ties.
    pub fn nearest(&self, query: &[f32; N], count: usize) -> Vec<(f32, u32)> {
        let mut shortlist = Shortlist::with_capacity(count);
        self.search(query, count, [0.0; N], &mut shortlist);
        shortlist.into_iter().map(|(bits, Reverse(id))| (f32::from_bits(bits), id)).collect()
    }

    /// `gaps` is how far the query is outside this subtree's region, along each axis.
    fn search(&self, query: &[f32; N], count: usize, mut gaps: [f32; N], shortlist: &mut Shortlist) {
        match self {
            Self::Leaf(points) => {
                for (point, id) in points.iter().rev() {
                    let candidate = (
                        squared_length(std::array::from_fn::<_, N, _>(|axis| point[axis] - query[axis])).to_bits(),
                        Reverse(*id),
                    );
                    if shortlist.len() < count {
                        shortlist.push(candidate);
                    } else if let Some(mut worst) = shortlist.peek_mut().filter(|worst| candidate < **worst) {
                        *worst = candidate;
                    }
                }
            }
            Self::Split { axis, at, halves } => {
                let near = usize::from(query[*axis] > *at);
                halves[near].search(query, count, gaps, shortlist);
                gaps[*axis] = query[*axis] - at;
                let least = squared_length(gaps).to_bits();
                if shortlist.len() < count || shortlist.peek().is_some_and(|&(worst, _)| least <= worst) {
                    halves[1 - near].search(query, count, gaps, shortlist);
                }
            }
        }
    }
}

fn squared_length<const N: usize>(offset: [f32; N]) -> f32 {
    offset.iter().fold(0.0, |sum, gap| sum + gap * gap)
}

/// The middle of the axis along which the points lie widest, unless they all but coincide.
fn widest_gap<const N: usize>(points: &[([f32; N], u32)]) -> Option<(usize, f32)> {
    let extent = |axis: usize| {
        points
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), (point, _)| (low.min(point[axis]), high.max(point[axis])))
    };
    let (axis, (low, high)) =
        (0..N).map(|axis| (axis, extent(axis))).max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
    (high - low > 1e-4).then_some((axis, low.midpoint(high)))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::dice::Stream;

    #[test]
    fn the_tree_finds_what_a_full_search_finds_even_among_duplicates() {
        let mut dice = Stream::Shuffle.of(1);
        let mut point =
            || [dice.random_range(0..4) as f32, dice.random_range(0..3) as f32, dice.random::<f32>().max(0.5)];
        let points: Vec<_> = (0..3000).map(|_| point()).collect();
        let mut tree = KdTree::default();
        points.iter().zip(0..).for_each(|(&point, id)| tree.insert(point, id));

        let by_rank = |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1));
        for query in (0..50).map(|_| point()) {
            let distance = |point: &[f32; 3]| squared_length([0, 1, 2].map(|axis| point[axis] - query[axis]));
            let mut all: Vec<_> = points.iter().map(distance).zip(0..).collect();
            all.sort_by(by_rank);
            let mut found = tree.nearest(&query, 40);
            found.sort_by(by_rank);
            assert_eq!(found, all[..40]);
        }
    }
}
