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
import robocode.Rules;
import robocode.ScannedRobotEvent;
import robocode.StatusEvent;
import robocode.robotinterfaces.peer.IJuniorRobotPeer;
import robocode.robotinterfaces.peer.ITeamRobotPeer;
import robocode.util.Utils;

/** Robocode's public interface between a robot and the game, for every kind of robot. */
final class Peer implements ITeamRobotPeer, IJuniorRobotPeer {
  private final Tank tank;
  private final Calls gets = new Calls("getXX");
  private final Calls sets = new Calls("setXX");

  /** The condition that waitFor is waiting for. The tank scans on the turn when it comes true. */
  private Condition awaited;

  Peer(Tank tank) {
    this.tank = tank;
    Calls.startBattle();
  }

  void startRound() {
    gets.made = sets.made = 0;
    awaited = null;
  }

  /** Runs robot code without counting its calls, so that it makes no difference to the battle. */
  void uncounted(Runnable code) {
    gets.aside(() -> sets.aside(code));
  }

  /** Counts a getter call, and returns the tank. */
  private Tank get() {
    gets.count();
    return tank;
  }

  /** Counts a setter call, and returns the tank. */
  private Tank set() {
    sets.count();
    return tank;
  }

  private double energy() {
    return tank.status.getEnergy() - tank.orders.power;
  }

  private double gunHeat() {
    double power = tank.orders.power;
    return tank.status.getGunHeat() + (power > 0 ? Rules.getGunHeat(power) : 0);
  }

  private void executeUntil(Awaited what, BooleanSupplier done) {
    do {
      execute(what);
    } while (!done.getAsBoolean());
  }

  // The battle.

  @Override
  public String getName() {
    return get().briefing.name();
  }

  @Override
  public double getBattleFieldWidth() {
    return get().briefing.width;
  }

  @Override
  public double getBattleFieldHeight() {
    return get().briefing.height;
  }

  @Override
  public double getGunCoolingRate() {
    return get().briefing.gunCooling;
  }

  @Override
  public int getSentryBorderSize() {
    return get().briefing.sentryBorder;
  }

  @Override
  public int getNumRounds() {
    return get().briefing.rounds;
  }

  @Override
  public int getRoundNum() {
    return get().status.getRoundNum();
  }

  @Override
  public long getTime() {
    return get().status.getTime();
  }

  @Override
  public int getOthers() {
    return get().status.getOthers();
  }

  @Override
  public int getNumSentries() {
    return get().status.getNumSentries();
  }

  // The tank's state. Energy and gun heat already include a shot that was ordered on this turn.

  @Override
  public double getEnergy() {
    gets.count();
    return energy();
  }

  @Override
  public double getGunHeat() {
    gets.count();
    return gunHeat();
  }

  @Override
  public double getX() {
    return get().status.getX();
  }

  @Override
  public double getY() {
    return get().status.getY();
  }

  @Override
  public double getVelocity() {
    return get().status.getVelocity();
  }

  @Override
  public double getBodyHeading() {
    return get().status.getHeadingRadians();
  }

  @Override
  public double getGunHeading() {
    return get().status.getGunHeadingRadians();
  }

  @Override
  public double getRadarHeading() {
    return get().status.getRadarHeadingRadians();
  }

  @Override
  public double getDistanceRemaining() {
    return get().orders.distance;
  }

  @Override
  public double getBodyTurnRemaining() {
    return get().orders.bodyTurn;
  }

  @Override
  public double getGunTurnRemaining() {
    return get().orders.gunTurn;
  }

  @Override
  public double getRadarTurnRemaining() {
    return get().orders.radarTurn;
  }

  @Override
  public boolean isAdjustGunForBodyTurn() {
    return get().orders.gunForBody;
  }

  @Override
  public boolean isAdjustRadarForGunTurn() {
    return get().orders.radarForGun;
  }

  @Override
  public boolean isAdjustRadarForBodyTurn() {
    return get().orders.radarForBody();
  }

  // Orders that do not wait. A disabled tank ignores orders to move or turn its body.

  @Override
  public void setMove(double distance) {
    set().orders.distance = energy() > 0 ? distance : tank.orders.distance;
  }

  @Override
  public void setTurnBody(double radians) {
    set().orders.bodyTurn = energy() > 0 ? radians : tank.orders.bodyTurn;
  }

  @Override
  public void setTurnGun(double radians) {
    set().orders.gunTurn = radians;
  }

  @Override
  public void setTurnRadar(double radians) {
    set().orders.radarTurn = radians;
  }

  @Override
  public void setMaxVelocity(double velocity) {
    set().orders.maxVelocity = Double.isNaN(velocity) ? tank.orders.maxVelocity : velocity;
  }

  @Override
  public void setMaxTurnRate(double radians) {
    set().orders.maxTurnRate = Double.isNaN(radians) ? tank.orders.maxTurnRate : radians;
  }

  @Override
  public void setAdjustGunForBodyTurn(boolean on) {
    set().orders.gunForBody = on;
  }

  @Override
  public void setAdjustRadarForGunTurn(boolean on) {
    set().orders.radarForGun = on;
  }

  @Override
  public void setAdjustRadarForBodyTurn(boolean on) {
    set().orders.radarForBody = on;
  }

  @Override
  public void setStop(boolean overwrite) {
    set().orders.stop(overwrite);
  }

  @Override
  public void setResume() {
    set().orders.resume();
  }

  @Override
  public Bullet setFire(double wanted) {
    Orders orders = set().orders;
    if (Double.isNaN(wanted) || gunHeat() > 0 || energy() == 0) {
      return null;
    }
    double power = Math.max(Rules.MIN_BULLET_POWER, Math.min(wanted, Rules.MAX_BULLET_POWER));
    orders.power = Math.min(power, energy());
    double heading = tank.status.getGunHeadingRadians();
    ScannedRobotEvent scan = tank.events.freshScan();
    if (scan != null && tank.isAssisted()) {
      heading = Utils.normalAbsoluteAngle(tank.status.getHeadingRadians() + scan.getBearingRadians());
      orders.assistedHeading = tank.status.getHeadingRadians() + scan.getBearingRadians();
    }
    return tank.reader.order(heading, getX(), getY(), orders.power);
  }

  // Orders that wait.

  @Override
  public void execute() {
    execute(Awaited.NEXT_TURN);
  }

  /** Ends the turn. The caller would do nothing but call this again until it has what it waits for. */
  void execute(Awaited what) {
    gets.made = sets.made = 0;
    if (awaited != null && awaited.test()) {
      awaited = null;
      tank.orders.scan = true;
    }
    tank.execute(awaited == null ? what : Awaited.NEXT_TURN);
  }

  /** Inside {@code onScannedRobot}, a rescan that finds a robot restarts that handler. */
  @Override
  public void rescan() {
    boolean restarts = tank.events.isHandlingScan();
    boolean was = restarts && tank.events.setInterruptible(true);
    tank.orders.scan = true;
    execute();
    if (restarts) {
      tank.events.setInterruptible(was);
    }
  }

  /** Drives a JuniorRobot's arc, slowly enough to make the turn, and turning in step with the distance. */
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
    executeUntil(Awaited.MOVE, () -> getDistanceRemaining() == 0);
  }

  @Override
  public void turnBody(double radians) {
    setTurnBody(radians);
    executeUntil(Awaited.BODY_TURN, () -> getBodyTurnRemaining() == 0);
  }

  @Override
  public void turnGun(double radians) {
    setTurnGun(radians);
    executeUntil(Awaited.GUN_TURN, () -> getGunTurnRemaining() == 0);
  }

  @Override
  public void turnRadar(double radians) {
    setTurnRadar(radians);
    executeUntil(Awaited.RADAR_TURN, () -> getRadarTurnRemaining() == 0);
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
    executeUntil(Awaited.NEXT_TURN, condition::test);
    awaited = null;
  }

  // Events.

  @Override
  public void setInterruptible(boolean on) {
    set().events.setInterruptible(on);
  }

  @Override
  public void setEventPriority(String eventClass, int priority) {
    set().events.setPriority(eventClass, priority);
  }

  @Override
  public int getEventPriority(String eventClass) {
    return get().events.priority(eventClass);
  }

  @Override
  public void addCustomEvent(Condition condition) {
    set().events.addCondition(condition);
  }

  @Override
  public void removeCustomEvent(Condition condition) {
    set().events.removeCondition(condition);
  }

  @Override
  public void clearAllEvents() {
    set().events.clear();
  }

  @Override
  public List<Event> getAllEvents() {
    return get().events.waiting(Event.class);
  }

  @Override
  public List<StatusEvent> getStatusEvents() {
    return get().events.waiting(StatusEvent.class);
  }

  @Override
  public List<BulletMissedEvent> getBulletMissedEvents() {
    return get().events.waiting(BulletMissedEvent.class);
  }

  @Override
  public List<BulletHitBulletEvent> getBulletHitBulletEvents() {
    return get().events.waiting(BulletHitBulletEvent.class);
  }

  @Override
  public List<BulletHitEvent> getBulletHitEvents() {
    return get().events.waiting(BulletHitEvent.class);
  }

  @Override
  public List<HitByBulletEvent> getHitByBulletEvents() {
    return get().events.waiting(HitByBulletEvent.class);
  }

  @Override
  public List<HitRobotEvent> getHitRobotEvents() {
    return get().events.waiting(HitRobotEvent.class);
  }

  @Override
  public List<HitWallEvent> getHitWallEvents() {
    return get().events.waiting(HitWallEvent.class);
  }

  @Override
  public List<RobotDeathEvent> getRobotDeathEvents() {
    return get().events.waiting(RobotDeathEvent.class);
  }

  @Override
  public List<ScannedRobotEvent> getScannedRobotEvents() {
    return get().events.waiting(ScannedRobotEvent.class);
  }

  @Override
  public List<MessageEvent> getMessageEvents() {
    return get().events.waiting(MessageEvent.class);
  }

  // The robot's team and its files.

  @Override
  public String[] getTeammates() {
    String[] teammates = get().briefing.teammates();
    return teammates.length == 0 && !tank.briefing.inTeam ? null : teammates;
  }

  @Override
  public boolean isTeammate(String name) {
    return getName().equals(name) || Arrays.asList(tank.briefing.teammates()).contains(name);
  }

  @Override
  public void broadcastMessage(Serializable message) throws IOException {
    set().mail.send(null, message);
  }

  @Override
  public void sendMessage(String name, Serializable message) throws IOException {
    set().mail.send(name, message);
  }

  @Override
  public File getDataDirectory() {
    get().hasUsedFiles = true;
    return tank.data.directory();
  }

  @Override
  public File getDataFile(String name) {
    get().hasUsedFiles = true;
    return tank.data.file(name);
  }

  @Override
  public long getDataQuotaAvailable() {
    return get().data.quotaLeft();
  }

  // Colours, painting and debug properties.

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
    return get().display.canvas;
  }

  @Override
  public void setDebugProperty(String key, String value) {
    set().display.setProperty(key, value);
  }

  @Override
  public void getCall() {
    gets.count();
  }

  @Override
  public void setCall() {
    sets.count();
  }
}
