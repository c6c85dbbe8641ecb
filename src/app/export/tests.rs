use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use super::*;
use crate::app::overlays::OverlaySwitches;
use crate::tests::{recorded, setup};

fn clip(bots: &[&str], from: (u32, u32), to: (u32, u32)) -> Clip {
    let [from, to] = [from, to].map(|(round, turn)| RoundAndTurn { round, turn });
    Clip { from, to, width: 400, ..Clip::of_round(recorded(&setup(bots, 2, 7)), 1) }
}

fn pixels_like(picture: &[u8], colour: [u8; 3]) -> usize {
    picture.as_chunks::<3>().0.iter().filter(|pixel| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 8)).count()
}

#[test]
fn frames_are_evenly_spaced_and_a_round_s_last_explosion_plays_out() {
    let mut clip = clip(&["true-surfer", "knn"], (1, 60), (1, 150));
    let turns = clip.times().unwrap().into_iter().map(|time| time.turn).collect_vec();
    assert_eq!((turns.len(), turns[0], turns[75]), (76, 60.0, 150.0));

    (clip.to, clip.turns_a_second) = (RoundAndTurn { round: 2, turn: 9 }, clip.frames_a_second);
    let last = clip.timeline.round(1).unwrap().last_turn();
    assert_eq!(clip.frame_count().unwrap(), (last - 60 + 1) as usize + EFFECT_TURNS as usize + 10);
}

#[test]
fn a_picture_has_the_tanks_and_the_chosen_overlays_whatever_was_drawn_before_it() {
    let mut clip = Clip { width: Clip::USUAL_WIDTH, ..clip(&["true-surfer", "guessfactor"], (1, 0), (1, 200)) };
    let at = |turn| PictureTime { round: 1, turn };
    let picture = ClipRenderer::new(&clip).picture(at(100.0));
    let mut used = ClipRenderer::new(&clip);
    assert!(used.picture(at(100.5)) != picture && used.picture(at(100.0)) == picture);

    let [surfer, enemy, worst_danger] = [[0x4c, 0xc9, 0xf0], [0xff, 0x9f, 0x43], [0xff, 0xe9, 0x82]];
    assert!(pixels_like(&picture, worst_danger) > 20);
    clip.overlays = OverlaySwitches::only(&[], clip.timeline.header.physics.rules).unwrap();
    let plain = ClipRenderer::new(&clip).picture(at(100.0));
    assert!(pixels_like(&plain, surfer) > 80 && pixels_like(&plain, enemy) > 80);
    assert_eq!(pixels_like(&plain, worst_danger), 0);
}

#[test]
fn a_gif_lasts_as_long_as_its_turns_and_ends_on_the_last_picture() {
    let clip = Clip { frames_a_second: 30, ..clip(&["jrobots/double"], (1, 100), (1, 124)) };
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.GIF");
    clip.export(&path, |_| ControlFlow::Continue(())).unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut hundredths, mut shown) = (0, vec![[0; 4]; clip.size().element_product() as usize]);
    for frame in options.read_info(fs::File::open(&path).unwrap()).unwrap().into_iter().map(Result::unwrap) {
        hundredths += frame.delay;
        let changes = shown.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(old, new)| *old = *new);
    }
    assert_eq!((hundredths, clip.times().unwrap()[15].turn), (100 * 16 / 30, 124.0));
    let wanted = ClipRenderer::new(&clip).picture(*clip.times().unwrap().last().unwrap());
    let errors = shown.iter().flat_map(|pixel| &pixel[..3]).zip(&wanted).map(|(a, b)| a.abs_diff(*b));
    assert!(errors.filter(|error| *error > 24).count() < wanted.len() / 1000);
}

#[test]
fn a_cancelled_export_leaves_the_earlier_clip_and_another_program_s_gif_is_not_replaced() {
    let (clip, folder) = (clip(&["rammer", "duck"], (1, 0), (1, 3)), TempDir::new().unwrap());
    let path = folder.path().join("a.gif");
    let export = |flow| clip.export(&path, |_| flow);
    (0..2).for_each(|_| drop(export(ControlFlow::Continue(())).unwrap()));
    let earlier = fs::read(&path).unwrap();
    assert!(matches!(export(ControlFlow::Break(())), Err(ExportError::Cancelled)));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (earlier, 1));

    fs::write(&path, "GIF89a of a cat").unwrap();
    assert!(export(ControlFlow::Continue(())).unwrap_err().to_string().contains("is not a GIF that wavetank wrote"));
}
