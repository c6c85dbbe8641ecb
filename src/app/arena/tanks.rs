//! Tanks: lyon shapes for the body, the treads, the gun and the radar, each turning on its own.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use bevy_prototype_lyon::prelude::*;

use crate::app::session::Session;
use crate::app::sketch::Layer;
use crate::app::{Draw, theme};
use crate::bot::TankId;
use crate::frame::TankInfo;

/// From one link of a tread to the next.
const LINK_SPACING: f32 = 6.0;
/// From the tank's centre line to a tread's.
const TRACK: f32 = 14.0;
/// How far a shot kicks the gun back, and for how many turns.
const RECOIL: f32 = 2.0;
const RECOIL_TURNS: f64 = 6.0;
/// Curves are cut this finely, so that they stay round when zoomed in.
const TOLERANCE: f32 = 0.01;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (spawn_tanks, place_tanks, turn_parts, roll_treads).chain().in_set(Draw::Scene));
}

/// What a tank's shapes were built from.
#[derive(Component, PartialEq)]
struct Tank {
    id: TankId,
    colour: [u8; 3],
    droid: bool,
}

#[derive(Component)]
enum Part {
    Body,
    Gun,
    Radar,
}

/// The links of one tread, which slide along it as it rolls.
#[derive(Component)]
struct Links {
    tank: TankId,
    /// +1 on the right and -1 on the left.
    side: f32,
    rolled: f32,
    clock: f64,
}

/// Keeps one entity for each tank of the line-up.
fn spawn_tanks(mut commands: Commands, session: Res<Session>, spawned: Query<(Entity, &Tank)>) {
    let look = |id| {
        session.line_up.tanks.get(id).map(|info: &TankInfo| Tank {
            id,
            colour: session.colour_of(id),
            droid: info.droid,
        })
    };
    let count = session.line_up.tanks.len();
    if spawned.iter().len() == count && spawned.iter().all(|(_, tank)| look(tank.id).as_ref() == Some(tank)) {
        return;
    }
    spawned.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    for tank in (0..count).filter_map(look) {
        let colour = theme::rgb(tank.colour);
        let (id, droid) = (tank.id, tank.droid);
        let mut entity =
            commands.spawn((tank, Transform::default(), Visibility::Hidden, children![body(id, colour), gun(colour)]));
        if !droid {
            entity.with_child(radar());
        }
    }
}

fn body(tank: TankId, colour: Color32) -> impl Bundle {
    let tread = |side: f32| {
        let links = (-2..3).fold(ShapePath::new(), |path, link| {
            let y = link as f32 * LINK_SPACING;
            path.move_to(Vec2::new(-4.0, y)).line_to(Vec2::new(4.0, y))
        });
        let links = ShapeBuilder::with(&links).stroke((theme::paint(theme::CARD), 1.3)).build();
        (
            slab(8.0, 36.0, 2.5, theme::TREAD),
            at(side * TRACK, 0.0, 0.0),
            children![(Links { tank, side, rolled: 0.0, clock: 0.0 }, links, at(0.0, 0.0, 0.1))],
        )
    };
    let nose =
        ShapePath::new().move_to(Vec2::new(-6.0, 11.0)).line_to(Vec2::new(0.0, 13.8)).line_to(Vec2::new(6.0, 11.0));
    (
        Part::Body,
        Transform::default(),
        Visibility::default(),
        children![
            tread(-1.0),
            tread(1.0),
            (slab(24.0, 32.0, 5.0, colour), at(0.0, 0.0, 0.2)),
            (slab(14.0, 3.0, 1.0, shade(colour, 0.35)), at(0.0, -12.5, 0.3)),
            (ShapeBuilder::with(&nose).stroke(rounded(shade(colour, 0.45), 1.6)).build(), at(0.0, 0.0, 0.3)),
        ],
    )
}

fn gun(colour: Color32) -> impl Bundle {
    let turret = ShapeBuilder::with(&shapes::Circle { radius: 8.6, center: Vec2::ZERO })
        .fill(fill(shade(colour, 0.78)))
        .stroke(rounded(theme::TEXT, 1.4));
    (
        Part::Gun,
        at(0.0, 0.0, 1.0),
        Visibility::default(),
        children![
            (slab(4.2, 22.0, 0.8, theme::TEXT), at(0.0, 16.0, 0.0)),
            (slab(6.2, 4.0, 1.0, Color32::WHITE), at(0.0, 26.0, 0.1)),
            (turret.build(), at(0.0, 0.0, 0.2))
        ],
    )
}

fn radar() -> impl Bundle {
    let dish = ShapePath::new()
        .move_to(Vec2::new(-5.0, 2.2))
        .quadratic_bezier_to(Vec2::new(0.0, -5.0), Vec2::new(5.0, 2.2))
        .move_to(Vec2::new(0.0, -1.2))
        .line_to(Vec2::new(0.0, 4.2));
    (Part::Radar, ShapeBuilder::with(&dish).stroke(rounded(Color32::WHITE, 1.6)).build(), at(0.0, 0.0, 2.0))
}

fn slab(width: f32, length: f32, corner: f32, colour: Color32) -> Shape {
    let rectangle = shapes::Rectangle {
        extents: Vec2::new(width, length),
        origin: RectangleOrigin::Center,
        radii: Some(BorderRadii::single(corner)),
    };
    ShapeBuilder::with(&rectangle).fill(fill(colour)).build()
}

fn fill(colour: Color32) -> Fill {
    Fill { options: FillOptions::tolerance(TOLERANCE), color: theme::paint(colour) }
}

fn rounded(colour: Color32, width: f32) -> Stroke {
    let options = StrokeOptions::tolerance(TOLERANCE)
        .with_line_width(width)
        .with_line_cap(LineCap::Round)
        .with_line_join(LineJoin::Round);
    Stroke { options, color: theme::paint(colour) }
}

fn shade(colour: Color32, darkness: f32) -> Color32 {
    colour.lerp_to_gamma(theme::WELL, darkness)
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

fn place_tanks(session: Res<Session>, mut tanks: Query<(&Tank, &mut Transform, &mut Visibility)>) {
    for (tank, mut transform, mut visibility) in &mut tanks {
        visibility.set_if_neq(if session.frame.tanks[tank.id].alive {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        transform.translation = session.pose(tank.id).position.as_vec2().extend(Layer::Tanks.z() + 1.0);
    }
}

fn turn_parts(
    session: Res<Session>,
    tanks: Query<&Tank>,
    mut parts: Query<(&Part, &ChildOf, &mut Transform)>,
) -> Result {
    for (part, parent, mut transform) in &mut parts {
        let tank = tanks.get(parent.parent())?.id;
        let pose = session.pose(tank);
        let heading = match part {
            Part::Body => pose.body,
            Part::Gun => pose.gun,
            Part::Radar => pose.radar,
        };
        transform.rotation = Quat::from_rotation_z(-heading.radians() as f32);
        if let Part::Gun = part {
            let kick = session.since_shot(tank).map_or(0.0, |turns| (1.0 - turns / RECOIL_TURNS).max(0.0));
            transform.translation = (pose.gun.unit().as_vec2() * -RECOIL * kick as f32).extend(transform.translation.z);
        }
    }
    Ok(())
}

/// The outer tread of a turn rolls further than the inner one.
fn roll_treads(session: Res<Session>, mut treads: Query<(&mut Links, &mut Transform)>) {
    for (mut links, mut transform) in &mut treads {
        let (before, now) = (&session.previous.tanks[links.tank], &session.frame.tanks[links.tank]);
        let elapsed = (session.time() - std::mem::replace(&mut links.clock, session.time())).clamp(0.0, 1.0);
        let turn = before.status.chassis.heading.turn_to(now.status.chassis.heading).radians() as f32;
        // At true speed the links would strobe, so they are slowed to where the eye can follow.
        let speed = (now.status.chassis.velocity as f32 - links.side * TRACK * turn) * 0.3;
        if session.frame.verdict.is_none() {
            links.rolled = (links.rolled + speed * elapsed as f32).rem_euclid(LINK_SPACING);
        }
        transform.translation.y = links.rolled - LINK_SPACING / 2.0;
    }
}
