//! A robot's JVM together with its data folder and its access log, which stay with it from battle to battle.

use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::build::CompiledRobot;
use super::jvm::RunningJvm;
use super::reply::{JvmReply, JvmReplyBody};
use super::request::JvmRequest;
use super::{JavaError, JavaRobotRecipe, jdk, toolchain};
use crate::bot::{BattleInfo, WarmProcesses};
use crate::hosts::data::BotDataFolder;
use crate::hosts::launcher::{AccessLog, LaunchCommand, ResourceLimits, SandboxPermissions};

/// Added to the turn time, so that a JVM can start up, and its own watchdog can stop it with a better message.
const GRACE: Duration = Duration::from_secs(20);
/// The memory limit for the whole JVM. The robot's heap is half of it.
const MEMORY_MEBIBYTES: u64 = 1024;
const MOST_THREADS: u64 = 128;

/// A JVM that has been told to reset its robot, and waits for that robot's next battle.
pub struct WarmJvm {
    robot: Arc<CompiledRobot>,
    pub jvm: RunningJvm,
    /// The sandbox is tied to this folder and this log.
    pub data: BotDataFolder,
    pub access_log: Arc<AccessLog>,
}

impl WarmJvm {
    /// Leaves a JVM to wait in `warm`, if its robot is resettable.
    pub fn keep(
        warm: &WarmProcesses,
        robot: &JavaRobotRecipe,
        mut jvm: RunningJvm,
        data: BotDataFolder,
        access_log: Arc<AccessLog>,
    ) {
        if robot.built.resettable_jar.is_some() && !access_log.has_refusals() {
            jvm.send(&JvmRequest::reset());
            warm.keep(Self { robot: robot.built.clone(), jvm, data, access_log });
        }
    }

    /// One of the robot's waiting JVMs, with its folders as they first were. A JVM that could not reset has ended.
    pub fn take(warm: &WarmProcesses, robot: &JavaRobotRecipe) -> Option<Self> {
        let mut taken = warm.take(|waiting: &Self| Arc::ptr_eq(&waiting.robot, &robot.built))?;
        let reply = taken.jvm.receive().and_then(|reply| JvmReply::read(&reply)).ok()?;
        let is_ready = matches!(reply.answer, JvmReplyBody::Done)
            && taken.data.restore().and_then(|()| taken.jvm.empty_temporary_folder()).is_ok();
        is_ready.then_some(taken)
    }
}

impl JavaRobotRecipe {
    /// Starts a JVM, which waits to be [briefed](Self::brief).
    pub(super) fn launch(
        &self,
        battle_info: &BattleInfo,
        data: &BotDataFolder,
        access_log: &Arc<AccessLog>,
    ) -> Result<RunningJvm, JavaError> {
        let (scratch, debugger) = (TempDir::new()?, battle_info.debug_port);
        let private = (!self.trust_status.is_trusted).then(|| scratch.path());
        let (mut arguments, host) = toolchain::host_arguments(&self.robocode, debugger, private)?;
        // A debugger must see the classes as they were compiled, or it could not swap in new ones.
        let resettable = Vec::from_iter(self.built.resettable_jar.clone().filter(|_| debugger.is_none()));
        arguments.push(self.code.class.clone().into());
        arguments.extend(resettable.iter().chain(&self.built.class_path).map(Into::into));
        let grants = SandboxPermissions {
            read: [host, resettable, self.built.own.clone()].concat(),
            code: self.built.class_path.clone(),
            debugger,
            limits: ResourceLimits {
                memory_mebibytes: MEMORY_MEBIBYTES,
                threads: MOST_THREADS,
                quota_bytes: self.quota,
            },
            ..SandboxPermissions::default()
        };
        let (program, trust_status, variables) = (jdk::java()?, &self.trust_status, Vec::new());
        let launch = LaunchCommand {
            program,
            arguments,
            variables,
            data,
            trust_status,
            grants,
            access_log,
            is_piped: true,
            scratch,
        };
        Ok(match debugger {
            Some(port) => RunningJvm::start_on(port, launch),
            None => RunningJvm::start(launch, Some(self.turn_time(battle_info) + GRACE)),
        }?)
    }

    /// Has a JVM load the robot for a battle, without waiting for it. Its next reply will be the robot's description.
    pub(super) fn brief(&self, jvm: &mut RunningJvm, battle_info: &BattleInfo, seed: u64, data: &BotDataFolder) {
        jvm.send(&JvmRequest::brief(self, battle_info, seed, &data.path));
        jvm.send(&JvmRequest::describe());
        self.settings.iter().for_each(|(name, value)| jvm.send(&JvmRequest::set(name, *value)));
    }
}
