//! Luau's `math.random`, from the battle's seed.

use std::cell::RefCell;

use mlua::{Error, Lua, Nil, Result, Table};
use rand::RngExt;

use crate::rng::BattleRng;

pub fn install(lua: &Lua, rng: BattleRng) -> Result<()> {
    let (math, rng) = (lua.globals().get::<Table>("math")?, RefCell::new(rng));
    math.set("random", lua.create_function(move |_, (first, second)| random(&mut rng.borrow_mut(), first, second))?)?;
    math.set("randomseed", Nil)
}

fn random(rng: &mut BattleRng, first: Option<f64>, second: Option<f64>) -> Result<f64> {
    let (least, most) = match (first, second) {
        (None, _) => return Ok(rng.random()),
        (Some(most), None) => (1, most as i32),
        (Some(least), Some(most)) => (least as i32, most as i32),
    };
    if least > most {
        return Err(Error::runtime(format!("`math.random` has no whole number from {least} to {most}")));
    }
    Ok(rng.random_range(least..=most).into())
}
