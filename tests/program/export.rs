//! `wavetank export`, with no display.

use std::fs;
use std::process::Command;

use crate::home::Home;
use crate::run;

const BATTLE: &str = "true-surfer guessfactor --seed 7";
const RANGE: &str = "--from 1:60 --to 1:72 --width 320";

fn with_a_replay() -> Home {
    let home = Home::new();
    home.json(&format!("battle {BATTLE} --rounds 1 --record duel.replay"));
    home
}

#[test]
fn a_replay_exports_the_same_gif_every_time_and_a_battle_needs_no_replay() {
    let home = with_a_replay();
    let export = |source: &str, options: &str| {
        let (code, out, err) = home.run(&format!("export {source} {RANGE} {options} --out duel.gif"));
        assert!(code == 0 && out.contains("320 × 292, 0.4 s, seed 7"), "{out}{err}");
        fs::read(home.path("duel.gif")).unwrap()
    };
    let gif = export("duel.replay", "");
    assert!(gif.starts_with(b"GIF89a") && gif == export("duel.replay", ""));
    assert!(gif != export("duel.replay", "--tank 2") && gif != export("duel.replay", "--overlays aim,Boxes"));
    assert!(export(BATTLE, "--overlays none").len() < gif.len());
}

#[test]
fn a_bad_export_is_refused_with_the_reason_and_writes_nothing() {
    let home = with_a_replay();
    for (options, reason) in [
        ("--out a.png", "must end in .gif, .mp4 or .webm"),
        ("--out no/a.gif", "there is no such folder"),
        ("--out a.gif --from 2:0", "no round 2: its last is 1"),
        ("--out a.gif --from 1:90000", "that round ends on turn"),
        ("--out a.gif --from 1:9 --to 1:8", "before it starts"),
        ("--out a.gif --speed 1 --fps 50", "at most 15000 frames"),
        ("--out a.gif --overlays scans", "has no overlay called `scans`. It has: Waves"),
        ("--out a.gif --tank 3", "only 2 tanks"),
        ("--out a.gif --seed 1", "a finished battle"),
    ] {
        home.refuses(&format!("export duel.replay {options}"), reason);
    }
    let whole = fs::read(home.path("duel.replay")).unwrap();
    home.write("duel.replay", &whole[..whole.len() / 2]);
    home.refuses("export duel.replay --out a.gif --from 2:0", "duel.replay is cut short");
    let (code, _, err) = run(home.command("export duel.replay --out a.mp4").env("PATH", ""));
    assert!(code == 2 && err.contains("needs `ffmpeg`"), "{err}");
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_every_frame_at_the_chosen_rate_and_can_be_exported_over() {
    let home = with_a_replay();
    for name in ["a.mp4", "a.webm", "a.mp4", "a.webm"] {
        let (code, _, err) = home.run(&format!("export duel.replay {RANGE} --fps 30 --out {name}"));
        assert_eq!(code, 0, "{err}");
        let probe = "-v error -count_frames -of csv=p=0 -show_entries stream=width,height,r_frame_rate,nb_read_frames";
        assert_eq!(
            run(Command::new("ffprobe").args(probe.split(' ')).arg(home.path(name))).1.trim(),
            "320,292,30/1,13"
        );
    }
}
