//! `archipel::tiles` for the Dask layer. What passes between tasks is plain `bytes`.

mod atlas;
mod gather;
mod steps;

pub use atlas::Atlas;
pub use gather::{Gathered, cut_labels, paint_runs, tile_runs};
pub use steps::Tiling;

use archipel::{Cell, Error, Result};
use pyo3::pybacked::PyBackedBytes as Bytes;
use serde::{Serialize, de::DeserializeOwned};

/// A tile's top left cell.
type Origin = (u32, u32);

fn cell((row, col): Origin) -> Cell {
    Cell::new(row, col)
}

fn origin(cell: Cell) -> Origin {
    (cell.row, cell.col)
}

fn pack(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|error| Error::Source(error.into()))
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Source(error.into()))
}

fn unpack_all<T: DeserializeOwned>(all: &[Bytes]) -> Result<Vec<T>> {
    all.iter().map(|bytes| unpack(bytes)).collect()
}

fn numbers(bytes: &[u8]) -> Result<Vec<u32>> {
    unpack(bytes)
}
