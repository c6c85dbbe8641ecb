//! The `Brain` that exchanges each turn with a Java robot's JVM.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;

use super::jvm::RunningJvm;
use super::process::WarmJvm;
use super::reply::{JavaDebugOutput, JavaTurn, JvmReply, JvmReplyBody};
use super::request::{JavaTurnInfo, JvmRequest};
use super::{JavaError, JavaRobotRecipe, allowance, toolchain};
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind, TankColours};
use crate::bot::memory::{MemoryRequest, MemoryView};
use crate::bot::{
    Awaited, BattleInfo, BotDebugInfo, BotError, BotRecipe, BotWarning, Brain, Detail, EditableBrain, Event,
    InputEvent, Orders, OwnBattleResult, ParameterValue, ProcessBrain, Senses, TankRoundOutcome, TankStatus, TurnTime,
    WarningSeverity,
};
use crate::files::InputFingerprints;
use crate::geometry::{Angle, Point};
use crate::hosts::data::BotDataFolder;
use crate::hosts::launcher::AccessLog;
use crate::hosts::properties;
use crate::hosts::reports::{ConsoleBuffer, MAX_LINE_CHARS, RadarContacts, printable};
use crate::rng::BattleRng;

const NO_WINDOWS: &str = "java.awt.HeadlessException";

/// A Java robot in a battle. It starts the robot's JVM, and passes each turn to it.
pub struct JavaBrain {
    robot: JavaRobotRecipe,
    battle_info: BattleInfo,
    rng: BattleRng,
    /// `None` before and after the battle. If the JVM has failed, a new one is started for the next round.
    jvm: Option<Result<RunningJvm, BotError>>,
    /// The JVM has yet to say that it has loaded the robot.
    is_loading: bool,
    /// The robot's data folder, which is opened when its first JVM starts.
    data: Option<BotDataFolder>,
    access_log: Arc<AccessLog>,
    round: u32,
    turn: u32,
    earlier_turns: u32,
    position: Point,
    /// By tank id.
    alive: Vec<bool>,
    contacts: RadarContacts,
    console: ConsoleBuffer,
    /// Warnings that the robot raised on this turn, such as exceptions that did not stop it.
    warnings: Vec<BotWarning>,
    /// The start of a line that the robot has not finished printing.
    unfinished: String,
    display: JavaDebugOutput,
    /// The key and mouse events for its next turn.
    input: Vec<InputEvent>,
    /// The user's latest pins and corrections, which a new JVM must be given too.
    inspection: Option<MemoryRequest>,
    /// Robocode's time for a turn, if the battle needs it.
    allowed: Option<Duration>,
    turn_time: Option<TurnTime>,
    late: Option<LateOrders>,
    /// What the robot is waiting for, and its latest orders, for as long as it need not be woken.
    sleep: Option<(Awaited, Orders)>,
}

/// Orders that took too long, and wait while the robot skips turns.
struct LateOrders {
    orders: Orders,
    /// The turn on which they take effect, and the one on which the robot is out if they have not.
    due: u32,
    deadline: u32,
}

impl JavaBrain {
    pub fn new(robot: JavaRobotRecipe, battle_info: BattleInfo, rng: BattleRng) -> Self {
        let is_judged = battle_info.run_options.timed || battle_info.run_options.skips_turns;
        let is_judged = is_judged && battle_info.debug_port.is_none();
        Self {
            allowed: is_judged.then(|| toolchain::cpu_constant(&robot.robocode).ok()).flatten(),
            inspection: None,
            turn_time: None,
            late: None,
            sleep: None,
            robot,
            battle_info,
            rng,
            jvm: None,
            is_loading: false,
            data: None,
            access_log: AccessLog::new(),
            round: 0,
            turn: 0,
            earlier_turns: 0,
            position: Point::ZERO,
            alive: Vec::new(),
            contacts: RadarContacts::default(),
            console: ConsoleBuffer::default(),
            warnings: Vec::new(),
            unfinished: String::new(),
            display: JavaDebugOutput::default(),
            input: Vec::new(),
        }
    }

    fn start_jvm(&mut self) -> Result<RunningJvm, JavaError> {
        let warm = self.battle_info.run_options.warm.as_ref().filter(|_| self.data.is_none());
        let (mut jvm, data) = match warm.and_then(|warm| WarmJvm::take(warm, &self.robot)) {
            Some(WarmJvm { jvm, data, access_log, .. }) => {
                self.access_log = access_log;
                (jvm, &*self.data.insert(data))
            }
            None => {
                let opened = || self.robot.data().open(&self.battle_info.run_options.data);
                let data = self.data.take().map_or_else(opened, Ok)?;
                let data = &*self.data.insert(data);
                (self.robot.launch(&self.battle_info, data, &self.access_log)?, data)
            }
        };
        self.robot.brief(&mut jvm, &self.battle_info, self.rng.random(), data);
        Ok(jvm)
    }

    fn send(&mut self, request: &[u8]) {
        self.jvm.iter_mut().flatten().for_each(|jvm| jvm.send(request));
    }

    /// Waits for the answer to the latest request.
    fn answer(&mut self) -> Result<JvmReplyBody, BotError> {
        if std::mem::take(&mut self.is_loading) {
            let absent = |BotError(why): &BotError| BotWarning { text: why.clone(), severity: WarningSeverity::Absent };
            self.answer().inspect_err(|fault| self.warnings.push(absent(fault)))?;
        }
        let message = match &mut self.jvm {
            Some(Ok(jvm)) => jvm.receive(),
            Some(Err(fault)) => return Err(fault.clone()),
            None => Err(JavaError::OutOfStep),
        };
        let answer =
            message.and_then(|message| JvmReply::read(&message)).map(|JvmReply { printed, errors, answer }| {
                self.print(&printed, !matches!(answer, JvmReplyBody::Orders(_) | JvmReplyBody::Memory(_)));
                let fault = if let JvmReplyBody::Fault(why) = &answer { Some(why) } else { None };
                if !self.robot.trust_status.is_trusted
                    && errors.iter().chain(fault).any(|error| error.contains(NO_WINDOWS))
                {
                    self.access_log.refuse("open a window");
                }
                self.warnings.extend(errors.into_iter().map(BotWarning::serious));
                answer
            });
        self.warnings.extend(self.access_log.take_refusals(&self.robot.trust_status));
        match answer {
            Ok(JvmReplyBody::Fault(why)) => Err(BotError(why)),
            Ok(JvmReplyBody::Collapse(why)) => Err(self.abandon(&JavaError::Collapsed(why))),
            Err(error) => Err(self.abandon(&error)),
            Ok(answer) => Ok(answer),
        }
    }

    fn abandon(&mut self, error: &JavaError) -> BotError {
        self.jvm = Some(Err(BotError(error.to_string())));
        BotError(error.to_string())
    }

    fn print(&mut self, text: &str, is_last: bool) {
        self.unfinished += text;
        let is_all = is_last || self.unfinished.len() > MAX_LINE_CHARS;
        let end = if is_all { self.unfinished.len() } else { self.unfinished.rfind('\n').map_or(0, |end| end + 1) };
        for line in self.unfinished.drain(..end).as_str().lines() {
            self.console.say(ConsoleLineKind::Remark, printable(line, MAX_LINE_CHARS));
        }
    }

    /// Gives the late orders once they are due. Until then the tank carries on with its old ones.
    fn wait_for(&mut self, late: LateOrders, senses: &Senses) -> Result<Orders, BotError> {
        if senses.turn >= late.deadline {
            self.send_senses(&Senses { events: &[], ..senses.clone() }, Some(TankRoundOutcome::Died));
            self.answer()?;
            return Err(BotError("it skipped so many turns in a row that Robocode would remove it".into()));
        }
        if senses.turn >= late.due {
            return Ok(late.orders);
        }
        self.late = Some(late);
        Ok(Orders::default())
    }

    fn note(&mut self, senses: &Senses) {
        (self.turn, self.position) = (senses.turn, senses.me.chassis.position);
        self.contacts.note(senses, &self.battle_info);
        for event in senses.events {
            if let Event::TankDied(tank) = *event {
                self.alive[tank] = false;
            }
        }
    }
}

/// The orders that a sleeping robot would give if it were woken: all that it has yet to do, and nothing new.
fn carried_on(latest: &Orders, me: &TankStatus) -> Orders {
    Orders {
        ahead: Some(me.chassis.distance_remaining),
        turn: Some(me.chassis.turn_remaining),
        turn_gun: Some(me.gun_turn_remaining),
        turn_radar: Some(me.radar_turn_remaining),
        scan: false,
        fire: None,
        fire_along: None,
        messages: Vec::new(),
        ..*latest
    }
}

impl Brain for JavaBrain {
    fn start_round(&mut self, round: u32) {
        let tanks = self.battle_info.sides.len();
        (self.round, self.alive, self.contacts) = (round, vec![true; tanks], RadarContacts::default());
        self.earlier_turns = self.earlier_turns.saturating_add(std::mem::take(&mut self.turn));
        self.console.start_round();
        self.warnings.clear();
        if !matches!(self.jvm, Some(Ok(_))) {
            (self.jvm, self.is_loading) = (Some(self.start_jvm().map_err(|error| BotError(error.to_string()))), true);
        }
    }

    fn think(&mut self, senses: &Senses) -> Result<Orders, BotError> {
        if let Some(late) = self.late.take() {
            self.turn_time = None;
            self.display.properties.retain(|(key, _)| key != properties::PAUSE);
            return self.wait_for(late, senses);
        }
        if let Some((_, orders)) = &self.sleep {
            self.turn_time = Some(TurnTime { allowed: self.allowed, ..TurnTime::default() });
            return Ok(carried_on(orders, &senses.me));
        }
        let JvmReplyBody::Orders(turn) = self.answer()? else {
            return Err(self.abandon(&JavaError::OutOfStep));
        };
        let JavaTurn { orders, spent, has_used_files, awaited, display } = *turn;
        let time = self.allowed.map_or(spent.into(), |allowed| allowance::judge(spent, senses.turn, allowed));
        (self.turn_time, self.display) = (Some(time), display);
        if let Some(request) = self.inspection.clone().filter(|_| senses.turn == 0) {
            self.inspect(&request);
        }
        let skips = if self.battle_info.run_options.skips_turns { time.skips } else { 0 };
        self.sleep = (awaited != Awaited::NextTurn && skips == 0).then(|| (awaited, orders.clone()));
        let deadline = senses.turn + allowance::most_skips(has_used_files) + 1;
        self.wait_for(LateOrders { orders, due: senses.turn.saturating_add(skips), deadline }, senses)
    }

    fn end_round(&mut self, _: &Senses, _: TankRoundOutcome) -> Result<(), BotError> {
        self.alive[self.battle_info.me] = false;
        self.display = JavaDebugOutput { colours: self.display.colours, ..JavaDebugOutput::default() };
        self.answer().map(drop)
    }

    fn warnings(&self) -> &[BotWarning] {
        &self.warnings
    }

    fn explain(&self, _: Detail) -> BotDebugInfo {
        let mut debug_info = BotDebugInfo {
            contacts: self.contacts.on(self.turn),
            log: self.console.lines.clone(),
            paint: self.display.paint.clone(),
            colours: Some(self.display.colours).filter(|colours| *colours != TankColours::default()),
            ..BotDebugInfo::default()
        };
        // Waves that the robot reports for itself replace those that were found.
        self.display.memory.explain(self.turn, &mut debug_info);
        properties::explain(&self.display.properties, Angle::from_radians, self.position, self.turn, &mut debug_info);
        debug_info
    }

    fn as_editable(&mut self) -> Option<&mut dyn EditableBrain> {
        Some(self)
    }

    fn as_process(&mut self) -> Option<&mut dyn ProcessBrain> {
        Some(self)
    }
}

impl ProcessBrain for JavaBrain {
    fn send_senses(&mut self, senses: &Senses, outcome: Option<TankRoundOutcome>) {
        self.note(senses);
        self.console.lines.clear();
        self.warnings.clear();
        self.late.take_if(|_| outcome.is_some());
        self.sleep.take_if(|(awaited, _)| outcome.is_some() || !self.input.is_empty() || !awaited.is_quiet(senses));
        if self.sleep.is_some() {
            return;
        }
        let BattleInfo { me, sides, sentries, .. } = &self.battle_info;
        let others =
            || self.alive.iter().positions(|alive| *alive).filter(|tank| tank != me && !sentries.contains(tank));
        let now = JavaTurnInfo {
            round: self.round - 1,
            total_turns: self.earlier_turns.saturating_add(self.turn),
            outcome,
            is_skipped: self.late.is_some(),
            decided: outcome.is_some_and(|outcome| {
                outcome != TankRoundOutcome::Died || others().map(|tank| sides[tank]).all_equal()
            }),
            others: others().count(),
            living_sentries: sentries.iter().filter(|&&sentry| self.alive[sentry]).count(),
            sentries,
            input: &std::mem::take(&mut self.input),
        };
        self.send(&JvmRequest::turn(senses, &now));
    }

    fn end_battle(&mut self, result: OwnBattleResult) -> Vec<ConsoleLine> {
        let (said_before, warned_before) = (self.console.lines.len(), self.warnings.len());
        if matches!(self.jvm, Some(Ok(_))) {
            self.send(&JvmRequest::end_battle(&self.battle_info.names[self.battle_info.me], result));
            if let Err(BotError(why)) = self.answer() {
                self.console.say(ConsoleLineKind::Error, why);
            }
        }
        if let (Some(Ok(jvm)), Some(warm)) = (self.jvm.take(), &self.battle_info.run_options.warm)
            && let Some(data) = self.data.take()
        {
            // The JVM's log goes on growing in its later battles.
            let so_far = self.access_log.copy();
            WarmJvm::keep(warm, &self.robot, jvm, data, std::mem::replace(&mut self.access_log, so_far));
        }
        self.warnings.drain(warned_before..).for_each(|error| self.console.say(ConsoleLineKind::Error, error.text));
        self.console.lines.split_off(said_before)
    }

    fn turn_time(&self) -> Option<TurnTime> {
        self.turn_time
    }

    fn inspect(&mut self, request: &MemoryRequest) -> Option<MemoryView> {
        self.inspection = Some(request.clone());
        self.jvm.as_ref()?.as_ref().ok()?;
        self.send(&JvmRequest::inspect(request));
        let JvmReplyBody::Memory(view) = self.answer().ok()? else { return None };
        view
    }

    fn inputs(&self) -> Option<InputFingerprints> {
        self.access_log.inputs()
    }
}

impl EditableBrain for JavaBrain {
    fn set(&mut self, path: &str, value: &ParameterValue) {
        if let ParameterValue::Number(number) = *value {
            self.robot.set(path, number);
            self.send(&JvmRequest::set(path, number));
        }
    }

    fn input(&mut self, event: InputEvent) {
        let is_alive = self.alive[self.battle_info.me];
        self.input.extend(Some(event).filter(|_| is_alive && self.robot.facts().wants_input_events));
    }

    /// Takes another recipe's parameter values. The old code keeps running, since its statics cannot be carried over.
    fn reload(&mut self, recipe: &dyn BotRecipe) -> bool {
        let robot = (recipe as &dyn Any)
            .downcast_ref::<JavaRobotRecipe>()
            .filter(|robot| robot.code.class == self.robot.code.class);
        let is_dropped = |path: &str| robot.is_some_and(|robot| robot.parameters.iter().all(|new| new.path != path));
        let dropped = self.robot.settings.extract_if(.., |(path, _)| path.contains('.') && is_dropped(path));
        dropped.collect_vec().into_iter().for_each(|(path, _)| self.send(&JvmRequest::unset(&path)));
        self.robot.parameters.retain(|old| !is_dropped(&old.path) || !old.path.contains('.'));
        let changed =
            robot.iter().flat_map(|robot| &robot.parameters).filter(|new| !self.robot.parameters.contains(new));
        changed.collect_vec().into_iter().for_each(|parameter| self.set(&parameter.path, &parameter.value));
        robot.is_some()
    }
}
