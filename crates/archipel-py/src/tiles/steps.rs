//! The steps that run on the workers.

use archipel::{
    Grid, Links, Work,
    tiles::{self, Findings, Runs, Wanted},
};
use archipel_io::{Frame, Georeference, Request, request};
use numpy::PyArrayDyn;
use pyo3::{prelude::*, types::PyDict};

use super::{Atlas, Bytes, Origin, cell, numbers, pack, unpack, unpack_all};
use crate::{
    call::{Call, Place},
    errors::{self, OrRaise},
    measures::which_links,
    options::Options,
    outputs,
};

type Any<'py> = Bound<'py, PyAny>;
type Labels<'py> = Bound<'py, PyArrayDyn<u32>>;

/// One measure of one map in tiles. Each process builds its own.
#[pyclass(frozen, module = "archipel._native")]
pub struct Tiling {
    pub(super) steps: tiles::Tiling,
    pub(super) frame: Frame,
    pub(super) grid: Grid,
    pub(super) work: Work,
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
        measure: &str,
    ) -> PyResult<Self> {
        let job = match measure {
            "label" => request::Label.job(),
            "bridge" => request::Bridge.job(),
            "islands" => request::Islands::default().job(),
            "distance" => request::Distance::default().job(),
            _ => request::Links::Spanning.job(),
        };
        let Options { settings, work } = Options::parse(options, job.or_raise()?)?;
        let georeference =
            place.0.map(|transform| Georeference::new(transform, place.1.as_deref()));
        let frame =
            Frame::new(georeference.into(), &settings, Some(shape.0), shape.1).or_raise()?;
        let grid =
            Grid::new(shape.0, shape.1, settings.connectivity, frame.rules().wrap).or_raise()?;
        let metric = frame.metric(grid, &work).or_raise()?;
        let steps = tiles::Tiling::new(grid, metric, frame.gap_rule(), work.clone());
        let for_tiles = PyDict::new(options.py());
        for name in ["connectivity", "land", "threads"] {
            for_tiles.set_item(name, options.get_item(name)?)?;
        }
        Ok(Self { steps, frame, grid, work, for_tiles: for_tiles.unbind() })
    }

    /// Whether the islands depend on more than their neighbours in the grid, or their areas on
    /// another metric than the measure's, so that the runs have to be gathered.
    fn needs_gathering(&self) -> PyResult<bool> {
        let (settings, Grid { rows, cols, .. }) = (self.frame.settings(), self.grid);
        let earth = self.frame.partly_on_earth(rows.into(), cols.into(), &self.work).or_raise()?;
        let has_own_unit = settings.min_area.is_some_and(|area| {
            area.convert(self.steps.metric().unit()).is_none()
                && area.unit != archipel_io::Unit::Cells
        });
        Ok(earth.is_some() || settings.clearance.is_some() || has_own_unit)
    }

    fn warn(&self, py: Python) -> PyResult<()> {
        errors::warn_of_notes(py, self.frame.notes())
    }

    /// Which gaps are wanted: the `"bridge"`, each island's `"nearest"`, or those `"within"` a distance.
    fn wanted(&self, which: &str, within: &Any) -> PyResult<Vec<u8>> {
        pack(&match (which, which_links(within)?.under(self.steps.metric()).or_raise()?) {
            (_, Links::Within(distance)) => Wanted::Within(distance),
            ("bridge", _) => Wanted::Bridge,
            _ => Wanted::Nearest,
        })
        .or_raise()
    }

    /// A tile's region and, if it is to be measured, its runs.
    fn survey(&self, tile: &Any, origin: Origin, measure: bool) -> PyResult<(Vec<u8>, Vec<u8>)> {
        self.open(tile)?.run(tile.py(), |map| {
            let runs = measure.then(|| pack(&self.steps.runs(map.islands(), cell(origin))?));
            let region = self.steps.survey(map.islands(), cell(origin), measure)?;
            Ok((pack(&region)?, runs.transpose()?.unwrap_or_default()))
        })
    }

    fn merge(&self, py: Python, rows: Vec<Vec<Bytes>>) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let rows = rows.iter().map(|row| unpack_all(row)).collect::<Result<_, _>>()?;
            pack(&self.steps.merge(rows)?)
        })
        .or_raise()
    }

    fn paint<'py>(&self, tile: &Any<'py>, labels: &[u8]) -> PyResult<Labels<'py>> {
        let (py, call) = (tile.py(), self.open(tile)?);
        let mut raster = outputs::raster(py, &call)?;
        let (cells, islands) = (raster.as_slice_mut()?, call.map.islands().clone());
        drop(call);
        py.detach(|| tiles::paint(islands, &numbers(labels)?, cells)).or_raise()?;
        Ok(Bound::clone(&raster))
    }

    /// The runs that `dispatch` asks for or, without one, all that have numbers.
    fn outbox(
        &self,
        py: Python,
        runs: &[u8],
        islands: &[u8],
        dispatch: Option<&[u8]>,
    ) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let (runs, islands): (Runs, _) = (unpack(runs)?, numbers(islands)?);
            pack(&match dispatch {
                Some(dispatch) => self.steps.outbox(&runs, &islands, &unpack(dispatch)?)?,
                None => runs.outbox(&islands)?,
            })
        })
        .or_raise()
    }

    /// The gaps among the `inbox`, and the runs and numbers of a `tile` if there is one.
    fn search(
        &self,
        py: Python,
        wanted: &[u8],
        tile: Option<(Bytes, Bytes)>,
        inbox: Vec<Bytes>,
    ) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let (wanted, inbox) = (unpack(wanted)?, unpack_all(&inbox)?);
            pack(&match tile {
                Some((runs, islands)) => {
                    self.steps.search(wanted, &unpack(&runs)?, &numbers(&islands)?, &inbox)?
                }
                None => self.steps.search_among(wanted, &inbox)?,
            })
        })
        .or_raise()
    }

    fn best(&self, py: Python, wanted: &[u8], findings: Vec<Bytes>) -> PyResult<Vec<u8>> {
        py.detach(|| pack(&Findings::merge(unpack(wanted)?, unpack_all(&findings)?))).or_raise()
    }

    fn islands_at(
        &self,
        py: Python,
        runs: &[u8],
        islands: &[u8],
        cells: &[u8],
    ) -> PyResult<Vec<u8>> {
        py.detach(|| {
            pack(&unpack::<Runs>(runs)?.islands_at(&numbers(islands)?, &unpack::<Vec<_>>(cells)?))
        })
        .or_raise()
    }

    /// The distances of some whole rows and, if asked, their `nearest` islands, from the runs and
    /// numbers of the tiles in reach.
    fn distances<'py>(
        &self,
        py: Python<'py>,
        rows: (u32, u32),
        tiles: Vec<(Bytes, Bytes)>,
        nearest: bool,
    ) -> PyResult<(Any<'py>, Option<Labels<'py>>)> {
        let (land, top) = py
            .detach(|| {
                let tile =
                    |(runs, islands): &(Bytes, Bytes)| Ok((unpack(runs)?, numbers(islands)?));
                let tiles = tiles.iter().map(tile).collect::<archipel::Result<Vec<_>>>()?;
                self.steps.land_around(rows.0..rows.1, &tiles)
            })
            .or_raise()?;
        let source = py
            .detach(|| archipel::straight_distances(&land, self.steps.metric(), nearest))
            .or_raise()?;
        let shape = [(rows.1 - rows.0) as usize, self.grid.cols as usize];
        let (mut bits, mut islands) = (
            outputs::empty::<u32>(py, &shape)?,
            nearest.then(|| outputs::empty(py, &shape)).transpose()?,
        );
        let (cells, numbers) = (
            bits.as_slice_mut()?,
            islands.as_mut().map(|islands| islands.as_slice_mut()).transpose()?,
        );
        py.detach(|| source.fill(rows.0 - top, cells, numbers)).or_raise()?;
        Ok((bits.as_any().clone(), islands.map(|islands| Bound::clone(&islands))))
    }

    fn atlas(slf: &Bound<Self>, whole: &[u8]) -> PyResult<Atlas> {
        Atlas::new(slf, whole)
    }
}

impl Tiling {
    fn open(&self, tile: &Any) -> PyResult<Call> {
        Call::read_quietly(tile, self.for_tiles.bind(tile.py()), request::Label.job().or_raise()?)
    }
}
