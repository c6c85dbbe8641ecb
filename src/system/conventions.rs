//! What each system calls things, where it keeps them, and how its users install them.

use std::env;
use std::path::PathBuf;

use directories::BaseDirs;

use super::quoting;

/// The conventions of the system that this program is built for.
pub const SYSTEM: Conventions = if cfg!(windows) {
    WINDOWS
} else if cfg!(target_os = "macos") {
    MACOS
} else {
    LINUX
};

/// One system's conventions. A folder can start with `~`, or with an environment variable as in `$ProgramFiles`.
pub struct Conventions {
    /// Quotes a word for the usual shell.
    pub quote: fn(&str) -> String,
    /// The key that is held for shortcuts.
    pub command_key: &'static str,
    pub python: &'static str,
    /// The extensions of a Tank Royale bot's start script, the best first, each with the program that runs it, if any.
    pub start_scripts: &'static [(&'static str, Option<&'static str>)],
    /// Whether a file of any name can be a program, such as a script that starts with `#!`.
    pub runs_any_file: bool,
    /// Where Robocode's installer offers to put it.
    robocode_folders: &'static [&'static str],
    /// Folders with a folder for each JDK, which their installers may leave off the `PATH`.
    jdk_shelves: &'static [&'static str],
    pub install: InstallHints,
}

/// How to get each thing. These complete a sentence such as "A video needs ffmpeg: ".
pub struct InstallHints {
    pub jdk: &'static str,
    pub robocode: &'static str,
    pub python: &'static str,
    pub ffmpeg: &'static str,
    pub graphics_driver: &'static str,
}

const FROM_ROBOCODES_SITE: &str = "install it from robocode.sourceforge.io";

const LINUX: Conventions = Conventions {
    quote: quoting::for_sh,
    command_key: "Ctrl",
    python: "python3",
    start_scripts: &[("sh", Some("bash"))],
    runs_any_file: true,
    robocode_folders: &["~/robocode"],
    jdk_shelves: &["~/.jdks"],
    install: InstallHints {
        jdk: "install one (`apt install default-jdk` on Debian or Ubuntu)",
        robocode: "install it (`apt install robocode` on Debian or Ubuntu)",
        python: "install it (`apt install python3` on Debian or Ubuntu)",
        ffmpeg: "install it (`apt install ffmpeg` on Debian or Ubuntu)",
        graphics_driver: "install a Vulkan driver (`apt install mesa-vulkan-drivers` on Debian or Ubuntu)",
    },
};

const MACOS: Conventions = Conventions {
    command_key: "Cmd",
    start_scripts: &[("command", None), ("sh", Some("bash"))],
    jdk_shelves: &[],
    install: InstallHints {
        jdk: "install one (`brew install --cask temurin`)",
        robocode: FROM_ROBOCODES_SITE,
        python: "install it (`brew install python`)",
        ffmpeg: "install it (`brew install ffmpeg`)",
        graphics_driver: "update macOS, which has Metal's driver",
    },
    ..LINUX
};

const WINDOWS: Conventions = Conventions {
    quote: quoting::for_powershell,
    command_key: "Ctrl",
    python: "python",
    start_scripts: &[("bat", None), ("cmd", None)],
    runs_any_file: false,
    robocode_folders: &[r"$SystemDrive\robocode", r"~\robocode"],
    jdk_shelves: &[
        r"$ProgramFiles\Eclipse Adoptium",
        r"$ProgramFiles\Java",
        r"$ProgramFiles\Microsoft",
        r"$ProgramFiles\Amazon Corretto",
        r"$ProgramFiles\Zulu",
        r"$ProgramFiles\BellSoft",
        r"~\.jdks",
    ],
    install: InstallHints {
        jdk: "install one (`winget install EclipseAdoptium.Temurin.21.JDK`)",
        robocode: FROM_ROBOCODES_SITE,
        python: "install it (`winget install Python.Python.3.13`)",
        ffmpeg: "install it (`winget install Gyan.FFmpeg`)",
        graphics_driver: "install your graphics card's latest driver, with DirectX 12 or Vulkan",
    },
};

impl Conventions {
    /// The folders in which Robocode is looked for. They need not exist.
    pub fn robocode_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.robocode_folders.iter().filter_map(|folder| expanded(folder))
    }

    /// The folders that may each be a JDK.
    pub fn jdk_folders(&self) -> impl Iterator<Item = PathBuf> {
        let shelves = self.jdk_shelves.iter().filter_map(|shelf| expanded(shelf)?.read_dir().ok());
        shelves.flatten().flatten().map(|entry| entry.path())
    }
}

fn expanded(folder: &str) -> Option<PathBuf> {
    let (start, rest) = folder.split_at(folder.find(['/', '\\'])?);
    let mut path = match start.strip_prefix('$') {
        Some(variable) => env::var_os(variable)?,
        None => BaseDirs::new()?.home_dir().into(),
    };
    path.push(rest);
    Some(path.into())
}
