//! Tank Royale's bots: first a client of the tests' own on the wire, and then the official Python one.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::client::IntoClientRequest;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

use crate::home::Home;
use crate::{run, wavetank};

const BOTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/royale");

/// A battle that waits for a guest on a free port.
struct Server {
    process: Child,
    errors: BufReader<ChildStderr>,
    url: String,
}

impl Server {
    fn start(arguments: &str) -> Self {
        let mut command = wavetank(&format!("battle {arguments} --seed 1 --json --console --listen 0"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts");
        let (mut errors, mut line) = (BufReader::new(process.stderr.take().expect("it is piped")), String::new());
        errors.read_line(&mut line).expect("it says where it listens");
        Self { process, errors, url: line.trim().replace("listening at ", "") }
    }

    fn knock(&self, secret: Option<&str>) -> Client {
        let mut client = Client(tungstenite::connect(&self.url).expect("it listens").0);
        // Under Wine, a long write goes on waiting after the server has hung up.
        let MaybeTlsStream::Plain(socket) = client.0.get_ref() else { panic!("it has no TLS") };
        socket.set_write_timeout(Some(Duration::from_secs(10))).expect("it is not zero");
        let session = client.until("ServerHandshake")["sessionId"].clone();
        client.say(
            json!({ "type": "BotHandshake", "sessionId": session, "name": "Raw", "version": "1.2", "secret": secret }),
        );
        client
    }

    /// A client that has the first tick in front of it.
    fn join(&self) -> Client {
        let mut client = self.knock(None);
        client.until("GameStartedEventForBot");
        client.say(json!({ "type": "BotReady" }));
        client.until("RoundStartedEvent");
        client
    }

    /// The results and the warnings.
    fn finish(mut self) -> (Value, String) {
        let mut warnings = String::new();
        self.errors.read_to_string(&mut warnings).expect("it is text");
        let output = self.process.wait_with_output().expect("it ends");
        assert!(output.status.success(), "{warnings}");
        (serde_json::from_slice(&output.stdout).expect("it is JSON"), warnings)
    }
}

struct Client(WebSocket<MaybeTlsStream<TcpStream>>);

impl Client {
    fn say(&mut self, message: impl ToString) {
        let _ = self.0.send(Message::text(message.to_string()));
    }

    fn until(&mut self, kind: &str) -> Value {
        loop {
            let text = self.0.read().and_then(Message::into_text).expect("the server has more to say");
            let message: Value = serde_json::from_str(&text).expect("it is JSON");
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Answers the open tick, and returns the tank's state in the next.
    fn intend(&mut self, mut intent: Value) -> Value {
        intent["type"] = "BotIntent".into();
        self.say(intent);
        self.until("TickEventForBot")["botState"].clone()
    }
}

#[test]
fn on_the_wire_angles_are_anticlockwise_from_east_and_an_intent_starts_from_nothing() {
    let server = Server::start("rammer --rounds 1 --breakpoints");
    let mut client = server.join();
    let tick = client.until("TickEventForBot");
    assert_eq!((&tick["turnNumber"], &tick["botState"]["enemyCount"]), (&1.into(), &1.into()));
    let number = |state: &Value, field: &str| state[field].as_f64().unwrap();
    let before = &tick["botState"];
    let after = client.intend(json!({ "targetSpeed": 8, "turnRate": 99, "gunTurnRate": null, "bodyColor": "#abc" }));
    let course = libm::atan2(number(&after, "y") - number(before, "y"), number(&after, "x") - number(before, "x"));
    assert!((course.to_degrees().rem_euclid(360.0) - number(before, "direction")).abs() < 1e-6);
    assert!(((number(&after, "direction") - number(before, "direction")).rem_euclid(360.0) - 9.25).abs() < 1e-9);
    assert_eq!((number(&after, "radarSweep"), &after["bodyColor"]), (9.25, &"#AABBCC".into()));

    let stopped = client.intend(json!({}));
    assert_eq!(
        (number(&stopped, "speed"), number(&stopped, "turnRate"), &stopped["bodyColor"]),
        (0.0, 0.0, &after["bodyColor"])
    );
    drop(client);
    let (results, warnings) = server.finish();
    assert!(
        results["bots"][1]["name"] == "Raw" && warnings.contains("it has disconnected, so its tank idles"),
        "{warnings}"
    );
}

#[test]
fn a_bullet_has_the_colour_from_before_its_intent_and_a_bot_knows_its_own_name() {
    let server = Server::start("duck --rounds 1 --breakpoints");
    let mut client = server.knock(None);
    assert_eq!(client.until("GameStartedEventForBot")["botNames"][0]["name"], "Raw 1.2");
    client.say(json!({ "type": "BotReady" }));
    let mut tick = client.until("TickEventForBot");
    while tick["bulletStates"][0].is_null() {
        let colour = if tick["botState"]["gunHeat"] == 0.0 { "#222222" } else { "#111" };
        client.say(json!({ "type": "BotIntent", "firepower": 1, "bulletColor": colour }));
        tick = client.until("TickEventForBot");
    }
    assert_eq!([&tick["bulletStates"][0]["color"], &tick["botState"]["bulletColor"]], ["#111111", "#222222"]);
    drop(client);
    server.finish();
}

#[test]
fn a_guest_that_is_restarted_while_dead_joins_the_next_round() {
    let server = Server::start("rammer --rounds 2 --breakpoints --guests 2");
    let ready = || {
        let mut client = server.knock(None);
        client.say(json!({ "type": "BotReady" }));
        client
    };
    let mut guests = vec![ready(), ready()];
    // The one that lives holds the battle up.
    let dead = loop {
        let ticks: Vec<_> = guests.iter_mut().map(|guest| guest.until("TickEventForBot")).collect();
        match ticks.iter().position(|tick| tick["botState"]["enemyCount"] == 1) {
            Some(survivor) => break 1 - survivor,
            None => guests.iter_mut().for_each(|guest| guest.say(json!({ "type": "BotIntent" }))),
        }
    };
    guests.remove(dead);
    let mut restarted = ready();
    sleep(Duration::from_secs(1));
    while guests[0].intend(json!({}))["energy"].as_f64() > Some(0.0) {}
    drop(guests);
    assert_eq!(restarted.until("RoundStartedEvent")["roundNumber"], 2);
    drop(restarted);
    server.finish();
}

#[test]
fn a_skipped_turn_keeps_the_last_intent_and_a_silent_bot_is_left_behind() {
    let server = Server::start("duck --rounds 2 --turn-time 0.005");
    let mut client = server.join();
    client.until("TickEventForBot");
    client.say(json!({ "type": "BotIntent", "gunTurnRate": 7 }));
    while client.until("SkippedTurnEvent")["turnNumber"] != 90 {}
    assert_eq!(client.until("TickEventForBot")["botState"]["gunTurnRate"].as_f64().unwrap().round(), 7.0);
    assert_eq!(client.until("GameEndedEventForBot")["numberOfRounds"], 2);
    let warnings = server.finish().1;
    assert!(warnings.contains("skips a turn") && warnings.contains("missed 100 turns in a row"), "{warnings}");
}

#[test]
fn rubbish_is_named_and_a_flood_or_a_huge_message_ends_the_connection_but_not_the_battle() {
    let intent = |field: &str, value: Value| json!({ "type": "BotIntent", field: value }).to_string();
    for (message, times, phrase) in [
        ("{ nonsense".into(), 1, "a message that cannot be read"),
        (intent("firepower", "lots".into()), 1, "expected f64"),
        (intent("debugGraphics", "<svg><g>".into()), 1, "graphics are not SVG"),
        (intent("debugGraphics", "<g>".repeat(100_000).into()), 1, "nested over 100 deep"),
        (intent("teamMessages", json!([{ "message": "{", "messageType": "x" }])), 1, "one is not JSON"),
        (intent("stdOut", "x".repeat(64 << 20).into()), 1, "over 64 MiB"),
        (intent("debugGraphics", " ".repeat(5 << 20).into()), 1, "graphics are over 4 MiB"),
        (json!({ "type": "BotReady" }).to_string(), 500, "more than 100 messages"),
    ] {
        let server = Server::start("rammer --rounds 1 --breakpoints");
        let mut client = server.join();
        client.until("TickEventForBot");
        (0..times).for_each(|_| client.say(&message));
        client.0.close(None).ok();
        while client.0.read().is_ok() {}
        let (results, warnings) = server.finish();
        assert!(results["bots"][0]["firsts"] == 1 && warnings.contains(phrase), "{phrase}: {warnings}");
    }
}

#[test]
fn a_web_page_or_a_wrong_secret_is_refused_and_the_battle_goes_on_without_them() {
    let server = Server::start("rammer --rounds 1 --secret sesame --boot-time 3");
    let mut request = server.url.as_str().into_client_request().unwrap();
    request.headers_mut().insert("Origin", "http://localhost".parse().unwrap());
    assert!(matches!(tungstenite::connect(request), Err(tungstenite::Error::Http(answer)) if answer.status() == 403));
    let answer = server.knock(Some("barley")).0.read().unwrap();
    assert!(matches!(answer, Message::Close(Some(frame)) if u16::from(frame.code) == 1008));
    let warnings = server.finish().1;
    assert!(warnings.contains("did not connect within 3 s") && warnings.contains("the secret"), "{warnings}");
}

#[test]
fn folders_and_options_that_cannot_work_are_refused_with_the_cause() {
    let home = TempDir::new().unwrap();
    for (name, text) in [
        ("Empty/notes.txt", ""),
        ("Torn/Torn.json", "{\n\"name\": 5}"),
        ("Lost/Lost.json", r#"{"teamMembers": ["Gone"]}"#),
    ] {
        fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        fs::write(home.path().join(name), text).unwrap();
    }
    for (arguments, phrase) in [
        (
            "Empty duck".into(),
            if cfg!(windows) { "needs Empty.bat, Empty.cmd, Empty.py" } else { "Empty.sh, Empty.py" },
        ),
        ("Torn duck".into(), "expected string at line 2"),
        ("Lost/Lost.json duck".into(), "its member"),
        (format!("{BOTS}/Pair duck --rules classic --trust {BOTS}"), "`Pair` is written for Tank Royale"),
        ("duck --listen 0.0.0.0:7654".into(), "needs a --secret"),
        ("--listen duck".into(), "name the bots before --listen"),
    ] {
        let (code, out, err) = run(wavetank(&format!("battle {arguments}")).current_dir(&home));
        assert!(code == 2 && out.is_empty() && err.contains(phrase), "{arguments}: exit {code}, {err}");
    }
}

fn python(arguments: &str) -> Command {
    let mut command = wavetank(&format!("battle {arguments} --seed 1 --json --console"));
    command.current_dir(BOTS).env("WAVETANK_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args((!cfg!(target_os = "linux")).then_some(["--trust", "."]).into_iter().flatten());
    command
}

fn played(command: &mut Command) -> (Value, String) {
    let (code, out, err) = run(command);
    assert_eq!(code, 0, "{err}");
    (serde_json::from_str(&out).expect("it is JSON"), err)
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_fights_a_duel_that_repeats() {
    let duel = || played(&mut python("Recorder spinner --rounds 3"));
    let (results, console) = duel();
    assert!(results["bots"][0]["hits"].as_u64().unwrap() > 0 && !console.contains("warning"), "{console}");
    assert_eq!(duel().0["hash"], results["hash"]);
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_hears_every_kind_of_event() {
    // It wins against the first, others die among the second, and bullets meet among the third.
    let console = ["duck", "duck duck duck head-on", "head-on head-on head-on head-on"]
        .map(|others| played(&mut python(&format!("Recorder {others} --field 400x400 --rounds 12"))).1)
        .concat();
    let source = fs::read_to_string(Path::new(BOTS).join("Recorder/Recorder.py")).unwrap();
    for kind in source.split(r#"""""#).nth(3).unwrap().split_whitespace() {
        assert!(console.contains(&format!("Recorder: heard {kind}\n")), "no {kind} in {console}");
    }
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_team_passes_messages_and_has_droids() {
    let console = played(&mut python("Pair true-surfer --rounds 1")).1;
    let lines: Vec<_> = console
        .lines()
        .filter_map(|line| Some(line.split_once(" Pair #")?.1))
        .filter(|line| line.contains("call"))
        .collect();
    assert_eq!(lines, [2, 3].map(|id| format!("1: call from 1 heard with 120 energy via {id}")), "{console}");
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_that_goes_wrong_is_named_and_the_battle_goes_on() {
    for (fault, options, phrases) in [
        ("time.sleep(0.5)", "--turn-time 0.03", &["skips a turn", "heard skipped_turn"][..]),
        (
            "os.write(2, b'stuck fast'); time.sleep(1000)",
            "--turn-time 0.03",
            &["missed 100 turns in a row", "\n  stuck fast"],
        ),
        ("time.sleep(1000)", "", &["a turn took over 10 s, so its tank idles for the round"]),
        ("os.write(2, b'out of luck'); os._exit(3)", "", &["it has disconnected", "out of luck"]),
        ("raise ValueError('out of ideas')", "", &["its code threw an error: ValueError: out of ideas"]),
        ("self.graphics.draw_text(chr(1), 1, 1)", "", &["graphics are not SVG"]),
    ] {
        let methods = format!(
            "def run(self):
    while self.running:
        if (self.round_number, self.turn_number) == (1, 5): {fault}
        self.go()
def on_skipped_turn(self, _): print('heard skipped_turn')"
        );
        let home = Home::new().with_python("import os, time", &methods);
        let (results, console) = home.battle(&format!("Mine rammer --rounds 2 {options}"));
        assert!(
            results["bots"][1]["firsts"] == 2 && phrases.iter().all(|phrase| console.contains(phrase)),
            "{fault}: {console}"
        );
    }
    let home = TempDir::new().unwrap();
    for (name, text, phrase) in [
        ("Absent", "import time; time.sleep(1000)", "did not connect within 2 s"),
        ("Broken", "import no_such", "No module named"),
    ] {
        fs::create_dir(home.path().join(name)).unwrap();
        fs::write(home.path().join(name).join(format!("{name}.py")), text).unwrap();
        let console = played(python(&format!("{name} rammer --rounds 2 --boot-time 2")).current_dir(&home)).1;
        assert!(console.contains(phrase), "{console}");
    }
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn check_says_that_a_bot_never_gave_an_order_and_what_its_client_said() {
    let home = Home::new().with_python("", "async def run(self):\n    await self.forward(100)");
    let (code, out, _) = home.run("check Mine --against rammer");
    assert!(code == 1 && out.contains("never gave an order") && out.contains("never awaited"), "{out}");
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_that_turns_to_an_axis_is_exactly_on_it() {
    let methods = "def run(self):
    self.turn_right(self.direction % 90)
    for _ in range(8):
        self.turn_left(90)
        print(self.direction % 90)";
    assert_eq!(Home::new().with_python("", methods).said("Mine duck --rounds 1"), ["0.0"; 8]);
}

#[test]
#[ignore = "needs Python with robocode-tank-royale"]
fn a_python_bot_s_printed_waves_are_audited_and_kept_out_of_its_console() {
    let methods = "last = wave = None
def run(self):
    while self.running:
        self.radar_turn_rate = self.radar_bearing_to(self.last.x, self.last.y) if self.last else 45
        self.set_rescan()
        if self.wave: print('wavetank.waves', *self.wave)
        self.go()
def on_scanned_bot(self, e):
    if self.last and e.energy < self.last.energy:
        self.wave = e.x, e.y, e.turn_number - 1, self.last.energy - e.energy, self.direction_to(e.x, e.y) + 180, 1
    self.last = e";
    let (results, console) =
        Home::new().with_python("", methods).battle("Mine head-on --set 2.movement=Still --rounds 1 --audit");
    let waves = &results["bots"][0]["waves"];
    assert!(
        waves["matched"].as_u64() > Some(3) && waves["phantom"] == 0 && !console.contains("wavetank.waves"),
        "{waves}"
    );
}
