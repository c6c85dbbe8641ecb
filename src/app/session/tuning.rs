//! Changing a battle: sliders, reloaded files, the user's driving, and re-running from the playhead.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::script::{Script, Step};
use super::worker::{Command, Worker};
use super::{Session, State};
use crate::battle::{Edit, Member, Setup};
use crate::bot::{Baseline, Controls, DataUse, Parameter, TankId, Value};
use crate::frame::Change;
use crate::replay::{Note, Recorder};

/// After a bullet's old hit, by when it has clearly gone by.
const TURNS_TO_PASS: usize = 2;

const RELOADED: &str = "file reloaded";
const DOES_NOT_REPEAT: &str = "This battle does not repeat, so it cannot be re-run from here: a bot has randomness \
    or threads of its own, or has been rebuilt. Restart plays it anew with these values.";

pub struct Tuning {
    /// As the battle began.
    setup: Setup,
    pub baseline: Baseline,
    script: Script,
    /// Changes made while rewound. They wait for a re-run, or for the playhead to reach the front.
    pending: Vec<Step>,
    /// Each tank whose file has been saved, as that has it now.
    reloaded: BTreeMap<TankId, Member>,
    /// The chosen tank's controls.
    sliders: Option<Sliders>,
    /// The run that a re-run is replacing, until that has caught up with it.
    retreat: Option<Retreat>,
}

struct Retreat {
    worker: Worker,
    script: Script,
    pending: Vec<Step>,
}

pub struct Sliders {
    member: Member,
    /// As they are at the playhead, and as the bot's file has them.
    pub now: Vec<Parameter>,
    pub untuned: Vec<Parameter>,
}

impl Tuning {
    pub fn new(setup: Setup, baseline: Baseline, script: Script) -> Self {
        Self { setup, baseline, script, pending: Vec::new(), reloaded: BTreeMap::new(), sliders: None, retreat: None }
    }
}

impl Session {
    /// A tank as it is at the playhead, with any pending changes. A replay has none.
    pub fn member(&self, tank: TankId) -> Option<Member> {
        let Tuning { setup, script, pending, .. } = self.tuning.as_ref()?;
        let tank = setup.kin(tank).start;
        let pending = pending.iter().rev().find_map(|step| step.made_of(tank)).cloned();
        let edited = || script.member(tank, (!self.live).then(|| self.playhead()));
        pending.or_else(edited).or_else(|| setup.tanks().nth(tank).map(|(_, member)| member.clone()))
    }

    /// The battle with every tank as it is at the playhead.
    pub fn setup(&self) -> Option<Setup> {
        let mut setup = self.tuning.as_ref()?.setup.clone();
        for (tank, member) in (0..).step_by(self.physics.copies()).zip(setup.members_mut()) {
            *member = self.member(tank)?;
        }
        Some(setup)
    }

    /// The chosen tank's at the playhead, going by the timeline alone.
    pub fn recorded_parameters(&self) -> Vec<Parameter> {
        let was_edited = |round: &u32| self.outlines.get(*round as usize - 1).is_some_and(|outline| outline.edited);
        let earlier: Vec<_> =
            (1..self.round.number).filter(was_edited).filter_map(|round| self.timeline.round(round)).collect();
        let mut parameters = self.timeline.header.parameters[self.chosen].clone();
        for (_, note) in
            earlier.iter().flat_map(|round| &round.notes).chain(self.round.notes_until(self.frame.moment.turn))
        {
            if let Note::Change(change) = note
                && change.tank() == self.chosen
            {
                change.apply(&mut parameters);
            }
        }
        parameters
    }

    pub fn sliders(&self) -> Option<&Sliders> {
        self.tuning.as_ref()?.sliders.as_ref()
    }

    /// Lists the chosen tank's parameters again, if it is no longer the same.
    pub fn refresh_sliders(&mut self) {
        let (Some(member), Some(tuning)) = (self.member(self.chosen), &mut self.tuning) else { return };
        if !tuning.sliders.as_ref().is_some_and(|sliders| Arc::ptr_eq(&sliders.member.recipe, &member.recipe)) {
            tuning.sliders =
                Some(Sliders { now: member.recipe.parameters(), untuned: member.original.parameters(), member });
        }
        if let Some(sliders) = &tuning.sliders {
            self.line_up.tanks[self.chosen].summary = sliders.member.recipe.summary();
        }
    }

    /// Changes a parameter of the chosen tank.
    pub fn tune(&mut self, path: &str, value: Value) {
        let (tank, Some(member)) = (self.chosen, self.member(self.chosen)) else { return };
        let is_choice = matches!(value, Value::Name(_));
        let tuned = if is_choice { member.choosing(path, &value) } else { member.tuned(path, &value) };
        match tuned {
            Ok(member) if is_choice => {
                self.replace(tank, member, &Change::Set { tank, path: path.into(), value }.to_string())
            }
            Ok(member) => self.change(tank, Edit::Set { tank, path: path.into(), value }, member),
            Err(error) => self.notice = Some(error),
        }
    }

    /// Puts the chosen tank back to what its file says.
    pub fn reset(&mut self) {
        if let Some(member) = self.member(self.chosen) {
            self.replace(self.chosen, Member { recipe: member.original.clone(), ..member }, "values reset");
        }
    }

    /// Makes a tank into the bot that its file now describes.
    pub fn reload(&mut self, tank: TankId, member: Member) {
        if let Some(tuning) = &mut self.tuning {
            tuning.reloaded.insert(tank, member.clone());
        }
        self.replace(tank, member, RELOADED);
    }

    /// Reloads again each file that was saved after the playhead, for when that future is about to be given up.
    pub(super) fn catch_up_with_files(&mut self) {
        for (tank, saved) in self.tuning.as_ref().map(|tuning| tuning.reloaded.clone()).unwrap_or_default() {
            if let Some(stale) = self.member(tank).filter(|member| !Arc::ptr_eq(&member.original, &saved.original)) {
                self.replace(tank, Member { original: saved.original.clone(), ..stale.rebased(&saved) }, RELOADED);
            }
        }
    }

    /// Makes a tank into another bot.
    fn replace(&mut self, tank: TankId, member: Member, why: &str) {
        self.change(tank, Edit::Reload { tank, recipe: member.recipe.clone(), why: why.into() }, member);
    }

    fn change(&mut self, tank: TankId, edit: Edit, member: Member) {
        if let Some(tuning) = &mut self.tuning {
            tuning.pending.push(Step { edit, result: Some((tuning.setup.kin(tank).start, member)) });
        }
        if self.live {
            self.apply_pending();
        }
        self.refresh_sliders();
    }

    pub(super) fn apply_pending(&mut self) {
        let Some(tuning) = self.tuning.as_mut().filter(|tuning| !tuning.pending.is_empty()) else { return };
        let script = tuning.script.clone();
        for step in std::mem::take(&mut tuning.pending) {
            step.moved(|tank| self.member(tank)).into_iter().for_each(|step| script.add(step));
        }
        self.catch_up_with_files();
    }

    pub fn has_pending(&self) -> bool {
        self.tuning.as_ref().is_some_and(|tuning| !tuning.pending.is_empty())
    }

    /// Whether the battle's first frame is waiting for some program to start or to join.
    pub fn awaits_programs(&self) -> bool {
        let has_any = |tuning: &Tuning| tuning.setup.tanks().any(|(_, member)| member.recipe.runs_apart());
        self.timeline.head().is_none() && self.tuning.as_ref().is_some_and(has_any)
    }

    pub fn has_driver(&self) -> bool {
        (0..self.line_up.tanks.len()).any(|tank| self.member(tank).is_some_and(|member| member.recipe.wants_controls()))
    }

    pub fn control(&mut self, controls: Controls) {
        if let Some(tuning) = self.tuning.as_ref().filter(|_| self.live) {
            tuning.script.add(Step { edit: Edit::Control(controls), result: None });
        }
    }

    /// Fights the battle again with the pending changes made at the playhead, and keeps this run as a ghost.
    ///
    /// Brains cannot be copied, so they are built anew and played from round 1.
    pub fn rerun(&mut self) {
        if matches!(self.state, State::Seeking { .. }) {
            return;
        }
        if self.has_pending() {
            self.catch_up_with_files();
        }
        let playhead = self.playhead();
        let Some(tuning) = &mut self.tuning else { return };
        if tuning.setup.has_guest() {
            return self.notice = Some("A bot that you start yourself cannot be re-run. Restart plays anew.".into());
        }
        let pending = std::mem::take(&mut tuning.pending);
        let script = tuning.script.rewritten(playhead, pending.clone());
        let recorder = Recorder::fork(&self.timeline, &self.round);
        self.ghost = Some(std::mem::replace(&mut self.timeline, recorder.timeline().clone()));
        self.outlines.truncate(self.round.number as usize - 1);
        self.worker.send(Command::Halt);
        let again =
            Worker::fight(tuning.setup.clone(), DataUse::Again(tuning.baseline.clone()), script.clone(), recorder);
        let worker = std::mem::replace(&mut self.worker, again);
        let retreat = Retreat { worker, script: std::mem::replace(&mut tuning.script, script), pending };
        // Only one JVM at a time can listen for a debugger.
        tuning.retreat = tuning.setup.tanks().all(|(_, member)| member.debug_port.is_none()).then_some(retreat);
        // Whoever asked why a bullet hit wants to see what becomes of it this time.
        self.stop_at = self.case.take().map(|case| self.round.first + case.inquest.hit_on as usize + TURNS_TO_PASS);
        self.live = false;
        self.run_to(self.frame.moment, true);
    }

    /// Whether a re-run is still on its way to the playhead.
    pub(super) fn is_rerunning(&self) -> bool {
        self.tuning.as_ref().is_some_and(|tuning| tuning.retreat.is_some())
    }

    /// Whether any re-run that has now caught up came to the frame on show. If so, there is no going back.
    pub(super) fn settle_rerun(&mut self) -> bool {
        let arrival = self.timeline.number_of(self.frame.moment).and_then(|number| self.timeline.frame(number));
        let Some(tuning) = &mut self.tuning else { return true };
        tuning.retreat.take_if(|_| arrival.is_some_and(|frame| frame.repeats(&self.frame)));
        tuning.retreat.is_none()
    }

    /// Goes back to the run that a re-run failed to repeat, and returns what to tell the user.
    pub(super) fn abandon_rerun(&mut self) -> String {
        if let Some(tuning) = &mut self.tuning
            && let Some((retreat, timeline)) = tuning.retreat.take().zip(self.ghost.take())
        {
            (self.worker, tuning.script, tuning.pending) = (retreat.worker, retreat.script, retreat.pending);
            (self.timeline, self.stop_at) = (timeline, None);
        }
        DOES_NOT_REPEAT.into()
    }
}
