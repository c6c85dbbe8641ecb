use super::*;
use crate::app::camera::ArenaView;
use crate::app::panels::WhatIfPanel;
use crate::engine::TankChange;
use crate::geometry::Point;

impl User {
    fn on_screen(&self, spot: Point) -> egui::Pos2 {
        self.get::<ArenaView>().to_window(spot)
    }

    fn presses_button(&mut self, pos: egui::Pos2, button: egui::PointerButton, pressed: bool) {
        self.0.hover_at(pos);
        self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
        self.waits();
    }

    /// Drags from a handle to a spot on the field. The first move can open a panel, which shifts the field.
    fn drags(&mut self, handle: &str, to: Point) {
        let from = self.0.get_by_label(handle).rect().center();
        self.presses_button(from, egui::PointerButton::Primary, true);
        for _ in 0..2 {
            self.0.hover_at(self.on_screen(to));
            self.waits();
        }
        self.presses_button(self.on_screen(to), egui::PointerButton::Primary, false);
    }

    fn changes(&self) -> Vec<TankChange> {
        self.battle().what_if.as_ref().unwrap().changes.clone()
    }
}

#[test]
fn a_tank_is_dragged_turned_and_aimed_and_the_original_plays_on_as_a_ghost() {
    let mut user = User::watches_a_duel();
    user.drags("Drag guessfactor", Point::new(400.0, 300.0));
    user.drags("Turn the tank", Point::new(600.0, 300.0));
    user.clicks("Fire a shot");
    user.drags("Aim the shot", Point::new(400.0, 100.0));
    let [TankChange { tank: 1, x: Some(400.0), y: Some(300.0), heading: Some(90.0), fire: Some(shot), .. }] =
        user.changes()[..]
    else {
        panic!("{:?}", user.changes())
    };
    assert_eq!((shot.angle, user.battle().chosen), (Some(180.0), 0));

    user.presses(Key::Period);
    let moved = user.battle().frame.tanks[1].status.chassis.position;
    assert!(user.battle().frame.moment.turn == 101 && moved.distance(Point::new(400.0, 300.0)) < 8.01, "{moved}");
    (0..4).for_each(|_| user.presses(Key::Period));
    assert!(user.battle().frame.bullets.iter().any(|bullet| bullet.shot.heading.degrees() == 180.0));
    assert!(user.sees("OUTCOME") && user.sees("hits taken"));

    let original = crate::tests::recorded(&setup(&["true-surfer", "guessfactor"], 1, 7)).round(1).unwrap();
    let ghost = |user: &User| user.battle().ghost.as_ref().unwrap().round(1).unwrap().energies.clone();
    assert_eq!(ghost(&user), original.energies);
    user.clicks("Back to edit");
    user.clicks("Tank's energy");
    user.clicks("Play on");
    assert_eq!(ghost(&user), original.energies, "another go keeps the original, and not the first go");
}

#[test]
fn a_tank_cannot_be_dragged_onto_another_or_off_the_field() {
    let mut user = User::watches_a_duel();
    user.drags("Drag guessfactor", Point::new(-8.0, 300.0));
    user.drags("Drag guessfactor", user.battle().pose(0).position);
    assert_eq!((user.changes()[0].x, user.changes()[0].y), (Some(18.0), Some(300.0)));
    user.clicks("Undo all");
    assert_eq!(user.changes(), []);
}

#[test]
fn a_hundred_tries_say_how_often_the_bot_is_hit() {
    for (bots, words) in [(["duck", "head-on"], "Hit in 100 of 100"), (["true-surfer", "duck"], "Hit in 0 of 100")] {
        let mut user = User::watches(setup(&bots, 1, 7), 1, 60);
        user.presses(Key::I);
        user.clicks("Try it 100 times");
        user.waits_until(|user| !user.get::<WhatIfPanel>().is_working());
        user.waits();
        assert!(user.sees(words), "{bots:?}");
    }
}

#[test]
fn a_situation_opens_paused_with_its_changes_and_plays_as_the_command_line_does() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/what-if.situation");
    let situation = BotLoader::new(None).setup(&[file]).unwrap();
    let mut user = User::opens(Ok(BattleOrReplay::Battle(situation.clone())), None);
    let moment = situation.situation.as_ref().unwrap().moment(&situation.physics);
    assert_eq!((user.battle().frame.moment, user.playhead().state), (moment, PlayState::Paused));
    assert!(user.sees("WHAT IF") && user.changes() == situation.situation.as_ref().unwrap().changes);
    user.plays();
    assert_eq!(user.battle().timeline.hash(), Some(fight(&situation).hash()));
}

#[test]
fn a_replay_says_why_it_has_no_what_if() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2/what-if.replay");
    let replay = BattleOrReplay::Replay(Box::new(ReplayReader::open(file.as_ref()).unwrap()));
    let mut user = User::opens(Ok(replay), Some(RoundAndTurn { round: 1, turn: 40 }));
    assert!(user.sees("made to fire"));
    user.clicks("What if");
    assert!(user.sees("A replay has no bots") && user.battle().what_if.is_none());
}

#[test]
fn a_paused_tank_can_still_be_clicked_to_choose_it_or_to_fire_at_it() {
    let mut user = User::watches_a_duel();
    let click = |user: &mut User, tank, button| {
        let at = user.on_screen(user.battle().pose(tank).position);
        user.0.hover_at(at);
        user.waits();
        for pressed in [true, false] {
            user.0.event(egui::Event::PointerButton { pos: at, button, pressed, modifiers: Default::default() });
        }
        user.waits();
    };
    click(&mut user, 1, egui::PointerButton::Primary);
    assert!(user.battle().chosen == 1 && user.battle().what_if.is_none());
    user.presses(Key::I);
    click(&mut user, 0, egui::PointerButton::Secondary);
    assert!(matches!(user.changes()[..], [TankChange { tank: 1, fire: Some(_), x: None, .. }]));
}
