//! Robocode's own robots, each in a JVM of its own. `docs/robocode.md` is their manual.
//!
//! `host/` is the Java that runs in that JVM, against the user's `robocode.jar`. It is compiled on first use.

mod brain;
mod code;
mod installation;
mod properties;
mod protocol;
mod sliders;
mod toolchain;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use self::brain::JavaBrain;
pub use self::code::Code;
pub use self::installation::Installation;
use self::protocol::{Description, Reply, Request};
use super::process::Process;
use crate::bot::{Briefing, Mind, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::rules::Build;

/// What a JVM gets on top of the turn time, for starting up and for stopping by itself with a better message.
const GRACE: Duration = Duration::from_secs(20);

/// The recipe for a Java robot.
#[derive(Clone)]
pub struct Robot {
    robocode: Installation,
    code: Code,
    /// With its version, as in `voidious.Diamond 1.8.22`.
    call_sign: String,
    digest: u64,
    /// The Robocode class that it extends.
    base: String,
    build: Build,
    parameters: Vec<Parameter>,
    /// The fields that the user has set. The rest are left alone, since they may be the robot's own state.
    settings: Vec<(String, f64)>,
}

impl Robot {
    /// Loads its class in a JVM, to learn what it is. That runs its static initialisers.
    pub fn load(robocode: &Installation, code: Code) -> Result<Self, String> {
        let mut robot = Self {
            robocode: robocode.clone(),
            call_sign: code.call_sign(),
            digest: code.digest().map_err(|error| error.to_string())?,
            code,
            base: String::new(),
            build: Build::default(),
            parameters: Vec::new(),
            settings: Vec::new(),
        };
        let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
        let mut jvm = robot.start(&Briefing::duel(), 0, scratch.path())?;
        jvm.send(&Request::describe());
        let Description { base, build, fields } = Reply::read(&jvm.receive()?)?.into_description()?;
        (robot.base, robot.build, robot.parameters) = (base, build, sliders::of(&fields));
        Ok(robot)
    }

    /// Starts a JVM, which loads the robot while the caller gets on with other things.
    fn start(&self, briefing: &Briefing, seed: u64, data: &Path) -> Result<Process, String> {
        let mut command = toolchain::java(&self.robocode, briefing.debug_port)?;
        command.arg(&self.code.class).args(self.code.class_path(&self.robocode)?).current_dir(data);
        let spawned = match briefing.debug_port {
            Some(port) => Process::spawn_on(port, &mut command),
            None => Process::spawn(&mut command, Some(self.robocode.turn_time + GRACE)),
        };
        let mut jvm = spawned.map_err(|error| toolchain::missing("java", &error))?;
        jvm.send(&Request::brief(briefing, self.robocode.turn_time, seed, data, self.code.makes_data_files));
        self.settings.iter().for_each(|(name, value)| jvm.send(&Request::set(name, *value)));
        Ok(jvm)
    }

    fn set(&mut self, name: &str, value: f64) {
        self.settings.retain(|(other, _)| other != name);
        self.settings.push((name.into(), value));
        let named = self.parameters.iter_mut().filter(|parameter| parameter.path == name);
        named.for_each(|parameter| parameter.value = Value::Number(value));
    }
}

impl Recipe for Robot {
    fn build(&self, briefing: Briefing, dice: Dice) -> Mind {
        Mind::Tank(Box::new(JavaBrain::new(self.clone(), briefing, dice)))
    }

    fn summary(&self) -> String {
        let kinds = [(self.build.droid, " · droid"), (self.build.sentry, " · sentry")];
        kinds.into_iter().filter(|(is, _)| *is).fold(format!("Java {}", self.base), |summary, (_, kind)| summary + kind)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    fn digest(&self) -> u64 {
        self.digest ^ self.robocode.turn_time.as_nanos() as u64
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        let (folder, seconds) = (&self.robocode.folder, self.robocode.turn_time.as_secs_f64());
        let time = (seconds != Installation::USUAL_TURN_SECONDS).then(|| ("--turn-time", seconds.to_string()));
        folder.iter().map(|folder| ("--robocode", folder.display().to_string())).chain(time).collect()
    }

    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String> {
        let (parameter, mut tuned) = (find_parameter(&self.parameters, path)?, self.clone());
        parameter.check(value)?;
        if let Value::Number(number) = value {
            tuned.set(&parameter.path, *number);
        }
        Ok(Arc::new(tuned))
    }

    fn tank(&self) -> Build {
        self.build
    }

    fn call_sign(&self) -> Option<&str> {
        Some(&self.call_sign)
    }

    fn runs_apart(&self) -> bool {
        true
    }
}
