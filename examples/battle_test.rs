//! Fights a battle with no window and reads its results, as a test of a bot would.
//!
//! `cargo run --example battle_test`

use wavetank::{Error, Wavetank};

fn main() -> Result<(), Error> {
    let battle = Wavetank::new().battle(&["true-surfer", "head-on"]).rounds(5).seed(7);
    let results = battle.clone().set("true-surfer.movement.distance=500").fight()?;

    let (surfer, gun) = (&results.bots[0], &results.bots[1]);
    assert_eq!((surfer.firsts, surfer.faults), (5, 0));
    assert!(gun.hit_rate < 0.03, "a surfer should dodge a head-on gun, but was hit {} times", gun.hits);
    assert_eq!(battle.fight()?.hash, battle.fight()?.hash, "a seed repeats its battle");
    Ok(())
}
