use super::{Aim, Gun, aim_along};
use crate::tactics::prelude::*;

/// Assumes that the target keeps its speed and heading.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct LinearGun {
    /// How the meeting point is found.
    method: Method,
}

#[derive(Clone, Copy, Default, Reflect, Deserialize)]
#[serde(rename = "method")]
enum Method {
    /// Turn by turn, with the target kept inside the field.
    #[default]
    Iterated,
    /// By formula, as if there were no walls.
    ClosedForm,
}

impl Gun for LinearGun {
    fn label(&self) -> &'static str {
        "linear gun"
    }

    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim {
        let target = &wave.target;
        match self.method {
            Method::Iterated => aim_along(wave, std::iter::repeat((target.velocity, Angle::ZERO))),
            Method::ClosedForm => {
                let now = target.position + target.motion() * f64::from(know.age(target));
                let meeting =
                    now + target.motion() * intercept_time(now - wave.fan.origin, target.motion(), wave.speed);
                Aim {
                    guess_factor: wave.fan.guess_factor_at(meeting),
                    forecast: vec![target.position, meeting],
                    ..Aim::default()
                }
            }
        }
    }
}

/// When a shot at `speed` meets a slower target that is at `offset` and moves by `velocity`.
fn intercept_time(offset: Point, velocity: Point, speed: f64) -> f64 {
    let across = offset.perp_dot(velocity);
    ((speed * speed * offset.length_squared() - across * across).sqrt() + offset.dot(velocity))
        / (speed * speed - velocity.length_squared())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intercept_formula_gives_the_known_times() {
        let offset = Point::new(400.0, 300.0);
        assert!((intercept_time(offset, Point::new(-18.0, 24.0), 300.0) - 1.67506302543202).abs() < 1e-12);
        assert!((intercept_time(offset, Point::new(30.0, 0.0), 300.0) - 1.8151487829586235).abs() < 1e-12);
    }
}
