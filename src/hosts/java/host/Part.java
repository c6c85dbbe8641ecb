package wavetank;

import java.awt.geom.Point2D;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import robocode.robotinterfaces.IBasicRobot;

/** A value inside an object that may be a wave, such as {@code origin.x}. It is quick to read. */
final class Part {
  private static final int MOST_PARTS = 200, MOST_DEPTH = 3;

  /** An array of numbers that is no longer than this is a record, and each of them is a part. */
  private static final int LONGEST_RECORD = 12;

  private static final Set<Class<?>> ARRAYS_OF_NUMBERS =
      Set.of(double[].class, float[].class, long[].class, int[].class, short[].class);

  final String name;
  final Part parent;
  final Class<?> type;
  final boolean isNumber, isNumbers;
  final int depth;

  /** A field, or an array's index. */
  private final Object step;

  private Part(Part parent, String name, Object step, Class<?> type) {
    this.name = parent == null ? name : parent.name + (step instanceof Field ? "." : "") + name;
    this.parent = parent;
    this.step = step;
    this.type = type;
    depth = parent == null ? 1 : parent.depth + 1;
    isNumber = type.isPrimitive() ? type != boolean.class : Number.class.isAssignableFrom(type);
    isNumbers = ARRAYS_OF_NUMBERS.contains(type);
  }

  /** The parts of objects like this one, outermost first. */
  static List<Part> of(Heap heap, Object example) {
    List<Part> parts = new ArrayList<>();
    Queue<Part> queue = new ArrayDeque<>(inside(heap, null, example, example.getClass()));
    while (!queue.isEmpty() && parts.size() < MOST_PARTS) {
      Part part = queue.remove();
      Object value = part.in(example);
      Class<?> type = value == null ? part.type : value.getClass();
      boolean isForeign = type == example.getClass() || value instanceof IBasicRobot || value instanceof Enum;
      parts.add(part);
      if (part.depth < MOST_DEPTH && !isForeign) {
        queue.addAll(inside(heap, part, value, type == Point2D.class ? Point2D.Double.class : type));
      }
    }
    return parts;
  }

  private static List<Part> inside(Heap heap, Part parent, Object value, Class<?> type) {
    List<Part> parts = new ArrayList<>();
    heap.fieldsOfA(type).forEach((name, field) -> parts.add(new Part(parent, name, field, field.getType())));
    int length = value != null && ARRAYS_OF_NUMBERS.contains(type) ? Array.getLength(value) : 0;
    for (int index = 0; index < length && length <= LONGEST_RECORD; index++) {
      parts.add(new Part(parent, "[" + index + "]", index, type.getComponentType()));
    }
    return parts;
  }

  Object in(Object whole) {
    Object owner = parent == null ? whole : parent.in(whole);
    if (owner == null) {
      return null;
    }
    return step instanceof Field ? Heap.get((Field) step, owner) : Heap.item(owner, (Integer) step);
  }
}
