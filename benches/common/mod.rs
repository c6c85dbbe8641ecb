//! What the benchmarks share: running the program, and printing tables as the docs have them.

use std::io::{self, Write};
use std::process::Command;

use serde_json::Value;

pub const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

/// The program, with words for arguments. It runs in `benches`, so the files there need no path.
pub fn wavetank(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavetank"));
    command.args(arguments.split_whitespace()).current_dir(BENCHES);
    command
}

/// What a command prints, which must be JSON.
pub fn json(command: &mut Command) -> Value {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)))
}

pub fn number(value: &Value, pointer: &str) -> f64 {
    value.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("there is no {pointer} in {value}"))
}

pub fn table(title: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "\n{title}\n\n| {} |\n|---|{}", header.join(" | "), "--:|".repeat(header.len() - 1))?;
    rows.into_iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))
}

pub fn row(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    std::iter::once(name.into()).chain(cells).collect()
}
