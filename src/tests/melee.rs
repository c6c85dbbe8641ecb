//! Dodging and the melee gun, each beside the same bot without it.

use super::{setup, tallies, watch};
use crate::frame::TurnEvent;

const CROWD: [&str; 4] = ["predator gun=HeadOn", "predator gun=Linear", "predator gun=Circular", "random"];

fn melee(bot: &str, rounds: u32) -> crate::battle::BattleSetup {
    setup(&[&[bot][..], &CROWD].concat(), rounds, 1)
}

#[test]
fn most_shots_in_a_melee_are_found_within_three_turns_of_their_firing() {
    let (mut fired, mut believed) = (Vec::new(), Vec::new());
    watch(&melee("predator dodging=On radar=OldestFirst", 3), |frame| {
        let (round, me) = (frame.moment.round, &frame.tanks[0]);
        let waves = frame.waves.iter().filter(|wave| wave.owner != 0 && wave.fired + 1 == frame.moment.turn);
        fired.extend(waves.filter(|_| me.debug_info.waves.is_some()).map(|wave| (round, wave.owner, wave.fired)));
        believed.extend(me.debug_info.waves.iter().flatten().map(|wave| (round, wave.shooter, wave.fired)));
    });
    believed.sort_unstable();
    believed.dedup();
    let matched = |some: &[(u32, usize, u32)], others: &[(u32, usize, u32)]| {
        let is_among =
            |a: &&(u32, usize, u32)| others.iter().any(|b| (a.0, a.1) == (b.0, b.1) && a.2.abs_diff(b.2) <= 3);
        some.iter().filter(is_among).count() as f64 / some.len() as f64
    };
    let (found, real) = (matched(&fired, &believed), matched(&believed, &fired));
    assert!(fired.len() > 300 && found > 0.8 && real > 0.8, "{found} found and {real} real, of {}", fired.len());
}

#[test]
fn dodging_is_hit_less_often_and_shows_the_danger_from_several_enemies() {
    let measure = |bot| {
        let (mut hits, mut turns, mut most_shooters) = (0, 0, 0);
        watch(&melee(bot, 8), |frame| {
            let me = &frame.tanks[0];
            hits +=
                frame.incidents.iter().filter(|incident| matches!(incident, TurnEvent::Hit { victim: 0, .. })).count();
            turns += u32::from(me.status.energy > 0.0);
            let rated = me.debug_info.waves.iter().flatten().filter(|wave| !wave.danger.is_empty());
            most_shooters = most_shooters.max(itertools::Itertools::unique(rated.map(|wave| wave.shooter)).count());
        });
        (hits as f64 / f64::from(turns), most_shooters)
    };
    let ((with, shooters), (without, _)) = (measure("predator dodging=On"), measure("predator"));
    assert!(with < 0.6 * without && shooters >= 3, "{with} against {without}, from {shooters}");
}

#[test]
fn the_melee_gun_learns_how_each_enemy_drives() {
    let hit_rate = |bot| tallies(&setup(&[bot, "walls", "spinner", "walls", "spinner"], 6, 1))[0].hit_rate();
    let (with, without) = (hit_rate("predator melee_gun=On good_chance=0.01"), hit_rate("predator gun=GuessFactor"));
    assert!(with > 1.3 * without, "{with} against {without}");
}

#[test]
fn the_melee_gun_leaves_duels_to_the_other_gun() {
    let hash = |bot| super::fight(&setup(&[bot, "walls"], 2, 1)).hash();
    assert_eq!(hash("knn melee_gun=On"), hash("knn"));
}
