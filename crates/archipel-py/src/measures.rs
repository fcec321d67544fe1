//! A function for each of those in `_measures.py`, which has their documentation.

use archipel::{Cell, Distance, DistanceMap, Links, Metric};
use archipel_io::Job;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    call::Call,
    errors::OrRaise,
    line::{Line, line},
    options::Given,
    outputs,
};

type Any<'py> = Bound<'py, PyAny>;
type Dict<'py> = Bound<'py, PyDict>;
type Labels<'py> = Bound<'py, PyArray2<u32>>;

#[pyfunction]
pub fn label<'py>(py: Python<'py>, source: &Any, options: &Dict) -> PyResult<(Labels<'py>, u32)> {
    let call = Call::open(source, options, Job::Label)?;
    let mut labels = outputs::raster(py, &call)?;
    let cells = labels.as_slice_mut()?;
    call.run(py, |map| map.islands().paint(0, cells))?;
    Ok((Bound::clone(&labels), call.map.islands().count()))
}

#[pyfunction]
pub fn bridge<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
) -> PyResult<Option<(Line<'py>, (u32, u32))>> {
    let call = Call::open(source, options, Job::Measure)?;
    let found =
        call.run(py, |map| archipel::bridge(map.islands(), map.metric(), map.gap_rule()))?;
    let Some(found) = found else { return Ok(None) };
    Ok(Some((line(py, call, found.length, found.ends, found.cells)?, found.islands.into())))
}

#[pyfunction]
pub fn diameter<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
) -> PyResult<Option<(Line<'py>, u32)>> {
    let call = Call::open(source, options, Job::Measure)?;
    let found = call.run(py, |map| archipel::diameter(map.islands(), map.metric()))?;
    let Some(found) = found else { return Ok(None) };
    Ok(Some((line(py, call, found.length, found.ends, found.cells)?, found.island)))
}

#[pyfunction]
pub fn islands<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
    diameter: bool,
) -> PyResult<Dict<'py>> {
    let table = Call::open(source, options, Job::Measure)?.run(py, |map| {
        let mut table = archipel::island_table(map.islands(), map.metric(), map.gap_rule())?;
        if diameter {
            archipel::add_diameters(&mut table, map.islands(), map.metric())?;
        }
        Ok(map.with_coordinates(table))
    })?;
    outputs::table(py, table)
}

/// With `within` left `None`, the spanning links.
#[pyfunction]
pub fn links<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
    within: &Any,
) -> PyResult<Dict<'py>> {
    let within = Given { name: "within", value: within }.optional("a distance")?;
    let which = within.map_or(Links::Spanning, Links::Within).checked().or_raise(py)?;
    let table = Call::open(source, options, Job::Measure)?.run(py, |map| {
        let table = archipel::links(map.islands(), map.metric(), map.gap_rule(), which)?;
        Ok(map.with_coordinates(table))
    })?;
    outputs::table(py, table)
}

#[pyfunction]
pub fn distance<'py>(py: Python<'py>, source: &Any, options: &Dict) -> PyResult<Any<'py>> {
    distances(py, &Call::open(source, options, Job::Distance)?, None)
}

#[pyfunction]
pub fn nearest<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
) -> PyResult<(Any<'py>, Labels<'py>)> {
    let call = Call::open(source, options, Job::Measure)?;
    let mut islands = outputs::raster(py, &call)?;
    Ok((distances(py, &call, Some(islands.as_slice_mut()?))?, Bound::clone(&islands)))
}

fn distances<'py>(py: Python<'py>, call: &Call, nearest: Option<&mut [u32]>) -> PyResult<Any<'py>> {
    fn of<'py, T: Distance + Element>(
        py: Python<'py>,
        call: &Call,
        nearest: Option<&mut [u32]>,
    ) -> PyResult<Any<'py>> {
        let mut distances = outputs::raster::<T>(py, call)?;
        let cells = distances.as_slice_mut()?;
        let prepare = if nearest.is_some() { DistanceMap::with_nearest } else { DistanceMap::new };
        call.run(py, move |_| {
            prepare(call.map.islands(), call.map.metric())?.fill(0, cells, nearest)
        })?;
        Ok(distances.as_any().clone())
    }
    match call.map.metric() {
        Metric::Steps => of::<u32>(py, call, nearest),
        Metric::Euclidean(_) => of::<f32>(py, call, nearest),
    }
}

#[pyfunction]
pub fn path<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
    start: Option<[i64; 2]>,
    goal: Option<[i64; 2]>,
    cross: &Any,
) -> PyResult<Option<Line<'py>>> {
    let (call, cross) = open_for_paths(source, options, cross)?;
    let [first, last] = call.map.islands().grid().corners();
    let (start, goal) = (start.map_or(Ok(first), cell)?, goal.map_or(Ok(last), cell)?);
    let found =
        call.run(py, |map| archipel::path(map.islands(), map.metric(), start, goal, cross))?;
    found.map(|found| line(py, call, found.length, [start, goal], found.cells)).transpose()
}

/// Each row of `queries` is a start and a goal.
#[pyfunction]
pub fn path_lengths<'py>(
    py: Python<'py>,
    source: &Any,
    options: &Dict,
    queries: PyReadonlyArray2<i64>,
    cross: &Any,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let queries = (queries.as_array().rows().into_iter())
        .map(|query| Ok((cell([query[0], query[1]])?, cell([query[2], query[3]])?)))
        .collect::<PyResult<Vec<_>>>()?;
    let (call, cross) = open_for_paths(source, options, cross)?;
    let lengths =
        call.run(py, |map| archipel::path_lengths(map.islands(), map.metric(), &queries, cross))?;
    Ok(PyArray1::from_vec(py, lengths))
}

fn open_for_paths(source: &Any, options: &Dict, cross: &Any) -> PyResult<(Call, u64)> {
    let cross =
        Given { name: "cross", value: cross }.optional("a whole number from 0")?.unwrap_or(0);
    Ok((Call::open(source, options, Job::Path { crosses: cross > 0, scenario: false })?, cross))
}

fn cell([row, col]: [i64; 2]) -> PyResult<Cell> {
    match (row.try_into(), col.try_into()) {
        (Ok(row), Ok(col)) => Ok(Cell::new(row, col)),
        _ => Err(PyValueError::new_err(format!(
            "the cell ({row}, {col}) is off the map: rows and columns count from 0 at the top left"
        ))),
    }
}
