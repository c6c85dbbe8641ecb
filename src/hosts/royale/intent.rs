//! The messages that a bot sends once it has joined, and how an intent changes its orders.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::{RoyaleError, because};
use super::graphics;
use crate::bot::{Orders, TeamMessage};
use crate::geometry::Angle;
use crate::hosts::reports::MAX_LINE_CHARS;
use crate::rules::royale::RoyaleTargetRates;

/// The official client's limits for a turn's team messages: their number, and their bytes each and in all.
const MAX_MESSAGES: usize = 64;
const MAX_MESSAGE_BYTES: usize = 48 << 10;
const MAX_BYTES: usize = 256 << 10;

/// A message from a Tank Royale bot that has joined.
#[derive(Deserialize)]
#[serde(tag = "type", expecting = "an object with a `type`")]
pub enum RoyaleBotMessage {
    BotReady,
    BotIntent(Box<RoyaleBotIntent>),
}

impl RoyaleBotMessage {
    pub fn read(text: &str) -> Result<Self, RoyaleError> {
        serde_json::from_str(text).map_err(because(RoyaleError::BadMessage))
    }
}

/// A Tank Royale bot's orders for one turn, as its client sends them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RoyaleBotIntent {
    target_speed: Option<f64>,
    turn_rate: Option<f64>,
    gun_turn_rate: Option<f64>,
    radar_turn_rate: Option<f64>,
    firepower: Option<f64>,
    adjust_gun_for_body_turn: Option<bool>,
    adjust_radar_for_body_turn: Option<bool>,
    adjust_radar_for_gun_turn: Option<bool>,
    rescan: Option<bool>,
    fire_assist: Option<bool>,
    body_color: Option<String>,
    turret_color: Option<String>,
    radar_color: Option<String>,
    bullet_color: Option<String>,
    scan_color: Option<String>,
    tracks_color: Option<String>,
    gun_color: Option<String>,
    pub std_out: Option<String>,
    pub std_err: Option<String>,
    team_messages: Option<Vec<SentMessage>>,
    pub debug_graphics: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SentMessage {
    message: String,
    message_type: String,
    receiver_id: Option<usize>,
}

/// The orders of a bot that has asked for nothing.
pub fn idle() -> Orders {
    let off = Some(false);
    let adjusted =
        Orders { adjust_gun_for_body: off, adjust_radar_for_body: off, adjust_radar_for_gun: off, ..Orders::default() };
    Orders { rates: Some(RoyaleTargetRates::default()), assist: Some(true), ..adjusted }
}

/// The names of a tank's colours. The first five are those of a `TankColours`, in its order.
pub const COLOURS: [&str; 7] =
    ["bodyColor", "turretColor", "radarColor", "bulletColor", "scanColor", "tracksColor", "gunColor"];

/// A tank's colours, in the order of `COLOURS`.
pub type ReportedColours = [Option<[u8; 3]>; 7];

impl RoyaleBotIntent {
    /// Copies the fields that the intent has into `orders`. An error says why its team messages were dropped.
    pub fn amend(&mut self, orders: &mut Orders) -> Result<(), RoyaleError> {
        let (old, turn) =
            (orders.rates.unwrap_or_default(), |rate: Option<f64>| rate.map(|rate| -Angle::from_degrees(rate)));
        orders.rates = Some(RoyaleTargetRates {
            speed: self.target_speed.unwrap_or(old.speed),
            body: turn(self.turn_rate).unwrap_or(old.body),
            gun: turn(self.gun_turn_rate).unwrap_or(old.gun),
            radar: turn(self.radar_turn_rate).unwrap_or(old.radar),
        });
        orders.fire = self.firepower.or(orders.fire);
        orders.scan = self.rescan.unwrap_or(orders.scan);
        orders.assist = self.fire_assist.or(orders.assist);
        orders.adjust_gun_for_body = self.adjust_gun_for_body_turn.or(orders.adjust_gun_for_body);
        orders.adjust_radar_for_body = self.adjust_radar_for_body_turn.or(orders.adjust_radar_for_body);
        orders.adjust_radar_for_gun = self.adjust_radar_for_gun_turn.or(orders.adjust_radar_for_gun);

        let Some(messages) = self.team_messages.take() else { return Ok(()) };
        let sizes = || messages.iter().map(|one| one.message.len() + one.message_type.len());
        if messages.len() > MAX_MESSAGES
            || sizes().any(|size| size > MAX_MESSAGE_BYTES + MAX_LINE_CHARS)
            || sizes().sum::<usize>() > MAX_BYTES
        {
            let (each, all) = (MAX_MESSAGE_BYTES >> 10, MAX_BYTES >> 10);
            return Err(RoyaleError::TooManyTeamMessages { count: MAX_MESSAGES, each, all });
        }
        // A teammate's client would stop for good on a message that is not JSON.
        if messages.iter().any(|one| serde_json::from_str::<IgnoredAny>(&one.message).is_err()) {
            return Err(RoyaleError::BadTeamMessage);
        }
        let message = |one: SentMessage| TeamMessage::Json {
            to: one.receiver_id.map(|id| id.wrapping_sub(1)),
            kind: one.message_type.into(),
            text: one.message.into(),
        };
        orders.messages = messages.into_iter().map(message).collect();
        Ok(())
    }

    pub fn colours(self) -> ReportedColours {
        let Self { body_color, turret_color, radar_color, bullet_color, scan_color, tracks_color, gun_color, .. } =
            self;
        [body_color, turret_color, radar_color, bullet_color, scan_color, tracks_color, gun_color]
            .map(|text| graphics::colour(&text?).map(|[red, green, blue, _]| [red, green, blue]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::damaged;

    const INTENT: &str = r##"{"type": "BotIntent", "targetSpeed": 8, "turnRate": -10.5, "firepower": 1.5,
        "bodyColor": "#123456", "stdOut": "a line",
        "teamMessages": [{"message": "[1, 2]", "messageType": "List", "receiverId": 0}]}"##;

    #[test]
    fn a_damaged_intent_is_refused_or_gives_finite_orders_and_only_json_to_teammates() {
        let mut accepted = 0;
        for bytes in damaged(INTENT.as_bytes(), 3000) {
            let Ok(RoyaleBotMessage::BotIntent(mut intent)) = RoyaleBotMessage::read(&String::from_utf8_lossy(&bytes))
            else {
                continue;
            };
            let mut orders = idle();
            accepted += u32::from(intent.amend(&mut orders).is_ok());
            intent.colours();
            let rates = orders.rates.unwrap();
            assert!([rates.speed, rates.body.radians()].into_iter().chain(orders.fire).all(f64::is_finite));
            for message in &orders.messages {
                let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
                assert!(matches!(message, TeamMessage::Json { text, .. } if is_json(text)));
            }
        }
        assert!((100..2900).contains(&accepted), "{accepted}");
    }
}
