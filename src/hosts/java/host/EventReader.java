package wavetank;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.robocode.security.HiddenAccess;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.Event;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.MessageEvent;
import robocode.RobotDeathEvent;
import robocode.ScannedRobotEvent;

/** Turns wavetank's events into Robocode's, and keeps the robot's own bullets up to date. */
final class EventReader {
  private static final int END = 0, SCANNED = 1, FIRED = 2, BULLET_HIT = 3, BULLET_MISSED = 4;
  private static final int BULLETS_MET = 5, STRUCK = 6, HIT_WALL = 7, HIT_TANK = 8, DIED = 9;
  private static final int MESSAGE = 10, INPUT = 11;

  private final Link link;
  private final Briefing briefing;
  private final ClassLoader loader;

  /** The robot's bullets in flight, by wavetank's id for them. */
  private final Map<Integer, Bullet> flying = new HashMap<>();

  /** The bullet that the robot ordered on this turn, if any. */
  private Bullet ordered;

  /** The last bullet id given out. Bullets are equal if their ids are, so no id is used twice in a battle. */
  private int lastId;

  /** The power of the bullet that the tank fired on this turn, or 0. */
  double firedPower;

  EventReader(Link link, Briefing briefing, ClassLoader loader) {
    this.link = link;
    this.briefing = briefing;
    this.loader = loader;
  }

  void startRound() {
    flying.clear();
  }

  Bullet order(double heading, double x, double y, double power) {
    ordered = new Bullet(heading, x, y, power, briefing.name(), null, true, ++lastId);
    return ordered;
  }

  /** Reads the rest of a turn's request. A bullet stays ordered through the turns that are skipped. */
  List<Event> read(long turnsSinceLast, boolean isSkipped) {
    List<Event> events = new ArrayList<>();
    firedPower = 0;
    for (Bullet bullet : flying.values()) {
      fly(bullet, turnsSinceLast);
    }
    for (int kind = link.tag(); kind != END; kind = link.tag()) {
      Event event = read(kind);
      if (event != null) {
        events.add(event);
      }
    }
    ordered = isSkipped ? ordered : null;
    return events;
  }

  private Event read(int kind) {
    switch (kind) {
      case SCANNED:
        return new ScannedRobotEvent(
            name(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.number(),
            link.flag());
      case FIRED:
        fired();
        return null;
      case BULLET_HIT:
        String victim = name();
        return new BulletHitEvent(victim, link.number(), spent(victim));
      case BULLET_MISSED:
        return new BulletMissedEvent(spent(null));
      case BULLETS_MET:
        return new BulletHitBulletEvent(spent(null), spent(null));
      case STRUCK:
        return new HitByBulletEvent(link.number(), spent(briefing.name()));
      case HIT_WALL:
        return new HitWallEvent(link.number());
      case HIT_TANK:
        return new HitRobotEvent(name(), link.number(), link.number(), link.flag());
      case DIED:
        return new RobotDeathEvent(name());
      case MESSAGE:
        return message(name(), link.text(), link.bytes());
      case INPUT:
        return Input.read(link);
      default:
        throw new IllegalStateException("wavetank sent an event of an unknown kind");
    }
  }

  /** In a situation, a tank can be made to fire a bullet that its robot did not order. */
  private void fired() {
    int id = link.whole();
    String owner = name();
    double x = link.number();
    double y = link.number();
    Bullet real = new Bullet(link.number(), x, y, link.number(), owner, null, true, lastId + 1);
    firedPower = real.getPower();
    if (ordered == null) {
      lastId++;
    }
    flying.put(id, fly(ordered == null ? real : ordered, 1));
  }

  private String name() {
    return briefing.names[link.whole()];
  }

  private static Bullet fly(Bullet bullet, long turns) {
    double stepX = bullet.getVelocity() * Math.sin(bullet.getHeadingRadians());
    double stepY = bullet.getVelocity() * Math.cos(bullet.getHeadingRadians());
    double x = bullet.getX();
    double y = bullet.getY();
    for (long turn = 0; turn < turns; turn++) {
      x += stepX;
      y += stepY;
    }
    HiddenAccess.update(bullet, x, y, null, true);
    return bullet;
  }

  /** Reads a bullet that has ended. If the robot fired it, the robot's Bullet object is made inactive too. */
  private Bullet spent(String victim) {
    Bullet own = flying.remove(link.whole());
    String owner = name();
    double x = link.number();
    double y = link.number();
    if (own != null) {
      HiddenAccess.update(own, x, y, victim, false);
    }
    int id = own == null ? ++lastId : own.hashCode();
    return new Bullet(link.number(), x, y, link.number(), owner, victim, false, id);
  }

  /** A message's event, or null unless the robot's name starts with the recipient, which is empty for all. */
  Event message(String sender, String recipient, byte[] bytes) {
    if (!briefing.name().startsWith(recipient)) {
      return null;
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
            return Class.forName(type.getName(), false, loader);
          }
        }) {
      return new MessageEvent(sender, (Serializable) in.readObject());
    } catch (IOException | ClassNotFoundException error) {
      link.console.report(error);
      return null;
    }
  }
}
