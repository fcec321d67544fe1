//! A TIFF's bytes and its parsed directories.

use std::sync::Arc;

use tiff_reader::source::TiffSource;
use tiff_reader::{OpenOptions, ParseBudgets, TiffError, TiffFile};

use super::tags;
use crate::read::source::input::{Store, Stream};
use crate::{Error, Result};

/// No directory is smaller, so a file has at most its length over this.
const MIN_DIRECTORY_BYTES: usize = 64;

pub(super) fn damaged(cause: impl ToString) -> Error {
    Error::damaged("TIFF", cause)
}

impl TiffSource for Store {
    fn len(&self) -> u64 {
        Store::len(self)
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> Result<Vec<u8>, TiffError> {
        if !self.holds(offset, len as u64) {
            return Err(TiffError::OffsetOutOfBounds {
                offset,
                length: len as u64,
                data_len: Store::len(self),
            });
        }
        let mut bytes = vec![0; len];
        self.read_at(offset, &mut bytes)
            .map_err(|error| TiffError::Io(error, "the input".into()))?;
        Ok(bytes)
    }
}

pub(super) struct Tiff {
    pub store: Store,
    pub file: TiffFile,
}

impl Tiff {
    pub fn open(stream: Stream) -> Result<Arc<Self>> {
        let store = stream.into_store(0)?;
        let parse_budgets = ParseBudgets {
            max_ifds: store.len() as usize / MIN_DIRECTORY_BYTES + 1,
            max_metadata_value_bytes: (store.len() as usize).max(256 << 20),
            ..ParseBudgets::default()
        };
        let options = OpenOptions { block_cache_bytes: 0, parse_budgets, ..OpenOptions::default() };
        let file = TiffFile::from_source_with_options(Arc::new(store.clone()), options)
            .map_err(damaged)?;
        if file.ifds().is_empty() {
            return Err(damaged("it holds no image"));
        }
        Ok(Arc::new(Self { store, file }))
    }

    /// The directories that are pages, or else the first.
    pub fn pages(&self) -> Vec<usize> {
        let ifds = self.file.ifds();
        let pages: Vec<usize> =
            (0..ifds.len()).filter(|&index| tags::is_page(&ifds[index])).collect();
        if pages.is_empty() { vec![0] } else { pages }
    }

    /// The directory of a page's mask, which comes before the next page.
    pub fn mask_of(&self, page: usize) -> Option<usize> {
        let ifds = self.file.ifds();
        let mut own = (page + 1..ifds.len()).take_while(|&index| !tags::is_page(&ifds[index]));
        own.find(|&index| tags::is_mask_of(&ifds[index], &ifds[page]))
    }
}
