//! Every segment of a danger model, with its number of samples, so that over-segmenting shows.

use bevy_egui::egui::{Align2, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use super::charts::GuessFactorChart;
use super::widgets::caption;
use crate::app::theme;
use crate::bot::debug_info::SegmentedStats;

const CELL_HEIGHT: f32 = 14.0;
const MOST_COLUMNS: usize = 18;

/// Shows a cell for each segment. `current` is outlined, and a click pins a segment, so that its bins are charted.
pub fn grid(ui: &mut Ui, segmentation: &SegmentedStats, current: Option<usize>, pinned: &mut Option<usize>) {
    let (total, run) = (count(segmentation), segmentation.axes.last().map_or(1, |axis| axis.slices.len()));
    let columns = total.min(MOST_COLUMNS / run * run).clamp(1, MOST_COLUMNS);
    let most = segmentation.segments.values().map(|segment| segment.samples).max().unwrap_or(0).max(1);
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    ui.spacing_mut().interact_size.y = CELL_HEIGHT;
    ScrollArea::vertical().id_salt("segments").auto_shrink(false).show_rows(ui, CELL_HEIGHT, total.div_ceil(columns), |ui, rows| {
        let size = vec2(ui.available_width() / columns as f32, CELL_HEIGHT);
        for row in rows {
            ui.horizontal(|ui| {
                for index in row * columns..total.min((row + 1) * columns) {
                    let samples = segmentation.segments.get(&index).map_or(0, |segment| segment.samples);
                    let (cell, response) = ui.allocate_exact_size(size, Sense::CLICK);
                    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Segment {}: {samples} samples", index + 1)));
                    let fill = theme::BACKGROUND.lerp_to_gamma(theme::ACCENT, 0.55 * (samples as f32 / most as f32).sqrt());
                    let outline = [(*pinned, theme::TEXT), (current, theme::CHANGED)].into_iter().find(|(marked, _)| *marked == Some(index));
                    let stroke = outline.map_or(Stroke::NONE, |(_, colour)| Stroke::new(1.0, colour));
                    ui.painter().rect(cell.shrink(0.5), 2.0, fill, stroke, StrokeKind::Inside);
                    ui.painter_at(cell).text(cell.center(), Align2::CENTER_CENTER, samples, theme::monospace(9.0), if samples > 0 { theme::TEXT } else { theme::TREAD });
                    let help = format!("{}\n{samples} samples. Click to see its bins. The nearest wave's segment is outlined in yellow.", in_words(segmentation, index).join("\n"));
                    if response.on_hover_text(help).clicked() {
                        *pinned = (*pinned != Some(index)).then_some(index);
                    }
                }
            });
        }
    });
}

pub fn chart(ui: &mut Ui, segmentation: &SegmentedStats, index: usize, height: f32) {
    caption(ui, in_words(segmentation, index).join(", "));
    let chart = GuessFactorChart::new(ui, height);
    match segmentation.segments.get(&index) {
        Some(segment) => chart.bars(&segment.bins, theme::heat),
        None => chart.show_message("This segment has no samples, so its waves are rated by the coarser ones."),
    }
}

pub fn count(segmentation: &SegmentedStats) -> usize {
    segmentation.axes.iter().map(|axis| axis.slices.len()).product()
}

/// Each axis's name, with the range that a segment has on it.
fn in_words(segmentation: &SegmentedStats, index: usize) -> Vec<String> {
    let ranges = segmentation.axes.iter().scan(count(segmentation), |stride, axis| {
        *stride /= axis.slices.len();
        Some(format!("{} {}", axis.name, axis.slices[index / *stride % axis.slices.len()]))
    });
    if segmentation.axes.is_empty() { vec!["Every situation".into()] } else { ranges.collect() }
}
