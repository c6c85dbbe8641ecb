//! Bots written against the public API.

use crate::{Brain, Orders, Senses, Wavetank};

struct Clumsy;

impl Brain for Clumsy {
    fn think(&mut self, senses: &Senses) -> Orders {
        assert!(senses.round != 2 || senses.turn < 5, "oops");
        Orders::new().ahead(10.0).turn(5.0)
    }
}

#[test]
fn a_brain_that_panics_loses_that_round_and_plays_the_next() {
    let wavetank = Wavetank::new().register("clumsy", "Panics in round 2.", || Clumsy);
    let results = wavetank.battle(&["clumsy", "rammer"]).rounds(3).seed(1).fight().unwrap();
    assert_eq!((results.bots[0].faults, results.bots[1].faults, results.bots[1].firsts), (1, 0, 3));
}

#[test]
fn a_brain_that_cannot_be_made_loses_every_round() {
    let wavetank = Wavetank::new().register("stillborn", "", || -> Clumsy { panic!("oops") });
    assert_eq!(wavetank.battle(&["stillborn", "duck"]).rounds(2).fight().unwrap().bots[0].faults, 2);
}

#[test]
fn a_battle_s_options_are_checked_as_the_command_line_s_are() {
    let battle = || Wavetank::new().battle(&["duck", "walls"]);
    for (battle, phrase) in [
        (battle().rounds(0), "from 1 to"),
        (battle().field(10, 10), "from 100 to 10000"),
        (battle().set("walls.sped=3"), "`speed`"),
        (Wavetank::new().battle(&["dukc", "walls"]), "did you mean `duck`?"),
    ] {
        assert!(battle.fight().unwrap_err().to_string().contains(phrase), "{phrase}");
    }
}
