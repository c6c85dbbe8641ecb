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

#[test]
fn a_rust_bot_s_waves_are_audited() {
    /// It stands still, so every drop in its enemy's energy is a shot.
    #[derive(Default)]
    struct Watcher(Option<crate::Scan>, Vec<crate::Wave>);

    impl Brain for Watcher {
        fn think(&mut self, senses: &Senses) -> Orders {
            for event in &senses.events {
                if let crate::Event::Scanned(scan) = *event
                    && let Some(last) = self.0.replace(scan).filter(|last| last.energy > scan.energy)
                {
                    let (fired, power) = (senses.turn - 1, last.energy - scan.energy);
                    self.1 =
                        vec![crate::Wave { x: last.x, y: last.y, fired, power, direction: 1.0, ..Default::default() }];
                }
            }
            let turn =
                self.0.map_or(45.0, |scan| (scan.absolute_bearing - senses.me.radar_heading + 540.0) % 360.0 - 180.0);
            Orders::new().turn_radar(turn).scan().show_waves(self.1.clone())
        }
    }

    let mut setup = super::setup(&["duck", "head-on movement=Still"], 1, 1);
    setup.entries[0].members[0].recipe = std::sync::Arc::new(crate::hosts::rust::RustBot::new(Watcher::default));
    let counts = super::audit(&setup).waves([0]).unwrap();
    assert!(counts.matched > 3 && counts.phantom == 0, "{counts:?}");
}
