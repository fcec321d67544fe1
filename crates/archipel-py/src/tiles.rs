//! The steps of `archipel::tiles` for the Dask layer. What passes between tasks is plain `bytes`.

use archipel::{
    Cell, Error, Grid, Links,
    tiles::{self, Findings, Wanted},
};
use archipel_io::{
    Frame, Georeference, Request,
    request::{self, Line},
};
use numpy::PyArrayDyn;
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes as Bytes, types::PyDict};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    call::{Call, Place},
    errors::{self, OrRaise},
    line,
    measures::which_links,
    options::Options,
    outputs,
};

type Origin = (u32, u32);

/// One job on one map in tiles. Each process builds its own.
#[pyclass(frozen, module = "archipel._native")]
pub struct Tiling {
    steps: tiles::Tiling,
    frame: Frame,
    /// The gaps that are wanted; none for labels.
    wanted: Option<Wanted>,
    /// The options that a tile is read with.
    for_tiles: Py<PyDict>,
}

#[pymethods]
impl Tiling {
    #[new]
    fn new(
        shape: (u64, u64),
        place: Place,
        options: &Bound<PyDict>,
        goal: &str,
        within: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let py = options.py();
        let links = which_links(within)?;
        let job = match goal {
            "label" => request::Label.job(),
            "bridge" => request::Bridge.job(),
            "islands" => request::Islands::default().job(),
            _ => links.job(),
        };
        let Options { settings, work } = Options::parse(options, job.or_raise()?)?;
        if settings.cost.is_some() {
            return Err(pyo3::exceptions::PyTypeError::new_err(
                "cost= needs the whole map on one machine, and this is a Dask array: \
                 pass map.compute() if it fits in memory, or the path of a file",
            ));
        }
        let georeference =
            place.0.map(|transform| Georeference::new(transform, place.1.as_deref()));
        let frame =
            Frame::new(georeference.into(), &settings, Some(shape.0), shape.1).or_raise()?;
        if frame.partly_on_earth(shape.0, shape.1, &work).or_raise()?.is_some() {
            return Err(pyo3::exceptions::PyTypeError::new_err(
                "a map with cells off the Earth must be whole on one machine, and this is a Dask \
                 array: pass map.compute(), the path of a file, or planar=True",
            ));
        }
        let grid =
            Grid::new(shape.0, shape.1, settings.connectivity, frame.rules().wrap).or_raise()?;
        let metric = frame.metric(grid, &work).or_raise()?;
        let wanted = match (goal, links.under(&metric).or_raise()?) {
            ("label", _) => None,
            ("bridge", _) => Some(Wanted::Bridge),
            (_, Links::Within(distance)) => Some(Wanted::Within(distance)),
            _ => Some(Wanted::Nearest),
        };
        let steps = tiles::Tiling::new(grid, metric, frame.gap_rule(), work);
        let for_tiles = PyDict::new(py);
        for name in ["connectivity", "land", "threads"] {
            for_tiles.set_item(name, options.get_item(name)?)?;
        }
        Ok(Self { steps, frame, wanted, for_tiles: for_tiles.unbind() })
    }

    fn warn(&self, py: Python) -> PyResult<()> {
        errors::warn_of_notes(py, self.frame.notes())
    }

    /// A tile's region and, if gaps are wanted, its runs.
    fn survey(&self, tile: &Bound<PyAny>, origin: Origin) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let (origin, measure) = (Cell::new(origin.0, origin.1), self.wanted.is_some());
        self.open(tile)?.run(tile.py(), |map| {
            let runs =
                if measure { pack(&self.steps.runs(map.islands(), origin)?)? } else { Vec::new() };
            Ok((pack(&self.steps.survey(map.islands(), origin, measure)?)?, runs))
        })
    }

    fn merge(&self, py: Python, rows: Vec<Vec<Bytes>>) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let rows = rows.iter().map(|row| unpack_all(row)).collect::<Result<_, _>>()?;
            pack(&self.steps.merge(rows)?)
        })
        .or_raise()
    }

    fn paint<'py>(
        &self,
        tile: &Bound<'py, PyAny>,
        numbers: &[u8],
    ) -> PyResult<Bound<'py, PyArrayDyn<u32>>> {
        let (py, call) = (tile.py(), self.open(tile)?);
        let mut labels = outputs::raster(py, &call)?;
        let (cells, islands) = (labels.as_slice_mut()?, call.map.islands().clone());
        py.detach(|| tiles::paint(islands, &unpack::<Vec<u32>>(numbers)?, cells)).or_raise()?;
        Ok(Bound::clone(&labels))
    }

    fn outbox(
        &self,
        py: Python,
        runs: &[u8],
        numbers: &[u8],
        dispatch: &[u8],
    ) -> PyResult<Vec<u8>> {
        py.detach(|| {
            pack(&self.steps.outbox(
                &unpack(runs)?,
                &unpack::<Vec<u32>>(numbers)?,
                &unpack(dispatch)?,
            )?)
        })
        .or_raise()
    }

    fn search(
        &self,
        py: Python,
        runs: &[u8],
        numbers: &[u8],
        inbox: Vec<Bytes>,
    ) -> PyResult<Vec<u8>> {
        let wanted = self.wanted()?;
        py.detach(|| {
            let numbers: Vec<u32> = unpack(numbers)?;
            pack(&self.steps.search(wanted, &unpack(runs)?, &numbers, &unpack_all(&inbox)?)?)
        })
        .or_raise()
    }

    fn best(&self, py: Python, findings: Vec<Bytes>) -> PyResult<Vec<u8>> {
        let wanted = self.wanted()?;
        py.detach(|| pack(&Findings::merge(wanted, unpack_all(&findings)?))).or_raise()
    }

    fn atlas(slf: &Bound<Self>, whole: &[u8]) -> PyResult<Atlas> {
        let (py, steps) = (slf.py(), &slf.get().steps);
        let atlas = py.detach(|| steps.atlas(unpack(whole)?)).or_raise()?;
        Ok(Atlas { atlas, tiling: slf.clone().unbind() })
    }
}

impl Tiling {
    fn open(&self, tile: &Bound<PyAny>) -> PyResult<Call> {
        Call::open(tile, self.for_tiles.bind(tile.py()), &request::Label)
    }

    fn wanted(&self) -> PyResult<Wanted> {
        self.wanted.ok_or_else(|| PyValueError::new_err("labels have no gaps"))
    }
}

/// The numbered islands. It stays in the process that made the call.
#[pyclass(frozen, module = "archipel._native")]
pub struct Atlas {
    atlas: tiles::Atlas,
    tiling: Py<Tiling>,
}

#[pymethods]
impl Atlas {
    fn count(&self) -> u32 {
        self.atlas.count()
    }

    /// `None` for a tile without land.
    fn numbers(&self, origin: Origin) -> PyResult<Option<Vec<u8>>> {
        let numbers = self.atlas.numbers(Cell::new(origin.0, origin.1));
        (!numbers.is_empty()).then(|| pack(&numbers)).transpose().or_raise()
    }

    /// Each sender, its receivers and its dispatch.
    #[expect(clippy::type_complexity)]
    fn routes(&self, py: Python, alone: &[u8]) -> PyResult<Vec<(Origin, Vec<Origin>, Vec<u8>)>> {
        let (wanted, origin) = (self.tiling.get().wanted()?, |cell: Cell| (cell.row, cell.col));
        let plain = |route: tiles::Route| {
            Ok((
                origin(route.from),
                route.to.into_iter().map(origin).collect(),
                pack(&route.dispatch)?,
            ))
        };
        let routes =
            || self.atlas.routes(wanted, &unpack(alone)?)?.into_iter().map(plain).collect();
        py.detach::<archipel::Result<_>, _>(routes).or_raise()
    }

    fn bridge<'py>(&self, py: Python<'py>, findings: &[u8]) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = py.detach(|| self.atlas.bridge(&unpack(findings)?)).or_raise()?;
        let (numbering, unit) = (self.atlas.numbering(), self.tiling.get().steps.metric().unit());
        line::result(py, found.map(|bridge| Line::of_bridge(bridge, numbering, unit)), None)
    }

    fn table<'py>(&self, py: Python<'py>, findings: &[u8]) -> PyResult<Bound<'py, PyAny>> {
        let tiling = self.tiling.get();
        let table = py.detach(|| match tiling.wanted {
            Some(Wanted::Within(_)) => self.atlas.links(unpack(findings)?),
            _ => self.atlas.island_table(&unpack(findings)?),
        });
        let table = tiling.frame.with_coordinates(table.or_raise()?);
        outputs::table(py, table.into(), tiling.steps.metric().unit())
    }
}

fn pack(value: &impl Serialize) -> archipel::Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|error| Error::Source(error.into()))
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> archipel::Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Source(error.into()))
}

fn unpack_all<T: DeserializeOwned>(all: &[Bytes]) -> archipel::Result<Vec<T>> {
    all.iter().map(|bytes| unpack(bytes)).collect()
}
