use super::{setup, watch};
use crate::frame::TurnEvent;

/// Hits by the first team's bullets: on its own tanks, and on the enemy's.
fn hits(team: &str) -> (u32, u32) {
    let mut setup = setup(&[team, "wolf-pack"], 10, 1);
    setup.physics.field = (1200, 1200).try_into().unwrap();
    let (mut friendly, mut hostile) = (0, 0);
    watch(&setup, |frame| {
        for incident in &frame.incidents {
            match *incident {
                TurnEvent::Hit { bullet, victim } if bullet.owner < 5 && victim < 5 => friendly += 1,
                TurnEvent::Hit { bullet, .. } if bullet.owner < 5 => hostile += 1,
                _ => {}
            }
        }
    });
    (friendly, hostile)
}

#[test]
fn sparing_mates_cuts_friendly_fire() {
    let ((careful, hostile), (careless, _)) = (hits("wolf-pack"), hits("wolf-pack spare_mates=false"));
    assert!(careful * 3 <= careless && careful * 30 < hostile, "{careful} against {careless}, of {hostile}");
}

#[test]
fn droids_aim_from_their_leader_s_scans_and_are_blind_without_them() {
    let droid_hits = |team| {
        let battle = watch(&setup(&[team, "spinner", "walls"], 2, 1), |frame| assert!(frame.tanks[1].beam.is_none()));
        battle.totals().skip(1).take(4).map(|tally| tally.hits).sum::<u32>()
    };
    assert!(droid_hits("droid-squad") > 15);
    assert_eq!(droid_hits("droid-squad share_scans=false"), 0);
}

#[test]
fn a_shared_target_concentrates_fire() {
    let agreement = |team| {
        let (mut agreeing, mut turns) = (0, 0);
        watch(&setup(&[team, "duck", "duck", "duck", "duck"], 2, 1), |frame| {
            let mut targets = frame.tanks[..5]
                .iter()
                .filter_map(|tank| tank.debug_info.aim.as_ref())
                .map(|aim| aim.fan.point(0.0, aim.distance));
            let Some(leader_s) = targets.next() else { return };
            agreeing += targets.filter(|target| target.distance(leader_s) < 1.0).count();
            turns += 1;
        });
        agreeing as f64 / f64::from(turns)
    };
    assert!(agreement("wolf-pack share_target=true") > 1.2 * agreement("wolf-pack"));
}
