//! Bullet shielding, against guns that can be foreseen and enemies that make it give up.

use super::{console, setup, tallies, watch};
use crate::bot::debug_info::{ConsoleLineKind, ShapeGeometry};
use crate::frame::TurnEvent;

const SHIELDER: &str = "knn shield=On";

fn reasons(bot: &str, enemy: &str) -> Vec<String> {
    let said = console(&setup(&[bot, enemy], 3, 1), ConsoleLineKind::Commentary);
    said.into_iter().filter_map(|(_, line)| Some(line.strip_prefix("dropped the shield: ")?.into())).collect()
}

#[test]
fn it_shoots_down_all_but_a_few_bullets_of_an_exact_gun() {
    for enemy in ["head-on", "linear", "true-surfer gun=Circular"] {
        let tallies = tallies(&setup(&[SHIELDER, enemy], 5, 1));
        assert!(tallies[0].firsts() == 5 && tallies[1].hit_rate() < 0.03, "{enemy}: {tallies:?}");
    }
}

#[test]
fn it_gives_up_once_and_says_why() {
    assert_eq!(reasons(SHIELDER, "random-gun"), ["too many bullets get through"]);
    assert_eq!(reasons(SHIELDER, "duck"), ["the enemy holds its fire"]);
    assert_eq!(reasons("knn shield=On patience=200", "rammer"), ["the enemy is too near"]);
    assert_eq!(reasons(SHIELDER, "head-on"), [""; 0]);
}

#[test]
fn it_stays_down_in_a_melee() {
    let hash = |bot| super::fight(&setup(&[bot, "linear", "walls"], 2, 1)).hash();
    assert_eq!(hash(SHIELDER), hash("knn"));
}

#[test]
fn bullets_meet_where_it_draws_the_intercept() {
    let (mut rings, mut misses) = (Vec::new(), Vec::new());
    watch(&setup(&[SHIELDER, "head-on"], 1, 1), |frame| {
        for incident in &frame.incidents {
            if let TurnEvent::BulletsCollided { at } = incident {
                misses.push(rings.iter().map(|ring| at.distance(*ring)).fold(f64::INFINITY, f64::min));
            }
        }
        let ring =
            |geometry: &_| if let ShapeGeometry::Circle { centre, .. } = *geometry { Some(centre) } else { None };
        rings = frame.tanks[0].debug_info.paint.iter().filter_map(|shape| ring(&shape.figure)).collect();
    });
    assert!(misses.len() > 20 && misses.iter().all(|&miss| miss < 20.0), "{misses:?}");
}
