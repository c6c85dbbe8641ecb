package wavetank;

import java.awt.Color;
import java.awt.Graphics2D;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import robocode.Bullet;
import robocode.BulletHitBulletEvent;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.Condition;
import robocode.Event;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.HitWallEvent;
import robocode.MessageEvent;
import robocode.RobotDeathEvent;
import robocode.RobotStatus;
import robocode.Rules;
import robocode.ScannedRobotEvent;
import robocode.StatusEvent;
import robocode.exception.DisabledException;
import robocode.robotinterfaces.peer.IJuniorRobotPeer;
import robocode.robotinterfaces.peer.ITeamRobotPeer;

/** Robocode's public interface between a robot and the game, for every kind of robot. */
final class Peer implements ITeamRobotPeer, IJuniorRobotPeer {
  /** A robot that makes so many calls in a turn is waiting for something that cannot happen. */
  private static final int MOST_CALLS = 1_000_000;

  private final Tank tank;
  private int calls;

  /** A wait that is about to end sets off a scan. */
  private Condition awaited;

  Peer(Tank tank) {
    this.tank = tank;
  }

  void startRound() {
    calls = 0;
    awaited = null;
  }

  private void count() {
    if (++calls == MOST_CALLS) {
      throw new DisabledException("a million calls in one turn; is execute() missing?");
    }
  }

  private RobotStatus status() {
    count();
    return tank.status;
  }

  private Orders orders() {
    count();
    return tank.orders;
  }

  private void executeUntil(BooleanSupplier done) {
    do {
      execute();
    } while (!done.getAsBoolean());
  }

  // The battle.

  @Override
  public String getName() {
    return tank.briefing.name();
  }

  @Override
  public double getBattleFieldWidth() {
    return tank.briefing.width;
  }

  @Override
  public double getBattleFieldHeight() {
    return tank.briefing.height;
  }

  @Override
  public double getGunCoolingRate() {
    return tank.briefing.gunCooling;
  }

  @Override
  public int getSentryBorderSize() {
    return tank.briefing.sentryBorder;
  }

  @Override
  public int getNumRounds() {
    return tank.briefing.rounds;
  }

  @Override
  public int getRoundNum() {
    return status().getRoundNum();
  }

  @Override
  public long getTime() {
    return status().getTime();
  }

  @Override
  public int getOthers() {
    return status().getOthers();
  }

  @Override
  public int getNumSentries() {
    return status().getNumSentries();
  }

  // The tank. A shot that has been ordered counts at once.

  @Override
  public double getEnergy() {
    return status().getEnergy() - tank.orders.power;
  }

  @Override
  public double getGunHeat() {
    double power = tank.orders.power;
    return status().getGunHeat() + (power > 0 ? Rules.getGunHeat(power) : 0);
  }

  @Override
  public double getX() {
    return status().getX();
  }

  @Override
  public double getY() {
    return status().getY();
  }

  @Override
  public double getVelocity() {
    return status().getVelocity();
  }

  @Override
  public double getBodyHeading() {
    return status().getHeadingRadians();
  }

  @Override
  public double getGunHeading() {
    return status().getGunHeadingRadians();
  }

  @Override
  public double getRadarHeading() {
    return status().getRadarHeadingRadians();
  }

  @Override
  public double getDistanceRemaining() {
    return orders().distance;
  }

  @Override
  public double getBodyTurnRemaining() {
    return orders().bodyTurn;
  }

  @Override
  public double getGunTurnRemaining() {
    return orders().gunTurn;
  }

  @Override
  public double getRadarTurnRemaining() {
    return orders().radarTurn;
  }

  @Override
  public boolean isAdjustGunForBodyTurn() {
    return orders().gunForBody;
  }

  @Override
  public boolean isAdjustRadarForGunTurn() {
    return orders().radarForGun;
  }

  @Override
  public boolean isAdjustRadarForBodyTurn() {
    return orders().radarForBody();
  }

  // Orders that do not wait. A disabled tank takes none for its body.

  @Override
  public void setMove(double distance) {
    orders().distance = getEnergy() > 0 ? distance : getDistanceRemaining();
  }

  @Override
  public void setTurnBody(double radians) {
    orders().bodyTurn = getEnergy() > 0 ? radians : getBodyTurnRemaining();
  }

  @Override
  public void setTurnGun(double radians) {
    orders().gunTurn = radians;
  }

  @Override
  public void setTurnRadar(double radians) {
    orders().radarTurn = radians;
  }

  @Override
  public void setMaxVelocity(double velocity) {
    orders().maxVelocity = Double.isNaN(velocity) ? orders().maxVelocity : velocity;
  }

  @Override
  public void setMaxTurnRate(double radians) {
    orders().maxTurnRate = Double.isNaN(radians) ? orders().maxTurnRate : radians;
  }

  @Override
  public void setAdjustGunForBodyTurn(boolean on) {
    orders().gunForBody = on;
  }

  @Override
  public void setAdjustRadarForGunTurn(boolean on) {
    orders().radarForGun = on;
  }

  @Override
  public void setAdjustRadarForBodyTurn(boolean on) {
    orders().radarForBody = on;
  }

  @Override
  public void setStop(boolean overwrite) {
    orders().stop(overwrite);
  }

  @Override
  public void setResume() {
    orders().resume();
  }

  @Override
  public Bullet setFire(double wanted) {
    if (Double.isNaN(wanted) || getGunHeat() > 0 || getEnergy() == 0) {
      return null;
    }
    double power = Math.max(Rules.MIN_BULLET_POWER, Math.min(wanted, Rules.MAX_BULLET_POWER));
    orders().power = Math.min(power, getEnergy());
    // The engine decides whether a robot gets the aim assist that this asks for.
    ScannedRobotEvent scan = tank.events.freshScan();
    if (scan != null) {
      orders().assistedHeading = getBodyHeading() + scan.getBearingRadians();
    }
    return tank.news.order(getGunHeading(), getX(), getY(), orders().power);
  }

  // Orders that wait.

  @Override
  public void execute() {
    calls = 0;
    if (awaited != null && awaited.test()) {
      awaited = null;
      orders().scan = true;
    }
    tank.execute();
  }

  /** Inside {@code onScannedRobot}, a robot that is found again restarts that handler. */
  @Override
  public void rescan() {
    boolean restarts = tank.events.isHandlingScan();
    boolean was = restarts && tank.events.setInterruptible(true);
    orders().scan = true;
    execute();
    if (restarts) {
      tank.events.setInterruptible(was);
    }
  }

  /** A junior's arc: slow enough that it can turn as it must, and turning as far as it drives. */
  @Override
  public void turnAndMove(double distance, double radians) {
    if (distance == 0) {
      turnBody(radians);
      return;
    }
    double curvature = Math.abs(radians / distance);
    double turnLostBySpeed = Rules.MAX_TURN_RATE_RADIANS - Rules.getTurnRateRadians(1);
    setMaxVelocity(Rules.MAX_TURN_RATE_RADIANS / (curvature + turnLostBySpeed));
    setMove(distance);
    setTurnBody(radians);
    do {
      setMaxTurnRate(getVelocity() * curvature);
      execute();
    } while (getDistanceRemaining() != 0 || getVelocity() != 0);
    setMaxVelocity(Rules.MAX_VELOCITY);
    setMaxTurnRate(Rules.MAX_TURN_RATE_RADIANS);
  }

  @Override
  public void move(double distance) {
    setMove(distance);
    executeUntil(() -> getDistanceRemaining() == 0);
  }

  @Override
  public void turnBody(double radians) {
    setTurnBody(radians);
    executeUntil(() -> getBodyTurnRemaining() == 0);
  }

  @Override
  public void turnGun(double radians) {
    setTurnGun(radians);
    executeUntil(() -> getGunTurnRemaining() == 0);
  }

  @Override
  public void turnRadar(double radians) {
    setTurnRadar(radians);
    executeUntil(() -> getRadarTurnRemaining() == 0);
  }

  @Override
  public Bullet fire(double power) {
    Bullet bullet = setFire(power);
    execute();
    return bullet;
  }

  @Override
  public void stop(boolean overwrite) {
    setStop(overwrite);
    execute();
  }

  @Override
  public void resume() {
    setResume();
    execute();
  }

  @Override
  public void waitFor(Condition condition) {
    awaited = condition;
    executeUntil(condition::test);
    awaited = null;
  }

  // Events.

  @Override
  public void setInterruptible(boolean on) {
    tank.events.setInterruptible(on);
  }

  @Override
  public void setEventPriority(String eventClass, int priority) {
    tank.events.setPriority(eventClass, priority);
  }

  @Override
  public int getEventPriority(String eventClass) {
    return tank.events.priority(eventClass);
  }

  @Override
  public void addCustomEvent(Condition condition) {
    tank.events.addCondition(condition);
  }

  @Override
  public void removeCustomEvent(Condition condition) {
    tank.events.removeCondition(condition);
  }

  @Override
  public void clearAllEvents() {
    tank.events.clear();
  }

  @Override
  public List<Event> getAllEvents() {
    return tank.events.waiting(Event.class);
  }

  @Override
  public List<StatusEvent> getStatusEvents() {
    return tank.events.waiting(StatusEvent.class);
  }

  @Override
  public List<BulletMissedEvent> getBulletMissedEvents() {
    return tank.events.waiting(BulletMissedEvent.class);
  }

  @Override
  public List<BulletHitBulletEvent> getBulletHitBulletEvents() {
    return tank.events.waiting(BulletHitBulletEvent.class);
  }

  @Override
  public List<BulletHitEvent> getBulletHitEvents() {
    return tank.events.waiting(BulletHitEvent.class);
  }

  @Override
  public List<HitByBulletEvent> getHitByBulletEvents() {
    return tank.events.waiting(HitByBulletEvent.class);
  }

  @Override
  public List<HitRobotEvent> getHitRobotEvents() {
    return tank.events.waiting(HitRobotEvent.class);
  }

  @Override
  public List<HitWallEvent> getHitWallEvents() {
    return tank.events.waiting(HitWallEvent.class);
  }

  @Override
  public List<RobotDeathEvent> getRobotDeathEvents() {
    return tank.events.waiting(RobotDeathEvent.class);
  }

  @Override
  public List<ScannedRobotEvent> getScannedRobotEvents() {
    return tank.events.waiting(ScannedRobotEvent.class);
  }

  @Override
  public List<MessageEvent> getMessageEvents() {
    return tank.events.waiting(MessageEvent.class);
  }

  // Its team and its files.

  @Override
  public String[] getTeammates() {
    String[] teammates = tank.briefing.teammates();
    return teammates.length == 0 ? null : teammates;
  }

  @Override
  public boolean isTeammate(String name) {
    return getName().equals(name) || Arrays.asList(tank.briefing.teammates()).contains(name);
  }

  @Override
  public void broadcastMessage(Serializable message) throws IOException {
    tank.post.send(null, message);
  }

  @Override
  public void sendMessage(String name, Serializable message) throws IOException {
    tank.post.send(name, message);
  }

  @Override
  public File getDataDirectory() {
    return tank.data.directory();
  }

  @Override
  public File getDataFile(String name) {
    return tank.data.file(name);
  }

  @Override
  public long getDataQuotaAvailable() {
    return tank.data.quotaLeft();
  }

  // For onlookers.

  @Override
  public void setBodyColor(Color colour) {
    tank.display.colours[0] = colour;
  }

  @Override
  public void setGunColor(Color colour) {
    tank.display.colours[1] = colour;
  }

  @Override
  public void setRadarColor(Color colour) {
    tank.display.colours[2] = colour;
  }

  @Override
  public void setBulletColor(Color colour) {
    tank.display.colours[3] = colour;
  }

  @Override
  public void setScanColor(Color colour) {
    tank.display.colours[4] = colour;
  }

  @Override
  public Graphics2D getGraphics() {
    return tank.display.canvas;
  }

  @Override
  public void setDebugProperty(String key, String value) {
    tank.display.setProperty(key, value);
  }

  @Override
  public void getCall() {
    count();
  }

  @Override
  public void setCall() {
    count();
  }
}
