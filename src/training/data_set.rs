//! A data set is a folder with one `.waves` file for each duel.
//!
//! The file has a signature, a format version of four little-endian bytes, a header in MessagePack, and then the
//! [`RecordedDuel`] in MessagePack, compressed by Zstandard with a checksum.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use byteorder::{LE, ReadBytesExt};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::files::{self, AnyError, FormatVersion, InputError, OutputFileKind};
use crate::lab::BattleJob;
use crate::tactics::RecordedDuel;

const SIGNATURE: &[u8; 15] = b"wavetank waves\n";
type Version = FormatVersion<1>;
const WAVES: OutputFileKind = OutputFileKind {
    name: "a file of waves",
    extension: "waves",
    is_ours: |opening| opening.starts_with(SIGNATURE),
    is_precious: |_| true,
};

/// The most rounds in one recorded duel, and the most that its file unpacks to.
pub const MAX_ROUNDS: u32 = 200;
const MAX_MEBIBYTES: u64 = 512;
const MAX_HEADER_BYTES: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    opponent: String,
    /// The command that plays the duel in the window.
    command: String,
}

/// Some recorded duels, which are read only when they are needed.
#[derive(Clone)]
pub struct DataSet(pub Vec<DuelFile>);

#[derive(Clone)]
pub struct DuelFile {
    path: PathBuf,
    pub opponent: String,
}

impl DataSet {
    /// The duels in these folders and files, in the order of their opponents.
    pub fn open(paths: &[PathBuf]) -> Result<Self, InputError> {
        let files: Vec<_> = paths.iter().map(|path| files_in(path)).flatten_ok().try_collect()?;
        let duels = files.into_iter().unique_by(|path| files::place(path)).map(|path| {
            let (_, Header { opponent, .. }) = open(&path).map_err(|cause| InputError::in_file(&path, cause))?;
            Ok::<_, InputError>(DuelFile { path, opponent: opponent.replace(char::is_control, " ") })
        });
        let mut duels: Vec<_> = duels.try_collect()?;
        duels.sort_by(|a, b| (&a.opponent, a.path.file_name()).cmp(&(&b.opponent, b.path.file_name())));
        Ok(Self(duels))
    }

    pub fn opponents(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|duel| &*duel.opponent).dedup()
    }

    /// Where a folder keeps a job's duel. The name changes with the bots' versions, the seed and the rules.
    pub fn file_for(folder: &Path, job: &BattleJob) -> PathBuf {
        let opponent: String = job.bots[1].entry.name.chars().take(40).collect();
        let opponent = opponent.replace(|letter: char| !letter.is_alphanumeric() && letter != '.', "-");
        folder.join(format!("{opponent}-{}.{}", job.id(), WAVES.extension))
    }

    /// Makes the folder if need be, and checks that a job's duel could be saved in it.
    pub fn prepare(folder: &Path, job: &BattleJob) -> Result<(), InputError> {
        fs::create_dir_all(folder).map_err(|error| files::cannot_save(folder, &error))?;
        WAVES.check(&Self::file_for(folder, job))
    }

    pub fn save(folder: &Path, job: &BattleJob, duel: &RecordedDuel) -> Result<(), InputError> {
        let path = Self::file_for(folder, job);
        let header = Header { opponent: job.bots[1].entry.name.clone(), command: job.command() };
        WAVES.save(&path, &bytes_of(&header, duel).map_err(|cause| InputError::in_file(&path, cause))?).map(drop)
    }
}

impl DuelFile {
    pub fn read(&self) -> Result<RecordedDuel, InputError> {
        let read = || -> Result<_, AnyError> {
            let unpacked = files::bytes_of(zstd::Decoder::with_buffer(open(&self.path)?.0)?, MAX_MEBIBYTES)?;
            let duel: RecordedDuel = rmp_serde::from_slice(&unpacked)?;
            if duel.is_sound() { Ok(duel) } else { Err("a value is out of range".into()) }
        };
        read().map_err(|cause| InputError::in_file(&self.path, format!("its waves cannot be read: {cause}")))
    }
}

fn bytes_of(header: &Header, duel: &RecordedDuel) -> Result<Vec<u8>, AnyError> {
    let unpacked = rmp_serde::to_vec_named(duel)?;
    files::check_size(unpacked.len() as u64, MAX_MEBIBYTES)?;
    let lead =
        [&SIGNATURE[..], &u32::from(Version::CURRENT).to_le_bytes()[..], &rmp_serde::to_vec_named(header)?].concat();
    let mut encoder = zstd::Encoder::new(lead, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    std::io::copy(&mut &*unpacked, &mut encoder)?;
    Ok(encoder.finish()?)
}

/// A file's header, and the file from there on.
fn open(path: &Path) -> Result<(BufReader<File>, Header), AnyError> {
    let (mut input, mut signature) = (BufReader::new(File::open(path)?), [0; SIGNATURE.len()]);
    if input.read_exact(&mut signature).is_err() || signature != *SIGNATURE {
        return Err("this is not a file of waves; `wavetank record` makes them".into());
    }
    let damaged = "its header is damaged";
    Version::try_from(input.read_u32::<LE>().map_err(|_| damaged)?)?;
    let header = rmp_serde::from_read((&mut input).take(MAX_HEADER_BYTES)).map_err(|_| damaged)?;
    Ok((input, header))
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map_ok(|entry| entry.path()).try_collect());
    let mut files: Vec<_> = entries.map_err(|error| InputError::in_file(path, error))?;
    // macOS leaves a `._` file beside each file that it copies to a foreign drive.
    files.retain(|file: &PathBuf| {
        files::has_extension(file, WAVES.extension) && !files::name_of(file).starts_with("._")
    });
    if files.is_empty() {
        return Err(InputError::in_file(path, "there is no `.waves` file here; `wavetank record` makes them"));
    }
    Ok(files)
}
