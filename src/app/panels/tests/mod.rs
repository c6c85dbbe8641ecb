//! Tests that drive the window's real systems by the panels' labels, with a real battle and no screen.

mod memory;
mod views;
mod what_if;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use bevy::prelude::{App, Entity, FileDragAndDrop, Resource, State, TaskPoolPlugin};
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{self, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::{FirstLaunchHint, LabDialog};
use crate::app::screens::Screen;
use crate::app::session::{BattleCommand, LiveEditedBots, PauseCondition, PlayState, PlaybackControl, PlaybackSpeed};
use crate::app::shown::ShownBattle;
use crate::battle::BattleSetup;
use crate::bot::{ParameterValue, find_parameter};
use crate::files::InputError;
use crate::frame::{RoundAndTurn, TurnEvent};
use crate::hosts::rust::RustBot;
use crate::replay::{BattleOrReplay, ReplayReader};
use crate::roster::BotLoader;
use crate::tests::{fight, script, scripted, setup};

const TIMEOUT: Duration = Duration::from_secs(300);

struct User(Harness<'static, App>);

impl User {
    /// The clock stands still, so turns are played only by stepping or flat out.
    fn opens(show: Result<BattleOrReplay, InputError>, at: Option<RoundAndTurn>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        crate::app::add_interface(&mut app, BotLoader::new(None));
        crate::app::begin(app.world_mut(), show, at);
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            app.update();
            super::show(app.world_mut(), ui.new_child(egui::UiBuilder::new()));
        };
        let mut user = Self(Harness::builder().with_size([1280.0, 720.0]).build_ui_state(frame, app));
        user.waits();
        user
    }

    fn watches(setup: BattleSetup, round: u32, turn: u32) -> Self {
        Self::opens(Ok(BattleOrReplay::Battle(setup)), Some(RoundAndTurn { round, turn }))
    }

    fn watches_a_duel() -> Self {
        Self::watches(setup(&["true-surfer", "guessfactor"], 2, 7), 1, 100)
    }

    #[track_caller]
    fn waits_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.0.step();
        while !is_done(self) {
            assert!(start.elapsed() < TIMEOUT, "it never happens");
            std::thread::sleep(Duration::from_millis(1));
            self.0.step();
        }
    }

    /// Waits until the battle has done what it was told, nothing is loading, and the panels have settled.
    fn waits(&mut self) {
        let is_busy =
            |user: &Self| user.0.state().world().get_resource::<PlaybackControl>().is_some_and(|it| it.is_catching_up);
        (0..8).for_each(|_| self.waits_until(|user| !is_busy(user) && !user.sees("Loading…")));
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.state().world().resource()
    }

    fn sends(&mut self, commands: impl IntoIterator<Item = BattleCommand>) {
        self.0.state_mut().world_mut().write_message_batch(commands);
        self.waits();
    }

    fn tunes(&mut self, path: &str, value: ParameterValue) {
        self.sends([BattleCommand::Tune(path.into(), value)]);
    }

    /// Plays flat out, until it pauses or ends.
    fn plays(&mut self) {
        let is_paused = self.playhead().state == PlayState::Paused;
        let world = self.0.state_mut().world_mut();
        world.resource_mut::<PlaybackSpeed>().speed_index = PlaybackSpeed::FLAT_OUT;
        world.write_message_batch(is_paused.then_some(BattleCommand::TogglePause));
        self.waits_until(|user| user.playhead().state != PlayState::Playing || user.playhead().is_at_end);
        self.waits();
        self.0.state_mut().world_mut().resource_mut::<PlaybackSpeed>().speed_index = 0;
        self.sends([BattleCommand::Pause]);
    }

    fn waits_for_the_lab(&mut self) {
        self.waits_until(|user| !user.get::<LabDialog>().is_working());
        self.waits();
    }

    fn goes_to(&mut self, round: u32, turn: u32) {
        self.sends([BattleCommand::Seek(RoundAndTurn { round, turn })]);
    }

    fn clicks_first(&mut self, text: &str) {
        self.0.query_all_by_label_contains(text).next().unwrap().click_accesskit();
        self.waits();
    }

    fn clicks(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.waits();
    }

    fn presses(&mut self, key: Key) {
        self.0.key_press(key);
        self.waits();
    }

    fn types(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.into()));
        self.waits();
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn battle(&self) -> &ShownBattle {
        self.get()
    }

    fn playhead(&self) -> &PlaybackControl {
        self.get()
    }

    fn value(&self, name: &str) -> ParameterValue {
        find_parameter(&self.get::<LiveEditedBots>().sliders.now, name).unwrap().value.clone()
    }
}

#[test]
fn turns_that_were_played_flat_out_have_all_their_overlays_and_can_be_re_run() {
    let setup = setup(&["true-surfer", "guessfactor"], 5, 7);
    let mut user = User::watches(setup.clone(), 1, 10);
    user.plays();
    assert_eq!(user.battle().timeline.hash(), Some(fight(&setup).hash()));
    for round in [4, 2] {
        user.goes_to(round, 120);
        assert_eq!(user.battle().frame.moment, RoundAndTurn { round, turn: 120 });
        assert!(user.battle().debug_info().aim.is_some() && user.battle().debug_info().paths.len() == 3);
    }
    user.sends([BattleCommand::Rerun]);
    user.plays();
    assert_eq!(user.battle().timeline.hash(), Some(fight(&setup).hash()));
}

#[test]
fn shortcuts_with_the_command_key_open_their_dialogs() {
    for (key, title) in [(Key::N, "Presets"), (Key::O, "Cancel"), (Key::S, "Save the replay")] {
        let mut user = User::watches_a_duel();
        assert!(!user.sees(title));
        user.0.key_press_modifiers(egui::Modifiers::COMMAND, key);
        user.waits();
        assert!(user.sees(title), "{title}");
    }
}

#[test]
fn a_pause_condition_stops_on_its_very_turn_when_flat_out() {
    let mut user = User::watches(setup(&["true-surfer", "guessfactor"], 9, 7), 2, 10);
    user.sends([BattleCommand::PauseWhen(PauseCondition::Hit, true)]);
    user.plays();
    let is_hit = |incident: &TurnEvent| matches!(incident, TurnEvent::Hit { victim: 0, .. });
    assert!(user.battle().frame.incidents.iter().any(is_hit) && user.battle().debug_info().aim.is_some());
}

#[test]
fn a_step_is_exactly_one_turn() {
    let mut user = User::watches_a_duel();
    user.clicks("Step");
    assert_eq!(user.battle().frame.moment, RoundAndTurn { round: 1, turn: 101 });
    user.presses(Key::Period);
    assert_eq!((user.battle().frame.moment.turn, user.playhead().state), (102, PlayState::Paused));
}

#[test]
fn a_restart_keeps_the_seed_and_the_sliders() {
    let mut user = User::watches_a_duel();
    user.clicks("movement.distance");
    assert_eq!(user.value("distance"), ParameterValue::Number(550.0), "the middle of the slider");
    user.clicks("Restart");
    assert_eq!((user.battle().frame.moment.turn, user.value("distance")), (0, ParameterValue::Number(550.0)));
    user.clicks("Next round");
    user.clicks("Next round");
    assert_eq!(
        user.battle().timeline.hash(),
        Some(fight(&setup(&["true-surfer distance=550", "guessfactor"], 2, 7)).hash())
    );
    assert!(user.sees("Pick another battle"), "the results are shown");
}

#[test]
fn a_slider_changes_the_very_next_frame_and_can_be_reset() {
    let mut user = User::watches_a_duel();
    let bins = |user: &User| user.battle().debug_info().waves.as_ref().unwrap()[0].danger.len();
    let before = bins(&user);
    user.clicks("movement.danger.bins");
    user.clicks("Step");
    assert_eq!(bins(&user), 77);
    user.clicks("reset");
    user.clicks("Step");
    assert_eq!(bins(&user), before);
}

#[test]
fn a_card_chooses_whose_view_is_shown_and_a_part_can_be_swapped() {
    let mut user = User::watches_a_duel();
    user.clicks("View guessfactor");
    assert!(user.sees("TUNE · guessfactor") && user.battle().debug_info().waves.is_none());
    user.clicks("Choose movement");
    user.clicks("GoToSurf");
    user.clicks("Step");
    assert!(user.sees("GoTo surfing · GuessFactor gun") && user.battle().debug_info().waves.is_some());
}

#[test]
fn the_danger_tab_lists_every_segment_with_its_samples() {
    let mut user = User::watches(
        setup(
            &[
                "true-surfer danger=Bins by.lateral_velocity=1 by.wall_distance=1 by.acceleration=1 by.distance=3",
                "knn",
            ],
            3,
            7,
        ),
        3,
        100,
    );
    user.clicks("segments");
    assert!(user.sees("of 3 segments have samples") && user.sees("Segment 3: "));
    assert!(!user.sees("Segment 3: 0 samples") || !user.sees("Segment 2: 0 samples"));
}

#[test]
fn the_picker_searches_adds_a_bot_twice_and_starts() {
    let mut user = User::watches_a_duel();
    user.presses(Key::N);
    user.types("wall");
    assert!(user.sees("Add walls") && !user.sees("Add duck"));
    user.clicks("Add walls");
    user.clicks("Add walls");
    user.clicks("Remove guessfactor");
    user.clicks("Start");
    let names: Vec<_> = user.battle().line_up.sides.iter().map(|side| side.name.as_str()).collect();
    assert_eq!(names, ["true-surfer", "walls (1)", "walls (2)"]);
}

#[test]
fn with_no_battle_the_window_says_why_and_a_preset_starts_one() {
    let mut user = User::opens(Err(InputError::new("bots/x.ron is broken")), None);
    assert!(user.sees("bots/x.ron is broken") && user.sees("at least two bots"));
    user.clicks("Start");
    assert_eq!(*user.get::<State<Screen>>(), Screen::Empty);
    user.clicks("melee");
    user.clicks("Start");
    assert_eq!(user.battle().frame.tanks.len(), 10);
}

#[test]
fn a_moment_past_the_round_s_end_stops_at_that_end_and_says_so() {
    let user = User::watches(setup(&["rammer", "duck"], 2, 1), 1, 99_999);
    assert!(user.battle().frame.verdict.is_some() && user.sees("Round 1 ends on turn"));
}

#[test]
fn going_back_shows_every_panel_as_it_was() {
    let mut user = User::watches_a_duel();
    let picture = |user: &User| {
        let battle = user.battle();
        (
            battle.standings(),
            battle.round.report(0, battle.frame.moment.turn).waves,
            user.value("distance"),
            battle.chosen_tank().status.energy,
        )
    };
    let then = picture(&user);
    user.clicks("Step");
    user.clicks("movement.distance");
    user.clicks("Next round");
    assert_ne!(picture(&user), then);
    user.clicks("Step back");
    assert!(user.battle().frame.verdict.is_some());
    user.clicks("Go to round 1");
    assert_eq!(user.battle().frame.moment, RoundAndTurn { round: 1, turn: 0 });
    user.goes_to(1, 100);
    assert_eq!(picture(&user), then);
    user.clicks("Timeline");
    assert!(user.battle().frame.moment.turn > 200 && !user.playhead().is_live);
}

#[test]
fn it_pauses_on_the_turn_of_a_hit_and_one_click_says_why() {
    let mut user = User::watches(setup(&["true-surfer", "guessfactor"], 5, 7), 1, 0);
    user.clicks("pause when…");
    user.clicks("it is hit");
    user.presses(Key::Escape);
    user.plays();
    let hit = user.battle().frame.clone();
    assert!(hit.incidents.iter().any(|incident| matches!(incident, TurnEvent::Hit { victim: 0, .. })));

    user.clicks_first("why?");
    assert!(
        user.battle()
            .frame
            .incidents
            .iter()
            .any(|incident| matches!(incident, TurnEvent::Fired(shot) if shot.owner == 1))
    );
    assert!(user.sees("The bullet came at GF") && user.sees("That wave"));
    user.clicks("Go to the hit");
    assert_eq!(user.battle().frame.moment, hit.moment);
}

#[test]
fn a_rerun_with_nothing_changed_is_the_same_battle_even_in_round_30() {
    let mut user = User::watches(setup(&["true-surfer", "rammer"], 31, 7), 3, 20);
    user.clicks("movement.distance");
    user.sends([BattleCommand::PauseWhen(PauseCondition::RoundEnd, true)]);
    user.plays();
    user.sends([BattleCommand::PauseWhen(PauseCondition::RoundEnd, false)]);
    user.plays();
    user.clicks("Close");
    let hash = user.battle().timeline.hash().unwrap();
    assert_ne!(hash, fight(&setup(&["true-surfer", "rammer"], 31, 7)).hash(), "the edit is part of the battle");
    let standings = user.battle().standings();

    for (round, turn) in [(30, 40), (1, 0), (2, 0)] {
        user.goes_to(round, turn);
        user.clicks("Re-run from here");
        assert_eq!(user.battle().frame.moment, RoundAndTurn { round, turn });
        user.plays();
        user.clicks("Close");
        assert_eq!((user.battle().timeline.hash(), user.battle().standings()), (Some(hash), standings.clone()));
    }
}

#[test]
fn a_slider_moved_while_rewound_waits_for_a_rerun_which_parts_from_its_ghost_there() {
    let mut user = User::watches(setup(&["true-surfer", "guessfactor"], 2, 7), 1, 300);
    user.goes_to(1, 100);
    user.tunes("movement.distance", ParameterValue::Number(100.0));
    user.waits();
    assert!(user.get::<LiveEditedBots>().has_pending() && user.sees("applies in a re-run"));
    user.clicks("Re-run from here");
    user.clicks("Pause");
    let apart = |user: &User| {
        let battle = user.battle();
        battle.ghost_frame().unwrap().tanks[0]
            .status
            .chassis
            .position
            .distance(battle.chosen_tank().status.chassis.position)
    };
    assert!(apart(&user) < 1e-3);
    (0..15).for_each(|_| user.presses(Key::Period));
    assert!(apart(&user) > 5.0 && user.sees("101: distance = 100"));
}

#[test]
fn the_audit_shows_the_textbook_surfer_s_late_waves() {
    let user = User::watches(setup(&["book-surfer", "guessfactor"], 1, 7), 1, 100);
    assert!(user.sees("WAVE AUDIT") && user.sees("+1.00"));
}

#[test]
fn every_tab_has_something_to_say_of_a_replay_too() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("duel.replay");
    User::watches_a_duel().battle().timeline.save(&path).unwrap();
    let replay = BattleOrReplay::Replay(Box::new(ReplayReader::open(&path).unwrap()));
    let mut user = User::opens(Ok(replay), Some(RoundAndTurn { round: 1, turn: 99 }));
    assert!(user.sees("a replay cannot be tuned"));
    for (tab, words) in [
        ("Danger", "arrives in"),
        ("Gun", "Next shot · GF"),
        ("Radar", "guessfactor"),
        ("Truth", "true waves"),
        ("Watch", "Plot of distance"),
        ("Console", "wave of power 1.95"),
    ] {
        user.clicks(&format!("{tab} tab"));
        assert!(user.sees(words), "{tab}");
    }
    user.clicks("Step");
    assert!(user.playhead().is_at_end);
}

#[test]
fn a_part_that_is_chosen_again_is_the_file_s_own() {
    let mut user = User::watches(setup(&["predator", "walls"], 1, 1), 1, 10);
    user.tunes("power.usual", ParameterValue::Number(1.0));
    let before = user.get::<LiveEditedBots>().sliders.member.recipe.parameters();
    for gun in ["Knn", "Virtual"] {
        user.tunes("gun", ParameterValue::Name(gun.into()));
    }
    assert_eq!(user.get::<LiveEditedBots>().sliders.member.recipe.parameters(), before);
}

#[test]
fn a_replay_shows_the_values_that_followed_a_swap_and_a_reset() {
    let mut user = User::watches_a_duel();
    user.tunes("gun", ParameterValue::Name("Pattern".into()));
    user.clicks("Step");
    user.tunes("power.usual", ParameterValue::Number(1.0));
    user.clicks("Step");
    let tuned = user.get::<LiveEditedBots>().sliders.member.clone();
    user.clicks("reset");
    user.clicks("Step");
    for (turn, recipe) in [(100, &tuned.original), (102, &tuned.recipe), (103, &tuned.original)] {
        user.goes_to(1, turn);
        assert_eq!(user.battle().recorded_parameters(), recipe.parameters(), "{turn}");
    }
}

#[test]
fn a_bot_with_nothing_to_tune_says_how_to_get_a_slider() {
    assert!(User::watches(scripted("function run() end", "walls", 1), 1, 5).sees("It has no parameters"));
    assert!(!User::watches_a_duel().sees("It has no parameters"));
}

#[test]
fn a_figure_that_rounds_to_nothing_has_no_minus() {
    assert_eq!([-0.004, -0.006, 0.5].map(super::widgets::signed), ["+0.00", "-0.01", "+0.50"]);
}

#[test]
fn a_breakpoint_stops_the_window_on_its_turn_and_says_why() {
    let code = "function onTurn() if battle.turn == 70 then pause('look at', 7) end end";
    let mut user = User::watches(scripted(code, "walls", 1), 1, 0);
    user.plays();
    assert_eq!((user.battle().frame.moment.turn, user.playhead().state), (70, PlayState::Paused));
    assert!(user.sees("mine paused: look at 7"));
}

#[test]
fn a_rerun_plays_the_old_code_up_to_the_playhead_and_the_new_code_after_it() {
    let code = |word: &str| format!("function onTurn() memory.n = (memory.n or 0) + 1 print('{word}', memory.n) end");
    let mut user = User::watches(scripted(&code("old"), "walls", 1), 1, 90);
    user.goes_to(1, 50);
    user.sends([BattleCommand::Reload(0, script(&code("new")).members.remove(0))]);
    user.clicks("Re-run from here");
    user.plays();
    let said = |turn| user.battle().timeline.frame(turn).unwrap().tanks[0].debug_info.log[0].text.clone();
    assert_eq!([49, 50, 51, 90].map(said), ["old 50", "old 51", "new 52", "new 91"]);
}

#[test]
fn going_back_before_a_save_does_not_bring_back_the_old_code() {
    let code = |word: &str| format!("parameter('n', 1, {{ min = 0, max = 9 }}) function onTurn() print('{word}') end");
    for button in ["Restart", "Re-run from here"] {
        let mut user = User::watches(scripted(&code("old"), "walls", 1), 1, 60);
        user.sends([BattleCommand::Reload(0, script(&code("new")).members.remove(0))]);
        user.clicks("Step");
        user.goes_to(1, 20);
        user.tunes("n", ParameterValue::Number(2.0));
        user.clicks(button);
        user.plays();
        let said = user.battle().timeline.frame(30).unwrap().tanks[0].debug_info.log[0].text.clone();
        assert_eq!((&*said, user.value("n")), ("new", ParameterValue::Number(2.0)), "{button}");
    }
}

#[test]
fn a_slider_moved_while_rewound_joins_the_later_ones_at_the_front() {
    let mut user = User::watches_a_duel();
    user.tunes("movement.distance", ParameterValue::Number(300.0));
    user.clicks("Step");
    user.goes_to(1, 50);
    user.tunes("power.usual", ParameterValue::Number(1.0));
    user.presses(Key::L);
    user.clicks("Step");
    assert_eq!([user.value("distance"), user.value("usual")], [300.0, 1.0].map(ParameterValue::Number));
}

#[test]
fn pausing_a_rerun_on_its_way_lets_it_arrive() {
    let mut user = User::watches(setup(&["true-surfer", "guessfactor"], 3, 7), 3, 300);
    user.sends([BattleCommand::Rerun, BattleCommand::TogglePause]);
    assert!(!user.sees("does not repeat") && user.battle().ghost.is_some());
    assert_eq!(
        (user.battle().frame.moment, user.playhead().state),
        (RoundAndTurn { round: 3, turn: 300 }, PlayState::Paused)
    );
}

#[test]
fn is_it_better_needs_a_change_and_then_judges_it() {
    let mut user = User::watches(setup(&["linear", "walls"], 2, 1), 1, 0);
    user.clicks("Is it better?");
    assert!(user.sees("Move a slider first"));
    user.tunes("gun", ParameterValue::Name("HeadOn".into()));
    user.clicks("Is it better?");
    user.waits_for_the_lab();
    assert!(user.sees("It is worse"));
    user.clicks("The comparison's interval");
    assert!(user.sees("60 OF 60 BATTLES") && user.sees("linear with gun = HeadOn"));
    user.clicks("League tab");
    assert!(user.sees("anti-surfer"));
}

#[test]
fn is_it_better_gives_no_verdict_on_a_bot_that_crashes() {
    let code = "parameter('crash', false) function run() ahead(10) assert(not params.crash, 'on purpose') end";
    let mut user = User::watches(scripted(code, "rammer", 1), 1, 0);
    user.tunes("crash", ParameterValue::Switch(true));
    user.clicks("Is it better?");
    user.waits_for_the_lab();
    user.clicks("The comparison's interval");
    assert!(user.sees("Errors: no verdict") && user.sees("on purpose"));
}

#[test]
fn a_league_fills_in_and_its_battles_open_in_the_arena() {
    let mut user = User::watches(setup(&["rammer", "duck"], 2, 1), 1, 0);
    user.clicks("Lab");
    user.clicks("Start");
    user.waits_for_the_lab();
    assert!(user.sees("1  rammer") && user.sees("2  duck") && user.sees("5 OF 5 BATTLES"));
    user.clicks_first("Watch duck 0.0 %");
    let header = &user.battle().timeline.header;
    assert!(!user.sees("5 OF 5") && header.rounds == 35 && header.line_up.sides[0].name == "duck");
}

#[test]
fn a_sweep_plots_each_value_and_opens_a_battle_with_it() {
    let mut user = User::watches(setup(&["linear", "rammer"], 1, 1), 1, 0);
    user.clicks("Lab");
    user.clicks("Sweep tab");
    user.clicks("Start");
    user.waits_for_the_lab();
    user.clicks_first("At 1000: ");
    user.clicks_first("Watch At ");
    assert_eq!(user.value("distance"), ParameterValue::Number(1000.0));
}

#[test]
fn a_bot_that_does_not_repeat_is_led_along_its_past_in_a_rerun() {
    /// A bot that does not repeat: each instance drives further than the one before.
    struct Fickle(u32);

    impl crate::Brain for Fickle {
        fn think(&mut self, senses: &crate::Senses) -> crate::Orders {
            if senses.turn == 0 { crate::Orders::new().ahead(self.0.into()) } else { crate::Orders::new() }
        }
    }

    let (mut setup, made) = (setup(&["duck", "duck"], 1, 1), AtomicU32::new(1));
    setup.entries[0].members[0].recipe = Arc::new(RustBot::new(move || Fickle(made.fetch_add(5, Ordering::Relaxed))));
    let mut user = User::watches(setup, 1, 60);
    user.goes_to(1, 30);
    let then = user.battle().frame.clone();
    user.clicks("Re-run from here");
    assert!(!user.sees("does not repeat") && user.battle().ghost.is_some() && user.battle().frame.repeats(&then));
}

#[test]
fn jrobots_has_its_own_panels_and_a_slider_moves_the_whole_side_in_a_re_run() {
    let mut user = User::watches(setup(&["jrobots/double"], 1, 7), 1, 400);
    for (label, shown) in
        [("Dodging", true), ("Surfing", false), ("Plot of the estimates", true), ("Danger", false), ("Truth", false)]
    {
        assert_eq!(user.sees(label), shown, "{label}");
    }
    user.goes_to(1, 100);
    user.clicks("View jrobots/tango #2");
    user.clicks("keep_moving");
    user.clicks("Re-run from here");
    user.plays();
    user.goes_to(1, 300);
    let battle = user.battle();
    let speeds = battle.frame.tanks.iter().map(|tank| (tank.status.chassis.velocity * 50.0).round());
    assert_eq!((speeds.collect::<Vec<_>>(), battle.ghost.is_some()), (vec![9.0, 9.0, 15.0, 15.0], true));
}

#[test]
fn the_picker_lists_only_the_chosen_game_s_bots_and_checks_the_mode() {
    let mut user = User::watches_a_duel();
    user.clicks("New battle");
    assert!(user.sees("Add duck") && !user.sees("Add jrobots/cadet"));
    user.clicks("Jrobots tab");
    assert!(!user.sees("Add duck") && !user.sees("Gun cooling"));
    user.clicks("Team");
    assert!(user.sees("this is a Team match of 2"));
    user.clicks("Double");
    user.clicks("Start");
    assert_eq!(user.battle().line_up.tanks[3].name, "jrobots/phalanx #2");
}

#[test]
fn a_dropped_bot_takes_the_first_place_and_any_other_file_is_explained() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut user = User::watches_a_duel();
    for (name, outcome) in [("mine.ron", "View mine"), ("notes.txt", "not a wavetank replay")] {
        let path_buf = folder.path().join(name);
        std::fs::write(&path_buf, "Bot()").unwrap();
        let dropped = FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf };
        user.0.state_mut().world_mut().write_message(dropped);
        user.waits_until(|user| user.sees(outcome));
        assert_eq!(user.get::<LiveEditedBots>().current.robocode_names(), ["mine", "guessfactor"]);
    }
}

#[test]
fn saving_a_bot_s_file_reloads_it_and_a_broken_one_leaves_it_as_it_was() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("mine.ron");
    std::fs::write(&path, "Bot(gun: HeadOn())").unwrap();
    let mut user = User::watches(setup(&[path.to_str().unwrap(), "duck"], 1, 1), 1, 5);
    for (text, notice) in [("Bot(gun: Circular())", "Reloaded"), ("Bot(gun: ", "carries on as it was")] {
        // Give the watcher's thread time to note the file's state, or it would miss the change.
        std::thread::sleep(Duration::from_secs(1));
        std::fs::write(&path, text).unwrap();
        user.waits_until(|user| user.sees(notice));
        assert_eq!(user.value("gun"), ParameterValue::Name("Circular".into()));
    }
}

impl User {
    /// Hovers over every visible control. Returns how many there are, and the labels of those with no tooltip.
    fn hovers_over_everything(&mut self) -> (usize, Vec<String>) {
        const CONTROLS: [Role; 6] =
            [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::SpinButton, Role::TextInput];
        let context = self.0.ctx.clone();
        context.global_style_mut(|style| {
            (style.interaction.tooltip_delay, style.interaction.show_tooltips_only_when_still) = (0.0, false);
        });
        let controls = self.0.query_all_by(|node| CONTROLS.contains(&node.role()));
        let controls: Vec<_> = controls.map(|node| (node.rect(), node.accesskit_node().label())).collect();
        let (mut seen, mut silent) = (0, Vec::new());
        for (rect, label) in controls {
            for pointer in [egui::Pos2::ZERO, rect.center()] {
                self.0.hover_at(pointer);
                self.0.run_steps(3);
            }
            let hovered = context.interaction_snapshot(|snapshot| snapshot.hovered.clone());
            let mut responses = hovered.iter().filter_map(|&id| context.read_response(id));
            // While a menu is open, egui shows no tooltip for what lies behind it.
            let is_in_front = |response: &egui::Response| {
                !egui::Popup::is_any_open(&context) || response.layer_id.order != egui::Order::Background
            };
            if responses.any(|response| {
                response.rect == rect && response.enabled() && response.sense.interactive() && is_in_front(&response)
            }) {
                let layers = context.memory(|memory| memory.areas().visible_layer_ids());
                seen += 1;
                silent.extend(
                    layers.iter().all(|layer| layer.order != egui::Order::Tooltip).then(|| format!("{label:?}")),
                );
            }
        }
        (seen, silent)
    }
}

#[test]
fn every_control_has_a_tooltip() {
    let screens: [&[&str]; 12] = [
        &["Settings"],
        &["Overlays"],
        &["What if", "Fire a shot"],
        &["Watch"],
        &["Share", "Export a GIF or a video"],
        &[],
        &["Console tab"],
        &["Help"],
        &["New battle", "Tank Royale tab"],
        &["New battle", "Jrobots tab"],
        &["Lab"],
        &["Lab", "Sweep tab"],
    ];
    let mut silent = std::collections::BTreeSet::new();
    for clicks in screens {
        let mut user = User::watches(setup(&["true-surfer", "twins"], 2, 7), 1, 300);
        clicks.iter().for_each(|label| user.clicks(label));
        let (seen, unexplained) = user.hovers_over_everything();
        assert!(seen > 0, "{clicks:?}");
        silent.extend(unexplained.into_iter().map(|control| format!("{clicks:?}: {control}")));
    }
    assert!(silent.is_empty(), "{silent:?}");
}

#[test]
fn the_first_launch_s_hint_stays_until_it_is_dismissed() {
    let mut user = User::watches_a_duel();
    user.0.state_mut().insert_resource(FirstLaunchHint { is_shown: true });
    user.waits();
    user.clicks("Got it");
    assert!(!user.get::<FirstLaunchHint>().is_shown && user.0.query_by_label("What to try").is_none());
}
