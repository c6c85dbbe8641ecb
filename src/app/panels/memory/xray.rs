//! What the X-ray took for what, and the form that corrects it.

use bevy_egui::egui::{Button, ComboBox, DragValue, Label, RichText, TextEdit, Ui, WidgetInfo, WidgetType};

use crate::app::panels::widgets::{caption, column, heading, paragraph, row, text};
use crate::app::theme;
use crate::bot::TankId;
use crate::bot::memory::{MemoryRequest, MemoryView, WaveKind, WaveReading, WaveRole};

const NAME_WIDTH: f32 = 96.0;
const NOTHING: &str = "none";

/// The reading that the user is editing, if any. It is in force whenever it is complete.
#[derive(Default)]
pub struct CorrectionForm(Option<(TankId, WaveKind, WaveReading)>);

impl CorrectionForm {
    pub fn show(&mut self, ui: &mut Ui, tank: TankId, view: &MemoryView, request: &mut MemoryRequest) {
        self.0.take_if(|(edited, ..)| *edited != tank);
        for (kind, title) in [(WaveKind::Surfed, "WAVES THAT IT SURFS"), (WaveKind::Aimed, "WAVES THAT IT AIMS WITH")] {
            let found = view.findings.get(&kind).and_then(|finding| finding.as_ref().ok());
            let is_edited = self.0.as_ref().is_some_and(|(_, edited, _)| *edited == kind);
            let buttons = |ui: &mut Ui| {
                let word = if is_edited { "Done" } else { "Correct" };
                let edit =
                    ui.add(Button::new(word).small()).on_hover_text("Choose the list, and which field means what");
                edit.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Button, true, format!("{word} what it {}", kind.word()))
                });
                if edit.clicked() {
                    let present = request.corrections.get(&kind).or(found).cloned().unwrap_or_default();
                    self.0 = (!is_edited).then_some((tank, kind, present));
                }
                let undo = || Button::new("Undo").small();
                if request.corrections.contains_key(&kind)
                    && ui.add(undo()).on_hover_text("Go back to what was found").clicked()
                {
                    request.corrections.remove(&kind);
                    self.0 = None;
                }
            };
            row(ui, 22.0, |ui| heading(ui, title), buttons);

            match (self.0.as_mut().filter(|(_, edited, _)| *edited == kind), found) {
                (Some((.., draft)), _) => {
                    let before = draft.clone();
                    edit(ui, draft, view);
                    if let Some(roles) = draft.lacks() {
                        paragraph(ui, format!("A wave needs {roles}."), theme::CHANGED);
                    } else if *draft != before {
                        request.corrections.insert(kind, draft.clone());
                    }
                }
                (None, Some(reading)) => describe(ui, reading),
                (None, None) if view.findings.contains_key(&kind) => {}
                (None, None) if request.corrections.contains_key(&kind) => {
                    paragraph(ui, "None are read.", theme::MUTED)
                }
                (None, None) => paragraph(ui, "None found so far. That takes three shots.", theme::MUTED),
            }
            if let Some(Err(why)) = view.findings.get(&kind) {
                paragraph(ui, why, theme::ALARM);
            }
        }
    }
}

fn describe(ui: &mut Ui, reading: &WaveReading) {
    let whole = reading.to_string();
    let (list, parts) = whole.split_once(' ').unwrap_or((&whole, ""));
    ui.add(Label::new(text(list, theme::monospace(11.5), theme::TEXT)).wrap());
    paragraph(ui, parts.replace(' ', " · ").replace('=', "\u{a0}=\u{a0}"), theme::MUTED);
}

fn edit(ui: &mut Ui, draft: &mut WaveReading, view: &MemoryView) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.y) = (3.0, 2.0);
        let old_list = draft.list.clone();
        choice(ui, "list", &mut draft.list, view.lists.iter().map(|(list, _)| list));
        if draft.list != old_list {
            draft.parts.clear();
        }
        let Some((_, parts)) = view.lists.iter().find(|(list, _)| Some(list) == draft.list.as_ref()) else { return };
        for group in WaveReading::ROLES {
            ui.horizontal(|ui| edit_group(ui, draft, group, parts));
        }
        ui.horizontal(|ui| {
            column(ui, NAME_WIDTH, |ui| caption(ui, "shift").on_hover_text("Turns to add to each wave's date"));
            ui.add(DragValue::new(&mut draft.shift).range(-9..=9).speed(0.05));
        });
    });
}

fn edit_group(ui: &mut Ui, draft: &mut WaveReading, group: &'static [WaveRole], parts: &[String]) {
    // A role can be chosen before its part is, so egui remembers it until then.
    let (id, present) = (ui.id().with(group[0].name), draft.part_for(group));
    let remembered = || ui.data(|data| data.get_temp(id));
    let mut role: &'static str = present.map(|(role, _)| role.name).or_else(remembered).unwrap_or(group[0].name);
    let mut part = present.map(|(_, part)| part.to_string());
    column(ui, NAME_WIDTH, |ui| match group {
        [only] => drop(caption(ui, only.name).on_hover_text(only.help)),
        _ => {
            ComboBox::from_id_salt(id).width(NAME_WIDTH - 6.0).selected_text(small(role)).show_ui(ui, |ui| {
                group.iter().for_each(|it| _ = ui.selectable_value(&mut role, it.name, it.name).on_hover_text(it.help));
            });
        }
    });
    if role == "only" {
        let mut typed = part.unwrap_or_default();
        ui.add(TextEdit::singleline(&mut typed).hint_text("such as isReal:1"));
        part = Some(typed.split_whitespace().collect::<String>()).filter(|typed| typed.starts_with(|it| it != ':'));
    } else {
        choice(ui, group[0].name, &mut part, parts);
    }
    ui.data_mut(|data| data.insert_temp(id, role));
    draft.assign(group, part.map(|part| (role, part)));
}

fn choice<'a>(ui: &mut Ui, purpose: &str, chosen: &mut Option<String>, options: impl IntoIterator<Item = &'a String>) {
    let list = ComboBox::from_id_salt(purpose).width(ui.available_width()).truncate();
    let list = list.selected_text(small(chosen.as_deref().unwrap_or(NOTHING))).show_ui(ui, |ui| {
        ui.selectable_value(chosen, None, NOTHING);
        options.into_iter().for_each(|option| _ = ui.selectable_value(chosen, Some(option.clone()), option));
    });
    list.response
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Choose the wave's {purpose}")));
}

fn small(words: &str) -> RichText {
    text(words, theme::regular(12.0), theme::TEXT)
}
