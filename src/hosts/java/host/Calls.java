package wavetank;

import robocode.exception.DisabledException;

/** Counts a robot's getter or setter calls in a turn. Too many mean that it has forgotten to end the turn. */
final class Calls {
  private static final int MOST = 10_000;

  /** The limit once the robot has been disabled. Robocode has none then, but an endless loop must still stop. */
  private static final int MOST_AFTERWARDS = 1_000_000;

  /** Whether getters or setters have reached the limit in this battle. It is static, as a JVM has one battle at a time. */
  private static boolean hasDisabled;

  private final String kind;
  int made;

  Calls(String kind) {
    this.kind = kind;
  }

  static void startBattle() {
    hasDisabled = false;
  }

  void count() {
    if (++made >= (hasDisabled ? MOST_AFTERWARDS : MOST)) {
      hasDisabled = true;
      throw new DisabledException(
          "Too many calls to " + kind + " methods: " + made + " in one turn; is execute() missing?");
    }
  }

  /** Runs code without counting its calls. Painting needs this, since it happens only when somebody watches. */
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
