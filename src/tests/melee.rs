//! Dodging and the melee gun, each beside the same bot without it.

use super::{setup, tallies, watch};
use crate::frame::{TrueWaveSnapshot, TurnEvent};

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
    assert!(fired.len() > 300 && found > 0.9 && real > 0.9, "{found} found and {real} real, of {}", fired.len());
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
fn a_melee_gun_s_bullets_are_where_the_imagined_gun_expects_them() {
    let expected = |weight: f64| {
        let (bot, enemy) =
            (format!("predator dodging=On radar=OldestFirst imagined_gun={weight}"), "predator melee_gun=On");
        let mut chances = Vec::new();
        watch(&setup(&[&bot, enemy, enemy, enemy, enemy], 16, 1), |frame| {
            let rated = frame.tanks[0].debug_info.waves.iter().flatten().filter(|wave| !wave.danger.is_empty());
            for wave in rated.filter(|wave| wave.fired + 15 == frame.moment.turn) {
                let is_its =
                    |real: &&TrueWaveSnapshot| real.owner == wave.shooter && real.fired.abs_diff(wave.fired) <= 3;
                let real = frame.waves.iter().find(is_its).map(|real| real.bullet);
                let bullet = frame.bullets.iter().find(|bullet| Some(bullet.shot.id) == real);
                let at = bullet.map(|bullet| wave.fan.guess_factor(bullet.shot.heading)).filter(|at| at.abs() < 1.0);
                chances.extend(
                    at.map(|at| wave.danger[((at + 1.0) / 2.0 * (wave.danger.len() - 1) as f64).round() as usize]),
                );
            }
        });
        assert!(chances.len() > 200);
        // The geometric mean, as for any likelihood.
        (chances.iter().map(|chance| (chance + 1e-4).ln()).sum::<f32>() / chances.len() as f32).exp()
    };
    let (with, without) = (expected(0.5), expected(0.0));
    assert!(with > 1.05 * without, "{with} against {without}");
}

#[test]
fn no_gun_is_imagined_in_a_duel() {
    let hash =
        |weight| super::fight(&setup(&[&format!("predator dodging=On imagined_gun={weight}"), "knn"], 2, 1)).hash();
    assert_eq!(hash(0), hash(1));
}

#[test]
fn the_melee_gun_waits_for_a_chance_that_is_not_poor() {
    let hit_rate = |poor: f64| {
        let (mut shots, mut hits) = (0, 0);
        watch(&melee(&format!("predator melee_gun=On good_chance=0.01 poor_chance={poor}"), 8), |frame| {
            let is_melee = frame.tanks.iter().filter(|tank| tank.alive).count() > 2;
            for incident in frame.incidents.iter().filter(|_| is_melee) {
                shots += u32::from(matches!(incident, TurnEvent::Fired(bullet) if bullet.owner == 0));
                hits += u32::from(matches!(incident, TurnEvent::Hit { bullet, .. } if bullet.owner == 0));
            }
        });
        assert!(shots > 40);
        f64::from(hits) / f64::from(shots)
    };
    let (patient, eager) = (hit_rate(0.5), hit_rate(0.0));
    assert!(patient > 1.1 * eager, "{patient} against {eager}");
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
