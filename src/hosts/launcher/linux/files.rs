//! The supervisor's answers to calls about files.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getgid, getuid, prlimit};

use super::super::grants::ReadAllowedReason;
use super::calls::SyscallPathArgument;
use super::notify::{SeccompAnswer, SeccompRequest};
use super::supervisor::SandboxSupervisor;
use crate::files::{ObservedInputAspect, tree};

/// Runtimes try these paths as they start, and manage without them. So they are refused without a report.
const PROBED: [&str; 6] = ["/proc", "/sys", "/dev/tty", "/etc/resolv.conf", "/etc/machine-id", "/var/lib/libuuid"];
/// Paths for the bot's own streams. The supervisor must not resolve them, since it would find its own streams.
const STREAMS: [&str; 5] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"];

/// A file that has been found, and held so that it cannot be swapped for another.
pub struct HeldFileHandle {
    handle: File,
    /// The file's path, with symbolic links resolved.
    pub real: PathBuf,
    about: Metadata,
}

impl HeldFileHandle {
    pub fn find(path: &Path) -> io::Result<Self> {
        let handle = File::options().read(true).custom_flags(libc::O_PATH).open(path)?;
        let mut held = Self { real: PathBuf::new(), about: handle.metadata()?, handle };
        held.real = held.path().read_link()?;
        Ok(held)
    }

    /// A path in `/proc` that leads to this same file, even if it is renamed or replaced.
    pub fn path(&self) -> PathBuf {
        format!("/proc/{}/fd/{}", std::process::id(), self.handle.as_raw_fd()).into()
    }
}

pub fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}

/// The absolute path that the calling process means by `path`, relative to its descriptor `folder`.
pub fn whole_path(request: &SeccompRequest, folder: i32, path: &[u8]) -> Result<PathBuf, Errno> {
    let path = Path::new(OsStr::from_bytes(path.split(|byte| *byte == 0).next().unwrap_or_default()));
    if let Ok(inside) = path.strip_prefix("/proc/self").or_else(|_| path.strip_prefix("/proc/thread-self")) {
        return Ok(request.own("").join(inside));
    }
    if path.is_absolute() {
        return Ok(path.into());
    }
    let base = if folder == libc::AT_FDCWD { request.own("cwd") } else { request.own(&format!("fd/{folder}")) };
    Ok(base.read_link().map_err(|_| Errno::BADF)?.join(path).components().collect())
}

pub fn path_at(
    request: &SeccompRequest,
    SyscallPathArgument { folder, path }: SyscallPathArgument,
) -> Result<PathBuf, Errno> {
    let bytes = if path == 0 { Vec::new() } else { request.memory(path, libc::PATH_MAX as usize)? };
    whole_path(request, folder, &bytes)
}

/// Resolves the symbolic links in a path's folders, but not in its last component.
fn entry_at(path: &Path) -> PathBuf {
    let real = path
        .parent()
        .zip(path.file_name())
        .and_then(|(folder, name)| Some(HeldFileHandle::find(folder).ok()?.real.join(name)));
    real.unwrap_or_else(|| path.into())
}

/// The process id in a path such as `/proc/123/status`.
fn process_of(path: &Path) -> Option<i32> {
    path.strip_prefix("/proc").ok()?.iter().next()?.to_str()?.parse().ok()
}

impl SandboxSupervisor {
    pub fn open(
        &self,
        request: &SeccompRequest,
        place: SyscallPathArgument,
        flags: i32,
    ) -> Result<SeccompAnswer, Errno> {
        let (path, is_for_reading) = (path_at(request, place)?, flags & libc::O_ACCMODE == libc::O_RDONLY);
        if is_for_reading && flags & libc::O_TRUNC != 0 {
            // Landlock before Linux 6.2 would let this empty the file.
            self.refuse_at("empty", &path, &path)
        } else if STREAMS.iter().any(|stream| path.starts_with(stream)) {
            Ok(SeccompAnswer::Proceed)
        } else if flags & libc::O_PATH != 0 {
            self.examine(request, place)
        } else if is_for_reading && flags & libc::O_CREAT == 0 {
            self.read(&path)
        } else {
            self.write(request, &path, flags)
        }
    }

    fn read(&self, path: &Path) -> Result<SeccompAnswer, Errno> {
        if let Some(text) = self.stand_in_for(path) {
            return answer_with_text(&text).map_err(errno);
        }
        let Ok(file) = HeldFileHandle::find(path) else {
            self.note(path, path, ObservedInputAspect::Presence);
            return Ok(SeccompAnswer::Proceed);
        };
        let is_folder = file.about.is_dir();
        let is_about_itself = process_of(&file.real).is_some_and(|process| self.is_member(process));
        let right =
            self.policy.right_to_read(&file.real, is_folder).or(is_about_itself.then_some(ReadAllowedReason::Borrowed));
        right.inspect(|right| self.note(path, &file.real, right.input_kind(is_folder)));
        match right {
            Some(ReadAllowedReason::Borrowed) if is_folder || file.about.is_file() => {
                Ok(SeccompAnswer::Give(File::open(file.path()).map_err(errno)?.into()))
            }
            // A pipe has no path.
            None if file.real.is_absolute() => {
                self.refuse_at(if is_folder { "list" } else { "read" }, path, &file.real)
            }
            _ => Ok(SeccompAnswer::Proceed),
        }
    }

    /// Substitutes for some files in `/etc`, so that the C library asks no service about users or hosts.
    fn stand_in_for(&self, path: &Path) -> Option<String> {
        let (user, group) = (getuid().as_raw(), getgid().as_raw());
        let home = self.policy.grants.home.as_ref().unwrap_or(&self.policy.scratch).display();
        match path.to_str()? {
            "/etc/nsswitch.conf" => Some("hosts: files\npasswd: files\ngroup: files\n".into()),
            "/etc/passwd" => Some(format!("bot:x:{user}:{group}::{home}:/bin/sh\n")),
            "/etc/group" => Some(format!("bot:x:{group}:\n")),
            _ => None,
        }
    }

    fn write(&self, request: &SeccompRequest, path: &Path, flags: i32) -> Result<SeccompAnswer, Errno> {
        let file = HeldFileHandle::find(path).ok();
        let real = file.as_ref().map_or_else(|| entry_at(path), |file| file.real.clone());
        let Some(folder) = self.policy.writable_folder(&real) else {
            return if real.is_absolute() { self.refuse_at("write", path, &real) } else { Ok(SeccompAnswer::Proceed) };
        };
        if flags & libc::O_TRUNC == 0 {
            self.note(path, &real, ObservedInputAspect::Content);
        }
        // The file size limit set below makes the kernel fail any write that would pass the quota.
        let quota = self.policy.grants.limits.quota_bytes;
        let replaced = file.filter(|file| file.about.is_file()).map_or(0, |file| file.about.len());
        let others = if folder == self.policy.data { tree::size(folder).saturating_sub(replaced) } else { 0 };
        if others >= quota {
            self.access_log.refuse(&format!("write {} beyond its quota of {quota} bytes", real.display()));
            return Err(Errno::DQUOT);
        }
        let room = Rlimit { current: Some(quota.saturating_sub(others)), maximum: Some(quota) };
        let _ = prlimit(Some(request.thread), Resource::Fsize, room);
        Ok(SeccompAnswer::Proceed)
    }

    /// Answers `stat` and `access`. Code counts as read, since Python uses its cached bytecode after only a `stat`.
    pub fn examine(&self, request: &SeccompRequest, place: SyscallPathArgument) -> Result<SeccompAnswer, Errno> {
        let path = path_at(request, place)?;
        let file = HeldFileHandle::find(&path).ok();
        let code = file.as_ref().filter(|file| file.about.is_file() && crate::files::is_code(&file.real));
        let right = code.and_then(|file| self.policy.right_to_read(&file.real, false));
        let real = file.as_ref().map_or(&*path, |file| &file.real);
        self.note(&path, real, right.map_or(ObservedInputAspect::Presence, |right| right.input_kind(false)));
        Ok(SeccompAnswer::Proceed)
    }

    pub fn run(&self, request: &SeccompRequest, place: SyscallPathArgument) -> Result<SeccompAnswer, Errno> {
        let path = path_at(request, place)?;
        let Ok(file) = HeldFileHandle::find(&path) else { return Ok(SeccompAnswer::Proceed) };
        match self.policy.right_to_read(&file.real, false) {
            None | Some(ReadAllowedReason::Borrowed) => self.refuse_at("run", &path, &file.real),
            Some(right) => {
                self.note(&path, &file.real, right.input_kind(false));
                Ok(SeccompAnswer::Proceed)
            }
        }
    }

    pub fn make_folder(&self, request: &SeccompRequest, place: SyscallPathArgument) -> Result<SeccompAnswer, Errno> {
        if path_at(request, place)?.exists() { Err(Errno::EXIST) } else { self.alter(request, "make", [place]) }
    }

    pub fn alter(
        &self,
        request: &SeccompRequest,
        verb: &str,
        places: impl IntoIterator<Item = SyscallPathArgument>,
    ) -> Result<SeccompAnswer, Errno> {
        for place in places {
            let path = path_at(request, place)?;
            let entry = entry_at(&path);
            if self.policy.writable_folder(&entry).is_none() {
                return self.refuse_at(verb, &path, &entry);
            }
            // A moved file can be read under its new name, so its contents count as an input.
            self.note(&path, &entry, ObservedInputAspect::Content);
        }
        Ok(SeccompAnswer::Proceed)
    }

    /// Answers `chmod`. The owner keeps its permissions, since wavetank must be able to read and remove the file.
    pub fn set_mode(
        &self,
        request: &SeccompRequest,
        place: SyscallPathArgument,
        mode: u32,
    ) -> Result<SeccompAnswer, Errno> {
        let file = self.own_file(request, place)?;
        let mode = mode & 0o755 | if file.about.is_dir() { 0o700 } else { 0o600 };
        fs::set_permissions(file.path(), Permissions::from_mode(mode)).map(|()| SeccompAnswer::Succeed).map_err(errno)
    }

    pub fn set_length(
        &self,
        request: &SeccompRequest,
        place: SyscallPathArgument,
        length: u64,
    ) -> Result<SeccompAnswer, Errno> {
        let file = self.own_file(request, place)?;
        if !file.about.is_file() || length > self.policy.grants.limits.quota_bytes {
            return Err(Errno::INVAL);
        }
        let set = File::options().write(true).open(file.path()).and_then(|file| file.set_len(length));
        set.map(|()| SeccompAnswer::Succeed).map_err(errno)
    }

    /// Finds a file, and refuses it unless the bot may write to it. Landlock does not cover changes to metadata.
    pub fn own_file(&self, request: &SeccompRequest, place: SyscallPathArgument) -> Result<HeldFileHandle, Errno> {
        let path = path_at(request, place)?;
        let file = HeldFileHandle::find(&path).map_err(errno)?;
        if self.policy.writable_folder(&file.real).is_some() {
            Ok(file)
        } else {
            self.refuse_at("change", &path, &file.real)
        }
    }

    fn refuse_at<T>(&self, verb: &str, asked: &Path, real: &Path) -> Result<T, Errno> {
        let is_prying = process_of(asked).is_some_and(|process| !self.is_member(process));
        // .NET tests whether it may update itself by writing to its `metadata` folder, so that is not reported.
        let is_dotnet_s = real.parent().is_some_and(|folder| folder.ends_with("metadata"))
            && self.policy.right_to_read(real, false) == Some(ReadAllowedReason::Runtime);
        if is_dotnet_s || (!is_prying && PROBED.iter().any(|probed| asked.starts_with(probed))) {
            return Err(Errno::ACCESS);
        }
        self.refuse(&format!("{verb} {}", self.policy.original(real).display()))
    }

    /// Records an input of the battle. Temporary and kernel files are left out, since they do not outlast it.
    fn note(&self, asked: &Path, real: &Path, aspect: ObservedInputAspect) {
        if !["/proc", "/sys", "/dev"]
            .map(Path::new)
            .iter()
            .chain([&&*self.policy.scratch])
            .any(|it| real.starts_with(it))
        {
            self.access_log.note(self.policy.original(asked), aspect);
        }
    }
}

fn answer_with_text(text: &str) -> io::Result<SeccompAnswer> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(SeccompAnswer::Give(File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?.into()))
}
