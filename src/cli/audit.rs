//! What `battle --audit` adds to a battle's results, and the `--xray` option. The JSON's names must not change.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::Serialize;

use super::figure_table;
use crate::audit::{AuditSummary, WaveBeliefDeviation, WaveCounts};
use crate::battle::BattleSetup;
use crate::bot::TankId;
use crate::bot::memory::{MemoryRequest, WaveKind, WaveReading};
use crate::files::InputError;
use crate::frame::LineUp;

/// The audit of one bot or team.
#[derive(Serialize)]
pub struct BotAudit {
    #[serde(skip_serializing_if = "Option::is_none")]
    waves: Option<WaveCounts>,
    /// The means over the matched waves.
    #[serde(skip_serializing_if = "Option::is_none")]
    wave_errors: Option<WaveBeliefDeviation>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    phantom_causes: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    xray: BTreeMap<&'static str, String>,
    scan_age: f64,
}

impl BotAudit {
    pub fn of(side: usize, summary: &AuditSummary, line_up: &LineUp) -> Self {
        let (waves, (totals, readings)) = (summary.waves(line_up.tanks_of(side)), &summary.sides[side]);
        Self {
            waves,
            wave_errors: waves.map(|_| totals.mean_error()),
            phantom_causes: totals.phantom_causes.iter().map(|(cause, count)| (cause.to_string(), *count)).collect(),
            xray: readings.iter().map(|(kind, reading)| (kind.word(), reading.clone())).collect(),
            scan_age: summary.audit.scan_age(line_up.tanks_of(side)),
        }
    }
}

/// Writes a table of some bots' audits, and under it what needs words.
pub fn write(formatter: &mut fmt::Formatter, audits: &[(&str, &BotAudit)]) -> fmt::Result {
    let header = ["bot", "waves matched", "missed", "phantom", "origin error", "time error", "power error", "scan age"];
    let rows = audits.iter().map(|(name, audit)| {
        let counts = audit.waves.map(|it| [it.matched, it.missed, it.phantom].map(|count| count.to_string()));
        let errors = audit.wave_errors.map(|it| [it.origin, it.turns, it.power].map(|error| format!("{error:.2}")));
        let figures = [counts, errors].into_iter().flat_map(|cells| cells.unwrap_or(["-"; 3].map(String::from)));
        [name.to_string()].into_iter().chain(figures).chain([format!("{:.2}", audit.scan_age)]).collect()
    });
    writeln!(formatter, "{}\n", figure_table(std::iter::once(header.map(String::from).into()).chain(rows)))?;
    for (name, audit) in audits.iter().filter(|(_, audit)| !audit.xray.is_empty() || !audit.phantom_causes.is_empty()) {
        writeln!(formatter, " {name}")?;
        audit.xray.iter().rev().try_for_each(|(kind, reading)| writeln!(formatter, "   {kind} {reading}"))?;
        if !audit.phantom_causes.is_empty() {
            let mut causes = audit.phantom_causes.iter().map(|(cause, count)| format!("{cause} {count}"));
            writeln!(formatter, "   phantoms: {}", causes.join(", "))?;
        }
        writeln!(formatter)?;
    }
    Ok(())
}

/// One `--xray "BOT surfs|aims READING"`.
#[derive(Clone)]
pub struct XRayCorrection {
    bot: String,
    kind: WaveKind,
    reading: WaveReading,
}

impl FromStr for XRayCorrection {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |kind: WaveKind| Some((kind, text.split_once(&format!(" {} ", kind.word()))?));
        let parts = WaveKind::ALL.into_iter().find_map(split);
        let (kind, (bot, reading)) =
            parts.ok_or("expected a bot, `surfs` or `aims`, and a reading as --audit prints it")?;
        Ok(Self { bot: bot.trim().into(), kind, reading: reading.parse()? })
    }
}

impl XRayCorrection {
    /// What each tank that any of the corrections is for must be told.
    pub fn requests(all: &[Self], setup: &BattleSetup) -> Result<BTreeMap<TankId, MemoryRequest>, InputError> {
        let mut requests = BTreeMap::<_, MemoryRequest>::new();
        for Self { bot, kind, reading } in all {
            let side = setup.entry_index(bot)?;
            let tanks = setup.tanks().positions(|(role, it)| role.side == side && it.recipe.facts().has_open_memory);
            let tanks = Some(tanks.collect_vec()).filter(|tanks| !tanks.is_empty());
            for tank in tanks.ok_or(format!("--xray: `{bot}` is not a Java robot"))? {
                requests.entry(tank).or_default().corrections.insert(*kind, reading.clone());
            }
        }
        Ok(requests)
    }
}
