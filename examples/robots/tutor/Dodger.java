package tutor;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import robocode.AdvancedRobot;
import robocode.BulletHitEvent;
import robocode.HitByBulletEvent;
import robocode.HitWallEvent;
import robocode.Rules;
import robocode.ScannedRobotEvent;
import robocode.util.Utils;

/**
 * An ordinary Robocode robot that uses all of wavetank's debugger: sliders, watched values, and
 * waves with their danger. It circles its enemy the way that it has been hit less.
 */
public class Dodger extends AdvancedRobot {
  // A public static number is a slider, and constants named like these give its range.
  public static double distance = 450;
  public static final double distance_MIN = 100, distance_MAX = 800;
  public static double power = 2;
  public static final double power_MIN = 0.1, power_MAX = 3;

  /** From GuessFactor -1 to +1. */
  private static final double[] DANGER = new double[21];

  private final List<Wave> waves = new ArrayList<>();
  private Point2D enemy;
  private double enemyEnergy = 100;
  private double enemyBearing;
  private int way = 1;

  private static final class Wave {
    Point2D origin;
    long fired;
    double power;
    double bearing;
    int direction;
  }

  @Override
  public void run() {
    setColors(new Color(0x2ec4b6), Color.WHITE, Color.YELLOW);
    setAdjustGunForRobotTurn(true);
    setAdjustRadarForGunTurn(true);
    while (true) {
      turnRadarRightRadians(Double.POSITIVE_INFINITY);
    }
  }

  @Override
  public void onScannedRobot(ScannedRobotEvent scan) {
    double bearing = getHeadingRadians() + scan.getBearingRadians();
    double drop = enemyEnergy - scan.getEnergy();
    if (enemy != null && drop > 0.09 && drop < 3.01) {
      Wave wave = new Wave();
      wave.origin = enemy;
      wave.fired = getTime() - 1;
      wave.power = drop;
      wave.bearing = enemyBearing + Math.PI;
      wave.direction = way;
      waves.add(wave);
      int onward = (int) (Math.random() * DANGER.length);
      way = DANGER[onward] > DANGER[DANGER.length - 1 - onward] ? -way : way;
    }
    waves.removeIf(wave -> radius(wave) > wave.origin.distance(getX(), getY()) + 50);
    double range = scan.getDistance();
    enemy =
        new Point2D.Double(getX() + range * Math.sin(bearing), getY() + range * Math.cos(bearing));
    enemyEnergy = scan.getEnergy();
    enemyBearing = bearing;

    double lean = range > distance ? 0.3 : -0.3;
    setTurnRightRadians(
        Utils.normalRelativeAngle(scan.getBearingRadians() - Math.PI / 2 + lean * way));
    setAhead(100 * way);
    setTurnRadarRightRadians(2 * Utils.normalRelativeAngle(bearing - getRadarHeadingRadians()));
    setTurnGunRightRadians(Utils.normalRelativeAngle(bearing - getGunHeadingRadians()));
    setFire(power);

    // Any debug property is a watched value, and this key is for waves, one to a line.
    setDebugProperty("range", String.valueOf(range));
    StringBuilder lines = new StringBuilder();
    for (Wave wave : waves) {
      lines.append(wave.origin.getX() + " " + wave.origin.getY() + " " + wave.fired + " ");
      lines.append(wave.power + " " + wave.bearing + " " + wave.direction + " ");
      lines.append(Arrays.toString(DANGER) + "\n");
    }
    setDebugProperty("wavetank.waves", lines.toString());
  }

  @Override
  public void onHitByBullet(HitByBulletEvent hit) {
    enemyEnergy += Rules.getBulletHitBonus(hit.getPower());
    if (waves.isEmpty()) {
      return;
    }
    Wave wave = waves.remove(0);
    double offset = Utils.normalRelativeAngle(hit.getHeadingRadians() - wave.bearing);
    double guessFactor = offset * wave.direction / Math.asin(8 / hit.getVelocity());
    for (int bin = 0; bin < DANGER.length; bin++) {
      DANGER[bin] += 1 / (1 + Math.pow(bin - (guessFactor + 1) * (DANGER.length / 2), 2));
    }
    out.printf("hit at GuessFactor %.2f%n", guessFactor);
  }

  @Override
  public void onBulletHit(BulletHitEvent hit) {
    enemyEnergy -= Rules.getBulletDamage(hit.getBullet().getPower());
  }

  @Override
  public void onHitWall(HitWallEvent bump) {
    way = -way;
  }

  @Override
  public void onPaint(Graphics2D canvas) {
    if (enemy != null) {
      int size = (int) (2 * distance);
      canvas.setColor(Color.GREEN);
      canvas.drawOval((int) enemy.getX() - size / 2, (int) enemy.getY() - size / 2, size, size);
    }
  }

  private double radius(Wave wave) {
    return (getTime() - wave.fired) * Rules.getBulletSpeed(wave.power);
  }
}
