//! Checking the engine against rounds recorded from Robocode and from Tank Royale.

mod compare;
mod format;
mod royale;
mod snapshot;

use serde_json::Value;

use self::compare::first_difference;
pub use self::format::RobocodeTrace;
pub use self::royale::verify_recording;
use crate::engine::RobocodeEngine;

/// The first difference between the engine and a trace.
#[derive(Debug, thiserror::Error)]
#[error("turn {turn}, {field}: the recording has {recorded}, wavetank has {computed}")]
pub struct TraceMismatch {
    turn: u32,
    field: String,
    recorded: String,
    computed: String,
}

impl TraceMismatch {
    fn check(turn: u32, field: &str, recorded: &Value, computed: &Value) -> Result<(), Self> {
        let difference = first_difference(field, recorded, computed);
        difference.map_or(Ok(()), |(field, recorded, computed)| Err(Self { turn, field, recorded, computed }))
    }
}

/// Plays a trace's orders with the move order unshuffled, and compares everything that the trace recorded.
pub fn verify(trace: &RobocodeTrace) -> Result<(), TraceMismatch> {
    let mut engine = RobocodeEngine::new(trace.physics, None);
    engine.start_round(trace.tanks.iter().copied());
    let compare = |turn, field, recorded, computed| TraceMismatch::check(turn, field, recorded, &computed);

    for (index, recorded) in trace.turns.iter().enumerate() {
        for (tank, orders) in recorded.orders.iter().enumerate() {
            engine.order(tank, orders.into());
        }
        engine.play_turn();
        let (turn, frame) = (engine.turn(), engine.frame(1));
        compare(turn, "tanks", &recorded.tanks, snapshot::tanks(&frame))?;
        compare(turn, "bullets", &recorded.bullets, snapshot::bullets(&frame))?;
        compare(turn, "events", &recorded.events, snapshot::events(&frame, &engine))?;

        let last = index + 1 == trace.turns.len();
        if last != frame.verdict.is_some() {
            let state = |over| if over { "the round decided" } else { "the round going on" }.into();
            return Err(TraceMismatch { turn, field: "verdict".into(), recorded: state(last), computed: state(!last) });
        }
        if last {
            compare(turn, "scores", &trace.scores, snapshot::scores(&frame))?;
        }
    }
    Ok(())
}

/// The traces that the tests read.
#[cfg(test)]
pub fn recorded() -> Vec<RobocodeTrace> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces")).unwrap();
    folder.map(|entry| RobocodeTrace::read(&entry.unwrap().path()).unwrap()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_engine_matches_every_recorded_trace() {
        let traces = recorded();
        assert_eq!(traces.len(), 20);
        traces.iter().for_each(|trace| verify(trace).unwrap());
    }

    #[test]
    fn a_difference_anywhere_is_named_with_its_turn() {
        let nudge = |value: &mut Value| *value = json!(value.as_f64().unwrap() + 2e-6);
        let blame = |spoil: &dyn Fn(&mut RobocodeTrace)| {
            let mut trace =
                RobocodeTrace::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces/teams-19.jsonl.gz").as_ref())
                    .unwrap();
            spoil(&mut trace);
            let mismatch = verify(&trace).unwrap_err();
            format!("{} {}", mismatch.turn, mismatch.field)
        };
        assert_eq!(blame(&|trace| nudge(&mut trace.turns[58].tanks[2]["radar"])), "59 tanks[2].radar");
        assert_eq!(blame(&|trace| nudge(&mut trace.turns[58].bullets[3]["x"])), "59 bullets[3].x");
        assert_eq!(
            blame(&|trace| nudge(&mut trace.turns[58].events[0][0]["distance"])),
            "59 events[0].scanned.distance"
        );
        assert_eq!(blame(&|trace| trace.turns[58].events[0] = json!([])), "59 events[0]");
        assert_eq!(blame(&|trace| nudge(&mut trace.scores[1]["ram_bonus"])), "866 scores[1].ram_bonus");
        assert_eq!(blame(&|trace| trace.turns.truncate(100)), "100 verdict");
    }
}
