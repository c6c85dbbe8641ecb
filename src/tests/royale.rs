//! Battles under Tank Royale's rules.

use super::{audit, fight, setup, tallies};
use crate::battle::{Battle, BattleSetup};
use crate::bot::BattleRunOptions;
use crate::bot::debug_info::{PaintedShape, ShapeGeometry};
use crate::frame::TankSnapshot;
use crate::rules::RuleSet;

fn royale(bots: &[&str], rounds: u32) -> BattleSetup {
    let mut setup = setup(bots, rounds, 1);
    setup.physics.rules = RuleSet::Royale;
    setup
}

#[test]
fn a_surfer_finds_every_shot_and_no_other_and_keeps_to_its_path() {
    let (mut matched, mut wrong) = (0, 0);
    for enemy in ["guessfactor", "spinner", "rammer", "random", "walls gap=0", "head-on power=Fixed always=0.1"] {
        let audit = audit(&royale(&["true-surfer", enemy], 5));
        let counts = audit.waves([0]).unwrap();
        (matched, wrong) = (matched + counts.matched, wrong + counts.missed + counts.phantom);
        assert!(enemy != "guessfactor" || audit.reports[0].furthest_strayed == 0.0);
    }
    assert!(matched > 1000 && wrong * 200 <= matched, "{wrong} wrong and {matched} right");
    assert_eq!(audit(&royale(&["true-surfer gun=Unarmed", "duck"], 1)).waves([0]).unwrap().phantom, 0);
}

#[test]
fn head_on_hardly_hits_a_surfer_of_parts_or_a_scripted_one() {
    for surfer in ["true-surfer", "script-surfer"] {
        let shooter = tallies(&royale(&[surfer, "head-on"], 15))[1];
        assert!(shooter.shots > 200 && shooter.hit_rate() <= 0.02, "{surfer}: {shooter:?}");
    }
}

/// These change only with the rules or with a bot's behaviour, and then on purpose.
#[test]
fn a_seed_gives_the_same_battle_everywhere() {
    let hash = |bots: &[&str]| format!("{:016x}", fight(&royale(bots, 1)).hash());
    assert_eq!(
        [hash(&["first-bot", "rammer", "true-surfer"]), hash(&["teams"])],
        ["3410b5bb17f28aec", "c182c6bd5500d5c1"]
    );
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_s_graphics_and_colours_are_in_the_frame() {
    let setup = setup(&[concat!(env!("CARGO_MANIFEST_DIR"), "/tests/royale/Recorder"), "duck"], 1, 1);
    let mut battle = Battle::with_options(setup, BattleRunOptions { observed: true, ..BattleRunOptions::default() });
    while battle.frame().tanks[0].debug_info.paint.is_empty() {
        assert!(battle.advance());
    }
    let TankSnapshot { debug_info, status, .. } = battle.frame().tanks.swap_remove(0);
    let [PaintedShape { figure: ShapeGeometry::Circle { centre, radius: 60.0 }, colour, filled: false }] =
        debug_info.paint[..]
    else {
        panic!("{:?}", debug_info.paint)
    };
    assert!(centre.distance(status.chassis.position) < 20.0);
    assert_eq!((colour, debug_info.colours.unwrap().body), (Some([255, 0, 0, 255]), Some([0x12, 0x34, 0x56])));
}
