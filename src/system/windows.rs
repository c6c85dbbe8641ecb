//! Processes, links and the console on Windows.

#![allow(unsafe_code, reason = "no library wraps these calls")]

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, PipeReader};
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library keeps no handle of a child's thread, so the whole process is resumed.
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// The program's name and arguments, with wildcards expanded, which Windows' shells leave to the program.
pub fn arguments() -> Vec<OsString> {
    wild::args_os().collect()
}

/// The way to start any other program. It opens no console window, even if wavetank has none to share.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(CREATE_NO_WINDOW);
    command
}

/// Closes the console if it was opened just for us, as by a double click.
///
/// From Windows 11 24H2 none is opened, because of `assets/windows.manifest`.
pub fn prepare_for_window() {
    let mut processes = [0; 2];
    // SAFETY: the length is the buffer's.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } != 1 {
        return;
    }
    let consoles = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    for (stream, _) in consoles.into_iter().filter(|(_, is_console)| *is_console) {
        // SAFETY: the standard library looks these up for each use, and takes null for a stream that leads nowhere.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    // SAFETY: no stream refers to the console any more.
    unsafe { FreeConsole() };
}

/// Makes a symbolic link, or for a user who lacks that right, a junction or a hard link.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    let whole = link.with_file_name(target);
    if whole.is_dir() {
        symlink_dir(target, link).or_else(|_| junction::create(&whole, link))
    } else {
        symlink_file(target, link).or_else(|_| std::fs::hard_link(&whole, link))
    }
}

/// A process and all that it starts, as a job. Dropping this kills them, and so does wavetank's death.
pub struct ProcessTree {
    _job: Job,
}

impl ProcessTree {
    /// The process starts suspended, so that it is in the job before it can start another.
    pub fn start(
        command: &mut Command,
        _grace: Duration,
        _output: PipeReader,
        _leftovers: &[&Path],
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut leader = spawn(command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED))?;
        job.assign_process(leader.as_raw_handle() as isize).inspect_err(|_| drop(leader.kill()))?;
        // SAFETY: `leader` keeps the handle open.
        match unsafe { NtResumeProcess(leader.as_raw_handle()) } {
            0.. => Ok((Self { _job: job }, leader)),
            status => Err(io::Error::other(format!("Windows did not start it (status {status:#x})"))),
        }
    }

    /// Windows has no way to ask a program with no window to exit.
    pub fn ask_to_end(&self) -> bool {
        false
    }
}
