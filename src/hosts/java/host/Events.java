package wavetank;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import net.sf.robocode.security.HiddenAccess;
import robocode.Condition;
import robocode.CustomEvent;
import robocode.Event;
import robocode.HitRobotEvent;
import robocode.ScannedRobotEvent;
import robocode.exception.EventInterruptedException;

/**
 * The robot's waiting events, and the handlers that are under way. A handler that makes a blocking
 * call is interrupted by any event of a higher priority. It is restarted by an event of the same
 * priority if it has called setInterruptible.
 */
final class Events {
  /** An event is dropped when it is this many turns old, unless it is a system event, such as a death. */
  private static final int LIFETIME = 2;

  private static final Comparator<Event> ORDER =
      Comparator.comparingLong(Event::getTime)
          .thenComparingInt(event -> -event.getPriority())
          .thenComparingDouble(Events::remoteness);

  /** Each event's priority, by simple class name. A robot's changes last for the whole battle. */
  private final Map<String, Integer> priorities = new HashMap<>();

  private final LongSupplier clock;
  private final Consumer<Event> handle;
  private final List<Event> waiting = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final Set<Integer> interruptible = new HashSet<>();

  /** The event whose handler began last, and the priority of the innermost handler still running. */
  private Event latest;

  private int level = Integer.MIN_VALUE;
  private boolean allowsAction = true;

  Events(LongSupplier clock, Consumer<Event> handle) {
    this.clock = clock;
    this.handle = handle;
    String usual =
        "Status 99 Custom 80 Message 75 RobotDeath 70 BulletMissed 60 BulletHitBullet 55 BulletHit"
            + " 50 HitRobot 40 HitWall 30 HitByBullet 20 ScannedRobot 10 Paint 5 KeyPressed 98"
            + " KeyReleased 98 KeyTyped 98 MouseClicked 98 MouseDragged 98 MouseEntered 98"
            + " MouseExited 98 MouseMoved 98 MousePressed 98 MouseReleased 98 MouseWheelMoved 98";
    String[] words = usual.split(" ");
    for (int word = 0; word < words.length; word += 2) {
      priorities.put(words[word] + "Event", Integer.valueOf(words[word + 1]));
    }
  }

  /** Breaks ties in priority: the nearest scan goes first, and so does a ram that was the robot's fault. */
  private static double remoteness(Event event) {
    if (event instanceof ScannedRobotEvent) {
      return ((ScannedRobotEvent) event).getDistance();
    }
    return event instanceof HitRobotEvent && ((HitRobotEvent) event).isMyFault() ? -1 : 0;
  }

  List<Condition> conditions() {
    return conditions;
  }

  void reset() {
    waiting.clear();
    conditions.clear();
    latest = null;
    level = Integer.MIN_VALUE;
  }

  void add(Event event) {
    Integer priority = priorities.get(event.getClass().getSimpleName());
    if (priority != null && !(event instanceof CustomEvent)) {
      HiddenAccess.setEventPriority(event, priority);
    }
    HiddenAccess.setEventTime(event, clock.getAsLong());
    waiting.add(event);
  }

  /** Runs every handler that may run now. */
  void process() {
    waiting.removeIf(this::isStale);
    for (Condition condition : List.copyOf(conditions)) {
      withoutAction(
          () -> {
            if (condition.test()) {
              add(new CustomEvent(condition));
            }
          });
    }
    waiting.sort(ORDER);
    while (!waiting.isEmpty() && waiting.get(0).getPriority() > level) {
      run(waiting.remove(0));
    }
    boolean isRivalled = !waiting.isEmpty() && waiting.get(0).getPriority() == level;
    if (isRivalled && interruptible.remove(level)) {
      throw new EventInterruptedException(level);
    }
  }

  private void run(Event event) {
    int outer = level;
    level = event.getPriority();
    latest = event;
    try {
      if (!isStale(event)) {
        handle.accept(event);
      }
      interruptible.remove(level);
    } catch (EventInterruptedException restarted) {
      latest = null;
    } finally {
      level = outer;
    }
  }

  private boolean isStale(Event event) {
    return event.getTime() <= clock.getAsLong() - LIFETIME && !HiddenAccess.isCriticalEvent(event);
  }

  /** Runs robot code that is not allowed to end the turn, such as a condition's test. */
  void withoutAction(Runnable code) {
    allowsAction = false;
    try {
      code.run();
    } finally {
      allowsAction = true;
    }
  }

  boolean allowsAction() {
    return allowsAction;
  }

  /** This turn's scan, if its handler was the last to begin. */
  ScannedRobotEvent freshScan() {
    boolean isFresh = latest instanceof ScannedRobotEvent && latest.getTime() == clock.getAsLong();
    return isFresh ? (ScannedRobotEvent) latest : null;
  }

  boolean isHandlingScan() {
    return level == priority("ScannedRobotEvent");
  }

  /** Sets whether the innermost handler can be restarted, and returns the earlier setting. */
  boolean setInterruptible(boolean on) {
    return on ? level < 0 || !interruptible.add(level) : interruptible.remove(level);
  }

  int priority(String eventClass) {
    return priorities.getOrDefault(simpleName(eventClass), -1);
  }

  void setPriority(String eventClass, int priority) {
    priorities.replace(simpleName(eventClass), Math.max(0, Math.min(priority, 99)));
  }

  private static String simpleName(String eventClass) {
    return String.valueOf(eventClass).replaceFirst("^robocode\\.", "");
  }

  void addCondition(Condition condition) {
    conditions.add(condition);
  }

  void removeCondition(Condition condition) {
    conditions.remove(condition);
  }

  /** Drops every waiting event except system events. */
  void clear() {
    waiting.removeIf(event -> !HiddenAccess.isCriticalEvent(event));
  }

  /** Drops the conditions, and every event that need not be handled once the round is over. */
  void windDown() {
    clear();
    conditions.clear();
  }

  /** Whether a turn with no event but its status would run none of the robot's code, and leave no trace here. */
  boolean isAtRest() {
    return waiting.isEmpty() && conditions.isEmpty() && level < priorities.get("StatusEvent");
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  <T extends Event> List<T> waiting(Class<T> kind) {
    return waiting.stream().filter(kind::isInstance).map(kind::cast).collect(Collectors.toList());
  }
}
