//! Running `java` and `javac`, and keeping what has been built.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use include_dir::{Dir, include_dir};
use xxhash_rust::xxh3::Xxh3;

use super::jdk::{describe_jdk, java, javac, version};
use super::{JavaError, RobocodeInstallation};
use crate::files::{self, tree};
use crate::system;

pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/hosts/java/host");

/// The largest heap is Robocode's, and a JVM that waits for its next battle shrinks to the smallest.
/// The JVM's own messages must stay off its standard output, which is the pipe to us.
const JVM_OPTIONS: &str = "-Xms96M -Xmx512M -XX:-ShrinkHeapInSteps -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -XX:+DisplayVMOutputToStderr \
    --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";

/// A battle is short for a JVM, so by default its optimising compiler takes longer than it saves. These have it compile
/// only hotter methods, in smaller pieces, and never copy the host's whole turn into a robot's method. Rewriting makes
/// methods a little longer, which must not leave one too long to compile.
const COMPILER_OPTIONS: &str = "-XX:+IgnoreUnrecognizedVMOptions -XX:-DontCompileHugeMethods \
    -XX:Tier4InvocationThreshold=40000 -XX:Tier4MinInvocationThreshold=5000 -XX:Tier4CompileThreshold=120000 \
    -XX:Tier4BackEdgeThreshold=300000 -XX:FreqInlineSize=100 -XX:MaxInlineLevel=6 -XX:InlineSmallCode=1000 \
    -XX:LoopOptsCount=5 -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,wavetank.Tank::* \
    -XX:CompileCommand=dontinline,wavetank.Events::* -XX:CompileCommand=dontinline,wavetank.EventReader::*";

/// The `java` arguments that start the host, and the host's class path. The caller adds the robot's arguments.
///
/// A confined JVM uses the `private` folder for its home and temporary files, and cannot open windows.
pub fn host_arguments(
    robocode: &RobocodeInstallation,
    debug_port: Option<u16>,
    private: Option<&Path>,
) -> Result<(Vec<OsString>, Vec<PathBuf>), JavaError> {
    let mut path = robocode.jars()?;
    path.push(host_classes(&path[0])?);

    let mut arguments: Vec<OsString> =
        [JVM_OPTIONS, COMPILER_OPTIONS].iter().flat_map(|it| it.split_whitespace()).map(Into::into).collect();
    if let Some(folder) = private {
        arguments.extend(["user.home", "java.io.tmpdir"].map(|name| format!("-D{name}={}", folder.display()).into()));
        arguments.push("-Djava.awt.headless=true".into());
    }
    if let Some(port) = debug_port {
        // The host waits for the debugger, and then long enough for its breakpoints to be set.
        let agent = format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:{port}");
        arguments.extend([agent.into(), "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED".into()]);
    }
    arguments.extend(["-cp".into(), std::env::join_paths(&path)?, "wavetank.Main".into()]);
    Ok((arguments, path))
}

fn host_classes(robocode_jar: &Path) -> Result<PathBuf, JavaError> {
    let mut key = Xxh3::with_seed(tree::hash_of(robocode_jar).map_err(JavaError::at(robocode_jar))?);
    HOST.files().for_each(|file| key.update(file.contents()));
    cached("host", key.digest(), |out| {
        HOST.extract(out)?;
        let sources = HOST.files().map(|file| out.join(file.path()));
        compile(sources, &[robocode_jar.into()], out, &["--release", "11", "-XDstringConcat=inline"])
    })
}

/// Robocode's time for a turn on this machine: its own setting, or else measured in its way, once for each JDK.
pub fn cpu_constant(robocode: &RobocodeInstallation) -> Result<Duration, JavaError> {
    const FILE: &str = "nanoseconds";
    if let Some(constant) = robocode.cpu_constant() {
        return Ok(constant);
    }
    let folder = cached("cpu", version()?, |out| {
        let mut java = system::command(java()?);
        let said = java.arg("-cp").arg(host_classes(&robocode.jar()?)?).arg("wavetank.CpuConstant").output()?;
        said.status.success().then_some(()).ok_or(JavaError::NoTool("java"))?;
        Ok(fs::write(out.join(FILE), said.stdout)?)
    })?;
    let nanoseconds = fs::read_to_string(folder.join(FILE))?.trim().parse().map_err(std::io::Error::other)?;
    Ok(Duration::from_nanos(nanoseconds))
}

/// Runs `javac`. It looks in `path` for the classes, and any other sources, that `sources` need.
pub fn compile(
    sources: impl IntoIterator<Item = impl AsRef<Path>>,
    path: &[PathBuf],
    out: &Path,
    options: &[&str],
) -> Result<(), JavaError> {
    describe_jdk()?;
    let mut javac = system::command(javac()?);
    // The first is for JDKs before 19.
    javac.args(["-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8"]);
    javac.args(["-g", "-nowarn", "-Xprefer:source", "-encoding", "UTF-8"]).args(options);
    // The compiler is not confined, so it must find no processor or plug-in of the robot's to run.
    javac.args(["-proc:none", "-processorpath"]).arg(out.join("none"));
    javac.arg("-cp").arg(std::env::join_paths(path)?).arg("-d").arg(out);
    // The sources go in a file, since a command line is short on Windows.
    let (mut list, mut argument) = (tempfile::NamedTempFile::new()?, OsString::from("@"));
    for source in sources {
        writeln!(list, "\"{}\"", source.as_ref().to_string_lossy().replace('\\', r"\\").replace('"', "\\\""))?;
    }
    argument.push(list.path());
    let output = javac.arg(argument).output();
    let output = output.map_err(JavaError::at(javac.get_program().as_ref()))?;
    if output.status.success() {
        Ok(())
    } else {
        Err(JavaError::Compile(String::from_utf8_lossy(&output.stderr).into()))
    }
}

/// A folder in the user's cache, which `fill` is asked to make only if nothing with this `key` has been built before.
pub fn cached(kind: &str, key: u64, fill: impl FnOnce(&Path) -> Result<(), JavaError>) -> Result<PathBuf, JavaError> {
    let cache = files::own_folders()?.cache.join("java");
    let folder = cache.join(format!("{kind}-{key:016x}"));
    if !folder.is_dir() {
        let unwritable = JavaError::at(&cache);
        let draft = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache)).map_err(&unwritable)?;
        fill(draft.path())?;
        // Another thread or process may have got there first. On Windows, a virus scanner may hold the files for a moment.
        let rename = || fs::rename(&draft, &folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) });
        let again = |_| {
            thread::sleep(Duration::from_millis(100));
            rename()
        };
        (0..10).fold(rename(), |renamed, _| renamed.or_else(again)).map_err(&unwritable)?;
    }
    Ok(folder)
}
