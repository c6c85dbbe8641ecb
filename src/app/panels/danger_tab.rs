//! The nearest wave's danger histogram, and the statistics behind it.

use bevy_egui::egui::{Button, Ui};

use super::charts::{self, GuessFactorChart};
use super::segments::{self, count};
use super::widgets::{caption, row, text};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::audit::belief_in;
use crate::rules::bullet_speed;

/// How much shorter the chart is while the grid of segments is shown.
const BROWSING_ROOM: f32 = 22.0;

/// The inspector's Danger tab: the nearest wave's histogram, over the enemy's hit rate or the bot's segments.
#[derive(Default)]
pub struct DangerTab {
    browsing: bool,
    /// The segment whose bins are shown in place of the nearest wave's danger.
    pinned: Option<usize>,
}

impl DangerTab {
    pub fn show(&mut self, ui: &mut Ui, battle: &ShownBattle) {
        let segmentation = battle.debug_info().segments.as_deref();
        let browsed = segmentation.filter(|_| self.browsing);
        let height = GuessFactorChart::HEIGHT - if browsed.is_some() { BROWSING_ROOM } else { 0.0 };
        match browsed.zip(self.pinned).filter(|(segmentation, pinned)| *pinned < count(segmentation)) {
            Some((segmentation, pinned)) => segments::chart(ui, segmentation, pinned, height),
            None => wave_chart(ui, battle, height),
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
            Some(segmentation) => {
                segments::grid(ui, segmentation, battle.debug_info().current_segment, &mut self.pinned)
            }
            None => {
                let mine = battle.side_of(battle.chosen);
                let colour = match &battle.line_up.sides[..] {
                    sides @ [_, _] => theme::rgb(sides[1 - mine].colour),
                    _ => theme::TEXT,
                };
                charts::hit_rates(ui, battle, |side| side != mine, colour);
            }
        }
    }
}

/// Charts the danger of the wave whose hit is being explained, or else of the nearest wave.
fn wave_chart(ui: &mut Ui, battle: &ShownBattle, height: f32) {
    let tank = battle.chosen_tank();
    let position = tank.status.chassis.position;
    let waves = || tank.debug_info.waves.iter().flatten();
    let case = battle.explained_hit.as_ref().filter(|case| case.victim == battle.chosen).map(|case| case.analysis);
    let culprit = case.and_then(|analysis| belief_in(&analysis.wave, &tank.debug_info).zip(Some(analysis)));
    let nearest = culprit.map(|(wave, _)| wave).or(waves().find(|wave| !wave.passed));
    let analysis = culprit.map(|(_, analysis)| analysis);
    let title = nearest.map_or("Nearest wave".into(), |wave| {
        let flown = f64::from(battle.frame.moment.turn - wave.fired);
        let turns = (wave.fan.origin.distance(position) / bullet_speed(wave.power) - flown).ceil();
        format!(
            "{} · arrives in {turns} turns · power {:.2}",
            if analysis.is_some() { "That wave" } else { "Nearest wave" },
            wave.power
        )
    });
    caption(ui, title);

    let mut chart = GuessFactorChart::new(ui, height);
    let name = &battle.line_up.tanks[battle.chosen].name;
    let Some(wave) = nearest else {
        return chart.show_message(&match (&tank.debug_info.waves, tank.alive && battle.frame.verdict.is_none()) {
            (_, false) if tank.alive => "The round is over.".into(),
            (_, false) => format!("{name} is out of this round."),
            (None, _) => {
                format!("{name} does not look for waves. Choose a surfer, or give it a surfing movement below.")
            }
            (Some(_), _) => "No enemy wave is on its way.".into(),
        });
    };
    analysis.map_or(wave.reach, |analysis| analysis.reach).into_iter().for_each(|reach| chart.shade(reach));
    chart.bars(&wave.danger, theme::heat);
    wave.shadows
        .iter()
        .for_each(|shadow| chart.underline(shadow.span, theme::SAFE.gamma_multiply(shadow.safety as f32)));
    match analysis {
        Some(analysis) => chart.mark(analysis.guess_factor, "bullet", theme::ALARM),
        None => chart.mark(wave.fan.guess_factor_at(position), "me", theme::rgb(battle.side_colour(battle.chosen))),
    }
    analysis
        .map_or(wave.goal, |analysis| analysis.goal)
        .into_iter()
        .for_each(|goal| chart.mark(goal, "target", theme::SAFE));
    chart.response.on_hover_text("Danger by GuessFactor. The lighter area is what the tank can reach before the wave arrives; green marks are bullet shadows.");
}
