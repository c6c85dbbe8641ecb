//! The gun's histogram and aim, and its virtual guns' scores.

use bevy_egui::egui::{Color32, Label, ScrollArea, Ui};

use super::charts::{self, GuessFactorChart};
use super::widgets::{bar, caption, column, percent, row, signed, text};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::debug_info::VirtualGunReport;
use crate::bot::memory::WaveKind;

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    let colour = theme::rgb(battle.side_colour(battle.chosen));
    let aim = battle.debug_info().aim.as_ref();
    let is_found = battle.debug_info().noted.iter().any(|(name, _)| name == WaveKind::Aimed.note());
    let shot = if is_found { "Latest wave" } else { "Next shot" };
    caption(
        ui,
        aim.map_or("Next shot".into(), |aim| {
            format!("{shot} · GF {} · power {:.2} · range {:.0}", signed(aim.guess_factor), aim.power, aim.distance)
        }),
    );

    let mut chart = GuessFactorChart::new(ui, GuessFactorChart::HEIGHT);
    match aim {
        Some(aim) => {
            chart.bars(&aim.histogram, |height| theme::BACKGROUND.lerp_to_gamma(colour, 0.3 + 0.7 * height));
            chart.mark(aim.guess_factor, "aim", theme::CHANGED);
            chart.response.on_hover_text("Where the gun expects its target, by GuessFactor. A gun that keeps no statistics shows only its aim; the Aim overlay draws its forecast.");
        }
        None => chart.show_message("It is not aiming at anything."),
    }

    match aim.map(|aim| &aim.virtual_guns[..]).filter(|guns| !guns.is_empty()) {
        Some(guns) => virtual_guns(ui, guns, colour),
        None => {
            row(ui, 18.0, |ui| caption(ui, "Its own hit rate by round"), |_| {});
            charts::hit_rates(ui, battle, |side| side == battle.side_of(battle.chosen), colour);
        }
    }
}

fn virtual_guns(ui: &mut Ui, guns: &[VirtualGunReport], colour: Color32) {
    caption(ui, "Virtual guns · what each would have hit");
    let best = guns.iter().map(|gun| gun.score).fold(f64::MIN_POSITIVE, f64::max);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("virtual guns").auto_shrink(false).show(ui, |ui| {
        for gun in guns {
            let ink = if gun.chosen { theme::TEXT } else { theme::MUTED };
            let left = |ui: &mut Ui| {
                column(ui, 104.0, |ui| ui.add(Label::new(text(&*gun.name, theme::regular(12.0), ink)).truncate()));
                bar(ui, gun.score / best, if gun.chosen { colour } else { theme::TREAD });
            };
            row(ui, 16.0, left, |ui| {
                ui.label(text(
                    format!("{} {:>6}", signed(gun.guess_factor), percent(gun.score, 1)),
                    theme::monospace(11.5),
                    ink,
                ))
            });
        }
    });
}
