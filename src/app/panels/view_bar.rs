//! The middle of the top bar: a button for each view, and the menu of the present view's overlays.

use bevy::prelude::{Local, MessageReader, Res, ResMut};
use bevy_egui::egui::Ui;

use super::widgets::{caption, pill, sticky_menu};
use crate::app::overlays::OverlaySwitches;
use crate::app::session::BattleStarted;
use crate::app::shown::ShownBattle;
use crate::view::View;

/// The views on offer. Driving is one only while the user has a tank, or has asked for it by name.
pub fn offered(battle: Option<&ShownBattle>, present: View) -> impl Iterator<Item = View> + Clone + use<> {
    let drives = present == View::Driving || battle.is_some_and(|battle| battle.driven.is_some());
    View::ALL.into_iter().filter(move |view| *view != View::Driving || drives)
}

/// A battle in which the user drives opens in the Driving view. The next one goes back to the view before that.
pub(super) fn follow_driver(
    battle: Option<Res<ShownBattle>>,
    mut starts: MessageReader<BattleStarted>,
    mut overlays: ResMut<OverlaySwitches>,
    mut earlier: Local<Option<View>>,
) {
    let Some(battle) = battle.filter(|_| starts.read().any(|start| !start.is_restart)) else { return };
    if battle.driven.is_some() && overlays.view != View::Driving {
        *earlier = Some(std::mem::replace(&mut overlays.view, View::Driving));
    } else if battle.driven.is_none()
        && let Some(view) = earlier.take().filter(|_| overlays.view == View::Driving)
    {
        overlays.view = view;
    }
}

pub fn show(ui: &mut Ui, battle: Option<&ShownBattle>, overlays: &mut OverlaySwitches) {
    let rules = battle.map(|battle| battle.physics.rules).unwrap_or_default();
    for view in offered(battle, overlays.view) {
        let (name, help) = view.words(rules);
        if pill(ui, name, overlays.view == view).on_hover_text(format!("{help}. V goes to the next view")).clicked() {
            overlays.view = view;
        }
    }
    let menu = sticky_menu(ui, "Overlays", |ui| {
        let name = overlays.view.words(rules).0;
        caption(ui, format!("In the {name} view"));
        for (number, (overlay, on)) in (1..).zip(overlays.switches(rules)) {
            let key = if number <= 10 { format!(" ({})", number % 10) } else { String::new() };
            ui.checkbox(on, format!("{}{key}", overlay.name)).on_hover_text(overlay.help);
        }
        if ui.button("Reset").on_hover_text(format!("Show just what the {name} view needs")).clicked() {
            overlays.reset();
        }
    });
    menu.on_hover_text("Add to what this view draws, or take from it");
}
