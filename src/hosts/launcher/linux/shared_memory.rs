//! A program's own `/dev/shm`, where the C library keeps the semaphores that Python's `multiprocessing` uses.
//!
//! The real folder is shared by all of the machine's programs, so the supervisor keeps unnamed temporary files instead.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::calls::{ClassifiedSyscall, SyscallPathArgument};
use super::files::{errno, path_at};
use super::notify::{SeccompAnswer, SeccompRequest};

const FOLDER: &str = "/dev/shm";
const MOST_FILES: usize = 100;

/// The files that one confined bot has made in what it takes for `/dev/shm`.
#[derive(Default)]
pub struct DevShmFiles(BTreeMap<PathBuf, File>);

impl DevShmFiles {
    /// Answers a call about a file in `/dev/shm`, and returns `None` for any other call.
    pub fn answer(
        &mut self,
        request: &SeccompRequest,
        call: &ClassifiedSyscall,
    ) -> Option<Result<SeccompAnswer, Errno>> {
        let name = |place: SyscallPathArgument| {
            path_at(request, place).ok().filter(|path| path.parent() == Some(Path::new(FOLDER)))
        };
        Some(match *call {
            ClassifiedSyscall::Open(place, flags) if flags & libc::O_ACCMODE == libc::O_RDWR => {
                self.open(name(place)?, flags)
            }
            ClassifiedSyscall::Alter("link", from, Some(to)) => self.link(&name(from)?, name(to)?),
            ClassifiedSyscall::Alter("delete", place, None) => {
                self.0.remove(&name(place)?).map(|_| SeccompAnswer::Succeed).ok_or(Errno::NOENT)
            }
            _ => return None,
        })
    }

    pub fn size(&self) -> u64 {
        self.0.values().flat_map(File::metadata).map(|file| file.len()).sum()
    }

    fn open(&mut self, name: PathBuf, flags: i32) -> Result<SeccompAnswer, Errno> {
        if flags & libc::O_CREAT != 0 && (flags & libc::O_EXCL != 0 || !self.0.contains_key(&name)) {
            self.add(name.clone(), tempfile::tempfile().map_err(errno)?)?;
        }
        let file = self.0.get(&name).ok_or(Errno::NOENT)?;
        let again = File::options().read(true).write(true).open(format!("/proc/self/fd/{}", file.as_raw_fd()));
        Ok(SeccompAnswer::Give(again.map_err(errno)?.into()))
    }

    fn link(&mut self, from: &Path, to: PathBuf) -> Result<SeccompAnswer, Errno> {
        let file = self.0.get(from).ok_or(Errno::NOENT)?.try_clone().map_err(errno)?;
        self.add(to, file).map(|()| SeccompAnswer::Succeed)
    }

    fn add(&mut self, name: PathBuf, file: File) -> Result<(), Errno> {
        if self.0.contains_key(&name) {
            return Err(Errno::EXIST);
        }
        (self.0.len() < MOST_FILES).then(|| drop(self.0.insert(name, file))).ok_or(Errno::NOSPC)
    }
}
