//! A temporary file that holds a timeline's past, so that memory does not grow with the battle.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

/// A temporary file of compressed chunks. It is only appended to, so a re-run can share it with the original run.
#[derive(Default)]
pub struct ReplayChunkFile(Mutex<Option<File>>);

/// Where one chunk is in a store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ReplayChunkLocation {
    offset: u64,
    length: usize,
}

impl ReplayChunkFile {
    pub fn put(&self, bytes: &[u8]) -> io::Result<ReplayChunkLocation> {
        self.with_file(|file| {
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| ReplayChunkLocation { offset, length: bytes.len() })
        })
    }

    pub fn get(&self, slot: ReplayChunkLocation) -> io::Result<Vec<u8>> {
        self.with_file(|file| {
            let mut bytes = vec![0; slot.length];
            file.seek(SeekFrom::Start(slot.offset))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        })
    }

    fn with_file<T>(&self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut guard = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut *guard {
            Some(file) => action(file),
            none => action(none.insert(tempfile::tempfile()?)),
        }
    }
}

/// A least-recently-used cache of values that were unpacked from a store.
pub struct ReplayChunkCache<T>(Vec<(ReplayChunkLocation, T)>);

impl<T> Default for ReplayChunkCache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> ReplayChunkCache<T> {
    pub fn get(
        &mut self,
        slot: ReplayChunkLocation,
        capacity: usize,
        unpack: impl FnOnce() -> io::Result<T>,
    ) -> Option<T> {
        let value = match self.0.iter().position(|(cached, _)| *cached == slot) {
            Some(index) => self.0.remove(index).1,
            None => unpack().ok()?,
        };
        self.put(slot, capacity, value.clone());
        Some(value)
    }

    pub fn put(&mut self, slot: ReplayChunkLocation, capacity: usize, value: T) {
        self.0.insert(0, (slot, value));
        self.0.truncate(capacity);
    }
}
