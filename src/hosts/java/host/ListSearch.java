package wavetank;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;

/** Walks a robot's memory, nearest first, for lists of things that could be waves. */
final class ListSearch {
  /** It looks at this many items from each end of a list, and at this many objects in all. */
  private static final int SAMPLED = 2, MOST_OBJECTS = 3000, MOST_DEPTH = 9;

  private final Heap heap;
  private final Queue<Map.Entry<FieldPath, Object>> queue = new ArrayDeque<>();

  private ListSearch(Heap heap) {
    this.heap = heap;
  }

  /** Calls {@code found} with some members of each list, and the path to all of its members. */
  static void run(Heap heap, BiConsumer<FieldPath, Object> found) {
    ListSearch search = new ListSearch(heap);
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    heap.roots().forEach((name, root) -> search.visit(FieldPath.of(name), root));
    while (!search.queue.isEmpty() && seen.size() < MOST_OBJECTS) {
      FieldPath path = search.queue.element().getKey();
      Object object = search.queue.remove().getValue();
      if (path.isListed() && (heap.isRobots(object.getClass()) || object instanceof double[])) {
        found.accept(path, object);
      }
      if (path.depth < MOST_DEPTH && seen.add(object)) {
        search.explore(path, object);
      }
    }
  }

  private void explore(FieldPath path, Object object) {
    for (Map.Entry<String, Field> named : heap.fieldsOf(object).entrySet()) {
      Class<?> type = named.getValue().getType();
      if (type == object.getClass() && path.parent != null && !path.isChain) {
        visit(path.then("." + named.getKey() + "*"), object);
      } else if (type != object.getClass() && !type.isPrimitive()) {
        visit(path.then("." + named.getKey()), Heap.get(named.getValue(), object));
      }
    }
    for (Object item : FieldPath.ends(Heap.items(object), SAMPLED)) {
      // Tables of statistics are arrays of arrays of arrays, and hold no waves.
      if (!(object.getClass().isArray() && item instanceof Object[] && isTable(item.getClass()))) {
        visit(path.then(FieldPath.EVERY_ITEM), item);
      }
    }
  }

  private static boolean isTable(Class<?> type) {
    return type.isArray() ? isTable(type.getComponentType()) : type.isPrimitive();
  }

  private void visit(FieldPath path, Object object) {
    if (object != null && !(object instanceof String || object instanceof Number)) {
      queue.add(Map.entry(path, object));
    }
  }
}
