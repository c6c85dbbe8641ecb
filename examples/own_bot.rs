//! The whole of wavetank, with one more bot in its list.
//!
//! `cargo run --example own_bot -- watch hunter walls`

use std::process::ExitCode;

use wavetank::{Brain, Event, Orders, Scan, Senses, Wavetank};

const POWER: f64 = 2.0;
const BULLET_SPEED: f64 = 20.0 - 3.0 * POWER;

/// Circles its enemy, turns back whenever it bumps or is hit, and leads its shots.
#[derive(Default)]
struct Hunter {
    backing: bool,
}

impl Brain for Hunter {
    fn think(&mut self, senses: &Senses) -> Orders {
        let mut orders = Orders::new().turn_independently().turn_radar(f64::INFINITY);
        for event in &senses.events {
            match event {
                Event::HitWall { .. } | Event::HitTank { .. } | Event::HitByBullet { .. } => self.backing ^= true,
                Event::Scanned(enemy) => orders = attack(senses, enemy, orders),
                _ => {}
            }
        }
        orders.ahead(if self.backing { -100.0 } else { 100.0 })
    }
}

fn attack(Senses { me, .. }: &Senses, enemy: &Scan, orders: Orders) -> Orders {
    let shortest = |turn: f64| (turn + 180.0).rem_euclid(360.0) - 180.0;
    let lateral_velocity = enemy.velocity * libm::sin((enemy.heading - enemy.absolute_bearing).to_radians());
    let lead = libm::asin(lateral_velocity / BULLET_SPEED).to_degrees();
    orders
        .turn(shortest(enemy.absolute_bearing + 90.0 - me.heading))
        .turn_radar(2.0 * shortest(enemy.absolute_bearing - me.radar_heading))
        .turn_gun(shortest(enemy.absolute_bearing + lead - me.gun_heading))
        .fire(POWER)
        .watch("lead", lead)
}

fn main() -> ExitCode {
    Wavetank::new().register("hunter", "Circles its enemy and leads its shots.", Hunter::default).run()
}
