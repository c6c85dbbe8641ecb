//! Programmed tanks fight on Robocode's physics, with their waves and thinking on show.
//!
//! To write a bot in Rust, implement [`Brain`] and [register](Wavetank::register) it. Then
//! [run](Wavetank::run) the usual command line and window with it in the list, or fight a [`Battle`] from a test.
//!
//! ```
//! use wavetank::{Brain, Event, Orders, Senses, Wavetank};
//!
//! struct Turret;
//!
//! impl Brain for Turret {
//!     fn think(&mut self, senses: &Senses) -> Orders {
//!         let sees_one = senses.events.iter().any(|event| matches!(event, Event::Scanned(_)));
//!         if sees_one { Orders::new().turn_gun(0.0).scan().fire(3.0) } else { Orders::new().turn_gun(1.0) }
//!     }
//! }
//!
//! let wavetank = Wavetank::new().register("turret", "Turns until it sees a tank, and fires.", || Turret);
//! let results = wavetank.battle(&["turret", "duck"]).rounds(3).seed(1).fight()?;
//! assert_eq!(results.bots[0].firsts, 3);
//! # Ok::<(), wavetank::Error>(())
//! ```

// `docs/architecture.md` describes the modules, each of which uses only those listed before it.

// Some of what bots and frames carry is there only to be drawn.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod system;

mod files;
mod geometry;
mod rng;
mod spelling;

mod rules;

mod bot;

mod frame;

mod engine;

mod audit;
mod battle;

mod recording;

mod replay;
mod trace;

mod tactics;

mod hosts;

mod roster;

mod lab;

mod training;

#[cfg_attr(not(feature = "gui"), allow(dead_code))]
mod view;

#[cfg(feature = "gui")]
mod app;

mod cli;

mod api;

#[cfg(test)]
mod tests;

pub use api::{Battle, BotResults, Error, Results, Wavetank};
pub use hosts::rust::{Brain, Bullet, Event, Orders, Scan, Senses, Tank, Wave};
