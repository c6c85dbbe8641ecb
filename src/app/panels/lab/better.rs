//! "Is it better?": compares the chosen bot at its sliders' values with the same bot at its file's values.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Label, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use itertools::Itertools;
use smart_default::SmartDefault;

use super::controls::{self, count, paint_interval, paragraph, start_or_stop};
use super::{Subject, battles, test_bed};
use crate::app::experiment::LabRun;
use crate::app::panels::widgets::{caption, heading, percent, quiet_button, row, text};
use crate::app::theme;
use crate::battle::BattleSetup;
use crate::files::InputError;
use crate::lab::{BattleJob, BotErrorSummary, Comparison, ComparisonVerdict, MeanWithInterval, StudyKind};

pub const STRIP_HEIGHT: f32 = 48.0;
/// The axis of score-share differences reaches at least this far on each side of zero.
const LEAST_REACH: f64 = 0.1;

/// The Lab's Comparison tab, which answers "Is it better?".
#[derive(SmartDefault)]
pub struct ComparisonTab {
    #[default(Comparison::USUAL_BATTLES)]
    battles: usize,
    run: Option<Run>,
    start_error: Option<InputError>,
}

struct Run {
    /// The bot's name and its changed values, as text.
    changes: String,
    /// The battles, which alternate between the tuned bot and the saved bot.
    experiment: LabRun,
    comparison: Option<Comparison>,
    /// The estimated difference in score share after each pair of battles.
    history: Vec<MeanWithInterval>,
}

impl ComparisonTab {
    pub fn experiment(&self) -> Option<&LabRun> {
        self.run.as_ref().map(|run| &run.experiment)
    }

    pub(super) fn start(&mut self, subject: Subject) -> Result<(), InputError> {
        let (changes, jobs) = self.plan(subject)?;
        let experiment = LabRun::start(jobs)?;
        self.run = Some(Run { changes, experiment, comparison: None, history: Vec::new() });
        Ok(())
    }

    fn plan(&self, subject: Subject) -> Result<(String, Vec<BattleJob>), InputError> {
        let (mut setup, side) = (subject.tuning.current.clone(), subject.side());
        let (tuned, trial) = test_bed(&setup, side)?;
        let changes = tuned.entry.members.iter().flat_map(|member| member.changes()).collect_vec();
        if changes.is_empty() {
            return Err(InputError::new("Move a slider first: this compares the sliders with the bot's file."));
        }
        setup.entries[side].members.iter_mut().for_each(|member| member.recipe = member.original.clone());
        let (saved, _) = test_bed(&setup, side)?;
        let changes = changes.iter().map(|(path, value)| format!("{path} = {value}")).unique().join(", ");
        Ok((
            format!("{} with {changes}", tuned.entry.name),
            trial.jobs(StudyKind::Compare, &[tuned, saved], self.battles),
        ))
    }

    pub fn update(&mut self) {
        let Some(Run { experiment, comparison, history, .. }) = &mut self.run else { return };
        if experiment.poll() {
            // Count pairs only up to the first unfinished battle: short battles finish first, which would be a bias.
            let pairs = experiment.records.iter().map_while(Option::as_ref).tuples().collect_vec();
            for count in history.len() + 1..=pairs.len() {
                *comparison = Comparison::of(pairs[..count].iter().copied());
                history.extend(comparison.as_ref().map(|comparison| comparison.overall.difference));
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, subject: Option<Subject>) -> Option<BattleSetup> {
        let [settings, answer, list] = &mut controls::areas(ui);
        heading(settings, "IS IT BETTER?");
        paragraph(settings, "The sliders' values and the saved ones fight the rest of the battle, on the same seeds.");
        count(settings, "Battles each", "Four times as many halve the interval", &mut self.battles, 2..=1000);
        let ready = Subject::needed(subject).and_then(|subject| self.plan(subject));
        let experiment = self.run.as_mut().map(|run| &mut run.experiment);
        if start_or_stop(settings, experiment, ready.as_ref().err()) {
            self.start_error = Subject::needed(subject).and_then(|subject| self.start(subject)).err();
        }
        controls::problem(settings, self.start_error.as_ref());

        let run = self.run.as_ref()?;
        let (verdict, ink) = run.verdict();
        answer.label(text(verdict, theme::bold(16.0), ink));
        caption(answer, &run.changes);
        if let Some(Comparison { overall, .. }) = &run.comparison {
            let [tuned, saved] = [overall.share_a, overall.share_b].map(|share| percent(share, 1));
            caption(answer, format!("{tuned} against the saved bot's {saved}: {} points", overall.difference.points()));
        }
        controls::failures(list, &run.experiment, run.failures());
        run.plot_narrowing(answer);
        battles::show(list, &run.experiment, |index, _| Some(["Tuned:  ", "Saved:  "][index % 2].into()))
    }

    /// Shows the result so far as a small strip, for the Tune panel. Returns whether it was clicked.
    pub fn strip(&mut self, ui: &mut Ui) -> bool {
        let Some(run) = &self.run else { return false };
        let (verdict, ink) = run.verdict();
        let (mut dismissed, difference) = (false, run.history.last());
        ui.spacing_mut().item_spacing.y = 3.0;
        let words = |ui: &mut Ui| ui.add(Label::new(text(verdict, theme::bold(12.5), ink)).truncate());
        row(ui, 22.0, words, |ui| {
            dismissed = ui.add(quiet_button("×").small()).on_hover_text("Forget this comparison").clicked();
            let points = difference.map(MeanWithInterval::points).unwrap_or_default();
            ui.label(text(points, theme::monospace(11.0), theme::TEXT));
        });

        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 16.0), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "The comparison's interval"));
        let (painter, reach) = (ui.painter(), run.reach());
        painter.rect_filled(rect, 4.0, theme::BACKGROUND);
        painter.vline(rect.center().x, rect.y_range(), (1.0, theme::MUTED));
        painter.text(
            rect.left_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            "worse",
            theme::regular(10.5),
            theme::MUTED,
        );
        painter.text(
            rect.right_center() - vec2(5.0, 0.0),
            Align2::RIGHT_CENTER,
            "better",
            theme::regular(10.5),
            theme::MUTED,
        );
        difference.inspect(|difference| paint_interval(painter, rect.shrink(4.0), [-reach, reach], difference));
        let errors = run.failures().iter().map(|failure| format!("{}: {}\n", failure.summary(), failure.error));
        let errors: String = errors.chain(run.experiment.error.iter().map(|error| format!("{error}\n"))).collect();
        let help = format!("{}\n{errors}Points of share, with a 95 % interval. Click for the battles.", run.changes);
        let clicked = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked();
        ui.add_space(4.0);
        self.run.take_if(|_| dismissed);
        clicked
    }
}

impl Run {
    fn failures(&self) -> &[BotErrorSummary] {
        self.comparison.as_ref().map_or(&[], |comparison| &comparison.failures)
    }

    /// No verdict is given before the last battle: stopping once the interval clears zero would find false differences.
    fn verdict(&self) -> (String, Color32) {
        let progress = format!("{} of {}", self.history.len(), self.experiment.jobs.len() / 2);
        match self.comparison.as_ref().filter(|_| self.experiment.is_complete()) {
            _ if self.experiment.error.is_some() => ("It could not be fought".into(), theme::ALARM),
            // The difference may be caused by a bot's error, and not by the changed values.
            Some(_) if !self.failures().is_empty() => ("Errors: no verdict".into(), theme::ALARM),
            None if self.experiment.is_running() => (format!("Fought {progress}…"), theme::MUTED),
            None => (format!("Stopped at {progress}"), theme::MUTED),
            Some(comparison) if comparison.identical => ("No effect at all".into(), theme::TEXT),
            Some(comparison) => match comparison.overall.verdict {
                ComparisonVerdict::Better => ("It is better".into(), theme::SAFE),
                ComparisonVerdict::Worse => ("It is worse".into(), theme::ALARM),
                ComparisonVerdict::CannotTell => ("Cannot tell".into(), theme::TEXT),
            },
        }
    }

    /// How far an axis must reach each way to show the latest difference well.
    fn reach(&self) -> f64 {
        let mean = self.history.last().map_or(0.0, |difference| difference.mean.abs());
        ((1.5 * mean / LEAST_REACH).ceil() * LEAST_REACH).max(LEAST_REACH)
    }

    /// Plots the difference and its interval after each pair of battles.
    fn plot_narrowing(&self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        painter.rect_filled(response.rect, 6.0, theme::BACKGROUND);
        let plot = Rect::from_min_max(response.rect.min + vec2(44.0, 14.0), response.rect.max - vec2(10.0, 14.0));
        let (reach, pitch) = (self.reach(), plot.width() / (self.experiment.jobs.len() / 2) as f32);
        let y = |share: f64| plot.center().y - plot.height() / 2.0 * (share / reach).clamp(-1.0, 1.0) as f32;
        for (share, ink) in [(-reach, theme::GRID), (0.0, theme::TREAD), (reach, theme::GRID)] {
            painter.hline(plot.x_range(), y(share), (1.0, ink));
            let (at, points) = (pos2(plot.left() - 6.0, y(share)), format!("{:+.0}", 100.0 * share));
            painter.text(at, Align2::RIGHT_CENTER, points, theme::monospace(10.5), theme::MUTED);
        }
        for (pair, difference) in self.history.iter().enumerate() {
            let (x, half) = (plot.left() + pitch * (pair as f32 + 0.5), (pitch / 2.0).min(4.0));
            if let Some((low, high)) = difference.low.zip(difference.high) {
                let band = Rect::from_x_y_ranges(x - half..=x + half, y(high)..=y(low));
                painter.rect_filled(band, half, theme::ACCENT.gamma_multiply(0.4));
            }
            painter.circle_filled(pos2(x, y(difference.mean)), half.clamp(1.0, 3.0), theme::ACCENT);
        }
    }
}
