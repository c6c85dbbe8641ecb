//! Which tactic beats which, with a wide margin. `benches/tactics.rs` has the full figures.

use super::{audit, setup, tallies};
use crate::engine::RequestedStartPose;
use crate::geometry::Angle;

fn hit_rate(gun: &str, target: &str, rounds: u32) -> f64 {
    tallies(&setup(&[gun, target], rounds, 1))[0].hit_rate()
}

fn share(bot: &str, enemy: &str, rounds: u32) -> f64 {
    let tallies = tallies(&setup(&[bot, enemy], rounds, 1));
    tallies[0].share_of(&tallies)
}

#[test]
fn simple_guns_hardly_ever_hit_a_surfer() {
    assert!(hit_rate("head-on", "true-surfer", 10) < 0.01);
    assert!(hit_rate("head-on", "goto-surfer", 10) < 0.01);
    assert!(hit_rate("linear", "true-surfer", 10) < 0.05);
    assert!(hit_rate("circular", "true-surfer danger=Knn", 10) < 0.05);
}

#[test]
fn both_surfers_beat_a_guess_factor_gun() {
    assert!(share("true-surfer", "guessfactor", 25) > 0.6);
    assert!(share("goto-surfer", "guessfactor", 25) > 0.55);
}

#[test]
fn an_anti_surfer_gun_hits_a_surfer_more_than_a_guess_factor_gun_does() {
    // Without the flattener the gap is wide enough for a short test to see.
    let surfer = "true-surfer flattener=0";
    assert!(hit_rate("anti-surfer", surfer, 50) > hit_rate("guessfactor", surfer, 50) + 0.005);
}

#[test]
fn the_textbook_surfer_is_far_weaker_than_a_true_one() {
    assert!(hit_rate("head-on", "book-surfer", 5) > 0.1);
}

#[test]
fn learning_guns_see_through_an_oscillator_and_a_linear_one_does_not() {
    for gun in ["guessfactor", "knn", "pattern", "virtual-guns"] {
        assert!(hit_rate(gun, "oscillator", 10) > 0.35, "{gun}");
    }
    assert!(hit_rate("linear", "oscillator", 10) < 0.2);
}

#[test]
fn each_simple_gun_beats_the_movement_that_it_assumes() {
    // Not all: the shots still in the air when the duck dies are misses.
    assert!(hit_rate("head-on", "duck", 2) > 0.7);
    assert!(hit_rate("linear", "walls", 10) > 2.0 * hit_rate("head-on", "walls", 10));
    assert!(hit_rate("linear method=ClosedForm", "walls", 10) > 1.5 * hit_rate("head-on", "walls", 10));
    assert!(hit_rate("circular", "spinner", 10) > 2.0 * hit_rate("linear", "spinner", 10));
}

#[test]
fn the_tuned_orbit_is_harder_to_hit_than_a_random_walk() {
    assert!(hit_rate("knn", "random", 10) > 1.4 * hit_rate("knn", "guessfactor", 10));
}

#[test]
fn stop_and_go_fools_simple_guns_but_not_one_that_learns() {
    assert!(hit_rate("knn", "stop-and-go", 10) > 2.0 * hit_rate("linear", "stop-and-go", 10));
}

#[test]
fn predator_comes_first_in_a_melee() {
    let tallies = tallies(&setup(&["melee"], 15, 1));
    assert!(tallies[1..].iter().all(|other| other.score() < tallies[0].score()));
}

#[test]
fn from_a_corner_a_sweep_has_fresher_scans_than_a_spin() {
    let age = |radar: &str| {
        let mut setup = setup(
            &[
                &format!("duck radar={radar}"),
                "walls gun=Unarmed gap=150",
                "random gun=Unarmed",
                "spinner gun=Unarmed",
                "duck",
            ],
            2,
            1,
        );
        setup.entries[0].members[0].start =
            RequestedStartPose { x: Some(18.0), y: Some(18.0), heading: Some(Angle::ZERO) };
        audit(&setup).audit.scan_age([0])
    };
    let spin = age("Spin");
    for radar in ["Sweep", "Sweep margin=FromDistance", "OldestFirst"] {
        assert!(age(radar) < 0.6 * spin, "{radar}: {} against {spin}", age(radar));
    }
}
