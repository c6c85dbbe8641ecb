package wavetank;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import robocode.BulletHitEvent;
import robocode.Event;
import robocode.HitByBulletEvent;
import robocode.RobotStatus;
import robocode.Rules;
import robocode.ScannedRobotEvent;

/**
 * Where the tanks stood in one round, and what they may have fired, as far as the robot can know. A
 * robot's waves can be made of nothing else, and so the robot's process is told no secret.
 */
final class History {
  /** The name that stands for the robot itself. */
  static final String ME = "";

  /** How far a robot's idea of a wave can be out, and the wave still be that shot's. */
  static final double SLACK_TURNS = 2.5, SLACK_DISTANCE = 26, SLACK_POWER = 0.011;

  /** A shot of the robot's own, or a drop in an enemy's energy that a robot could take for one. */
  final class Shot {
    final String shooter;

    /** The first and the last turn on which its wave's radius can have been 0. */
    final long earliest, latest;

    final Point2D origin;
    private final double[] powers;

    Shot(String shooter, long earliest, double... powers) {
      this.shooter = shooter;
      this.earliest = earliest;
      this.powers = powers;
      latest = turn - 1;
      origin = place(shooter, latest);
    }

    History history() {
      return History.this;
    }

    boolean isOwn() {
      return shooter.equals(ME);
    }

    /** Whether the drop was seen at once, and is not what a hit, a ram or the inactivity drain would take. */
    boolean isSurelyAnEnemys() {
      boolean isOtherLoss = couldHave(Rules.ROBOT_HIT_DAMAGE) || couldHave(Rules.MIN_BULLET_POWER);
      return !isOwn() && earliest == latest && isPower(powers[0]) && !isOtherLoss;
    }

    /** How many turns a date is outside those that are possible. */
    double lateness(double fired) {
      return Math.max(0, Math.max(earliest - fired, fired - latest));
    }

    boolean couldStartAt(double x, double y) {
      return origin.distance(x, y) < SLACK_DISTANCE + Rules.MAX_VELOCITY * (latest - earliest);
    }

    boolean couldHave(double power) {
      for (double possible : powers) {
        if (Math.abs(power - possible) < SLACK_POWER) {
          return true;
        }
      }
      return false;
    }

    boolean isNear(WaveLayout.Wave wave) {
      return lateness(wave.fired) < SLACK_TURNS && couldStartAt(wave.origin.getX(), wave.origin.getY());
    }

    boolean fits(WaveLayout.Wave wave) {
      return couldHave(wave.power) && isNear(wave);
    }

    /** How far a wave is from this shot, in turns of driving. */
    double misfit(WaveLayout.Wave wave) {
      return wave.origin.distance(origin) / Rules.MAX_VELOCITY + lateness(wave.fired);
    }
  }

  private static final class Pose {
    final Point2D place;
    final double heading, velocity, energy;

    Pose(Point2D place, double heading, double velocity, double energy) {
      this.place = place;
      this.heading = heading;
      this.velocity = velocity;
      this.energy = energy;
    }
  }

  final List<Shot> shots = new ArrayList<>();
  final TreeMap<Long, Double> gunHeadings = new TreeMap<>();
  long turn;

  /** By tank, and then by turn. */
  private final Map<String, TreeMap<Long, Pose>> poses = new HashMap<>();

  /** Each enemy's energy gains less its losses from bullets, since it was last scanned. */
  private final Map<String, Double> explained = new HashMap<>();

  void add(RobotStatus status, List<Event> events, double firedPower) {
    turn = status.getTime();
    Point2D me = new Point2D.Double(status.getX(), status.getY());
    track(ME).put(turn, new Pose(me, status.getHeadingRadians(), status.getVelocity(), status.getEnergy()));
    gunHeadings.put(turn, status.getGunHeadingRadians());
    if (firedPower > 0) {
      shots.add(new Shot(ME, turn - 1, firedPower));
    }
    for (Event event : events) {
      if (event instanceof BulletHitEvent) {
        BulletHitEvent hit = (BulletHitEvent) event;
        explained.merge(hit.getName(), -Rules.getBulletDamage(hit.getBullet().getPower()), Double::sum);
      } else if (event instanceof HitByBulletEvent) {
        HitByBulletEvent hit = (HitByBulletEvent) event;
        explained.merge(hit.getName(), Rules.getBulletHitBonus(hit.getPower()), Double::sum);
      }
    }
    for (Event event : events) {
      if (event instanceof ScannedRobotEvent) {
        add((ScannedRobotEvent) event, me, status.getHeadingRadians());
      }
    }
  }

  private void add(ScannedRobotEvent scan, Point2D me, double myHeading) {
    double bearing = myHeading + scan.getBearingRadians();
    double x = me.getX() + scan.getDistance() * Math.sin(bearing);
    double y = me.getY() + scan.getDistance() * Math.cos(bearing);
    Pose pose = new Pose(new Point2D.Double(x, y), scan.getHeadingRadians(), scan.getVelocity(), scan.getEnergy());
    Map.Entry<Long, Pose> before = track(scan.getName()).lastEntry();
    Double gain = explained.remove(scan.getName());
    track(scan.getName()).put(turn, pose);
    double drop = before == null ? 0 : before.getValue().energy - pose.energy;
    double unexplained = gain == null ? drop : drop + gain;
    if (before != null && (isPower(drop) || isPower(unexplained))) {
      shots.add(new Shot(scan.getName(), before.getKey(), unexplained, drop));
    }
  }

  private static boolean isPower(double power) {
    return power > Rules.MIN_BULLET_POWER - SLACK_POWER && power < Rules.MAX_BULLET_POWER + SLACK_POWER;
  }

  private TreeMap<Long, Pose> track(String tank) {
    return poses.computeIfAbsent(tank, name -> new TreeMap<>());
  }

  private Pose pose(String tank, long when) {
    Map.Entry<Long, Pose> known = track(tank).floorEntry(when);
    return (known == null ? track(tank).firstEntry() : known).getValue();
  }

  /** Where a tank was last known to be on a turn. */
  Point2D place(String tank, long when) {
    return pose(tank, when).place;
  }

  /** The other tank that was nearest a wave's origin, or the robot itself if it has seen none. */
  String nearestOther(WaveLayout.Wave wave) {
    String nearest = ME;
    double least = Double.MAX_VALUE;
    for (String tank : poses.keySet()) {
      double distance = tank.equals(ME) ? least : place(tank, wave.fired).distance(wave.origin);
      if (distance < least) {
        nearest = tank;
        least = distance;
      }
    }
    return nearest;
  }

  /** Whether a wave has been fired, and starts at the robot itself or else at another tank. */
  boolean startsAtATank(WaveLayout.Wave wave, boolean own) {
    String tank = own ? ME : nearestOther(wave);
    Long before = track(tank).floorKey(wave.fired);
    double reach = 2 * SLACK_DISTANCE + Rules.MAX_VELOCITY * (before == null ? 0 : wave.fired - before);
    boolean isNear = place(tank, wave.fired).distance(wave.origin) < reach;
    return wave.fired >= 0 && wave.fired <= turn && isNear && tank.equals(ME) == own;
  }

  /** The shot that a wave is nearest to being, whatever its power, or null. */
  Shot shotOf(WaveLayout.Wave wave, boolean own) {
    Shot best = null;
    for (int index = shots.size() - 1; index >= 0 && shots.get(index).latest + SLACK_TURNS > wave.fired; index--) {
      Shot shot = shots.get(index);
      if (shot.isOwn() == own && shot.isNear(wave) && (best == null || shot.misfit(wave) < best.misfit(wave))) {
        best = shot;
      }
    }
    return best;
  }

  /** The heading from a spot to a tank. */
  double bearing(Point2D from, String tank, long when) {
    Point2D to = place(tank, when);
    return Math.atan2(to.getX() - from.getX(), to.getY() - from.getY());
  }

  /** A tank's speed clockwise round a spot. */
  double lateralVelocity(Point2D from, String tank, long when) {
    Pose pose = pose(tank, when);
    return pose.velocity * Math.sin(pose.heading - bearing(from, tank, when));
  }

  /** 1 if a tank was last going clockwise round a spot, and otherwise -1. */
  int direction(Point2D from, String tank, long when) {
    long moving = when;
    while (moving > when - 30 && pose(tank, moving).velocity == 0) {
      moving--;
    }
    return lateralVelocity(from, tank, moving) < 0 ? -1 : 1;
  }
}
