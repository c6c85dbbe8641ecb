//! A k-d tree that grows a point at a time.
//!
//! It is our own because battles need two unusual things of it: thousands of identical points
//! (a tank that sits still), and ties broken the same way everywhere (newest first).

use itertools::izip;
use multiversion::multiversion;

/// A leaf is split when it reaches this size, or any higher power of two if it could not be before.
const BUCKET: usize = 128;
/// A leaf keeps its points in blocks of this many, axis by axis, so that their distances can be computed with SIMD.
const LANES: usize = 16;

/// A k-d tree, for finding nearest neighbours. All of its points have the same number of axes.
#[derive(Clone)]
pub enum KdTree {
    Leaf(KdLeaf),
    Split { axis: usize, at: f32, halves: Box<[Self; 2]> },
}

/// A bucket of points at the bottom of a k-d tree.
#[derive(Clone, Default)]
pub struct KdLeaf {
    /// The points' coordinates. Each block of points has one row for each axis.
    rows: Vec<[f32; LANES]>,
    ids: Vec<u32>,
    /// The least and the greatest of the points' coordinates, on each axis.
    extent: Vec<[f32; 2]>,
}

/// The nearest points so far, and some since beaten. Dropping those in batches costs less than keeping a heap.
struct Shortlist {
    count: usize,
    ranks: Vec<u64>,
    /// No point with a higher rank than this can be among the nearest.
    bound: u64,
}

/// A sort key: nearer points first, and then newer ones. The bits of a non-negative float sort as the float does.
fn rank(squared_distance: f32, id: u32) -> u64 {
    u64::from(squared_distance.to_bits()) << 32 | u64::from(!id)
}

impl Default for KdTree {
    fn default() -> Self {
        Self::Leaf(KdLeaf::default())
    }
}

impl KdTree {
    pub fn insert(&mut self, point: &[f32], id: u32) {
        let mut node = self;
        let leaf = loop {
            match node {
                Self::Split { axis, at, halves } => node = &mut halves[usize::from(point[*axis] > *at)],
                Self::Leaf(leaf) => break leaf,
            }
        };
        leaf.push(point.iter().copied(), id);
        if leaf.ids.len() >= BUCKET
            && leaf.ids.len().is_power_of_two()
            && let Some(split) = leaf.split(point.len())
        {
            *node = split;
        }
    }

    /// Removes every point, but keeps the splits and the memory of the leaves that were well used.
    pub fn clear(&mut self) {
        let is_sparse = |half: &Self| matches!(half, Self::Leaf(leaf) if leaf.ids.len() < LANES);
        match self {
            Self::Leaf(KdLeaf { rows, ids, extent }) => {
                rows.clear();
                ids.clear();
                extent.clear();
            }
            Self::Split { halves, .. } => match halves.iter().position(is_sparse) {
                Some(sparse) => {
                    *self = std::mem::take(&mut halves[1 - sparse]);
                    self.clear();
                }
                None => halves.iter_mut().for_each(Self::clear),
            },
        }
    }

    /// The squared distances and ids of the `count` nearest points, in no order. Higher ids win ties.
    pub fn nearest(&self, query: &[f32], count: usize) -> Vec<(f32, u32)> {
        if count == 0 {
            return Vec::new();
        }
        let mut shortlist =
            Shortlist { count, ranks: Vec::with_capacity(2 * count.min(BUCKET) + LANES), bound: u64::MAX };
        self.search(query, &mut vec![0.0; query.len()], &mut shortlist);
        shortlist.prune();
        shortlist.ranks.into_iter().map(|rank| (f32::from_bits((rank >> 32) as u32), !(rank as u32))).collect()
    }

    /// `gaps` is how far the query is outside this subtree's region, along each axis.
    fn search(&self, query: &[f32], gaps: &mut [f32], shortlist: &mut Shortlist) {
        match self {
            Self::Leaf(leaf) if shortlist.admits(leaf.squared_gap(query)) => search_leaf(leaf, query, shortlist),
            Self::Leaf(_) => {}
            Self::Split { axis, at, halves } => {
                let near = usize::from(query[*axis] > *at);
                halves[near].search(query, gaps, shortlist);
                let gap = std::mem::replace(&mut gaps[*axis], query[*axis] - at);
                if shortlist.admits(squared_length(gaps)) {
                    halves[1 - near].search(query, gaps, shortlist);
                }
                gaps[*axis] = gap;
            }
        }
    }
}

impl KdLeaf {
    fn push(&mut self, point: impl ExactSizeIterator<Item = f32>, id: u32) {
        let (block, lane, axes) = (self.ids.len() / LANES, self.ids.len() % LANES, point.len());
        self.rows.resize((block + 1) * axes, [0.0; LANES]);
        self.extent.resize(axes, [f32::MAX, f32::MIN]);
        for (row, [least, most], value) in izip!(&mut self.rows[block * axes..], &mut self.extent, point) {
            (row[lane], *least, *most) = (value, least.min(value), most.max(value));
        }
        self.ids.push(id);
    }

    /// No point of the leaf is nearer to the query than this.
    fn squared_gap(&self, query: &[f32]) -> f32 {
        let gap = |(&[least, most], &wanted): (&[f32; 2], &f32)| (least - wanted).max(wanted - most).max(0.0);
        self.extent.iter().zip(query).map(gap).fold(0.0, |sum, gap| sum + gap * gap)
    }

    /// Splits the leaf in the middle of the axis along which its points spread widest, unless they all but coincide.
    fn split(&self, axes: usize) -> Option<KdTree> {
        let value = |index: usize, axis: usize| self.rows[index / LANES * axes + axis][index % LANES];
        let widest = self.extent.iter().enumerate().max_by(|(_, a), (_, b)| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let (axis, &[low, high]) = widest.filter(|(_, [low, high])| high - low > 1e-4)?;
        let (at, mut halves) = (low.midpoint(high), [Self::default(), Self::default()]);
        for (index, &id) in self.ids.iter().enumerate() {
            halves[usize::from(value(index, axis) > at)].push((0..axes).map(|axis| value(index, axis)), id);
        }
        Some(KdTree::Split { axis, at, halves: Box::new(halves.map(KdTree::Leaf)) })
    }
}

/// Searches the newest points first, since those win ties among identical points.
///
/// Each lane does the same sums in the same order, so wider vector instructions give the same bits.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn search_leaf(leaf: &KdLeaf, query: &[f32], shortlist: &mut Shortlist) {
    for (block, ids) in leaf.ids.chunks(LANES).enumerate().rev() {
        let mut sums = [0.0_f32; LANES];
        for (row, wanted) in leaf.rows[block * query.len()..].iter().zip(query) {
            for lane in 0..LANES {
                sums[lane] += (row[lane] - wanted) * (row[lane] - wanted);
            }
        }
        let (furthest, mut near_lanes) = ((shortlist.bound >> 32) as u32, 0_u32);
        for (lane, sum) in sums.iter().enumerate() {
            near_lanes |= u32::from(sum.to_bits() <= furthest) << lane;
        }
        near_lanes &= (1 << ids.len()) - 1;
        while near_lanes != 0 {
            let lane = near_lanes.trailing_zeros() as usize;
            near_lanes &= near_lanes - 1;
            shortlist.ranks.extend(Some(rank(sums[lane], ids[lane])).filter(|&rank| rank < shortlist.bound));
        }
        if shortlist.ranks.len() / 2 >= shortlist.count {
            shortlist.prune();
        }
    }
}

impl Shortlist {
    fn admits(&self, squared_distance: f32) -> bool {
        rank(squared_distance, u32::MAX) <= self.bound
    }

    fn prune(&mut self) {
        if self.ranks.len() >= self.count {
            self.bound = *self.ranks.select_nth_unstable(self.count - 1).1;
            self.ranks.truncate(self.count);
        }
    }
}

fn squared_length(offset: &[f32]) -> f32 {
    offset.iter().fold(0.0, |sum, gap| sum + gap * gap)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::RngStreamId;

    #[test]
    fn the_tree_finds_what_a_full_search_finds_even_among_duplicates() {
        let mut rng = RngStreamId::Shuffle.of(1);
        let mut point = || [rng.random_range(0..4) as f32, rng.random_range(0..3) as f32, rng.random::<f32>().max(0.5)];
        let points: Vec<_> = (0..3000).map(|_| point()).collect();
        let mut tree = KdTree::default();
        // What it held before it was cleared leaves splits behind, and nothing else.
        (0..3000).for_each(|id| tree.insert(&point().map(|value| 2.0 - value), id));
        tree.clear();
        points.iter().zip(0..).for_each(|(point, id)| tree.insert(point, id));

        let by_rank = |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1));
        for query in (0..50).map(|_| point()) {
            let distance = |point: &[f32; 3]| squared_length(&[0, 1, 2].map(|axis| point[axis] - query[axis]));
            let mut all: Vec<_> = points.iter().map(distance).zip(0..).collect();
            all.sort_by(by_rank);
            let mut found = tree.nearest(&query, 40);
            found.sort_by(by_rank);
            assert_eq!(found, all[..40]);
        }
    }
}
