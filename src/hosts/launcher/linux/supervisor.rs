//! The thread that answers one confined bot's system calls, and enforces its limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, prlimit};

use super::calls::{self, ClassifiedSyscall};
use super::census::{self, ResourceUsage};
use super::notify::{SeccompAnswer, SeccompListener, SeccompRequest};
use super::shared_memory::DevShmFiles;
use super::{AccessLog, SandboxPolicy};
use crate::files::tree;
use crate::hosts::launcher::quota::DataQuota;

/// How often a program's memory and folders are measured.
const PATROL: Duration = Duration::from_millis(100);
/// A process can reserve this many times the bot's memory limit, since runtimes reserve far more than they use.
const RESERVE: u64 = 2;
const MOST_SCRATCH_MEBIBYTES: u64 = 1024;
const NAMESPACES: i32 = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWNET | libc::CLONE_NEWPID;

/// The thread that answers one confined bot's system calls, and holds it to its limits.
pub struct SandboxSupervisor {
    pub policy: Arc<SandboxPolicy>,
    pub access_log: Arc<AccessLog>,
    /// The program's process group, once it has been started.
    group: Option<Pid>,
    /// Whether the program has ever started another process.
    has_forked: bool,
    quota: DataQuota,
    /// For each Unix socket that we bound for the bot: the path that the socket reports, and the path it asked for.
    pub socket_names: BTreeMap<PathBuf, PathBuf>,
    shared_memory: DevShmFiles,
}

impl SandboxSupervisor {
    pub fn new(policy: Arc<SandboxPolicy>, access_log: &Arc<AccessLog>) -> Self {
        let quota = DataQuota::new(&policy.data, policy.grants.limits.quota_bytes);
        let (socket_names, shared_memory) = Default::default();
        Self {
            policy,
            access_log: access_log.clone(),
            group: None,
            has_forked: false,
            quota,
            socket_names,
            shared_memory,
        }
    }

    /// Answers calls until the bot has ended. `starter` is our thread that spawns it, whose calls are all allowed.
    pub fn serve(mut self, listener: &SeccompListener, starter: Pid) {
        let mut patrolled = Instant::now();
        while let Ok(request) = listener.next(PATROL) {
            if let Some(request) = request {
                let answer = match self.group {
                    _ if request.thread == starter => SeccompAnswer::Proceed,
                    None if request.number != libc::SYS_execve => SeccompAnswer::Proceed,
                    _ => self.judge(&request).unwrap_or_else(SeccompAnswer::Fail),
                };
                listener.answer(&request, answer);
            }
            if let Some(group) = self.group.filter(|_| patrolled.elapsed() >= PATROL) {
                self.enforce_limits(group);
                patrolled = Instant::now();
            }
        }
    }

    fn judge(&mut self, request: &SeccompRequest) -> Result<SeccompAnswer, Errno> {
        let group = self.group.map_or_else(|| self.admit(request.thread), Ok)?;
        let (_, _, read) =
            calls::rules().find(|(numbers, ..)| numbers.contains(&request.number)).ok_or(Errno::NOSYS)?;
        let call = read(request.arguments);
        if let Some(answer) = self.shared_memory.answer(request, &call) {
            return answer;
        }
        match call {
            ClassifiedSyscall::Open(place, flags) => self.open(request, place, flags),
            ClassifiedSyscall::Examine(place) => self.examine(request, place),
            ClassifiedSyscall::Run(place) => self.run(request, place),
            ClassifiedSyscall::MakeFolder(place) => self.make_folder(request, place),
            ClassifiedSyscall::Alter(verb, first, second) => {
                self.alter(request, verb, [first].into_iter().chain(second))
            }
            ClassifiedSyscall::SetMode(place, mode) => self.set_mode(request, place, mode),
            ClassifiedSyscall::SetLength(place, length) => self.set_length(request, place, length),
            ClassifiedSyscall::Mark(place) => self.own_file(request, place).map(|_| SeccompAnswer::Succeed),
            ClassifiedSyscall::Socket { family, kind, protocol } => self.socket(family, kind, protocol),
            ClassifiedSyscall::SocketPair(kind) => self.socket_pair(kind),
            ClassifiedSyscall::SendTo(endpoint) => self.send_to(request, endpoint),
            ClassifiedSyscall::Connect(endpoint) => self.connect(request, endpoint),
            ClassifiedSyscall::Bind(endpoint) => self.bind(request, endpoint),
            ClassifiedSyscall::Spawn { flags } if flags & NAMESPACES as u64 != 0 => {
                self.refuse("enter another namespace")
            }
            ClassifiedSyscall::Spawn { flags } => {
                self.has_forked |= flags & libc::CLONE_THREAD as u64 == 0;
                self.spawn(group)
            }
            ClassifiedSyscall::Affect(process) => self.judge_process_access(group, process),
            ClassifiedSyscall::Ignored => Ok(SeccompAnswer::Succeed),
            ClassifiedSyscall::Absent => Err(Errno::NOSYS),
            ClassifiedSyscall::Forbidden(attempt) => self.refuse(attempt),
        }
    }

    /// Sets the resource limits of the bot's first process just before its `execve`, and records its group.
    fn admit(&mut self, leader: Pid) -> Result<Pid, Errno> {
        let limits = self.policy.grants.limits;
        let memory = (RESERVE * limits.memory_mebibytes) << 20;
        for (resource, most) in [(Resource::Data, memory), (Resource::Fsize, limits.quota_bytes), (Resource::Core, 0)] {
            let most = Some(most.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            prlimit(Some(leader), resource, Rlimit { current: most, maximum: most })?;
        }
        Ok(*self.group.insert(leader))
    }

    pub fn refuse<T>(&self, attempt: &str) -> Result<T, Errno> {
        self.access_log.refuse(attempt);
        Err(Errno::ACCESS)
    }

    pub fn is_member(&self, process: i32) -> bool {
        self.group.is_some_and(|group| census::is_member(group, process))
    }

    fn spawn(&self, group: Pid) -> Result<SeccompAnswer, Errno> {
        let most = self.policy.grants.limits.threads;
        if ResourceUsage::of(group, self.has_forked).threads < most {
            return Ok(SeccompAnswer::Proceed);
        }
        self.access_log.refuse(&format!("run more than {most} threads"));
        Err(Errno::AGAIN)
    }

    /// Lets a bot signal or change only its own processes. 0 is the caller or its group, -1 everyone, and -N group N.
    fn judge_process_access(&self, group: Pid, process: i32) -> Result<SeccompAnswer, Errno> {
        if process == 0 || process == -group.as_raw_pid() || self.is_member(process) {
            Ok(SeccompAnswer::Proceed)
        } else if process != -1 && !Path::new(&format!("/proc/{}", process.unsigned_abs())).exists() {
            Err(Errno::SRCH)
        } else {
            self.refuse(&format!("signal or change process {process}"))
        }
    }

    fn enforce_limits(&self, group: Pid) {
        let limits = self.policy.grants.limits;
        let excess = if ResourceUsage::of(group, self.has_forked).kibibytes > limits.memory_mebibytes << 10 {
            format!("used over {} MiB of memory", limits.memory_mebibytes)
        } else if self.quota.excess() > 0 {
            format!("wrote over its quota of {} bytes", limits.quota_bytes)
        } else if tree::size(&self.policy.scratch) + self.shared_memory.size() > MOST_SCRATCH_MEBIBYTES << 20 {
            format!("wrote over {MOST_SCRATCH_MEBIBYTES} MiB of temporary files")
        } else {
            return;
        };
        self.access_log.report(&format!("it {excess}, and was ended"));
        let _ = kill_process_group(group, Signal::KILL);
    }
}
