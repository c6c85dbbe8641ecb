//! The nearest wave's danger histogram, and the statistics behind it.

use bevy_egui::egui::{Align2, Button, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::charts::{self, GuessFactorChart};
use super::widgets::{caption, row, text};
use crate::app::session::Session;
use crate::app::theme;
use crate::bot::insight::Segmentation;
use crate::rules::bullet_speed;

const ROW_HEIGHT: f32 = 16.0;

#[derive(Default)]
pub struct DangerTab {
    browsing: bool,
    /// The segment whose bins are shown in place of the nearest wave's danger.
    pinned: Option<usize>,
}

impl DangerTab {
    pub fn show(&mut self, ui: &mut Ui, session: &Session) {
        let segmentation = session.insight().segments.as_deref();
        let browsed = segmentation.filter(|_| self.browsing);
        match browsed.zip(self.pinned).filter(|(segmentation, pinned)| *pinned < count(segmentation)) {
            Some((segmentation, pinned)) => segment_chart(ui, segmentation, pinned),
            None => wave_chart(ui, session),
        }

        let title = match browsed {
            Some(segmentation) => {
                format!("{} of {} segments have samples", segmentation.segments.len(), count(segmentation))
            }
            None => "Enemy hit rate by round".into(),
        };
        let switch = |ui: &mut Ui| {
            let button = Button::new(text(
                if browsed.is_some() { "hit rate" } else { "segments" },
                theme::regular(12.0),
                theme::ACCENT,
            ))
            .frame(false);
            if segmentation.is_some()
                && ui.add(button).on_hover_text("Switch between the hit rate and every segment's samples").clicked()
            {
                *self = Self { browsing: !self.browsing, pinned: None };
            }
        };
        row(ui, 18.0, |ui| caption(ui, title), switch);
        match browsed {
            Some(segmentation) => self.browse(ui, segmentation, session.insight().current_segment),
            None => {
                let mine = session.side_of(session.chosen);
                let colour = match &session.line_up.sides[..] {
                    sides @ [_, _] => theme::rgb(sides[1 - mine].colour),
                    _ => theme::TEXT,
                };
                charts::hit_rates(ui, session, |side| side != mine, colour);
            }
        }
    }

    fn browse(&mut self, ui: &mut Ui, segmentation: &Segmentation, current: Option<usize>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("segments").auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            count(segmentation),
            |ui, rows| {
                for index in rows {
                    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
                    let segment = segmentation.segments.get(&index);
                    let samples = segment.map_or(0, |segment| segment.samples);
                    let name = slices(segmentation, index).map(|(_, slice)| slice).collect::<Vec<_>>().join(" · ");
                    response.widget_info(|| {
                        WidgetInfo::labeled(
                            WidgetType::Button,
                            true,
                            format!("Segment {}: {samples} samples", index + 1),
                        )
                    });

                    if self.pinned == Some(index) || response.hovered() {
                        ui.painter().rect_filled(rect, 3.0, theme::LINE);
                    }
                    let colour = if current == Some(index) {
                        theme::ACCENT
                    } else if samples > 0 {
                        theme::TEXT
                    } else {
                        theme::MUTED
                    };
                    let names = ui.painter_at(rect.with_max_x(rect.right() - 96.0));
                    names.text(
                        rect.left_center() + vec2(3.0, 0.0),
                        Align2::LEFT_CENTER,
                        if name.is_empty() { "everything" } else { &name },
                        theme::regular(11.0),
                        colour,
                    );
                    ui.painter().text(
                        rect.right_center() - vec2(3.0, 0.0),
                        Align2::RIGHT_CENTER,
                        samples,
                        theme::figures(11.0),
                        colour,
                    );
                    if let Some(segment) = segment {
                        let plot =
                            Rect::from_min_size(rect.right_top() + vec2(-92.0, 2.0), vec2(58.0, ROW_HEIGHT - 4.0));
                        charts::bars(ui.painter(), plot, &segment.bins, theme::heat);
                    }
                    if response
                        .on_hover_text(format!(
                            "{}\nClick to see its bins above. The nearest wave's segment is blue.",
                            in_words(segmentation, index)
                        ))
                        .clicked()
                    {
                        self.pinned = (self.pinned != Some(index)).then_some(index);
                    }
                }
            },
        );
    }
}

fn wave_chart(ui: &mut Ui, session: &Session) {
    let tank = session.chosen_tank();
    let position = tank.status.chassis.position;
    let nearest = tank.insight.waves.iter().flatten().find(|wave| !wave.passed);
    let title = nearest.map_or("Nearest wave".into(), |wave| {
        let flown = f64::from(session.frame.moment.turn - wave.fired);
        let turns = (wave.fan.origin.distance(position) / bullet_speed(wave.power) - flown).ceil();
        format!("Nearest wave · arrives in {turns} turns · power {:.2}", wave.power)
    });
    caption(ui, title);

    let mut chart = GuessFactorChart::new(ui);
    let name = &session.line_up.tanks[session.chosen].name;
    let Some(wave) = nearest else {
        return chart.excuse(&match (&tank.insight.waves, tank.alive && session.frame.verdict.is_none()) {
            (_, false) => format!("The round is over for {name}."),
            (None, _) => {
                format!("{name} does not look for waves. Choose a surfer, or give it a surfing movement below.")
            }
            (Some(_), _) => "No enemy wave is on its way.".into(),
        });
    };
    wave.reach.into_iter().for_each(|reach| chart.shade(reach));
    chart.bars(&wave.danger, theme::heat);
    wave.shadows
        .iter()
        .for_each(|shadow| chart.underline(shadow.span, theme::SAFE.gamma_multiply(shadow.safety as f32)));
    chart.mark(wave.fan.guess_factor_at(position), "me", theme::rgb(session.colour_of(session.chosen)));
    wave.goal.into_iter().for_each(|goal| chart.mark(goal, "target", theme::SAFE));
    chart.response.on_hover_text("Danger by GuessFactor. The lighter area is what the tank can reach before the wave arrives; green marks are bullet shadows.");
}

fn segment_chart(ui: &mut Ui, segmentation: &Segmentation, index: usize) {
    caption(ui, in_words(segmentation, index));
    let chart = GuessFactorChart::new(ui);
    match segmentation.segments.get(&index) {
        Some(segment) => chart.bars(&segment.bins, theme::heat),
        None => chart.excuse("This segment has no samples, so its waves are rated by the coarser ones."),
    }
}

fn count(segmentation: &Segmentation) -> usize {
    segmentation.axes.iter().map(|axis| axis.slices.len()).product()
}

/// Each axis's name, and the range that a segment has on it.
fn slices(segmentation: &Segmentation, index: usize) -> impl Iterator<Item = (&str, &str)> {
    segmentation.axes.iter().scan(count(segmentation), move |stride, axis| {
        *stride /= axis.slices.len();
        Some((axis.name, axis.slices[index / *stride % axis.slices.len()].as_str()))
    })
}

fn in_words(segmentation: &Segmentation, index: usize) -> String {
    let parts: Vec<_> = slices(segmentation, index).map(|(axis, slice)| format!("{axis} {slice}")).collect();
    if parts.is_empty() { "Every situation".into() } else { parts.join(", ") }
}
