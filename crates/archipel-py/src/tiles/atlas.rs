//! The numbered islands, which stay in the process that made the call.

use archipel::{
    Error, Opt,
    tiles::{self, Questions},
};
use archipel_io::{Unit, request::Line};
use pyo3::prelude::*;

use super::{Bytes, Origin, Tiling, cell, origin, pack, unpack, unpack_all};
use crate::{errors::OrRaise, line, outputs, shapes::Shapes};

type Any<'py> = Bound<'py, PyAny>;
/// A first row, and the one after the last.
type RowRange = (u32, u32);
/// Some tiles, with something for each.
type ForTiles = Vec<(Origin, Vec<u8>)>;

#[pyclass(frozen, module = "archipel._native")]
pub struct Atlas {
    pub(crate) atlas: tiles::Atlas,
    pub(crate) tiling: Py<Tiling>,
}

impl Atlas {
    /// From the region of the whole map.
    pub(super) fn new(tiling: &Bound<Tiling>, whole: &[u8]) -> PyResult<Self> {
        let Tiling { steps, frame, .. } = tiling.get();
        let atlas = tiling.py().detach(|| {
            let mut atlas = steps.atlas(unpack(whole)?)?;
            if frame.settings().objects {
                atlas = atlas.into_objects()?;
            }
            match frame.settings().min_area {
                Some(area) if area.unit == Unit::Cells => atlas.with_min_area(area.value, true),
                Some(area) => atlas.with_min_area(area.under(steps.metric(), Opt::MinArea)?, false),
                None => Ok(atlas),
            }
        });
        Ok(Self { atlas: atlas.or_raise()?, tiling: tiling.clone().unbind() })
    }

    fn with(&self, py: Python, atlas: tiles::Atlas) -> Self {
        Self { atlas, tiling: self.tiling.clone_ref(py) }
    }
}

#[pymethods]
impl Atlas {
    fn count(&self) -> u32 {
        self.atlas.count()
    }

    fn in_steps(&self) -> bool {
        matches!(self.tiling.get().steps.metric(), archipel::Metric::Steps)
    }

    /// `None` for a tile without land.
    fn numbers(&self, origin: Origin) -> PyResult<Option<Vec<u8>>> {
        let numbers = self.atlas.numbers(cell(origin));
        numbers.iter().any(|&island| island > 0).then(|| pack(numbers)).transpose().or_raise()
    }

    /// If the islands are objects, what a raster holds for each.
    fn raster_values(&self) -> PyResult<Option<Vec<u32>>> {
        self.atlas.numbering().raster_values().or_raise()
    }

    /// What `numbers` gives for each of these tiles, as a raster holds them.
    fn labels(&self, origins: Vec<Origin>) -> PyResult<Vec<Option<Vec<u8>>>> {
        let values = self.raster_values()?;
        let label = |&island: &u32| match &values {
            Some(values) if island > 0 => values[island as usize - 1],
            _ => island,
        };
        let of_tile = |origin| {
            let labels: Vec<u32> = self.atlas.numbers(cell(origin)).iter().map(label).collect();
            labels.iter().any(|&label| label > 0).then(|| pack(&labels)).transpose().or_raise()
        };
        origins.into_iter().map(of_tile).collect()
    }

    /// The islands to search tile by tile, and for each search of whole classes its senders' numbers.
    fn split_by_class(&self, py: Python) -> PyResult<(Self, Vec<ForTiles>)> {
        let (rest, searches) = py.detach(|| self.atlas.split_by_class()).or_raise()?;
        Ok((
            self.with(py, rest),
            searches
                .iter()
                .map(|senders| for_tiles(senders))
                .collect::<Result<_, _>>()
                .or_raise()?,
        ))
    }

    /// Each sender, its receivers and its dispatch.
    #[expect(clippy::type_complexity)]
    fn routes(
        &self,
        py: Python,
        wanted: &[u8],
        alone: &[u8],
    ) -> PyResult<Vec<(Origin, Vec<Origin>, Vec<u8>)>> {
        let plain = |tiles::Route { from, to, dispatch }| {
            Ok((origin(from), to.into_iter().map(origin).collect(), pack(&dispatch)?))
        };
        let routes = || {
            self.atlas.routes(unpack(wanted)?, &unpack(alone)?)?.into_iter().map(plain).collect()
        };
        py.detach::<archipel::Result<_>, _>(routes).or_raise()
    }

    /// The findings of the spanning links, given the two functions that `tiles::Atlas::spanning` needs.
    fn spanning(&self, py: Python, nearest: &Any, look_up: &Any) -> PyResult<Vec<u8>> {
        let raised = |error: PyErr| Error::Source(error.into());
        let nearest = |clusters: &tiles::Atlas| {
            let found = nearest.call1((self.with(py, clusters.clone()),));
            unpack(&found.and_then(|found| Ok(found.extract::<Bytes>()?)).map_err(raised)?)
        };
        let look_up = |questions: &Questions| {
            let answers = look_up.call1((for_tiles(questions)?,));
            unpack_all(
                &answers.and_then(|answers| answers.extract::<Vec<Bytes>>()).map_err(raised)?,
            )
        };
        self.atlas.spanning(nearest, look_up).and_then(|findings| pack(&findings)).or_raise()
    }

    /// Each row of tiles, with the tiles whose land may be nearest to it.
    fn land_in_reach(&self, py: Python) -> PyResult<Vec<(RowRange, Vec<Origin>)>> {
        let rows = py.detach(|| self.atlas.land_in_reach()).or_raise()?.into_iter();
        Ok(rows
            .map(|(rows, tiles)| ((rows.start, rows.end), tiles.into_iter().map(origin).collect()))
            .collect())
    }

    fn bridge<'py>(&self, py: Python<'py>, findings: &[u8]) -> PyResult<Option<Any<'py>>> {
        let found = py.detach(|| self.atlas.bridge(&unpack(findings)?)).or_raise()?;
        let (numbering, unit) = (self.atlas.numbering(), self.tiling.get().steps.metric().unit());
        line::result(py, found.map(|bridge| Line::of_bridge(bridge, numbering, unit)), None)
    }

    /// The table of links, or else that of islands.
    fn table<'py>(&self, py: Python<'py>, findings: &[u8], of_links: bool) -> PyResult<Any<'py>> {
        let tiling = self.tiling.get();
        let table = py.detach(|| match of_links {
            true => self.atlas.links(unpack(findings)?),
            false => self.atlas.island_table(&unpack(findings)?),
        });
        let mut listing = tiling.frame.with_coordinates(table.or_raise()?).into();
        let shapes = Shapes::of_links(&mut listing, tiling.grid, tiling.frame.georeference());
        outputs::table(py, listing, tiling.steps.metric().unit(), shapes)
    }
}

fn for_tiles(each: &[(archipel::Cell, impl serde::Serialize)]) -> archipel::Result<ForTiles> {
    each.iter().map(|(tile, value)| Ok((origin(*tile), pack(value)?))).collect()
}
