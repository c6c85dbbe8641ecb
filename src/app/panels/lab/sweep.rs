//! The Sweep tab: the chosen bot's score against one of its parameters.

use bevy_egui::egui::{
    Align2, ComboBox, CursorIcon, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use itertools::Itertools;
use smart_default::SmartDefault;

use super::controls::{self, count, paragraph, start_or_stop};
use super::{Subject, battles, test_bed};
use crate::app::experiment::LabRun;
use crate::app::panels::widgets::{heading, percent};
use crate::app::theme;
use crate::battle::BattleSetup;
use crate::bot::{Parameter, ParameterKind, ParameterValue};
use crate::files::InputError;
use crate::lab::{BotErrorSummary, MeanWithInterval, ParameterSweep, StudyBot, StudyKind, TestBed};

/// The plot's axis of score share spans at least this much, so that noise does not look like a slope.
const LEAST_SPAN: f64 = 0.1;

/// The Lab's Sweep tab, which plots a bot's share against one parameter.
#[derive(SmartDefault)]
pub struct SweepTab {
    path: String,
    #[default = 10]
    battles: usize,
    run: Option<Run>,
    start_error: Option<InputError>,
}

struct Run {
    title: String,
    parameter: Parameter,
    values: Vec<ParameterValue>,
    /// The bot's mean score share at each of `values`, once a battle at that value has finished.
    shares: Vec<Option<MeanWithInterval>>,
    failures: Vec<BotErrorSummary>,
    /// Only this value's battles are listed.
    chosen: Option<usize>,
    experiment: LabRun,
}

impl SweepTab {
    pub fn experiment(&self) -> Option<&LabRun> {
        self.run.as_ref().map(|run| &run.experiment)
    }

    pub fn update(&mut self) {
        let Some(Run { experiment, shares, failures, .. }) = &mut self.run else { return };
        if experiment.poll() {
            let stops = shares.len();
            for (stop, share) in shares.iter_mut().enumerate() {
                let records = experiment.records.iter().skip(stop).step_by(stops).flatten();
                *share = MeanWithInterval::of(records.map(|record| record.share()));
            }
            *failures = BotErrorSummary::all_in(experiment.records.iter().flatten());
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, subject: Option<Subject>) -> Option<BattleSetup> {
        let [settings, plot, list] = &mut controls::areas(ui);
        self.settings(settings, subject);
        let Some(run) = &mut self.run else {
            paragraph(plot, "Tries one parameter from end to end, on the same seeds, against the rest of the battle.");
            return None;
        };
        heading(plot, &run.title);
        run.plot(plot);
        controls::failures(list, &run.experiment, &run.failures);
        battles::show(list, &run.experiment, |index, _| {
            let stop = index % run.values.len();
            run.chosen.is_none_or(|chosen| chosen == stop).then(|| format!("At {}:  ", run.values[stop]))
        })
    }

    fn settings(&mut self, ui: &mut Ui, subject: Option<Subject>) {
        let parameters = subject.map_or(&[][..], |subject| &subject.tuning.sliders.now);
        let is_number = |parameter: &&Parameter| matches!(parameter.kind, ParameterKind::Number { .. });
        let named = parameters.iter().find(|parameter| parameter.path == self.path);
        let parameter = named.or_else(|| parameters.iter().find(is_number)).or(parameters.first());

        let name = subject.map_or("", |Subject { battle, .. }| &battle.line_up.tanks[battle.chosen].name);
        heading(ui, &format!("PARAMETER · {name}"));
        let list = ComboBox::from_id_salt("swept").width(ui.available_width()).truncate();
        let list = list.selected_text(parameter.map_or("", |parameter| &parameter.path)).show_ui(ui, |ui| {
            for option in parameters {
                ui.selectable_value(&mut self.path, option.path.clone(), &option.path).on_hover_text(&option.help);
            }
        });
        list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Choose the parameter"));
        list.response.on_hover_text("The parameter whose values are tried");
        paragraph(ui, parameter.map_or("", |parameter| &parameter.help));
        count(ui, "Battles a value", "Four times as many halve the intervals", &mut self.battles, 2..=1000);

        let plan = Subject::needed(subject).and_then(|subject| {
            let parameter = parameter.ok_or_else(|| InputError::new("This bot has no parameters."))?;
            Ok((test_bed(&subject.tuning.current, subject.side())?, parameter))
        });
        let experiment = self.run.as_mut().map(|run| &mut run.experiment);
        if start_or_stop(ui, experiment, plan.as_ref().err())
            && let Ok(((bot, test_bed), parameter)) = plan
        {
            self.start_error = self.start(&bot, &test_bed, parameter).err();
        }
        controls::problem(ui, self.start_error.as_ref());
    }

    fn start(&mut self, bot: &StudyBot, test_bed: &TestBed, parameter: &Parameter) -> Result<(), InputError> {
        let ParameterSweep { values, bots } = ParameterSweep::new(bot, parameter)?;
        self.run = Some(Run {
            experiment: LabRun::start(test_bed.jobs(StudyKind::Sweep, &bots, self.battles))?,
            title: format!("SHARE OF {} BY {}", bot.entry.name, parameter.path),
            parameter: parameter.clone(),
            shares: vec![None; values.len()],
            values,
            failures: Vec::new(),
            chosen: None,
        });
        Ok(())
    }
}

impl Run {
    fn plot(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        painter.rect_filled(response.rect, 6.0, theme::BACKGROUND);
        let plot = Rect::from_min_max(response.rect.min + vec2(52.0, 22.0), response.rect.max - vec2(10.0, 26.0));
        let [least, most] = self.span();
        let y = |share: f64| plot.bottom() - plot.height() * ((share - least) / (most - least)) as f32;
        let pitch = plot.width() / self.values.len() as f32;
        let x = |stop: f32| plot.left() + pitch * (stop + 0.5);
        let label = |at, anchor, words: String, ink| painter.text(at, anchor, words, theme::monospace(10.5), ink);

        for share in [least, least.midpoint(most), most] {
            painter.hline(plot.x_range(), y(share), (1.0, theme::GRID));
            label(pos2(plot.left() - 6.0, y(share)), Align2::RIGHT_CENTER, percent(share, 0), theme::MUTED);
        }
        if let Some(now) = self.place_of_present_value().map(x) {
            let line = [pos2(now, plot.top()), pos2(now, plot.bottom())];
            painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, theme::CHANGED), 4.0, 3.0));
            label(
                line[0] - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                format!("now {}", self.parameter.value),
                theme::CHANGED,
            );
        }

        let mut curve = Vec::new();
        for (stop, (value, share)) in self.values.iter().zip(&self.shares).enumerate() {
            let (x, is_chosen) = (x(stop as f32), self.chosen == Some(stop));
            let ink = if is_chosen { theme::ACCENT } else { theme::MUTED };
            label(pos2(x, plot.bottom() + 7.0), Align2::CENTER_TOP, value.to_string(), ink);
            let Some(share) = share else { continue };
            if let Some((low, high)) = share.low.zip(share.high) {
                let band = Rect::from_x_y_ranges(x - 4.0..=x + 4.0, y(high)..=y(low)).intersect(response.rect);
                painter.rect_filled(band, 4.0, theme::ACCENT.gamma_multiply(0.4));
            }
            curve.push(pos2(x, y(share.mean)));
            painter.circle_filled(pos2(x, y(share.mean)), if is_chosen { 5.5 } else { 3.5 }, theme::ACCENT);

            let words = format!("At {value}: {} %", share.percent());
            let area = Rect::from_x_y_ranges(x - pitch / 2.0..=x + pitch / 2.0, response.rect.y_range());
            let point = ui.interact(area, response.id.with(stop), Sense::CLICK);
            point.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &words));
            if point.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(&words).clicked() {
                self.chosen = (!is_chosen).then_some(stop);
            }
        }
        if matches!(self.parameter.kind, ParameterKind::Number { .. }) {
            painter.add(Shape::line(curve, Stroke::new(1.4, theme::ACCENT)));
        }
    }

    /// The lowest and highest score shares on the plot's axis, rounded outwards to tenths.
    fn span(&self) -> [f64; 2] {
        // The first intervals are very wide, and would squash the means.
        let ends = |share: &MeanWithInterval| {
            [share.low, share.high].map(|end| end.unwrap_or(share.mean).clamp(share.mean - 0.1, share.mean + 0.1))
        };
        let ends = self.shares.iter().flatten().flat_map(ends).minmax().into_option();
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let least = ((low / LEAST_SPAN).floor() * LEAST_SPAN).min(1.0 - LEAST_SPAN);
        [least, ((high / LEAST_SPAN).ceil() * LEAST_SPAN).max(least + LEAST_SPAN)]
    }

    /// Where the parameter's present value lies along the plot, as a fractional index into `values`.
    fn place_of_present_value(&self) -> Option<f32> {
        match (&self.parameter.kind, &self.parameter.value) {
            (ParameterKind::Number { range, .. }, ParameterValue::Number(now)) => {
                Some(((now - range.start()) / (range.end() - range.start())) as f32 * (self.values.len() - 1) as f32)
            }
            (_, now) => self.values.iter().position(|value| value == now).map(|stop| stop as f32),
        }
    }
}
