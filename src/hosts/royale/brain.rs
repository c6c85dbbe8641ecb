//! A Tank Royale bot as a brain. It never faults: a bot that is not there leaves its tank idle.

use std::time::{Duration, Instant};

use super::intent::{self, Colours, Intent, Said};
use super::protocol::{self, Circumstances};
use super::seat::{self, Seat};
use super::{Bot, Patience, graphics};
use crate::bot::insight::{Level, Line, Livery, Paint};
use crate::bot::{
    Brain, Briefing, Complaint, DataUse, Event, Fate, Fault, Insight, Orders, Placing, Recipe, Senses, Severity, Shot,
};
use crate::files::Inputs;
use crate::hosts::USUAL_TURN_TIME;
use crate::hosts::reports::{Console, Contacts, MAX_LINE_CHARS, printable};
use crate::rules::bullet_speed;

/// Where turns are skipped, what a round's first gets on top, in which a client starts its bot's thread.
const WARM_UP: Duration = Duration::from_millis(500);
/// The same for its very first turn. TypeScript's client says that it is ready before it has loaded its bot.
const FIRST_WARM_UP: Duration = Duration::from_secs(3);
/// A bot that has missed this many turns in a row is no longer sent any, until it answers or the round ends.
const MOST_SKIPS: u32 = 100;
/// A bot that draws more than this in a turn is asked for no more graphics.
const MAX_GRAPHICS_BYTES: usize = 4 << 20;

pub struct RoyaleBrain {
    briefing: Briefing,
    patience: Patience,
    seat: Seat,
    round: u32,
    turn: u32,
    /// When the turn that is open ends.
    deadline: Instant,
    /// The turns that it has missed since it last answered.
    skips: u32,
    /// It has hung, and sits this round out.
    has_hung: bool,
    has_answered: bool,
    /// Until it has driven, turned or fired, the first that it has written to its standard error.
    idle_with: Option<String>,
    wants_graphics: bool,
    /// Those in force, which stand until it answers again.
    orders: Orders,
    living_enemies: usize,
    bullets: Vec<Shot>,
    colours: Colours,
    contacts: Contacts,
    paint: Vec<Paint>,
    console: Console,
    complaints: Vec<Complaint>,
    /// How the round's start went, which its first turn tells.
    opening: Option<Result<(), String>>,
}

impl RoyaleBrain {
    pub fn new(bot: &Bot, briefing: Briefing) -> Self {
        let is_fresh = matches!(briefing.occasion.data, DataUse::Fresh);
        Self {
            seat: Seat::open(bot, &briefing),
            patience: if is_fresh { bot.patience.without_skips() } else { bot.patience },
            round: 0,
            turn: 0,
            deadline: Instant::now(),
            skips: 0,
            has_hung: false,
            has_answered: false,
            idle_with: Some(String::new()),
            wants_graphics: briefing.occasion.observed,
            orders: intent::idle(),
            living_enemies: 0,
            bullets: Vec::new(),
            colours: Colours::default(),
            contacts: Contacts::default(),
            paint: Vec::new(),
            console: Console::default(),
            complaints: Vec::new(),
            opening: None,
            briefing,
        }
    }

    fn complain(&mut self, text: String, severity: Severity) {
        if self.complaints.iter().all(|complaint| complaint.text != text) {
            self.complaints.push(Complaint { text, severity });
        }
    }

    /// How much it matters that the bot is not playing.
    fn absence(&self) -> Severity {
        if self.has_answered { Severity::Grave } else { Severity::Absent }
    }

    fn print(&mut self, text: &str) {
        self.seat
            .tidied(text)
            .lines()
            .for_each(|line| self.console.say(Level::Remark, printable(line, MAX_LINE_CHARS)));
    }

    fn is_given_up(&self) -> bool {
        self.has_hung || (self.skips >= MOST_SKIPS && self.turn > 1)
    }

    /// A tick lists the tank's bullets, which its events tell all about.
    fn note(&mut self, senses: &Senses) {
        self.turn = senses.turn;
        self.contacts.note(senses, &self.briefing);
        for event in senses.events {
            match event {
                Event::Fired(shot) => self.bullets.push(*shot),
                Event::BulletHit { bullet, .. }
                | Event::BulletMissed(bullet)
                | Event::BulletHitBullet { bullet, .. } => {
                    self.bullets.retain(|own| own.id != bullet.id);
                }
                Event::TankDied(tank) => self.living_enemies -= usize::from(self.briefing.is_enemy(*tank)),
                _ => {}
            }
        }
        self.bullets.iter_mut().for_each(|shot| shot.position += shot.heading.unit() * bullet_speed(shot.power));
    }

    /// Waits for an intent, and takes any others that have come. Returns whether there were any.
    fn listen(&mut self) -> bool {
        let mut answered = false;
        while let Some(link) = self.seat.link.as_ref().filter(|_| !answered) {
            let texts = match link.receive(self.deadline) {
                Ok(Some(first)) => [vec![first], link.take_waiting()].concat(),
                Ok(None) => break,
                Err(why) => {
                    let text = self.seat.post_mortem(why);
                    self.complain(text, self.absence());
                    self.orders = intent::idle();
                    break;
                }
            };
            for text in texts {
                match Said::read(&text) {
                    Ok(Said::BotIntent(intent)) => self.obey(*intent, !std::mem::replace(&mut answered, true)),
                    Ok(Said::BotReady) => {}
                    Err(why) => self.complain(why, Severity::Slight),
                }
            }
            if Instant::now() >= self.deadline {
                break;
            }
        }
        answered
    }

    /// A turn's first intent starts from nothing, and any later one changes only what it gives.
    fn obey(&mut self, mut intent: Intent, is_first: bool) {
        if is_first {
            self.orders = intent::idle();
        }
        if let Err(why) = intent.amend(&mut self.orders) {
            self.complain(why, Severity::Slight);
        }
        self.has_answered = true;
        let is_active = self.orders.rates != intent::idle().rates || self.orders.fire > Some(0.0);
        self.idle_with.take_if(|_| is_active);
        if let Some((first, text)) =
            self.idle_with.as_mut().filter(|first| first.is_empty()).zip(intent.std_err.as_deref())
        {
            *first = text.into();
        }
        if let Some(error) = intent.std_err.as_deref().and_then(thrown) {
            self.complain(format!("its code threw an error: {}", printable(error, MAX_LINE_CHARS)), Severity::Grave);
        }
        if self.briefing.occasion.observed {
            // A client leaves out of its intents what was printed between rounds.
            match (self.turn == 1).then(|| self.seat.unreported_output()).flatten() {
                Some(text) => self.print(&text),
                None => [&intent.std_out, &intent.std_err].into_iter().flatten().for_each(|text| self.print(text)),
            }
            self.seat.forget_output();
        }
        if let Some(svg) = intent.debug_graphics.as_deref().filter(|_| self.wants_graphics) {
            self.draw(svg);
        }
        self.colours.iter_mut().zip(intent.colours()).for_each(|(own, new)| *own = new.or(*own));
    }

    fn draw(&mut self, svg: &str) {
        self.wants_graphics = svg.len() <= MAX_GRAPHICS_BYTES;
        let too_large =
            || Err(format!("its graphics are over {} MiB, and are no longer drawn", MAX_GRAPHICS_BYTES >> 20));
        self.paint.clear();
        match if self.wants_graphics { graphics::paint(svg) } else { too_large() } {
            Ok(paint) => self.paint = paint,
            Err(why) => self.complain(printable(&why, MAX_LINE_CHARS), Severity::Slight),
        }
    }

    fn skip(&mut self) {
        self.skips = self.skips.saturating_add(1);
        let time = self.patience.turn.as_secs_f64() * 1e3;
        if !self.is_given_up() {
            self.seat.send(&protocol::skipped(self.turn));
        }
        if self.skips == 1 {
            self.complain(
                format!("it took over {time} ms, and so skips a turn; --turn-time allows more"),
                Severity::Grave,
            );
        } else if self.skips == MOST_SKIPS {
            self.orders = intent::idle();
            let why = format!("it has missed {MOST_SKIPS} turns in a row, so its tank idles until it answers");
            self.complain(why + &self.seat.quotation(), self.absence());
        }
    }

    /// It costs the bot the round, and the rest of the battle too if it does not come back for the next.
    fn hang(&mut self) {
        let why = format!("a turn took over {} s", self.patience.turn.as_secs_f64());
        let text = match self.turn {
            1 => self.seat.post_mortem(why),
            _ => format!("{why}, so its tank idles for the round{}", self.seat.quotation()),
        };
        (self.has_hung, self.orders) = (true, intent::idle());
        self.complain(text, self.absence());
    }

    /// A bot can mean to sit still, but seldom one that its client has warned about.
    fn note_idleness(&mut self) {
        let Some(warning) = self.idle_with.take().filter(|_| self.has_answered) else { return };
        let severity = if warning.trim().is_empty() { Severity::Slight } else { Severity::Grave };
        self.complain(format!("it never gave an order{}", seat::quoted(&self.seat.tidied(&warning))), severity);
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
        (self.round, self.turn, self.orders, self.contacts) = (round, 0, intent::idle(), Contacts::default());
        self.living_enemies = (0..self.briefing.sides.len()).filter(|&tank| self.briefing.is_enemy(tank)).count();
        (self.has_hung, self.colours) = (false, Colours::default());
        self.bullets.clear();
        self.paint.clear();
        self.complaints.clear();
        self.console.start_round();
        // A guest may have been stopped and started while nobody was listening to it.
        let is_guest = self.seat.is_guest();
        let closed = self.seat.link.take_if(|link| is_guest && !link.is_open());
        match &self.seat.link {
            Some(link) => drop(link.take_waiting()),
            None => {
                let filled = self.seat.fill(&self.briefing, self.patience);
                self.seat.link = self.seat.link.take().or(closed);
                // Why it is missing has been said once already.
                self.opening = (round == 1 || filled.is_ok()).then_some(filled);
                self.skips = 0;
                if is_guest && self.seat.link.as_ref().is_some_and(|link| link.handshake.is_being_debugged()) {
                    self.patience = Patience { boot: self.patience.boot, ..Patience::ENDLESS };
                }
            }
        }
        self.seat.send(&protocol::round_started(round));
    }

    fn hear(&mut self, senses: &Senses, fate: Option<Fate>) {
        self.console.lines.clear();
        self.complaints.clear();
        let warm_up = if matches!(self.opening, Some(Ok(()))) { FIRST_WARM_UP } else { WARM_UP };
        match (self.opening.take(), &self.seat.link) {
            (Some(Err(why)), _) => self.complain(why, self.absence()),
            (Some(Ok(())), Some(link)) if self.seat.is_guest() => {
                self.print(&format!("({} has joined)", link.handshake.name))
            }
            _ => {}
        }
        self.note(senses);
        self.deadline = Instant::now();
        if self.seat.link.is_none() || self.is_given_up() {
            return;
        }
        let now = Circumstances {
            me: self.briefing.me,
            round: self.round,
            fate,
            enemies: self.living_enemies,
            is_droid: self.is_droid(),
            wants_graphics: self.wants_graphics,
            bullets: &self.bullets,
            colours: self.colours,
        };
        self.seat.send(&protocol::tick(senses, &now));
        self.deadline +=
            self.patience.turn + if self.turn == 1 && self.patience.skips { warm_up } else { Duration::ZERO };
    }

    fn think(&mut self, senses: &Senses) -> Result<Orders, Fault> {
        if senses.me.energy == 0.0 {
            (self.orders.rates, self.orders.fire) = (intent::idle().rates, None);
        }
        // Guns fire before this intent's colours are taken.
        let [_, _, _, bullet_colour, ..] = self.colours;
        if !self.has_hung && self.listen() {
            self.skips = 0;
        } else if self.seat.link.is_some() && !self.has_hung {
            if self.patience.skips { self.skip() } else { self.hang() }
        }
        self.complaints.extend(self.seat.refusals());
        // A disabled tank sends nothing.
        let messages = Some(std::mem::take(&mut self.orders.messages)).filter(|_| senses.me.energy > 0.0);
        Ok(Orders { messages: messages.unwrap_or_default(), bullet_colour, ..self.orders.clone() })
    }

    /// A survivor answers the last tick, and that must not be taken for its answer to the next round's first.
    fn end_round(&mut self, _: &Senses, fate: Fate) -> Result<(), Fault> {
        if fate != Fate::Died {
            self.deadline = self.deadline.min(Instant::now() + USUAL_TURN_TIME);
            self.listen();
        }
        if self.round == self.briefing.rounds {
            self.note_idleness();
        }
        self.complaints.extend(self.seat.refusals());
        Ok(())
    }

    fn hear_standing(&mut self, turn: u32, side: Placing) {
        self.seat.send(&protocol::round_ended(self.round, turn, side));
        if self.round == self.briefing.rounds {
            self.seat.end_game(&protocol::game_ended(self.round, side));
        }
    }

    fn end_battle(&mut self, _: Placing) -> Vec<Line> {
        let (said_before, last_words) = (self.console.lines.len(), self.seat.close());
        self.print(&last_words);
        self.seat.refusals().into_iter().for_each(|refusal| self.console.say(Level::Error, refusal.text));
        self.console.lines.split_off(said_before)
    }

    fn is_droid(&self) -> bool {
        self.seat.link.as_ref().is_some_and(|link| link.handshake.is_droid())
    }

    fn complaints(&self) -> &[Complaint] {
        &self.complaints
    }

    fn inputs(&self) -> Option<Inputs> {
        self.seat.inputs()
    }

    fn explain(&self) -> Insight {
        let [body, turret, radar, bullet, scan, _, gun] = self.colours;
        let livery = Livery { body, gun: turret.or(gun), radar, bullet, scan, droid: self.is_droid() };
        Insight {
            contacts: self.contacts.on(self.turn),
            log: self.console.lines.clone(),
            paint: self.paint.clone(),
            livery: Some(livery).filter(|livery| *livery != Livery::default()),
            ..Insight::default()
        }
    }

    /// The program that is running stays.
    fn reload(&mut self, recipe: &dyn Recipe) -> bool {
        (recipe as &dyn std::any::Any).is::<Bot>()
    }
}
