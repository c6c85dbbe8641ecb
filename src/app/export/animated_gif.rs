//! Encodes a clip as a GIF. All frames share one palette, so each needs to store only the pixels that have changed.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufWriter, Seek};

use bevy::math::UVec2;
use color_quant::NeuQuant;
use gif::{AnyExtension, DisposalMethod, Encoder, Extension, Frame, Repeat};

use super::{ClipEncoder, ExportError, SIGNATURE};
use crate::app::theme;

/// How many of a clip's frames its palette is chosen from.
pub const SAMPLES: usize = 12;
/// The palette's last entry is no colour: it leaves a pixel as it was.
const UNCHANGED: u8 = 255;

/// Writes a GIF to a temporary file.
pub struct GifEncoder {
    encoder: Encoder<BufWriter<File>>,
    size: UVec2,
    palette: Vec<[u8; 3]>,
    /// The palette's nearest entry to each colour that has been met.
    nearest: HashMap<[u8; 3], u8>,
    /// The palette entry that each pixel shows so far.
    shown: Vec<u8>,
    frames: u32,
    frames_a_second: u32,
}

impl GifEncoder {
    pub fn new(size: UVec2, frames_a_second: u32, samples: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let palette = palette_of(samples);
        let (file, table) = (BufWriter::new(tempfile::tempfile()?), [&palette[..], &[[0; 3]]].concat());
        let start = || {
            let mut encoder = Encoder::new(file, size.x as u16, size.y as u16, table.as_flattened())?;
            encoder.set_repeat(Repeat::Infinite)?;
            encoder.write_raw_extension(AnyExtension::from(Extension::Comment), &[SIGNATURE.as_bytes()])?;
            Ok::<_, gif::EncodingError>(encoder)
        };
        let (encoder, shown) = (start().map_err(io::Error::other)?, vec![UNCHANGED; size.element_product() as usize]);
        Ok(Self { encoder, size, palette, nearest: HashMap::new(), shown, frames: 0, frames_a_second })
    }

    fn entry_for(&mut self, colour: [u8; 3]) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let distance =
                |entry: &[u8; 3]| (0..3).map(|at| u32::from(entry[at].abs_diff(colour[at])).pow(2)).sum::<u32>();
            (0..UNCHANGED).min_by_key(|&entry| distance(&self.palette[usize::from(entry)])).unwrap_or(0)
        })
    }
}

/// Each colour counts once however much it covers, or the dark field would take the whole palette.
fn palette_of(samples: impl Iterator<Item = Vec<u8>>) -> Vec<[u8; 3]> {
    let exact = [theme::BACKGROUND, theme::FIELD, theme::GRID, theme::PANEL, theme::LINE, theme::TEXT, theme::MUTED];
    let mut colours = Vec::new();
    for picture in samples {
        let distinct: BTreeSet<_> = picture.as_chunks::<3>().0.iter().copied().collect();
        colours.extend(distinct.into_iter().flat_map(|[red, green, blue]| [red, green, blue, 255]));
    }
    let learned = NeuQuant::new(1, usize::from(UNCHANGED) - exact.len(), &colours).color_map_rgb();
    exact.map(|colour| [colour.r(), colour.g(), colour.b()]).into_iter().chain(learned.as_chunks().0.to_vec()).collect()
}

impl ClipEncoder for GifEncoder {
    fn add(&mut self, picture: &[u8]) -> Result<(), ExportError> {
        let mut changes = Vec::with_capacity(self.shown.len());
        for run in picture.as_chunks::<3>().0.chunk_by(|a, b| a == b) {
            let entry = self.entry_for(run[0]);
            for shown in &mut self.shown[changes.len()..][..run.len()] {
                changes.push(if std::mem::replace(shown, entry) == entry { UNCHANGED } else { entry });
            }
        }
        // A delay is in whole hundredths of a second, so each makes up for the rounding of those before it.
        let [start, end] = [self.frames, self.frames + 1].map(|frame| 100 * frame / self.frames_a_second);
        self.frames += 1;
        let frame = Frame {
            delay: (end - start) as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_indexed_pixels(self.size.x as u16, self.size.y as u16, changes, Some(UNCHANGED))
        };
        Ok(self.encoder.write_frame(&frame).map_err(io::Error::other)?)
    }

    fn finish(self: Box<Self>) -> Result<File, ExportError> {
        let mut file = self.encoder.into_inner().map_err(io::Error::other)?.into_inner().map_err(io::Error::from)?;
        file.rewind()?;
        Ok(file)
    }
}
