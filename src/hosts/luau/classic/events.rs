//! Tells a script what its tank senses.

use mlua::{Function, IntoLua, Lua, Result, Table, Value};

use super::messages;
use crate::bot::debug_info::RadarContact;
use crate::bot::{
    BattleInfo, BulletInfo, Event, ScannedTank, Senses, TankId, TankRoundOutcome, TankStatus, TeamMessage,
};
use crate::geometry::Angle;

/// Turns a tank's senses into the tables and events that its script is given.
pub struct ScriptEventDispatcher {
    sense: Function,
    sense_body: Function,
    sighted: Function,
    post: Function,
    /// Whether each tank is on this bot's side, by tank id.
    allies: Vec<bool>,
    living_enemies: usize,
    /// By tank id, the latest scan of each living enemy.
    last_scans: Vec<Option<ScannedTank>>,
}

/// A tank's id as scripts see it, counted from 1.
fn number(tank: TankId) -> usize {
    tank + 1
}

impl ScriptEventDispatcher {
    /// Also sets the fields of the script's `me` and `battle` that stay the same for the whole battle.
    pub fn new(host: &Table, battle_info: &BattleInfo) -> Result<Self> {
        let BattleInfo { me, physics, rounds, sides, .. } = battle_info;
        let allies: Vec<_> = sides.iter().map(|side| *side == sides[*me]).collect();
        let [own, battle]: [Table; 2] = [host.get("me")?, host.get("battle")?];
        own.set("id", number(*me))?;
        own.set(
            "teammates",
            (0..sides.len()).filter(|&tank| allies[tank] && tank != *me).map(number).collect::<Vec<_>>(),
        )?;
        battle.set("width", physics.field.size().x)?;
        battle.set("height", physics.field.size().y)?;
        battle.set("gunCooling", physics.gun_cooling)?;
        battle.set("rounds", *rounds)?;
        Ok(Self {
            sense: host.get("sense")?,
            sense_body: host.get("senseBody")?,
            sighted: host.get("sighted")?,
            post: host.get("post")?,
            allies,
            living_enemies: 0,
            last_scans: Vec::new(),
        })
    }

    pub fn start_round(&mut self) {
        self.living_enemies = self.allies.iter().filter(|ally| !**ally).count();
        self.last_scans = vec![None; self.allies.len()];
    }

    pub fn contacts(&self, turn: u32) -> Vec<RadarContact> {
        let contact =
            |scan: &ScannedTank| RadarContact { tank: scan.tank, position: scan.position, age: turn - scan.turn };
        self.last_scans.iter().flatten().map(contact).collect()
    }

    pub fn tell(&mut self, lua: &Lua, Senses { turn, me, events }: &Senses) -> Result<()> {
        for event in *events {
            match *event {
                Event::Scanned(scan) if !self.allies[scan.tank] => self.last_scans[scan.tank] = Some(scan),
                Event::TankDied(tank) if !self.allies[tank] => {
                    (self.living_enemies, self.last_scans[tank]) = (self.living_enemies - 1, None);
                }
                _ => {}
            }
        }
        let body = &me.chassis;
        self.sense.call::<()>((
            *turn,
            self.living_enemies,
            me.energy,
            me.gun_heading.degrees(),
            me.gun_heat,
            me.radar_heading.degrees(),
            me.gun_turn_remaining.degrees(),
            me.radar_turn_remaining.degrees(),
        ))?;
        self.sense_body.call::<()>((
            body.position.x,
            body.position.y,
            body.heading.degrees(),
            body.velocity,
            body.distance_remaining,
            body.turn_remaining.degrees(),
            body.max_velocity,
            body.max_turn_rate.degrees(),
            body.overshooting,
            body.rammed,
            body.hit_wall,
        ))?;

        let mut scans = Vec::new();
        for event in *events {
            match event {
                Event::Scanned(sighting) => scans.push(sighting),
                Event::Heard { message: TeamMessage::Seen(sighting), .. } => {
                    self.sight("onScanReported", sighting, me)?
                }
                _ => self.report(lua, event)?,
            }
        }
        // Robocode reports the nearest first.
        let remoteness = |sighting: &ScannedTank| sighting.position.distance_squared(body.position);
        scans.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        scans.into_iter().try_for_each(|sighting| self.sight("onScannedRobot", sighting, me))
    }

    pub fn tell_outcome(&self, lua: &Lua, outcome: TankRoundOutcome) -> Result<()> {
        match outcome {
            TankRoundOutcome::Won => self.post.call(("onWin", lua.create_table()?)),
            TankRoundOutcome::Died => self.post.call(("onDeath", lua.create_table()?)),
            TankRoundOutcome::Stalled => Ok(()),
        }
    }

    fn sight(&self, handler: &str, sighting: &ScannedTank, me: &TankStatus) -> Result<()> {
        let ScannedTank { tank, position, heading, velocity, energy, .. } = *sighting;
        let line = position - me.chassis.position;
        let direction = Angle::of(line);
        self.sighted.call((
            handler,
            number(tank),
            self.allies[tank],
            position.x,
            position.y,
            heading.degrees(),
            velocity,
            energy,
            line.length(),
            direction.absolute().degrees(),
            me.chassis.heading.turn_to(direction).degrees(),
        ))
    }

    fn report(&self, lua: &Lua, event: &Event) -> Result<()> {
        let id = |tank: TankId| number(tank).into_lua(lua);
        let degrees = |angle: Angle| Value::Number(angle.degrees());
        let bullet = |shot: BulletInfo| {
            let fields = [
                ("id", shot.id.into()),
                ("owner", number(shot.owner) as f64),
                ("x", shot.position.x),
                ("y", shot.position.y),
                ("heading", shot.heading.absolute().degrees()),
                ("power", shot.power),
            ];
            lua.create_table_from(fields).map(Value::Table)
        };
        let (handler, fields) = match *event {
            Event::Fired(shot) => ("onBulletFired", vec![("bullet", bullet(shot)?)]),
            Event::BulletHit { bullet: shot, victim, energy } => {
                ("onBulletHit", vec![("bullet", bullet(shot)?), ("id", id(victim)?), ("energy", Value::Number(energy))])
            }
            Event::BulletMissed(shot) => ("onBulletMissed", vec![("bullet", bullet(shot)?)]),
            Event::BulletHitBullet { bullet: shot, other } => {
                ("onBulletHitBullet", vec![("bullet", bullet(shot)?), ("hitBullet", bullet(other)?)])
            }
            Event::HitByBullet { bullet: shot, bearing, .. } => {
                ("onHitByBullet", vec![("bullet", bullet(shot)?), ("bearing", degrees(bearing))])
            }
            Event::HitWall { bearing } => ("onHitWall", vec![("bearing", degrees(bearing))]),
            Event::HitTank { other, bearing, energy, my_fault, .. } => (
                "onHitRobot",
                vec![
                    ("id", id(other)?),
                    ("bearing", degrees(bearing)),
                    ("energy", Value::Number(energy)),
                    ("myFault", Value::Boolean(my_fault)),
                ],
            ),
            Event::TankDied(tank) => ("onRobotDeath", vec![("id", id(tank)?)]),
            Event::Heard { from, message: TeamMessage::Data(ref datum) } => {
                ("onMessageReceived", vec![("sender", id(from)?), ("message", messages::unpack(lua, datum)?)])
            }
            Event::Scanned(_) | Event::Heard { .. } | Event::Turned { .. } | Event::ScoredMost => return Ok(()),
        };
        self.post.call((handler, lua.create_table_from(fields)?))
    }
}
