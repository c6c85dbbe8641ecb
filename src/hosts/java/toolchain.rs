//! Running `java` and `javac`, and keeping what has been built.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use directories::ProjectDirs;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use super::Installation;

static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/hosts/java/host");

/// The heap is Robocode's. The JVM's own messages must stay off the pipe that is its standard output.
const JVM_OPTIONS: &str = "-Xmx512M -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -XX:+DisplayVMOutputToStderr \
    -Djava.awt.headless=true --add-opens=java.base/java.lang=ALL-UNNAMED";
const MOST_COMPILER_LINES: usize = 30;

pub fn folders() -> Result<ProjectDirs, String> {
    crate::files::own_folders().ok_or("there is no home folder to keep Java robots' files in".into())
}

fn tool(name: &str) -> Command {
    let in_java_home =
        std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin")).filter(|bin| bin.is_dir());
    Command::new(in_java_home.unwrap_or_default().join(name))
}

pub fn missing(tool: &str, error: &io::Error) -> String {
    format!(
        "a Java robot needs a JDK, version 11 or later, and `{tool}` cannot be run: {}. On Debian or Ubuntu, \
         `apt install default-jdk`; elsewhere, install one and set JAVA_HOME",
        error.kind()
    )
}

fn class_path<'a>(parts: impl IntoIterator<Item = &'a Path>) -> Result<OsString, String> {
    std::env::join_paths(parts).map_err(|error| format!("Java cannot use this folder: {error}"))
}

/// The command that starts the host, but for its arguments.
pub fn java(robocode: &Installation, debug_port: Option<u16>) -> Result<Command, String> {
    let jar = robocode.jar()?;
    let mut key = Xxh3Default::new();
    HOST.files().for_each(|file| key.update(file.contents()));
    let host = built("host", key.digest(), |out| {
        HOST.extract(out).map_err(|error| error.to_string())?;
        compile(HOST.files().map(|file| out.join(file.path())), &[&jar], out, &["--release", "11"])
    })?;

    let mut java = tool("java");
    java.args(JVM_OPTIONS.split_whitespace()).arg("-cp").arg(class_path([&*jar, &*host])?);
    if let Some(port) = debug_port {
        // The host waits for the debugger, since a suspended JVM could not notice that wavetank had gone.
        java.arg(format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:{port}"));
        java.arg("--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED");
    }
    java.arg("wavetank.Main");
    Ok(java)
}

/// Other sources that these need are found in `paths`, as classes are.
pub fn compile(
    sources: impl IntoIterator<Item = PathBuf>,
    paths: &[&Path],
    out: &Path,
    options: &[&str],
) -> Result<(), String> {
    let mut javac = tool("javac");
    javac.args(["-g", "-nowarn", "-proc:none", "-Xprefer:source", "-encoding", "UTF-8"]).args(options);
    javac.arg("-cp").arg(class_path(paths.iter().copied())?).arg("-d").arg(out).args(sources);
    let output = javac.output().map_err(|error| missing("javac", &error))?;
    let complaints = || String::from_utf8_lossy(&output.stderr).lines().take(MOST_COMPILER_LINES).join("\n");
    if output.status.success() { Ok(()) } else { Err(format!("it does not compile:\n{}", complaints())) }
}

/// A folder in the user's cache, which `fill` is asked to make only if nothing with this `key` has been built before.
pub fn built(kind: &str, key: u64, fill: impl FnOnce(&Path) -> Result<(), String>) -> Result<PathBuf, String> {
    let cache = folders()?.cache_dir().join("java");
    let folder = cache.join(format!("{kind}-{key:016x}"));
    if !folder.is_dir() {
        let unwritable = |error: io::Error| format!("{}: {error}", cache.display());
        let draft = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache)).map_err(unwritable)?;
        fill(draft.path())?;
        // Another thread or process may have got there first.
        fs::rename(&draft, &folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(unwritable(error)) })?;
    }
    Ok(folder)
}
