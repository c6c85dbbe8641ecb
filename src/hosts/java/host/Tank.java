package wavetank;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import net.sf.robocode.security.HiddenAccess;
import robocode.DeathEvent;
import robocode.Event;
import robocode.PaintEvent;
import robocode.RobotStatus;
import robocode.RoundEndedEvent;
import robocode.SkippedTurnEvent;
import robocode.StatusEvent;
import robocode.WinEvent;
import robocode.exception.DeathException;
import robocode.exception.RobotException;
import robocode.exception.WinException;
import robocode.robotinterfaces.IBasicRobot;

/** A robot's life: a new instance and a thread for each round, and the turns within it. */
final class Tank {
  private static final int ALIVE = 0, DEAD = 1, WON = 2, STALLED = 3;

  /**
   * Robocode plays on for this long after a win, and some robots save their data then. Here those
   * turns pass inside this JVM, with nothing moving.
   */
  private static final int VICTORY_TURNS = 150;

  /** If a robot catches the exception that ends its round this many times, its thread is parked for good. */
  private static final int MOST_REFUSALS = 100;

  final Briefing briefing;
  final DataFolder data;
  final Display display;
  final Events events = new Events(() -> this.status.getTime(), this::handle);
  final EventReader reader;
  final Inspector inspector;
  final TeamMail mail = new TeamMail();
  Orders orders;
  RobotStatus status;

  /** Robocode is more patient with a robot that reads or writes files. */
  boolean hasUsedFiles;

  /** Whether a thread of the robot's would not end with its round. */
  boolean hasParkedThreads;

  private final Link link;

  /** One peer serves the whole battle, since a robot's statics can hold its instance from a past round. */
  private final Peer peer = new Peer(this);

  private final RobotClass robotClass;
  private final FieldSetter setter;

  /** The robot's thread and any that it starts. They are all interrupted when a round ends. */
  private static final ThreadGroup THREADS = new ThreadGroup("robot");

  private IBasicRobot robot;
  private CountDownLatch roundOver;
  private Thread thread;
  private int fate;
  private int victoryTurns;
  private int refusals;
  private String fault;

  /** When the robot was given this turn, by {@link System#nanoTime}. */
  private long turnBegan;

  Tank(Link link, Briefing briefing, RobotClass robotClass, DataFolder data) {
    this.link = link;
    this.briefing = briefing;
    this.robotClass = robotClass;
    this.data = data;
    display = new Display(briefing.observed);
    reader = new EventReader(link, briefing, robotClass.loader);
    Heap heap = new Heap(robotClass, () -> robot, events::conditions);
    inspector = new Inspector(heap, briefing, link.console);
    setter = new FieldSetter(heap, link.console::report);
  }

  /** Plays a round, from the turn that has just been received until the reply to the last turn is sent. */
  void playRound() throws InterruptedException {
    peer.startRound();
    events.reset();
    reader.startRound();
    display.startRound();
    inspector.startRound();
    mail.letters.clear();
    orders = new Orders();
    victoryTurns = 0;
    refusals = 0;
    fault = null;
    readTurn(false);

    roundOver = new CountDownLatch(1);
    thread = new Thread(THREADS, this::live, briefing.name());
    thread.setContextClassLoader(robotClass.loader);
    thread.start();
    roundOver.await();
    THREADS.interrupt();
    setter.reportUnfound();
    if (fault == null) {
      link.reply(Link.DONE);
    } else {
      link.reply(Link.FAULT).text(fault);
    }
    link.send();
  }

  void endBattle(Event ended) {
    if (robot != null) {
      try {
        handle(ended);
      } catch (DeathException | WinException tookAction) {
        // The handler made a blocking call, but there are no more turns.
      } catch (Throwable error) {
        link.console.report(error);
      }
    }
    link.reply(Link.DONE);
    link.send();
  }

  private void live() {
    link.renewTime();
    turnBegan = System.nanoTime();
    try {
      robot = null;
      IBasicRobot born = robotClass.newRobot();
      born.setOut(link.console.stream);
      born.setPeer(peer);
      robot = born;
      setter.forgetOwners();
      setter.apply();
      setter.forgetOwners();
      events.process();
      Runnable run = robot.getRobotRunnable();
      if (run != null) {
        run.run();
      }
      while (true) {
        peer.execute(Awaited.EVENT);
      }
    } catch (DeathException | WinException over) {
      windDown();
    } catch (Throwable error) {
      if (fate == ALIVE) {
        fault = Console.describe(error);
      } else {
        link.console.report(error);
        windDown();
      }
    }
    roundOver.countDown();
  }

  /** Delivers the events that a handler's blocking call was holding up, such as the death. */
  private void windDown() {
    victoryTurns = VICTORY_TURNS;
    events.windDown();
    while (!events.isEmpty()) {
      try {
        events.process();
      } catch (DeathException | WinException tookAction) {
        // A handler made a blocking call. The remaining events must still be delivered.
      } catch (Throwable error) {
        link.console.report(error);
      }
    }
  }

  /** Ends the robot's turn, and returns when it has handled the events of the next. */
  void execute(Awaited awaited) {
    if (Thread.currentThread() != thread) {
      throw new RobotException("only the robot's own thread can take action");
    }
    if (!events.allowsAction()) {
      throw new RobotException("neither onPaint nor a condition's test can take action");
    }
    if (fate == ALIVE) {
      exchange(awaited);
    } else if (fate == WON && victoryTurns++ < VICTORY_TURNS) {
      standStill();
    } else {
      endRound();
    }
    events.process();
  }

  private void exchange(Awaited awaited) {
    long spent = System.nanoTime() - turnBegan;
    // The paint event is not queued: it would delay later events, so watching would change the battle.
    if (briefing.observed && status.getTime() > 0) {
      events.withoutAction(() -> peer.uncounted(this::paint));
    }
    Packet reply = link.reply(Link.ORDERS);
    orders.drainInto(reply);
    mail.writeInto(reply);
    reply.number(spent / 1e9).flag(hasUsedFiles);
    // wavetank need not wake the robot for turns that it would sleep through.
    boolean sleeps = robotClass.ignoresQuietTurns && events.isAtRest() && mail.letters.isEmpty() && !briefing.observed;
    reply.tag((sleeps ? awaited : Awaited.NEXT_TURN).ordinal());
    display.drainInto(reply);
    if (briefing.observed) {
      inspector.look(reply);
    }
    link.send();
    for (int kind = link.receive(); kind != Link.TURN; kind = link.receive()) {
      if (kind == Link.SET) {
        set(link.text(), link.number());
      } else if (kind == Link.INSPECT) {
        inspector.answer(link);
      } else {
        readTurn(true);
      }
    }
    readTurn(false);
    setter.apply();
    turnBegan = System.nanoTime();
  }

  /** Sets a public static of the robot's class, or else the number at a path. NaN undoes the latter. */
  void set(String name, double value) {
    try {
      if (!name.contains(".")) {
        robotClass.set(name, value);
      } else if (Double.isNaN(value)) {
        setter.remove(name);
      } else {
        setter.add(name, value);
      }
    } catch (IllegalAccessException error) {
      link.console.report(error);
    }
  }

  /** Calls onPaint. An error in it must not cost the robot its round, or watching would change the battle. */
  private void paint() {
    try {
      handle(new PaintEvent());
    } catch (Error error) {
      link.console.report(error);
    }
  }

  /** Whether a shot at this turn's scan gets Robocode's aim assist. The engine checks the turn before too. */
  boolean isAssisted() {
    return !robotClass.isAdvancedRobot()
        && status.getGunHeadingRadians() == status.getRadarHeadingRadians();
  }

  private void readTurn(boolean isSkipped) {
    int round = link.whole();
    int turn = link.whole();
    int totalTurns = link.whole();
    fate = link.tag();
    boolean decided = link.flag();
    long turnsSinceLast = status == null ? 0 : turn - status.getTime();
    // wavetank sends the fields in the order of createStatus's parameters.
    status =
        HiddenAccess.createStatus(
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.whole(),
            link.whole(),
            round,
            briefing.rounds,
            turn);
    if (isSkipped) {
      events.add(new SkippedTurnEvent(turn));
    } else {
      beginTurn();
    }
    List<Event> happened = reader.read(turnsSinceLast, isSkipped);
    happened.forEach(events::add);
    inspector.note(status, happened, reader.firedPower);
    for (Map.Entry<String, byte[]> letter : mail.letters) {
      Event toItself =
          letter.getKey().isEmpty() ? null : reader.message(briefing.name(), letter.getKey(), letter.getValue());
      if (toItself != null) {
        events.add(toItself);
      }
    }
    mail.letters.clear();
    if (decided) {
      events.add(new RoundEndedEvent(round, turn, totalTurns));
    }
    if (fate != ALIVE && fate != STALLED) {
      events.add(fate == DEAD ? new DeathEvent() : new WinEvent());
    }
  }

  private void standStill() {
    link.renewTime();
    orders.endTurn();
    mail.letters.clear();
    status =
        HiddenAccess.createStatus(
            status.getEnergy(),
            status.getX(),
            status.getY(),
            status.getHeadingRadians(),
            status.getGunHeadingRadians(),
            status.getRadarHeadingRadians(),
            0,
            0,
            0,
            0,
            0,
            status.getGunHeat(),
            status.getOthers(),
            status.getNumSentries(),
            status.getRoundNum(),
            briefing.rounds,
            status.getTime() + 1);
    beginTurn();
  }

  private void beginTurn() {
    orders.setRemaining(
        status.getDistanceRemaining(),
        status.getTurnRemainingRadians(),
        status.getGunTurnRemainingRadians(),
        status.getRadarTurnRemainingRadians());
    events.add(new StatusEvent(status));
  }

  /** Ends the robot's round by throwing an exception that unwinds its thread. */
  private void endRound() {
    if (++refusals > MOST_REFUSALS) {
      hasParkedThreads = true;
      roundOver.countDown();
      while (true) {
        LockSupport.park();
        Thread.interrupted();
      }
    }
    throw fate == DEAD ? new DeathException() : new WinException();
  }

  /** As in Robocode, an exception in a handler is printed, and the robot carries on. */
  private void handle(Event event) {
    try {
      HiddenAccess.dispatch(event, robot, robotClass, display.canvas);
    } catch (Exception error) {
      link.console.report(error);
    }
  }
}
