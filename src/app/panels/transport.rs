//! The playback controls: restart, step, play, skip, speed and the "pause when" menu.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{
    Button, Color32, Painter, PopupCloseBehavior, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::widgets::{caption, row, slider, text};
use crate::app::session::{BattleCommand, PauseCondition, PlayState, PlaybackControl, PlaybackSpeed};
use crate::app::shown::ShownBattle;
use crate::app::theme;

/// The pieces that the buttons' icons are made of, each at an offset from the centre.
#[derive(Clone, Copy)]
enum Glyph {
    Bar(f32),
    Forward(f32),
    Back(f32),
}

pub fn show(
    ui: &mut Ui,
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    playback: &mut PlaybackSpeed,
    commands: &mut MessageWriter<BattleCommand>,
) {
    ui.horizontal(|ui| buttons(ui, playhead, commands));
    ui.add_space(2.0);
    speed(ui, playback);
    pause_when(ui, battle, playhead, commands);
}

fn buttons(ui: &mut Ui, playhead: &PlaybackControl, commands: &mut MessageWriter<BattleCommand>) {
    use Glyph::*;
    ui.spacing_mut().item_spacing.x = 5.0;
    let mut add = |ui: &mut Ui, label, help, icon: &[Glyph], command| {
        if button(ui, label, help, icon, matches!(command, BattleCommand::TogglePause)).clicked() {
            commands.write(command);
        }
    };
    let help = "Start again, with the same seed and sliders (R)";
    add(ui, "Restart", help, &[Bar(-8.5), Back(-2.0), Back(6.0)], BattleCommand::Restart);
    add(ui, "Step back", "Go back one turn (,)", &[Back(-3.5), Bar(5.5)], BattleCommand::StepBack);
    ui.add_enabled_ui(!playhead.is_at_end, |ui| {
        let (label, icon): (_, &[_]) = if playhead.state == PlayState::Paused {
            ("Play", &[Forward(1.0)])
        } else {
            ("Pause", &[Bar(-3.5), Bar(3.5)])
        };
        add(ui, label, "Play or pause (Space)", icon, BattleCommand::TogglePause);
        add(ui, "Step", "Play exactly one turn (.)", &[Bar(-5.5), Forward(3.5)], BattleCommand::Step);
        let icon = [Forward(-6.0), Forward(2.0), Bar(8.5)];
        add(ui, "Next round", "Skip to the next round (E)", &icon, BattleCommand::SkipRound);
    });
}

fn speed(ui: &mut Ui, playback: &mut PlaybackSpeed) {
    let speed = playback.speed().map_or("max".into(), |speed| format!("{speed}/s"));
    let mut speed_index = playback.speed_index as f64;
    let control = |ui: &mut Ui| {
        caption(ui, "speed");
        slider(ui, "Speed", &mut speed_index, 0.0..=PlaybackSpeed::FLAT_OUT as f64, 1.0)
            .on_hover_text("Turns a second, up to flat out (+ and -)");
    };
    row(ui, 18.0, control, |ui| ui.label(text(format!("{speed:>6}"), theme::monospace(12.0), theme::TEXT)));
    playback.speed_index = speed_index as usize;
}

fn pause_when(
    ui: &mut Ui,
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    commands: &mut MessageWriter<BattleCommand>,
) {
    // Pausing at breakpoints is on by default, so it is left out of the summary of the user's choices.
    let chosen: Vec<_> = playhead.pause_when.iter().filter(|alert| **alert != PauseCondition::Breakpoint).collect();
    let (summary, colour) = match chosen[..] {
        [] => ("pause when…".into(), theme::MUTED),
        [only] => (format!("pause when {}", only.name()), theme::ACCENT),
        ref several => (format!("pause when: {} things", several.len()), theme::ACCENT),
    };
    let button = Button::new(text(summary, theme::regular(12.0), colour)).frame(false).truncate();
    let menu = MenuButton::from_button(button)
        .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside));
    let (response, _) = menu.ui(ui, |ui| {
        for alert in PauseCondition::possible(battle.physics.game()) {
            let (mut on, help) =
                (playhead.pause_when.contains(&alert), format!("Stop on the turn that {}", alert.name()));
            if ui.checkbox(&mut on, alert.name()).on_hover_text(help).changed() {
                commands.write(BattleCommand::PauseWhen(alert, on));
            }
        }
    });
    response.on_hover_text("Pause by itself when something happens to the chosen bot");
}

fn button(ui: &mut Ui, label: &str, help: &str, icon: &[Glyph], lit: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, 32.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
    let (fill, ink) =
        if lit { (theme::ACCENT, theme::BACKGROUND) } else { (ui.style().interact(&response).bg_fill, theme::TEXT) };
    ui.painter().rect_filled(rect, 7.0, fill);
    icon.iter().for_each(|glyph| glyph.paint(ui.painter(), rect.center(), ink));
    response.on_hover_text(help)
}

impl Glyph {
    fn paint(self, painter: &Painter, centre: Pos2, ink: Color32) {
        let triangle = |x: f32, tip: f32| {
            let corners = [vec2(x - tip, -6.0), vec2(x + tip, 0.0), vec2(x - tip, 6.0)];
            Shape::convex_polygon(corners.map(|corner| centre + corner).into(), ink, Stroke::NONE)
        };
        painter.add(match self {
            Self::Bar(x) => {
                Shape::rect_filled(Rect::from_center_size(centre + vec2(x, 0.0), vec2(2.6, 12.0)), 0.5, ink)
            }
            Self::Forward(x) => triangle(x, 4.5),
            Self::Back(x) => triangle(x, -4.5),
        });
    }
}
