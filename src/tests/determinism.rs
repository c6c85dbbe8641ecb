use itertools::iproduct;

use super::{fight, setup, tallies, watch};
use crate::battle::{Battle, BattleEdit, BattleSetup};
use crate::bot::{HumanInput, ParameterKind, ParameterValue};
use crate::geometry::Point;
use crate::roster::BotLoader;
use crate::rules::RuleSet;

/// These change only with the rules or with a bot's behaviour, and then on purpose.
#[test]
fn a_seed_gives_the_same_battle_everywhere() {
    let hash = |bots: &[&str], rounds| format!("{:016x}", fight(&setup(bots, rounds, 7)).hash());
    let hashes = [
        hash(&["walls", "spinner", "rammer", "duck"], 3),
        hash(&["true-surfer precise=true", "guessfactor"], 3),
        hash(&["teams"], 1),
        hash(&["champion", "pattern"], 2),
    ];
    assert_eq!(hashes, ["a0a120a1aa682262", "5260aff42e26defd", "162d9e7603f3c70a", "9b92e0c85a6f6bc4"]);
}

#[test]
fn scripts_and_the_other_games_give_the_same_battles_everywhere() {
    let hash = |bots: &[&str], rules: RuleSet| {
        let setup = BattleSetup { physics: rules.physics(), ..setup(bots, 2, 7) };
        format!("{:016x}", fight(&setup).hash())
    };
    let hashes = [
        hash(&["script-surfer", "first-bot"], RuleSet::Classic),
        hash(&["true-surfer", "script-surfer"], RuleSet::Royale),
        hash(&RuleSet::Jrobots.game().usual_bots, RuleSet::Jrobots),
    ];
    assert_eq!(hashes, ["1e87e6f09595aaf2", "9994eff7adca85ce", "a0893c4b6c0d240b"]);
}

/// Luau computes `a - floor(a / b) * b`. With the last two steps fused, as C++ compilers do on ARM, this is -5.6e-17.
#[test]
fn a_script_s_remainder_is_rounded_at_each_step() {
    let script = super::scripted("function run() print(tonumber('1') % tonumber('0.1')) end", "duck", 1);
    assert_eq!(super::console(&script, crate::bot::debug_info::ConsoleLineKind::Remark)[0].1, "0");
}

#[test]
fn another_seed_gives_another_battle() {
    let hash = |seed| fight(&setup(&["walls", "spinner"], 1, seed)).hash();
    assert_ne!(hash(1), hash(2));
}

#[test]
fn watching_changes_nothing_for_any_bot() {
    let names = BotLoader::new(None).bots().into_iter().map(|bot| bot.name);
    let (robots, tanks): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with("jrobots/"));
    for group in tanks.chunks(4).chain(robots.chunks(2)).filter(|group| group.len() > 1) {
        let setup = setup(&group.iter().map(String::as_str).collect::<Vec<_>>(), 1, 3);
        assert_eq!(watch(&setup, |_| {}).hash(), fight(&setup).hash(), "{group:?}");
    }
}

#[test]
fn of_two_equal_bots_the_first_scores_no_more() {
    let tallies = tallies(&setup(&["rammer", "rammer"], 1000, 1));
    let wins = f64::from(tallies[0].firsts()) / f64::from(tallies[0].firsts() + tallies[1].firsts());
    assert!((wins - 0.5).abs() < 0.05, "the first won {wins}");
}

#[test]
fn an_edit_acts_on_the_bot_s_next_decision() {
    let mut battle = Battle::new(setup(&["spinner", "duck"], 1, 1));
    let velocity_after_turn = |battle: &mut Battle| {
        battle.advance();
        battle.frame().tanks[0].status.chassis.velocity
    };
    assert_eq!([(); 2].map(|()| velocity_after_turn(&mut battle)), [1.0, 2.0]);
    battle.edit(&BattleEdit::Set { tank: 0, path: "movement.speed".into(), value: ParameterValue::Number(0.5) });
    // The orders for turn 3 were given on seeing turn 2.
    assert_eq!([(); 3].map(|()| velocity_after_turn(&mut battle)), [3.0, 1.0, 0.5]);
}

#[test]
fn statistics_derived_afresh_are_the_ones_that_had_built_up() {
    for bot in ["true-surfer", "true-surfer gun=GuessFactor danger=Knn", "book-surfer gun=Virtual"] {
        let setup = setup(&[bot, "guessfactor"], 3, 5);
        let mut battle = Battle::new(setup.clone());
        while battle.advance() {
            if battle.moment().turn == 100 {
                // Any edit makes every part start again from the raw logs.
                battle.edit(&BattleEdit::Set {
                    tank: 0,
                    path: "power.usual".into(),
                    value: ParameterValue::Number(1.95),
                });
            }
        }
        assert_eq!(battle.hash(), fight(&setup).hash(), "{bot}");
    }
}

#[test]
fn every_part_can_be_swapped_in_and_every_value_taken_to_its_limits_in_mid_battle() {
    let setup = setup(&["true-surfer", "knn"], 1000, 2);
    let mut battle = Battle::new(setup.clone());
    let mut pending = vec![(setup.entries[0].members[0].recipe.clone(), String::new(), Vec::new())];
    let mut tried = 0;
    while let Some((recipe, under, swaps)) = pending.pop() {
        let depth = under.matches('.').count();
        let below = recipe.parameters().into_iter().filter(|parameter| parameter.path.starts_with(&under));
        for parameter in below.filter(|parameter| depth > 0 || !parameter.path.contains('.')) {
            assert!(parameter.help.ends_with('.'), "{} has no help", parameter.path);
            let values = match &parameter.kind {
                ParameterKind::Number { range, .. } => {
                    vec![ParameterValue::Number(*range.start()), ParameterValue::Number(*range.end())]
                }
                ParameterKind::Switch => vec![ParameterValue::Switch(false), ParameterValue::Switch(true)],
                ParameterKind::Choice(options) => {
                    options.iter().map(|(name, _)| ParameterValue::Name(name.clone())).collect()
                }
            };
            for value in values {
                let tuned = recipe.tuned(&parameter.path, &value).unwrap();
                assert!(tuned.parameters().iter().any(|now| now.path == parameter.path && now.value == value));
                let mut edits: Vec<_> = swaps.clone();
                edits.push(BattleEdit::Set { tank: 0, path: parameter.path.clone(), value: value.clone() });
                edits.iter().for_each(|edit| battle.edit(edit));
                for _ in 0..25 {
                    battle.advance();
                    assert_eq!(
                        battle
                            .frame()
                            .incidents
                            .iter()
                            .find(|incident| matches!(incident, crate::frame::TurnEvent::BadOrder { .. })),
                        None,
                        "{} = {value}",
                        parameter.path
                    );
                }
                tried += 1;
                if matches!(value, ParameterValue::Name(_)) && depth < 2 && !parameter.path.contains("guns") {
                    pending.push((tuned, format!("{}.", parameter.path), edits));
                }
            }
        }
    }
    assert!(tried > 400 && !battle.is_over(), "only {tried} were tried");
}

#[test]
fn a_human_drives_aims_and_fires() {
    let mut battle = Battle::new(setup(&["human", "duck"], 1, 4));
    let [me, duck]: [Point; 2] = [0, 1].map(|tank| battle.frame().tanks[tank].status.chassis.position);
    let mut hold = |controls, turns| {
        battle.edit(&BattleEdit::Control(controls));
        for _ in 0..turns {
            battle.advance();
        }
        battle.frame().tanks[0].clone()
    };
    let idle = hold(HumanInput { aim: Some(duck), ..HumanInput::default() }, 60);
    assert_eq!((idle.status.chassis.position, idle.tally.shots), (me, 0));
    assert!(hold(HumanInput { aim: Some(duck), trigger: true, ..HumanInput::default() }, 90).tally.hits > 0);
    let moving = hold(HumanInput { throttle: -1.0, steering: 1.0, ..HumanInput::default() }, 3).status.chassis;
    assert!(moving.velocity < 0.0 && idle.status.chassis.heading.turn_to(moving.heading).radians() > 0.0);
}

#[test]
fn the_smallest_fields_are_played_on_or_refused() {
    let mut played = 0;
    for (side, rules) in iproduct!((100..260).step_by(7), [RuleSet::Classic, RuleSet::Royale]) {
        for is_placed in [false, true] {
            let mut setup = setup(&["true-surfer", "champion", "predator"], 1, side.into());
            (setup.physics.field, setup.physics.rules) = ((side, side).try_into().unwrap(), rules);
            for (member, (x, y)) in
                setup.members_mut().zip([(20.0, 20.0), (80.0, 20.0), (50.0, 80.0)]).filter(|_| is_placed)
            {
                (member.start.x, member.start.y) = (Some(x), Some(y));
            }
            assert!(setup.check().is_ok() || (!is_placed && side < 200));
            played += setup.check().map_or(0, |()| fight(&setup).totals().count());
        }
    }
    assert!(played > 150, "{played}");
}

#[test]
fn a_start_with_one_coordinate_keeps_to_it_in_every_game() {
    for rules in RuleSet::ALL {
        let mut setup = setup(&rules.game().usual_bots, 1, 1);
        setup.physics = rules.physics();
        setup.entries[0].members[0].start.x = Some(123.0);
        let start = |seed| Battle::preview(&BattleSetup { seed, ..setup.clone() }).tanks[0].status.chassis.position;
        assert!(start(1).x == 123.0 && start(2).x == 123.0 && start(1).y != start(2).y, "{rules}");
    }
}
