package wavetank;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavetank.History.Shot;
import wavetank.WaveLayout.Role;

/** Works out which of a robot's lists holds the waves that it surfs, and which those that it aims with. */
final class WaveStudy {
  /** Each side's shots are studied until a layout has this many votes, or there have been this many. */
  private static final int ENOUGH_VOTES = 8, FIRST_SHOTS = 16;

  /** A robot may begin to surf only once it is losing, so this many more shots are studied in some rounds. */
  private static final int SHOTS_A_ROUND = 4;

  private static final int MOST_SUSPECTS = 40;

  final List<WaveSuspect> suspects = new ArrayList<>();

  /** What has been found so far, or null. */
  WaveSource surfed, aimed;

  private final Heap heap;
  private final Set<String> listsSeen = new HashSet<>();

  /** For the enemy's shots and for the robot's own: the winner's votes, and how many more to study. */
  private final int[] votes = new int[2], wanted = {FIRST_SHOTS, FIRST_SHOTS};

  private int round, shotsNoted, searches;

  /** The shots that were seen one turn ago, and two turns ago. A robot may take a turn to make its wave. */
  private List<Shot> fresh = List.of(), older = List.of();

  WaveStudy(Heap heap) {
    this.heap = heap;
  }

  void startRound() {
    fresh = older = List.of();
    shotsNoted = searches = 0;
    round++;
    for (int side = 0; side < 2 && (round <= 4 || Integer.bitCount(round) == 1); side++) {
      wanted[side] = Math.max(wanted[side], SHOTS_A_ROUND);
    }
  }

  /** Forgets which waves are surfed, for a robot that has changed to another way of moving. */
  void startAgain() {
    suspects.forEach(suspect -> suspect.theirs = new WavePoll(suspect, false));
    surfed = null;
    votes[0] = searches = 0;
    wanted[0] = FIRST_SHOTS;
  }

  /** Called when the robot has finished a turn. */
  void look(History history) {
    List<Shot> shots = new ArrayList<>();
    for (; shotsNoted < history.shots.size(); shotsNoted++) {
      Shot shot = history.shots.get(shotsNoted);
      int side = shot.isOwn() ? 1 : 0;
      if (votes[side] < ENOUGH_VOTES && wanted[side]-- > 0) {
        shots.add(shot);
      }
    }
    // New lists turn up mostly at the start of a round.
    if (!fresh.isEmpty() && (++searches <= 4 || searches % 4 == 0)) {
      ListSearch.run(heap, this::suspect);
    }
    if (!fresh.isEmpty() || !older.isEmpty()) {
      suspects.forEach(suspect -> suspect.look(heap, history.turn, older));
    }
    if (!older.isEmpty()) {
      decide();
    }
    older = fresh;
    fresh = shots;
  }

  private void suspect(FieldPath place, Object example) {
    if (suspects.size() < MOST_SUSPECTS && listsSeen.add(place.name + example.getClass().getName())) {
      WaveSuspect suspect = new WaveSuspect(heap, place, example);
      if (suspect.couldBeWaves()) {
        suspects.add(suspect);
      }
    }
  }

  private void decide() {
    List<WavePoll> theirs = new ArrayList<>(), ours = new ArrayList<>();
    for (WaveSuspect suspect : suspects) {
      boolean isTheirs = isConvincing(suspect.theirs) && !isBetterAsOwn(suspect.theirs, suspect.ours);
      if (isTheirs) {
        theirs.add(suspect.theirs);
      }
      if (isConvincing(suspect.ours) && (!isTheirs || isMixed(suspect.theirs, suspect.ours))) {
        ours.add(suspect.ours);
      }
    }
    surfed = elect(theirs, 0);
    aimed = elect(ours, 1);
  }

  private WaveSource elect(List<WavePoll> polls, int side) {
    WavePoll best = polls.stream().max(Comparator.comparingDouble(WaveStudy::merit)).orElse(null);
    votes[side] = best == null ? 0 : best.votes;
    return best == null ? null : best.source();
  }

  private static boolean isConvincing(WavePoll poll) {
    return poll.winner != null && poll.recall() >= 0.5 && poll.precision >= 0.6;
  }

  /**
   * Other things fit as a list of waves does. A list of bullets has no bearing, a log only grows, and
   * a record of the enemy holds just its latest wave, deep inside.
   */
  private static double merit(WavePoll poll) {
    double extras = (poll.winner.hasBearing() ? 2 : 0) + (poll.winner.has(Role.BINS) ? 1 : 0);
    double crowding = poll.crowd == 1 ? 2.5 : 0.01 * Math.min(poll.crowd, 50);
    return poll.votes + 3 * poll.precision + extras - crowding - 0.3 * poll.depth();
  }

  /** Whether one list holds waves of both kinds, as Robocode's list of custom events can. */
  private static boolean isMixed(WavePoll theirs, WavePoll ours) {
    return theirs.winner.parts.get(Role.X).equals(ours.winner.parts.get(Role.X));
  }

  /** A gun's wave holds its target's place too, and so fits the enemy's shots while both fire alike. */
  private static boolean isBetterAsOwn(WavePoll theirs, WavePoll ours) {
    if (ours.winner == null || isMixed(theirs, ours)) {
      return false;
    }
    boolean pointsAtUs = theirs.winner.has(Role.BEARING) || theirs.winner.has(Role.DEGREES);
    return ours.recall() > theirs.recall() + (pointsAtUs ? 0.15 : -0.15);
  }
}
