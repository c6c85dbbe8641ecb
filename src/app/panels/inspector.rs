//! The tabs that show the chosen bot's thinking.

use bevy_egui::egui::{Rect, Ui, UiBuilder, vec2};

use super::danger_tab::DangerTab;
use super::widgets::tab;
use super::{console_tab, estimate_tab, gun_tab, radar_tab, truth_tab, watch_tab};
use crate::app::session::{Session, State};
use crate::rules::RuleSet;

/// Fixed, so that the sliders below never move under the pointer.
const HEIGHT: f32 = 236.0;

#[derive(Default)]
pub struct Inspector {
    /// `None` until the user picks one.
    tab: Option<Tab>,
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

const TABS: [(Tab, &str, &str); 7] = [
    (Tab::Danger, "Danger", "Where the chosen bot expects to be shot"),
    (Tab::Gun, "Gun", "Where it expects its target to be"),
    (Tab::Radar, "Radar", "How long ago it saw each enemy"),
    (Tab::Truth, "Truth", "Where it really fires, and where it really ends up"),
    (Tab::Estimate, "Estimate", "How far its idea of its enemy is from the truth"),
    (Tab::Watch, "Watch", "The values that it watches, over time"),
    (Tab::Console, "Console", "What it has said in this round"),
];

impl Tab {
    fn suits(self, rules: RuleSet) -> bool {
        match self {
            Self::Danger | Self::Gun | Self::Radar | Self::Truth => rules != RuleSet::Jrobots,
            Self::Estimate => rules == RuleSet::Jrobots,
            Self::Watch | Self::Console => true,
        }
    }
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let looks_for_waves =
            session.insight().waves.is_some() || session.round.report(session.chosen, u32::MAX).waves.matched > 0;
        let rules = session.physics.rules;
        let usual = match rules {
            RuleSet::Jrobots => Tab::Estimate,
            _ if looks_for_waves => Tab::Danger,
            _ => Tab::Gun,
        };
        let complains =
            session.state == State::Paused && session.insight().log.iter().any(|line| line.level.needs_attention());
        let shown = self.tab.filter(|tab| tab.suits(rules)).unwrap_or(if complains { Tab::Console } else { usual });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 11.0;
            for (this, name, help) in TABS.into_iter().filter(|(tab, ..)| tab.suits(rules)) {
                if tab(ui, name, shown == this).on_hover_text(help).clicked() {
                    self.tab = Some(this);
                }
            }
        });
        ui.add_space(3.0);

        let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width() - 8.0, HEIGHT));
        let inside = &mut ui.new_child(UiBuilder::new().max_rect(area));
        match shown {
            Tab::Danger => self.danger.show(inside, session),
            Tab::Gun => gun_tab::show(inside, session),
            Tab::Radar => radar_tab::show(inside, session),
            Tab::Truth => truth_tab::show(inside, session),
            Tab::Estimate => estimate_tab::show(inside, session),
            Tab::Watch => watch_tab::show(inside, session),
            Tab::Console => console_tab::show(inside, session),
        }
        ui.advance_cursor_after_rect(area);
        ui.add_space(4.0);
    }
}
