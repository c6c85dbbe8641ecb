//! A k-d tree that grows a point at a time.
//!
//! It is our own because battles need two unusual things of it: thousands of identical points
//! (a tank that sits still), and ties broken the same way everywhere (newest first).

/// A leaf is split when it reaches this size, or any higher power of two if it could not be before.
const BUCKET: usize = 64;
/// A leaf keeps its points in blocks of this many, axis by axis, so that their distances are found side by side.
const LANES: usize = 8;

#[derive(Clone)]
pub enum KdTree<const N: usize> {
    Leaf(Leaf<N>),
    Split { axis: usize, at: f32, halves: Box<[Self; 2]> },
}

#[derive(Clone, Default)]
pub struct Leaf<const N: usize> {
    blocks: Vec<[[f32; LANES]; N]>,
    ids: Vec<u32>,
}

/// The best so far, and some that were. Weeding them out in batches costs less than keeping a heap.
struct Shortlist {
    count: usize,
    ranks: Vec<u64>,
    /// Nothing of a higher rank can be among the best.
    bound: u64,
}

/// Nearer first, and then newer. The bits of a non-negative float sort as the float does.
fn rank(squared_distance: f32, id: u32) -> u64 {
    u64::from(squared_distance.to_bits()) << 32 | u64::from(!id)
}

impl<const N: usize> Default for KdTree<N> {
    fn default() -> Self {
        Self::Leaf(Leaf::default())
    }
}

impl<const N: usize> KdTree<N> {
    pub fn insert(&mut self, point: [f32; N], id: u32) {
        match self {
            Self::Split { axis, at, halves } => halves[usize::from(point[*axis] > *at)].insert(point, id),
            Self::Leaf(leaf) => {
                leaf.push(point, id);
                if leaf.ids.len() >= BUCKET
                    && leaf.ids.len().is_power_of_two()
                    && let Some((axis, at)) = leaf.widest_gap()
                {
                    let mut halves = [Leaf::default(), Leaf::default()];
                    leaf.points().for_each(|(point, id)| halves[usize::from(point[axis] > at)].push(point, id));
                    *self = Self::Split { axis, at, halves: Box::new(halves.map(Self::Leaf)) };
                }
            }
        }
    }

    /// The squared distances and ids of the `count` nearest points, in no order. Higher ids win ties.
    pub fn nearest(&self, query: &[f32; N], count: usize) -> Vec<(f32, u32)> {
        if count == 0 {
            return Vec::new();
        }
        let mut shortlist = Shortlist { count, ranks: Vec::new(), bound: u64::MAX };
        self.search(query, [0.0; N], &mut shortlist);
        shortlist.weed();
        shortlist.ranks.into_iter().map(|rank| (f32::from_bits((rank >> 32) as u32), !(rank as u32))).collect()
    }

    /// `gaps` is how far the query is outside this subtree's region, along each axis.
    fn search(&self, query: &[f32; N], mut gaps: [f32; N], shortlist: &mut Shortlist) {
        match self {
            Self::Leaf(leaf) => leaf.search(query, shortlist),
            Self::Split { axis, at, halves } => {
                let near = usize::from(query[*axis] > *at);
                halves[near].search(query, gaps, shortlist);
                gaps[*axis] = query[*axis] - at;
                if rank(squared_length(gaps), u32::MAX) <= shortlist.bound {
                    halves[1 - near].search(query, gaps, shortlist);
                }
            }
        }
    }
}

impl<const N: usize> Leaf<N> {
    fn push(&mut self, point: [f32; N], id: u32) {
        let (block, lane) = (self.ids.len() / LANES, self.ids.len() % LANES);
        self.blocks.resize(block + 1, [[0.0; LANES]; N]);
        self.blocks[block].iter_mut().zip(point).for_each(|(lanes, value)| lanes[lane] = value);
        self.ids.push(id);
    }

    fn points(&self) -> impl Iterator<Item = ([f32; N], u32)> {
        let point = |index: usize| self.blocks[index / LANES].map(|lanes| lanes[index % LANES]);
        self.ids.iter().enumerate().map(move |(index, &id)| (point(index), id))
    }

    /// Newest first, which among identical points finds the winners at once.
    fn search(&self, query: &[f32; N], shortlist: &mut Shortlist) {
        for (block, ids) in self.blocks.iter().zip(self.ids.chunks(LANES)).rev() {
            let mut sums = [0.0; LANES];
            for (lanes, wanted) in block.iter().zip(query) {
                sums = std::array::from_fn(|lane| sums[lane] + (lanes[lane] - wanted) * (lanes[lane] - wanted));
            }
            let ranks = sums.into_iter().zip(ids).map(|(sum, &id)| rank(sum, id));
            shortlist.ranks.extend(ranks.filter(|&rank| rank < shortlist.bound));
            if shortlist.ranks.len() / 2 >= shortlist.count {
                shortlist.weed();
            }
        }
    }

    /// The middle of the axis along which the points lie widest, unless they all but coincide.
    fn widest_gap(&self) -> Option<(usize, f32)> {
        let mut extents = [(f32::MAX, f32::MIN); N];
        for (point, _) in self.points() {
            extents = std::array::from_fn(|axis| (extents[axis].0.min(point[axis]), extents[axis].1.max(point[axis])));
        }
        let widest = extents.into_iter().enumerate().max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        widest.filter(|(_, (low, high))| high - low > 1e-4).map(|(axis, (low, high))| (axis, low.midpoint(high)))
    }
}

impl Shortlist {
    fn weed(&mut self) {
        if self.ranks.len() >= self.count {
            self.bound = *self.ranks.select_nth_unstable(self.count - 1).1;
            self.ranks.truncate(self.count);
        }
    }
}

fn squared_length<const N: usize>(offset: [f32; N]) -> f32 {
    offset.iter().fold(0.0, |sum, gap| sum + gap * gap)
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
