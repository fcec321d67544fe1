//! An answer that is a line on the map: a bridge, a diameter or a walk.

use archipel::{Cell, Islands, Metric};
use archipel_io::draw::{Posture, Scene};
use archipel_io::write::Lines;
use numpy::PyArray2;
use pyo3::{IntoPyObjectExt, prelude::*};

use crate::{call::Call, outputs};

/// The fields that the classes of `_results.py` share: length, unit, ends, cells and picture.
pub type Line<'py> = (
    Bound<'py, PyAny>,
    String,
    ((u32, u32), (u32, u32)),
    Bound<'py, PyArray2<i64>>,
    Option<Picture>,
);

/// `cells` may hold the `ends` or lie between them.
pub fn line<'py>(
    py: Python<'py>,
    call: Call,
    length: f64,
    ends: [Cell; 2],
    cells: Vec<Cell>,
) -> PyResult<Line<'py>> {
    let mut line = undrawn_line(py, call.map.metric(), length, ends, &cells)?;
    let posture = call.map.posture();
    line.4 = Some(Picture { islands: call.map.into_islands(), posture, ends, cells });
    Ok(line)
}

/// A line whose map is not at hand.
pub fn undrawn_line<'py>(
    py: Python<'py>,
    metric: &Metric,
    length: f64,
    ends: [Cell; 2],
    cells: &[Cell],
) -> PyResult<Line<'py>> {
    let length = match metric {
        Metric::Steps => (length as u64).into_bound_py_any(py)?,
        Metric::Euclidean(_) => length.into_bound_py_any(py)?,
    };
    let ends = ends.map(|end| (end.row, end.col)).into();
    Ok((length, metric.unit().to_owned(), ends, outputs::cells(py, cells)?, None))
}

/// What it takes to draw a line on its map, should a notebook ask.
#[pyclass(frozen, module = "archipel._native")]
pub struct Picture {
    islands: Islands,
    posture: Posture,
    ends: [Cell; 2],
    cells: Vec<Cell>,
}

#[pymethods]
impl Picture {
    fn png(&self, py: Python, caption: String) -> Vec<u8> {
        let mut route = [&self.ends[..1], &self.cells, &self.ends[1..]].concat();
        route.dedup();
        py.detach(|| {
            Scene::new(&self.islands)
                .with_posture(self.posture)
                .with_lines(Lines::Route(&route))
                .with_caption(caption)
                .to_png()
        })
    }
}
