package wavetank;

import java.awt.geom.Point2D;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists a robot's fields as the rows of a tree, and reads the numbers and points that are pinned. */
final class FieldTree {
  /** A list shows this many items, and the tree this many rows. */
  private static final int MOST_ITEMS = 200, MOST_ROWS = 2000;

  private static final int MOST_POINTS = 200, MOST_CHARACTERS = 100;

  private final Heap heap;
  private final Set<String> open;
  private final Packet rows = new Packet();
  private int count;

  private FieldTree(Heap heap, Set<String> open) {
    this.heap = heap;
    this.open = open;
  }

  /** Writes a row for each root, and for all that is inside each path that is open. */
  static void write(Heap heap, Set<String> open, Packet packet) {
    FieldTree tree = new FieldTree(heap, open);
    heap.roots().forEach((name, root) -> tree.add(FieldPath.of(name), name, root, false));
    packet.whole(tree.count).take(tree.rows);
  }

  private void add(FieldPath path, String label, Object value, boolean isVariable) {
    if (count == MOST_ROWS) {
      return;
    }
    Object items = Heap.items(value);
    int length = items == null ? 0 : Array.getLength(items);
    Map<String, Field> fields = value == null || value instanceof Enum ? Map.of() : heap.fieldsOf(value);
    count++;
    rows.whole(path.depth).text(path.name).text(label);
    rows.text(items == null ? show(value) : length + " in " + show(value));
    rows.flag(length + fields.size() > 0).number(Heap.isNumber(value) ? decimal(value) : Double.NaN);
    rows.flag(isVariable).flag(!points(heap, value).isEmpty());
    if (open.contains(path.name)) {
      fields.forEach(
          (name, field) -> add(path.then("." + name), name, Heap.get(field, value), FieldSetter.canSet(field)));
      Object[] keys = Heap.keys(value);
      for (int index = 0; index < Math.min(length, MOST_ITEMS); index++) {
        String step = "[" + index + "]";
        boolean isSettable = FieldSetter.isNumber(value.getClass().getComponentType());
        add(path.then(step), index < keys.length ? show(keys[index]) : step, Array.get(items, index), isSettable);
      }
    }
  }

  /** Converts through text, so that 0.1f becomes 0.1 and not 0.10000000149. */
  static double decimal(Object number) {
    return Double.parseDouble(number.toString());
  }

  /** A value in a few words. No method of the robot's is called, not even toString. */
  private String show(Object value) {
    Point2D point = point(heap, value);
    if (value == null || Heap.isNumber(value) || value instanceof Boolean || value instanceof Character) {
      return String.valueOf(value);
    } else if (value instanceof String) {
      String text = (String) value;
      return '"' + text.substring(0, Math.min(text.length(), MOST_CHARACTERS)) + '"';
    } else if (point != null && value instanceof Point2D) {
      return "(" + Math.round(point.getX() * 10) / 10.0 + ", " + Math.round(point.getY() * 10) / 10.0 + ")";
    }
    return value instanceof Enum ? ((Enum<?>) value).name() : Heap.kindOf(value);
  }

  /** The point that an object with the numbers x and y stands for, or null. */
  private static Point2D point(Heap heap, Object value) {
    Object x = value == null ? null : heap.get(value, "x"), y = value == null ? null : heap.get(value, "y");
    return Heap.isNumber(x) && Heap.isNumber(y) ? new Point2D.Double(Heap.number(x), Heap.number(y)) : null;
  }

  /** A point, or the points in a list. */
  private static List<Point2D> points(Heap heap, Object value) {
    List<Object> candidates = FieldPath.ends(Heap.items(value), MOST_POINTS / 2);
    List<Point2D> points = new ArrayList<>();
    candidates.add(value);
    candidates.forEach(candidate -> points.add(point(heap, candidate)));
    points.removeIf(point -> point == null);
    return points;
  }

  /** Writes each pin's path, its number or NaN, and its points. */
  static void writePins(Heap heap, List<FieldPath> pins, Packet packet) {
    packet.whole(pins.size());
    for (FieldPath pin : pins) {
      Object value = pin.values(heap).stream().findFirst().orElse(null);
      List<Point2D> points = points(heap, value);
      packet.text(pin.name).number(Heap.isNumber(value) ? Heap.number(value) : Double.NaN).whole(points.size());
      points.forEach(point -> packet.number(point.getX()).number(point.getY()));
    }
  }
}
