//! The geometry of a table's rows, made only if it is asked for.

use archipel::{Cell, Grid, Islands, Outlines, Table};
use archipel_io::geometry::{Lines, line_ends, lines_as_wkb, outlines_as_wkb};
use archipel_io::{Georeference, Map, request::Listing};
use numpy::PyArray1;
use pyo3::{prelude::*, types::PyBytes};

use crate::errors::OrRaise;

#[pyclass(frozen, module = "archipel._native")]
pub struct Shapes {
    rows: Rows,
    grid: Grid,
    place: Option<Georeference>,
}

enum Rows {
    Islands(Islands),
    Gaps(Vec<Option<[Cell; 2]>>),
    Routes(Vec<Vec<Cell>>),
}

impl Shapes {
    /// Outlines for a table of islands, and lines for one of links. A volume has neither.
    pub fn of(listing: &mut Listing, map: &Map) -> Option<Self> {
        let (grid, place) = (map.islands().grid(), map.georeference());
        match listing.table.column(Table::ISLAND) {
            _ if map.volume().is_some() => None,
            Some(_) => {
                let rows = Rows::Islands(map.islands().with_work(map.work().unwatched()));
                Some(Self { rows, grid, place: place.cloned() })
            }
            None => Self::of_links(listing, grid, place),
        }
    }

    /// The lines, if it is a table of links.
    pub fn of_links(
        listing: &mut Listing,
        grid: Grid,
        place: Option<&Georeference>,
    ) -> Option<Self> {
        listing.table.column(Table::PAIR[0])?;
        let rows = listing
            .routes
            .take()
            .map_or_else(|| Rows::Gaps(line_ends(&listing.table)), Rows::Routes);
        Some(Self { rows, grid, place: place.cloned() })
    }
}

#[pymethods]
impl Shapes {
    /// Each row's shape, as `bytes` of well-known binary in the map's own coordinates.
    pub fn wkb<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<Py<PyAny>>>> {
        let transform = self.place.as_ref().map(Georeference::transform);
        let all = py.detach(|| match &self.rows {
            Rows::Islands(islands) => outlines_as_wkb(&Outlines::new(islands)?, transform),
            Rows::Gaps(ends) => lines_as_wkb(Lines::Pairs(ends), self.grid, transform),
            Rows::Routes(routes) => lines_as_wkb(Lines::Routes(routes), self.grid, transform),
        });
        let objects =
            all.or_raise()?.into_iter().map(|wkb| PyBytes::new(py, &wkb).into_any().unbind());
        Ok(PyArray1::from_iter(py, objects))
    }

    /// The map's CRS, as a code or as WKT.
    fn crs(&self) -> Option<String> {
        self.place.as_ref()?.crs_text()
    }
}
