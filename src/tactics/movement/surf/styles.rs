//! What sets True surfing and GoTo surfing apart.

use bevy::reflect::TypePath;

use super::plans::{SurfOption, SurfOptions, SurfPlanner};
use crate::tactics::prelude::*;

/// The rough distance between the spots that GoTo surfing tries, along each path that it could drive.
const SPOT_SPACING: f64 = 10.0;

/// Which options a surfer weighs, and how often.
pub trait SurfStyle: Clone + Default + Send + Sync + 'static {
    const LABEL: &str;

    /// Whether the plan is to be made again on this turn.
    fn should_replan(&mut self, know: &Knowledge) -> bool;

    /// The plans to weigh for the first wave. Earlier ones win ties.
    fn plans(planner: &SurfPlanner, direction: f64) -> SurfOptions;
}

/// The style of True surfing, which chooses again on every turn.
#[derive(Clone, Default, TypePath)]
pub struct TrueSurfStyle;

impl SurfStyle for TrueSurfStyle {
    const LABEL: &str = "true surfing";

    fn should_replan(&mut self, _: &Knowledge) -> bool {
        true
    }

    fn plans(planner: &SurfPlanner, direction: f64) -> SurfOptions {
        planner.basic_plans(direction)
    }
}

/// The style that picks a spot, and keeps to it until the waves change.
#[derive(Clone, Default, TypePath)]
pub struct GoToSurfStyle {
    /// The wave tracker's `revision` when the plan was made.
    revision: u32,
}

impl SurfStyle for GoToSurfStyle {
    const LABEL: &str = "GoTo surfing";

    fn should_replan(&mut self, know: &Knowledge) -> bool {
        std::mem::replace(&mut self.revision, know.incoming.revision) != know.incoming.revision
            || know.me.chassis.rammed
    }

    fn plans(planner: &SurfPlanner, direction: f64) -> SurfOptions {
        // The furthest spots can be reached only without braking, so the orbits themselves are plans too.
        let mut plans = planner.basic_plans(direction);
        for direction in [direction, -direction] {
            let mut spots = planner.path(SurfOption::Orbit(direction));
            spots.dedup_by(|next, kept| next.distance(*kept) < SPOT_SPACING);
            plans.extend(spots.into_iter().map(SurfOption::GoToSurfStyle));
        }
        plans
    }
}
