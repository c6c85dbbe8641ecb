//! Tanks: lyon shapes for the body, the treads, the gun and the radar, each turning on its own.

use bevy::prelude::*;

use super::model::TankShapes;
use crate::app::shown::ShownBattle;
use crate::app::sketch::ArenaLayer;
use crate::app::{Phase, theme};
use crate::bot::TankId;
use crate::bot::debug_info::TankColours;
use crate::frame::TankInfo;
use crate::rules::HALF_TANK;

/// The distance from one link of a tread to the next, as in `assets/tank.ron`.
const LINK_SPACING: f32 = 6.0;
/// How far a shot kicks the gun back, and for how many turns.
const RECOIL: f32 = 2.0;
const RECOIL_TURNS: f64 = 6.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<TankShapes>()
        .add_systems(PostUpdate, (spawn_tanks, place_tanks, turn_parts, roll_treads).chain().in_set(Phase::Draw));
}

/// A tank's root entity, with the look that its shapes were built for. They are rebuilt if the look changes.
#[derive(Component, Clone, Copy, PartialEq)]
struct Tank {
    id: TankId,
    colour: [u8; 3],
    colours: TankColours,
    droid: bool,
}

#[derive(Component, Clone, Copy)]
enum Part {
    Body,
    Gun,
    Radar,
}

/// The links of one tread, which slide along it as it rolls.
#[derive(Component)]
struct Links(TankId);

/// Keeps one entity for each tank of the line-up.
fn spawn_tanks(
    mut commands: Commands,
    battle: Res<ShownBattle>,
    model: Res<TankShapes>,
    spawned: Query<(Entity, &Tank)>,
) {
    let look = |(id, info): (TankId, &TankInfo)| Tank {
        id,
        colour: battle.side_colour(id),
        colours: TankColours { bullet: None, scan: None, ..battle.bot_colours(id) },
        droid: info.droid || battle.bot_colours(id).droid,
    };
    let wanted: Vec<_> = battle.line_up.tanks.iter().enumerate().map(look).collect();
    if spawned.iter().len() == wanted.len() && spawned.iter().all(|(_, tank)| wanted.get(tank.id) == Some(tank)) {
        return;
    }
    spawned.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    for tank in wanted {
        let root = commands.spawn((tank, Transform::default(), Visibility::Hidden)).id();
        let radar = if tank.droid { &[][..] } else { &model.radar };
        for (part, pieces) in [(Part::Body, &model.body[..]), (Part::Gun, &model.gun), (Part::Radar, radar)] {
            let own = match part {
                Part::Body => tank.colours.body,
                Part::Gun => tank.colours.gun,
                Part::Radar => tank.colours.radar,
            };
            let team = tank.colours.body.map_or(theme::rgb(tank.colour), theme::visible);
            let steel = own.map_or(theme::TEXT, theme::visible);
            let part = commands
                .spawn((
                    part,
                    ChildOf(root),
                    Transform::from_xyz(0.0, 0.0, f32::from(part as u8)),
                    Visibility::default(),
                ))
                .id();
            for (index, piece) in pieces.iter().enumerate() {
                let place = Transform::from_xyz(piece.at.0, piece.at.1, index as f32 / pieces.len() as f32);
                let links = Links(tank.id);
                commands.spawn((piece.shape(team, steel), place, ChildOf(part))).insert_if(links, || piece.rolls);
            }
        }
    }
}

fn place_tanks(battle: Res<ShownBattle>, mut tanks: Query<(&Tank, &mut Transform, &mut Visibility)>) {
    for (tank, mut transform, mut visibility) in &mut tanks {
        visibility.set_if_neq(if battle.frame.tanks[tank.id].alive {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        transform.translation = battle.pose(tank.id).position.as_vec2().extend(ArenaLayer::Tanks.z() + 1.0);
        transform.scale = Vec2::splat((battle.tank_radius() / HALF_TANK) as f32).extend(1.0);
    }
}

fn turn_parts(
    battle: Res<ShownBattle>,
    tanks: Query<&Tank>,
    mut parts: Query<(&Part, &ChildOf, &mut Transform)>,
) -> Result {
    for (part, parent, mut transform) in &mut parts {
        let tank = tanks.get(parent.parent())?.id;
        let pose = battle.pose(tank);
        let heading = match part {
            Part::Body => pose.body,
            Part::Gun => pose.gun,
            Part::Radar => pose.radar,
        };
        transform.rotation = Quat::from_rotation_z(-heading.radians() as f32);
        if let Part::Gun = part {
            let kick = battle.since_shot(tank).map_or(0.0, |turns| (1.0 - turns / RECOIL_TURNS).max(0.0));
            transform.translation = (pose.gun.unit().as_vec2() * -RECOIL * kick as f32).extend(transform.translation.z);
        }
    }
    Ok(())
}

/// Slides each tread's links. When a tank turns, its outer tread rolls further than its inner one.
fn roll_treads(battle: Res<ShownBattle>, mut treads: Query<(&Links, &mut Transform)>) {
    for (&Links(tank), mut transform) in &mut treads {
        let [before, now] = [battle.previous(), &battle.frame].map(|frame| frame.tanks[tank].status.chassis);
        let turn = before.heading.turn_to(now.heading).radians() as f32;
        // At true speed the links would strobe, so they are slowed to where the eye can follow.
        let speed = (now.velocity as f32 - transform.translation.x * turn) * 0.3;
        let rolled = speed * (battle.time() - battle.turns_since_round_end) as f32;
        transform.translation.y = rolled.rem_euclid(LINK_SPACING) - LINK_SPACING / 2.0;
    }
}
