package wavetank;

import java.util.Properties;

/** Ends the JVM if the robot overruns its turn, and tells wavetank if the robot calls System.exit. */
final class Watchdog {
  /** Time is counted in ticks and not by the clock, so that a suspended machine loses no turn. */
  private static final int TICK_MILLIS = 100;

  /** How long to wait after a debugger attaches, since an IDE sets its breakpoints just then. */
  private static final int ATTACHING_MILLIS = 1000;

  private final Link link;
  private volatile Briefing briefing;
  private volatile Thread worker;
  private volatile int ticks;

  Watchdog(Link link) {
    this.link = link;
  }

  void work() {
    ticks = 0;
    worker = Thread.currentThread();
  }

  void rest() {
    worker = null;
  }

  void watch(Briefing briefing) throws ReflectiveOperationException, InterruptedException {
    boolean isFirst = this.briefing == null;
    this.briefing = briefing;
    if (isFirst) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> giveUp("the robot ended its JVM")));
      Thread thread = new Thread(this::patrol, "wavetank watchdog");
      thread.setDaemon(true);
      thread.start();
    }
    if (briefing.debugged) {
      while (isListening()) {
        Thread.sleep(TICK_MILLIS);
      }
      Thread.sleep(ATTACHING_MILLIS);
    }
  }

  private void patrol() {
    while (true) {
      try {
        Thread.sleep(TICK_MILLIS);
      } catch (InterruptedException ignored) {
        // A robot may interrupt any thread that it finds.
      }
      if (worker != null && ++ticks * TICK_MILLIS > briefing.turnMillis && !briefing.debugged) {
        giveUp("a turn took over " + briefing.turnMillis / 1e3 + " s, which --turn-time sets");
      }
    }
  }

  private void giveUp(String why) {
    Thread busy = worker;
    link.giveUp(why + (busy == null ? "" : Console.frames(busy.getStackTrace())));
  }

  /** Whether no debugger has attached yet. The JDWP agent clears its address once one has. */
  private static boolean isListening() throws ReflectiveOperationException {
    Object agent =
        Class.forName("jdk.internal.vm.VMSupport").getMethod("getAgentProperties").invoke(null);
    return !((Properties) agent).getProperty("sun.jdwp.listenerAddress", "").isEmpty();
  }
}
