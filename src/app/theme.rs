//! Colours, fonts and egui's style.

use std::sync::Arc;

use bevy::color::Color;
use bevy_egui::egui::epaint::text::VariationCoords;
use bevy_egui::egui::{self, Color32, CornerRadius, FontData, FontFamily, FontId, FontTweak, Stroke, TextStyle};

/// Behind the field, and inside charts.
pub const BACKGROUND: Color32 = Color32::from_rgb(0x0b, 0x0e, 0x14);
pub const FIELD: Color32 = Color32::from_rgb(0x10, 0x14, 0x1c);
pub const PANEL: Color32 = Color32::from_rgb(0x14, 0x19, 0x23);
pub const CARD: Color32 = Color32::from_rgb(0x1a, 0x21, 0x2e);
pub const GRID: Color32 = Color32::from_rgb(0x18, 0x1e, 0x2a);
pub const LINE: Color32 = Color32::from_rgb(0x29, 0x32, 0x44);
pub const TREAD: Color32 = Color32::from_rgb(0x3b, 0x46, 0x5e);
pub const TEXT: Color32 = Color32::from_rgb(0xdf, 0xe5, 0xf0);
pub const MUTED: Color32 = Color32::from_rgb(0x8a, 0x94, 0xa8);
pub const ACCENT: Color32 = Color32::from_rgb(0x4c, 0xc9, 0xf0);
pub const SAFE: Color32 = Color32::from_rgb(0x6e, 0xe7, 0xa8);
pub const ALARM: Color32 = Color32::from_rgb(0xff, 0x6b, 0x81);
/// A value that the user has changed.
pub const CHANGED: Color32 = Color32::from_rgb(0xff, 0xd1, 0x66);
pub const FLAME: Color32 = Color32::from_rgb(0xff, 0xb3, 0x47);

/// The colour scale from safe to dangerous. It brightens all the way, so it can be read without telling hues apart.
const HEAT: [Color32; 5] = [
    Color32::from_rgb(0x2b, 0x31, 0x7a),
    Color32::from_rgb(0x7b, 0x2f, 0x9e),
    Color32::from_rgb(0xd8, 0x43, 0x6b),
    Color32::from_rgb(0xff, 0x94, 0x40),
    Color32::from_rgb(0xff, 0xe9, 0x82),
];

/// The colour of a danger from 0 to 1.
pub fn heat(danger: f32) -> Color32 {
    let place = danger.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    HEAT[below].lerp_to_gamma(HEAT[below + 1], place - below as f32)
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A bot's own choice of colour, lightened if it would be lost on the field.
pub fn visible(colour: [u8; 3]) -> Color32 {
    const LEAST_INTENSITY: f32 = 0.25;
    let colour = rgb(colour);
    colour.lerp_to_gamma(Color32::WHITE, (LEAST_INTENSITY - colour.intensity()).max(0.0))
}

/// Converts an egui colour to a Bevy colour.
pub fn paint(colour: Color32) -> Color {
    Color::srgb_u8(colour.r(), colour.g(), colour.b())
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, bold_family())
}

/// A fixed-width font for numbers, which must not jiggle as they change.
pub fn monospace(size: f32) -> FontId {
    FontId::monospace(size)
}

fn bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

/// Installs the fonts and the style. Returns whether they are ready, since new fonts take effect on the next pass.
pub fn install(context: &egui::Context) -> bool {
    let ready = context.fonts(|fonts| fonts.families().contains(&bold_family()));
    if !ready {
        context.set_fonts(fonts());
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(style);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.request_repaint();
    }
    ready
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    // egui's own fonts stay as fallbacks, for the symbols that ours lack.
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, bytes, weight) in [
        (FontFamily::Proportional, damascene_fonts_inter::INTER_VARIABLE, 400.0),
        (bold_family(), damascene_fonts_inter::INTER_VARIABLE, 620.0),
        (FontFamily::Monospace, damascene_fonts_jetbrains_mono::JETBRAINS_MONO_VARIABLE, 400.0),
    ] {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        fonts.font_data.insert(family.to_string(), Arc::new(FontData::from_static(bytes).tweak(tweak)));
        fonts.families.insert(family.clone(), [vec![family.to_string()], fallbacks.clone()].concat());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, regular(11.0)),
        (TextStyle::Body, regular(13.0)),
        (TextStyle::Button, regular(13.0)),
        (TextStyle::Monospace, monospace(12.0)),
        (TextStyle::Heading, bold(18.0)),
    ]
    .into();
    style.drag_value_text_style = TextStyle::Monospace;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    style.spacing.item_spacing = egui::vec2(8.0, 5.0);
    style.spacing.button_padding = egui::vec2(10.0, 4.0);
    style.spacing.tooltip_width = 320.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.combo_height = 420.0;
    style.spacing.scroll = egui::style::ScrollStyle {
        dormant_handle_opacity: 0.5,
        floating_allocated_width: 8.0,
        ..egui::style::ScrollStyle::floating()
    };

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.extreme_bg_color = BACKGROUND;
    visuals.faint_bg_color = CARD;
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = PANEL.lerp_to_gamma(ACCENT, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (state, fill, border) in [
        (&mut widgets.noninteractive, PANEL, LINE),
        (&mut widgets.inactive, CARD, LINE.lerp_to_gamma(TREAD, 0.5)),
        (&mut widgets.hovered, LINE, TREAD),
        (&mut widgets.active, TREAD, ACCENT),
        (&mut widgets.open, LINE, TREAD),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.0, border);
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(6);
        state.expansion = 0.0;
    }
}
