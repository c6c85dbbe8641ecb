package wavetank;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import robocode.Event;
import robocode.RobotStatus;

/** All that wavetank reads from a robot's memory: its waves, its pinned values and the tree of its fields. */
final class Inspector {
  private final Heap heap;
  private final Console console;
  private final List<FieldPath> pins = new ArrayList<>();

  /** Null unless wavetank has asked for waves. */
  private XRay xray;

  Inspector(Heap heap, Briefing briefing, Console console) {
    this.heap = heap;
    this.console = console;
    xray = briefing.readsWaves ? new XRay(heap) : null;
  }

  void startRound() {
    if (xray != null) {
      xray.startRound();
    }
  }

  void note(RobotStatus status, List<Event> events, double firedPower) {
    if (xray != null) {
      xray.history.add(status, events, firedPower);
    }
  }

  /** Called when the robot has finished a turn. */
  void look(Packet reply) {
    reply.flag(xray != null);
    if (xray != null) {
      guarded(reply, xray::look);
    }
    reply.flag(!pins.isEmpty());
    if (!pins.isEmpty()) {
      guarded(reply, packet -> FieldTree.writePins(heap, pins, packet));
    }
  }

  /** Reads an INSPECT request, and answers it. */
  void answer(Link link) {
    Set<String> open = new HashSet<>(texts(link));
    pins.clear();
    texts(link).forEach(pin -> pins.add(FieldPath.of(pin)));
    List<String> corrections = texts(link);
    XRay reader = xray == null ? new XRay(heap) : xray;
    for (int kind = 0; kind < corrections.size(); kind++) {
      reader.correct(kind, corrections.get(kind));
    }
    guarded(
        link.reply(Link.MEMORY),
        packet -> {
          FieldTree.write(heap, open, packet);
          FieldTree.writePins(heap, pins, packet);
          reader.describe(packet);
          packet.whole(reader.study.suspects.size());
          for (WaveSuspect suspect : reader.study.suspects) {
            packet.text(suspect.place.name);
            packet.text(suspect.parts.stream().map(part -> part.name).collect(Collectors.joining(" ")));
          }
        });
    link.send();
  }

  private static List<String> texts(Link link) {
    List<String> texts = new ArrayList<>();
    for (int left = link.whole(); left > 0; left--) {
      texts.add(link.text());
    }
    return texts;
  }

  /** Writes a flag, and then all that the work writes or nothing. Looking must never cost a robot its round. */
  private void guarded(Packet reply, Consumer<Packet> work) {
    Packet part = new Packet();
    try {
      work.accept(part);
      reply.flag(true).take(part);
    } catch (RuntimeException | LinkageError | StackOverflowError error) {
      console.stream.println("(wavetank could not read the robot's memory: " + error + ")");
      reply.flag(false);
    }
  }
}
