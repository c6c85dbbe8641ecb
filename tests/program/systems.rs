//! What differs between systems. `release/check` runs these on Windows too, under Wine.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::Value;

use crate::home::{Home, eventually, said_in};
use crate::run;

const AWKWARD: &str = "Zoë's bots & more";

fn finding<'a>(findings: &'a Value, name: &str) -> &'a Value {
    findings.as_array().into_iter().flatten().find(|finding| finding["name"] == name).expect("the doctor lists it")
}

#[test]
fn the_doctor_says_what_is_missing_and_what_it_would_allow() {
    let home = Home::new();
    let doctor = |options: &str| run(home.command(&format!("doctor --robocode nowhere {options}")).env("PATH", ""));
    let (code, out, err) = doctor("--json");
    assert_eq!(code, 0, "{err}");
    let findings = serde_json::from_str(&out).unwrap();
    assert_eq!(
        ["Robocode", "ffmpeg", "Data"].map(|name| finding(&findings, name)["found"] == true),
        [false, false, true]
    );
    assert_eq!(finding(&findings, "Data")["detail"], home.path("data").to_str().unwrap());
    assert!(doctor("").1.contains("It would allow MP4 and WebM clips"));
}

#[test]
#[ignore = "needs Robocode, a JDK, and Python with robocode-tank-royale"]
fn the_doctor_finds_what_is_installed_in_the_usual_places() {
    let findings = Home::new().json("doctor").0;
    for name in ["JDK", "Robocode", "Python"] {
        assert_eq!(finding(&findings, name)["found"], true, "{findings:#}");
    }
}

#[test]
fn paths_with_spaces_and_accents_work_and_are_saved_as_any_system_reads_them() {
    let home = Home::new().with(&format!("{AWKWARD}/base/mine.ron"), "Bot(gun: HeadOn(), movement: Circle())");
    let [bot, tuned, replay] = ["base/mine.ron", "tuned.ron", "é.replay"].map(|name| home.path(AWKWARD).join(name));
    let succeeds = |command: &mut std::process::Command| {
        let (code, _, err) = run(command);
        assert_eq!(code, 0, "{err}");
    };
    succeeds(
        home.command("tune --against duck --parameter power.usual --battles 40 --rounds 1 --out").arg(&tuned).arg(&bot),
    );
    assert!(fs::read_to_string(&tuned).unwrap().contains(r#""base/mine.ron""#));
    succeeds(home.command("battle duck --rounds 1").arg(&tuned).arg("--record").arg(&replay));
    assert!(replay.is_file());
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_java_robot_builds_and_talks_in_a_folder_with_spaces_and_accents() {
    let source = "package t; public class Mine extends robocode.Robot { public void run() { out.println(\"é→\"); } }";
    let home = Home::new().with(&format!("{AWKWARD}/t/Mine.java"), source);
    let (code, _, err) =
        run(home.command("battle duck --rounds 1 --console").arg(home.path(AWKWARD).join("t/Mine.java")));
    assert_eq!((code, said_in(&err)), (0, vec!["é→".into()]), "{err}");
}

/// The bot's script starts a child that holds a port, so the port is free again only once that child has ended.
#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_start_script_s_whole_process_tree_ends_with_the_battle_or_with_wavetank() {
    for is_killed in [false, true] {
        let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap();
        let hold = format!("import socket, time\nheld = socket.create_server(('127.0.0.1', {}))\n", address.port());
        let home = Home::new()
            .with("Mine/hold.py", hold + "open('holding', 'w').close()\ntime.sleep(600)\n")
            .with_python(
                "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, 'hold.py'])\n\
                 while not os.path.exists('go'): time.sleep(0.05)",
                "def run(self): self.forward(10)",
            )
            .with("Mine/Mine.sh", "touch scripted\npython3 Mine.py\n")
            .with("Mine/Mine.cmd", "@echo off\r\necho > scripted\r\npython Mine.py\r\n");
        let mut battle = home.command("battle Mine rammer --rounds 1 --trust Mine --boot-time 120");
        let mut battle = battle.stdout(Stdio::null()).spawn().unwrap();
        eventually("the child never started", || home.path("Mine/holding").exists().then_some(()));
        assert!(home.path("Mine/scripted").exists() && TcpStream::connect(address).is_ok());
        if is_killed { battle.kill() } else { File::create(home.path("Mine/go")).map(drop) }.unwrap();
        assert_eq!(battle.wait().unwrap().success(), !is_killed);
        eventually("the child lives on", || TcpListener::bind(address).ok());
    }
}

#[test]
#[cfg(not(target_os = "linux"))]
fn a_program_that_cannot_be_confined_is_listed_but_runs_only_once_it_is_trusted() {
    let home = Home::new().with("settings/trusted.ron", "()").with("bots/Mine/Mine.py", "");
    home.refuses("battle Mine duck", "runs only if you trust it: wavetank trust");
    let (_, out, err) = home.run("bots");
    assert!(out.contains("Mine") && !err.contains("warning"), "{err}");
    home.run("trust Mine");
    assert_eq!(home.run("bots Mine").0, 0);
}
