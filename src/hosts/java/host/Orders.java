package wavetank;

import robocode.Rules;

/** The robot's current orders for its tank. All of them are sent to wavetank on every turn. */
final class Orders {
  double distance;
  double bodyTurn;
  double gunTurn;
  double radarTurn;
  double maxVelocity = Rules.MAX_VELOCITY;
  double maxTurnRate = Rules.MAX_TURN_RATE_RADIANS;
  boolean gunForBody;
  boolean radarForGun;

  /** Until the robot sets it, it follows {@link #radarForGun}. */
  Boolean radarForBody;

  /** These three last for one turn. The power is 0 for no shot, and the heading NaN for no aim assist. */
  boolean scan;

  double power;
  double assistedHeading = Double.NaN;

  /** The moves that stop() saved for resume(), or null. As in Robocode, a round starts out stopped. */
  private double[] shelved = new double[4];

  boolean radarForBody() {
    return radarForBody == null ? radarForGun : radarForBody;
  }

  void stop(boolean overwrite) {
    if (shelved == null || overwrite) {
      shelved = new double[] {distance, bodyTurn, gunTurn, radarTurn};
    }
    setRemaining(0, 0, 0, 0);
  }

  void resume() {
    if (shelved != null) {
      setRemaining(shelved[0], shelved[1], shelved[2], shelved[3]);
      shelved = null;
    }
  }

  void setRemaining(double distance, double bodyTurn, double gunTurn, double radarTurn) {
    this.distance = distance;
    this.bodyTurn = bodyTurn;
    this.gunTurn = gunTurn;
    this.radarTurn = radarTurn;
  }

  void drainInto(Packet packet) {
    for (double amount : new double[] {distance, bodyTurn, gunTurn, radarTurn}) {
      // Robocode does nothing for NaN, and many robots order it now and then.
      packet.number(Double.isNaN(amount) ? 0 : amount);
    }
    packet.number(maxVelocity).number(maxTurnRate);
    packet.flag(gunForBody).flag(radarForGun).flag(radarForBody());
    packet.flag(scan).number(power).number(assistedHeading);
    endTurn();
  }

  void endTurn() {
    scan = false;
    power = 0;
    assistedHeading = Double.NaN;
  }
}
