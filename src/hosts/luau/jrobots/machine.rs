//! A side's Luau state. Its robots are coroutines in it, which is how they come to share memory.

use std::cell::RefCell;
use std::mem::swap;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::{Function, Lua, Result, Thread};

use crate::bot::{BotError, JrobotsControls};
use crate::hosts::luau::code::CompiledScript;
use crate::hosts::luau::notes::{self, ScriptDebugOutput};
use crate::hosts::luau::state::LuauState;
use crate::rng::BattleRng;
use crate::rules::jrobots::{JrobotsMotionAndCannon, JrobotsSettings, MAX_SPEED, TICKS_A_SECOND};

static RUNTIME: LazyLock<[CompiledScript; 3]> = LazyLock::new(|| {
    [include_str!("maths.luau"), include_str!("vectors.luau"), include_str!("runtime.luau")]
        .map(CompiledScript::runtime)
});

/// The Luau state that runs one Jrobots side, with a coroutine for each robot.
pub struct JrobotsScriptVm {
    /// The controls of the robot that is running.
    controls: Rc<RefCell<JrobotsControls>>,
    pub state: LuauState,
}

/// What a robot keeps between ticks.
#[derive(Default)]
pub struct RobotCoroutine {
    /// `None` until the robot has started.
    pub thread: Option<Thread>,
    pub notes: ScriptDebugOutput,
}

/// The values that [`JrobotsMotionAndCannon::drive`] can change, in the order that `runtime.luau` expects.
fn motion(robot: &JrobotsMotionAndCannon) -> (u16, f64, u32) {
    (robot.heading, robot.speed, robot.speed_in_percent())
}

impl JrobotsScriptVm {
    pub fn new(jrobots: JrobotsSettings, rng: BattleRng) -> Self {
        Self::assemble(jrobots, rng).expect("an empty state has room for the runtime")
    }

    fn assemble(jrobots: JrobotsSettings, rng: BattleRng) -> Result<Self> {
        let state = LuauState::open(rng, "Is a loop missing `wait()`?")?;
        let (LuauState { lua, native, notes, .. }, controls) = (&state, Rc::<RefCell<JrobotsControls>>::default());
        // Fractions are cut off, as by the casts in a Java robot.
        let [a, b, c] = [(); 3].map(|()| controls.clone());
        let scan = move |_: &Lua, (degrees, width): (f64, f64)| Ok(a.borrow_mut().scan(degrees as i32, width as i32));
        let cannon =
            move |_: &Lua, (degrees, range): (f64, f64)| Ok(b.borrow_mut().cannon(degrees as i32, range as i32));
        let drive = move |_: &Lua, (degrees, percent): (f64, f64)| {
            let robot = &mut c.borrow_mut().robot;
            robot.drive(degrees as i32, percent as i32);
            Ok(motion(robot))
        };
        native.set("scan", lua.create_function(scan)?)?;
        native.set("cannon", lua.create_function(cannon)?)?;
        native.set("drive", lua.create_function(drive)?)?;
        native.set("ticksASecond", TICKS_A_SECOND)?;
        native.set("maxSpeed", MAX_SPEED)?;
        native.set("callsATick", jrobots.calls)?;
        native.set("friends", jrobots.mode.robots_a_side())?;
        notes::install_estimate(lua, notes)?;
        state.seal(&*RUNTIME)?;
        Ok(Self { controls, state })
    }

    pub fn start_match(&self) -> Result<()> {
        self.state.host.get::<Function>("startMatch")?.call(())
    }

    /// Runs `work` for one robot's tick, with that robot's controls and debug output swapped into the Luau state.
    pub fn attempt<T>(
        &self,
        code: &CompiledScript,
        life: &mut RobotCoroutine,
        controls: &mut JrobotsControls,
        work: impl FnOnce(&mut Option<Thread>) -> Result<T>,
    ) -> std::result::Result<T, BotError> {
        let mut exchange = |notes: &mut ScriptDebugOutput| {
            swap(notes, &mut *self.state.notes.borrow_mut());
            swap(controls, &mut *self.controls.borrow_mut());
        };
        self.state.budget.refill();
        life.notes.start_tick();
        exchange(&mut life.notes);
        let outcome = work(&mut life.thread);
        exchange(&mut life.notes);
        let let_go = || self.state.host.get::<Function>("letGo")?.call(());
        outcome.map_err(|error| self.state.fault(code, &error, life.thread.take(), let_go))
    }

    /// Runs the script's top-level code with new globals, and returns whether it defines `main` and no `run`.
    pub fn start(&self, code: &CompiledScript, id: usize, thread: &mut Option<Thread>) -> Result<bool> {
        let LuauState { lua, host, declarations, .. } = &self.state;
        declarations.take();
        let globals = self.state.new_script_globals()?;
        let top = code.load(lua, globals.clone())?;
        thread.insert(lua.create_thread(host.get("live")?)?).resume((id, top, globals))
    }

    /// Lets a robot run until it has no calls left, or waits.
    pub fn resume(&self, id: usize, thread: &Thread) -> Result<()> {
        let (tick, damage, robot) = {
            let controls = self.controls.borrow();
            (controls.tick, controls.damage, controls.robot)
        };
        let (heading, speed, percent) = motion(&robot);
        thread.resume((id, tick, damage, robot.position.x, robot.position.y, heading, speed, percent))
    }
}
