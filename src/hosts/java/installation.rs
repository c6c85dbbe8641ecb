//! The user's Robocode.

use std::path::{Path, PathBuf};
use std::time::Duration;

use directories::BaseDirs;

const DEBIAN_JAR: &str = "/usr/share/java/robocode.jar";
const DEBIAN_HOME: &str = "/usr/share/games/robocode";
/// Under the user's home. Debian's launcher makes a folder here for each version.
const DEBIAN_USER_HOMES: &str = ".local/share/robocode";

/// Nothing is looked for until a robot is wanted.
#[derive(Clone)]
pub struct Installation {
    /// `None` for Debian's package.
    pub folder: Option<PathBuf>,
    /// How long a robot may take over one turn.
    pub turn_time: Duration,
}

impl Default for Installation {
    fn default() -> Self {
        let folder = std::env::var_os(Self::VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder, turn_time: Duration::from_secs_f64(Self::USUAL_TURN_SECONDS) }
    }
}

impl Installation {
    pub const VARIABLE: &str = "ROBOCODE_HOME";
    pub const USUAL_TURN_SECONDS: f64 = 10.0;

    /// `robocode.jar`, or what to install.
    pub fn jar(&self) -> Result<PathBuf, String> {
        let own = self.folder.iter().map(|folder| folder.join("libs").join("robocode.jar"));
        // Debian's folders of robots have no jar of their own.
        let is_debian = self.folder.as_ref().is_none_or(|folder| folder.join("robots").is_dir());
        let jar = own.chain(is_debian.then(|| DEBIAN_JAR.into())).find(|jar| jar.is_file());
        jar.and_then(|jar| std::path::absolute(jar).ok()).ok_or_else(|| match &self.folder {
            Some(folder) => format!("{} is not Robocode's folder: it has no libs/robocode.jar", folder.display()),
            None => format!(
                "a Java robot needs Robocode and a JDK. On Debian or Ubuntu, `apt install robocode default-jdk`; \
                 elsewhere, install both and give Robocode's folder as --robocode DIR or {}",
                Self::VARIABLE
            ),
        })
    }

    /// The folders that may have `robots` and `config` in them, the user's own first.
    pub fn homes(&self) -> Vec<PathBuf> {
        if let Some(folder) = &self.folder {
            return vec![folder.clone()];
        }
        let versions = BaseDirs::new().and_then(|user| user.home_dir().join(DEBIAN_USER_HOMES).read_dir().ok());
        let mut homes: Vec<_> = versions.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        homes.sort_by(|a, b| b.cmp(a));
        homes.push(Path::new(DEBIAN_HOME).into());
        homes
    }
}
