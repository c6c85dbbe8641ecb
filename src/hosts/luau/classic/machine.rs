//! A classic script's Luau state, and the coroutine that runs the script.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::{Function, Result, Thread};

use super::events::ScriptEventDispatcher;
use super::{library, messages, neighbours};
use crate::bot::{
    Awaited, BattleInfo, BotError, BotWarning, Orders, Senses, TankRoundOutcome, TankStatus, TeamMessage,
};
use crate::geometry::Angle;
use crate::hosts::luau::code::CompiledScript;
use crate::hosts::luau::declarations::ScriptDeclarations;
use crate::hosts::luau::notes;
use crate::hosts::luau::state::LuauState;
use crate::hosts::reports::{MAX_LINE_CHARS, printable};
use crate::rng::{BattleRng, RngStreamId};
use crate::rules::{Chassis, Physics, START_ENERGY, START_GUN_HEAT};

const MOST_COMPLAINTS: usize = 10;

static RUNTIME: LazyLock<[CompiledScript; 1]> =
    LazyLock::new(|| [CompiledScript::runtime(include_str!("runtime.luau"))]);

/// The Luau state that runs one tank's script.
pub struct TankScriptVm {
    pub dispatcher: ScriptEventDispatcher,
    take_orders: Function,
    /// The coroutine that ran last. A script that has yet to start in this round has none.
    thread: Option<Thread>,
    awaited: Awaited,
    outbox: Rc<RefCell<Vec<TeamMessage>>>,
    /// Warnings that the bot raised on this turn.
    pub warnings: Vec<BotWarning>,
    pub state: LuauState,
}

impl TankScriptVm {
    pub fn new(battle_info: &BattleInfo, rng: BattleRng) -> Self {
        Self::assemble(battle_info, rng).expect("an empty state has room for the runtime")
    }

    fn assemble(battle_info: &BattleInfo, rng: BattleRng) -> Result<Self> {
        let state = LuauState::open(rng, "Is a loop missing `execute()`?")?;
        let LuauState { lua, native, host, budget, notes, .. } = &state;
        library::install(lua, native, battle_info.physics)?;
        neighbours::install(lua, native, budget)?;
        notes::install_surfing(lua, notes)?;
        let outbox = messages::install(lua)?;
        state.seal(&*RUNTIME)?;
        let (dispatcher, take_orders) = (ScriptEventDispatcher::new(host, battle_info)?, host.get("takeOrders")?);
        Ok(Self {
            dispatcher,
            take_orders,
            thread: None,
            awaited: Awaited::NextTurn,
            outbox,
            warnings: Vec::new(),
            state,
        })
    }

    /// Runs a script's top-level code to learn what it declares, as if its tank were in the centre of a default field.
    pub fn probe(code: &CompiledScript) -> (ScriptDeclarations, Option<BotError>) {
        let physics = Physics::default();
        let mut machine = Self::new(&BattleInfo::duel(), RngStreamId::Tank(0).of(0));
        let chassis = Chassis::new(physics.field.centre(), Angle::ZERO);
        let me = TankStatus::at_rest(chassis, START_ENERGY, START_GUN_HEAT);
        let ran = machine.attempt(code, |machine| {
            machine.start_round(1)?;
            machine.dispatcher.tell(&machine.state.lua, &Senses { turn: 0, me, events: &[] })?;
            machine.start(code)
        });
        (machine.state.declarations.take(), ran.err())
    }

    /// Runs `work` with a fresh turn's budget, and turns any Luau error into a message for the bot's author.
    pub fn attempt<T>(
        &mut self,
        code: &CompiledScript,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> std::result::Result<T, BotError> {
        self.state.budget.refill();
        self.warnings.clear();
        self.state.notes.borrow_mut().start_turn();
        work(self).map_err(|error| {
            let state = &self.state;
            state.fault(code, &error, self.thread.take(), || {
                state.host.get::<Function>("startRound")?.call::<()>(0)?;
                state.new_script_globals().map(drop)
            })
        })
    }

    pub fn start_round(&mut self, round: u32) -> Result<()> {
        self.restart();
        self.dispatcher.start_round();
        self.state.notes.borrow_mut().start_round();
        self.outbox.take();
        self.state.host.get::<Function>("startRound")?.call(round)
    }

    /// Makes the script start again from its first line on the next turn. `memory` and `roundMemory` are kept.
    pub fn restart(&mut self) {
        self.thread = None;
    }

    /// Lets the script run until it next waits.
    pub fn think(&mut self, code: &CompiledScript, senses: &Senses) -> Result<Orders> {
        if self.thread.is_some() && self.awaited.is_quiet(senses) {
            return Ok(Orders::default());
        }
        self.dispatcher.tell(&self.state.lua, senses)?;
        if self.thread.is_none() {
            self.start(code)?;
        }
        self.thread.iter().try_for_each(|thread| thread.resume(()))?;
        self.orders()
    }

    /// Runs the script's handlers for the events of its last turn in the round.
    pub fn finish(&mut self, code: &CompiledScript, senses: &Senses, outcome: TankRoundOutcome) -> Result<()> {
        self.dispatcher.tell(&self.state.lua, senses)?;
        self.dispatcher.tell_outcome(&self.state.lua, outcome)?;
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

    /// Runs the script's top-level code, with new globals.
    fn start(&mut self, code: &CompiledScript) -> Result<()> {
        self.state.declarations.take();
        let top = code.load(&self.state.lua, self.state.new_script_globals()?)?;
        let life = self.thread.insert(self.state.lua.create_thread(self.state.host.get("live")?)?);
        let mistakes: Option<Vec<String>> = life.resume((top, code.local_functions.as_slice()))?;
        let warn = |text: &String| BotWarning::minor(printable(text, MAX_LINE_CHARS));
        self.warnings = mistakes.iter().flatten().take(MOST_COMPLAINTS).map(warn).collect();
        Ok(())
    }

    fn orders(&mut self) -> Result<Orders> {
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
            awaited,
        ) = self.take_orders.call(())?;
        self.awaited = Awaited::ALL[Option::<usize>::unwrap_or(awaited, 0)];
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
