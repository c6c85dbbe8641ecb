import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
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
 */
public final class Peer extends BattleAdaptor {
  private final List<Double> shares = new ArrayList<>();
  private final List<Double> rates = new ArrayList<>();
  private long roundBegan;
  private boolean decided;

  public static void main(String[] arguments) {
    PrintStream out = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    RobocodeEngine engine = new RobocodeEngine(new File(arguments[0]));
    RobotSpecification[] robots =
        Arrays.stream(arguments, 3, arguments.length)
            .flatMap(
                name ->
                    Arrays.stream(engine.getLocalRepository())
                        .filter(robot -> robot.getClassName().equals(name))
                        .limit(1))
            .toArray(RobotSpecification[]::new);
    if (robots.length < 2) {
      out.println("null");
      System.exit(0);
    }
    Peer peer = new Peer();
    engine.addBattleListener(peer);
    int rounds = Integer.parseInt(arguments[2]);
    for (int battle = 0; battle < Integer.parseInt(arguments[1]); battle++) {
      engine.runBattle(
          new BattleSpecification(rounds, new BattlefieldSpecification(800, 600), robots), true);
    }
    out.println("{\"shares\": " + peer.shares + ", \"rates\": " + peer.rates + "}");
    System.exit(0);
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
