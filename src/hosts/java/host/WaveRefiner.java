package wavetank;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import robocode.util.Utils;
import wavetank.History.Shot;
import wavetank.WaveLayout.Role;
import wavetank.WaveLayout.Wave;
import wavetank.WaveSuspect.Sample;

/** Finds a layout's optional parts in the samples: the mark of a real wave, the angles and the histogram. */
final class WaveRefiner {
  private static final Role[] BEARINGS = {Role.BEARING, Role.BACKBEARING, Role.DEGREES};

  /** A bearing is, on average, within this many radians of the line to the target. */
  private static final double BEARING_SLACK = 0.08;

  /** A target that goes sideways faster than this leaves no doubt about its direction. */
  private static final double SIDEWAYS = 2.5;

  /** An object that starts at a tank, and whether it is a shot's wave. */
  private static final class Reading {
    double[] values;
    History history;
    long fired;
    boolean isShot;
  }

  private final WaveSuspect suspect;
  private final List<Map.Entry<Shot, Sample>> samples;
  private final boolean own;

  WaveRefiner(WaveSuspect suspect, List<Map.Entry<Shot, Sample>> samples, boolean own) {
    this.suspect = suspect;
    this.samples = samples;
    this.own = own;
  }

  private List<Reading> readings(WaveLayout layout) {
    List<Reading> readings = new ArrayList<>();
    for (Map.Entry<Shot, Sample> sampled : samples) {
      History history = sampled.getKey().history();
      long turn = sampled.getValue().turn;
      for (double[] values : sampled.getValue().after) {
        Wave wave = layout.read(part -> values[part], turn);
        if (wave != null && wave.fired < turn - 1 && history.startsAtATank(wave, own)) {
          Shot shot = history.shotOf(wave, own);
          Reading reading = new Reading();
          reading.values = values;
          reading.history = history;
          reading.fired = wave.fired;
          reading.isShot = shot != null && shot.fits(wave);
          readings.add(reading);
        }
      }
    }
    return readings;
  }

  /** How many different waves are shots, and how many are not. */
  private static int[] count(List<Reading> readings) {
    Map<History, Map<Long, Boolean>> rounds = new HashMap<>();
    for (Reading reading : readings) {
      Map<Long, Boolean> waves = rounds.computeIfAbsent(reading.history, history -> new HashMap<>());
      waves.merge(reading.fired, reading.isShot, Boolean::logicalOr);
    }
    int[] counts = new int[2];
    for (Map<Long, Boolean> waves : rounds.values()) {
      // A wave for every turn puts several near each shot, and only the first of them counts.
      waves.forEach((fired, isShot) -> counts[isShot && !waves.containsKey(fired - 1) ? 0 : 1]++);
    }
    return counts;
  }

  /** The share of a layout's waves that are shots. */
  double precision(WaveLayout layout) {
    int[] counts = count(readings(layout));
    return counts[0] / Math.max(1.0, counts[0] + counts[1]);
  }

  /** Many robots keep imagined waves among the real ones, and mark which are which. */
  WaveLayout withFilter(WaveLayout plain) {
    List<Reading> readings = readings(plain);
    int[] all = count(readings);
    WaveLayout best = plain;
    int bestScore = all[0] - all[1];
    for (int index = 0; index < suspect.parts.size() && all[1] > 1; index++) {
      Part part = suspect.parts.get(index);
      boolean isMark = !part.isNumber || part.type == int.class || part.type == byte.class;
      // Only a switch is believed where most waves are real already. Anything else may fit by chance.
      boolean isLikely = part.parent == null && isMark && (part.type == boolean.class || all[1] > all[0]);
      for (double wanted : isLikely ? new double[] {0, 1, 2, Double.NaN} : new double[0]) {
        int column = index;
        List<Reading> marked = new ArrayList<>(readings);
        marked.removeIf(reading -> Double.compare(reading.values[column], wanted) != 0);
        int[] left = count(marked);
        if (left[1] <= all[1] / 5 && left[0] >= Math.max(3, all[0]) && left[0] - left[1] > bestScore) {
          best = plain.with(Role.ONLY, index);
          best.wanted = wanted;
          bestScore = left[0] - left[1];
        }
      }
    }
    return best;
  }

  /** Adds the parts that fit the wave's bearing and direction in every sample, and any histogram. */
  WaveLayout withAngles(WaveLayout plain) {
    List<double[]> waves = new ArrayList<>();
    List<Double> bearings = new ArrayList<>(), laterals = new ArrayList<>();
    for (Map.Entry<Shot, Sample> sampled : samples) {
      Shot shot = sampled.getKey();
      for (double[] values : sampled.getValue().after) {
        Wave wave = plain.read(part -> values[part], sampled.getValue().turn);
        if (wave != null && shot.fits(wave)) {
          String target = own ? shot.history().nearestOther(wave) : History.ME;
          waves.add(values);
          bearings.add(shot.history().bearing(wave.origin, target, shot.latest - 1));
          laterals.add(shot.history().lateralVelocity(wave.origin, target, shot.latest - 1));
        }
      }
    }
    WaveLayout layout = withDirection(withBearing(plain, waves, bearings), waves, laterals);
    return suspect.histograms.stream().sorted().findFirst().map(part -> layout.with(Role.BINS, part)).orElse(layout);
  }

  private WaveLayout withBearing(WaveLayout plain, List<double[]> waves, List<Double> bearings) {
    WaveLayout best = plain;
    double least = BEARING_SLACK;
    for (int kind = 0; kind < BEARINGS.length; kind++) {
      for (int part : freeNumbers(plain)) {
        WaveLayout layout = plain.with(BEARINGS[kind], part);
        // The plainest reading wins unless another is clearly better.
        double misfit = kind * BEARING_SLACK / 4;
        for (int wave = 0; wave < waves.size() && misfit < least; wave++) {
          double[] values = waves.get(wave);
          double bearing = layout.bearing(index -> values[index]);
          misfit += Math.abs(Utils.normalRelativeAngle(bearing - bearings.get(wave))) / waves.size();
        }
        if (misfit < least) {
          best = layout;
          least = misfit;
        }
      }
    }
    return best;
  }

  /** A direction has the sign of the target's sideways speed. Unless it is 1 or -1, both signs must be seen. */
  private WaveLayout withDirection(WaveLayout plain, List<double[]> waves, List<Double> laterals) {
    WaveLayout best = plain;
    double most = 0;
    for (int part : freeNumbers(plain)) {
      int moving = 0, clockwise = 0, agreements = 0, units = 0;
      for (int wave = 0; wave < waves.size(); wave++) {
        if (Math.abs(laterals.get(wave)) > SIDEWAYS) {
          moving++;
          clockwise += laterals.get(wave) > 0 ? 1 : 0;
          agreements += waves.get(wave)[part] * laterals.get(wave) > 0 ? 1 : 0;
          units += Math.abs(waves.get(wave)[part]) == 1 ? 1 : 0;
        }
      }
      boolean isTested = moving >= 2 && (units == moving || (clockwise > 1 && clockwise < moving - 1));
      if (isTested && agreements >= 0.9 * moving && agreements + units > most) {
        best = plain.with(Role.DIRECTION, part);
        most = agreements + units;
      }
    }
    return best;
  }

  private List<Integer> freeNumbers(WaveLayout layout) {
    List<Integer> free = new ArrayList<>();
    for (int part = 0; part < suspect.parts.size(); part++) {
      if (suspect.parts.get(part).isNumber && !layout.parts.containsValue(part)) {
        free.add(part);
      }
    }
    return free;
  }
}
