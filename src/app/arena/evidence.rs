//! The evidence for "why was I hit?": the bullet's line, and where the tank drove, could have driven and meant to.

use bevy::prelude::*;

use crate::app::session::{Case, Session};
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::{Draw, theme};
use crate::audit::belief_in;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_evidence.in_set(Draw::Scene));
}

fn draw_evidence(session: Res<Session>, mut sketch: ResMut<Sketch>) {
    let Some(Case { victim, inquest, driven }) = &session.case else { return };
    let (pen, origin) = (sketch.on(Layer::Bullets), inquest.wave.origin);
    pen.dashes(origin, inquest.impact, 1.5, theme::ALARM);
    pen.cross(inquest.impact, 6.0, theme::ALARM);
    driven.windows(2).for_each(|step| pen.line(step[0], step[1], 1.5, theme::TEXT));
    let Some(&end) = driven.last() else { return };
    session.outline_tank(pen, end, 1.5, theme::ALARM);

    let Some(belief) = belief_in(&inquest.wave, &session.frame.tanks[*victim].insight) else {
        return pen.circle(
            origin,
            session.radius(inquest.wave.fired, inquest.wave.power),
            1.5,
            Ink::new(theme::ALARM, 0.8),
        );
    };
    let distance = origin.distance(end);
    if let Some(reach) = inquest.reach {
        pen.arc(
            origin,
            distance,
            [reach.low, reach.high].map(|edge| belief.fan.heading(edge)),
            7.0,
            Ink::new(theme::TEXT, 0.3),
        );
    }
    if let Some(goal) = inquest.goal {
        pen.circle(belief.fan.point(goal, distance), pen.points(5.0), 1.5, theme::SAFE);
    }
}
