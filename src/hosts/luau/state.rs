//! A sandboxed Luau state, with what scripts have in every game: parameters, random numbers, a console and a budget.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::{Error, Function, Lua, Result, Table, Thread, Value};

use super::code::{self, CompiledScript};
use super::declarations::{self, ScriptDeclarations, to_lua};
use super::notes::{self, ScriptDebugOutput};
use super::sandbox::{self, WorkBudget};
use super::{errors, random};
use crate::bot::{BotError, Parameter};
use crate::rng::BattleRng;

static PRELUDE: LazyLock<CompiledScript> = LazyLock::new(|| CompiledScript::runtime(include_str!("prelude.luau")));

/// A sandboxed Luau state with one script loaded in it.
pub struct LuauState {
    /// The Rust functions that the runtime calls.
    pub native: Table,
    /// The table that the Luau runtime fills for Rust to use. `prelude.luau` describes it.
    pub host: Table,
    pub budget: Rc<WorkBudget>,
    pub declarations: Rc<RefCell<ScriptDeclarations>>,
    pub notes: Rc<RefCell<ScriptDebugOutput>>,
    traceback: Function,
    pub lua: Lua,
}

impl LuauState {
    /// Globals can be added until the state is [sealed](Self::seal). `advice` ends the error for a spent budget.
    pub fn open(rng: BattleRng, advice: &'static str) -> Result<Self> {
        let (lua, budget) = sandbox::open(advice)?;
        let native = lua.create_table()?;
        random::install(&lua, rng)?;
        let (declarations, notes) = (declarations::install(&lua, &native)?, notes::install(&lua, &native)?);
        let host = PRELUDE.load(&lua, lua.globals())?.call(&native)?;
        let traceback = lua.globals().get::<Table>("debug")?.get("traceback")?;
        Ok(Self { native, host, budget, declarations, notes, traceback, lua })
    }

    /// Runs the files of a game's runtime, makes their API global, and makes the globals read-only.
    pub fn seal(&self, runtime: &[CompiledScript]) -> Result<()> {
        let globals = self.lua.globals();
        runtime.iter().try_for_each(|file| file.load(&self.lua, globals.clone())?.call((&self.native, &self.host)))?;
        self.host.get::<Table>("api")?.for_each(|name: String, call: Value| globals.set(name, call))?;
        sandbox::seal(&self.lua)
    }

    /// Makes new globals for a script that is about to start, with the runtime's tables, such as `memory`, in them.
    pub fn new_script_globals(&self) -> Result<Table> {
        let globals = self.lua.create_table()?;
        let inherit = self.lua.create_table_from([("__index", self.lua.globals())])?;
        // The metatable is hidden, since it leads to the shared globals, which outlast the round.
        inherit.set("__metatable", false)?;
        globals.set_metatable(Some(inherit))?;
        globals.set_safeenv(true);
        self.host.get::<Function>("installGlobals")?.call::<()>(&globals)?;
        Ok(globals)
    }

    /// Replaces all the values in `params`.
    pub fn set_parameters(&self, parameters: &[Parameter]) -> Result<()> {
        let params: Table = self.host.get("params")?;
        params.clear()?;
        parameters
            .iter()
            .try_for_each(|parameter| params.raw_set(&*parameter.path, to_lua(&self.lua, &parameter.value)?))
    }

    /// Makes the message for an error that ended `thread`. `let_go` drops the script's data, which is then collected.
    pub fn fault(
        &self,
        code: &CompiledScript,
        error: &Error,
        thread: Option<Thread>,
        let_go: impl FnOnce() -> Result<()>,
    ) -> BotError {
        // Even the traceback needs memory, of which there may be none left.
        let limit = self.lua.set_memory_limit(0);
        let traceback = thread.and_then(|thread| self.traceback.call::<String>(thread).ok());
        self.budget.refill();
        let _ = let_go().and_then(|()| self.lua.gc_collect());
        let _ = limit.and_then(|limit| self.lua.set_memory_limit(limit));
        errors::fault(error, &traceback.unwrap_or_default(), &code.name, code::RUNTIME)
    }
}
