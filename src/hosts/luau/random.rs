//! Luau's `math.random`, from the battle's seed.

use std::cell::RefCell;

use mlua::{Error, Lua, Nil, Result, Table};
use rand::RngExt;

use crate::dice::Dice;

pub fn install(lua: &Lua, dice: Dice) -> Result<()> {
    let (math, dice) = (lua.globals().get::<Table>("math")?, RefCell::new(dice));
    math.set("random", lua.create_function(move |_, (first, second)| random(&mut dice.borrow_mut(), first, second))?)?;
    math.set("randomseed", Nil)
}

fn random(dice: &mut Dice, first: Option<f64>, second: Option<f64>) -> Result<f64> {
    let (least, most) = match (first, second) {
        (None, _) => return Ok(dice.random()),
        (Some(most), None) => (1, most as i32),
        (Some(least), Some(most)) => (least as i32, most as i32),
    };
    if least > most {
        return Err(Error::runtime(format!("`math.random` has no whole number from {least} to {most}")));
    }
    Ok(dice.random_range(least..=most).into())
}
