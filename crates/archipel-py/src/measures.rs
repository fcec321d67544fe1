//! A function for each of those in `_measures.py`, which has their documentation.

use archipel::{Cell, DistanceRows, DistanceType};
use archipel_io::request::{self, End, Line, Listing, Request};
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArray2};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{call::Call, errors, line, options::Given, outputs, shapes::Shapes};

type Any<'py> = Bound<'py, PyAny>;
type Dict<'py> = Bound<'py, PyDict>;
type Labels<'py> = Bound<'py, PyArrayDyn<u32>>;

#[pyfunction]
pub fn label<'py>(py: Python<'py>, source: &Any, options: &Dict) -> PyResult<(Labels<'py>, u32)> {
    let call = Call::open(source, options, &request::Label)?;
    let mut labels = outputs::raster(py, &call)?;
    let cells = labels.as_slice_mut()?;
    call.run(py, |map| request::Label.run(map)?.paint(0, cells))?;
    Ok((Bound::clone(&labels), call.map.islands().count()))
}

#[pyfunction]
pub fn bridge<'py>(source: &Any<'py>, options: &Dict) -> PyResult<Option<Any<'py>>> {
    one_line(source, options, &request::Bridge)
}

#[pyfunction]
pub fn diameter<'py>(source: &Any<'py>, options: &Dict) -> PyResult<Option<Any<'py>>> {
    one_line(source, options, &request::Diameter)
}

fn one_line<'py>(
    source: &Any<'py>,
    options: &Dict,
    request: &(impl for<'a> Request<Answer<'a> = Option<Line>> + Sync),
) -> PyResult<Option<Any<'py>>> {
    let (py, call) = (source.py(), Call::open(source, options, request)?);
    line::result(py, call.answer(py, request)?, Some(call.map))
}

#[pyfunction]
pub fn islands<'py>(
    source: &Any<'py>,
    options: &Dict,
    diameter: bool,
    outlines: bool,
    depth: bool,
    core: &Any,
) -> PyResult<Any<'py>> {
    let core = Given { name: "core", value: core }.quantity()?;
    listing(source, options, &request::Islands { diameter, outlines, depth, core })
}

#[pyfunction]
pub fn links<'py>(source: &Any<'py>, options: &Dict, within: &Any) -> PyResult<Any<'py>> {
    listing(source, options, &which_links(within)?)
}

/// With `within` left `None`, the spanning links.
pub fn which_links(within: &Any) -> PyResult<request::Links> {
    let within = Given { name: "within", value: within }.quantity()?;
    Ok(within.map_or(request::Links::Spanning, request::Links::Within))
}

pub fn listing<'py>(
    source: &Any<'py>,
    options: &Dict,
    request: &(impl for<'a> Request<Answer<'a> = Listing> + Sync),
) -> PyResult<Any<'py>> {
    let (py, call) = (source.py(), Call::open(source, options, request)?);
    let mut listing = call.answer(py, request)?;
    let outlines = listing.outlines.take();
    let shapes = Shapes::of(&mut listing, &call.map);
    let table = outputs::table(py, listing, call.map.metric().unit(), shapes)?;
    if let Some(outlines) = outlines {
        let transform = call.map.georeference().map(archipel_io::Georeference::transform);
        let wkb = call.run(py, |_| archipel_io::geometry::outlines_as_wkb(&outlines, transform))?;
        let objects =
            wkb.into_iter().map(|wkb| pyo3::types::PyBytes::new(py, &wkb).into_any().unbind());
        table.set_item(archipel::Table::OUTLINE, numpy::PyArray1::from_iter(py, objects))?;
    }
    Ok(table)
}

/// The distances and, if they are asked for, the `nearest` islands.
#[pyfunction]
pub fn distance<'py>(
    source: &Any<'py>,
    options: &Dict,
    nearest: bool,
    within: &Any,
    inside: bool,
) -> PyResult<(Any<'py>, Option<Labels<'py>>)> {
    let within = Given { name: "within", value: within }.quantity()?;
    let (py, request) = (source.py(), request::Distance { nearest, within, inside });
    let call = Call::open(source, options, &request)?;
    let rows = call.answer(py, &request)?;
    let mut islands = nearest.then(|| outputs::raster(py, &call)).transpose()?;
    let numbers = islands.as_mut().map(|islands| islands.as_slice_mut()).transpose()?;
    Ok((distances(py, &call, &*rows, numbers)?, islands.map(|islands| Bound::clone(&islands))))
}

/// All of `rows`, as an array of their type.
pub fn distances<'py>(
    py: Python<'py>,
    call: &Call,
    rows: &dyn DistanceRows,
    nearest: Option<&mut [u32]>,
) -> PyResult<Any<'py>> {
    fn of<'py, T: Element + bytemuck::Pod>(
        py: Python<'py>,
        call: &Call,
        rows: &dyn DistanceRows,
        nearest: Option<&mut [u32]>,
    ) -> PyResult<Any<'py>> {
        let mut distances = outputs::raster::<T>(py, call)?;
        let bits = bytemuck::cast_slice_mut(distances.as_slice_mut()?);
        call.run(py, |_| rows.fill(0, bits, nearest))?;
        Ok(distances.as_any().clone())
    }
    match rows.distance_type() {
        DistanceType::U32 => of::<u32>(py, call, rows, nearest),
        DistanceType::I32 => of::<i32>(py, call, rows, nearest),
        DistanceType::F32 => of::<f32>(py, call, rows, nearest),
    }
}

#[pyfunction]
pub fn path<'py>(
    source: &Any<'py>,
    options: &Dict,
    start: Option<Vec<i64>>,
    goal: Option<Vec<i64>>,
    cross: &Any,
) -> PyResult<Option<Any<'py>>> {
    let request = request::Path {
        from: start.as_deref().map(end).transpose()?,
        to: goal.as_deref().map(end).transpose()?,
        cross: crossings(cross)?,
        counts_cells: false,
    };
    let (py, call) = (source.py(), Call::open(source, options, &request)?);
    let walk = call.answer(py, &request)?;
    if let Some(why) = walk.is_none().then(|| request.end_off_land(&call.map)).flatten() {
        errors::warn(py, &format!("there is no walk: {why}").into())?;
    }
    line::result(py, walk, Some(call.map))
}

/// Each row of `queries` is a start and a goal.
#[pyfunction]
pub fn path_lengths<'py>(
    source: &Any<'py>,
    options: &Dict,
    queries: PyReadonlyArray2<i64>,
    cross: &Any,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let queries = (queries.as_array().rows().into_iter())
        .map(|query| Ok((cell([query[0], query[1]])?, cell([query[2], query[3]])?)))
        .collect::<PyResult<Vec<_>>>()?;
    let request =
        request::PathLengths { queries: &queries, cross: crossings(cross)?, ..Default::default() };
    let (py, call) = (source.py(), Call::open(source, options, &request)?);
    Ok(PyArray1::from_vec(py, call.answer(py, &request)?))
}

fn crossings(cross: &Any) -> PyResult<u64> {
    Ok(Given { name: "cross", value: cross }.optional("a whole number from 0")?.unwrap_or(0))
}

/// A row and a column, or a plane, a row and a column.
pub fn end(indices: &[i64]) -> PyResult<End> {
    if let [row, col] = *indices {
        return cell([row, col]).map(End::Cell);
    }
    let whole: Option<Vec<u32>> = indices.iter().map(|&index| index.try_into().ok()).collect();
    whole.and_then(|whole| whole.try_into().ok()).map(End::Voxel).ok_or_else(|| {
        PyValueError::new_err(format!(
            "the cell {indices:?} is off the volume: indices count from 0"
        ))
    })
}

pub fn cell([row, col]: [i64; 2]) -> PyResult<Cell> {
    match (row.try_into(), col.try_into()) {
        (Ok(row), Ok(col)) => Ok(Cell::new(row, col)),
        _ => Err(PyValueError::new_err(format!(
            "the cell ({row}, {col}) is off the map: rows and columns count from 0 at the top left"
        ))),
    }
}
