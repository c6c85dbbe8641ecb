package wavetank;

import java.nio.file.Path;
import java.util.stream.IntStream;

/** What holds for the whole battle. The fields are read in this order. */
final class Briefing {
  final int turnMillis;
  final boolean debugged;

  /** Somebody is watching or recording, so painting and printing are worth their time. */
  final boolean observed;

  final long seed;
  final Path dataFolder;

  /** Robocode makes an empty data file on being asked for one, except for its oldest robots. */
  final boolean makesDataFiles;

  /** For its data folder, in bytes. */
  final long quota;

  /** A team can be of one. */
  final boolean inTeam;

  final int width;
  final int height;
  final double gunCooling;
  final int sentryBorder;
  final int rounds;
  final int me;

  /** By tank, as this robot is told them. */
  final String[] names;

  /** By tank; the robot itself counts. */
  final boolean[] allies;

  Briefing(Link link) {
    turnMillis = link.whole();
    debugged = link.flag();
    observed = link.flag();
    seed = (long) link.whole() << Integer.SIZE ^ link.whole();
    dataFolder = Path.of(link.text());
    makesDataFiles = link.flag();
    quota = (long) link.number();
    inTeam = link.flag();
    width = link.whole();
    height = link.whole();
    gunCooling = link.number();
    sentryBorder = link.whole();
    rounds = link.whole();
    me = link.whole();
    names = new String[link.whole()];
    allies = new boolean[names.length];
    for (int tank = 0; tank < names.length; tank++) {
      names[tank] = link.text();
      allies[tank] = link.flag();
    }
  }

  String name() {
    return names[me];
  }

  String[] teammates() {
    return IntStream.range(0, names.length)
        .filter(tank -> allies[tank] && tank != me)
        .mapToObj(tank -> names[tank])
        .toArray(String[]::new);
  }
}
