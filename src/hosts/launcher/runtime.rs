//! What any bot needs from the machine in order to run: its language's files, and a few environment variables.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::BaseDirs;

use super::AccessLog;
use crate::files::{self, ObservedInputAspect};

/// Programs and libraries, and the facts about the machine that runtimes ask for as they start.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /var/cache/fontconfig \
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/hosts /etc/host.conf /etc/gai.conf /etc/os-release /etc/fonts \
    /etc/locale.alias /etc/mime.types /etc/protocols /etc/services \
    /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies \
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/cgroups /proc/filesystems /proc/sys/vm \
    /sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom";
/// Entries of `/etc` whose names start with one of these hold a language's settings.
const SETTINGS: [&str; 4] = ["java", "jvm", "python", "dotnet"];
const TOOLS: [&str; 8] = ["bash", "python3", "python", "java", "node", "dotnet", "deno", "bun"];
/// The readable parts of a tool's installation. Its folder may hold private files too, as `~/.local` does.
const PARTS: &str = "bin lib lib64 libexec conf jre release pyvenv.cfg share/zoneinfo ssl/openssl.cnf \
    shims versions version pyenv.d plugins dotnet host shared sdk packs sdk-manifests metadata";
/// Under the user's home: libraries that `pip --user` installs, and the interpreters of uv.
const USER_LIBRARIES: [&str; 2] = [".local/lib", ".local/share/uv/python"];
/// If a home folder lacks this marker file, NuGet takes a lock in a folder that all of the machine's programs share.
const NUGET_IS_SET_UP: &str = ".local/share/NuGet/Migrations/1";
/// Environment variables that list more folders of code.
const SEARCH_PATHS: [&str; 4] = ["PYTHONPATH", "NODE_PATH", "CLASSPATH", "LD_LIBRARY_PATH"];
/// The user's environment variables that a confined bot inherits, besides `SEARCH_PATHS` and `PATH`.
const PASSED: &str = "LANG LC_ALL LC_CTYPE TZ JAVA_HOME DOTNET_ROOT PYTHONHOME PYTHONHASHSEED PYENV_VERSION \
    VIRTUAL_ENV OMP_NUM_THREADS OPENBLAS_CORETYPE";
/// Environment variables that stop tools from trying things that the sandbox would refuse.
const QUIET: [(&str, &str); 12] = [
    ("SHELL", "/bin/sh"),
    ("USER", "bot"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "1"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
];

fn passed() -> impl Iterator<Item = &'static str> {
    PASSED.split(' ').chain(SEARCH_PATHS)
}

/// A confined program's whole environment.
pub fn environment(home: &Path, scratch: &Path) -> Vec<(&'static str, OsString)> {
    let mut variables: Vec<_> = passed().chain(["PATH"]).filter_map(|name| Some((name, env::var_os(name)?))).collect();
    variables.extend(QUIET.map(|(name, value)| (name, value.into())));
    variables.extend([("HOME", home.into()), ("TMPDIR", scratch.into())]);
    let python = BaseDirs::new().map(|user| user.home_dir().join(".local")).filter(|folder| folder.is_dir());
    variables.extend(python.map(|folder| ("PYTHONUSERBASE", folder.into())));
    variables.extend(nuget_packages().map(|folder| ("NUGET_FALLBACK_PACKAGES", folder.into())));
    variables
}

/// Puts into a confined program's home what tools expect to find there.
pub fn prepare_home(home: &Path) -> io::Result<()> {
    let marker = home.join(NUGET_IS_SET_UP);
    fs::create_dir_all(marker.parent().unwrap_or(home)).and_then(|()| fs::write(marker, ""))
}

fn nuget_packages() -> Option<PathBuf> {
    let usual = || Some(BaseDirs::new()?.home_dir().join(".nuget/packages"));
    env::var_os("NUGET_PACKAGES").map(PathBuf::from).or_else(usual).filter(|folder| folder.is_dir())
}

/// Records the inherited variables and the tools on the `PATH` as inputs, since a result depends on them too.
pub fn note_in(access_log: &AccessLog) {
    passed().for_each(|name| access_log.note(name.into(), ObservedInputAspect::Variable));
    TOOLS.iter().for_each(|name| access_log.note(name.into(), ObservedInputAspect::Command));
}

/// The files and folders that every bot may read. `program` is the executable to start, unless it is the bot's own.
pub fn readable(program: Option<&Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = SYSTEM.split(' ').map(Into::into).collect();
    let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
    let settings =
        settings.filter(|entry| SETTINGS.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name)));
    paths.extend(settings.map(|entry| entry.path()));
    paths.extend(BaseDirs::new().iter().flat_map(|user| USER_LIBRARIES.map(|folder| user.home_dir().join(folder))));
    paths.extend(nuget_packages());

    // A virtual environment's interpreter is a link to the real one, and both installations are needed.
    let tools = TOOLS.iter().filter_map(|name| which::which(name).ok()).chain(program.map(Into::into));
    for tool in tools.flat_map(|tool| [files::place(&tool), tool]) {
        let homes = tool.ancestors().skip(1).take(2).filter(|home| !files::is_common_folder(home));
        paths.extend(homes.flat_map(|home| PARTS.split(' ').map(|part| home.join(part))));
        // Conda keeps a JDK or .NET among the libraries that it uses.
        paths.extend(tool.ancestors().find(|folder| folder.ends_with("lib")).map(Into::into));
        paths.push(tool);
    }
    paths
}

/// The folders in which the user has told a language to look for code.
pub fn searched() -> impl Iterator<Item = PathBuf> {
    let lists = SEARCH_PATHS.into_iter().filter_map(env::var_os);
    lists.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>()).filter(|path| path.is_absolute())
}

/// Whether a package manager filled a folder. If so, it has none of the user's files, and all of it may be read.
pub fn holds_packages(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    folder.ends_with("node_modules") || entries.any(|entry| files::has_extension(&entry.path(), "dist-info"))
}
