//! A challenger against one of RoboRunner's test beds.

mod report;
mod scoring;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

pub use self::report::ChallengeReport;
use self::scoring::LineSample;
use super::{BattleJob, LabError, StoredBattleResult, StudyBot, StudyKind, StudySettings, TestBed};
use crate::battle::BattleEntry;
use crate::files::InputError;
use crate::roster::{BotLoader, TestBedFile, TestBedScoring};

/// The further battles are placed this many at a time, so that the result does not depend on the number of threads.
const BATCH: usize = 8;
/// A line's own variance is blended with this many battles' worth of the mean one, since a few battles can be alike by luck.
const PRIOR_BATTLES: f64 = 2.0;

/// A test bed with its opponents loaded.
pub struct Challenge {
    name: String,
    scoring: TestBedScoring,
    /// It has each different line of the file once.
    bed: TestBed,
    /// Each group's name, and its lines as indices into the bed's.
    groups: Vec<(String, Vec<usize>)>,
}

/// One bot's battles against each line of a test bed, in order.
pub type BattlesByLine = Vec<Vec<StoredBattleResult>>;

impl Challenge {
    /// Loads the opponents. `settings` is given them, since they decide the game.
    pub fn load(
        file: &TestBedFile,
        roster: &BotLoader,
        settings: impl FnOnce(&[Arc<StudyBot>]) -> Result<StudySettings, InputError>,
    ) -> Result<Self, InputError> {
        let lines = file.groups.iter().flat_map(|(_, lines)| lines).unique_by(|line| &line.bots).collect_vec();
        let names = lines.iter().flat_map(|line| line.bots.iter().map(|bot| (bot, line.number)));
        let load = |(name, line): (&String, usize)| {
            let entry = BattleEntry { name: name.clone(), ..file.load(roster, name, line)? };
            Ok::<_, InputError>((name.clone(), StudyBot::new(entry, file.reference_for(name), Vec::new())))
        };
        let loaded: Vec<_> = names.unique_by(|(name, _)| *name).collect_vec().into_par_iter().map(load).collect();
        let bots: BTreeMap<_, _> = loaded.into_iter().try_collect()?;

        let fields = lines.iter().map(|line| line.bots.iter().map(|name| bots[name].clone()).collect()).collect();
        let bed = TestBed { settings: settings(&bots.into_values().collect_vec())?, fields };
        let groups = file.groups.iter().map(|(name, own)| {
            (name.clone(), own.iter().filter_map(|line| lines.iter().position(|it| it.bots == line.bots)).collect())
        });
        Ok(Self { name: file.name.clone(), scoring: file.scoring, bed, groups: groups.collect() })
    }

    /// The bot under the name that its results are kept by: a Java robot's has its version.
    pub fn enter(&self, bot: &StudyBot) -> Result<Arc<StudyBot>, LabError> {
        let own = bot.entry.members[0].recipe.facts().robocode_name.filter(|_| !bot.entry.is_team());
        let mut name = own.unwrap_or(&bot.entry.name).to_string();
        if self.bed.fields.iter().flatten().any(|opponent| opponent.entry.name == name) {
            name += " (challenger)";
        }
        let entered = bot.named(name);
        self.bed.check(std::slice::from_ref(&entered)).map(|()| entered)
    }

    fn job(&self, bot: &Arc<StudyBot>, line: usize, season: usize) -> BattleJob {
        self.bed.job(StudyKind::Challenge, bot, season * self.bed.fields.len() + line)
    }

    /// For each line, how many battles make it up to `seasons`, or all that are stored if that is more.
    pub fn plan(&self, bot: &Arc<StudyBot>, seasons: usize, is_stored: impl Fn(&BattleJob) -> bool) -> Vec<usize> {
        let beyond = |line| (seasons..).take_while(|&season| is_stored(&self.job(bot, line, season))).count();
        (0..self.bed.fields.len()).map(|line| seasons + beyond(line)).collect()
    }

    pub fn line_count(&self) -> usize {
        self.bed.fields.len()
    }

    /// Fights the planned battles, and then `more` of them, each where it narrows the total's interval most.
    pub fn fight(
        &self,
        bot: &Arc<StudyBot>,
        mut counts: Vec<usize>,
        mut more: usize,
        run: impl Fn(&[BattleJob]) -> Result<Vec<StoredBattleResult>, InputError>,
    ) -> Result<BattlesByLine, InputError> {
        let mut battles: BattlesByLine = vec![Vec::new(); counts.len()];
        loop {
            let due = (0..counts.len()).flat_map(|line| (battles[line].len()..counts[line]).map(move |it| (it, line)));
            let due = due.sorted().collect_vec();
            let jobs = due.iter().map(|&(season, line)| self.job(bot, line, season)).collect_vec();
            due.iter().zip(run(&jobs)?).for_each(|(&(_, line), record)| battles[line].push(record));
            if more == 0 {
                return Ok(battles);
            }
            let variances = battles.iter().map(|own| LineSample::of(own, self.scoring).variance()).collect_vec();
            place_more(&mut counts, &self.weights(), &variances, more.min(BATCH));
            more -= more.min(BATCH);
        }
    }

    /// Each line's share of the total, which is the mean of the groups' means.
    fn weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.bed.fields.len()];
        for (_, lines) in &self.groups {
            lines.iter().for_each(|&line| weights[line] += 1.0 / (lines.len() * self.groups.len()) as f64);
        }
        weights
    }
}

/// Adds battles to the `counts`, each to the line where it takes most from the variance of the weighted mean.
fn place_more(counts: &mut [usize], weights: &[f64], variances: &[f64], battles: usize) {
    let usual = (variances.iter().sum::<f64>() / variances.len() as f64).max(f64::EPSILON);
    let blended = variances.iter().zip(&*counts).map(|(own, &count)| {
        let freedom = count as f64 - 1.0;
        (own * freedom + usual * PRIOR_BATTLES) / (freedom + PRIOR_BATTLES)
    });
    let blended = blended.collect_vec();
    for _ in 0..battles {
        // A line with one battle has no variance of its own yet.
        let gain = |line: usize| match counts[line] {
            1 => f64::INFINITY,
            count => weights[line] * weights[line] * blended[line] / (count * (count + 1)) as f64,
        };
        let best = (0..counts.len()).rev().max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
        best.into_iter().for_each(|line| counts[line] += 1);
    }
}
