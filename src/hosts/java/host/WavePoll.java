package wavetank;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavetank.History.Shot;
import wavetank.WaveLayout.Role;
import wavetank.WaveLayout.Wave;
import wavetank.WaveSuspect.Sample;

/** After each shot, every layout under which one of a suspect's objects would be its wave gets a vote. */
final class WavePoll {
  private static final int FEWEST_VOTES = 3, MOST_SAMPLES = 12;

  /** A layout, its votes, and the sum of how far its waves were from the shots. */
  private static final class Candidate {
    WaveLayout layout;
    int votes;
    double misfit;

    /** Of layouts with equal votes, the one that reads the robot most kindly wins, and then the plainest. */
    double merit() {
      int indices = layout.parts.values().stream().mapToInt(part -> part).sum();
      return votes - 0.05 * misfit / votes - 1e-6 * indices;
    }
  }

  private final WaveSuspect suspect;
  private final boolean own;
  private final Map<Map<Role, Integer>, Candidate> candidates = new LinkedHashMap<>();
  private final List<Map.Entry<Shot, Sample>> samples = new ArrayList<>();
  private int shots;

  /** The best layout, with its optional parts. It is null until one has enough votes. */
  WaveLayout winner;

  int votes;

  /** The share of the winner's waves that were shots. */
  double precision;

  /** The most objects that were in the list at once. */
  int crowd;

  WavePoll(WaveSuspect suspect, boolean own) {
    this.suspect = suspect;
    this.own = own;
  }

  /** The share of the shots for which the winner found a wave. */
  double recall() {
    return (double) votes / Math.max(1, shots);
  }

  /** How many fields lie between an object and its wave's x. */
  int depth() {
    return suspect.parts.get(winner.parts.get(Role.X)).depth;
  }

  WaveSource source() {
    return new WaveSource(suspect.place, suspect.parts, winner);
  }

  void add(Shot shot, Sample sample) {
    Map<Map<Role, Integer>, Double> misfits = new HashMap<>();
    for (int object = 0; object < sample.after.size(); object++) {
      double[] values = sample.after.get(object);
      for (WaveLayout layout : layouts(shot, sample.before.get(object), values)) {
        Wave wave = layout.read(part -> values[part], sample.turn);
        if (wave != null && shot.fits(wave)) {
          candidates.computeIfAbsent(layout.parts, parts -> new Candidate()).layout = layout;
          misfits.merge(layout.parts, shot.misfit(wave), Math::min);
        }
      }
    }
    misfits.forEach(
        (parts, misfit) -> {
          candidates.get(parts).votes++;
          candidates.get(parts).misfit += misfit;
        });
    // A robot may not look for waves at first, so shots count only from the first that had one.
    shots += candidates.isEmpty() ? 0 : 1;
    if (!misfits.isEmpty()) {
      crowd = Math.max(crowd, sample.after.size());
      samples.add(Map.entry(shot, sample));
      samples.subList(0, Math.max(0, samples.size() - MOST_SAMPLES)).clear();
      elect();
    }
  }

  private void elect() {
    Candidate best = candidates.values().stream().max(Comparator.comparingDouble(Candidate::merit)).orElseThrow();
    votes = best.votes;
    // Refining is slow, and seldom changes once there are a few samples.
    if (votes >= FEWEST_VOTES && (votes < 6 || votes % 4 == 0)) {
      WaveRefiner refiner = new WaveRefiner(suspect, samples, own);
      WaveLayout filtered = own ? best.layout : refiner.withFilter(best.layout);
      precision = own ? 1 : refiner.precision(filtered);
      winner = refiner.withAngles(filtered);
    }
  }

  /** Every way of reading one object that could make it the shot's wave. */
  private List<WaveLayout> layouts(Shot shot, double[] before, double[] after) {
    List<Part> parts = suspect.parts;
    List<WaveLayout> speeds = new ArrayList<>(), whole = new ArrayList<>();
    for (int part = 0; part < after.length; part++) {
      boolean isSpeed = shot.couldHave(WaveLayout.powerOf(after[part]));
      if (parts.get(part).isNumber && (isSpeed || shot.couldHave(after[part]))) {
        speeds.add(new WaveLayout().with(isSpeed ? Role.SPEED : Role.POWER, part));
      }
    }
    List<WaveLayout> dated = new ArrayList<>();
    speeds.forEach(layout -> addDates(layout, shot, before, after, dated));
    for (int x = 0; x < after.length && !dated.isEmpty(); x++) {
      boolean isX = parts.get(x).isNumber && before[x] == after[x] && shot.couldStartAt(after[x], shot.origin.getY());
      for (int y = 0; y < after.length && isX; y++) {
        boolean isY = y != x && parts.get(x).parent == parts.get(y).parent && before[y] == after[y];
        for (int index = 0; isY && index < dated.size() && shot.couldStartAt(after[x], after[y]); index++) {
          Map<Role, Integer> taken = dated.get(index).parts;
          if (!taken.containsValue(x) && !taken.containsValue(y)) {
            whole.add(dated.get(index).with(Role.X, x).with(Role.Y, y));
          }
        }
      }
    }
    return whole;
  }

  /** A firing turn stays the same from turn to turn, a radius grows by the speed, and an age by 1. */
  private void addDates(WaveLayout layout, Shot shot, double[] before, double[] after, List<WaveLayout> dated) {
    double speed = WaveLayout.speedOf(layout.power(part -> after[part]));
    for (int part = 0; part < after.length; part++) {
      double growth = after[part] - before[part];
      boolean isTurn = after[part] == Math.rint(after[part]) && shot.lateness(after[part]) < History.SLACK_TURNS;
      Role role = growth == 0 && isTurn ? Role.FIRED : growth == 1 ? Role.AGE : null;
      role = Math.abs(growth - speed) < 0.01 ? Role.RADIUS : role;
      if (role != null && suspect.parts.get(part).isNumber && !layout.parts.containsValue(part)) {
        dated.add(layout.with(role, part));
      }
    }
  }
}
