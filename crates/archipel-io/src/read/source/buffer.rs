//! Buffers that strips borrow in turn, since fresh memory costs a fault for every page.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use archipel::Work;

use crate::{Error, Result};

/// Buffers from this size on are checked against the free memory.
const LARGE_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) struct Pool {
    idle: Arc<Mutex<Vec<Vec<u64>>>>,
    work: Work,
}

impl Pool {
    pub fn new(work: &Work) -> Self {
        Self { idle: Arc::default(), work: work.clone() }
    }

    /// A buffer of `len` bytes with any content, aligned for every type of value.
    ///
    /// A new one is zero pages that the system supplies as they are written, so a size that a file
    /// only claims takes no memory.
    pub fn take(&self, len: usize) -> Result<Buffer> {
        let count = len.div_ceil(8);
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = (0..idle.len()).filter(|&at| idle[at].len() >= count);
        let words = match fitting.min_by_key(|&at| idle[at].len()) {
            Some(at) => idle.swap_remove(at),
            None => {
                // Sizes that creep upward must not pile up.
                idle.pop();
                if len >= LARGE_BYTES {
                    self.work
                        .reserve(len as u64, "reading the rows that the file's header states")?;
                }
                bytemuck::try_zeroed_vec(count).map_err(|()| {
                    let megabytes = len.div_ceil(1_000_000);
                    Error::too_large(format!("no memory for {megabytes} MB of the file's rows"))
                })?
            }
        };
        Ok(Buffer { words, len, home: self.idle.clone() })
    }

    /// Fails if the user has asked to stop.
    pub fn check(&self) -> Result<()> {
        Ok(self.work.check()?)
    }
}

/// Bytes that go back to their pool when dropped.
pub(crate) struct Buffer {
    words: Vec<u64>,
    len: usize,
    home: Arc<Mutex<Vec<Vec<u64>>>>,
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.home
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(std::mem::take(&mut self.words));
    }
}
