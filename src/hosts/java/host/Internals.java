package wavetank;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/** The few things that only the JDK's internals can tell or do. */
final class Internals {
  private static final MethodHandle SHOULD_BE_INITIALISED = unsafe("shouldBeInitialized", Class.class);
  private static final MethodHandle GET_LONG = unsafe("getLong", Object.class, long.class);
  private static final MethodHandle PUT_LONG = unsafe("putLong", Object.class, long.class, long.class);

  /** Where an object's header keeps its identity hash code. That differs between versions, and is -1 if not found. */
  private static final int HASH_SHIFT = findHashShift();

  private Internals() {}

  /** Reading a static field would run its class's initialiser, so this must be asked first. */
  static boolean isInitialised(Class<?> type) {
    try {
      return !(boolean) SHOULD_BE_INITIALISED.invokeExact(type);
    } catch (Throwable refused) {
      return false;
    }
  }

  /** An object's identity hash code, or 0 if it has never been asked for. */
  static int identityHashSoFar(Object object) {
    return HASH_SHIFT < 0 ? -1 : (int) (header(object) >>> HASH_SHIFT) & Integer.MAX_VALUE;
  }

  /** Chooses the identity hash code of an object that has none so far. */
  static void setIdentityHash(Object object, int wanted) {
    long changed = System.identityHashCode(object) ^ wanted;
    try {
      PUT_LONG.invokeExact(object, 0L, header(object) ^ changed << HASH_SHIFT);
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Empties the caches behind {@code valueOf}, {@code EnumMap} and {@code EnumSet}. */
  static void forgetConstants(Class<?> type) throws ReflectiveOperationException {
    for (String name : new String[] {"enumConstants", "enumConstantDirectory"}) {
      Field cache = Class.class.getDeclaredField(name);
      cache.setAccessible(true);
      cache.set(type, null);
    }
  }

  private static int findHashShift() {
    Object probe = new Object();
    long hash = System.identityHashCode(probe);
    for (int shift = 0; shift <= Integer.SIZE; shift++) {
      if ((header(probe) >>> shift & Integer.MAX_VALUE) == hash) {
        return shift;
      }
    }
    return -1;
  }

  private static long header(Object object) {
    try {
      return (long) GET_LONG.invokeExact(object, 0L);
    } catch (Throwable refused) {
      return 0;
    }
  }

  /** Null in a JVM that has no such method. */
  private static MethodHandle unsafe(String method, Class<?>... types) {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      Object instance = unsafe.getMethod("getUnsafe").invoke(null);
      return MethodHandles.lookup().unreflect(unsafe.getMethod(method, types)).bindTo(instance);
    } catch (ReflectiveOperationException refused) {
      return null;
    }
  }
}
