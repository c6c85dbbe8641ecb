//! The state of a round under any rules that belongs to no entity.

use bevy::prelude::*;

use crate::bot::BulletId;
use crate::frame::{Incident, Verdict};

/// The tanks' entities, by id. Systems go by this, and never by query order.
#[derive(Resource, Default, Deref)]
pub struct Roll(pub Vec<Entity>);

#[derive(Resource, Clone, Copy, Default)]
pub struct Round {
    pub turn: u32,
    pub next_bullet: BulletId,
    pub verdict: Option<Verdict>,
}

/// What happened on this turn, in order.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Incidents(Vec<Incident>);
