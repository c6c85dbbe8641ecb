use itertools::Itertools;

use super::mixer::Mixer;
use super::synth::SAMPLES_A_SECOND;
use super::*;
use crate::tests::{recorded, setup};

/// A battle's left and right samples at full volume, when it is played at so many times the usual speed.
fn sound_of(bots: &[&str], rounds: u32, haste: u32) -> Vec<f32> {
    let (timeline, mut mixer, mut samples) = (recorded(&setup(bots, rounds, 7)), Mixer::default(), Vec::new());
    let mut turn = vec![0.0; 2 * (SAMPLES_A_SECOND / (30 * haste)) as usize];
    for frame in (0..).map_while(|number| timeline.frame(number)) {
        cues(&frame, timeline.header.physics.field, haste as f32).for_each(|cue| mixer.play(cue));
        mixer.mix(&mut turn);
        samples.extend(&turn);
    }
    samples
}

fn loudness<'a>(samples: impl ExactSizeIterator<Item = &'a f32>) -> f32 {
    let count = samples.len() as f32;
    (samples.map(|sample| sample * sample).sum::<f32>() / count).sqrt()
}

#[test]
fn ten_times_the_speed_is_no_louder_and_nothing_clips() {
    for bots in [&["true-surfer", "guessfactor"][..], &["melee"], &["rammer", "rammer"]] {
        let [usual, fast] = [(1, 1), (3, 10)].map(|(rounds, haste)| sound_of(bots, rounds, haste));
        let [quiet, loud] = [&usual, &fast].map(|samples| loudness(samples.iter()));
        assert!(quiet > 0.005 && loud > 0.005 && loud < 1.5 * quiet, "{bots:?}: {quiet} and {loud}");
        assert!(usual.iter().chain(&fast).all(|sample| sample.abs() < 0.9), "{bots:?}");
    }
}

#[test]
fn a_sound_comes_from_its_own_side_of_the_field() {
    let timeline = recorded(&setup(&["duck", "duck"], 1, 7));
    for (x, louder) in [(30.0, 0), (770.0, 1)] {
        let mut frame = Frame { incidents: vec![TurnEvent::Died(0)], ..(*timeline.frame(0).unwrap()).clone() };
        frame.tanks[0].status.chassis.position.x = x;
        let (mut mixer, mut samples) = (Mixer::default(), vec![0.0; 20_000]);
        cues(&frame, Field::DUEL, 1.0).for_each(|cue| mixer.play(cue));
        mixer.mix(&mut samples);
        let side = |side: usize| loudness(samples[side..].iter().step_by(2));
        assert!(side(louder) > 3.0 * side(1 - louder), "{x}");
    }
}

#[test]
fn no_sound_starts_or_ends_with_a_click() {
    for sound in Sound::ALL {
        let samples = sound.samples();
        let (first, last) = [samples[0], samples[samples.len() - 1]].into_iter().map(f32::abs).collect_tuple().unwrap();
        assert!(first.max(last) < 0.003 && loudness(samples.iter()) > 0.01, "{sound:?}: {first} and {last}");
    }
}
