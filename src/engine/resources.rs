//! The state of a round under any rules that belongs to no entity.

use bevy::prelude::*;

use crate::bot::BulletId;
use crate::frame::{BattleIncident, RoundVerdict};

/// The tanks' entities, by id. Systems go by this, and never by query order.
#[derive(Resource, Default, Deref)]
pub struct TankOrder(pub Vec<Entity>);

/// The present round's turn, and its verdict once it has one.
#[derive(Resource, Clone, Copy, Default)]
pub struct RoundState {
    pub turn: u32,
    pub next_bullet: BulletId,
    pub verdict: Option<RoundVerdict>,
}

/// What happened on this turn, in order.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Incidents(Vec<BattleIncident>);
