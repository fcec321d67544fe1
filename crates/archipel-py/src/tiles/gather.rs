//! A Dask array whose chunks' runs are gathered in the calling process, and measured there.

use archipel::{
    Work,
    tiles::{self, Block, ValuedRuns},
};
use archipel_io::{Job, Lengths, Request, request};
use numpy::PyArrayDyn;
use pyo3::{prelude::*, types::PyDict};

use super::{Bytes, pack, unpack, unpack_all};
use crate::{call::Call, errors::OrRaise, outputs};

/// A block's first plane, row and column, and how many of each it has.
type Corners = ([u32; 3], [u32; 3]);

/// The runs of a chunk, whose planes follow one another in `tile`, in planes of `height` rows.
#[pyfunction]
pub fn tile_runs(
    tile: &Bound<PyAny>,
    options: &Bound<PyDict>,
    block: Corners,
    height: u32,
) -> PyResult<Vec<u8>> {
    let (origin, shape) = block;
    let job = Job { needs_nodata: true, lengths: Lengths::None, ..Job::default() };
    let call = Call::read_quietly(tile, options, job)?;
    call.run(tile.py(), |map| {
        pack(&ValuedRuns::of_tile(map.islands(), Block { origin, shape }, height)?)
    })
}

/// The runs of every chunk, which the functions take as a map.
#[pyclass(frozen, module = "archipel._native")]
pub struct Gathered {
    pub runs: tiles::Gathered,
    pub shape: Vec<usize>,
    /// The `Georeference` of `_xarray.py`.
    pub place: Py<PyAny>,
}

#[pymethods]
impl Gathered {
    #[new]
    fn new(py: Python, tiles: Vec<Bytes>, shape: Vec<usize>, place: Py<PyAny>) -> PyResult<Self> {
        let (&cols, stack) = shape.split_last().unwrap_or((&0, &[]));
        let rows = stack.iter().map(|&side| side as u64).product();
        let rows =
            archipel::Grid::new(rows, cols as u64, Default::default(), false).or_raise()?.rows;
        let planes = (stack.len() == 2).then(|| stack[0] as u32);
        let runs = py.detach(|| {
            tiles::Gathered::new(unpack_all(&tiles)?, rows, cols, planes, &Work::default())
        });
        Ok(Self { runs: runs.or_raise()?, shape, place })
    }
}

/// The number of islands, and each block's share of the labels.
#[pyfunction]
pub fn cut_labels(
    source: &Bound<PyAny>,
    options: &Bound<PyDict>,
    blocks: Vec<Corners>,
    height: u32,
) -> PyResult<(u32, Vec<Vec<u8>>)> {
    Call::open(source, options, &request::Label)?.run(source.py(), |map| {
        let labels = request::Label.run(map)?;
        let cut = |(origin, shape)| {
            pack(&ValuedRuns::of_labels(&labels, Block { origin, shape }, height))
        };
        Ok((labels.count(), map.work().map(blocks, u64::MAX, cut)?))
    })
}

/// A block's labels, with its planes following one another.
#[pyfunction]
pub fn paint_runs<'py>(
    py: Python<'py>,
    runs: &[u8],
    shape: [usize; 2],
) -> PyResult<Bound<'py, PyArrayDyn<u32>>> {
    let mut labels = outputs::empty(py, &shape)?;
    let cells = labels.as_slice_mut()?;
    py.detach(|| unpack(runs).map(|runs: ValuedRuns| runs.paint(shape[1], cells))).or_raise()?;
    Ok(Bound::clone(&labels))
}
