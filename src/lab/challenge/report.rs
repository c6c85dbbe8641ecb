//! What a test bed says about a challenger. Its JSON is a public format, and must not change.

use itertools::Itertools;
use serde::Serialize;

use super::scoring::{LineSample, weighted_mean};
use super::{BattlesByLine, Challenge};
use crate::lab::{BotErrorSummary, LeagueTable, MeanWithInterval, StoredBattleResult, StudyKind};
use crate::roster::TestBedScoring;

/// The problem bot index compares the challenger with this many peers, the nearest to it in APS.
const PEERS: usize = 3;
const PROBLEM_BOTS: usize = 5;

/// A challenger's figures. Each is a fraction: RoboRunner's figure is 100 times as much.
#[derive(Serialize)]
pub struct ChallengeReport {
    pub test_bed: String,
    pub scoring: TestBedScoring,
    pub challenger: BotVersion,
    pub battles: usize,
    pub score: MeanWithInterval,
    /// The RoboRumble's figures.
    pub aps: MeanWithInterval,
    pub survival: MeanWithInterval,
    pub pwin: MeanWithInterval,
    /// The version of the challenger that was run last before this one, and the score less that version's.
    pub previous: Option<BotVersion>,
    pub change: Option<MeanWithInterval>,
    pub peers: Vec<BotVersion>,
    /// Indices into `lines`, worst first: by the problem bot index, or by the score if there are no peers.
    pub problems: Vec<usize>,
    /// There are none unless the file has several.
    pub groups: Vec<GroupResult>,
    pub lines: Vec<LineResult>,
    pub failures: Vec<BotErrorSummary>,
}

/// A bot's name, and the hash of its code and values.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct BotVersion {
    pub name: String,
    pub version: String,
}

/// The mean over one group's lines.
#[derive(Serialize)]
pub struct GroupResult {
    pub name: String,
    pub score: MeanWithInterval,
}

/// The challenger's figures against one line's opponents.
#[derive(Serialize)]
pub struct LineResult {
    pub opponents: Vec<String>,
    pub group: String,
    pub battles: usize,
    pub score: MeanWithInterval,
    pub change: Option<MeanWithInterval>,
    /// The problem bot index: its percent score here less its peers', each taken from that bot's own mean.
    pub pbi: Option<f64>,
    pub worst: WorstBattle,
}

/// The battle in which the challenger's figure was lowest.
#[derive(Serialize)]
pub struct WorstBattle {
    pub score: f64,
    pub seed: u64,
    pub command: String,
}

impl BotVersion {
    fn first_in(battle: &StoredBattleResult) -> Self {
        Self { name: battle.bots[0].name.clone(), version: battle.bots[0].version.clone() }
    }

    /// A Java robot's name has its version number after a space.
    fn is_same_bot(&self, other: &Self) -> bool {
        self.name.split(' ').next() == other.name.split(' ').next()
    }
}

impl std::fmt::Display for BotVersion {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} [{:.6}]", self.name, self.version)
    }
}

impl Challenge {
    /// Reports on the challenger's `battles`. `stored` is all of the results file, in order. Each line needs a battle.
    pub fn report(&self, battles: &BattlesByLine, stored: &[StoredBattleResult]) -> Option<ChallengeReport> {
        let challenger = BotVersion::first_in(battles.first()?.first()?);
        let (versions, peers): (Vec<_>, Vec<_>) =
            self.others_in(stored, &challenger).into_iter().partition(|(other, _)| other.is_same_bot(&challenger));
        let (peers, indices) = problem_bot_indices(battles, peers);
        let samples = battles.iter().map(|own| LineSample::of(own, self.scoring)).collect_vec();
        let changes = versions.first().map(|(_, old)| battles.iter().zip(old).map(|it| self.change(it)).collect_vec());

        let possible = self.scoring.possible(self.bed.fields.iter().map(Vec::len).max()?);
        let span = possible.end() - possible.start();
        let score_of =
            |lines: &[usize]| weighted_mean(lines.iter().map(|&line| (&samples[line], 1.0)), possible.clone());
        let line = |line: usize| {
            let figure = |battle| LineSample::of([battle], self.scoring).mean();
            let worst = battles[line].iter().min_by(|a, b| figure(*a).total_cmp(&figure(*b)))?;
            Some(LineResult {
                opponents: self.bed.fields[line].iter().map(|bot| bot.entry.name.clone()).collect(),
                group: self.groups.iter().find(|(_, lines)| lines.contains(&line))?.0.clone(),
                battles: battles[line].len(),
                score: score_of(&[line])?,
                change: changes.as_ref().and_then(|changes| weighted_mean([(&changes[line], 1.0)], -span..=span)),
                pbi: indices.as_ref().map(|indices| indices[line]),
                worst: WorstBattle { score: figure(worst), seed: worst.seed, command: worst.command.clone() },
            })
        };
        let lines: Vec<_> = (0..battles.len()).map(line).collect::<Option<_>>()?;
        let groups = self.groups.iter().filter(|_| self.groups.len() > 1);
        let LeagueTable { bots, failures, battles: count } = LeagueTable::of(battles.iter().flatten());
        let row = bots.into_iter().find(|row| row.name == challenger.name)?;
        let score = weighted_mean(samples.iter().zip(self.weights()), possible.clone())?;
        let shortfall = |line: &usize| lines[*line].pbi.unwrap_or(lines[*line].score.mean - score.mean);
        let problems = (0..lines.len()).filter(|line| shortfall(line) < -1e-9);
        Some(ChallengeReport {
            test_bed: self.name.clone(),
            scoring: self.scoring,
            battles: count,
            score,
            aps: row.aps,
            survival: row.survival,
            pwin: row.wins,
            previous: versions.first().map(|(version, _)| version.clone()),
            change: changes.as_ref().and_then(|it| weighted_mean(it.iter().zip(self.weights()), -span..=span)),
            peers,
            problems: problems.sorted_by(|a, b| shortfall(a).total_cmp(&shortfall(b))).take(PROBLEM_BOTS).collect(),
            groups: groups
                .filter_map(|(name, own)| Some(GroupResult { name: name.clone(), score: score_of(own)? }))
                .collect(),
            lines,
            failures,
            challenger,
        })
    }

    /// Every other bot and version that has fought these very opponents under these rules, the latest first.
    fn others_in(&self, stored: &[StoredBattleResult], challenger: &BotVersion) -> Vec<(BotVersion, BattlesByLine)> {
        let (settings, mut others) = (self.bed.settings, Vec::<(BotVersion, BattlesByLine)>::new());
        for battle in stored.iter().rev().unique_by(|battle| &battle.id) {
            let opponents = || battle.bots[1..].iter().map(|bot| (&bot.name, &bot.version));
            let line = (self.bed.fields.iter())
                .position(|field| field.iter().map(|bot| (&bot.entry.name, &bot.version)).eq(opponents()));
            let is_alike = (battle.study, battle.rounds, battle.physics())
                == (StudyKind::Challenge, settings.rounds, settings.physics);
            let bot = BotVersion::first_in(battle);
            if let Some(line) = line.filter(|_| is_alike && bot != *challenger) {
                let index = others.iter().position(|(other, _)| *other == bot).unwrap_or_else(|| {
                    others.push((bot, vec![Vec::new(); self.bed.fields.len()]));
                    others.len() - 1
                });
                others[index].1[line].push(battle.clone());
            }
        }
        others
    }

    /// The differences between two versions' battles against one line, on the seeds that both have had.
    fn change(&self, (new, old): (&Vec<StoredBattleResult>, &Vec<StoredBattleResult>)) -> LineSample {
        let pairs = new.iter().filter_map(|battle| Some((battle, old.iter().find(|other| other.seed == battle.seed)?)));
        let (new, old): (Vec<_>, Vec<_>) = pairs.unzip();
        LineSample::of(new, self.scoring).minus(&LineSample::of(old, self.scoring))
    }
}

/// The peers that the index is taken from, and each line's index if there are any.
fn problem_bot_indices(
    own: &BattlesByLine,
    others: Vec<(BotVersion, BattlesByLine)>,
) -> (Vec<BotVersion>, Option<Vec<f64>>) {
    let shares = |battles: &BattlesByLine| {
        LineSample(battles.iter().map(|line| LineSample::of(line, TestBedScoring::PercentScore).mean()).collect())
    };
    let (mine, complete) = (shares(own), others.into_iter().filter(|(_, it)| it.iter().all(|line| !line.is_empty())));
    let leads = complete.map(|(peer, battles)| (peer, mine.minus(&shares(&battles))));
    let nearest = leads.sorted_by(|(_, a), (_, b)| a.mean().abs().total_cmp(&b.mean().abs())).take(PEERS);
    let (peers, leads): (Vec<_>, Vec<_>) = nearest.unzip();
    let index = |line: usize| LineSample(leads.iter().map(|lead| lead.0[line] - lead.mean()).collect()).mean();
    let indices = (!leads.is_empty()).then(|| (0..own.len()).map(index).collect());
    (peers, indices)
}
