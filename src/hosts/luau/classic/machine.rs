//! A classic script's Luau state, and the coroutine in which it lives.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::{Function, Result, Thread};

use super::events::Informer;
use super::{library, messages, neighbours};
use crate::bot::{Briefing, Complaint, Fate, Fault, Message, Orders, Senses, Status};
use crate::dice::{Dice, Stream};
use crate::geometry::Angle;
use crate::hosts::luau::code::Code;
use crate::hosts::luau::declarations::Declarations;
use crate::hosts::luau::notes;
use crate::hosts::luau::state::State;
use crate::hosts::reports::{MAX_LINE_CHARS, printable};
use crate::rules::{Chassis, Physics, START_ENERGY, START_GUN_HEAT};

const MOST_COMPLAINTS: usize = 10;

static RUNTIME: LazyLock<[Code; 1]> = LazyLock::new(|| [Code::runtime(include_str!("runtime.luau"))]);

pub struct Machine {
    pub informer: Informer,
    take_orders: Function,
    /// The coroutine that ran last. A script that has yet to start in this round has none.
    thread: Option<Thread>,
    outbox: Rc<RefCell<Vec<Message>>>,
    /// This turn's.
    pub complaints: Vec<Complaint>,
    pub state: State,
}

impl Machine {
    pub fn new(briefing: &Briefing, dice: Dice) -> Self {
        Self::assemble(briefing, dice).expect("an empty state has room for the runtime")
    }

    fn assemble(briefing: &Briefing, dice: Dice) -> Result<Self> {
        let state = State::open(dice, "Is a loop missing `execute()`?")?;
        let State { lua, native, host, budget, notes, .. } = &state;
        library::install(lua, native, briefing.physics)?;
        neighbours::install(lua, native, budget)?;
        notes::install_surfing(lua, notes)?;
        let outbox = messages::install(lua)?;
        state.seal(&*RUNTIME)?;
        let (informer, take_orders) = (Informer::new(host, briefing)?, host.get("takeOrders")?);
        Ok(Self { informer, take_orders, thread: None, outbox, complaints: Vec::new(), state })
    }

    /// Runs the top of a script, as if in the middle of the usual field.
    pub fn probe(code: &Code) -> (Declarations, Option<Fault>) {
        let physics = Physics::default();
        let mut machine = Self::new(&Briefing::duel(), Stream::Tank(0).of(0));
        let chassis = Chassis::new(physics.field.centre(), Angle::ZERO);
        let me = Status::at_rest(chassis, START_ENERGY, START_GUN_HEAT);
        let ran = machine.attempt(code, |machine| {
            machine.start_round(1)?;
            machine.informer.tell(&machine.state.lua, &Senses { turn: 0, me, events: &[] })?;
            machine.start(code)
        });
        (machine.state.declarations.take(), ran.err())
    }

    /// Does a turn's work within a turn's budget, and words whatever goes wrong.
    pub fn attempt<T>(
        &mut self,
        code: &Code,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> std::result::Result<T, Fault> {
        self.state.budget.refill();
        self.complaints.clear();
        self.state.notes.borrow_mut().start_turn();
        work(self).map_err(|error| {
            let state = &self.state;
            state.fault(code, &error, self.thread.take(), || {
                state.host.get::<Function>("startRound")?.call::<()>(0)?;
                state.furnish().map(drop)
            })
        })
    }

    pub fn start_round(&mut self, round: u32) -> Result<()> {
        self.restart();
        self.informer.start_round();
        self.state.notes.borrow_mut().start_round();
        self.outbox.take();
        self.state.host.get::<Function>("startRound")?.call(round)
    }

    /// Has the script start again from its top on the next turn. Its memories stay.
    pub fn restart(&mut self) {
        self.thread = None;
    }

    /// Lets the script run until it next waits.
    pub fn think(&mut self, code: &Code, senses: &Senses) -> Result<Orders> {
        self.informer.tell(&self.state.lua, senses)?;
        if self.thread.is_none() {
            self.start(code)?;
        }
        self.thread.iter().try_for_each(|thread| thread.resume(()))?;
        self.orders()
    }

    /// Lets the script hear of its last turn.
    pub fn finish(&mut self, code: &Code, senses: &Senses, fate: Fate) -> Result<()> {
        self.informer.tell(&self.state.lua, senses)?;
        self.informer.tell_fate(&self.state.lua, fate)?;
        if self.thread.is_none() {
            self.start(code)?;
        }
        loop {
            let thread = self.thread.insert(self.state.lua.create_thread(self.state.host.get("handleLast")?)?);
            if thread.resume::<bool>(())? && thread.is_finished() {
                return Ok(());
            }
        }
    }

    /// Runs the top of the file, with new globals.
    fn start(&mut self, code: &Code) -> Result<()> {
        self.state.declarations.take();
        let top = code.load(&self.state.lua, self.state.furnish()?)?;
        let life = self.thread.insert(self.state.lua.create_thread(self.state.host.get("live")?)?);
        let mistakes: Option<Vec<String>> = life.resume((top, code.local_functions.as_slice()))?;
        let complain = |text: &String| Complaint::slight(printable(text, MAX_LINE_CHARS));
        self.complaints = mistakes.iter().flatten().take(MOST_COMPLAINTS).map(complain).collect();
        Ok(())
    }

    fn orders(&self) -> Result<Orders> {
        let (
            ahead,
            turn,
            gun,
            radar,
            fire,
            scan,
            max_velocity,
            max_turn_rate,
            gun_for_body,
            radar_for_gun,
            radar_for_body,
        ) = self.take_orders.call(())?;
        let angle = |degrees: Option<f64>| degrees.map(Angle::from_degrees);
        Ok(Orders {
            ahead,
            turn: angle(turn),
            turn_gun: angle(gun),
            turn_radar: angle(radar),
            fire,
            scan,
            max_velocity,
            max_turn_rate: angle(max_turn_rate),
            adjust_gun_for_body: gun_for_body,
            adjust_radar_for_gun: radar_for_gun,
            adjust_radar_for_body: radar_for_body,
            messages: self.outbox.take(),
            ..Orders::default()
        })
    }
}
