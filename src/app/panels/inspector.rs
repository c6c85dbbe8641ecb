//! The tabs that show the chosen bot's thinking.

use std::collections::BTreeMap;

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Rect, Ui, UiBuilder, vec2};

use super::danger_tab::DangerTab;
use super::widgets::tab;
use super::{console_tab, estimate_tab, gun_tab, radar_tab, truth_tab, watch_tab};
use crate::app::session::{BattleCommand, PlayState, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::rules::GameFamily;
use crate::view::View;

/// Every tab has this height, so that the sliders below never move under the pointer.
const HEIGHT: f32 = 236.0;

/// The tabs at the top right that show what the chosen bot is thinking.
#[derive(Default)]
pub struct Inspector {
    /// The tab that the user has picked in each view, if any.
    tabs: BTreeMap<View, Tab>,
    danger: DangerTab,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Danger,
    Gun,
    Radar,
    Truth,
    Estimate,
    Watch,
    Console,
}

const TABS: &[(Tab, &str, &str)] = &[
    (Tab::Danger, "Danger", "Where the chosen bot expects to be shot"),
    (Tab::Gun, "Gun", "Where it expects its target to be"),
    (Tab::Radar, "Radar", "How long ago it saw each enemy"),
    (Tab::Truth, "Truth", "Where it really fires, and where it really ends up"),
    (Tab::Estimate, "Estimate", "How far its idea of its enemy is from the truth"),
    (Tab::Watch, "Watch", "The values that it watches, over time"),
    (Tab::Console, "Console", "What it has said in this round"),
];

impl Tab {
    fn suits(self, family: GameFamily) -> bool {
        match self {
            Self::Danger | Self::Gun | Self::Radar | Self::Truth => family == GameFamily::Robocode,
            Self::Estimate => family == GameFamily::Jrobots,
            Self::Watch | Self::Console => true,
        }
    }
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        battle: &ShownBattle,
        playhead: &PlaybackControl,
        view: View,
        commands: &mut MessageWriter<BattleCommand>,
    ) {
        let looks_for_waves =
            battle.debug_info().waves.is_some() || battle.round.report(battle.chosen, u32::MAX).waves.matched > 0;
        let family = battle.physics.game().family;
        let usual = match family {
            GameFamily::Jrobots => Tab::Estimate,
            GameFamily::Robocode if battle.timeline.header.is_foreign => Tab::Truth,
            GameFamily::Robocode if view == View::Radar => Tab::Radar,
            GameFamily::Robocode if view == View::Surfing && looks_for_waves => Tab::Danger,
            GameFamily::Robocode => Tab::Gun,
        };
        let complains = playhead.state == PlayState::Paused
            && battle.debug_info().log.iter().any(|line| line.level.needs_attention());
        let shown = self.tabs.get(&view).copied().filter(|tab| tab.suits(family)).unwrap_or(if complains {
            Tab::Console
        } else {
            usual
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 11.0;
            for &(this, name, help) in TABS.iter().filter(|(tab, ..)| tab.suits(family)) {
                if tab(ui, name, shown == this).on_hover_text(help).clicked() {
                    self.tabs.insert(view, this);
                }
            }
        });
        ui.add_space(3.0);

        // The Radar view's own tab needs only a line for each enemy.
        let lines = 22.0 * (battle.frame.tanks.len() + 1) as f32;
        let height = if (view, shown) == (View::Radar, Tab::Radar) { lines.min(HEIGHT) } else { HEIGHT };
        let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width() - 8.0, height));
        let inside = &mut ui.new_child(UiBuilder::new().max_rect(area));
        match shown {
            Tab::Danger => self.danger.show(inside, battle),
            Tab::Gun => gun_tab::show(inside, battle),
            Tab::Radar => radar_tab::show(inside, battle),
            Tab::Truth => truth_tab::show(inside, battle),
            Tab::Estimate => estimate_tab::show(inside, battle),
            Tab::Watch => watch_tab::show(inside, battle),
            Tab::Console => console_tab::show(inside, battle, commands),
        }
        ui.advance_cursor_after_rect(area);
        ui.add_space(4.0);
    }
}
