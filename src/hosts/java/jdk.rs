//! Finding the user's JDK.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::JavaError;
use crate::files;
use crate::system::{self, SYSTEM};

/// The oldest Java that runs our host.
pub const OLDEST: u32 = 11;

/// The `java` of `JAVA_HOME`, or else of the `PATH`. If that is a bare runtime, any JDK that can be found comes first.
pub fn java() -> Result<PathBuf, JavaError> {
    let beside = |tool: &Path, name: &str| which::which(files::place(tool).with_file_name(name)).ok();
    let named = std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin")).filter(|bin| bin.is_dir());
    let first = which::which(named.clone().unwrap_or_default().join("java")).ok();
    let installed = || newest(SYSTEM.jdk_folders().filter(|jdk| which::which(jdk.join("bin/javac")).is_ok()));
    let of_a_jdk = || {
        let on_the_path = which::which("javac").ok().and_then(|javac| beside(&javac, "java"));
        on_the_path.or_else(|| which::which(installed()?.join("bin").join("java")).ok())
    };
    let will_do = named.is_some() || first.as_ref().is_some_and(|java| beside(java, "javac").is_some());
    (!will_do).then(of_a_jdk).flatten().or(first).ok_or(JavaError::NoTool("java"))
}

/// Prefers the `javac` of the same JDK as `java`, since classes from a newer compiler would not load.
pub fn javac() -> Result<PathBuf, JavaError> {
    let own = which::which(files::place(&java()?).with_file_name("javac"));
    own.or_else(|_| which::which("javac")).map_err(|_| JavaError::NoTool("javac"))
}

/// A number that differs from one JDK to another.
pub fn version() -> Result<u64, JavaError> {
    banner().map(|banner| xxh3_64(banner.as_bytes()))
}

/// Names the JDK, or says why there is none that will do.
pub fn describe_jdk() -> Result<String, JavaError> {
    let (java, name) =
        (javac().and(java())?, banner()?.lines().find(|line| line.contains("version \"")).unwrap_or("Java"));
    // Java 8 calls itself 1.8.
    match numbers_in(name).first() {
        Some(..OLDEST) => Err(JavaError::TooOld(java)),
        _ => Ok(format!("{name}, at {}", java.display())),
    }
}

/// What `java -version` prints.
fn banner() -> Result<&'static str, JavaError> {
    static BANNER: OnceLock<String> = OnceLock::new();
    if let Some(banner) = BANNER.get() {
        return Ok(banner);
    }
    let java = java()?;
    let said = system::command(&java).arg("-version").output().map_err(JavaError::at(&java))?;
    // macOS has a `java` even with no JDK, which only fails.
    said.status.success().then_some(()).ok_or(JavaError::NoTool("java"))?;
    Ok(BANNER.get_or_init(|| String::from_utf8_lossy(&said.stderr).into()))
}

/// Goes by the numbers in the folders' names.
fn newest(jdks: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    jdks.max_by_key(|jdk| numbers_in(&jdk.file_name().unwrap_or_default().to_string_lossy()))
}

fn numbers_in(text: &str) -> Vec<u32> {
    text.split(|char: char| !char.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_jdk_is_found_whoever_named_it() {
        let names = ["jdk1.8.0_301", "zulu-17", "jdk-21.0.2.13-hotspot", "jdk-21.0.10.7-hotspot", "jdk-9"];
        assert_eq!(newest(names.map(PathBuf::from).into_iter()), Some("jdk-21.0.10.7-hotspot".into()));
    }
}
