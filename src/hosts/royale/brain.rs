//! The `Brain` for a Tank Royale bot. It never returns an error: if the bot is missing, its tank idles.

use std::time::{Duration, Instant};

use super::error::RoyaleError;
use super::intent::{self, ReportedColours, RoyaleBotIntent, RoyaleBotMessage};
use super::protocol::{self, RoyaleTickInfo};
use super::slot::{self, RoyaleSlot};
use super::{RoyaleBotRecipe, RoyaleBotTimeouts, graphics};
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind, PaintedShape, TankColours};
use crate::bot::{
    BattleInfo, BotDebugInfo, BotError, BotRecipe, BotWarning, Brain, BulletInfo, Detail, EditableBrain, Event, Orders,
    OwnBattleResult, ParameterValue, ProcessBrain, SavedDataMode, Senses, TankRoundOutcome, TurnTime, WarningSeverity,
};
use crate::files::InputFingerprints;
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{ConsoleBuffer, MAX_LINE_CHARS, RadarContacts, printable};
use crate::hosts::{USUAL_TURN_TIME, properties};
use crate::rules::bullet_speed;

/// Extra time for a round's first turn, in which a client starts its bot's thread. It applies only if turns can skip.
const WARM_UP: Duration = Duration::from_millis(500);
/// Extra time for the bot's very first turn. TypeScript's client says that it is ready before it has loaded its bot.
const FIRST_WARM_UP: Duration = Duration::from_secs(3);
/// A bot that has missed this many turns in a row is no longer sent any, until it answers or the round ends.
const MOST_SKIPS: u32 = 100;
/// A bot that draws more than this in a turn is asked for no more graphics.
const MAX_GRAPHICS_BYTES: usize = 4 << 20;

/// A Tank Royale bot in a battle. It passes each turn to the bot over a WebSocket.
pub struct RoyaleBrain {
    battle_info: BattleInfo,
    timeouts: RoyaleBotTimeouts,
    slot: RoyaleSlot,
    round: u32,
    turn: u32,
    /// When the bot was sent the current turn, if it was, and when its time for that turn runs out.
    asked: Option<Instant>,
    deadline: Instant,
    /// The turns that the bot has missed since it last answered.
    skips: u32,
    /// Whether the bot has hung, and so sits out the rest of this round.
    has_hung: bool,
    has_answered: bool,
    /// The first text that the bot wrote to standard error, if any. It is `None` once the bot drives, turns or fires.
    stderr_while_idle: Option<String>,
    wants_graphics: bool,
    /// The orders in force, which stand until the bot answers again.
    orders: Orders,
    living_enemies: usize,
    bullets: Vec<BulletInfo>,
    colours: ReportedColours,
    contacts: RadarContacts,
    paint: Vec<PaintedShape>,
    /// The `wavetank.waves` lines that the bot printed on this turn, or `None` if it has printed none in the battle.
    waves: Option<String>,
    position: Point,
    console: ConsoleBuffer,
    warnings: Vec<BotWarning>,
    /// The result of connecting the bot at the round's start, which is reported on the first turn.
    opening: Option<Result<(), RoyaleError>>,
}

impl RoyaleBrain {
    pub fn new(bot: &RoyaleBotRecipe, battle_info: BattleInfo) -> Self {
        let is_fresh = matches!(battle_info.run_options.data, SavedDataMode::Fresh);
        Self {
            slot: RoyaleSlot::open(bot, &battle_info),
            timeouts: if is_fresh { bot.timeouts.without_skips() } else { bot.timeouts },
            round: 0,
            turn: 0,
            asked: None,
            deadline: Instant::now(),
            skips: 0,
            has_hung: false,
            has_answered: false,
            stderr_while_idle: Some(String::new()),
            wants_graphics: battle_info.run_options.observed,
            orders: intent::idle(),
            living_enemies: 0,
            bullets: Vec::new(),
            colours: ReportedColours::default(),
            contacts: RadarContacts::default(),
            paint: Vec::new(),
            waves: None,
            position: Point::ZERO,
            console: ConsoleBuffer::default(),
            warnings: Vec::new(),
            opening: None,
            battle_info,
        }
    }

    fn warn(&mut self, problem: impl ToString, severity: WarningSeverity) {
        let text = problem.to_string();
        if self.warnings.iter().all(|warning| warning.text != text) {
            self.warnings.push(BotWarning { text, severity });
        }
    }

    /// How much it matters that the bot is not playing.
    fn absence(&self) -> WarningSeverity {
        if self.has_answered { WarningSeverity::Serious } else { WarningSeverity::Absent }
    }

    fn print(&mut self, text: &str) {
        for line in self.slot.tidied(text).lines() {
            match line.strip_prefix(properties::WAVES) {
                Some(wave) => self.waves.get_or_insert_default().extend([wave, "\n"]),
                None => self.console.say(ConsoleLineKind::Remark, printable(line, MAX_LINE_CHARS)),
            }
        }
    }

    fn is_given_up(&self) -> bool {
        self.has_hung || (self.skips >= MOST_SKIPS && self.turn > 1)
    }

    /// Updates our state from the senses. That includes the tank's bullets, since each tick must list them.
    fn note(&mut self, senses: &Senses) {
        (self.turn, self.position) = (senses.turn, senses.me.chassis.position);
        self.waves.iter_mut().for_each(String::clear);
        self.contacts.note(senses, &self.battle_info);
        for event in senses.events {
            match event {
                Event::Fired(shot) => self.bullets.push(*shot),
                Event::BulletHit { bullet, .. }
                | Event::BulletMissed(bullet)
                | Event::BulletHitBullet { bullet, .. } => {
                    self.bullets.retain(|own| own.id != bullet.id);
                }
                Event::TankDied(tank) => self.living_enemies -= usize::from(self.battle_info.is_enemy(*tank)),
                _ => {}
            }
        }
        self.bullets.iter_mut().for_each(|shot| shot.position += shot.heading.unit() * bullet_speed(shot.power));
    }

    /// Waits for an intent until the deadline, and applies any others that have come. Returns whether any came.
    fn listen(&mut self) -> bool {
        let mut answered = false;
        while let Some(link) = self.slot.link.as_ref().filter(|_| !answered) {
            let texts = match link.receive(self.deadline) {
                Ok(Some(first)) => [vec![first], link.take_waiting()].concat(),
                Ok(None) => break,
                Err(why) => {
                    let text = self.slot.give_up(why);
                    self.warn(text, self.absence());
                    self.orders = intent::idle();
                    break;
                }
            };
            for text in texts {
                match RoyaleBotMessage::read(&text) {
                    Ok(RoyaleBotMessage::BotIntent(intent)) => {
                        self.apply_intent(*intent, !std::mem::replace(&mut answered, true))
                    }
                    Ok(RoyaleBotMessage::BotReady) => {}
                    Err(why) => self.warn(why, WarningSeverity::Minor),
                }
            }
            if Instant::now() >= self.deadline {
                break;
            }
        }
        answered
    }

    /// A turn's first intent replaces all the orders, and any later one changes only the fields that it has.
    fn apply_intent(&mut self, mut intent: RoyaleBotIntent, is_first: bool) {
        if is_first {
            self.orders = intent::idle();
        }
        if let Err(why) = intent.amend(&mut self.orders) {
            self.warn(why, WarningSeverity::Minor);
        }
        self.has_answered = true;
        let is_active = self.orders.rates != intent::idle().rates || self.orders.fire > Some(0.0);
        self.stderr_while_idle.take_if(|_| is_active);
        if let Some((first, text)) =
            self.stderr_while_idle.as_mut().filter(|first| first.is_empty()).zip(intent.std_err.as_deref())
        {
            *first = text.into();
        }
        if let Some(error) = intent.std_err.as_deref().and_then(thrown) {
            self.warn(
                format!("its code threw an error: {}", printable(error, MAX_LINE_CHARS)),
                WarningSeverity::Serious,
            );
        }
        if self.battle_info.run_options.observed {
            // A client leaves out of its intents what was printed between rounds.
            match (self.turn == 1).then(|| self.slot.unreported_output()).flatten() {
                Some(text) => self.print(&text),
                None => [&intent.std_out, &intent.std_err].into_iter().flatten().for_each(|text| self.print(text)),
            }
            self.slot.forget_output();
        }
        if let Some(svg) = intent.debug_graphics.as_deref().filter(|_| self.wants_graphics) {
            self.draw(svg);
        }
        self.colours.iter_mut().zip(intent.colours()).for_each(|(own, new)| *own = new.or(*own));
    }

    fn draw(&mut self, svg: &str) {
        self.wants_graphics = svg.len() <= MAX_GRAPHICS_BYTES;
        let too_large = || Err(RoyaleError::GraphicsTooLarge(MAX_GRAPHICS_BYTES >> 20));
        self.paint.clear();
        match if self.wants_graphics { graphics::paint(svg) } else { too_large() } {
            Ok(paint) => self.paint = paint,
            Err(why) => self.warn(printable(&why.to_string(), MAX_LINE_CHARS), WarningSeverity::Minor),
        }
    }

    fn skip(&mut self) {
        self.skips = self.skips.saturating_add(1);
        let time = self.timeouts.turn.as_secs_f64() * 1e3;
        if !self.is_given_up() {
            self.slot.send(&protocol::skipped(self.turn));
        }
        if self.skips == 1 {
            self.warn(
                format!("it took over {time} ms, and so skips a turn; --turn-time allows more"),
                WarningSeverity::Serious,
            );
        } else if self.skips == MOST_SKIPS {
            self.orders = intent::idle();
            let why = format!("it has missed {MOST_SKIPS} turns in a row, so its tank idles until it answers");
            self.warn(why + &self.slot.quotation(), self.absence());
        }
    }

    /// Gives up on a bot that has hung. It idles for this round, and for the battle if it does not answer in the next.
    fn give_up_waiting(&mut self) {
        let why = RoyaleError::Hung(self.timeouts.turn.as_secs_f64());
        let text = match self.turn {
            1 => self.slot.give_up(why).to_string(),
            _ => format!("{why}, so its tank idles for the round{}", self.slot.quotation()),
        };
        (self.has_hung, self.orders) = (true, intent::idle());
        self.warn(text, self.absence());
    }

    /// Warns if the bot never gave an order. That may be deliberate, but seldom if it also wrote to standard error.
    fn note_idleness(&mut self) {
        let Some(warning) = self.stderr_while_idle.take().filter(|_| self.has_answered) else { return };
        let severity = if warning.trim().is_empty() { WarningSeverity::Minor } else { WarningSeverity::Serious };
        self.warn(format!("it never gave an order{}", slot::quoted(&self.slot.tidied(&warning))), severity);
    }
}

/// The error in a stack trace, if there is one. The clients print what a bot throws, and play on.
fn thrown(text: &str) -> Option<&str> {
    let python = text.split_once("Traceback (most recent call last):");
    let python = python.and_then(|(_, trace)| trace.lines().find(|line| line.starts_with(char::is_alphabetic)));
    let mut pairs = text.lines().zip(text.lines().skip(1));
    python.or_else(|| {
        Some(pairs.find(|(_, next)| next.starts_with(char::is_whitespace) && next.trim_start().starts_with("at "))?.0)
    })
}

impl Brain for RoyaleBrain {
    fn start_round(&mut self, round: u32) {
        (self.round, self.turn, self.orders, self.contacts) = (round, 0, intent::idle(), RadarContacts::default());
        self.living_enemies = (0..self.battle_info.sides.len()).filter(|&tank| self.battle_info.is_enemy(tank)).count();
        (self.has_hung, self.colours) = (false, ReportedColours::default());
        self.bullets.clear();
        self.paint.clear();
        self.warnings.clear();
        self.console.start_round();
        // A guest may have been restarted between rounds, so its old connection may be closed.
        let is_guest = self.slot.is_guest();
        let closed = self.slot.link.take_if(|link| is_guest && !link.is_open());
        match &self.slot.link {
            Some(link) => drop(link.take_waiting()),
            None => {
                let filled = self.slot.fill(&self.battle_info, self.timeouts);
                self.slot.link = self.slot.link.take().or(closed);
                // If the bot is still missing after round 1, the reason has been reported already.
                self.opening = (round == 1 || filled.is_ok()).then_some(filled);
                self.skips = 0;
                if is_guest && self.slot.link.as_ref().is_some_and(|link| link.handshake.is_being_debugged()) {
                    self.timeouts = RoyaleBotTimeouts { boot: self.timeouts.boot, ..RoyaleBotTimeouts::ENDLESS };
                }
            }
        }
        self.slot.send(&protocol::round_started(round));
    }

    fn think(&mut self, senses: &Senses) -> Result<Orders, BotError> {
        if senses.me.energy == 0.0 {
            (self.orders.rates, self.orders.fire) = (intent::idle().rates, None);
        }
        // A bullet gets the colour from before this intent, since guns fire before colours change.
        let [_, _, _, bullet_colour, ..] = self.colours;
        if !self.has_hung && self.listen() {
            self.skips = 0;
        } else if self.slot.link.is_some() && !self.has_hung {
            if self.timeouts.skips { self.skip() } else { self.give_up_waiting() }
        }
        self.warnings.extend(self.slot.refusals());
        // A disabled tank sends no team messages.
        let messages = Some(std::mem::take(&mut self.orders.messages)).filter(|_| senses.me.energy > 0.0);
        Ok(Orders { messages: messages.unwrap_or_default(), bullet_colour, ..self.orders.clone() })
    }

    /// Reads a survivor's answer to the last tick, so that it is not taken for its answer to the next round's first.
    fn end_round(&mut self, _: &Senses, outcome: TankRoundOutcome) -> Result<(), BotError> {
        if outcome != TankRoundOutcome::Died {
            self.deadline = self.deadline.min(Instant::now() + USUAL_TURN_TIME);
            self.listen();
        }
        if self.round == self.battle_info.rounds {
            self.note_idleness();
        }
        self.warnings.extend(self.slot.refusals());
        Ok(())
    }

    fn warnings(&self) -> &[BotWarning] {
        &self.warnings
    }

    fn explain(&self, _: Detail) -> BotDebugInfo {
        let [body, turret, radar, bullet, scan, _, gun] = self.colours;
        let colours = TankColours { body, gun: turret.or(gun), radar, bullet, scan, droid: self.is_droid() };
        let mut debug_info = BotDebugInfo {
            contacts: self.contacts.on(self.turn),
            log: self.console.lines.clone(),
            paint: self.paint.clone(),
            colours: Some(colours).filter(|colours| *colours != TankColours::default()),
            ..BotDebugInfo::default()
        };
        let waves = self.waves.clone().map(|lines| (properties::WAVES.into(), lines));
        // Its directions are in degrees, anticlockwise from east.
        let heading = |direction| Angle::from_degrees(90.0 - direction);
        properties::explain(waves.as_slice(), heading, self.position, self.turn, &mut debug_info);
        debug_info
    }

    fn as_editable(&mut self) -> Option<&mut dyn EditableBrain> {
        Some(self)
    }

    fn as_process(&mut self) -> Option<&mut dyn ProcessBrain> {
        Some(self)
    }
}

impl ProcessBrain for RoyaleBrain {
    fn send_senses(&mut self, senses: &Senses, outcome: Option<TankRoundOutcome>) {
        self.console.lines.clear();
        self.warnings.clear();
        let warm_up = if matches!(self.opening, Some(Ok(()))) { FIRST_WARM_UP } else { WARM_UP };
        match (self.opening.take(), &self.slot.link) {
            (Some(Err(why)), _) => self.warn(why, self.absence()),
            (Some(Ok(())), Some(link)) if self.slot.is_guest() => {
                self.print(&format!("({} has joined)", link.handshake.name))
            }
            _ => {}
        }
        self.note(senses);
        (self.asked, self.deadline) = (None, Instant::now());
        if self.slot.link.is_none() || self.is_given_up() {
            return;
        }
        let now = RoyaleTickInfo {
            me: self.battle_info.me,
            round: self.round,
            outcome,
            enemies: self.living_enemies,
            is_droid: self.is_droid(),
            wants_graphics: self.wants_graphics,
            bullets: &self.bullets,
            colours: self.colours,
        };
        self.asked = Some(Instant::now());
        self.slot.send(&protocol::tick(senses, &now));
        self.deadline +=
            self.timeouts.turn + if self.turn == 1 && self.timeouts.skips { warm_up } else { Duration::ZERO };
    }

    fn turn_time(&self) -> Option<TurnTime> {
        let (asked, heard) = (self.asked?, self.slot.link.as_ref()?.last_heard());
        Some(heard.checked_duration_since(asked).unwrap_or_else(|| asked.elapsed()).into())
    }

    fn send_standing(&mut self, turn: u32, side: OwnBattleResult) {
        self.slot.send(&protocol::round_ended(self.round, turn, side));
        if self.round == self.battle_info.rounds {
            self.slot.end_game(&protocol::game_ended(self.round, side));
        }
    }

    fn end_battle(&mut self, _: OwnBattleResult) -> Vec<ConsoleLine> {
        let (said_before, last_words) = (self.console.lines.len(), self.slot.close());
        self.print(&last_words);
        self.slot.refusals().into_iter().for_each(|refusal| self.console.say(ConsoleLineKind::Error, refusal.text));
        self.console.lines.split_off(said_before)
    }

    fn is_droid(&self) -> bool {
        self.slot.link.as_ref().is_some_and(|link| link.handshake.is_droid())
    }

    fn inputs(&self) -> Option<InputFingerprints> {
        self.slot.inputs()
    }
}

impl EditableBrain for RoyaleBrain {
    /// Accepts any Tank Royale recipe, and keeps the process that is already running.
    fn reload(&mut self, recipe: &dyn BotRecipe) -> bool {
        (recipe as &dyn std::any::Any).is::<RoyaleBotRecipe>()
    }

    /// A Tank Royale bot has no parameters.
    fn set(&mut self, _: &str, _: &ParameterValue) {}
}
