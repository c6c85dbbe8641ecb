//! Robocode's own robots, each in a JVM of its own. `docs/robocode.md` is their manual.
//!
//! `host/` is the Java that runs in that JVM, against the user's `robocode.jar`. It is compiled on first use.

mod archive;
mod brain;
mod build;
mod code;
mod installation;
pub mod java_text;
mod jvm;
mod project;
mod properties;
mod protocol;
mod sliders;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

pub use self::archive::Archive;
use self::brain::JavaBrain;
use self::build::Built;
pub use self::code::Code;
pub use self::installation::{Installation, Settings};
use self::jvm::Jvm;
use self::protocol::{Description, Reply, Request};
use super::data::{DataFolder, DataSource};
use super::launcher::{Grants, Launch, Ledger, Limits, Standing};
use super::{USUAL_TURN_TIME, digest_of};
use crate::bot::{Briefing, DataUse, Mind, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::rules::Build;

/// What a JVM gets on top of the turn time, for starting up and for stopping by itself with a better message.
const GRACE: Duration = Duration::from_secs(20);
/// For the whole JVM, of which the robot's heap is half.
const MEMORY_MEBIBYTES: u64 = 1024;
const MOST_THREADS: u64 = 128;

/// The recipe for a Java robot.
#[derive(Clone)]
pub struct Robot {
    robocode: Installation,
    code: Code,
    built: Arc<Built>,
    standing: Standing,
    quota: u64,
    pub in_team: bool,
    /// With its version, as in `voidious.Diamond 1.8.22`.
    call_sign: String,
    /// The Robocode class that it extends.
    base: String,
    build: Build,
    parameters: Vec<Parameter>,
    /// The fields that the user has set. The rest are left alone, since they may be the robot's own state.
    settings: Vec<(String, f64)>,
}

impl Robot {
    /// Compiles it if it needs that, and loads its class in a JVM to learn what it is. That runs its static initialisers.
    pub fn load(robocode: &Installation, code: Code, standing: Standing) -> Result<Self, String> {
        let mut robot = Self {
            robocode: robocode.clone(),
            call_sign: code.call_sign(),
            built: Arc::new(Built::of(&code, robocode)?),
            code,
            standing,
            quota: robocode.quota_bytes(),
            in_team: false,
            base: String::new(),
            build: Build::default(),
            parameters: Vec::new(),
            settings: Vec::new(),
        };
        let (data, ledger) = (robot.data().open(&DataUse::Fresh).map_err(|error| error.to_string())?, Ledger::new());
        let mut jvm = robot.start(&Briefing::duel(), 0, &data, &ledger)?;
        let described = jvm.receive().and_then(|reply| Reply::read(&reply)?.into_description());
        let Description { base, build, fields } = described.map_err(|why| {
            let refusals = ledger.take_refusals(&robot.standing);
            refusals.iter().fold(why, |why, refusal| format!("{why}\n{}", refusal.text))
        })?;
        (robot.base, robot.build, robot.parameters) = (base, build, sliders::of(&fields));
        Ok(robot)
    }

    /// The sources that it was compiled from, if it was.
    pub fn sources(&self) -> &[PathBuf] {
        &self.built.sources
    }

    /// Starts a JVM, which loads the robot while the caller gets on with other things, and then describes it.
    fn start(&self, briefing: &Briefing, seed: u64, data: &DataFolder, ledger: &Arc<Ledger>) -> Result<Jvm, String> {
        let (scratch, debugger) = (TempDir::new().map_err(|error| error.to_string())?, briefing.debug_port);
        let private = (!self.standing.is_trusted).then(|| scratch.path());
        let (mut arguments, host) = toolchain::host_arguments(&self.robocode, debugger, private)?;
        arguments.push(self.code.class.clone().into());
        arguments.extend(self.built.class_path.iter().map(Into::into));
        let grants = Grants {
            read: [host, self.built.own.clone()].concat(),
            code: self.built.class_path.clone(),
            debugger,
            limits: Limits { memory_mebibytes: MEMORY_MEBIBYTES, threads: MOST_THREADS, quota_bytes: self.quota },
            ..Grants::default()
        };
        let (program, standing, variables) = (toolchain::java()?, &self.standing, Vec::new());
        let launch = Launch { program, arguments, variables, data, standing, grants, ledger, is_piped: true, scratch };
        let started = match debugger {
            Some(port) => Jvm::start_on(port, launch),
            None => Jvm::start(launch, Some(self.turn_time(briefing) + GRACE)),
        };
        let mut jvm = started.map_err(|error| error.to_string())?;
        jvm.send(&Request::brief(self, briefing, seed, &data.path));
        jvm.send(&Request::describe());
        self.settings.iter().for_each(|(name, value)| jvm.send(&Request::set(name, *value)));
        Ok(jvm)
    }

    /// A short one would make a result of the lab depend on how busy the machine is.
    fn turn_time(&self, briefing: &Briefing) -> Duration {
        let least = if matches!(briefing.occasion.data, DataUse::Fresh) { USUAL_TURN_TIME } else { Duration::ZERO };
        self.robocode.turn_time.max(least)
    }

    fn data(&self) -> DataSource {
        let name = self.call_sign.replace(|char: char| !char.is_alphanumeric() && char != '.', "_");
        let (name, shipped) = (PathBuf::from("robots").join(name), self.built.shipped_data.clone());
        DataSource { name, inner: PathBuf::new(), shipped, without: &[] }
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
        digest_of((
            self.built.digest,
            self.robocode.turn_time.max(USUAL_TURN_TIME),
            self.quota,
            self.standing.is_trusted,
        ))
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        let Installation { folder, turn_time, libraries } = &self.robocode;
        let paths =
            folder.iter().map(|folder| ("--robocode", folder)).chain(libraries.iter().map(|jar| ("--library", jar)));
        let time = (*turn_time > USUAL_TURN_TIME).then(|| ("--turn-time", turn_time.as_secs_f64().to_string()));
        paths
            .map(|(option, path)| (option, path.display().to_string()))
            .chain(time)
            .chain(self.standing.option())
            .collect()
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

    fn data_folder(&self) -> Option<PathBuf> {
        self.data().lasting_folder().ok()
    }

    fn runs_apart(&self) -> bool {
        true
    }
}
