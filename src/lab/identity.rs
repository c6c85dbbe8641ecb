//! The hashes that identify stored results. The text that is hashed is part of the results format, and cannot change.

use xxhash_rust::xxh3::xxh3_64;

use super::{StudyKind, StudySettings};
use crate::battle::{BattleEntry, EnteredBot};
use crate::engine::RequestedStartPose;
use crate::rules::Physics;
use crate::rules::jrobots::JrobotsSettings;

/// A battle's seed is below this, so that it is short enough to type.
const SEEDS: u64 = 1_000_000_000;

/// A hash that changes with a bot's code, its parameters' values and wavetank's version.
pub fn version_of(entry: &BattleEntry) -> String {
    fingerprint(&entry.members.iter().map(|member| describe(member, env!("CARGO_PKG_VERSION"))).collect::<String>())
}

fn describe(
    EnteredBot { recipe, droid, start: RequestedStartPose { x, y, heading }, .. }: &EnteredBot,
    release: &str,
) -> String {
    let values: Vec<_> = recipe.parameters().into_iter().map(|one| (one.path, one.value)).collect();
    format!("{release} {} {values:?} {droid} Wish {{ x: {x:?}, y: {y:?}, heading: {heading:?} }}", recipe.digest())
}

/// The id of a battle in a results file. `bots` has each bot's name and version.
pub fn battle_id(
    study: StudyKind,
    StudySettings { physics, rounds, seed }: StudySettings,
    bots: &[(&str, &str)],
) -> String {
    let Physics { rules, field, gun_cooling, inactivity_time, sentry_border, hide_names, jrobots } = physics;
    let ((width, height), JrobotsSettings { mode, calls, start_distance }) = (<(u32, u32)>::from(field), jrobots);
    fingerprint(&format!(
        "{study:?} Physics {{ rules: {rules:?}, field: Field {{ width: {width}, height: {height} }}, \
         gun_cooling: {gun_cooling:?}, inactivity_time: {inactivity_time}, sentry_border: {sentry_border}, \
         hide_names: {hide_names}, contest: Contest {{ mode: {mode:?}, calls: {calls}, \
         start_distance: {start_distance:?} }} }} {rounds} {seed} {bots:?}"
    ))
}

/// The seed for the battle numbered `meeting` between some bots. Adding other bots to the study does not change it.
pub fn seed_for(seed: u64, study: StudyKind, meeting: usize, names: &[&str]) -> u64 {
    xxh3_64(format!("{seed} {study:?} {meeting} {}", names.join("\n")).as_bytes()) % SEEDS
}

fn fingerprint(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::setup;

    #[test]
    fn a_stored_battle_keeps_its_seed_its_bots_versions_and_its_id() {
        let entries = setup(&["duck", "rammer"], 1, 1).entries;
        let [duck, rammer] = [0, 1].map(|side| fingerprint(&describe(&entries[side].members[0], "0.2.0")));
        let settings = StudySettings {
            physics: Physics::USUAL,
            rounds: 1,
            seed: seed_for(1, StudyKind::League, 0, &["duck", "rammer"]),
        };
        let id = battle_id(StudyKind::League, settings, &[("duck", &duck), ("rammer", &rammer)]);
        assert_eq!((settings.seed, &*duck, &*id), (921_103_746, "933d7c99cf5136cf", "5ee20a33b1488168"));
    }
}
