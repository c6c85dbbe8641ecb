//! A robot's JVM, as a brain.

use std::any::Any;
use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;

use super::jvm::Jvm;
use super::protocol::{Answer, Circumstances, Display, OUT_OF_STEP, Reply, Request};
use super::{Robot, properties};
use crate::bot::insight::{Level, Line, Livery};
use crate::bot::{
    Brain, Briefing, Complaint, Event, Fate, Fault, Insight, Orders, Placing, Recipe, Senses, Severity, Value,
};
use crate::dice::Dice;
use crate::files::Inputs;
use crate::geometry::Point;
use crate::hosts::data::DataFolder;
use crate::hosts::launcher::Ledger;
use crate::hosts::reports::{Console, Contacts, MAX_LINE_CHARS, printable};

const NO_WINDOWS: &str = "java.awt.HeadlessException";

pub struct JavaBrain {
    robot: Robot,
    briefing: Briefing,
    dice: Dice,
    /// Or why there is none. Each round tries anew.
    jvm: Result<Jvm, String>,
    /// The JVM has yet to say that it has loaded the robot.
    is_loading: bool,
    /// Once its first JVM has been started.
    data: Option<DataFolder>,
    ledger: Arc<Ledger>,
    round: u32,
    turn: u32,
    earlier_turns: u32,
    position: Point,
    /// By tank id.
    alive: Vec<bool>,
    contacts: Contacts,
    console: Console,
    /// The exceptions that it has got away with on this turn.
    complaints: Vec<Complaint>,
    /// The start of a line that it has not finished printing.
    unfinished: String,
    display: Display,
}

impl JavaBrain {
    pub fn new(robot: Robot, briefing: Briefing, dice: Dice) -> Self {
        Self {
            robot,
            briefing,
            dice,
            jvm: Err(String::new()),
            is_loading: false,
            data: None,
            ledger: Ledger::new(),
            round: 0,
            turn: 0,
            earlier_turns: 0,
            position: Point::ZERO,
            alive: Vec::new(),
            contacts: Contacts::default(),
            console: Console::default(),
            complaints: Vec::new(),
            unfinished: String::new(),
            display: Display::default(),
        }
    }

    fn start_jvm(&mut self) -> Result<Jvm, String> {
        let data = match self.data.take() {
            Some(data) => data,
            None => self.robot.data().open(&self.briefing.occasion.data).map_err(|error| error.to_string())?,
        };
        self.robot.start(&self.briefing, self.dice.random(), self.data.insert(data), &self.ledger)
    }

    fn send(&mut self, request: &[u8]) {
        self.jvm.iter_mut().for_each(|jvm| jvm.send(request));
    }

    /// Waits for the answer to the latest request.
    fn answer(&mut self) -> Result<Answer, Fault> {
        if std::mem::take(&mut self.is_loading) {
            let absent = |Fault(why): &Fault| Complaint { text: why.clone(), severity: Severity::Absent };
            self.answer().inspect_err(|fault| self.complaints.push(absent(fault)))?;
        }
        let message = self.jvm.as_mut().map_err(|why| why.clone()).and_then(Jvm::receive);
        let answer = message.and_then(|message| Reply::read(&message)).map(|Reply { printed, errors, answer }| {
            self.print(&printed, !matches!(answer, Answer::Orders(..)));
            let fault = if let Answer::Fault(why) = &answer { Some(why) } else { None };
            if !self.robot.standing.is_trusted && errors.iter().chain(fault).any(|error| error.contains(NO_WINDOWS)) {
                self.ledger.refuse("open a window");
            }
            self.complaints.extend(errors.into_iter().map(Complaint::grave));
            answer
        });
        self.complaints.extend(self.ledger.take_refusals(&self.robot.standing));
        match answer {
            Ok(Answer::Fault(why)) => Err(Fault(why)),
            Ok(Answer::Collapse(why)) | Err(why) => Err(self.abandon(why)),
            Ok(answer) => Ok(answer),
        }
    }

    fn abandon(&mut self, why: String) -> Fault {
        self.jvm = Err(why.clone());
        Fault(why)
    }

    fn print(&mut self, text: &str, is_last: bool) {
        self.unfinished += text;
        let is_all = is_last || self.unfinished.len() > MAX_LINE_CHARS;
        let end = if is_all { self.unfinished.len() } else { self.unfinished.rfind('\n').map_or(0, |end| end + 1) };
        for line in self.unfinished.drain(..end).as_str().lines() {
            self.console.say(Level::Remark, printable(line, MAX_LINE_CHARS));
        }
    }

    fn note(&mut self, senses: &Senses) {
        (self.turn, self.position) = (senses.turn, senses.me.chassis.position);
        self.contacts.note(senses, &self.briefing);
        for event in senses.events {
            if let Event::TankDied(tank) = *event {
                self.alive[tank] = false;
            }
        }
    }
}

impl Brain for JavaBrain {
    fn start_round(&mut self, round: u32) {
        let tanks = self.briefing.sides.len();
        (self.round, self.alive, self.contacts) = (round, vec![true; tanks], Contacts::default());
        self.earlier_turns = self.earlier_turns.saturating_add(std::mem::take(&mut self.turn));
        self.console.start_round();
        self.complaints.clear();
        if self.jvm.is_err() {
            (self.jvm, self.is_loading) = (self.start_jvm(), true);
        }
    }

    fn hear(&mut self, senses: &Senses, fate: Option<Fate>) {
        self.note(senses);
        self.console.lines.clear();
        self.complaints.clear();
        let Briefing { me, sides, sentries, .. } = &self.briefing;
        let others =
            || self.alive.iter().positions(|alive| *alive).filter(|tank| tank != me && !sentries.contains(tank));
        let now = Circumstances {
            round: self.round - 1,
            total_turns: self.earlier_turns.saturating_add(self.turn),
            fate,
            decided: fate.is_some_and(|fate| fate != Fate::Died || others().map(|tank| sides[tank]).all_equal()),
            others: others().count(),
            living_sentries: sentries.iter().filter(|&&sentry| self.alive[sentry]).count(),
            sentries,
        };
        self.send(&Request::turn(senses, &now));
    }

    fn think(&mut self, _: &Senses) -> Result<Orders, Fault> {
        let Answer::Orders(orders, display) = self.answer()? else { return Err(self.abandon(OUT_OF_STEP.into())) };
        self.display = display;
        Ok(*orders)
    }

    fn end_round(&mut self, _: &Senses, _: Fate) -> Result<(), Fault> {
        self.display.properties.clear();
        self.answer().map(drop)
    }

    fn end_battle(&mut self, placing: Placing) -> Vec<Line> {
        let (said_before, complained_before) = (self.console.lines.len(), self.complaints.len());
        if self.jvm.is_ok() {
            self.send(&Request::end_battle(&self.briefing.names[self.briefing.me], placing));
            if let Err(Fault(why)) = self.answer() {
                self.console.say(Level::Error, why);
            }
        }
        self.jvm = Err(String::new());
        self.complaints.drain(complained_before..).for_each(|error| self.console.say(Level::Error, error.text));
        self.console.lines.split_off(said_before)
    }

    fn complaints(&self) -> &[Complaint] {
        &self.complaints
    }

    fn inputs(&self) -> Option<Inputs> {
        self.ledger.inputs()
    }

    fn explain(&self) -> Insight {
        let mut insight = Insight {
            contacts: self.contacts.on(self.turn),
            log: self.console.lines.clone(),
            paint: self.display.paint.clone(),
            livery: Some(self.display.livery).filter(|livery| *livery != Livery::default()),
            ..Insight::default()
        };
        properties::explain(&self.display.properties, self.position, self.turn, &mut insight);
        insight
    }

    fn set(&mut self, path: &str, value: &Value) {
        if let Value::Number(number) = *value {
            self.robot.set(path, number);
            self.send(&Request::set(path, number));
        }
    }

    /// Takes another recipe's values. The code that is running stays, since its statics cannot be carried over.
    fn reload(&mut self, recipe: &dyn Recipe) -> bool {
        let robot =
            (recipe as &dyn Any).downcast_ref::<Robot>().filter(|robot| robot.code.class == self.robot.code.class);
        let changed =
            robot.iter().flat_map(|robot| &robot.parameters).filter(|new| !self.robot.parameters.contains(new));
        changed.collect_vec().into_iter().for_each(|parameter| self.set(&parameter.path, &parameter.value));
        robot.is_some()
    }
}
