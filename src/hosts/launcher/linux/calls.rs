//! The system calls that a confined program cannot make without the supervisor, and what each one asks for.

use libc::c_long;

use self::SyscallArgumentTest::{Always, With, WithValue, Without};

/// The calls from this number on are newer than Linux 5.0, and every runtime can do without them. They all fail, so
/// that a newer kernel opens no way out.
pub const FIRST_UNKNOWN: u32 = 424;

const F_SETOWN_EX: u32 = 15;
const FIOSETOWN: u32 = 0x8901;
const SIOCSPGRP: u32 = 0x8902;

/// A file as a system call names it: the address of a path, and the descriptor that a relative path starts from.
#[derive(Clone, Copy)]
pub struct SyscallPathArgument {
    pub folder: i32,
    /// The path's address in the caller's memory, or 0 if the call is about the descriptor `folder` itself.
    pub path: u64,
}

/// A socket's descriptor, and where a socket address is in the caller's memory.
#[derive(Clone, Copy)]
pub struct SocketArguments {
    pub socket: i32,
    pub address: u64,
    pub length: usize,
}

/// A system call of a confined bot, sorted by what it asks for.
pub enum ClassifiedSyscall {
    Open(SyscallPathArgument, i32),
    /// Asks whether a file exists, and what it is.
    Examine(SyscallPathArgument),
    Run(SyscallPathArgument),
    MakeFolder(SyscallPathArgument),
    /// Makes, removes, links or moves a file. The text is the verb for "it tried to ...".
    Alter(&'static str, SyscallPathArgument, Option<SyscallPathArgument>),
    SetMode(SyscallPathArgument, u32),
    SetLength(SyscallPathArgument, u64),
    /// Changes a file's times, owner or attributes.
    Mark(SyscallPathArgument),
    Socket {
        family: i32,
        kind: i32,
        protocol: i32,
    },
    /// Makes two sockets of a kind, joined to each other.
    SocketPair(i32),
    Connect(SocketArguments),
    /// Sends to an address, without connecting first.
    SendTo(SocketArguments),
    Bind(SocketArguments),
    Spawn {
        flags: u64,
    },
    /// Signals a process or changes how it runs.
    Affect(i32),
    /// The call does nothing, and the bot is told that it succeeded.
    Ignored,
    /// The call fails with `ENOSYS`, which runtimes allow for.
    Absent,
    /// The call is always refused. The text completes "it tried to ...".
    Forbidden(&'static str),
}

/// A test of the low 32 bits of one argument. A variant's first field is the argument's index.
#[derive(Clone, Copy)]
pub enum SyscallArgumentTest {
    Always,
    With(u32, i32),
    Without(u32, i32),
    WithValue(u32, u32),
}

/// The numbers of some system calls, the test that sends them to the supervisor, and how to decode their arguments.
pub type SystemCallRule = (&'static [c_long], SyscallArgumentTest, fn([u64; 6]) -> ClassifiedSyscall);

pub fn rules() -> impl Iterator<Item = &'static SystemCallRule> {
    RULES.iter().chain(OLDER_RULES)
}

fn at(folder: u64, path: u64) -> SyscallPathArgument {
    SyscallPathArgument { folder: folder as i32, path }
}

fn here(path: u64) -> SyscallPathArgument {
    SyscallPathArgument { folder: libc::AT_FDCWD, path }
}

fn endpoint([socket, address, length, ..]: [u64; 6]) -> SocketArguments {
    SocketArguments { socket: socket as i32, address, length: length as u32 as usize }
}

const SIGNAL_OTHERS: &str = "have the system signal another process";

#[rustfmt::skip]
const RULES: &[SystemCallRule] = {
    use libc::*;
    &[
        (&[SYS_openat], Always, |[folder, path, flags, ..]| ClassifiedSyscall::Open(at(folder, path), flags as i32)),
        (&[SYS_newfstatat], Without(3, AT_EMPTY_PATH), |[folder, path, ..]| ClassifiedSyscall::Examine(at(folder, path))),
        (&[SYS_statx], Without(2, AT_EMPTY_PATH), |[folder, path, ..]| ClassifiedSyscall::Examine(at(folder, path))),
        (&[SYS_faccessat], Always, |[folder, path, ..]| ClassifiedSyscall::Examine(at(folder, path))),
        (&[SYS_execve], Always, |[path, ..]| ClassifiedSyscall::Run(here(path))),
        (&[SYS_execveat], Always, |[folder, path, ..]| ClassifiedSyscall::Run(at(folder, path))),
        (&[SYS_mkdirat], Always, |[folder, path, ..]| ClassifiedSyscall::MakeFolder(at(folder, path))),
        (&[SYS_unlinkat], Always, |[folder, path, ..]| ClassifiedSyscall::Alter("delete", at(folder, path), None)),
        (&[SYS_mknodat], Always, |[folder, path, ..]| ClassifiedSyscall::Alter("make", at(folder, path), None)),
        (&[SYS_symlinkat], Always, |[_, folder, path, ..]| ClassifiedSyscall::Alter("make", at(folder, path), None)),
        (&[SYS_linkat], Always, |[a, b, c, d, ..]| ClassifiedSyscall::Alter("link", at(a, b), Some(at(c, d)))),
        (&[RENAMEAT, SYS_renameat2], Always, |[a, b, c, d, ..]| ClassifiedSyscall::Alter("move", at(a, b), Some(at(c, d)))),
        (&[SYS_fchmod], Always, |[file, mode, ..]| ClassifiedSyscall::SetMode(at(file, 0), mode as u32)),
        (&[SYS_fchmodat], Always, |[folder, path, mode, ..]| ClassifiedSyscall::SetMode(at(folder, path), mode as u32)),
        (&[SYS_truncate], Always, |[path, length, ..]| ClassifiedSyscall::SetLength(here(path), length)),
        (&[SYS_utimensat, SYS_fchownat], Always, |[folder, path, ..]| ClassifiedSyscall::Mark(at(folder, path))),
        (&[SYS_fchown, SYS_fsetxattr, SYS_fremovexattr], Always, |[file, ..]| ClassifiedSyscall::Mark(at(file, 0))),
        (&[SYS_setxattr, SYS_lsetxattr, SYS_removexattr, SYS_lremovexattr],
            Always, |[path, ..]| ClassifiedSyscall::Mark(here(path))),

        (&[SYS_socket], Always, |[family, kind, protocol, ..]| {
            ClassifiedSyscall::Socket { family: family as i32, kind: kind as i32, protocol: protocol as i32 }
        }),
        (&[SYS_socketpair], Always, |[_, kind, ..]| ClassifiedSyscall::SocketPair(kind as i32)),
        (&[SYS_connect], Always, |arguments| ClassifiedSyscall::Connect(endpoint(arguments))),
        (&[SYS_bind], Always, |arguments| ClassifiedSyscall::Bind(endpoint(arguments))),
        // The only sockets that a bot may listen on come from the supervisor, and are listening already.
        (&[SYS_listen], Always, |_| ClassifiedSyscall::Ignored),
        (&[SYS_sendto], With(4, !0), |[socket, _, _, _, address, length]| {
            ClassifiedSyscall::SendTo(endpoint([socket, address, length, 0, 0, 0]))
        }),
        (&[SYS_sendto, SYS_sendmmsg], With(3, MSG_FASTOPEN), |_| ClassifiedSyscall::Forbidden("connect by TCP Fast Open")),
        (&[SYS_sendmsg], With(2, MSG_FASTOPEN), |_| ClassifiedSyscall::Forbidden("connect by TCP Fast Open")),

        (&[SYS_clone], Always, |[flags, ..]| ClassifiedSyscall::Spawn { flags }),
        // A process must stay in the bot's process group, since we measure and kill the bot by its group.
        (&[SYS_setsid, SYS_setpgid], Always, |_| ClassifiedSyscall::Ignored),
        (&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_prlimit64,
           SYS_sched_setaffinity, SYS_sched_setattr, SYS_sched_setparam, SYS_sched_setscheduler],
            Always, |[process, ..]| ClassifiedSyscall::Affect(process as i32)),
        (&[SYS_setpriority, SYS_ioprio_set], Always, |_| ClassifiedSyscall::Ignored),
        (&[SYS_fcntl], WithValue(1, F_SETOWN as u32), |_| ClassifiedSyscall::Forbidden(SIGNAL_OTHERS)),
        (&[SYS_fcntl], WithValue(1, F_SETOWN_EX), |_| ClassifiedSyscall::Forbidden(SIGNAL_OTHERS)),
        (&[SYS_ioctl], WithValue(1, FIOSETOWN), |_| ClassifiedSyscall::Forbidden(SIGNAL_OTHERS)),
        (&[SYS_ioctl], WithValue(1, SIOCSPGRP), |_| ClassifiedSyscall::Forbidden(SIGNAL_OTHERS)),
        (&[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev],
            Always, |_| ClassifiedSyscall::Forbidden("look into a process")),
        (&[SYS_keyctl, SYS_add_key, SYS_request_key], Always, |_| ClassifiedSyscall::Forbidden("use the system's keyring")),
        (&[SYS_unshare, SYS_setns], Always, |_| ClassifiedSyscall::Forbidden("enter another namespace")),
        (&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget, SYS_semop,
           SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink],
            Always, |_| ClassifiedSyscall::Forbidden("use the system's shared memory or queues")),
        (&[SYS_memfd_create, SYS_inotify_add_watch, SYS_fanotify_init, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,
           SYS_syslog], Always, |_| ClassifiedSyscall::Absent),
    ]
};

cfg_select! {
    target_arch = "x86_64" => {
        const RENAMEAT: c_long = libc::SYS_renameat;

        /// The older forms of the calls above, which x86-64 has and ARM64 does not.
        #[rustfmt::skip]
        const OLDER_RULES: &[SystemCallRule] = {
            use libc::*;
            &[
                (&[SYS_open], Always, |[path, flags, ..]| ClassifiedSyscall::Open(here(path), flags as i32)),
                (&[SYS_creat], Always, |[path, ..]| ClassifiedSyscall::Open(here(path), O_CREAT | O_WRONLY | O_TRUNC)),
                (&[SYS_stat, SYS_lstat, SYS_access], Always, |[path, ..]| ClassifiedSyscall::Examine(here(path))),
                (&[SYS_mkdir], Always, |[path, ..]| ClassifiedSyscall::MakeFolder(here(path))),
                (&[SYS_unlink, SYS_rmdir], Always, |[path, ..]| ClassifiedSyscall::Alter("delete", here(path), None)),
                (&[SYS_mknod], Always, |[path, ..]| ClassifiedSyscall::Alter("make", here(path), None)),
                (&[SYS_symlink], Always, |[_, path, ..]| ClassifiedSyscall::Alter("make", here(path), None)),
                (&[SYS_link], Always, |[from, to, ..]| ClassifiedSyscall::Alter("link", here(from), Some(here(to)))),
                (&[SYS_rename], Always, |[from, to, ..]| ClassifiedSyscall::Alter("move", here(from), Some(here(to)))),
                (&[SYS_chmod], Always, |[path, mode, ..]| ClassifiedSyscall::SetMode(here(path), mode as u32)),
                (&[SYS_utime, SYS_utimes, SYS_chown, SYS_lchown], Always, |[path, ..]| ClassifiedSyscall::Mark(here(path))),
                (&[SYS_futimesat], Always, |[folder, path, ..]| ClassifiedSyscall::Mark(at(folder, path))),
                (&[SYS_fork, SYS_vfork], Always, |_| ClassifiedSyscall::Spawn { flags: 0 }),
            ]
        };
    }
    _ => {
        /// The `libc` crate has no constant for this call on ARM.
        const RENAMEAT: c_long = 38;
        const OLDER_RULES: &[SystemCallRule] = &[];
    }
}
