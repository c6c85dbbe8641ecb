package wavetank;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavetank.History.Shot;

/** A list whose objects may be waves. Their values are noted on two turns in a row after each shot. */
final class WaveSuspect {
  /** An array with fewer bins, or fewer different heights, is not taken for a histogram. */
  private static final int FEWEST_BINS = 15, FEWEST_HEIGHTS = 2;

  /** Only this many objects from each end of the list are looked at, since new waves go at an end. */
  private static final int ENDS = 40;

  /** The values of the parts of every object that was in the list on both turns. */
  static final class Sample {
    final List<double[]> before = new ArrayList<>(), after = new ArrayList<>();
    long turn;
  }

  final FieldPath place;
  final List<Part> parts;

  /** The parts that have held a histogram with some shape to it. */
  final Set<Integer> histograms = new HashSet<>();

  /** The evidence that these are the enemy's waves, and that they are the robot's own. */
  WavePoll theirs = new WavePoll(this, false), ours = new WavePoll(this, true);

  private final Class<?> type;
  private List<Object> lastObjects = List.of();
  private List<double[]> lastValues = List.of();

  WaveSuspect(Heap heap, FieldPath place, Object example) {
    this.place = place;
    type = example.getClass();
    parts = Part.of(heap, example);
  }

  /** A wave has at least an x, a y, a speed and a time. */
  boolean couldBeWaves() {
    return parts.stream().filter(part -> part.isNumber).count() >= 4;
  }

  /** Notes the objects' values. Each of the shots was seen before the last turn, when they were noted too. */
  void look(Heap heap, long turn, List<Shot> shots) {
    List<Object> objects = FieldPath.ends(place.values(heap).stream().filter(type::isInstance).toArray(), ENDS);
    List<double[]> values = new ArrayList<>();
    Sample sample = new Sample();
    sample.turn = turn;
    for (Object object : objects) {
      values.add(valuesOf(object));
      int earlier = 0;
      while (earlier < lastObjects.size() && lastObjects.get(earlier) != object) {
        earlier++;
      }
      if (earlier < lastObjects.size()) {
        sample.before.add(lastValues.get(earlier));
        sample.after.add(values.get(values.size() - 1));
      }
    }
    lastObjects = objects;
    lastValues = values;
    for (Shot shot : shots) {
      FieldPath.ends(objects.toArray(), 1).forEach(this::noteHistograms);
      (shot.isOwn() ? ours : theirs).add(shot, sample);
    }
  }

  private double[] valuesOf(Object object) {
    double[] values = new double[parts.size()];
    for (int part = 0; part < values.length; part++) {
      values[part] = Heap.number(parts.get(part).in(object));
    }
    return values;
  }

  private void noteHistograms(Object object) {
    for (int part = 0; part < parts.size(); part++) {
      if (parts.get(part).isNumbers && !histograms.contains(part)) {
        float[] bins = WaveLayout.histogram(parts.get(part).in(object));
        Set<Float> heights = new HashSet<>();
        for (float height : bins) {
          heights.add(height);
        }
        if (bins.length >= FEWEST_BINS && heights.size() >= FEWEST_HEIGHTS) {
          histograms.add(part);
        }
      }
    }
  }
}
