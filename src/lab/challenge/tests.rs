use serde_json::json;

use super::scoring::{LineSample, weighted_mean};
use super::*;

/// A battle of 10 rounds. Each bot has a score, rounds won, survival points and bullet damage.
fn battle(bots: &[[f64; 4]]) -> StoredBattleResult {
    let bots = bots.iter().map(|[score, firsts, survival, damage]| {
        let parts = json!({ "survival": survival, "last_survivor": 0, "bullet_damage": damage, "bullet_bonus": 0,
            "ram_damage": 0, "ram_bonus": 0 });
        json!({ "name": "", "version": "", "score": score, "firsts": *firsts as u32, "parts": parts })
    });
    let line = json!({ "format": 2, "id": "", "study": "challenge", "rounds": 10, "field": [800, 600], "seed": 1,
        "turns": 1, "hash": "", "command": "", "bots": bots.collect_vec() });
    serde_json::from_value(line).unwrap()
}

#[test]
fn each_scoring_gives_roborunner_s_figure_which_averages_the_points_first() {
    let duels = [
        battle(&[[900.0, 9.0, 450.0, 700.0], [100.0, 1.0, 50.0, 100.0]]),
        battle(&[[1500.0, 5.0, 250.0, 900.0], [1500.0, 5.0, 50.0, 500.0]]),
    ];
    for (scoring, figure) in [
        (TestBedScoring::PercentScore, 0.6),
        (TestBedScoring::SurvivalFirsts, 0.7),
        (TestBedScoring::SurvivalScore, 0.875),
        (TestBedScoring::BulletDamage, 0.8),
        (TestBedScoring::MovementChallenge, 0.7),
    ] {
        assert!((LineSample::of(&duels, scoring).mean() - figure).abs() < 1e-12, "{scoring:?}");
    }
    let melee = [battle(&[[300.0, 0.0, 0.0, 0.0], [100.0, 0.0, 0.0, 0.0], [900.0, 10.0, 0.0, 0.0]])];
    let figures =
        [TestBedScoring::PercentScore, TestBedScoring::SurvivalFirsts].map(|it| LineSample::of(&melee, it).mean());
    assert_eq!(figures, [0.5, 0.25]);
}

#[test]
fn a_weighted_mean_s_interval_follows_its_weights() {
    let (steady, wild) = (LineSample(vec![0.5; 5]), LineSample(vec![0.1, 0.2, 0.3, 0.4, 0.5]));
    let mean = weighted_mean([(&steady, 3.0), (&wild, 1.0)], 0.0..=1.0).unwrap();
    // On its own, the wild line's interval reaches 0.19632 each way.
    assert!((mean.mean - 0.45).abs() < 1e-12 && (mean.high.unwrap() - 0.45 - 0.19632 / 4.0).abs() < 1e-5, "{mean:?}");
}

#[test]
fn further_battles_go_to_the_lines_that_vary_or_weigh_most() {
    let placed = |mut counts: [usize; 3], weights: [f64; 3], variances: [f64; 3]| {
        place_more(&mut counts, &weights, &variances, 8);
        counts
    };
    assert_eq!(placed([20; 3], [1.0; 3], [1.0, 9.0, 1.0]), [20, 28, 20]);
    assert_eq!(placed([20; 3], [1.0, 1.0, 2.0], [1.0; 3]), [20, 20, 28]);
    assert_eq!(placed([1, 20, 20], [1.0; 3], [0.0; 3]), [9, 20, 20]);
}
