//! Robocode itself, from Debian's package, as the peer to measure against.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use crate::common::BENCHES;

const JAR: &str = "/usr/share/java/robocode.jar";
const SAMPLES: &str = "/usr/share/games/robocode/robots";
/// The nanoseconds that a robot has for a turn. A much larger figure makes Robocode idle.
const CPU_CONSTANT: u32 = 10_000_000;

/// A Robocode folder with the sample robots, and any others that the command line names a folder of.
pub struct Robocode(TempDir);

impl Robocode {
    pub fn new() -> io::Result<Self> {
        let home = TempDir::new()?;
        fs::create_dir(home.path().join("config"))?;
        fs::write(home.path().join("config/robocode.properties"), format!("robocode.cpu.constant={CPU_CONSTANT}\n"))?;
        let others = std::env::args().skip(1).map(PathBuf::from).filter(|path| path.is_dir());
        for robots in others.chain([SAMPLES.into()]) {
            succeed(Command::new("cp").arg("-RL").arg(robots.join(".")).arg(home.path().join("robots")))?;
        }
        succeed(
            Command::new("javac").args(["-cp", JAR, "-d"]).arg(home.path()).arg(Path::new(BENCHES).join("Peer.java")),
        )?;
        Ok(Self(home))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// Fights some battles between robots named by class. See `Peer.java` for what it prints.
    #[allow(dead_code, reason = "some benchmarks need only the folder")]
    pub fn battles(&self, battles: u32, rounds: u32, robots: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let (mut java, home) = (Command::new("java"), self.folder().display());
        java.args(["-Djava.awt.headless=true", "-DNOSECURITY=true", "--add-opens"])
            .args(["java.base/sun.net.www.protocol.jar=ALL-UNNAMED", &format!("-DWORKINGDIRECTORY={home}")])
            .args(["-cp", &format!("{JAR}:{home}"), "Peer", &home.to_string()])
            .args([battles, rounds].map(|count| count.to_string()))
            .args(robots);
        java
    }
}

fn succeed(command: &mut Command) -> io::Result<()> {
    command.status()?.success().then_some(()).ok_or(io::Error::other(format!("{command:?} failed")))
}
