//! What a bot has worked out from its senses, kept once for all of its parts.

mod coverage;
mod crossfire;
mod escape;
mod experience;
mod gunnery;
mod incoming;
mod outgoing;
mod shadows;
mod shots;
mod situation;
mod track;
mod trail;
mod unfired;
mod volley;
mod wave;

use itertools::Itertools;
use smallvec::SmallVec;

pub use self::coverage::TankAngularSpan;
pub use self::crossfire::LikelyTargets;
pub use self::escape::PlannedShot;
pub use self::experience::{
    DrivingSample, EnemyHistory, Experience, LEARNED, LearnedData, ObservationLog, WaveObservation, WaveOutcome,
    enemies_in, push_in_place,
};
pub use self::gunnery::EnemyGunnery;
pub use self::incoming::{EnemyBulletFate, EnemyWave, EnemyWaveTracker, WaveDetectionMode};
pub use self::outgoing::OwnWaveTracker;
pub use self::shadows::FriendlyBullet;
pub use self::situation::{Situation, SituationAxis};
use self::track::RecentScans;
pub use self::track::TrackedScan;
pub use self::trail::{Footprint, MEASURES};
pub use self::unfired::WantedUnfiredWaves;
pub use self::wave::{USUAL_POWER, Wave, WaveId};
use crate::bot::{BattleInfo, BulletInfo, Event, HumanInput, ScannedTank, Senses, TankId, TankStatus, TeamMessage};
use crate::geometry::{Angle, Point};
use crate::rules::{Chassis, Physics};

/// The present target's distance is multiplied by this when choosing a target, so that the gun does not dither.
const CURRENT_TARGET_FACTOR: f64 = 0.8;
/// The same factor for the target that the leader names. A much lower one sends shots too far to hit.
const LEADER_TARGET_FACTOR: f64 = 0.75;
/// The damage wasted on killing an enemy, in bullets that arrive after its death.
const OVERKILL: f64 = 10.0;

/// Which of the costlier kinds of knowledge a bot's parts have a use for.
#[derive(Clone, Copy, Default)]
pub struct KnowledgeNeeds {
    pub enemy_waves: Option<WaveDetectionMode>,
    pub unfired: WantedUnfiredWaves,
    pub own_waves: bool,
    pub melee_trails: bool,
    pub follows_leader: bool,
}

/// All that a composed bot knows: itself, the other tanks, the waves and its experience. Every part reads it.
pub struct Knowledge {
    pub id: TankId,
    pub physics: Physics,
    pub turn: u32,
    pub me: TankStatus,
    pub controls: HumanInput,
    pub incoming: EnemyWaveTracker,
    pub outgoing: OwnWaveTracker,
    pub experience: Experience,
    /// The bullet that the bot fired on this turn.
    pub shot: Option<BulletInfo>,
    /// The bullets that teammates have reported, until they reach a wall.
    pub mates_bullets: Vec<FriendlyBullet>,
    /// The bot's planned position on each coming turn, if its movement plans ahead.
    pub route: Vec<Point>,
    /// How much likelier the gun found its best shot than a random one, at its latest aim for this shot.
    pub promise: Option<f64>,
    /// The recent scans of each tank, by id, including the bot's own tank.
    tracks: Vec<RecentScans>,
    sides: Vec<usize>,
    target: Option<TankId>,
    named_target: Option<TankId>,
}

impl Knowledge {
    pub fn new(BattleInfo { me: id, physics, sides, .. }: BattleInfo, learned: Option<&LearnedData>) -> Self {
        let mut know = Self {
            id,
            physics,
            turn: 0,
            me: TankStatus::at_rest(Chassis::new(physics.field.centre(), Angle::ZERO), 0.0, 0.0),
            controls: HumanInput::default(),
            incoming: EnemyWaveTracker::default(),
            outgoing: OwnWaveTracker::default(),
            experience: Experience::new(sides.len()),
            shot: None,
            mates_bullets: Vec::new(),
            route: Vec::new(),
            promise: None,
            tracks: Vec::new(),
            sides,
            target: None,
            named_target: None,
        };
        if let Some(learned) = learned {
            let enemies: Vec<_> = know.enemy_ids().collect();
            know.experience.restore(learned, enemies);
        }
        know
    }

    pub fn learned(&self) -> LearnedData {
        self.experience.save(self.enemy_ids())
    }

    /// Forgets everything but its experience.
    pub fn start_round(&mut self) {
        self.tracks = vec![RecentScans::default(); self.sides.len()];
        self.incoming = EnemyWaveTracker::new(self.sides.len(), &self.physics);
        self.outgoing = OwnWaveTracker::default();
        self.mates_bullets.clear();
        self.promise = None;
        self.target = None;
        self.named_target = None;
    }

    pub fn observe(&mut self, senses: &Senses, needs: KnowledgeNeeds) {
        (self.turn, self.me) = (senses.turn, senses.me);
        let Chassis { position, heading, velocity, .. } = self.me.chassis;
        self.tracks[self.id].update(ScannedTank {
            tank: self.id,
            turn: self.turn,
            position,
            heading,
            velocity,
            energy: self.me.energy,
        });

        self.shot = None;
        self.mates_bullets.retain(|bullet| !self.physics.stops_bullet(bullet.position(self.turn)));
        let mut seen = SmallVec::<[TankId; 4]>::new();
        for event in senses.events {
            match *event {
                Event::Scanned(sighting) | Event::Heard { message: TeamMessage::Seen(sighting), .. } => {
                    let news = self.tracks[sighting.tank].update(sighting);
                    seen.extend((news && self.is_enemy(sighting.tank)).then_some(sighting.tank));
                }
                Event::Heard { message: TeamMessage::Target(enemy), .. } => self.named_target = Some(enemy),
                Event::Heard { message: TeamMessage::Fired(shot), .. } => {
                    self.mates_bullets.push(FriendlyBullet::new(&shot, self.turn - 1))
                }
                Event::Fired(shot) => self.shot = Some(shot),
                Event::TankDied(tank) => self.tracks[tank].dead = true,
                _ => {}
            }
        }
        seen.sort_unstable();
        seen.dedup();

        let sight = TurnView {
            turn: self.turn,
            events: senses.events,
            me: &self.tracks[self.id],
            tracks: &self.tracks,
            sides: &self.sides,
            seen: &seen,
            only_enemy: self.only_enemy(),
            physics: &self.physics,
        };
        self.incoming.update(&sight, needs, &mut self.experience);
        if needs.own_waves {
            self.outgoing.update(&sight, &mut self.experience);
        }
        if needs.melee_trails && sight.only_enemy.is_none() {
            trail::record(&sight, &mut self.experience);
        }
        self.choose_target(needs.follows_leader);
    }

    fn choose_target(&mut self, follows_leader: bool) {
        let named = follows_leader.then(|| if self.leads() { self.team_target() } else { self.named_target }).flatten();
        let remoteness = |fix: &TrackedScan| {
            let favour = |favoured: Option<TankId>, factor| if favoured == Some(fix.tank) { factor } else { 1.0 };
            self.position().distance(fix.position)
                * favour(self.target, CURRENT_TARGET_FACTOR)
                * favour(named, LEADER_TARGET_FACTOR)
        };
        self.target = self.enemies().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).map(|fix| fix.tank);
    }

    /// The enemy that the team could kill soonest, or `None` if the bot has no living teammates.
    pub fn team_target(&self) -> Option<TankId> {
        let time_to_kill = |enemy: &TrackedScan| {
            let guns = self.mates().map(|mate| mate.position).chain([self.position()]);
            (enemy.energy + OVERKILL) / guns.map(|gun| gun.distance(enemy.position).recip()).sum::<f64>()
        };
        let enemies = self.has_mates().then(|| self.enemies())?;
        enemies.min_by(|a, b| time_to_kill(a).total_cmp(&time_to_kill(b))).map(|fix| fix.tank)
    }

    /// The wave of a shot at `target` that is aimed on this turn, and leaves from `origin` on the next.
    pub fn next_shot(&self, origin: Point, power: f64, target: &TrackedScan) -> Wave {
        self.outgoing.volley.placed(Wave::new(self.id, origin, self.turn + 1, power, origin, target, &self.physics))
    }

    pub fn is_first_turn(&self) -> bool {
        self.turn == self.physics.first_turn()
    }

    pub fn turns_to_cool(&self) -> u32 {
        self.physics.turns_to_cool(self.me.gun_heat)
    }

    pub fn position(&self) -> Point {
        self.me.chassis.position
    }

    /// The enemy to shoot at and to circle.
    pub fn target(&self) -> Option<&TrackedScan> {
        self.tracks[self.target?].latest()
    }

    /// Where the target is, or the middle of the field until there is one.
    pub fn focus(&self) -> Point {
        self.target().map_or(self.physics.field.centre(), |target| target.position)
    }

    /// The number of turns since a scan was made.
    pub fn age(&self, fix: &TrackedScan) -> u32 {
        self.turn - fix.turn
    }

    pub fn is_alive(&self, tank: TankId) -> bool {
        !self.tracks[tank].dead
    }

    /// The latest scan of each living enemy, or `None` for one that has not been seen.
    pub fn living_enemies(&self) -> impl Iterator<Item = Option<&TrackedScan>> {
        self.enemy_ids().filter(|&tank| self.is_alive(tank)).map(|tank| self.tracks[tank].latest())
    }

    /// Whether the battle has only two tanks.
    pub fn is_duel(&self) -> bool {
        self.sides.len() == 2
    }

    /// Whether the battle has more than two sides.
    pub fn is_melee(&self) -> bool {
        self.sides.iter().unique().count() > 2
    }

    /// The enemy, if just one is left.
    pub fn only_enemy(&self) -> Option<TankId> {
        self.enemy_ids().filter(|&tank| self.is_alive(tank)).exactly_one().ok()
    }

    /// The living enemies that have been seen.
    pub fn enemies(&self) -> impl Iterator<Item = &TrackedScan> {
        self.living_enemies().flatten()
    }

    /// The living teammates that have been seen or heard from.
    pub fn mates(&self) -> impl Iterator<Item = &TrackedScan> {
        self.living_mates().filter_map(|tank| self.tracks[tank].latest())
    }

    pub fn has_mates(&self) -> bool {
        self.living_mates().next().is_some()
    }

    /// Whether the bot is the first living tank of its side, which chooses the team's target.
    pub fn leads(&self) -> bool {
        self.living_mates().all(|mate| mate > self.id)
    }

    /// The bot's own state, and the tanks that its own radar found on this turn.
    pub fn own_sightings(&self) -> impl Iterator<Item = ScannedTank> {
        self.tracks.iter().filter_map(RecentScans::latest).filter(|fix| fix.turn == self.turn).map(|fix| fix.sighting)
    }

    fn is_enemy(&self, tank: TankId) -> bool {
        self.sides[tank] != self.sides[self.id]
    }

    fn enemy_ids(&self) -> impl Iterator<Item = TankId> {
        (0..self.sides.len()).filter(|&tank| self.is_enemy(tank))
    }

    fn living_mates(&self) -> impl Iterator<Item = TankId> {
        (0..self.sides.len()).filter(|&tank| tank != self.id && !self.is_enemy(tank) && self.is_alive(tank))
    }
}

/// What the wave trackers need to know about one turn.
struct TurnView<'a> {
    turn: u32,
    events: &'a [Event],
    me: &'a RecentScans,
    tracks: &'a [RecentScans],
    sides: &'a [usize],
    /// The enemies for which a new scan arrived on this turn.
    seen: &'a [TankId],
    only_enemy: Option<TankId>,
    physics: &'a Physics,
}

impl TurnView<'_> {
    /// The wave of a shot that shows in an enemy's latest scan, by the [exact](WaveDetectionMode::Exact) timing.
    fn wave_just_fired(&self, enemy: &RecentScans, power: f64) -> Option<Wave> {
        let (before, _) = enemy.last_two()?;
        let aimed_on = before.turn.saturating_sub(1);
        let (aimed_from, me) = (enemy.as_of(aimed_on)?.position, self.me.as_of(aimed_on)?);
        Some(Wave::new(before.tank, before.position, before.turn, power, aimed_from, me, self.physics))
    }
}
