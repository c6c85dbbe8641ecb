//! Running `java` and `javac`, and keeping what has been built.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Installation;
use crate::files::{self, tree};

static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/hosts/java/host");

/// The heap is Robocode's. The JVM's own messages must stay off the pipe that is its standard output.
const JVM_OPTIONS: &str = "-Xmx512M -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -XX:+DisplayVMOutputToStderr \
    --add-opens=java.base/java.lang=ALL-UNNAMED";
const MOST_COMPILER_LINES: usize = 30;

pub fn java() -> Result<PathBuf, String> {
    let in_java_home =
        std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin")).filter(|bin| bin.is_dir());
    which::which(in_java_home.unwrap_or_default().join("java")).map_err(|_| missing("java"))
}

/// That of the same JDK if it has one, since a newer one's classes would not load.
fn javac() -> Result<PathBuf, String> {
    let own = which::which(files::place(&java()?).with_file_name("javac"));
    own.or_else(|_| which::which("javac")).map_err(|_| missing("javac"))
}

fn missing(tool: &str) -> String {
    format!(
        "a Java robot needs a JDK, version 11 or later, and there is no `{tool}`. On Debian or Ubuntu, \
         `apt install default-jdk`; elsewhere, install one and set JAVA_HOME"
    )
}

/// A number that differs from one JDK to another.
pub fn version() -> Result<u64, String> {
    static VERSION: OnceLock<Result<u64, String>> = OnceLock::new();
    let ask = || {
        let said = Command::new(java()?).arg("-version").output().map_err(|error| format!("`java`: {error}"))?;
        Ok(xxh3_64(&said.stderr))
    };
    VERSION.get_or_init(ask).clone()
}

fn class_path(parts: &[PathBuf]) -> Result<OsString, String> {
    std::env::join_paths(parts).map_err(|error| format!("Java cannot use this folder: {error}"))
}

/// The arguments of `java` that start the host, but for the host's own, and its class path.
///
/// A confined JVM has a `private` folder for its home, and no windows.
pub fn host_arguments(
    robocode: &Installation,
    debug_port: Option<u16>,
    private: Option<&Path>,
) -> Result<(Vec<OsString>, Vec<PathBuf>), String> {
    let mut path = robocode.jars()?;
    let mut key = Xxh3::with_seed(tree::hash_of(&path[0]).map_err(|error| format!("{}: {error}", path[0].display()))?);
    HOST.files().for_each(|file| key.update(file.contents()));
    path.push(cached("host", key.digest(), |out| {
        HOST.extract(out).map_err(|error| error.to_string())?;
        let sources = HOST.files().map(|file| out.join(file.path()));
        compile(sources, &path[..1], out, &["--release", "11"]).map_err(|errors| abridged(&errors))
    })?);

    let mut arguments: Vec<OsString> = JVM_OPTIONS.split_whitespace().map(Into::into).collect();
    if let Some(folder) = private {
        arguments.extend(["user.home", "java.io.tmpdir"].map(|name| format!("-D{name}={}", folder.display()).into()));
        arguments.push("-Djava.awt.headless=true".into());
    }
    if let Some(port) = debug_port {
        // The host waits for the debugger, and then long enough for its breakpoints to be set.
        let agent = format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:{port}");
        arguments.extend([agent.into(), "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED".into()]);
    }
    arguments.extend(["-cp".into(), class_path(&path)?, "wavetank.Main".into()]);
    Ok((arguments, path))
}

/// Other sources that these need are found in `path`, as classes are. An error is all that the compiler said.
pub fn compile(
    sources: impl IntoIterator<Item = impl AsRef<Path>>,
    path: &[PathBuf],
    out: &Path,
    options: &[&str],
) -> Result<(), String> {
    let mut javac = Command::new(javac()?);
    javac.args(["-g", "-nowarn", "-Xprefer:source", "-encoding", "UTF-8"]).args(options);
    // The compiler is not confined, so it must find no processor or plug-in of the robot's to run.
    javac.args(["-proc:none", "-processorpath"]).arg(out.join("none"));
    javac.arg("-cp").arg(class_path(path)?).arg("-d").arg(out);
    let output = javac.args(sources.into_iter().map(|source| source.as_ref().to_owned())).output();
    let output = output.map_err(|error| format!("`javac`: {error}"))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// The start of what the compiler said.
pub fn abridged(errors: &str) -> String {
    format!("it does not compile:\n{}", errors.lines().take(MOST_COMPILER_LINES).format("\n"))
}

/// A folder in the user's cache, which `fill` is asked to make only if nothing with this `key` has been built before.
pub fn cached(kind: &str, key: u64, fill: impl FnOnce(&Path) -> Result<(), String>) -> Result<PathBuf, String> {
    let cache = files::own_folders().map_err(|error| error.to_string())?.cache_dir().join("java");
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
