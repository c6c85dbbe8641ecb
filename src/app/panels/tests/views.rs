use super::*;
use crate::app::camera::ArenaView;
use crate::app::legend;
use crate::app::notice::Notice;
use crate::app::overlays::OverlaySwitches;
use crate::app::settings::Preferences;
use crate::view::View;

impl User {
    fn overlays(&self) -> Vec<&'static str> {
        self.get::<OverlaySwitches>().shown(self.battle().physics.rules).map(|overlay| overlay.name).collect()
    }
}

#[test]
fn each_view_has_its_own_overlays_and_panels_and_keeps_what_the_user_switches() {
    let mut user = User::watches_a_duel();
    assert!(user.overlays().contains(&"Danger") && user.sees("WAVE AUDIT") && user.sees("Nearest wave"));
    user.presses(Key::V);
    assert!(user.overlays() == ["Aim"] && !user.sees("WAVE AUDIT") && user.sees("Next shot"));
    user.presses(Key::Num1);
    user.clicks("Watch");
    assert!(user.overlays().is_empty() && user.sees("Scoreboard") && !user.sees("TUNE"));
    user.clicks("Aiming");
    assert_eq!(user.overlays(), ["Waves", "Aim"]);
    user.clicks("Overlays");
    user.clicks("Reset");
    assert_eq!(user.overlays(), ["Aim"]);
}

#[test]
fn every_overlay_that_draws_has_a_legend() {
    for (bots, turn) in
        [(&["true-surfer", "knn"][..], 200), (&["predator", "walls", "spinner"], 90), (&["jrobots/double"], 400)]
    {
        let user = User::watches(setup(bots, 1, 7), 1, turn);
        let (battle, rules) = (user.battle(), user.battle().physics.rules);
        let bare = legend::entries(battle, &OverlaySwitches::only(&[], rules).unwrap());
        for (overlay, _) in OverlaySwitches::default().switches(rules).filter(|(overlay, _)| overlay.draws_in(battle)) {
            let entries = legend::entries(battle, &OverlaySwitches::only(&[overlay.name], rules).unwrap());
            assert!(entries.iter().any(|entry| !bare.contains(entry)), "{}", overlay.name);
        }
    }
}

#[test]
fn a_notice_and_the_reason_for_a_hit_take_room_from_the_arena_and_cover_none_of_it() {
    let mut user = User::watches(setup(&["true-surfer", "guessfactor"], 3, 7), 3, 200);
    user.clicks_first("why?");
    user.0.state_mut().world_mut().write_message(Notice::new("a long error\n".repeat(40)));
    user.waits();
    let room = user.get::<ArenaView>().room;
    for label in ["Dismiss", "Make it a test", "The bullet came at"] {
        assert!(!user.0.get_by_label_contains(label).rect().intersects(room), "{label}");
    }
    assert!(room.height() > 250.0, "{room}");
}

#[test]
fn a_battle_that_the_user_drives_opens_in_the_driving_view_and_the_next_does_not() {
    let mut user = User::watches(setup(&["human", "guessfactor"], 1, 7), 1, 40);
    assert!(user.overlays() == ["Threats"] && user.battle().driven == Some(0));
    user.presses(Key::N);
    user.clicks("melee");
    user.clicks("Start");
    assert_eq!(user.get::<OverlaySwitches>().view, View::Surfing);
}

#[test]
fn the_interface_grows_with_a_large_window_and_a_chosen_size_is_cut_to_what_fits() {
    let zoom = |width: f32, interface_size| {
        let window = bevy::math::Vec2::new(width, width * 9.0 / 16.0);
        super::super::settings_menu::zoom(window, &Preferences { interface_size, ..Preferences::default() })
    };
    assert_eq!([640.0, 1280.0, 1600.0, 2560.0].map(|width| zoom(width, None)), [0.5, 1.0, 1.0, 1.6]);
    assert_eq!([75, 125, 200].map(|percent| zoom(1280.0, Some(percent))), [0.75, 1.25, 1.28]);
}
