//! The values that the chosen bot watches, plotted over the turns before the playhead.

use bevy_egui::egui::{Align2, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use super::widgets::caption;
use crate::app::shown::ShownBattle;
use crate::app::theme;

const TURNS_SHOWN: u32 = 200;

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    let (watched, now) = (&battle.round.watched[battle.chosen], battle.frame.moment.turn);
    let noted = &battle.debug_info().noted;
    let nothing = watched.is_empty() && noted.is_empty();
    caption(ui, if nothing { "It watches no values.".into() } else { format!("The last {TURNS_SHOWN} turns") });
    ui.spacing_mut().item_spacing.y = 3.0;
    ScrollArea::vertical().id_salt("watched").auto_shrink(false).show(ui, |ui| {
        for (name, value) in noted {
            caption(ui, format!("{name}: {value}"));
        }
        for series in watched {
            let until = |turn: u32| series.values.partition_point(|&(watched, _)| watched <= turn);
            let values = &series.values[until(now.saturating_sub(TURNS_SHOWN))..until(now)];
            let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 40.0), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Plot of {}", series.name)));
            let (well, plot) = (response.rect, response.rect.shrink(5.0).with_min_x(response.rect.left() + 104.0));
            painter.rect_filled(well, 5.0, theme::BACKGROUND);

            let (low, high) =
                values.iter().fold((f32::MAX, f32::MIN), |(low, high), &(_, value)| (low.min(value), high.max(value)));
            let place = |&(turn, value): &(u32, f32)| {
                plot.lerp_inside(vec2(
                    1.0 - (now - turn) as f32 / TURNS_SHOWN as f32,
                    (high - value) / (high - low).max(1e-6),
                ))
            };
            for run in values.chunk_by(|a, b| a.0 + 1 == b.0) {
                painter.add(Shape::line(
                    run.iter().map(place).collect(),
                    Stroke::new(1.2, theme::rgb(battle.side_colour(battle.chosen))),
                ));
            }
            let latest =
                values.last().filter(|(turn, _)| *turn == now).map_or("-".into(), |(_, value)| format!("{value:.2}"));
            painter.with_clip_rect(well.with_max_x(plot.left() - 2.0)).text(
                well.left_top() + vec2(7.0, 4.0),
                Align2::LEFT_TOP,
                &series.name,
                theme::regular(11.5),
                theme::MUTED,
            );
            painter.text(
                well.left_bottom() + vec2(7.0, -4.0),
                Align2::LEFT_BOTTOM,
                latest,
                theme::monospace(12.0),
                theme::TEXT,
            );
            if !values.is_empty() {
                response.on_hover_text(format!("{}: from {low:.2} to {high:.2}", series.name));
            }
        }
    });
}
