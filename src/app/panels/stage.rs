//! The arena's share of the interface: its mouse, and all the text that lies over the field.

use bevy_egui::egui::{
    self, Align2, Color32, Painter, PointerButton, PopupAnchor, Rect, Response, Sense, Stroke, Tooltip, Ui, vec2,
};

use super::hover;
use super::widgets::{paint_bar, quiet_button, text};
use crate::app::camera::View;
use crate::app::overlays::Overlays;
use crate::app::session::{Session, State};
use crate::app::theme;
use crate::frame::Verdict;

/// A click this many points from a tank still chooses it.
const CLICK_REACH: f32 = 14.0;
/// With more tanks than this, only the chosen one is named.
const CROWD: usize = 24;
/// A label that would cover something tries these many points down, and is left out if none is free.
const LABEL_SHIFTS: [f32; 5] = [0.0, 15.0, -15.0, 30.0, -30.0];

pub fn show(ui: &mut Ui, session: &mut Session, overlays: &Overlays, view: &mut View) {
    let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    view.place(session.physics.field, room);
    use_mouse(&response, session, view);
    if let Some(numbers) = hover::describe(session, view).filter(|_| session.state != State::Playing) {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| ui.label(text(numbers, theme::figures(11.5), theme::TEXT)));
    }

    let painter = ui.painter_at(room);
    let mut taken = name_tags(&painter, session, view);
    let tank = vec2(2.0, 2.0) * session.tank_radius() as f32 * view.scale();
    taken.extend(session.poses().map(|(_, pose)| Rect::from_center_size(view.to_window(pose.position), tank)));
    for label in overlays.shown(session.physics.rules).flat_map(|overlay| (overlay.labels)(session)) {
        let galley = painter.layout_no_wrap(label.text, theme::figures(11.0), label.colour);
        let rect = label.anchor.anchor_size(view.to_window(label.at), galley.size());
        let mut places = LABEL_SHIFTS.into_iter().map(|shift| rect.translate(vec2(0.0, shift)));
        if session.physics.field.inset(0.0).contains(label.at)
            && let Some(rect) = places.find(|rect| !taken.iter().any(|other| other.intersects(*rect)))
        {
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 3.0, theme::FIELD.gamma_multiply(0.8));
            painter.galley(rect.min, galley, label.colour);
            taken.push(rect);
        }
    }
    banner(&painter, session, room);

    if !view.is_fitted() {
        let corner = Rect::from_min_size(room.right_top() + vec2(-58.0, 8.0), vec2(50.0, 24.0));
        if ui.place(corner, egui::Button::new("Fit")).on_hover_text("Fit the field to the window (F)").clicked() {
            view.fit();
        }
    }
    if session.ghost.is_some() {
        let corner = Rect::from_min_size(room.left_top() + vec2(8.0, 8.0), vec2(92.0, 24.0));
        if ui
            .place(corner, egui::Button::new("Hide ghost"))
            .on_hover_text("The faint tanks are the run before the re-run; a red cross is a hit that it had")
            .clicked()
        {
            session.ghost = None;
        }
    }
    notice(ui, session, room);
}

fn use_mouse(response: &Response, session: &mut Session, view: &mut View) {
    if let Some(pointer) = response.hover_pos() {
        let (wheel, pinch) = response.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = pinch * (wheel / 250.0).exp2();
        if factor != 1.0 {
            view.zoom_at(pointer, factor);
        }
    }
    view.pointer = response.hover_pos().map(|pointer| view.to_field(pointer));

    // The left button is the trigger while the user has a tank in the fight.
    let shooting = session.has_driver() && session.state == State::Playing;
    if response.dragged() && !(shooting && response.dragged_by(PointerButton::Primary)) {
        view.drag(response.drag_delta());
    }
    let Some(pointer) = view.pointer.filter(|_| !shooting) else { return };
    let reach = 1.5 * session.tank_radius() + f64::from(CLICK_REACH / view.scale());
    let near = session
        .poses()
        .map(|(tank, pose)| (tank, pose.position.distance(pointer)))
        .filter(|&(_, distance)| distance < reach);
    match near.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((tank, _)) if response.clicked() => session.chosen = tank,
        Some(_) => response.ctx.set_cursor_icon(egui::CursorIcon::PointingHand),
        None if response.double_clicked() => view.fit(),
        None => {}
    }
}

/// Each tank's name and energy bar. Returns the room that they take.
fn name_tags(painter: &Painter, session: &Session, view: &View) -> Vec<Rect> {
    let room = painter.clip_rect();
    let poses = session.poses().map(|(tank, pose)| (tank, view.to_window(pose.position)));
    let tags = poses.filter(|&(_, centre)| room.contains(centre)).map(|(tank, centre)| {
        let colour = theme::rgb(session.colour_of(tank));
        let clearance = 1.5 * session.tank_radius() as f32 * view.scale() + 4.0;
        // Above the tank, unless that is out of the room.
        let up = if centre.y - clearance - 20.0 < room.top() { -1.0 } else { 1.0 };
        let bar = Rect::from_center_size(centre - vec2(0.0, up * clearance), vec2(44.0, 3.5));
        paint_bar(painter, bar, session.energy_fraction(tank), colour, theme::LINE);
        if session.frame.tanks.len() > CROWD && tank != session.chosen {
            return bar;
        }

        let disabled = if session.frame.tanks[tank].status.energy == 0.0 { " (disabled)" } else { "" };
        let name = format!("{}{disabled}", session.line_up.tanks[tank].short_name());
        let font = if tank == session.chosen { theme::bold(12.0) } else { theme::regular(11.5) };
        let galley = painter.layout_no_wrap(name, font, colour);
        let rect = Rect::from_center_size(bar.center() - vec2(0.0, up * 11.0), galley.size());
        let rect = rect.translate(vec2(
            (room.left() + 2.0 - rect.left()).max(0.0) + (room.right() - 2.0 - rect.right()).min(0.0),
            0.0,
        ));
        painter.galley(rect.min, galley, colour);
        rect.union(bar)
    });
    tags.collect()
}

fn banner(painter: &Painter, session: &Session, room: Rect) {
    let round = session.frame.moment.round;
    let (words, colour): (String, Color32) = match (session.state, session.frame.verdict) {
        _ if session.awaits_programs() => ("Waiting for the bots to connect…".into(), theme::TEXT),
        (State::Seeking { goal, .. }, _) => (format!("Playing up to round {}…", goal.round), theme::TEXT),
        (_, Some(Verdict::WonBy { side })) => {
            let winner = &session.line_up.sides[side];
            (format!("{} wins round {round}", winner.name), theme::rgb(winner.colour))
        }
        (_, Some(Verdict::Draw)) => (format!("Round {round} is a draw"), theme::TEXT),
        (_, None) => return,
    };
    let galley = painter.layout_no_wrap(words, theme::bold(17.0), colour);
    let rect = Rect::from_center_size(room.center_top() + vec2(0.0, 52.0), galley.size());
    painter.rect(
        rect.expand2(vec2(18.0, 9.0)),
        9.0,
        theme::PANEL,
        Stroke::new(1.0, theme::LINE),
        egui::StrokeKind::Inside,
    );
    painter.galley(rect.min, galley, colour);
}

fn notice(ui: &Ui, session: &mut Session, room: Rect) {
    let Some(notice) = session.notice.clone() else { return };
    egui::Area::new("notice".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(room.center_bottom() - vec2(0.0, 50.0))
        .show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).stroke(Stroke::new(1.0, theme::CHANGED)).show(ui, |ui| {
                ui.set_max_width(room.width() - 140.0);
                ui.horizontal(|ui| {
                    // An error that quotes a file lines up only in a fixed-width font.
                    let font = if notice.contains('\n') { theme::figures(11.5) } else { theme::regular(13.0) };
                    ui.add(egui::Label::new(text(notice, font, theme::TEXT)).wrap());
                    if ui.add(quiet_button("Dismiss")).on_hover_text("Put this message away").clicked() {
                        session.notice = None;
                    }
                });
            });
        });
}
