//! The champion's parts, each against the opponent that it is for. `benches/champion.rs` has the full figures.

use super::{audit, script, setup, tallies, watch};
use crate::bot::debug_info::{GuessFactorRange, PaintedShape, ShapeGeometry};
use crate::frame::TurnEvent;
use crate::roster::BotLoader;
use crate::rules::RuleSet;

#[test]
fn it_beats_the_next_best_surfer_by_far() {
    let tallies = tallies(&setup(&["champion", "true-surfer"], 10, 1));
    assert!(tallies[0].share_of(&tallies) > 0.7);
}

#[test]
fn it_comes_first_in_a_melee() {
    let tallies = tallies(&setup(&["champion", "predator", "guessfactor", "pattern", "random", "walls"], 10, 1));
    assert!(tallies[1..].iter().all(|other| other.share_of(&tallies) < tallies[0].share_of(&tallies)));
}

#[test]
fn simple_guns_hardly_ever_hit_it_under_either_rules() {
    for (rules, gun) in itertools::iproduct!([RuleSet::Classic, RuleSet::Royale], ["head-on", "linear"]) {
        let mut setup = setup(&["champion", gun], 3, 1);
        setup.physics = rules.physics();
        assert!(tallies(&setup)[1].hit_rate() < 0.03, "{gun} under {rules:?}");
        assert_eq!(audit(&setup).waves([0]).unwrap().phantom, 0);
    }
}

#[test]
fn it_finds_an_enemy_that_is_out_of_radar_range() {
    let mut setup = setup(&["champion", "duck"], 3, 2);
    setup.physics.field = (3000, 3000).try_into().unwrap();
    assert!(tallies(&setup)[0].firsts() >= 2 && tallies(&setup)[0].hit_rate() > 0.5);
}

#[test]
fn an_ensemble_gun_with_no_members_aims_head_on() {
    let none = "reach=0 simple_guns=0 views.1.trust=0 views.2.trust=0 views.3.trust=0";
    assert!(
        tallies(&setup(&[&format!("head-on movement=Still gun=Ensemble {none}"), "duck"], 1, 1))[0].hit_rate() > 0.5
    );
}

#[test]
fn it_drives_the_route_that_it_shows() {
    let (mut expected, mut checked) = (None, 0);
    watch(&setup(&["champion", "guessfactor"], 1, 1), |frame| {
        let rammed = frame.incidents.iter().any(|incident| matches!(incident, TurnEvent::Rammed { .. }));
        if let Some(position) = expected.filter(|_| !rammed) {
            assert_eq!(frame.tanks[0].status.chassis.position, position);
            checked += 1;
        }
        expected = frame.tanks[0].debug_info.paths.iter().find(|path| path.chosen).map(|path| path.points[1]);
    });
    assert!(checked > 200);
}

#[test]
fn aiming_for_cover_shades_more_of_the_spots_that_it_drives_to() {
    let shaded = |cover| {
        let (mut shaded, mut waves) = (0.0, 0.0);
        watch(&setup(&[&format!("champion power=Adaptive cover={cover}"), "random-gun"], 6, 1), |frame| {
            let tank = &frame.tanks[0];
            if let Some(wave) = tank.debug_info.waves.iter().flatten().find(|wave| wave.passed) {
                let at = wave.fan.guess_factor_at(tank.status.chassis.position);
                let half = wave.fan.half_width(wave.fan.origin.distance(tank.status.chassis.position));
                let parts = wave
                    .shadows
                    .iter()
                    .filter_map(|shadow| shadow.span.overlap(GuessFactorRange::between(at - half, at + half)));
                shaded += parts.map(|part| (part.high - part.low) / half).sum::<f64>();
                waves += 1.0;
            }
        });
        shaded / waves
    };
    let (with, without) = (shaded(6), shaded(0));
    assert!(with > 1.1 * without, "{with} against {without}");
}

#[test]
fn it_learns_to_trust_the_model_that_is_right() {
    let trust = |gun: &str| {
        let mut trust = [0.0; 2];
        // Up close it is hit often enough to learn quickly.
        watch(&setup(&["true-surfer danger=Ensemble simple_guns=0.01 stop=false distance=150", gun], 5, 1), |frame| {
            for (name, value) in &frame.tanks[0].debug_info.watched {
                if let Some(member) = ["head-on trust", "circular trust"].iter().position(|member| member == name) {
                    trust[member] = *value;
                }
            }
        });
        trust
    };
    let (head_on, circular) = (trust("head-on"), trust("circular"));
    assert!(head_on[0] > circular[0] && circular[1] > head_on[1], "{head_on:?} {circular:?}");
}

#[test]
fn it_hits_a_mirror_mover_by_its_own_route() {
    let hit_rate = |champion| {
        let mut setup = setup(&[champion, "duck"], 8, 1);
        setup.entries[1] = script(include_str!("../../benches/mirror.luau"));
        tallies(&setup)[0].hit_rate()
    };
    assert!(hit_rate("champion") > 1.4 * hit_rate("champion gun.mirror=0"));
}

#[test]
fn it_shoots_hard_at_an_easy_target_and_saves_against_a_hard_one() {
    let mean_power = |bot, enemy, rounds| {
        let mut powers = Vec::new();
        watch(&setup(&[bot, enemy], rounds, 1), |frame| {
            let fired = frame.waves.iter().filter(|wave| wave.fired + 1 == frame.moment.turn && wave.owner == 0);
            powers.extend(fired.map(|wave| wave.power));
        });
        powers.iter().sum::<f64>() / powers.len() as f64
    };
    assert!(mean_power("champion", "walls", 3) > 1.5 * mean_power("champion", "champion", 3));
    // Neither its gun nor its movement looks at waves.
    assert!(
        mean_power("linear power=Odds", "duck", 12)
            > 1.5 * mean_power("linear power=Odds", "true-surfer gun=HeadOn", 12)
    );
}

/// The shots that the first tank fires.
fn shots(bots: &[&str], rounds: u32) -> u32 {
    tallies(&setup(bots, rounds, 1))[0].shots
}

#[test]
fn it_holds_its_fire_while_an_enemy_that_it_cannot_hit_wastes_its_energy() {
    let (miser, enemy) = ("champion gun=HeadOn", "true-surfer gun=HeadOn power=Fixed always=0.1");
    let spendthrift = format!("{miser} hold_below=0");
    assert!(2 * shots(&[miser, enemy], 4) < shots(&[&spendthrift, enemy], 4));

    let mut says_so = false;
    watch(&setup(&[miser, enemy], 4, 1), |frame| {
        let is_label =
            |shape: &PaintedShape| matches!(&shape.figure, ShapeGeometry::Text { text, .. } if text == "holding fire");
        says_so |= frame.tanks[0].debug_info.paint.iter().any(is_label);
    });
    assert!(says_so);
}

#[test]
fn it_beats_an_enemy_that_only_dodges() {
    let tallies = tallies(&setup(&["champion", "true-surfer gun=Unarmed"], 4, 1));
    assert!(tallies[0].shots > 30 && tallies[0].share_of(&tallies) > 0.5);
}

#[test]
fn it_scatters_its_shots_at_a_still_tank_which_could_shoot_them_down() {
    let mut aims = Vec::new();
    watch(&setup(&["champion", "duck"], 1, 1), |frame| {
        let about_to_fire = frame.tanks[0].status.gun_heat < 0.11;
        aims.extend(
            frame.tanks[0].debug_info.aim.iter().filter(|_| about_to_fire).map(|aim| aim.guess_factor * aim.distance),
        );
    });
    let (least, most) = aims.iter().fold((f64::MAX, f64::MIN), |(least, most), &aim| (aim.min(least), aim.max(most)));
    assert!(most - least > 4.0, "{aims:?}");
}

#[test]
fn a_file_that_tuned_the_first_champion_still_loads() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/tuned-champion.ron");
    let mut setup = setup(&["duck", "duck"], 1, 1);
    setup.entries[0] = BotLoader::new(None).describe(path).unwrap().0;
    assert_eq!(tallies(&setup)[0].firsts(), 1);
}
