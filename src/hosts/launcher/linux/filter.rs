//! The rules as a seccomp filter, which is a program in classic BPF.

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, sock_filter};

use super::calls::{self, SyscallArgumentTest};

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`. Under any other convention the calls have other numbers.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };
/// The offsets of the fields of `seccomp_data`.
const NUMBER: u32 = 0;
const CONVENTION: u32 = 4;
const ARGUMENTS: u32 = 16;

pub fn program() -> Vec<sock_filter> {
    let mut program = vec![
        load(CONVENTION),
        skip(BPF_JEQ, ARCHITECTURE, 1, 0),
        answer(libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER),
        skip(BPF_JGE, calls::FIRST_UNKNOWN, 0, 1),
        answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ];
    for (numbers, when, _) in calls::rules() {
        let argument = |place: u32| load(ARGUMENTS + 8 * place);
        let test = match *when {
            SyscallArgumentTest::Always => vec![],
            SyscallArgumentTest::With(place, bits) => vec![argument(place), skip(BPF_JSET, bits as u32, 0, 1)],
            SyscallArgumentTest::Without(place, bits) => vec![argument(place), skip(BPF_JSET, bits as u32, 1, 0)],
            SyscallArgumentTest::WithValue(place, value) => vec![argument(place), skip(BPF_JEQ, value, 0, 1)],
        };
        for &number in *numbers {
            program.extend([load(NUMBER), skip(BPF_JEQ, number as u32, 0, test.len() as u8 + 1)]);
            program.extend(test.iter().copied().chain([answer(libc::SECCOMP_RET_USER_NOTIF)]));
        }
    }
    program.push(answer(libc::SECCOMP_RET_ALLOW));
    program
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Tests the loaded word against `value`, and skips `if_so` or `if_not` instructions.
fn skip(test: u32, value: u32, if_so: u8, if_not: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test) as u16, jt: if_so, jf: if_not, k: value }
}

pub fn answer(action: u32) -> sock_filter {
    sock_filter { code: BPF_RET as u16, jt: 0, jf: 0, k: action }
}
