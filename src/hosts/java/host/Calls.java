package wavetank;

import robocode.exception.DisabledException;

/** Counts a robot's calls of one kind in a turn. One that makes too many has forgotten to end it. */
final class Calls {
  private static final int MOST = 10_000;

  /** Robocode counts no more once it has disabled a robot, and this still stops an endless loop. */
  private static final int MOST_AFTERWARDS = 1_000_000;

  /** Whether either kind has reached its limit in this battle. A JVM has one robot. */
  private static boolean hasDisabled;

  private final String kind;
  int made;

  Calls(String kind) {
    this.kind = kind;
  }

  void count() {
    if (++made >= (hasDisabled ? MOST_AFTERWARDS : MOST)) {
      hasDisabled = true;
      throw new DisabledException(
          "Too many calls to " + kind + " methods: " + made + " in one turn; is execute() missing?");
    }
  }

  /** Painting happens only when somebody watches, so its calls must not count. */
  void aside(Runnable code) {
    int before = made;
    boolean had = hasDisabled;
    made = -MOST_AFTERWARDS;
    try {
      code.run();
    } finally {
      made = before;
      hasDisabled = had;
    }
  }
}
