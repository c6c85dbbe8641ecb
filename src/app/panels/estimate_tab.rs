//! The Estimate tab: how far each Jrobots robot's estimate is from its enemy, plotted against the blast radii.

use bevy_egui::egui::{Align2, Label, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::widgets::{caption, dot, row, text};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::TankId;
use crate::frame::ESTIMATE_ERROR;
use crate::rules::jrobots::{BLAST, TICKS_A_SECOND};

const SECONDS_SHOWN: u32 = 10;
const TICKS_SHOWN: u32 = SECONDS_SHOWN * TICKS_A_SECOND;
/// The error at the top of the plot, in metres. Larger errors are drawn at the top too.
const HIGHEST: f32 = 50.0;
const ROW_HEIGHT: f32 = 17.0;

/// The errors of a robot's estimates in this round up to the playhead, each with its tick.
fn errors(battle: &ShownBattle, tank: TankId) -> &[(u32, f32)] {
    let series = battle.round.watched[tank].iter().find(|series| series.name == ESTIMATE_ERROR);
    let values = series.map_or(&[][..], |series| &series.values);
    &values[..values.partition_point(|&(tick, _)| tick <= battle.frame.moment.turn)]
}

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    let others = (0..battle.line_up.sides.len()).filter(|&side| side != battle.side_of(battle.chosen));
    let one_of = |side| battle.line_up.tanks_of(side).min_by_key(|&tank| !battle.frame.tanks[tank].alive);
    let tanks: Vec<_> = std::iter::once(battle.chosen).chain(others.filter_map(one_of)).collect();

    ui.spacing_mut().item_spacing.y = 2.0;
    caption(ui, format!("Metres from estimate to enemy, in the last {SECONDS_SHOWN} s"));
    ui.add_space(3.0);
    plot(ui, battle, &tanks);
    for tank in tanks {
        let errors = errors(battle, tank);
        let figure = match errors.len() {
            0 => "no estimate()".into(),
            count => format!("mean {:.1} m", errors.iter().map(|(_, error)| error).sum::<f32>() / count as f32),
        };
        let name = |ui: &mut Ui| {
            dot(ui, theme::rgb(battle.side_colour(tank)));
            ui.add(Label::new(text(&battle.line_up.tanks[tank].name, theme::regular(12.0), theme::MUTED)).truncate());
        };
        row(ui, ROW_HEIGHT, name, |ui| {
            ui.label(text(figure, theme::monospace(12.0), theme::TEXT)).on_hover_text("Over this round so far")
        });
    }
}

fn plot(ui: &mut Ui, battle: &ShownBattle, tanks: &[TankId]) {
    let height = ui.available_height() - (ROW_HEIGHT + 3.0) * tanks.len() as f32 - 4.0;
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Plot of the estimates' errors"));
    painter.rect_filled(response.rect, 6.0, theme::BACKGROUND);

    let (area, now) = (response.rect.shrink(7.0).with_min_x(response.rect.left() + 26.0), battle.frame.moment.turn);
    // A square-root scale leaves room for errors inside the smallest blast radius.
    let y = |error: f32| area.bottom() - area.height() * (error / HIGHEST).min(1.0).sqrt();
    for (radius, _) in BLAST {
        let level = y(radius as f32);
        painter.hline(area.x_range(), level, Stroke::new(1.0, theme::LINE));
        painter.text(
            pos2(area.left() - 5.0, level),
            Align2::RIGHT_CENTER,
            radius,
            theme::monospace(10.5),
            theme::MUTED,
        );
    }
    for &tank in tanks.iter().rev() {
        let (errors, colour) = (errors(battle, tank), theme::rgb(battle.side_colour(tank)));
        let recent = &errors[errors.partition_point(|&(tick, _)| tick + TICKS_SHOWN < now)..];
        let place = |&(tick, error): &(u32, f32)| {
            pos2(area.right() - area.width() * (now - tick) as f32 / TICKS_SHOWN as f32, y(error))
        };
        let stroke =
            if tank == battle.chosen { Stroke::new(1.5, colour) } else { Stroke::new(1.0, colour.gamma_multiply(0.6)) };
        for run in recent.chunk_by(|a, b| a.0 + 1 == b.0) {
            painter.add(Shape::line(run.iter().map(place).collect(), stroke));
        }
    }
}
