//! The kernel's interface for answering another process's system calls, as `seccomp_unotify(2)` has it.
//!
//! The only crates that wrap it need a C library to be installed, so this file has the project's only `unsafe`.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use libc::{seccomp_data, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp, sock_filter, sock_fprog};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Pid;

/// The supervisor's end of a seccomp filter. Once it is dropped, every call that would have come to it fails.
pub struct SeccompListener(OwnedFd);

/// A call that waits for an answer.
pub struct SeccompRequest {
    id: u64,
    pub thread: Pid,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

/// What is to become of a system call that is waiting.
pub enum SeccompAnswer {
    /// The kernel makes the call, and Landlock judges it.
    Proceed,
    Succeed,
    Fail(Errno),
    /// The call returns a new descriptor for this file.
    Give(OwnedFd),
    /// The call succeeds, and this file replaces the caller's descriptor with that number.
    Swap(i32, OwnedFd),
}

impl SeccompListener {
    /// Installs the filter on this thread and on whatever it starts. The thread must have set `no_new_privs`.
    pub fn install(program: &[sock_filter]) -> io::Result<Self> {
        let program = sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
        let install = |flags: libc::c_ulong| {
            let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            // SAFETY: the kernel only reads the program, which outlives the call, and returns a new descriptor.
            unsafe {
                let made = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
                if made < 0 { Err(io::Error::last_os_error()) } else { Ok(Self(OwnedFd::from_raw_fd(made as i32))) }
            }
        };
        // Before Linux 5.19, a signal can interrupt a call that is being answered.
        install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))
    }

    /// The next call, if one comes in time. It is an error if no process is left to make one.
    pub fn next(&self, timeout: Duration) -> io::Result<Option<SeccompRequest>> {
        let mut waiting = [PollFd::new(&self.0, PollFlags::IN)];
        let _ = poll(&mut waiting, Timespec::try_from(timeout).ok().as_ref());
        match waiting[0].revents() {
            events if events.contains(PollFlags::IN) => Ok(self.receive()),
            events if events.contains(PollFlags::HUP) => Err(io::ErrorKind::BrokenPipe.into()),
            _ => Ok(None),
        }
    }

    fn receive(&self) -> Option<SeccompRequest> {
        let data = seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
        let mut call = seccomp_notif { id: 0, pid: 0, flags: 0, data };
        // SAFETY: this request fills in a `seccomp_notif`.
        let is_there = unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } == 0;
        let thread = Pid::from_raw(call.pid as i32).filter(|_| is_there)?;
        Some(SeccompRequest { id: call.id, thread, number: call.data.nr.into(), arguments: call.data.args })
    }

    /// If the caller has gone meanwhile, nothing happens.
    pub fn answer(&self, request: &SeccompRequest, answer: SeccompAnswer) {
        let result = match answer {
            SeccompAnswer::Proceed | SeccompAnswer::Succeed => Ok(0),
            SeccompAnswer::Fail(error) => Err(error),
            SeccompAnswer::Give(ref file) => self.hand_over(request, file, None),
            SeccompAnswer::Swap(number, ref file) => self.hand_over(request, file, Some(number)).map(|_| 0),
        };
        let reply = seccomp_notif_resp {
            id: request.id,
            val: result.unwrap_or(0).into(),
            error: result.err().map_or(0, |error| -error.raw_os_error()),
            flags: if matches!(answer, SeccompAnswer::Proceed) {
                libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            } else {
                0
            },
        };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
    }

    /// Gives the caller a descriptor for `file`, and returns its number.
    fn hand_over(&self, request: &SeccompRequest, file: &OwnedFd, number: Option<i32>) -> Result<i32, Errno> {
        let gift = seccomp_notif_addfd {
            id: request.id,
            flags: number.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0) as u32,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`, whose file is open.
        let number = unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const gift) };
        if number < 0 { Err(Errno::MFILE) } else { Ok(number) }
    }
}

impl SeccompRequest {
    /// Up to `length` bytes of the caller's memory, or as many as there are.
    pub fn memory(&self, address: u64, length: usize) -> Result<Vec<u8>, Errno> {
        let mut bytes = vec![0; length];
        let read = File::open(self.own("mem")).and_then(|memory| memory.read_at(&mut bytes, address));
        bytes.truncate(read.map_err(|_| Errno::FAULT)?);
        Ok(bytes)
    }

    /// The path of something in the caller's part of `/proc`.
    pub fn own(&self, name: &str) -> std::path::PathBuf {
        format!("/proc/{}/{name}", self.thread.as_raw_pid()).into()
    }
}

/// Stops child processes from inheriting open files, including any that wavetank itself inherited.
pub fn keep_files_from_children() {
    // SAFETY: with this flag nothing is closed in this process.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
}

/// The group id of a process or thread. `rustix` assumes that it is never 0, but it is for the kernel's own threads.
pub fn group_of(process: i32) -> i32 {
    // SAFETY: it takes and gives only numbers.
    unsafe { libc::getpgid(process) }
}
