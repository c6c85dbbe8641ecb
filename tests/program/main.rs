//! The built program, used from outside. These are one binary, to link once.

mod challenges;
mod command_line;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(feature = "gui")]
mod export;
mod home;
mod java;
mod java_projects;
mod jrobots;
mod lab;
mod outputs;
mod results;
mod royale;
mod situations;
mod systems;
mod training;
mod tutorial;
mod warm;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
mod xray;

use std::process::Command;

/// The program with no display, and words for arguments.
fn wavetank(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavetank"));
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A command's exit code, standard output and standard error.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().expect("the command starts");
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    (output.status.code().expect("it was not killed"), out, err)
}

fn json(arguments: &str) -> serde_json::Value {
    let (code, out, err) = run(wavetank(arguments).arg("--json"));
    assert_eq!(code, 0, "{err}");
    untimed(&out)
}

/// Reads a command's JSON without the bots' times, which are all that a seed does not repeat.
fn untimed(out: &str) -> serde_json::Value {
    let mut results: serde_json::Value = serde_json::from_str(out).expect("standard output is JSON");
    let bots = results.get_mut("bots").and_then(|bots| bots.as_array_mut()).into_iter().flatten();
    bots.filter_map(|bot| bot.as_object_mut()).for_each(|bot| drop(bot.remove("time")));
    results
}
