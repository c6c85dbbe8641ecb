//! Finding the user's Robocode installation, and reading its settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use directories::BaseDirs;

use super::{JavaError, java_text, project};
use crate::hosts::USUAL_TURN_TIME;
use crate::system::SYSTEM;

const DEBIAN_JAR: &str = "/usr/share/java/robocode.jar";
const DEBIAN_HOME: &str = "/usr/share/games/robocode";
/// Relative to the user's home folder. Debian's launcher makes a folder here for each version of Robocode.
const DEBIAN_USER_HOMES: &str = ".local/share/robocode";
const DEVELOPMENT_PATH: &str = "robocode.options.development.path";
const QUOTA: &str = "robocode.robot.filesystem.quota";
const CPU_CONSTANT: &str = "robocode.cpu.constant";
const USUAL_QUOTA_BYTES: u64 = 200_000;

/// Where Robocode is, and the options for running its robots. Nothing is looked for until a robot is wanted.
#[derive(Clone)]
pub struct RobocodeInstallation {
    /// Robocode's folder, or `None` to use Debian's package or else the installer's usual folder.
    pub folder: Option<PathBuf>,
    /// How long a robot may take over one turn.
    pub turn_time: Duration,
    /// Jars and folders of classes that every robot can use.
    pub libraries: Vec<PathBuf>,
}

/// What Robocode's own settings say.
pub struct RobocodePropertiesFile {
    /// The folders that the user's IDE builds into.
    pub development_paths: Vec<PathBuf>,
    quota_bytes: Option<u64>,
    cpu_constant: Option<Duration>,
}

impl RobocodePropertiesFile {
    /// Reads the settings in a Robocode folder. If they cannot be read, the defaults apply.
    pub fn of(home: &Path) -> Self {
        let text = java_text::read(&home.join("config").join("robocode.properties")).unwrap_or_default();
        let settings = java_text::properties(&text).unwrap_or_default();
        let paths = |key: &str| {
            let list = settings.get(key).into_iter().flat_map(|list| list.split(',')).flat_map(std::env::split_paths);
            list.map(|folder| home.join(folder.to_string_lossy().trim())).collect::<Vec<_>>()
        };
        let (mut development_paths, unticked) =
            (paths(DEVELOPMENT_PATH), paths(&format!("{DEVELOPMENT_PATH}.excluded")));
        development_paths.retain(|path| !unticked.contains(path));
        let number = |key: &str| settings.get(key)?.trim().parse::<u64>().ok();
        let cpu_constant = number(CPU_CONSTANT).filter(|nanoseconds| *nanoseconds > 0).map(Duration::from_nanos);
        Self { development_paths, quota_bytes: number(QUOTA), cpu_constant }
    }
}

impl Default for RobocodeInstallation {
    fn default() -> Self {
        let folder = std::env::var_os(Self::VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder, turn_time: USUAL_TURN_TIME, libraries: Vec::new() }
    }
}

impl RobocodeInstallation {
    pub const VARIABLE: &str = "ROBOCODE_HOME";

    /// Robocode's class path: all the jars in `libs`, Kotlin's library among them. An error says what to install.
    pub fn jars(&self) -> Result<Vec<PathBuf>, JavaError> {
        let jar = self.jar()?;
        let others = jar.parent().filter(|_| jar != Path::new(DEBIAN_JAR)).map(project::jars_in).unwrap_or_default();
        Ok([jar.clone()].into_iter().chain(others.into_iter().filter(|other| *other != jar)).collect())
    }

    /// The most bytes that a robot's data folder can hold.
    pub fn quota_bytes(&self) -> u64 {
        self.homes().iter().find_map(|home| RobocodePropertiesFile::of(home).quota_bytes).unwrap_or(USUAL_QUOTA_BYTES)
    }

    /// The time for a turn that Robocode has measured or been given, if it has been run here.
    pub fn cpu_constant(&self) -> Option<Duration> {
        self.homes().iter().find_map(|home| RobocodePropertiesFile::of(home).cpu_constant)
    }

    /// The path of `robocode.jar`. An error says what to install.
    pub fn jar(&self) -> Result<PathBuf, JavaError> {
        let own = self.own_folder().into_iter().map(|folder| jar_in(&folder));
        // Debian's Robocode folders have `robots` but no jar, so Debian's shared jar is used.
        let is_debian = self.folder.as_ref().is_none_or(|folder| folder.join("robots").is_dir());
        let jar = own.chain(debian_jar().filter(|_| is_debian)).find(|jar| jar.is_file());
        let missing = || self.folder.clone().map_or(JavaError::NoRobocode, JavaError::NotRobocode);
        jar.and_then(|jar| std::path::absolute(jar).ok()).ok_or_else(missing)
    }

    /// The folders that may have `robots` and `config` in them, the user's own first.
    pub fn homes(&self) -> Vec<PathBuf> {
        if let Some(folder) = self.own_folder() {
            return vec![folder];
        }
        let versions = BaseDirs::new().and_then(|user| user.home_dir().join(DEBIAN_USER_HOMES).read_dir().ok());
        let mut homes: Vec<_> = versions.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        homes.sort_by(|a, b| b.cmp(a));
        homes.push(Path::new(DEBIAN_HOME).into());
        homes
    }

    /// The folder that was named, or with no Debian package, one that Robocode's installer made.
    fn own_folder(&self) -> Option<PathBuf> {
        let installed = || SYSTEM.robocode_folders().find(|folder| jar_in(folder).is_file());
        self.folder.clone().or_else(|| debian_jar().is_none().then(installed)?)
    }
}

/// On Windows this path would depend on the current drive.
fn debian_jar() -> Option<PathBuf> {
    Some(PathBuf::from(DEBIAN_JAR)).filter(|jar| jar.is_absolute() && jar.is_file())
}

fn jar_in(folder: &Path) -> PathBuf {
    folder.join("libs").join("robocode.jar")
}
