import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleCompletedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;

/**
 * Fights duels in Robocode. Its arguments are HOME BATTLES ROUNDS CLASS CLASS.
 *
 * <p>It prints a JSON object: the first robot's {@code shares} of each battle, and the {@code
 * rates} of each round in turns a second, from its first turn to its deciding one. If a robot is
 * not there, it prints {@code null}.
 *
 * <p>With no classes, it fights the duel on each line of its input, and answers each with such an object.
 */
public final class Peer extends BattleAdaptor {
  private final List<Double> shares = new ArrayList<>();
  private final List<Double> rates = new ArrayList<>();
  private long roundBegan;
  private boolean decided;

  public static void main(String[] arguments) {
    // Robocode replaces both streams.
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream out = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    RobocodeEngine engine = new RobocodeEngine(new File(arguments[0]));
    int battles = Integer.parseInt(arguments[1]);
    int rounds = Integer.parseInt(arguments[2]);
    if (arguments.length > 3) {
      out.println(fight(engine, battles, rounds, arguments[3], arguments[4]));
    } else {
      in.lines().forEach(line -> out.println(fight(engine, battles, rounds, line.split(" "))));
    }
    System.exit(0);
  }

  private static String fight(RobocodeEngine engine, int battles, int rounds, String... classes) {
    RobotSpecification[] robots =
        Arrays.stream(classes)
            .flatMap(
                name ->
                    Arrays.stream(engine.getLocalRepository())
                        .filter(robot -> robot.getClassName().equals(name))
                        .limit(1))
            .toArray(RobotSpecification[]::new);
    if (robots.length < 2) {
      return "null";
    }
    Peer peer = new Peer();
    engine.addBattleListener(peer);
    for (int battle = 0; battle < battles; battle++) {
      engine.runBattle(
          new BattleSpecification(rounds, new BattlefieldSpecification(800, 600), robots), true);
    }
    engine.removeBattleListener(peer);
    return "{\"shares\": " + peer.shares + ", \"rates\": " + peer.rates + "}";
  }

  @Override
  public void onRoundStarted(RoundStartedEvent event) {
    decided = false;
  }

  @Override
  public void onTurnEnded(TurnEndedEvent event) {
    int turn = event.getTurnSnapshot().getTurn();
    if (turn <= 1) {
      roundBegan = System.nanoTime();
    } else if (!decided
        && Arrays.stream(event.getTurnSnapshot().getRobots())
            .anyMatch(robot -> robot.getState().isDead())) {
      decided = true;
      rates.add((turn - 1) * 1e9 / (System.nanoTime() - roundBegan));
    }
  }

  @Override
  public void onBattleCompleted(BattleCompletedEvent event) {
    double first = event.getIndexedResults()[0].getScore();
    shares.add(first / (first + event.getIndexedResults()[1].getScore()));
  }
}
