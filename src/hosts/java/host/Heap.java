package wavetank;

import java.awt.geom.Point2D;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Reads a robot's objects without running any of its code, and without initialising its classes. */
final class Heap {
  private static final String ROBOT = "this", CONDITIONS = "customEvents";

  /** Stands for a class as the owner of its static fields. */
  private static final class Statics {
    final Map<String, Field> fields = new LinkedHashMap<>();
  }

  private final RobotClass robotClass;
  private final Supplier<Object> robot, conditions;
  private final Map<Class<?>, Map<String, Field>> instanceFields = new HashMap<>();
  private final Map<Class<?>, Statics> initialised = new HashMap<>();

  /** The classes that have static fields, by their names without the package. */
  private final Map<String, Statics> classes = new LinkedHashMap<>();

  Heap(RobotClass robotClass, Supplier<Object> robot, Supplier<Object> conditions) {
    this.robotClass = robotClass;
    this.robot = robot;
    this.conditions = conditions;
  }

  /** Where every path starts: the robot, each class that has static fields, and the custom events. */
  Map<String, Object> roots() {
    noteNewClasses();
    Map<String, Object> roots = new LinkedHashMap<>();
    roots.put(ROBOT, robot.get());
    roots.putAll(classes);
    roots.put(CONDITIONS, conditions.get());
    return roots;
  }

  Object root(String name) {
    if (name.equals(ROBOT) || name.equals(CONDITIONS)) {
      return (name.equals(ROBOT) ? robot : conditions).get();
    } else if (!classes.containsKey(name)) {
      noteNewClasses();
    }
    return classes.get(name);
  }

  private void noteNewClasses() {
    for (Class<?> type : robotClass.loaded) {
      if (!initialised.containsKey(type) && Internals.isInitialised(type)) {
        Statics statics = new Statics();
        addDeclaredFields(type, true, statics.fields);
        initialised.put(type, statics);
        if (!statics.fields.isEmpty()) {
          classes.put(unusedName(shortName(type), classes), statics);
        }
      }
    }
  }

  static String shortName(Class<?> type) {
    return type.getTypeName().substring(type.getTypeName().lastIndexOf('.') + 1);
  }

  /** What an object is, in a word. A class's static fields have no such word. */
  static String kindOf(Object object) {
    return object instanceof Statics ? "" : shortName(object.getClass());
  }

  boolean isRobots(Class<?> type) {
    return type.getClassLoader() == robotClass.loader && !type.isArray();
  }

  /** An object's fields by name. Of the JDK's classes, only a point has any. */
  Map<String, Field> fieldsOf(Object owner) {
    return owner instanceof Statics ? ((Statics) owner).fields : fieldsOfA(owner.getClass());
  }

  Map<String, Field> fieldsOfA(Class<?> type) {
    Map<String, Field> fields = instanceFields.get(type);
    if (fields == null) {
      fields = new LinkedHashMap<>(type.getSuperclass() == null ? Map.of() : fieldsOfA(type.getSuperclass()));
      if (isRobots(type) || Point2D.class.isAssignableFrom(type)) {
        addDeclaredFields(type, false, fields);
      }
      instanceFields.put(type, fields);
    }
    return fields;
  }

  private static void addDeclaredFields(Class<?> type, boolean statics, Map<String, Field> fields) {
    try {
      for (Field field : type.getDeclaredFields()) {
        boolean isCaptured = field.getName().startsWith("val$");
        boolean isNoise = (field.isSynthetic() && !isCaptured) || field.getName().equals("serialVersionUID");
        if (Modifier.isStatic(field.getModifiers()) == statics && !isNoise && field.trySetAccessible()) {
          fields.put(unusedName(field.getName(), fields), field);
        }
      }
    } catch (LinkageError missing) {
      // Some jars lack the class of a field that is never used. Such a class shows no fields.
    }
  }

  /** An obfuscated class can have several fields of one name, and names that would break a path. */
  private static String unusedName(String wanted, Map<String, ?> taken) {
    String plain = wanted.replaceAll("[^\\p{L}\\p{N}_$]", "_");
    String name = plain;
    for (int number = 2; taken.containsKey(name); number++) {
      name = plain + "~" + number;
    }
    return name;
  }

  /** A field's value, or null if the owner has no such field. */
  Object get(Object owner, String name) {
    Field field = fieldsOf(owner).get(name);
    return field == null ? null : get(field, owner);
  }

  static Object get(Field field, Object owner) {
    try {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      return isStatic || field.getDeclaringClass().isInstance(owner) ? field.get(owner) : null;
    } catch (IllegalAccessException refused) {
      return null;
    }
  }

  /** An array, or the items of one of the JDK's collections or maps as an array. Otherwise null. */
  static Object items(Object owner) {
    if (owner == null || owner.getClass().isArray()) {
      return owner;
    }
    try {
      if (owner instanceof Collection && isTheJdks(owner, "toArray")) {
        return ((Collection<?>) owner).toArray();
      }
      return owner instanceof Map && isTheJdks(owner, "values") ? ((Map<?, ?>) owner).values().toArray() : null;
    } catch (RuntimeException changedByAnotherThread) {
      return null;
    }
  }

  /** The keys of one of the JDK's maps, in the order of its items. Anything else has none. */
  static Object[] keys(Object owner) {
    boolean isMap = owner instanceof Map && isTheJdks(owner, "keySet");
    return isMap ? ((Map<?, ?>) owner).keySet().toArray() : new Object[0];
  }

  /** An item of an array or a collection, or null. */
  static Object item(Object owner, int index) {
    Object items = items(owner);
    return items != null && index < Array.getLength(items) ? Array.get(items, index) : null;
  }

  /** Abstract collections call methods that a robot may have written, and so do the nested views and wrappers. */
  private static boolean isTheJdks(Object collection, String method) {
    try {
      Class<?> type = collection.getClass();
      Class<?> author = type.getClassLoader() == null ? type : type.getMethod(method).getDeclaringClass();
      boolean isView = author.getName().matches(".*\\.(?!Arrays\\$|ImmutableCollections\\$)\\w+\\$.*");
      return author.getClassLoader() == null && !isView && !Modifier.isAbstract(author.getModifiers());
    } catch (NoSuchMethodException | LinkageError unknown) {
      return false;
    }
  }

  static boolean isNumber(Object value) {
    return value instanceof Number && value.getClass().getClassLoader() == null;
  }

  /** A number, a switch or an enum's constant as a number. Anything else is 1, and null is NaN. */
  static double number(Object value) {
    if (isNumber(value)) {
      return ((Number) value).doubleValue();
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).ordinal();
    }
    return value == null ? Double.NaN : Boolean.FALSE.equals(value) ? 0 : 1;
  }
}
