//! What a bot's processes have read, and what the sandbox refused them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::TrustStatus;
use crate::bot::BotWarning;
use crate::files::{InputFingerprints, ObservedInputAspect};
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

const MOST_REFUSALS: usize = 30;
const MOST_INPUTS: usize = 100_000;

/// The files that a bot's processes have read, and what they were refused.
pub struct AccessLog(Mutex<Entries>);

#[derive(Clone)]
struct Entries {
    /// What the sandbox has refused, with no repeats.
    refusals: Vec<String>,
    told: usize,
    /// What has been read, or `None` if some reads were not recorded.
    inputs: Option<InputFingerprints>,
}

impl AccessLog {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(Entries {
            refusals: Vec::new(),
            told: 0,
            inputs: Some(InputFingerprints::default()),
        })))
    }

    /// Fingerprints of all that has been read, or `None` if some reads were not recorded.
    pub fn inputs(&self) -> Option<InputFingerprints> {
        self.entries().inputs.clone()
    }

    /// A log that stays as this one is now.
    pub fn copy(&self) -> Arc<Self> {
        Arc::new(Self(Mutex::new(self.entries().clone())))
    }

    pub fn has_refusals(&self) -> bool {
        !self.entries().refusals.is_empty()
    }

    /// The refusals since the last call, as warnings. The battle's first one also says how to trust the bot.
    pub fn take_refusals(&self, trust_status: &TrustStatus) -> Vec<BotWarning> {
        let Entries { refusals, told, .. } = &mut *self.entries();
        let untold = refusals.iter().enumerate().skip(std::mem::replace(told, refusals.len()));
        let worded = untold.map(|(number, refusal)| match number {
            0 => format!("{refusal}. It is confined; if you trust it: {}", trust_status.how_to_trust()),
            _ => refusal.clone(),
        });
        worded.map(BotWarning::serious).collect()
    }

    /// Records a refusal. `attempt` completes the sentence "it tried to ...".
    pub fn refuse(&self, attempt: &str) {
        self.report(&format!("it tried to {attempt}, and was refused"));
    }

    pub(super) fn report(&self, text: &str) {
        let (refusals, text) = (&mut self.entries().refusals, printable(text, MAX_LINE_CHARS));
        if refusals.len() < MOST_REFUSALS && !refusals.contains(&text) {
            refusals.push(text);
        }
    }

    pub(super) fn note(&self, name: PathBuf, aspect: ObservedInputAspect) {
        let inputs = &mut self.entries().inputs;
        inputs.take_if(|inputs| inputs.count() >= MOST_INPUTS);
        if let Some(inputs) = inputs {
            inputs.note(name, aspect);
        }
    }

    pub(super) fn lose_track(&self) {
        self.entries().inputs = None;
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
