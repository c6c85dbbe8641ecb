//! Starting a bot's process, in a data folder that looks to the bot like its own folder.
//!
//! That folder is a copy, so that the bot can keep files beside its code as it expects to, and yet cannot change its
//! code. Links around the copy lead to the real folder's neighbours, such as `../lib`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use super::{RoyaleBotFolder, RoyaleLobby, RoyaleTeam};
use crate::bot::SavedDataMode;
use crate::files;
use crate::hosts::data::{BotDataFolder, BotDataLocations};
use crate::hosts::launcher::{self, AccessLog, LaunchCommand, ResourceLimits, SandboxPermissions, TrustStatus};

const LIMITS: ResourceLimits = ResourceLimits { memory_mebibytes: 2048, threads: 256, quota_bytes: 1 << 30 };
/// Folders that tools fill, which are no part of the bot. They are linked to, and not copied.
pub const INSTALLED: &[&str] = &["node_modules", "venv", ".venv", ".git", "__pycache__"];
/// Beside a bot's folder or one level further up, these hold its libraries.
const LIBRARIES: [&str; 5] = ["lib", "deps", "node_modules", "venv", ".venv"];
/// How many of the folders above the bot's own also get a stand-in.
const LEVELS: usize = 2;
/// The samples' start scripts run this installer, which uses the network unless it finds `MARKER`.
const INSTALLER: &str = "deps/install-dependencies.sh";
const MARKER: &str = "deps/.deps_installed";
/// The start of the line that a JVM prints when `JAVA_TOOL_OPTIONS` is set. It is removed from the bot's output.
const JAVA_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS";
/// What ends a file's name in a stack trace or a compiler's error.
const AFTER_A_PATH: [char; 8] = ['"', '\'', ':', '(', ')', ']', ' ', '\n'];
/// A confined bot's home, which is in its data folder so that what it saves there lasts.
const HOME: &str = ".home";

/// A Tank Royale bot's running process and its data folder. Dropping it ends the process.
pub struct RoyaleProcess {
    pub running: launcher::BotProcess,
    /// Our stand-in folders, the innermost first, each paired with the user's folder that it replaces.
    stand_ins: Vec<(PathBuf, PathBuf)>,
    data: BotDataFolder,
}

pub fn data_source(folder: &RoyaleBotFolder) -> BotDataLocations {
    let name = format!("{}-{:08x}", folder.stem, xxh3_64(folder.real.as_os_str().as_encoded_bytes()) as u32);
    let above = folder.real.ancestors().take(LEVELS + 1).last().unwrap_or(&folder.real);
    let inner = folder.real.strip_prefix(above).unwrap_or(Path::new("")).into();
    BotDataLocations { name: Path::new("bots").join(name), inner, shipped: folder.real.clone(), without: INSTALLED }
}

impl RoyaleProcess {
    /// `team` is the bot's team, with an id that is unique in the battle.
    pub fn start(
        folder: &RoyaleBotFolder,
        team: Option<(usize, &RoyaleTeam)>,
        trust_status: &TrustStatus,
        data_mode: &SavedDataMode,
        lobby: &RoyaleLobby,
        access_log: &Arc<AccessLog>,
    ) -> io::Result<Self> {
        let source = data_source(folder);
        let data = if trust_status.is_trusted { source.open_in_place(data_mode) } else { source.open(data_mode) }?;
        let pairs = data.path.ancestors().zip(folder.real.ancestors()).take(source.inner.iter().count() + 1);
        let stand_ins: Vec<(PathBuf, PathBuf)> = pairs.map(|(ours, real)| (ours.into(), real.into())).collect();
        if data.path != folder.real {
            link_surroundings(&stand_ins)?;
        }

        let scratch = TempDir::new()?;
        // Some clients would send even a loopback address to a proxy.
        let exempt =
            std::env::var("no_proxy").or_else(|_| std::env::var("NO_PROXY")).ok().filter(|_| trust_status.is_trusted);
        let mut variables = folder.environment(team);
        variables.extend([
            ("SERVER_URL", Some(lobby.url())),
            ("SERVER_SECRET", lobby.secret().map(Into::into)),
            ("no_proxy", Some(exempt.map_or("127.0.0.1".into(), |others| others + ",127.0.0.1"))),
            ("PYTHONUNBUFFERED", Some("1".into())),
            ("PYTHONIOENCODING", Some("utf-8".into())),
        ]);
        if !trust_status.is_trusted {
            let options = format!("-XX:-UsePerfData -Djava.io.tmpdir=\"{}\"", scratch.path().display());
            variables.push(("JAVA_TOOL_OPTIONS", Some(options)));
        }

        let near = || stand_ins.iter().skip(1).filter(|(_, real)| !files::is_common_folder(real));
        let libraries =
            near().flat_map(|(_, real)| LIBRARIES.map(|name| real.join(name))).filter(|it| !it.is_symlink());
        let grants = SandboxPermissions {
            read: libraries.chain([folder.real.clone()]).collect(),
            code: near().take(1).map(|(_, real)| real).chain(near().map(|(ours, _)| ours)).cloned().collect(),
            stand_ins: stand_ins.clone(),
            hidden: folder.other_bots(),
            home: Some(data.path.join(HOME)),
            link: Some(lobby.port()),
            debugger: None,
            limits: LIMITS,
        };
        let (program, arguments) = folder.command(&data.path).ok_or(io::Error::other("its start file has gone"))?;
        let launch = LaunchCommand {
            program,
            arguments,
            variables,
            data: &data,
            trust_status,
            grants,
            access_log,
            is_piped: false,
            scratch,
        };
        Ok(Self { running: launch.start()?, stand_ins, data })
    }

    /// Returns and clears what the bot has written to its standard output and error.
    pub fn take_output(&self) -> String {
        self.tidied(&self.running.output.take())
    }

    /// Returns the same output as `take_output`, without clearing it.
    pub fn peek_output(&self) -> String {
        self.tidied(&self.running.output.peek())
    }

    /// Rewrites the paths of code in the bot's output to the user's own. Paths of data stay, since it is in our copy.
    pub fn tidied(&self, text: &str) -> String {
        let said: String = text.split_inclusive('\n').filter(|line| !line.starts_with(JAVA_NOTICE)).collect();
        self.stand_ins.iter().fold(said, |text, (ours, real)| {
            let [ours, real] = [ours, real].map(|folder| folder.to_string_lossy());
            let mut pieces = text.split(&*ours);
            let start = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(start, |tidy, rest| {
                let file = rest.split(AFTER_A_PATH).next().unwrap_or_default();
                tidy + if files::is_code(Path::new(file)) { &real } else { &ours } + rest
            })
        })
    }

    /// Advice for a bot that may have failed because we kept its installer from running.
    pub fn advice(&self) -> Option<String> {
        let (_, beside) = self.stand_ins.get(1).filter(|_| self.data.path != self.data.original)?;
        let installer =
            Some(beside.join(INSTALLER)).filter(|installer| installer.is_file() && !beside.join(MARKER).exists())?;
        Some(format!("It cannot install its own libraries. If you trust {}, run that once", installer.display()))
    }
}

/// Fills the stand-in folders with links to the real files. The bot's own folder needs them only for uncopied packages.
fn link_surroundings(stand_ins: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (level, (ours, real)) in stand_ins.iter().enumerate() {
        if level == 1 && real.join(INSTALLER).is_file() {
            let [ours, real] = [ours, real].map(|folder| folder.join("deps"));
            // `deps` may be a link made before the installer existed. The marker must not be written through it.
            let _ = fs::remove_file(&ours);
            fs::create_dir_all(&ours)?;
            let _ = File::create_new(ours.with_file_name(MARKER));
            link_all(&real, &ours, |_| true);
        }
        link_all(real, ours, |name| match level {
            0 => LIBRARIES.contains(&name) && INSTALLED.contains(&name),
            _ => LIBRARIES.contains(&name) || !name.starts_with('.'),
        });
    }
    Ok(())
}

/// Links each wanted entry of `real` into `ours`, unless `ours` has that name already.
fn link_all(real: &Path, ours: &Path, is_wanted: impl Fn(&str) -> bool) {
    let entries = real.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted)) {
        let _ = crate::system::link(&entry.path(), &ours.join(entry.file_name()));
    }
}
