//! An answer that is a line on the map: a bridge, a diameter or a walk.

use archipel_io::request::{Line, LineKind};
use archipel_io::{Indices, Map};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::{
    IntoPyObjectExt, intern,
    prelude::*,
    sync::PyOnceLock,
    types::{IntoPyDict, PyTuple},
};

use crate::outputs;

/// The line as one of the classes of `_results.py`. With its `map`, a notebook can draw it.
pub fn result<'py>(
    py: Python<'py>,
    line: Option<Line>,
    map: Option<Map>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    static CLASSES: [PyOnceLock<Py<PyAny>>; 3] = [const { PyOnceLock::new() }; 3];
    let Some(line) = line else { return Ok(None) };
    let (index, class, islands) = match line.kind {
        LineKind::Bridge([a, b]) => {
            (0, "Bridge", Some((intern!(py, "islands"), (a, b).into_bound_py_any(py)?)))
        }
        LineKind::Diameter(island) => {
            (1, "Diameter", Some((intern!(py, "island"), island.into_bound_py_any(py)?)))
        }
        LineKind::Path => (2, "Walk", None),
    };
    let length = match &*line.unit {
        "steps" => (line.length as u64).into_bound_py_any(py)?,
        _ => line.length.into_bound_py_any(py)?,
    };
    let volume = map.as_ref().and_then(Map::volume);
    let [from, to] = line.ends.map(|end| PyTuple::new(py, Indices::new(end, volume).as_slice()));
    let ends = (from?, to?);
    let (unit, cells) = (line.unit.clone(), outputs::cells(py, &line.cells, volume)?);
    let points = (!line.points.is_empty())
        .then(|| {
            PyArray1::from_slice(py, line.points.as_flattened()).reshape([line.points.len(), 2])
        })
        .transpose()?;
    let picture = map.map(|map| Picture { map: map.with_work(map.work().unwatched()), line });
    let keywords = islands.map(|entry| [entry].into_py_dict(py)).transpose()?;
    let class = CLASSES[index].import(py, "archipel._results", class)?;
    class.call((length, unit, ends, cells, points, picture), keywords.as_ref()).map(Some)
}

/// What it takes to draw a line on its map, should a notebook ask.
#[pyclass(frozen, module = "archipel._native")]
pub struct Picture {
    map: Map,
    line: Line,
}

#[pymethods]
impl Picture {
    fn png(&self, py: Python, caption: String) -> Vec<u8> {
        let route = self.line.drawn();
        py.detach(|| {
            self.map.scene().with_lines(self.line.through(&route)).with_caption(caption).to_png()
        })
    }
}
