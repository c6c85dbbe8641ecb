package wavetank;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import net.sf.robocode.peer.IRobotStatics;
import robocode.BorderSentry;
import robocode.Droid;
import robocode.Robot;
import robocode.StatusEvent;
import robocode.robotinterfaces.IAdvancedRobot;
import robocode.robotinterfaces.IBasicRobot;
import robocode.robotinterfaces.IInteractiveEvents;
import robocode.robotinterfaces.IInteractiveRobot;
import robocode.robotinterfaces.IPaintRobot;
import robocode.robotinterfaces.ITeamRobot;

/** The robot's class: what kind it is, and its public static numbers. It lasts as long as the JVM. */
final class RobotClass implements IRobotStatics {
  /** The name of the robot's class loader, which identifies the robot's own frames in a stack trace. */
  static final String LOADER = "robot";

  /** The robot's classes that have been loaded so far, in order. */
  final List<Class<?>> loaded = new CopyOnWriteArrayList<>();

  final ClassLoader loader;

  /** Whether none of the robot's code runs on a turn that brings no event while it is in a blocking call. */
  final boolean ignoresQuietTurns;

  private final Class<?> type;

  RobotClass(String[] classAndPath) throws IOException, ClassNotFoundException {
    URL[] path = new URL[classAndPath.length - 1];
    for (int index = 0; index < path.length; index++) {
      path[index] = new File(classAndPath[index + 1]).toURI().toURL();
    }
    loader =
        new URLClassLoader(LOADER, path, RobotClass.class.getClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            Class<?> found = super.findClass(name);
            loaded.add(found);
            return found;
          }
        };
    Statics.install(loader);
    type = Class.forName(classAndPath[0], false, loader);
    if (!is(IBasicRobot.class) || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(type.getName() + " is not a robot");
    }
    ignoresQuietTurns = Statics.isResettable() && is(Robot.class) && !mayHandleStatus();
  }

  /** Runs the class's static initialiser for a new battle. */
  void initialise() throws ClassNotFoundException {
    Statics.touch(type);
    Class.forName(type.getName(), true, loader);
  }

  private boolean mayHandleStatus() {
    try {
      return overrides("onStatus", StatusEvent.class) || overrides("getBasicEventListener");
    } catch (NoClassDefFoundError missing) {
      return true;
    }
  }

  IBasicRobot newRobot() throws ReflectiveOperationException {
    return (IBasicRobot) type.getDeclaredConstructor().newInstance();
  }

  void describe(Packet packet) throws IllegalAccessException {
    Class<?> base = type;
    while (base.getClassLoader() == loader) {
      base = base.getSuperclass();
    }
    packet.text(base == Object.class ? "robot" : base.getSimpleName());
    packet.flag(isAdvancedRobot()).flag(is(Droid.class)).flag(is(BorderSentry.class));
    List<String> handlers = inputHandlers();
    packet.whole(handlers.size());
    handlers.forEach(packet::text);
    List<Field> numbers =
        Arrays.stream(publicFields())
            .filter(field -> field.getDeclaringClass() == type)
            .filter(field -> Modifier.isStatic(field.getModifiers()))
            .filter(field -> FieldSetter.isNumber(field.getType()))
            .collect(Collectors.toList());
    packet.whole(numbers.size());
    for (Field field : numbers) {
      packet.text(field.getName()).text(field.getType().getName());
      packet.number(FieldTree.decimal(field.get(null)));
      packet.flag(Statics.isFinal(field));
    }
  }

  void set(String name, double value) throws IllegalAccessException {
    for (Field field : publicFields()) {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      // A robot that has been rebuilt may not have the field.
      if (field.getName().equals(name) && isStatic && FieldSetter.canSet(field)) {
        FieldSetter.set(field, null, value);
      }
    }
  }

  /** The key and mouse handlers that the robot overrides. One with a listener of its own may have any. */
  private List<String> inputHandlers() {
    List<String> handlers = new ArrayList<>();
    try {
      for (Method handler : IInteractiveEvents.class.getMethods()) {
        if (isInteractiveRobot() && overrides(handler.getName(), handler.getParameterTypes())) {
          handlers.add(handler.getName());
        }
      }
      if (isInteractiveRobot() && overrides("getInteractiveEventListener")) {
        handlers.add("getInteractiveEventListener");
      }
    } catch (NoClassDefFoundError missing) {
      // Some jars lack a class that only an unused method names. Such a robot gets no keys.
    }
    return handlers;
  }

  private boolean overrides(String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters).getDeclaringClass().getClassLoader() == loader;
    } catch (NoSuchMethodException absent) {
      return false;
    }
  }

  /** Some jars lack the class of a field that is never used. Such a robot has no sliders. */
  private Field[] publicFields() {
    try {
      return type.getFields();
    } catch (NoClassDefFoundError missing) {
      return new Field[0];
    }
  }

  private boolean is(Class<?> kind) {
    return kind.isAssignableFrom(type);
  }

  @Override
  public boolean isInteractiveRobot() {
    return is(IInteractiveRobot.class);
  }

  @Override
  public boolean isPaintRobot() {
    return is(IPaintRobot.class);
  }

  @Override
  public boolean isAdvancedRobot() {
    return is(IAdvancedRobot.class);
  }

  @Override
  public boolean isTeamRobot() {
    return is(ITeamRobot.class);
  }
}
