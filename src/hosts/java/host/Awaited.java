package wavetank;

/** What a robot's blocking call waits for. The order is that of {@code Awaited::ALL} in {@code awaited.rs}. */
enum Awaited {
  NEXT_TURN,
  MOVE,
  BODY_TURN,
  GUN_TURN,
  RADAR_TURN,
  EVENT
}
