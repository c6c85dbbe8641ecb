use std::fs;
use std::path::Path;

use itertools::Itertools;
use tempfile::TempDir;

use super::DataSet;
use crate::battle::{Battle, BattleSetup};
use crate::bot::ParameterValue;
use crate::roster::{BotLoader, save_fitted};
use crate::rules::RuleSet;
use crate::tactics::{BotDesign, ComposedBotRecipe, ModelKind, RecordedDuel};
use crate::tests::{damaged, setup};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/duel.waves");
const FIXED_TRUST: &str = "open_mind=0 restlessness=0";

fn design(bot: &str) -> BotDesign {
    ComposedBotRecipe::design_of(&*setup(&[bot, "duck"], 1, 1).entries[0].members[0].recipe).unwrap().clone()
}

/// A duel's recording, and each side's true hit rate in it.
fn record(setup: &BattleSetup) -> (RecordedDuel, Vec<f64>) {
    let (mut battle, mut duel) = (Battle::new(setup.clone()), RecordedDuel::new(setup.physics));
    loop {
        battle.senses(0).zip(battle.senses(1)).into_iter().for_each(|senses| duel.add_turn(senses.into()));
        if !battle.advance() {
            break;
        }
    }
    assert!(duel.is_sound());
    (duel, battle.totals().map(|tally| tally.hit_rate()).collect())
}

fn value(design: &BotDesign, path: &str) -> f64 {
    match design.parameters().into_iter().find(|parameter| parameter.path == path).unwrap().value {
        ParameterValue::Number(value) => value,
        other => panic!("{path} is {other}"),
    }
}

/// The slope of a model's loss against each parameter whose path has `part`: as worked out, and as measured.
fn slopes(bot: &str, kind: ModelKind, duel: &RecordedDuel, part: &str, step: f64) -> Vec<(String, [f64; 2])> {
    let design = design(bot);
    let (_, slopes) = design.score_with_slopes(kind, duel).unwrap();
    let slopes = slopes.into_iter().filter(|(path, _)| path.contains(part) && value(&design, path) != 0.0);
    let slopes = slopes.map(|(path, slope)| {
        let [below, above] = [1.0 - step, 1.0 + step].map(|scale| {
            let mut moved = design.clone();
            moved.set_number(&path, scale * value(&design, &path));
            moved.score(kind, duel).unwrap().loss.unwrap()
        });
        // Both are per relative change, so that large and small parameters compare.
        let both = [slope * value(&design, &path), (above - below) / (2.0 * step)];
        (path, both)
    });
    slopes.collect()
}

fn cosine(slopes: &[(String, [f64; 2])]) -> f64 {
    let product = |a: usize, b: usize| slopes.iter().map(|(_, both)| both[a] * both[b]).sum::<f64>();
    product(0, 1) / (product(0, 0) * product(1, 1)).sqrt()
}

#[test]
fn a_gun_scores_the_hit_rate_that_it_had_in_the_battle() {
    for (bots, rules) in [
        (["linear", "walls"], RuleSet::Classic),
        (["knn", "oscillator"], RuleSet::Classic),
        (["knn", "true-surfer"], RuleSet::Classic),
        (["knn", "oscillator"], RuleSet::Royale),
    ] {
        let (duel, hit_rates) = record(&BattleSetup { physics: rules.physics(), ..setup(&bots, 8, 1) });
        let scored = design(bots[0]).score(ModelKind::Gun, &duel).unwrap().hit_rate;
        // The battle counts a bullet that is in the air at a round's end as a miss, and the score leaves it out.
        assert!((0.95..1.25).contains(&(scored / hit_rates[0])), "{bots:?}: {scored} and {hit_rates:?}");
    }
}

#[test]
fn a_danger_model_foretells_a_simple_gun_and_not_a_random_one() {
    let score = |gun| design("champion").score(ModelKind::Danger, &record(&setup(&["knn", gun], 5, 1)).0).unwrap();
    let (simple, random) = (score("head-on"), score("random-gun"));
    assert!(simple.loss.unwrap() < 4.0 && simple.hit_rate < 0.01, "{simple:?}");
    assert!(random.loss.unwrap() > 6.8 && random.hit_rate > 0.04, "{random:?}");
}

#[test]
fn an_ensemble_s_slopes_are_those_of_its_loss() {
    let (duel, _) = record(&setup(&["true-surfer", "guessfactor"], 3, 1));
    for (kind, part) in [(ModelKind::Gun, "gun"), (ModelKind::Danger, "danger")] {
        let bot = format!("true-surfer {part}=Ensemble {FIXED_TRUST}");
        for name in ["trust", "floor", "smoothing", "simple_guns"] {
            let slopes = slopes(&bot, kind, &duel, name, 0.02);
            assert!(!slopes.is_empty());
            for (path, [worked_out, measured]) in slopes {
                assert!(
                    (worked_out - measured).abs() < 0.002 + 0.1 * measured.abs(),
                    "{path}: {worked_out} {measured}"
                );
            }
        }
    }
}

/// A weight changes which waves are neighbours, so the loss is rough, and only the general direction can agree.
///
/// Against a tank that repeats a few exact moves, the loss is a staircase and has no slope to agree with.
#[test]
fn the_weights_slopes_point_the_way_that_the_loss_goes() {
    let (duel, _) = record(&setup(&["true-surfer", "random"], 10, 1));
    let cosines = [
        ("knn", ModelKind::Gun, "weights"),
        ("true-surfer danger=Knn", ModelKind::Danger, "weights"),
        (&format!("knn gun=Ensemble {FIXED_TRUST}"), ModelKind::Gun, "views.3.weights"),
    ]
    .map(|(bot, kind, weights)| cosine(&slopes(bot, kind, &duel, weights, 0.3)));
    assert!(cosines.iter().all(|&cosine| cosine > 0.5), "{cosines:?}");
}

#[test]
fn every_built_in_design_is_read_back_as_it_was_written() {
    let (home, loader) = (TempDir::new().unwrap(), BotLoader::new(None));
    let members = loader.bots().into_iter().flat_map(|bot| loader.describe(&bot.name).unwrap().0.members);
    let mut written = 0;
    for member in members.unique_by(|member| member.origin.reference.clone()) {
        let Some(design) = ComposedBotRecipe::design_of(&*member.recipe) else { continue };
        let path = home.path().join(format!("{written}.ron"));
        save_fitted(&member, design, &path).unwrap();
        let again = loader.describe(path.to_str().unwrap()).unwrap().0.members.remove(0);
        assert_eq!(ComposedBotRecipe::design_of(&*again.recipe).unwrap().parameters(), design.parameters());
        written += 1;
    }
    assert!(written > 20);
}

#[test]
fn a_file_of_format_1_still_opens() {
    let data = DataSet::open(&[FIXTURE.into()]).unwrap();
    assert_eq!(data.opponents().collect_vec(), ["walls"]);
    let score = design("linear").score(ModelKind::Gun, &data.0[0].read().unwrap()).unwrap();
    assert_eq!((score.shots, (score.hit_rate * f64::from(score.shots)).round()), (14, 9.0));
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("mine.waves");
    let read = |path: &Path| DataSet::open(&[path.into()])?.0[0].read();
    let sound = fs::read(FIXTURE).unwrap();
    let refusals = damaged(&sound, 60).filter_map(|bytes| {
        fs::write(&path, bytes).unwrap();
        read(&path).err()
    });
    let refusals = refusals.map(|error| error.to_string()).collect_vec();
    assert!(refusals.len() > 50 && refusals.iter().all(|why| why.contains("mine.waves")), "{refusals:?}");
}
