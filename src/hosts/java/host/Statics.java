package wavetank;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import robocode.Event;

/**
 * Initialises a resettable robot's classes once in every battle, in place of the JVM, which would do so only once.
 * {@code resettable/rewrite.rs} makes the robot's code call the public methods. Such a robot has one thread at a time.
 */
public final class Statics {
  private static final String INDEX = "META-INF/wavetank-classes";

  /** The top bits of every hash code that is given out here, which tell it from one that the JVM chose. */
  private static final int MARK_BITS = 0xfe000000, MARK = 0x5a000000;

  /** By class number: whether its initialiser has begun in this battle. */
  private static final boolean[] BEGUN = new boolean[1 << 15];

  private static final Map<String, Integer> NUMBERS = new HashMap<>();
  private static final Set<Integer> FAILED = new HashSet<>();

  private static String[] names = {};
  private static ClassLoader loader;
  private static int hashesGiven;

  /** Whether something has happened that {@link #reset} cannot undo. */
  private static boolean isSpoilt;

  private Statics() {}

  /** Runs a class's initialiser, unless it has begun already. */
  public static void touch(int number) {
    if (!BEGUN[number]) {
      initialise(number);
    }
  }

  /** An object's hash code, which is 0 until it is first asked for. */
  public static int hashOrNext(int hash) {
    // Any odd multiplier gives every object its own code. The golden ratio's spreads them over a table.
    return hash != 0 ? hash : ++hashesGiven * 0x9e3779b9 & ~MARK_BITS | MARK;
  }

  /** Gives an object whose class cannot be given a hashCode the battle's next hash code, unless it has one. */
  public static void number(Object object) {
    int hash = Internals.identityHashSoFar(object);
    if (hash == 0) {
      Internals.setIdentityHash(object, hashOrNext(0));
    } else if ((hash & MARK_BITS) != MARK) {
      isSpoilt = true;
    }
  }

  /** Called with whatever the robot is about to use as the key of a map or a set. */
  public static void key(Object key) {
    if (key != null && (key.getClass().isArray() || key instanceof Event)) {
      number(key);
    }
  }

  static void install(ClassLoader robots) throws IOException {
    loader = robots;
    try (InputStream index = robots.getResourceAsStream(INDEX)) {
      if (index == null) {
        return;
      }
      names = new String(index.readAllBytes(), StandardCharsets.UTF_8).split("\n");
    }
    for (int number = 0; number < names.length; number++) {
      NUMBERS.put(names[number], number);
    }
    ObjectInputFilter.Config.setSerialFilter(new Deserialising());
  }

  /** Deserialising makes an object without running its constructor, which is where its class would be touched. */
  private static final class Deserialising implements ObjectInputFilter {
    @Override
    public Status checkInput(FilterInfo info) {
      touch(info.serialClass());
      return Status.UNDECIDED;
    }
  }

  static boolean isResettable() {
    return names.length > 0;
  }

  /** Touches a class if it is one of the robot's. It may be null. */
  static void touch(Class<?> type) {
    Integer number = numberOf(type);
    if (number != null && !type.isInterface()) {
      touch(number);
    }
  }

  /** Whether a field was final as the robot's author wrote it. */
  static boolean isFinal(Field field) {
    int flags = field.getModifiers();
    boolean isMarked = Modifier.isStatic(flags) && Modifier.isTransient(flags);
    return Modifier.isFinal(flags) || (isMarked && numberOf(field.getDeclaringClass()) != null);
  }

  /** Puts the robot's classes back as they were before any of its code ran. Returns false if that cannot be done. */
  static boolean reset(List<Class<?>> loaded) throws Throwable {
    for (Class<?> type : loaded) {
      if (numberOf(type) == null) {
        return false;
      } else if (!type.isInterface() && Internals.isInitialised(type)) {
        call(type, "$reset");
        Internals.forgetConstants(type);
      }
    }
    Arrays.fill(BEGUN, false);
    hashesGiven = 0;
    return isResettable() && !isSpoilt;
  }

  private static Integer numberOf(Class<?> type) {
    return type != null && type.getClassLoader() == loader ? NUMBERS.get(type.getName()) : null;
  }

  /** Follows section 5.5 of the JVM's specification. */
  private static void initialise(int number) {
    if (FAILED.contains(number)) {
      throw new NoClassDefFoundError("Could not initialize class " + names[number]);
    }
    BEGUN[number] = true;
    try {
      Class<?> type = Class.forName(names[number], true, loader);
      touch(type.getSuperclass());
      call(type, "$initialise");
    } catch (Throwable error) {
      BEGUN[number] = false;
      FAILED.add(number);
      isSpoilt = true;
      throw error instanceof Error ? (Error) error : new ExceptionInInitializerError(error);
    }
  }

  /** Reflection would fail on a class that names another that its jar lacks, so this uses a handle. */
  private static void call(Class<?> type, String name) throws Throwable {
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    lookup.findStatic(type, name, MethodType.methodType(void.class)).invokeExact();
  }
}
