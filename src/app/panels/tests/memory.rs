//! Looking inside a Java robot.

use super::User;
use crate::battle::BattleSetup;
use crate::roster::BotLoader;

const ROBOT: &str = "public class Mine extends robocode.AdvancedRobot {
    private double pace = 8;
    long turn;
    java.awt.geom.Point2D spot = new java.awt.geom.Point2D.Double(100, 200);
    public void run() { while (true) { turn = getTime(); setMaxVelocity(pace); setAhead(50); setTurnRight(9); execute(); } }
}";

#[test]
#[ignore = "needs Java and Robocode"]
fn a_field_is_browsed_pinned_and_given_a_slider() {
    let folder = tempfile::TempDir::new().unwrap();
    let source = folder.path().join("Mine.java");
    std::fs::write(&source, ROBOT).unwrap();
    let setup = BotLoader::new(None).setup(&[source.to_str().unwrap(), "duck"]).unwrap();
    let mut user = User::watches(BattleSetup { fresh: true, seed: 1, ..setup }, 1, 20);
    user.clicks("Look inside");
    user.clicks("this: Mine");
    assert!(user.sees("this.turn: 20"));

    ["pin this.turn", "pin this.spot", "tune this.pace"].into_iter().for_each(|button| user.clicks(button));
    assert_eq!(user.battle().pinned_points()[0].points, [(100.0, 200.0).into()]);
    assert!(user.sees("this.pace"), "it has a slider");
    user.presses(super::Key::Period);
    assert!(user.sees("this.turn: 21"));
    assert_eq!(user.battle().debug_info().watched, [("this.turn".into(), 21.0)]);
}
