//! A surfer's beliefs, held against the engine's truth.

use super::{audit, fight, setup, watch};
use crate::battle::Battle;
use crate::bot::debug_info::BelievedWave;
use crate::frame::{Frame, TurnEvent};

fn waves(frame: &Frame) -> impl Iterator<Item = &BelievedWave> {
    frame.tanks[0].debug_info.waves.iter().flatten()
}

#[test]
fn a_surfer_finds_every_shot_and_no_other_against_crashers_rammers_and_idlers() {
    let (mut matched, mut wrong) = (0, 0);
    for enemy in [
        "guessfactor",
        "spinner",
        "rammer",
        "random",
        "walls gap=0",
        "head-on power=Fixed always=0.1",
        "head-on power=Fixed always=3",
    ] {
        let counts = audit(&setup(&["true-surfer", enemy], 5, 1)).waves([0]).unwrap();
        matched += counts.matched;
        wrong += counts.missed + counts.phantom;
    }
    assert!(matched > 1000 && wrong * 200 <= matched, "{wrong} wrong and {matched} right");
}

#[test]
fn the_inactivity_drain_is_no_shot() {
    let counts = audit(&setup(&["true-surfer gun=Unarmed", "duck"], 1, 1)).waves([0]).unwrap();
    assert_eq!(counts.phantom, 0);
    let textbook = audit(&setup(&["book-surfer gun=Unarmed", "duck"], 1, 1)).waves([0]).unwrap();
    assert!(textbook.phantom > 100, "the textbook model is fooled, and the audit shows it");
}

#[test]
fn an_exact_wave_is_the_true_one_and_a_textbook_wave_is_a_turn_late() {
    for (surfer, lateness) in [("true-surfer", 0), ("book-surfer", 1)] {
        let mut checked = 0;
        watch(&setup(&[&format!("{surfer} gun=Unarmed"), "walls"], 1, 1), |frame| {
            for truth in frame.waves.iter().filter(|wave| wave.fired + 1 == frame.moment.turn && wave.fired < 300) {
                let Some(belief) = waves(frame).find(|wave| wave.fired == truth.fired + lateness) else { continue };
                assert!((belief.power - truth.power).abs() < 1e-9);
                assert!(lateness > 0 || belief.fan.origin == truth.origin);
                checked += 1;
            }
        });
        assert!(checked > 12, "{surfer}: {checked}");
    }
}

#[test]
fn no_bullet_gets_through_a_full_shadow() {
    let (mut last, mut hits, mut shot_down) = (Frame::default(), 0, 0);
    watch(&setup(&["true-surfer", "random-gun"], 20, 1), |frame| {
        let shadowed = |heading, origin| {
            let wave = waves(&last).find(|wave| wave.fan.origin == origin);
            wave.is_some_and(|wave| {
                let at = wave.fan.guess_factor(heading);
                wave.shadows
                    .iter()
                    .any(|shadow| shadow.safety == 1.0 && (shadow.span.low..shadow.span.high).contains(&at))
            })
        };
        for bullet in last.bullets.iter().filter(|bullet| bullet.shot.owner == 1 && frame.moment.turn > 0) {
            let ended = !frame.bullets.iter().any(|still| still.shot.id == bullet.shot.id);
            let hit = frame
                .incidents
                .iter()
                .any(|incident| matches!(incident, TurnEvent::Hit { bullet: shot, .. } if shot.id == bullet.shot.id));
            let collision =
                frame.incidents.iter().any(|incident| matches!(incident, TurnEvent::BulletsCollided { .. }));
            assert!(!(hit && shadowed(bullet.shot.heading, bullet.origin)), "{}", frame.moment);
            hits += u32::from(hit);
            shot_down += u32::from(ended && collision && shadowed(bullet.shot.heading, bullet.origin));
        }
        last = frame.clone();
    });
    assert!(hits > 30 && shot_down > 10, "{hits} hits and {shot_down} shot down in a shadow");
}

#[test]
fn the_chosen_path_is_where_the_tank_goes_next() {
    let (mut expected, mut checked) = (None, 0);
    watch(&setup(&["goto-surfer", "linear"], 1, 1), |frame| {
        if let Some(position) =
            expected.filter(|_| !frame.incidents.iter().any(|incident| matches!(incident, TurnEvent::Rammed { .. })))
        {
            assert_eq!(frame.tanks[0].status.chassis.position, position);
            checked += 1;
        }
        expected = frame.tanks[0]
            .debug_info
            .paths
            .iter()
            .find(|path| path.chosen)
            .and_then(|path| path.points.get(1).copied());
    });
    assert!(checked > 200);
}

#[test]
fn the_flattener_waits_for_the_enemy_s_hit_rate() {
    let hash = |surfer: &str| fight(&setup(&[surfer, "head-on"], 2, 1)).hash();
    let without = hash("true-surfer flattener=0");
    assert_eq!(hash("true-surfer flattener=0.5 flatten_above=0.09"), without);
    assert_ne!(hash("true-surfer flattener=0.5 flatten_above=0"), without);
}

#[test]
fn what_was_learned_in_one_battle_gives_a_head_start_in_the_next() {
    let learned = fight(&setup(&["knn", "oscillator"], 8, 1)).learned(0).unwrap();
    let first_round_hits = |learned: Option<&str>| -> f64 {
        let rates = (0..5).map(|seed| {
            let mut setup = setup(&["knn", "oscillator"], 1, seed);
            let member = &mut setup.entries[0].members[0];
            if let Some(learned) = learned {
                member.recipe = member.recipe.as_teachable().unwrap().taught(learned).unwrap();
                assert_eq!(Battle::new(setup.clone()).learned(0).unwrap(), learned, "it is read back whole");
            }
            fight(&setup).totals().next().unwrap().hit_rate()
        });
        rates.sum()
    };
    assert!(first_round_hits(Some(&learned)) > 1.2 * first_round_hits(None));
}
