//! The nearest-neighbour search that the built-in parts use, for a script's own points.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Error, Lua, Result, Table, UserData, UserDataMethods};

use crate::hosts::luau::sandbox::WorkBudget;
use crate::tactics::KdTree;

const MAX_AXES: usize = 16;
/// The most points in all of a script's trees together. The trees do not count towards its memory limit.
const MAX_POINTS: u32 = 500_000;
/// Squares of larger coordinates would overflow.
const MAX_COORDINATE: f64 = 1e15;

struct Tree {
    points: KdTree,
    size: u32,
    /// The number of coordinates in each point, which the first point decides.
    axes: Option<usize>,
    all_sizes: Rc<Cell<u32>>,
    budget: Rc<WorkBudget>,
}

pub fn install(lua: &Lua, native: &Table, budget: &Rc<WorkBudget>) -> Result<()> {
    let (all_sizes, budget) = (Rc::<Cell<u32>>::default(), budget.clone());
    let tree = move |_: &Lua, ()| {
        Ok(Tree {
            points: KdTree::default(),
            size: 0,
            axes: None,
            all_sizes: all_sizes.clone(),
            budget: budget.clone(),
        })
    };
    native.set("tree", lua.create_function(tree)?)
}

impl Tree {
    fn point(&self, list: &Table) -> Result<Vec<f32>> {
        let axes = list.raw_len();
        if !(1..=MAX_AXES).contains(&axes) {
            return Err(Error::runtime(format!("a point is a list of 1 to {MAX_AXES} numbers, not {axes}")));
        }
        if let Some(earlier) = self.axes.filter(|&earlier| earlier != axes) {
            return Err(Error::runtime(format!("the earlier points are of length {earlier}, and this one of {axes}")));
        }
        let mut point = vec![0.0; axes];
        for (axis, slot) in (1..=axes).zip(&mut point) {
            let coordinate: f64 = list.raw_get(axis)?;
            if !(0.0..=MAX_COORDINATE).contains(&coordinate.abs()) {
                return Err(Error::runtime(format!("number {axis} of this point is {coordinate:?}")));
            }
            *slot = coordinate as f32;
        }
        Ok(point)
    }
}

impl UserData for Tree {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        // Returns the point's number, from 1.
        methods.add_method_mut("add", |lua, tree, list: Table| {
            let point = tree.point(&list)?;
            if tree.all_sizes.get() == MAX_POINTS {
                // Trees that the script has let go of count until they are collected.
                lua.gc_collect()?;
            }
            if tree.all_sizes.get() == MAX_POINTS {
                return Err(Error::runtime(format!("a script's neighbours can hold {MAX_POINTS} points in all")));
            }
            tree.all_sizes.update(|all| all + 1);
            (tree.size, tree.axes) = (tree.size + 1, Some(list.raw_len()));
            tree.points.insert(&point, tree.size);
            Ok(tree.size)
        });
        // Returns the points' numbers and their distances, nearest first, and newest first among equals.
        methods.add_method("nearest", |_, tree, (list, count): (Table, u32)| {
            let count = count.min(tree.size);
            tree.budget.spend(count)?;
            let mut found = tree.points.nearest(&tree.point(&list)?, count as usize);
            found.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            Ok(found.into_iter().map(|(square, number)| (number, square.sqrt())).unzip::<_, _, Vec<_>, Vec<_>>())
        });
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.all_sizes.update(|all| all - self.size);
    }
}
