package wavetank;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Random;
import net.sf.robocode.security.HiddenAccess;
import robocode.BattleEndedEvent;
import robocode.BattleResults;
import robocode.util.Utils;

/**
 * Runs one robot, for one battle after another. Between rounds the main thread answers wavetank. During a round
 * the robot's own thread does, so that a turn needs no switch between threads.
 */
public final class Main {
  private Main() {}

  /** The arguments are the robot's class, and then the jars and folders of its class path. */
  public static void main(String[] arguments) {
    Link link = new Link();
    try {
      HiddenAccess.init();
      serve(link, arguments);
    } catch (Throwable error) {
      link.giveUp("the robot cannot be loaded: " + Console.describe(error));
    }
  }

  private static void serve(Link link, String[] arguments) throws Throwable {
    RobotClass robotClass = null;
    while (true) {
      link.receive();
      Briefing briefing = new Briefing(link);
      link.startBattle(briefing);
      seedRandomness(briefing.seed);
      DataFolder data = DataFolder.install(briefing, link.console.stream);
      robotClass = robotClass == null ? new RobotClass(arguments) : robotClass;
      robotClass.initialise();
      if (!fight(link, robotClass, new Tank(link, briefing, robotClass, data))
          || !Statics.reset(robotClass.loaded)) {
        Runtime.getRuntime().halt(0);
      }
      // This closes any file that the robot has left open, and gives back memory while the JVM waits.
      System.gc();
      link.reply(Link.DONE);
      link.send();
    }
  }

  /** Answers requests until RESET, and returns whether the robot has stopped for good. */
  private static boolean fight(Link link, RobotClass robotClass, Tank tank) throws Exception {
    while (true) {
      switch (link.receive()) {
        case Link.DESCRIBE:
          robotClass.describe(link.reply(Link.DESCRIPTION));
          link.send();
          break;
        case Link.SET:
          tank.set(link.text(), link.number());
          break;
        case Link.INSPECT:
          tank.inspector.answer(link);
          break;
        case Link.TURN:
          tank.playRound();
          break;
        case Link.END_BATTLE:
          tank.endBattle(new BattleEndedEvent(false, results(link)));
          break;
        case Link.RESET:
          return !tank.hasParkedThreads;
        default:
          throw new IllegalStateException("wavetank sent a request of an unknown kind");
      }
    }
  }

  /** Seeds {@code Math.random} and Robocode's generator. A robot's {@code new Random()} stays unseeded. */
  private static void seedRandomness(long seed) throws ReflectiveOperationException {
    Field generator =
        Class.forName("java.lang.Math$RandomNumberGeneratorHolder")
            .getDeclaredField("randomNumberGenerator");
    generator.setAccessible(true);
    ((Random) generator.get(null)).setSeed(seed);
    Utils.getRandom().setSeed(~seed);
  }

  private static BattleResults results(Link link) throws IOException {
    return new BattleResults(
        link.text(),
        link.whole(),
        link.number(),
        link.number(),
        link.number(),
        link.number(),
        link.number(),
        link.number(),
        link.number(),
        link.whole(),
        link.whole(),
        link.whole());
  }
}
