//! How far a tank can get from a bullet's line before the bullet arrives, with walls in the way.

use crate::geometry::{Angle, Point, Rect};
use crate::rules::{ACCELERATION, BRAKING, Field, MAX_VELOCITY, bullet_speed};

/// A bullet that is about to leave.
#[derive(Clone, Copy)]
pub struct PlannedShot {
    pub shooter: Point,
    pub target: Point,
    pub power: f64,
    pub field: Field,
}

impl PlannedShot {
    /// The widest angle that the target can reach on the side that `way` points to, starting at `speed` that way.
    pub fn escape(self, way: Point, speed: f64) -> Angle {
        let (line, bullet) = (self.target - self.shooter, bullet_speed(self.power));
        let distance = line.length();
        // A target that drives straight meets the bullet on a circle, where their distances are in their speeds' ratio.
        let ratio = (MAX_VELOCITY - acceleration_lag(speed) * bullet / distance).max(0.1) / bullet;
        let stretch = 1.0 / (1.0 - ratio * ratio);
        let inside = self.field.drivable();
        if inside.contains(self.target + way * distance * ratio * stretch.sqrt()) {
            return Angle::asin(ratio);
        }
        let (centre, radius) = (self.shooter + line * stretch, distance * ratio * stretch);
        // The widest angle is where that circle leaves the field, or in a corner that it encloses.
        let (walls, mut widest) = (Rect { min: inside.min - centre, max: inside.max - centre }, 0.0_f64);
        let mut consider = |end: Point| {
            let end = end + (centre - self.shooter);
            widest = widest.max(end.dot(way) * end.dot(way).abs() / end.length_squared());
        };
        walls.circle_crossings(radius, &mut consider);
        walls.corners().into_iter().filter(|corner| corner.length_squared() < radius * radius).for_each(consider);
        Angle::asin(widest.sqrt())
    }
}

/// How far a tank that starts at `speed` ends up behind one that starts at full speed.
fn acceleration_lag(speed: f64) -> f64 {
    let (backward, short) = ((-speed).max(0.0), MAX_VELOCITY - speed.max(0.0));
    backward / BRAKING * (MAX_VELOCITY + backward / 2.0 - 1.0) + (short * (short - 1.0)).max(0.0) / (2.0 * ACCELERATION)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::RngStreamId;
    use crate::rules::escape_angle;

    #[test]
    fn the_escape_angle_is_the_widest_of_all_straight_drives() {
        let (field, mut rng, mut cut_short) = (Field::DUEL, RngStreamId::Shuffle.of(1), 0);
        for _ in 0..100 {
            let [shooter, target] =
                [(); 2].map(|()| Point::new(rng.random_range(18.0..782.0), rng.random_range(18.0..582.0)));
            let (power, way) = (rng.random_range(0.1..3.0), (target - shooter).perp().normalize());
            let drive = |step: u32| {
                let course = Angle::from_degrees(f64::from(step) / 4.0).unit();
                // The time at which the bullet meets the target, by the law of cosines.
                let (line, excess) = (target - shooter, bullet_speed(power) * bullet_speed(power) - 64.0);
                let along = 8.0 * line.dot(course);
                let time = (along + (along * along + excess * line.length_squared()).sqrt()) / excess;
                let end = target + course * field.drivable().room(target, course).min(8.0 * time);
                Angle::asin((end - shooter).normalize().dot(way)).radians()
            };
            let found = PlannedShot { shooter, target, power, field }.escape(way, MAX_VELOCITY);
            assert!((found.radians() - (0..1440).map(drive).fold(0.0, f64::max)).abs() < 0.01, "{shooter} {target}");
            cut_short += u32::from(found < escape_angle(power) * 0.9);
        }
        assert!(cut_short > 10);
    }

    #[test]
    fn ground_is_lost_as_the_rules_have_it() {
        assert_eq!([8.0, 7.0, 0.0, -8.0].map(acceleration_lag), [0.0, 0.0, 28.0, 28.0 + 14.0 + 12.0 + 10.0 + 8.0]);
    }
}
