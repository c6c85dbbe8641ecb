//! The audit's findings, on bots whose faults are known.

use std::collections::BTreeSet;

use super::{audit, fight, scripted, setup, watch};
use crate::audit::{Audit, AuditFinding, DodgeFailureCause, HitAnalysis, belief_in, truth_of};
use crate::battle::{Battle, BattleEdit, BattleSetup};
use crate::rules::RuleSet;

fn findings(setup: &BattleSetup) -> Vec<AuditFinding> {
    let (mut audit, mut found) = (Audit::new(&setup.line_up()), Vec::new());
    watch(setup, |frame| {
        found.extend(audit.add(frame).into_iter().filter(|(tank, _)| *tank == 0).map(|(_, finding)| finding))
    });
    found
}

fn hit_analyses(setup: &BattleSetup) -> impl Iterator<Item = HitAnalysis> {
    findings(setup)
        .into_iter()
        .filter_map(|finding| if let AuditFinding::Struck(analysis) = finding { Some(analysis) } else { None })
}

fn phantom_causes(setup: &BattleSetup) -> BTreeSet<String> {
    let cause =
        |finding| if let AuditFinding::Phantom { cause, .. } = finding { Some(cause.to_string()) } else { None };
    findings(setup).into_iter().filter_map(cause).collect()
}

/// The part of the first bot's hits taken that `is` the reason for.
fn share_of_hits(bots: &[&str], is: fn(DodgeFailureCause) -> bool) -> f64 {
    let blames: Vec<_> = hit_analyses(&setup(bots, 5, 1)).map(|analysis| analysis.blame).collect();
    assert!(blames.len() >= 8, "{bots:?}: {blames:?}");
    blames.iter().filter(|&&blame| is(blame)).count() as f64 / blames.len() as f64
}

#[test]
fn each_kind_of_hit_gets_its_own_reason() {
    assert_eq!(
        share_of_hits(&["walls gun=Unarmed", "linear distance=900"], |blame| blame == DodgeFailureCause::NeverSeen),
        1.0
    );
    assert!(
        share_of_hits(&["true-surfer", "knn"], |blame| matches!(
            blame,
            DodgeFailureCause::RatedSafe { danger: Some(_) }
        )) > 0.6
    );
    assert!(
        share_of_hits(&["true-surfer distance=100 keep_away=0", "rammer"], |blame| matches!(
            blame,
            DodgeFailureCause::NoTime { .. }
        )) > 0.5
    );
    assert!(
        share_of_hits(&["book-surfer", "head-on"], |blame| matches!(blame, DodgeFailureCause::FellShort { .. })) > 0.2
    );
}

#[test]
fn the_textbook_surfer_s_waves_are_one_turn_late_and_a_true_surfer_s_are_not() {
    let error = |surfer| audit(&setup(&[surfer, "guessfactor"], 2, 1)).reports[0].mean_error();
    let (book, exact) = (error("book-surfer"), error("true-surfer"));
    assert!(book.turns == 1.0 && book.origin > 3.0, "{book:?}");
    assert!(exact.turns == 0.0 && exact.origin == 0.0 && exact.power < 1e-9, "{exact:?}");
}

#[test]
fn a_phantom_is_given_its_cause() {
    let causes = |enemy| phantom_causes(&setup(&["book-surfer gun=Unarmed", enemy], 3, 1));
    let idle = causes("duck");
    assert!(idle.contains("inactivity drain") && !idle.contains("cause unknown") && !idle.contains("wall hit"));
    assert!(causes("rammer gun=Unarmed").contains("ram"));
    assert!(causes("spinner gun=Unarmed speed=8").contains("wall hit"));
}

#[test]
fn a_surfer_strays_from_its_path_only_when_it_rams() {
    assert_eq!(audit(&setup(&["true-surfer", "linear"], 1, 1)).reports[0].furthest_strayed, 0.0);
    assert!(audit(&setup(&["true-surfer distance=100 keep_away=0", "rammer"], 5, 1)).reports[0].furthest_strayed > 0.5);
}

#[test]
fn the_true_histograms_need_nothing_from_the_bot() {
    let reports = audit(&setup(&["head-on", "walls gun=Unarmed"], 2, 1)).reports;
    let share =
        |bins: &[f32], range: std::ops::Range<usize>| bins[range].iter().sum::<f32>() / bins.iter().sum::<f32>();
    assert!(share(&reports[0].fired_at, 14..17) > 0.95, "a head-on gun fires at GuessFactor 0");
    assert!(share(&reports[1].ended_at, 17..31) > 0.7, "a tank that drives on ends up ahead");
}

#[test]
fn reloading_an_unchanged_bot_changes_nothing() {
    let setup = setup(&["true-surfer gun=Virtual", "guessfactor"], 2, 1);
    let mut battle = Battle::new(setup.clone());
    while battle.advance() {
        if battle.moment().turn == 200 {
            let recipe = setup.entries[0].members[0].recipe.clone();
            battle.edit(&BattleEdit::Reload { tank: 0, recipe, why: String::new() });
        }
    }
    assert_eq!(battle.hash(), fight(&setup).hash());
}

#[test]
fn in_tank_royale_a_hit_that_the_next_scan_shows_is_a_phantom_s_cause() {
    let mut setup = setup(&["book-surfer power.usual=0.5", "duck"], 2, 1);
    setup.physics.rules = RuleSet::Royale;
    let causes = phantom_causes(&setup);
    assert!(causes.contains("bullet damage") && !causes.contains("cause unknown"));
}

#[test]
fn waves_two_turns_apart_are_each_paired_with_their_own_bullet() {
    let (mut setup, mut pairs) = (setup(&["true-surfer", "guessfactor"], 1, 1), 0);
    setup.physics.gun_cooling = 0.7;
    watch(&setup, |frame| {
        for belief in frame.tanks[0].debug_info.waves.iter().flatten() {
            if let Some(truth) = frame.waves.iter().find(|truth| (truth.owner, truth.fired) == (1, belief.fired)) {
                assert_eq!(truth_of(belief, &frame.waves).unwrap().bullet, truth.bullet);
                assert_eq!(belief_in(truth, &frame.tanks[0].debug_info).unwrap().fired, belief.fired);
                pairs += 1;
            }
        }
    });
    assert!(pairs > 100);
}

#[test]
fn a_script_that_shows_only_its_chosen_path_is_not_taken_to_be_trapped() {
    let text = include_str!("../../bots/script-surfer.luau").replace(
        "showPath(paths[index], dangers[index], plan == best)",
        "if plan == best then showPath(paths[index], dangers[index], true) end",
    );
    let (trapped, free): (Vec<_>, Vec<_>) =
        hit_analyses(&scripted(&text, "knn", 5)).partition(|hit| matches!(hit.blame, DodgeFailureCause::NoTime { .. }));
    assert!(free.len() > 2 * trapped.len() && free.iter().all(|hit| hit.reach.is_none()), "{trapped:?} {free:?}");
}
