use std::time::Duration;

use tempfile::TempDir;

use super::super::{AccessLog, LaunchCommand, SandboxPermissions, TrustedPaths};
use super::notify::SeccompListener;
use crate::bot::SavedDataMode;
use crate::hosts::data::BotDataLocations;

/// Runs a shell as a bot, and returns its output or why it was not started.
fn said(is_trusted: bool) -> std::io::Result<String> {
    let home = TempDir::new()?;
    let source = BotDataLocations { name: "bot".into(), inner: "".into(), shipped: home.path().into(), without: &[] };
    let mut trust = TrustedPaths::default();
    trust.paths.extend(is_trusted.then(|| crate::files::place(home.path())));
    let launch = LaunchCommand {
        program: "/bin/sh".into(),
        arguments: vec!["-c".into(), "echo ran".into()],
        variables: Vec::new(),
        data: &source.open(&SavedDataMode::Fresh)?,
        trust_status: &trust.status_of(home.path()).unwrap(),
        grants: SandboxPermissions::default(),
        access_log: &AccessLog::new(),
        is_piped: false,
        scratch: TempDir::new()?,
    };
    let program = launch.start()?;
    assert!(program.output.wait_for_end(Duration::from_secs(60)));
    Ok(program.output.take())
}

#[test]
fn where_a_program_cannot_be_confined_it_runs_only_if_it_is_trusted() {
    let on_a_thread_of_its_own = || {
        // The kernel allows a thread one seccomp listener, so installing this one leaves none for a supervisor.
        rustix::thread::set_no_new_privs(true).unwrap();
        let _taken = SeccompListener::install(&[super::filter::answer(libc::SECCOMP_RET_ALLOW)]);
        let refusal = said(false).unwrap_err().to_string();
        assert!(refusal.contains("cannot confine it") && refusal.contains("wavetank trust /"), "{refusal}");
        assert_eq!(said(true).unwrap(), "ran\n");
    };
    std::thread::spawn(on_a_thread_of_its_own).join().unwrap();
}
