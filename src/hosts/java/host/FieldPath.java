package wavetank;

import java.util.ArrayList;
import java.util.List;

/**
 * The way from a root to some of a robot's values, such as {@code this.enemies[2].waves[*]}. A star
 * is every item of a list, and {@code .next*} is every link of a chain.
 */
final class FieldPath {
  static final String EVERY_ITEM = "[*]";

  /** A star gives this many items from each end of a list, and a path this many in all. */
  private static final int ENDS = 80, MOST_OBJECTS = 400;

  final String name;
  final FieldPath parent;
  final int depth;

  /** The last step: a field's name, or else null and an index, which is -1 for every item. */
  final String field;

  final int index;
  final boolean isChain;

  private FieldPath(FieldPath parent, String step) {
    this.parent = parent;
    name = parent == null ? step : parent.name + step;
    depth = parent == null ? 0 : parent.depth + 1;
    isChain = step.endsWith("*");
    field = step.startsWith(".") ? step.substring(1, step.length() - (isChain ? 1 : 0)) : null;
    boolean isIndex = step.startsWith("[") && step.matches("\\[\\d{1,9}]");
    index = isIndex ? Integer.parseInt(step.substring(1, step.length() - 1)) : -1;
  }

  static FieldPath of(String text) {
    FieldPath path = null;
    for (String step : text.split("(?=[.\\[])")) {
      path = new FieldPath(path, step);
    }
    return path;
  }

  FieldPath then(String step) {
    return new FieldPath(this, step);
  }

  /** Whether it leads to the members of a list or a chain. */
  boolean isListed() {
    return parent != null && (field == null || isChain);
  }

  /** The values that are there now, without the nulls. */
  List<Object> values(Heap heap) {
    List<Object> values = new ArrayList<>();
    if (parent == null) {
      values.add(heap.root(name));
    }
    for (Object owner : parent == null ? List.of() : parent.values(heap)) {
      if (values.size() >= MOST_OBJECTS) {
        break;
      } else if (isChain) {
        Object link = owner;
        for (int count = 0; link != null && count < ENDS && (count == 0 || link != owner); count++) {
          values.add(link);
          link = heap.get(link, field);
        }
      } else if (field != null) {
        values.add(heap.get(owner, field));
      } else if (index >= 0) {
        values.add(Heap.item(owner, index));
      } else {
        values.addAll(ends(Heap.items(owner), ENDS));
      }
    }
    values.removeIf(value -> value == null);
    return values;
  }

  /** The items nearest each end of an array of objects, without the nulls. */
  static List<Object> ends(Object array, int count) {
    List<Object> items = new ArrayList<>();
    Object[] all = array instanceof Object[] ? (Object[]) array : new Object[0];
    int first = 0;
    for (; first < all.length && items.size() < count; first++) {
      if (all[first] != null) {
        items.add(all[first]);
      }
    }
    for (int last = all.length - 1; last >= first && items.size() < 2 * count; last--) {
      if (all[last] != null) {
        items.add(all[last]);
      }
    }
    return items;
  }
}
