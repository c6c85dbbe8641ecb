//! Counting a process group's threads and memory.

use std::fs;

use rustix::process::Pid;

use super::notify::group_of;

/// How many threads and how much memory a bot's processes have now.
#[derive(Default)]
pub struct ResourceUsage {
    pub threads: u64,
    /// In memory or swapped out, and not counting the files that it has mapped.
    pub kibibytes: u64,
}

/// Whether a process or a thread, given by its id, is in the process group.
pub fn is_member(group: Pid, process: i32) -> bool {
    process > 0 && group_of(process) == group.as_raw_pid()
}

impl ResourceUsage {
    /// Unless the group's leader `has_forked`, there is no need to search the machine's processes for other members.
    pub fn of(group: Pid, has_forked: bool) -> Self {
        let processes = has_forked.then(|| fs::read_dir("/proc")).into_iter().flatten().flatten().flatten();
        let numbers = processes.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let numbers = numbers.chain((!has_forked).then_some(group.as_raw_pid()));
        let mut census = Self::default();
        for process in numbers.filter(|process| is_member(group, *process)) {
            // A process can give itself a name that is not Unicode.
            let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
            for line in String::from_utf8_lossy(&status).lines() {
                let Some((name, figure)) = line.split_once(':') else { continue };
                let figure: u64 = figure.trim_end_matches("kB").trim().parse().unwrap_or(0);
                match name {
                    "Threads" => census.threads += figure,
                    "RssAnon" | "RssShmem" | "VmSwap" => census.kibibytes += figure,
                    _ => {}
                }
            }
        }
        census
    }
}
