package wavetank;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import wavetank.WaveLayout.Role;

/** Where a robot keeps one kind of wave, and how to read one. Its text is a {@code WaveReading} in Rust. */
final class WaveSource {
  final FieldPath place;
  final List<Part> parts;
  final WaveLayout layout;
  final String text;

  WaveSource(FieldPath place, List<Part> parts, WaveLayout layout) {
    this.place = place;
    this.parts = parts;
    this.layout = layout;
    StringBuilder words = new StringBuilder(place.name);
    layout.parts.forEach(
        (role, part) -> {
          words.append(' ').append(role.name().toLowerCase(Locale.ROOT)).append('=').append(parts.get(part).name);
          words.append(role != Role.ONLY ? "" : Double.isNaN(layout.wanted) ? ":null" : ":" + (int) layout.wanted);
        });
    text = layout.shift == 0 ? words.toString() : words.append(" shift=").append(layout.shift).toString();
  }

  /**
   * The source that the user has described, or null while its place is empty.
   *
   * @throws IllegalArgumentException if the objects there have no such part, or its bins cannot be drawn
   */
  static WaveSource described(String text, Heap heap) {
    String[] words = text.split(" ");
    FieldPath place = FieldPath.of(words[0]);
    List<Object> objects = place.values(heap);
    if (objects.isEmpty()) {
      return null;
    }
    List<Part> parts = Part.of(heap, objects.get(0));
    List<String> names = parts.stream().map(part -> part.name).collect(Collectors.toList());
    WaveLayout layout = new WaveLayout();
    for (String word : List.of(words).subList(1, words.length)) {
      String[] sides = word.split("[=:]");
      if (sides[0].equals("shift")) {
        layout.shift = Integer.parseInt(sides[1]);
      } else if (!names.contains(sides[1])) {
        throw new IllegalArgumentException(Heap.kindOf(objects.get(0)) + " has no `" + sides[1] + "`");
      } else {
        layout.parts.put(Role.valueOf(sides[0].toUpperCase(Locale.ROOT)), names.indexOf(sides[1]));
      }
      if (sides[0].equals("only")) {
        layout.wanted = sides.length < 3 ? 1 : sides[2].equals("null") ? Double.NaN : Integer.parseInt(sides[2]);
      }
    }
    Part bins = layout.has(Role.BINS) ? parts.get(layout.parts.get(Role.BINS)) : null;
    Object array = bins == null ? null : bins.in(objects.get(0));
    if (array != null && (!bins.isNumbers || Array.getLength(array) > WaveLayout.MOST_BINS)) {
      throw new IllegalArgumentException("`" + bins.name + "` is not an array of at most 255 numbers");
    }
    return new WaveSource(place, parts, layout);
  }

  IntToDoubleFunction valuesOf(Object object) {
    return part -> Heap.number(parts.get(part).in(object));
  }

  /** A wave's histogram. Without the robot's own bearing it could not be laid on the wave. */
  float[] histogramOf(Object object) {
    boolean isKnown = layout.has(Role.BINS) && layout.hasBearing();
    return WaveLayout.histogram(isKnown ? parts.get(layout.parts.get(Role.BINS)).in(object) : null);
  }
}
