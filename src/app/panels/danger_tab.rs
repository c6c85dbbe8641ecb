//! The nearest wave's danger histogram, and the statistics behind it.

use bevy_egui::egui::{Button, Ui};

use super::charts::{self, GuessFactorChart};
use super::segments::{self, count};
use super::widgets::{caption, row, text};
use crate::app::session::Session;
use crate::app::theme;
use crate::audit::belief_in;
use crate::rules::bullet_speed;

/// What the chart gives up to the segments while they are shown.
const BROWSING_ROOM: f32 = 22.0;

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
        let height = GuessFactorChart::HEIGHT - if browsed.is_some() { BROWSING_ROOM } else { 0.0 };
        match browsed.zip(self.pinned).filter(|(segmentation, pinned)| *pinned < count(segmentation)) {
            Some((segmentation, pinned)) => segments::chart(ui, segmentation, pinned, height),
            None => wave_chart(ui, session, height),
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
            Some(segmentation) => segments::grid(ui, segmentation, session.insight().current_segment, &mut self.pinned),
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
}

/// The wave of the hit that is being explained, or else the nearest.
fn wave_chart(ui: &mut Ui, session: &Session, height: f32) {
    let tank = session.chosen_tank();
    let position = tank.status.chassis.position;
    let waves = || tank.insight.waves.iter().flatten();
    let case = session.case.as_ref().filter(|case| case.victim == session.chosen).map(|case| case.inquest);
    let culprit = case.and_then(|inquest| belief_in(&inquest.wave, &tank.insight).zip(Some(inquest)));
    let nearest = culprit.map(|(wave, _)| wave).or(waves().find(|wave| !wave.passed));
    let inquest = culprit.map(|(_, inquest)| inquest);
    let title = nearest.map_or("Nearest wave".into(), |wave| {
        let flown = f64::from(session.frame.moment.turn - wave.fired);
        let turns = (wave.fan.origin.distance(position) / bullet_speed(wave.power) - flown).ceil();
        format!(
            "{} · arrives in {turns} turns · power {:.2}",
            if inquest.is_some() { "That wave" } else { "Nearest wave" },
            wave.power
        )
    });
    caption(ui, title);

    let mut chart = GuessFactorChart::new(ui, height);
    let name = &session.line_up.tanks[session.chosen].name;
    let Some(wave) = nearest else {
        return chart.excuse(&match (&tank.insight.waves, tank.alive && session.frame.verdict.is_none()) {
            (_, false) if tank.alive => "The round is over.".into(),
            (_, false) => format!("{name} is out of this round."),
            (None, _) => {
                format!("{name} does not look for waves. Choose a surfer, or give it a surfing movement below.")
            }
            (Some(_), _) => "No enemy wave is on its way.".into(),
        });
    };
    inquest.map_or(wave.reach, |inquest| inquest.reach).into_iter().for_each(|reach| chart.shade(reach));
    chart.bars(&wave.danger, theme::heat);
    wave.shadows
        .iter()
        .for_each(|shadow| chart.underline(shadow.span, theme::SAFE.gamma_multiply(shadow.safety as f32)));
    match inquest {
        Some(inquest) => chart.mark(inquest.guess_factor, "bullet", theme::ALARM),
        None => chart.mark(wave.fan.guess_factor_at(position), "me", theme::rgb(session.colour_of(session.chosen))),
    }
    inquest
        .map_or(wave.goal, |inquest| inquest.goal)
        .into_iter()
        .for_each(|goal| chart.mark(goal, "target", theme::SAFE));
    chart.response.on_hover_text("Danger by GuessFactor. The lighter area is what the tank can reach before the wave arrives; green marks are bullet shadows.");
}
