//! Prints the tables of `docs/tank-royale.md`.
//!
//! `cargo bench --no-default-features --bench royale`
//!
//! It needs Python with `robocode-tank-royale`.

mod common;

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};
use statrs::statistics::Statistics;
use tungstenite::Message;

use self::common::{json, number, row, table, wavetank};

/// The milliseconds of a whole turn for a client that answers at once, which is all wavetank's but for the socket.
fn instant_client() -> Result<f64, Box<dyn Error>> {
    let mut command = wavetank("battle spinner --rounds 100 --seed 1 --listen 0 --breakpoints");
    let mut server = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(server.stderr.take().ok_or("it is piped")?).lines();
    let mut socket = tungstenite::connect(lines.next().ok_or("it listens")??.replace("listening at ", ""))?.0;
    let session = serde_json::from_str::<Value>(socket.read()?.to_text()?)?["sessionId"].take();
    socket.send(json!({ "type": "BotHandshake", "sessionId": session, "name": "instant" }).to_string().into())?;
    socket.read()?;
    socket.send(json!({ "type": "BotReady" }).to_string().into())?;

    let intent = json!({ "type": "BotIntent", "targetSpeed": 5, "turnRate": 3, "gunTurnRate": 9, "firepower": 1 });
    let (intent, start, mut ticks) = (intent.to_string(), Instant::now(), 0.0);
    while let Ok(Message::Text(text)) = socket.read() {
        if text.contains("TickEventForBot") && !text.contains("BotDeathEvent") {
            socket.send(Message::text(&intent))?;
            ticks += 1.0;
        }
    }
    server.wait()?;
    Ok(1e3 * start.elapsed().as_secs_f64() / ticks)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (ours, start) = (instant_client()?, Instant::now());
    let turns = number(&json(&mut wavetank("battle ../tests/royale/Recorder spinner --seed 1 --json")), "/turns");
    let python = 1e3 * start.elapsed().as_secs_f64() / turns;
    let rows = [("A client that answers at once", ours), ("The Python client", python)];
    let rows = rows.map(|(name, time)| row(name, [format!("{time:.3}"), format!("{:.2}", time / python)]));
    table("The time of a turn", &["With", "Milliseconds", "Ratio"], rows)?;

    let rows = ["head-on", "linear", "guessfactor"].map(|enemy| {
        let battle = |seed| {
            json(&mut wavetank(&format!("battle true-surfer {enemy} --rules royale --audit --json --seed {seed}")))
        };
        let battles: Vec<_> = (1..=10).map(battle).collect();
        let mean = |pointer| battles.iter().map(|battle| number(battle, pointer)).mean();
        let [matched, missed, phantom] =
            ["/bots/0/waves/matched", "/bots/0/waves/missed", "/bots/0/waves/phantom"].map(mean);
        let figures = [mean("/bots/1/hit_rate"), matched / (matched + missed), phantom / matched];
        row(&format!("`{enemy}`"), figures.map(|fraction| format!("{:.2}", 100.0 * fraction)))
    });
    Ok(table("`true-surfer` under these rules, in %", &["Against", "Its hit rate", "Waves found", "Phantom"], rows)?)
}
