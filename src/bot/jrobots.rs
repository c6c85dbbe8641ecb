//! The contract with a Jrobots robot. Its calls act at once, many in a tick, so there are no senses or orders.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{BotDebugInfo, BotError, BotRecipe, ParameterValue, TankId};
use crate::geometry::Point;
use crate::rules::jrobots::{JrobotsMotionAndCannon, JrobotsScan, MissileFlight, RangeAndBearing};

/// The running code of a whole Jrobots side, for the length of one battle. Its robots count from 0.
pub trait JrobotsBrain {
    /// A match is about to start.
    fn start_round(&mut self);

    /// Lets a living robot act for one tick. An error kills it.
    fn operate(&mut self, robot: usize, controls: &mut JrobotsControls) -> Result<(), BotError>;

    /// The reasoning behind a robot's latest tick.
    fn explain(&self, robot: usize) -> BotDebugInfo;

    /// Changes a parameter, to a value that [`BotRecipe::tuned`] has accepted.
    fn set(&mut self, path: &str, value: &ParameterValue);

    /// Switches to another Jrobots recipe.
    fn reload(&mut self, recipe: &dyn BotRecipe);
}

/// One Jrobots robot's engine, scanner and cannon, for one tick.
#[derive(Default)]
pub struct JrobotsControls {
    pub tick: u32,
    pub robot: JrobotsMotionAndCannon,
    pub damage: u32,
    /// The scans that the robot has made so far on this tick.
    pub scans: Vec<JrobotsScan>,
    pub shot: Option<MissileFlight>,
    me: TankId,
    living: Rc<[(TankId, Point)]>,
    echoes: OnceCell<Vec<RangeAndBearing>>,
}

impl JrobotsControls {
    pub fn new(
        tick: u32,
        me: TankId,
        robot: JrobotsMotionAndCannon,
        damage: u32,
        living: Rc<[(TankId, Point)]>,
    ) -> Self {
        Self { tick, robot, damage, me, living, ..Self::default() }
    }

    pub fn scan(&mut self, degrees: i32, width: i32) -> u16 {
        let others = self.living.iter().filter(|(other, _)| *other != self.me);
        let echoes =
            self.echoes.get_or_init(|| others.map(|&(_, at)| RangeAndBearing::of(at - self.robot.position)).collect());
        let scan = JrobotsScan::of(echoes, degrees, width);
        self.scans.push(scan);
        scan.range
    }

    /// Fires a missile unless the cannon is reloading, and returns whether it fired.
    pub fn cannon(&mut self, degrees: i32, range: i32) -> bool {
        self.robot.fire(self.tick, degrees, range).map(|flight| self.shot = Some(flight)).is_some()
    }
}
