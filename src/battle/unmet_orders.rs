//! The lasting orders that a bot gave while its tank was being led to a situation, and that the tank has not had.
//!
//! Orders are changes, so a bot may give one only once. They are passed on when the bot takes over.

use crate::bot::Orders;
use crate::geometry::Angle;
use crate::rules::{Chassis, MAX_BODY_TURN, MAX_VELOCITY};

/// One tank's unmet orders in the present round. There are none if its bot wanted just what the tank did.
#[derive(Clone, Default)]
pub struct UnmetOrders {
    ahead: Option<f64>,
    turn: Option<Angle>,
    /// The latest limits and switches that the bot has asked for, and those that the tank was given.
    wanted: Settings,
    given: Settings,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Settings {
    max_velocity: Option<f64>,
    max_turn_rate: Option<Angle>,
    adjustments: [Option<bool>; 3],
}

impl Settings {
    fn update(&mut self, orders: &Orders) {
        self.max_velocity = orders.max_velocity.or(self.max_velocity);
        self.max_turn_rate = orders.max_turn_rate.or(self.max_turn_rate);
        let newer = [orders.adjust_gun_for_body, orders.adjust_radar_for_gun, orders.adjust_radar_for_body];
        self.adjustments = std::array::from_fn(|index| newer[index].or(self.adjustments[index]));
    }
}

impl UnmetOrders {
    /// Notes what a bot wanted on one turn, and what its tank was given instead.
    pub fn note(&mut self, mut wanted: Orders, given: &Orders, body: &Chassis) {
        let mut given = given.clone();
        [&mut wanted, &mut given].into_iter().for_each(|orders| orders.drop_nan(|_| {}));
        self.wanted.update(&wanted);
        self.given.update(&given);
        note_move(&mut self.ahead, wanted.ahead, given.ahead, body.distance_remaining);
        note_move(&mut self.turn, wanted.turn, given.turn, body.turn_remaining);
    }

    /// Adds what is unmet to a bot's first orders after it has taken over.
    pub fn pass_on(mut self, orders: &mut Orders, body: &Chassis) {
        orders.ahead = orders.ahead.filter(|ahead| *ahead != body.distance_remaining).or(self.ahead).or(orders.ahead);
        orders.turn = orders.turn.filter(|turn| *turn != body.turn_remaining).or(self.turn).or(orders.turn);
        if self.wanted != self.given {
            self.wanted.update(orders);
            orders.max_velocity = self.wanted.max_velocity.or(Some(MAX_VELOCITY));
            orders.max_turn_rate = self.wanted.max_turn_rate.or(Some(MAX_BODY_TURN));
            [orders.adjust_gun_for_body, orders.adjust_radar_for_gun, orders.adjust_radar_for_body] =
                self.wanted.adjustments.map(|on| on.or(Some(false)));
        }
    }
}

/// An order for just what remains is no news: a Java robot repeats that on every turn.
fn note_move<T: Copy + PartialEq>(unmet: &mut Option<T>, wanted: Option<T>, given: Option<T>, remaining: T) {
    if wanted.is_some() && wanted == given {
        *unmet = None;
    } else if wanted.is_some_and(|wanted| wanted != remaining) {
        *unmet = wanted;
    }
}
