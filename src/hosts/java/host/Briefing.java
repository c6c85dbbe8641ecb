package wavetank;

import java.nio.file.Path;
import java.util.stream.IntStream;

/** The settings that wavetank sends once for the whole battle. The fields are read in this order. */
final class Briefing {
  final int turnMillis;
  final boolean debugged;

  /** Somebody is watching or recording, so painting and printing are worth their time. */
  final boolean observed;

  /** Whether to look for the robot's waves in its memory. */
  final boolean readsWaves;

  final long seed;
  final Path dataFolder;

  /** Whether getDataFile creates a missing file. Robocode does so except for its oldest robots. */
  final boolean makesDataFiles;

  /** The size limit of the robot's data folder, in bytes. */
  final long quota;

  /** Whether the robot is in a team, even one with no other members. */
  final boolean inTeam;

  final int width;
  final int height;
  final double gunCooling;
  final int sentryBorder;
  final int rounds;
  final int me;

  /** Each tank's name as this robot sees it, by tank id. */
  final String[] names;

  /** Whether each tank is on this robot's side, by tank id. The robot's own tank is. */
  final boolean[] allies;

  Briefing(Link link) {
    turnMillis = link.whole();
    debugged = link.flag();
    observed = link.flag();
    readsWaves = link.flag();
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
