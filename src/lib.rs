//! Programmed tanks fight on Robocode's physics, with their waves and thinking on show.
//!
//! The library's one promise is [`run`]. `docs/architecture.md` describes the modules, each of which
//! uses only those listed before it.

// Some of what bots and frames carry is there only to be drawn.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod dice;
mod files;
mod geometry;
mod spelling;

mod rules;

mod bot;

mod frame;

mod engine;

mod audit;
mod battle;
mod trace;

mod replay;

mod tactics;

mod roster;

#[cfg(feature = "gui")]
mod app;

mod cli;

#[cfg(test)]
mod tests;

/// Runs wavetank with the process's command-line arguments, and returns its exit code.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
