package wavetank;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import wavetank.History.Shot;
import wavetank.WaveLayout.Role;
import wavetank.WaveLayout.Wave;

/** Reads a robot's waves on every turn, from where the study found them or the user says that they are. */
final class XRay {
  private static final int SURFED = 0, AIMED = 1, MOST_WAVES = 32;

  /** A wave that is this far past the robot no longer matters, though its list may keep it. */
  private static final double PASSED = 100;

  /** After this many drops in a row with no wave, the robot is taken to have stopped using the list. */
  private static final int MOST_UNANSWERED = 4;

  /** The correction that says that the robot has no waves of a kind. */
  private static final String NONE = "none";

  final WaveStudy study;
  History history = new History();

  private final Heap heap;

  /** By kind of wave: the user's correction or "", the source made of it, and what is wrong with it or "". */
  private final String[] corrections = {"", ""}, complaints = {"", ""};

  private final WaveSource[] corrected = new WaveSource[2];

  /** The turn of this round from which waves are reported. Earlier ones would be taken for phantoms. */
  private long since;

  /** The firing turn that has been reported for each shot, so that it does not waver between two waves. */
  private final Map<Shot, Long> reported = new HashMap<>();

  /** How many of the round's shots have been checked for a wave, and how many in a row had none. */
  private int checked, unanswered;

  XRay(Heap heap) {
    this.heap = heap;
    study = new WaveStudy(heap);
  }

  void startRound() {
    history = new History();
    since = checked = 0;
    reported.clear();
    study.startRound();
  }

  void correct(int kind, String text) {
    if (!text.equals(corrections[kind])) {
      corrections[kind] = text;
      corrected[kind] = null;
      complaints[kind] = "";
      since = kind == SURFED ? history.turn : since;
    }
  }

  private boolean isDescribed(int kind) {
    return !corrections[kind].isEmpty() && !corrections[kind].equals(NONE);
  }

  private WaveSource source(int kind) {
    if (corrections[kind].isEmpty()) {
      return kind == SURFED ? study.surfed : study.aimed;
    } else if (corrected[kind] == null && complaints[kind].isEmpty() && isDescribed(kind)) {
      try {
        corrected[kind] = WaveSource.described(corrections[kind], heap);
      } catch (IllegalArgumentException mistake) {
        complaints[kind] = mistake.getMessage();
      }
    }
    return corrected[kind];
  }

  /** For each kind of wave, writes how it is read or "", and why the user's correction cannot be used or "". */
  void describe(Packet packet) {
    for (int kind : new int[] {SURFED, AIMED}) {
      WaveSource source = source(kind);
      String complaint = complaints[kind].isEmpty() ? "the list has been empty so far" : complaints[kind];
      packet.text(source == null ? "" : source.text).text(source == null && isDescribed(kind) ? complaint : "");
    }
  }

  /** Called when the robot has finished a turn. Writes the description, the enemy's waves and the latest aim. */
  void look(Packet packet) {
    since = source(SURFED) == null ? history.turn : since;
    if (corrections[SURFED].isEmpty() || corrections[AIMED].isEmpty()) {
      study.look(history);
    }
    checkTheListIsInUse();
    describe(packet);
    WaveSource surfed = source(SURFED), aimed = source(AIMED);
    packet.flag(surfed != null);
    List<Map.Entry<Object, Wave>> waves = surfed == null ? List.of() : incoming(surfed);
    packet.whole(waves.size());
    waves.forEach(wave -> write(packet, surfed, wave.getKey(), wave.getValue(), History.ME));

    Map.Entry<Object, Wave> latest = aimed == null ? null : latestOwn(aimed);
    packet.flag(latest != null);
    if (latest != null) {
      Wave wave = latest.getValue();
      String target = history.nearestOther(wave);
      write(packet, aimed, latest.getKey(), wave, target);
      packet.number(history.gunHeadings.ceilingEntry(wave.fired).getValue());
      packet.number(history.place(target, wave.fired).distance(wave.origin));
    }
  }

  private void checkTheListIsInUse() {
    List<Shot> shots = history.shots;
    for (; checked < shots.size() && shots.get(checked).latest + 2 * History.SLACK_TURNS < history.turn; checked++) {
      Shot shot = shots.get(checked);
      if (shot.isSurelyAnEnemys() && shot.latest >= since) {
        unanswered = reported.containsKey(shot) ? 0 : unanswered + 1;
      }
    }
    if (unanswered >= MOST_UNANSWERED && corrections[SURFED].isEmpty()) {
      unanswered = 0;
      study.startAgain();
    }
  }

  /**
   * The enemy's waves. Robots imagine waves on purpose too, from the enemy's gun heat or on every
   * turn, so each drop in energy gives at most one.
   */
  private List<Map.Entry<Object, Wave>> incoming(WaveSource source) {
    Map<Shot, Map.Entry<Object, Wave>> waves = new LinkedHashMap<>();
    for (Object object : source.place.values(heap)) {
      Wave wave = source.layout.read(source.valuesOf(object), history.turn);
      if (wave == null || wave.fired < since || wave.fired > history.turn || hasPassed(wave)) {
        continue;
      }
      Shot shot = history.shotOf(wave, false);
      if (shot != null && reported.getOrDefault(shot, wave.fired) == wave.fired) {
        waves.merge(shot, Map.entry(object, wave), (a, b) -> misfit(shot, a) <= misfit(shot, b) ? a : b);
      }
    }
    waves.forEach((shot, wave) -> reported.put(shot, wave.getValue().fired));
    return new ArrayList<>(waves.values()).subList(0, Math.min(waves.size(), MOST_WAVES));
  }

  private static double misfit(Shot shot, Map.Entry<Object, Wave> wave) {
    return shot.misfit(wave.getValue()) + (shot.couldHave(wave.getValue().power) ? 0 : History.SLACK_TURNS);
  }

  private boolean hasPassed(Wave wave) {
    double radius = (history.turn - wave.fired) * WaveLayout.speedOf(wave.power);
    return radius > wave.origin.distance(history.place(History.ME, history.turn)) + PASSED;
  }

  private Map.Entry<Object, Wave> latestOwn(WaveSource source) {
    Map.Entry<Object, Wave> latest = null;
    for (Object object : FieldPath.ends(source.place.values(heap).toArray(), MOST_WAVES / 4)) {
      Wave wave = source.layout.read(source.valuesOf(object), history.turn);
      boolean isLater = wave != null && (latest == null || wave.fired > latest.getValue().fired);
      if (isLater && history.startsAtATank(wave, true) && !history.nearestOther(wave).equals(History.ME)) {
        latest = Map.entry(object, wave);
      }
    }
    return latest;
  }

  /** Where the robot keeps no bearing or direction, the wave gets those that it would have had. */
  private void write(Packet packet, WaveSource source, Object object, Wave wave, String target) {
    IntToDoubleFunction values = source.valuesOf(object);
    double bearing = source.layout.bearing(values), direction = source.layout.value(Role.DIRECTION, values);
    packet.number(wave.origin.getX()).number(wave.origin.getY()).number(wave.fired).number(wave.power);
    packet.number(Double.isFinite(bearing) ? bearing : history.bearing(wave.origin, target, wave.fired - 1));
    packet.number(Double.isFinite(direction) ? direction : history.direction(wave.origin, target, wave.fired - 1));
    float[] bins = source.histogramOf(object);
    packet.whole(bins.length);
    for (float bin : bins) {
      packet.number(bin);
    }
  }
}
