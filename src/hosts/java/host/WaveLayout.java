package wavetank;

import java.awt.geom.Point2D;
import java.lang.reflect.Array;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import robocode.Rules;

/** Which part of a wave's object means what. */
final class WaveLayout {
  /** A wave has X and Y, SPEED or POWER, and FIRED, RADIUS or AGE. {@code bot/memory.rs} explains each. */
  enum Role {
    X,
    Y,
    SPEED,
    POWER,
    FIRED,
    RADIUS,
    AGE,
    BEARING,
    BACKBEARING,
    DEGREES,
    DIRECTION,
    BINS,
    ONLY
  }

  static final int MOST_BINS = 255;

  /** Each role's part, as an index into a list of them. */
  final Map<Role, Integer> parts = new EnumMap<>(Role.class);

  /** The value that the part ONLY has in a real wave. */
  double wanted;

  /** Turns to add to each wave's date, for a robot that counts them in its own way. */
  int shift;

  /** One wave, as the robot believes it to be. */
  static final class Wave {
    Point2D origin;
    double power;
    long fired;
  }

  WaveLayout with(Role role, int part) {
    WaveLayout copy = new WaveLayout();
    copy.parts.putAll(parts);
    copy.parts.put(role, part);
    copy.wanted = wanted;
    copy.shift = shift;
    return copy;
  }

  boolean has(Role role) {
    return parts.containsKey(role);
  }

  /** A role's value, or NaN if it has no part. */
  double value(Role role, IntToDoubleFunction values) {
    Integer part = parts.get(role);
    return part == null ? Double.NaN : values.applyAsDouble(part);
  }

  /** Reads a wave from its parts' values on a turn. It is null if they make no wave, or not a real one. */
  Wave read(IntToDoubleFunction values, long turn) {
    if (has(Role.ONLY) && Double.compare(value(Role.ONLY, values), wanted) != 0) {
      return null;
    }
    Wave wave = new Wave();
    wave.power = power(values);
    double age = has(Role.RADIUS) ? value(Role.RADIUS, values) / speedOf(wave.power) : value(Role.AGE, values);
    double fired = has(Role.FIRED) ? value(Role.FIRED, values) : turn - age;
    wave.fired = Math.round(fired) + shift;
    wave.origin = new Point2D.Double(value(Role.X, values), value(Role.Y, values));
    boolean isPossible = wave.power > 0 && wave.power < Rules.MAX_BULLET_POWER + History.SLACK_POWER;
    return isPossible && Double.isFinite(fired + wave.origin.getX() + wave.origin.getY()) ? wave : null;
  }

  double power(IntToDoubleFunction values) {
    return has(Role.POWER) ? value(Role.POWER, values) : powerOf(value(Role.SPEED, values));
  }

  /** Robocode's own function clamps the power, which would make any number look like a bullet's. */
  static double speedOf(double power) {
    return 20 - 3 * power;
  }

  static double powerOf(double speed) {
    return (20 - speed) / 3;
  }

  boolean hasBearing() {
    return has(Role.BEARING) || has(Role.BACKBEARING) || has(Role.DEGREES);
  }

  /** The heading of GuessFactor 0, or NaN. */
  double bearing(IntToDoubleFunction values) {
    if (has(Role.DEGREES)) {
      return Math.toRadians(value(Role.DEGREES, values));
    }
    return has(Role.BEARING) ? value(Role.BEARING, values) : value(Role.BACKBEARING, values) + Math.PI;
  }

  /** An array of numbers as a histogram, which is empty unless it could be one. */
  static float[] histogram(Object array) {
    int length = array == null || !array.getClass().isArray() ? 0 : Array.getLength(array);
    float[] bins = new float[length >= 2 && length <= MOST_BINS ? length : 0];
    for (int bin = 0; bin < bins.length; bin++) {
      bins[bin] = (float) Heap.number(Array.get(array, bin));
      if (!(bins[bin] >= 0 && Float.isFinite(bins[bin]))) {
        return new float[0];
      }
    }
    return bins;
  }
}
