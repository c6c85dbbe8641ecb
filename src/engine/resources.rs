//! The resources that hold the state of a round in every game.

use bevy::prelude::*;

use crate::bot::BulletId;
use crate::frame::{RoundWinner, TurnEvent};

/// The tanks' entities, by id. Systems iterate in this order, and never in query order.
#[derive(Resource, Default, Deref)]
pub struct TankEntitiesById(pub Vec<Entity>);

/// The present round's turn, and its verdict once it has one.
#[derive(Resource, Clone, Copy, Default)]
pub struct RoundState {
    pub turn: u32,
    pub next_bullet: BulletId,
    pub verdict: Option<RoundWinner>,
}

/// What happened on this turn, in order.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct TurnEventLog(Vec<TurnEvent>);
