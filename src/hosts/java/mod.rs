//! Robocode's own robots, each in a JVM of its own. `docs/robocode.md` is their manual.
//!
//! `host/` is the Java that runs in that JVM, against the user's `robocode.jar`. It is compiled on first use.

mod allowance;
mod archive;
mod brain;
mod build;
mod code;
mod error;
mod installation;
pub mod java_text;
mod jdk;
mod jvm;
mod process;
mod project;
mod reply;
mod request;
mod resettable;
mod sliders;
mod tags;
mod toolchain;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use self::archive::JarArchive;
use self::brain::JavaBrain;
use self::build::CompiledRobot;
pub use self::code::RobotLocation;
use self::error::JavaError;
pub use self::installation::{RobocodeInstallation, RobocodePropertiesFile};
pub use self::jdk::{describe_jdk, java};
use self::reply::{JvmReply, RobotClassInfo};
use super::data::BotDataLocations;
use super::launcher::{AccessLog, TrustStatus};
use super::{USUAL_TURN_TIME, digest_of};
use crate::bot::{
    BattleInfo, BotFacts, BotRecipe, BuiltBrain, Parameter, ParameterError, ParameterValue, ProcessRecipe,
    SavedDataMode, find_parameter,
};
use crate::rng::BattleRng;
use crate::rules::TankKind;

/// The recipe for a Java robot.
#[derive(Clone)]
pub struct JavaRobotRecipe {
    robocode: RobocodeInstallation,
    code: RobotLocation,
    built: Arc<CompiledRobot>,
    trust_status: TrustStatus,
    quota: u64,
    pub in_team: bool,
    /// The robot's class name and version, as in `voidious.Diamond 1.8.22`.
    robocode_name: String,
    /// The Robocode class that it extends.
    base: String,
    build: TankKind,
    input_handlers: Vec<String>,
    parameters: Vec<Parameter>,
    /// The fields that the user has set. The rest are left alone, since they may be the robot's own state.
    settings: Vec<(String, f64)>,
}

impl JavaRobotRecipe {
    /// Compiles the robot if need be, and inspects its class in a JVM. That runs the class's static initialisers.
    pub fn load(
        robocode: &RobocodeInstallation,
        code: RobotLocation,
        trust_status: TrustStatus,
    ) -> Result<Self, JavaError> {
        let mut robot = Self {
            robocode: robocode.clone(),
            robocode_name: code.robocode_name(),
            built: Arc::new(CompiledRobot::of(&code, robocode)?),
            code,
            trust_status,
            quota: robocode.quota_bytes(),
            in_team: false,
            base: String::new(),
            build: TankKind::default(),
            input_handlers: Vec::new(),
            parameters: Vec::new(),
            settings: Vec::new(),
        };
        let RobotClassInfo { base, build, input_handlers, fields } = robot.description()?;
        (robot.base, robot.build, robot.parameters) = (base, build, sliders::of(&fields));
        robot.input_handlers = input_handlers;
        Ok(robot)
    }

    /// The sources that the robot was compiled from. There are none for a jar or a class file.
    pub fn sources(&self) -> &[PathBuf] {
        &self.built.sources
    }

    /// What a JVM finds on loading the robot. It is kept in the cache if the robot's code is all that it depends on.
    fn description(&self) -> Result<RobotClassInfo, JavaError> {
        const FILE: &str = "reply";
        let ask = || {
            let (data, access_log) = (self.data().open(&SavedDataMode::Fresh)?, AccessLog::new());
            let mut jvm = self.launch(&BattleInfo::duel(), &data, &access_log)?;
            self.brief(&mut jvm, &BattleInfo::duel(), 0, &data);
            let checked = |reply: Vec<u8>| JvmReply::read(&reply)?.into_description().map(|_| reply);
            jvm.receive().and_then(checked).map_err(|error| {
                let refusals: Vec<_> =
                    access_log.take_refusals(&self.trust_status).into_iter().map(|one| one.text).collect();
                if refusals.is_empty() { error } else { JavaError::AfterRefusals { error: error.into(), refusals } }
            })
        };
        let reply = match &self.built.resettable_jar {
            Some(jar) => {
                let host = toolchain::host_arguments(&self.robocode, None, None)?.1;
                let key = digest_of((jar, host, jdk::java()?, self.digest()));
                let folder = toolchain::cached("description", key, |out| Ok(fs::write(out.join(FILE), ask()?)?))?;
                fs::read(folder.join(FILE))?
            }
            None => ask()?,
        };
        JvmReply::read(&reply)?.into_description()
    }

    /// The time limit for a turn. With fresh data, as in the lab, it is never so short that a busy machine matters.
    fn turn_time(&self, battle_info: &BattleInfo) -> Duration {
        let least =
            if matches!(battle_info.run_options.data, SavedDataMode::Fresh) { USUAL_TURN_TIME } else { Duration::ZERO };
        self.robocode.turn_time.max(least)
    }

    fn data(&self) -> BotDataLocations {
        let name = self.robocode_name.replace(|char: char| !char.is_alphanumeric() && char != '.', "_");
        let (name, shipped) = (PathBuf::from("robots").join(name), self.built.shipped_data.clone());
        BotDataLocations { name, inner: PathBuf::new(), shipped, without: &[] }
    }

    fn set(&mut self, name: &str, value: f64) {
        self.settings.retain(|(other, _)| other != name);
        self.settings.push((name.into(), value));
        let named = self.parameters.iter_mut().filter(|parameter| parameter.path == name);
        named.for_each(|parameter| parameter.value = ParameterValue::Number(value));
    }
}

impl BotRecipe for JavaRobotRecipe {
    fn build(&self, battle_info: BattleInfo, rng: BattleRng) -> BuiltBrain {
        BuiltBrain::Tank(Box::new(JavaBrain::new(self.clone(), battle_info, rng)))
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
            self.trust_status.is_trusted,
        ))
    }

    fn tuned(&self, path: &str, value: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError> {
        let mut tuned = self.clone();
        // Only the running robot can say whether there is a number at a path.
        let is_path = path.contains('.') && path.split('.').all(|step| step.starts_with(|first| first != '['));
        if is_path && self.parameters.iter().all(|parameter| parameter.path != path) {
            tuned.parameters.push(sliders::at(path, value));
        }
        let parameter = find_parameter(&tuned.parameters, path)?.clone();
        parameter.check(value)?;
        if let ParameterValue::Number(number) = value {
            tuned.set(&parameter.path, *number);
        }
        Ok(Arc::new(tuned))
    }

    fn facts(&self) -> BotFacts<'_> {
        // Many robots switch their painting with a key press. Only one that is steered must know of a key's release.
        let has = |handler: &str| self.input_handlers.iter().any(|own| own == handler);
        BotFacts {
            build: self.build,
            robocode_name: Some(&self.robocode_name),
            wants_controls: has("onKeyPressed") && has("onKeyReleased"),
            wants_input_events: !self.input_handlers.is_empty(),
            has_open_memory: true,
            ..BotFacts::default()
        }
    }

    fn as_process(&self) -> Option<&dyn ProcessRecipe> {
        Some(self)
    }
}

impl ProcessRecipe for JavaRobotRecipe {
    fn options(&self) -> Vec<(&'static str, String)> {
        let RobocodeInstallation { folder, turn_time, libraries } = &self.robocode;
        let paths =
            folder.iter().map(|folder| ("--robocode", folder)).chain(libraries.iter().map(|jar| ("--library", jar)));
        let time = (*turn_time > USUAL_TURN_TIME).then(|| ("--turn-time", turn_time.as_secs_f64().to_string()));
        paths
            .map(|(option, path)| (option, path.display().to_string()))
            .chain(time)
            .chain(self.trust_status.option())
            .collect()
    }

    fn data_folder(&self) -> Option<PathBuf> {
        self.data().lasting_folder().ok()
    }
}
