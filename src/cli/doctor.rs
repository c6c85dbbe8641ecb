//! `wavetank doctor`

use std::process::ExitCode;

use clap::Args;
use comfy_table::{ColumnConstraint, ContentArrangement};
use serde::Serialize;

use super::{Outcome, Output, plain_table, window, write_json};
use crate::files;
use crate::hosts::{java, launcher, royale};
use crate::roster::BotLoader;
use crate::system::SYSTEM;

const WIDTH: u16 = 110;

/// List what wavetank has found on this machine, and what each missing thing would allow
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank doctor
  wavetank doctor --robocode ~/games/robocode")]
pub struct DoctorArgs {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    allows: &'static str,
    found: bool,
    /// What was found, or how to get it.
    detail: String,
}

impl Finding {
    fn new(name: &'static str, allows: &'static str, outcome: Result<impl ToString, impl ToString>) -> Self {
        let found = outcome.is_ok();
        Self { name, allows, found, detail: outcome.map_or_else(|why| why.to_string(), |what| what.to_string()) }
    }

    fn row(self) -> [String; 3] {
        let Self { name, allows, found, detail } = self;
        if found {
            ["found".into(), name.into(), detail]
        } else {
            ["MISSING".into(), name.into(), format!("{detail}\nIt would allow {allows}.")]
        }
    }
}

impl DoctorArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let findings = findings(roster);
        if self.json {
            write_json(out, &findings)?;
        } else {
            let mut table = plain_table();
            table.add_rows(findings.into_iter().map(Finding::row)).set_constraints([ColumnConstraint::ContentWidth; 2]);
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
            writeln!(out, "{}", table.trim_fmt())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn findings(roster: &BotLoader) -> Vec<Finding> {
    let ffmpeg = which::which("ffmpeg").map_err(|_| format!("a video needs ffmpeg: {}", SYSTEM.install.ffmpeg));
    let confinement = launcher::check_can_confine().map(|()| "Landlock and seccomp");
    let folders = files::own_folders();
    let folder = |pick: fn(&files::OwnFolders) -> &std::path::Path| folders.as_ref().map(|own| pick(own).display());
    vec![
        Finding::new("Display", "the window", window::window_system()),
        Finding::new("Graphics", "the window", window::graphics_card()),
        Finding::new("JDK", "Robocode's robots, and Tank Royale bots in Java", java::describe_jdk()),
        Finding::new("Robocode", "Robocode's robots", roster.robocode.jar().map(|jar| jar.display().to_string())),
        Finding::new("Python", "Tank Royale bots in Python", royale::describe_python()),
        Finding::new("ffmpeg", "MP4 and WebM clips, besides GIFs", ffmpeg.map(|path| path.display().to_string())),
        Finding::new("Confinement", "Java robots and Tank Royale bots that you have not trusted", confinement),
        Finding::new("Settings", "remembering the window and what you trust", folder(|own| &own.settings)),
        Finding::new("Data", "keeping what robots save", folder(|own| &own.data)),
        Finding::new("Cache", "building Java robots", folder(|own| &own.cache)),
    ]
}
