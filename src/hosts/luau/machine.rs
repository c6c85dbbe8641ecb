//! One script's Luau state, and the coroutine in which it lives.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, Result, Table, Thread};

use super::declarations::{self, Declarations, to_lua};
use super::errors::{self, SyntaxError};
use super::events::Informer;
use super::notes::{self, Notes};
use super::sandbox::{self, Budget};
use super::{library, messages, neighbours};
use crate::bot::{Briefing, Fate, Fault, Message, Orders, Parameter, Senses, Status};
use crate::dice::{Dice, Stream};
use crate::geometry::Angle;
use crate::hosts::reports::printable;
use crate::rules::{Chassis, Physics, START_ENERGY, START_GUN_HEAT};

/// Luau keeps only the end of a longer name.
const MAX_NAME_BYTES: usize = 200;

static RUNTIME: LazyLock<Code> =
    LazyLock::new(|| Code::compile("(wavetank)", include_str!("runtime.luau")).expect("the runtime compiles"));

/// A compiled script.
#[derive(PartialEq)]
pub struct Code {
    name: String,
    bytecode: Vec<u8>,
}

impl Code {
    pub fn compile(name: &str, text: &str) -> std::result::Result<Self, SyntaxError> {
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..];
        Ok(Self { name: printable(name, MAX_NAME_BYTES), bytecode: sandbox::compiler().compile(text)? })
    }

    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.bytecode)
    }

    fn load(&self, lua: &Lua, globals: Table) -> Result<Function> {
        let chunk = lua.load(&self.bytecode).set_name(format!("={}", self.name));
        chunk.set_mode(ChunkMode::Binary).set_environment(globals).into_function()
    }
}

pub struct Machine {
    /// The table that `runtime.luau` returns.
    host: Table,
    pub informer: Informer,
    take_orders: Function,
    traceback: Function,
    /// The coroutine that ran last. A script that has yet to start in this round has none.
    thread: Option<Thread>,
    budget: Rc<Budget>,
    declarations: Rc<RefCell<Declarations>>,
    outbox: Rc<RefCell<Vec<Message>>>,
    pub notes: Rc<RefCell<Notes>>,
    lua: Lua,
}

impl Machine {
    pub fn new(briefing: &Briefing, dice: Dice) -> Self {
        Self::assemble(briefing, dice).expect("an empty state has room for the runtime")
    }

    fn assemble(briefing: &Briefing, dice: Dice) -> Result<Self> {
        let (lua, budget) = sandbox::open()?;
        let (globals, native) = (lua.globals(), lua.create_table()?);
        library::install(&lua, &native, briefing.physics, dice)?;
        neighbours::install(&lua, &native, &budget)?;
        let declarations = declarations::install(&lua, &native)?;
        let (notes, outbox) = (notes::install(&lua, &native)?, messages::install(&lua)?);
        let host: Table = RUNTIME.load(&lua, globals.clone())?.call(native)?;
        for calls in ["api", "signposts"] {
            host.get::<Table>(calls)?.for_each(|name: String, function: Function| globals.set(name, function))?;
        }
        let traceback = globals.get::<Table>("debug")?.get("traceback")?;
        sandbox::seal(&lua)?;
        let (informer, take_orders) = (Informer::new(&host, briefing)?, host.get("takeOrders")?);
        Ok(Self { host, informer, take_orders, traceback, thread: None, budget, declarations, outbox, notes, lua })
    }

    /// Runs the top of a script, as if in the middle of the usual field.
    pub fn probe(code: &Code) -> (Declarations, Option<Fault>) {
        let physics = Physics::default();
        let mut machine = Self::new(&Briefing::duel(), Stream::Tank(0).of(0));
        let chassis = Chassis::new(physics.field.centre(), Angle::ZERO);
        let me = Status::at_rest(chassis, START_ENERGY, START_GUN_HEAT);
        let ran = machine.attempt(code, |machine| {
            machine.start_round(1)?;
            machine.informer.tell(&machine.lua, &Senses { turn: 0, me, events: &[] })?;
            machine.start(code)
        });
        (machine.declarations.take(), ran.err())
    }

    /// Does a turn's work within a turn's budget, and words whatever goes wrong.
    pub fn attempt<T>(
        &mut self,
        code: &Code,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> std::result::Result<T, Fault> {
        self.budget.refill();
        self.notes.borrow_mut().start_turn();
        work(self).map_err(|error| self.fault(code, &error))
    }

    fn fault(&mut self, code: &Code, error: &Error) -> Fault {
        // Even the traceback needs memory, of which there may be none left.
        let limit = self.lua.set_memory_limit(0);
        let traceback = self.thread.take().and_then(|thread| self.traceback.call::<String>(thread).ok());
        self.budget.refill();
        let _ = self.start_round(0).and_then(|()| self.furnish()).and_then(|_| self.lua.gc_collect());
        let _ = limit.and_then(|limit| self.lua.set_memory_limit(limit));
        errors::fault(error, &traceback.unwrap_or_default(), &code.name, &RUNTIME.name)
    }

    pub fn start_round(&mut self, round: u32) -> Result<()> {
        self.restart();
        self.informer.start_round();
        self.notes.borrow_mut().start_round();
        self.outbox.take();
        self.host.get::<Function>("startRound")?.call(round)
    }

    /// Has the script start again from its top on the next turn. Its memories stay.
    pub fn restart(&mut self) {
        self.thread = None;
    }

    /// Replaces all the values in `params`.
    pub fn set_parameters(&self, parameters: &[Parameter]) -> Result<()> {
        let params: Table = self.host.get("params")?;
        params.clear()?;
        parameters
            .iter()
            .try_for_each(|parameter| params.raw_set(&*parameter.path, to_lua(&self.lua, &parameter.value)?))
    }

    /// Lets the script run until it next waits.
    pub fn think(&mut self, code: &Code, senses: &Senses) -> Result<Orders> {
        self.informer.tell(&self.lua, senses)?;
        if self.thread.is_none() {
            self.start(code)?;
        }
        self.thread.iter().try_for_each(|thread| thread.resume(()))?;
        self.orders()
    }

    /// Lets the script hear of its last turn.
    pub fn finish(&mut self, code: &Code, senses: &Senses, fate: Fate) -> Result<()> {
        self.informer.tell(&self.lua, senses)?;
        self.informer.tell_fate(&self.lua, fate)?;
        if self.thread.is_none() {
            self.start(code)?;
        }
        loop {
            let thread = self.thread.insert(self.lua.create_thread(self.host.get("handleLast")?)?);
            if thread.resume::<bool>(())? && thread.is_finished() {
                return Ok(());
            }
        }
    }

    /// Runs the top of the file, with new globals.
    fn start(&mut self, code: &Code) -> Result<()> {
        self.declarations.take();
        let top = code.load(&self.lua, self.furnish()?)?;
        self.thread.insert(self.lua.create_thread(self.host.get("live")?)?).resume(top)
    }

    fn furnish(&self) -> Result<Table> {
        let globals = self.lua.create_table()?;
        let inherit = self.lua.create_table_from([("__index", self.lua.globals())])?;
        // Hidden, since what it leads to outlasts the round.
        inherit.set("__metatable", false)?;
        globals.set_metatable(Some(inherit))?;
        globals.set_safeenv(true);
        self.host.get::<Function>("furnish")?.call::<()>(&globals)?;
        Ok(globals)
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
            fire_along: None,
            scan,
            max_velocity,
            max_turn_rate: angle(max_turn_rate),
            adjust_gun_for_body: gun_for_body,
            adjust_radar_for_gun: radar_for_gun,
            adjust_radar_for_body: radar_for_body,
            messages: self.outbox.take(),
        })
    }
}
