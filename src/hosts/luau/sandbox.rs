//! A Luau state that can reach nothing outside itself, and cannot run for ever.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::chunk::Compiler;
use mlua::{Error, Lua, LuaOptions, Nil, Result, StdLib, Table, VmState};

/// A script's budget for a turn. A step is a call, a return or one iteration of a loop.
pub const STEPS_A_TURN: u32 = 1_000_000;
pub const MEMORY_MEBIBYTES: usize = 64;

/// One step can be a library call that takes milliseconds, such as a sort of a million numbers, and a loop of
/// those would take hours to use up its steps. So each stretch of `STRETCH` steps is timed, and slow ones count towards
/// a time limit for the turn. Each counts for at most `STRETCH_CAP`, in case the process was only suspended.
const STRETCH: u32 = 16;
const SLOW_STRETCH: Duration = Duration::from_micros(100);
const STRETCH_CAP: Duration = Duration::from_millis(250);
const SLOW_TIME_A_TURN: Duration = Duration::from_secs(2);

/// Globals that reach files, other code or the collector's timing, and the shared `_G`, since a script gets its own.
const REMOVED: [&str; 9] =
    ["_G", "require", "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "debug"];

/// Maths functions that are replaced with `libm`'s, since the platforms' own versions differ in their last bits.
const PORTABLE: [(&str, fn(f64) -> f64); 11] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];

/// A compiler that does not replace the portable maths functions with Luau's built-in ones.
pub fn compiler() -> Compiler {
    let names = PORTABLE.iter().map(|(name, _)| *name).chain(["atan2", "pow", "log"]);
    Compiler::new().set_disabled_builtins(names.map(|name| format!("math.{name}")))
}

/// The work that a script has left in this turn.
pub struct WorkBudget {
    advice: &'static str,
    steps: Cell<u32>,
    slow_time: Cell<Duration>,
    /// When the current stretch began. It is unset during a turn's first one, so most turns never read the clock.
    stretch_began: Cell<Option<Instant>>,
}

impl WorkBudget {
    pub fn refill(&self) {
        self.steps.set(STEPS_A_TURN);
        self.slow_time.set(Duration::ZERO);
        self.stretch_began.set(None);
    }

    /// Once the budget is spent every step fails, so catching the error gains nothing.
    pub fn spend(&self, steps: u32) -> Result<()> {
        let left = self.steps.get().saturating_sub(steps);
        if self.steps.replace(left) / STRETCH != left / STRETCH {
            let now = Instant::now();
            let took = self.stretch_began.replace(Some(now)).map_or(Duration::ZERO, |began| now - began);
            if took > SLOW_STRETCH {
                self.slow_time.update(|time| time + took.min(STRETCH_CAP));
            }
        }
        if left > 0 && self.slow_time.get() < SLOW_TIME_A_TURN {
            return Ok(());
        }
        Err(Error::runtime(format!("too much work in one turn: the limit is {STEPS_A_TURN} steps. {}", self.advice)))
    }
}

/// A state with Luau's harmless libraries, which stays open to additions until it is [sealed](seal).
pub fn open(advice: &'static str) -> Result<(Lua, Rc<WorkBudget>)> {
    let libraries = [StdLib::TABLE, StdLib::STRING, StdLib::UTF8, StdLib::BIT, StdLib::BUFFER, StdLib::VECTOR];
    let libraries = libraries.into_iter().fold(StdLib::MATH | StdLib::COROUTINE | StdLib::DEBUG, |all, one| all | one);
    let lua = Lua::new_with(libraries, LuaOptions::new())?;

    let math: Table = lua.globals().get("math")?;
    for (name, function) in PORTABLE {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    math.set("atan2", lua.create_function(|_, (y, x)| Ok(libm::atan2(y, x)))?)?;
    math.set("pow", lua.create_function(|_, (x, y)| Ok(libm::pow(x, y)))?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.set("log", lua.create_function(log)?)?;

    let budget = Rc::new(WorkBudget {
        advice,
        steps: STEPS_A_TURN.into(),
        slow_time: Cell::default(),
        stretch_began: None.into(),
    });
    let meter = budget.clone();
    lua.set_interrupt(move |_| meter.spend(1).map(|()| VmState::Continue));
    Ok((lua, budget))
}

/// Takes away what a script must not have, and makes the rest read-only.
pub fn seal(lua: &Lua) -> Result<()> {
    REMOVED.into_iter().try_for_each(|name| lua.globals().set(name, Nil))?;
    lua.sandbox(true)?;
    lua.set_memory_limit(MEMORY_MEBIBYTES << 20).map(drop)
}
