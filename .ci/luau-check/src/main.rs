//! `luau-check DEFINITIONS SCRIPT…` checks each script in strict mode. Lints count as errors.

use std::error::Error;
use std::{env, fs};

/// Only the host calls these, so they look unused.
fn is_about_a_handler(message: &str) -> bool {
    ["Function 'run'", "Function 'main'", "Function 'on"].iter().any(|start| message.starts_with(start))
        && message.contains("never used")
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let definitions = paths.next().ok_or("usage: luau-check DEFINITIONS SCRIPT…")?;
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(&fs::read_to_string(&definitions)?)?;

    let mut faults = 0;
    for path in paths.filter(|path| !path.ends_with(".d.luau")) {
        let diagnostics = checker.check(&fs::read_to_string(&path)?)?.diagnostics;
        for found in diagnostics.iter().filter(|found| !is_about_a_handler(&found.message)) {
            eprintln!("{path}:{}:{}: {}", found.line + 1, found.col + 1, found.message);
            faults += 1;
        }
    }
    if faults == 0 { Ok(()) } else { Err(format!("{faults} faults").into()) }
}
