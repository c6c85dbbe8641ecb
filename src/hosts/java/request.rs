//! The messages to a robot's JVM. `host/Link.java` is the other end; both ship in one binary, so there are no
//! versions. Everything is big-endian, and text, bytes and lists follow their length.

use std::path::Path;

use super::JavaRobotRecipe;
use super::tags::*;
use crate::bot::memory::{MemoryRequest, WaveKind};
use crate::bot::{
    BattleInfo, BulletInfo, Event, InputEvent, InputEventKind, OwnBattleResult, Senses, TankId, TankRoundOutcome,
    TeamMessage,
};
use crate::geometry::Angle;

/// A message to a robot's JVM, while it is being written.
pub struct JvmRequest(Vec<u8>);

/// What a robot is told about a turn, besides its `Senses`.
pub struct JavaTurnInfo<'a> {
    /// The round's number, from 0.
    pub round: u32,
    pub total_turns: u32,
    pub outcome: Option<TankRoundOutcome>,
    pub decided: bool,
    /// The robot is still busy with an earlier turn, so it gives no answer to this one.
    pub is_skipped: bool,
    pub others: usize,
    pub living_sentries: usize,
    pub sentries: &'a [TankId],
    pub input: &'a [InputEvent],
}

/// Gives a non-Java bot's name a package and a version, since robots split enemies' names at the dot and the space.
fn as_in_the_rumble(name: &str) -> String {
    let (stem, number) = name.split_at(name.rfind(" (").unwrap_or(name.len()));
    if stem.contains('.') { name.into() } else { format!("wavetank.{stem} 1.0{number}") }
}

impl JvmRequest {
    pub fn brief(robot: &JavaRobotRecipe, battle_info: &BattleInfo, seed: u64, data: &Path) -> Vec<u8> {
        let BattleInfo { me, physics, rounds, sides, names, run_options, debug_port, .. } = battle_info;
        let (mut request, size) = (Self(vec![BRIEF]), physics.field.size().as_uvec2());
        request.whole(robot.turn_time(battle_info).as_millis() as u32).flag(debug_port.is_some());
        request.flag(run_options.observed).flag(run_options.reads_waves);
        request.whole((seed >> 32) as u32).whole(seed as u32);
        request.text(&data.to_string_lossy()).flag(robot.code.makes_data_files);
        request.numbers([robot.quota as f64]).flag(robot.in_team);
        request.whole(size.x).whole(size.y).numbers([physics.gun_cooling]).whole(physics.sentry_border);
        request.whole(*rounds).count(*me).count(names.len());
        for (number, (name, side)) in (0..).zip(names.iter().zip(sides)) {
            let is_ally = *side == sides[*me];
            let name = match (is_ally, physics.hide_names) {
                (true, _) => name.clone(),
                (false, true) => format!("#{number}"),
                (false, false) => as_in_the_rumble(name),
            };
            request.text(&name).flag(is_ally);
        }
        request.0
    }

    pub fn describe() -> Vec<u8> {
        vec![DESCRIBE]
    }

    pub fn reset() -> Vec<u8> {
        vec![RESET]
    }

    pub fn set(name: &str, value: f64) -> Vec<u8> {
        let mut request = Self(vec![SET]);
        request.text(name).numbers([value]);
        request.0
    }

    /// Has a number that was set by its path go back to what it was.
    pub fn unset(path: &str) -> Vec<u8> {
        Self::set(path, f64::NAN)
    }

    pub fn inspect(MemoryRequest { open, pins, corrections }: &MemoryRequest) -> Vec<u8> {
        let mut request = Self(vec![INSPECT]);
        let corrections = WaveKind::ALL.map(|kind| corrections.get(&kind).map(ToString::to_string).unwrap_or_default());
        request.texts(open.iter()).texts(pins.iter()).texts(corrections.iter());
        request.0
    }

    pub fn turn(Senses { turn, me, events }: &Senses, now: &JavaTurnInfo) -> Vec<u8> {
        let (mut request, body) = (Self(Vec::with_capacity(256)), me.chassis);
        let outcome = match now.outcome {
            None => ALIVE,
            Some(TankRoundOutcome::Died) => DEAD,
            Some(TankRoundOutcome::Won) => WON,
            Some(TankRoundOutcome::Stalled) => STALLED,
        };
        request.tag(if now.is_skipped { SKIPPED } else { TURN });
        request.whole(now.round).whole(*turn).whole(now.total_turns).tag(outcome).flag(now.decided);
        request.numbers([me.energy, body.position.x, body.position.y]);
        request.numbers([body.heading, me.gun_heading, me.radar_heading].map(Angle::radians)).numbers([body.velocity]);
        request.numbers([body.turn_remaining, me.radar_turn_remaining, me.gun_turn_remaining].map(Angle::radians));
        request.numbers([body.distance_remaining, me.gun_heat]).count(now.others).count(now.living_sentries);
        for event in *events {
            match event {
                Event::Scanned(scan) => {
                    let bearing = body.heading.turn_to(Angle::between(body.position, scan.position)).radians();
                    let distance = body.position.distance(scan.position);
                    request.tag(SCANNED).count(scan.tank).numbers([scan.energy, bearing, distance]);
                    request.numbers([scan.heading.radians(), scan.velocity]).flag(now.sentries.contains(&scan.tank))
                }
                Event::Fired(shot) => request.tag(FIRED).shot(shot),
                Event::BulletHit { bullet, victim, energy } => {
                    request.tag(BULLET_HIT).count(*victim).numbers([*energy]).shot(bullet)
                }
                Event::BulletMissed(bullet) => request.tag(BULLET_MISSED).shot(bullet),
                Event::BulletHitBullet { bullet, other } => request.tag(BULLETS_MET).shot(bullet).shot(other),
                Event::HitByBullet { bullet, bearing, .. } => {
                    request.tag(STRUCK).numbers([bearing.radians()]).shot(bullet)
                }
                Event::HitWall { bearing } => request.tag(HIT_WALL).numbers([bearing.radians()]),
                Event::HitTank { other, bearing, energy, my_fault, .. } => {
                    request.tag(HIT_TANK).count(*other).numbers([bearing.radians(), *energy]).flag(*my_fault)
                }
                Event::TankDied(tank) => request.tag(DIED).count(*tank),
                Event::Heard { from, message: TeamMessage::Serialized { to, bytes } } => {
                    request.tag(MESSAGE).count(*from).text(to).bytes(bytes)
                }
                Event::Heard { .. } | Event::Turned { .. } | Event::ScoredMost => continue,
            };
        }
        now.input.iter().for_each(|event| request.input(event));
        request.tag(END);
        request.0
    }

    pub fn end_battle(
        name: &str,
        OwnBattleResult { rank, points, places: [firsts, seconds, thirds] }: OwnBattleResult,
    ) -> Vec<u8> {
        let mut request = Self(vec![END_BATTLE]);
        request.text(name).whole(rank).numbers(points).whole(firsts).whole(seconds).whole(thirds);
        request.0
    }

    /// An event in the terms of `java.awt.event`: its id, its modifiers, its place, and its key, button or notches.
    fn input(&mut self, InputEvent { kind, pointer, modifiers, buttons }: &InputEvent) {
        const CHAR_UNDEFINED: u32 = 0xffff;
        let (id, code, char) = match *kind {
            InputEventKind::KeyTyped(char) => (400, 0, Some(char)),
            InputEventKind::KeyPressed(code, char) => (401, code, char),
            InputEventKind::KeyReleased(code, char) => (402, code, char),
            InputEventKind::MouseClicked(button) => (500, button.into(), None),
            InputEventKind::MousePressed(button) => (501, button.into(), None),
            InputEventKind::MouseReleased(button) => (502, button.into(), None),
            InputEventKind::MouseMoved => (503, 0, None),
            InputEventKind::MouseEntered => (504, 0, None),
            InputEventKind::MouseExited => (505, 0, None),
            InputEventKind::MouseDragged => (506, 0, None),
            InputEventKind::WheelMoved(notches) => (507, notches.cast_unsigned(), None),
        };
        // The bits of SHIFT_DOWN_MASK, CTRL_DOWN_MASK, ALT_DOWN_MASK and BUTTON1_DOWN_MASK to BUTTON3_DOWN_MASK.
        let held = modifiers.iter().chain(buttons).zip([6, 7, 9, 10, 11, 12]);
        self.tag(INPUT).whole(id).whole(held.map(|(is_down, bit)| u32::from(*is_down) << bit).sum());
        self.numbers(pointer.to_array()).whole(code).whole(char.map_or(CHAR_UNDEFINED, u32::from));
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    fn flag(&mut self, flag: bool) -> &mut Self {
        self.tag(flag.into())
    }

    fn whole(&mut self, whole: u32) -> &mut Self {
        self.0.extend(whole.to_be_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.whole(count as u32)
    }

    fn numbers<const N: usize>(&mut self, numbers: [f64; N]) -> &mut Self {
        self.0.extend(numbers.map(f64::to_be_bytes).as_flattened());
        self
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    fn texts<'a>(&mut self, texts: impl ExactSizeIterator<Item = &'a String>) -> &mut Self {
        self.count(texts.len());
        texts.fold(self, |request, text| request.text(text))
    }

    fn shot(&mut self, BulletInfo { id, owner, position, heading, power, .. }: &BulletInfo) -> &mut Self {
        self.whole(*id).count(*owner).numbers([position.x, position.y, heading.radians(), *power])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enemy_s_name_has_a_package_and_our_own_a_version() {
        assert_eq!(
            ["walls", "walls (2)", "sample.Walls (2)"].map(as_in_the_rumble),
            ["wavetank.walls 1.0", "wavetank.walls 1.0 (2)", "sample.Walls (2)"]
        );
    }
}
