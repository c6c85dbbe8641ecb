package wavetank;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;

/** Writes the numbers that the user has set. Objects come and go, so each new owner gets its number again. */
final class FieldSetter {
  private static final Map<Class<?>, DoubleFunction<Object>> NUMBERS =
      Map.of(
          double.class, number -> number,
          float.class, number -> (float) number,
          long.class, Math::round,
          int.class, number -> (int) Math.rint(number),
          short.class, number -> (short) Math.rint(number),
          byte.class, number -> (byte) Math.rint(number));

  private static final class Setting {
    FieldPath path;
    double value;

    /** The objects that have been given the value in this round. */
    List<Object> written = List.of();

    /** The number that the robot had there before the first write, or null until then. */
    Object original;

    boolean wasReported;
  }

  private final Heap heap;
  private final Consumer<String> complain;
  private final Map<String, Setting> settings = new LinkedHashMap<>();

  FieldSetter(Heap heap, Consumer<String> complain) {
    this.heap = heap;
    this.complain = complain;
  }

  static boolean isNumber(Class<?> type) {
    return type != null && NUMBERS.containsKey(type);
  }

  static boolean canSet(Field field) {
    return isNumber(field.getType()) && !Statics.isFinal(field);
  }

  static void set(Field field, Object owner, double value) throws IllegalAccessException {
    field.set(owner, NUMBERS.get(field.getType()).apply(value));
  }

  void add(String path, double value) {
    Setting setting = settings.computeIfAbsent(path, unused -> new Setting());
    setting.path = FieldPath.of(path);
    setting.value = value;
    setting.written = List.of();
  }

  /** Gives a field back the number that it had, and leaves it alone from then on. */
  void remove(String path) {
    Setting setting = settings.get(path);
    if (setting != null && setting.original != null) {
      add(path, Heap.number(setting.original));
      apply();
    }
    settings.remove(path);
  }

  /** Has every number written once more, since a robot's start-up code may have replaced it. */
  void forgetOwners() {
    settings.values().forEach(setting -> setting.written = List.of());
  }

  void apply() {
    for (Setting setting : settings.values()) {
      List<Object> owners = setting.path.parent.values(heap);
      for (Object owner : owners) {
        if (setting.written.stream().noneMatch(written -> written == owner)) {
          Object old = write(setting, owner);
          setting.original = setting.original == null ? old : setting.original;
        }
      }
      setting.written = owners;
    }
  }

  /** Returns the number that was replaced, or null if there was none. */
  private Object write(Setting setting, Object owner) {
    Field field = heap.fieldsOf(owner).get(setting.path.field);
    Class<?> itemType = owner.getClass().getComponentType();
    int index = setting.path.index;
    try {
      if (field != null && canSet(field)) {
        Object old = field.get(owner);
        set(field, owner, setting.value);
        return old;
      } else if (isNumber(itemType) && index >= 0 && index < Array.getLength(owner)) {
        Object old = Array.get(owner, index);
        Array.set(owner, index, NUMBERS.get(itemType).apply(setting.value));
        return old;
      }
      report(setting, field == null ? "there is no such field" : "it is final, or not a number");
    } catch (IllegalAccessException refused) {
      report(setting, "Java does not allow it");
    }
    return null;
  }

  /** Called when a round ends. */
  void reportUnfound() {
    for (Setting setting : settings.values()) {
      if (setting.original == null) {
        report(setting, "`" + setting.path.parent.name + "` was null or not there for a whole round");
      }
    }
  }

  private void report(Setting setting, String why) {
    if (!setting.wasReported) {
      complain.accept("`" + setting.path.name + "` was not set: " + why);
    }
    setting.wasReported = true;
  }
}
