//! Costs, sources and corridors.

use archipel::{CostTable, Opt, message};
use archipel_io::CostSpec;
use archipel_io::request::{self, Source};
use numpy::PyReadonlyArray2;
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{IntoPyDict, PyDict, PyString},
};

use crate::{
    call::Call,
    errors::{self, OrRaise},
    measures::{distances, end, which_links},
    options::Given,
};

type Any<'py> = Bound<'py, PyAny>;
type Dict<'py> = Bound<'py, PyDict>;

/// What `cost=` stands for, among these keywords.
pub fn spec(value: &Any, keywords: &Dict) -> PyResult<Option<CostSpec>> {
    if value.is_none() {
        return Ok(None);
    }
    if let Ok(text) = value.extract::<&str>() {
        return text.parse().map(Some).or_raise();
    }
    if value.hasattr("__fspath__")? {
        return Ok(Some(CostSpec::File(value.extract()?)));
    }
    // A pandas Series is a table, and a DataFrame a raster.
    let dimensions =
        value.getattr_opt("ndim")?.map(|count| count.extract::<usize>()).transpose()?;
    if value.hasattr("items")? && dimensions.unwrap_or(1) == 1 {
        return table(value).map(|table| Some(CostSpec::Table(table)));
    }
    if dimensions == Some(0) || !(value.hasattr("__len__")? || value.hasattr("__array__")?) {
        return Err(PyTypeError::new_err(format!(
            "cost must be an array, a path, a dict of each value's cost, or \"values\", not {value:?}"
        )));
    }
    let options = second_raster(keywords)?;
    options.set_item("cost", "values")?;
    Ok(Some(CostSpec::of_map(&read(value, &options, "cost", CostSpec::raster_settings().job)?.map)))
}

fn table(costs: &Any) -> PyResult<CostTable> {
    let mut table = CostTable::default();
    for item in costs.call_method0("items")?.try_iter()? {
        let (key, cost): (Any, Any) = item?.extract()?;
        let cost = cost.extract().map_err(|_| {
            PyTypeError::new_err(format!(
                "the cost of {key} must be a number, or inf for a barrier, not {cost:?}"
            ))
        })?;
        let values: Vec<Any> = match key.try_iter() {
            Ok(values) if !key.is_instance_of::<PyString>() => values.collect::<PyResult<_>>()?,
            _ => vec![key],
        };
        for value in values {
            let value = value
                .extract::<f64>()
                .map_or_else(|_| value.to_string(), |number| number.to_string());
            let added = table.add(&value, cost);
            added
                .map_err(|cause| archipel::Error::wrong_call(message![Opt::Cost, ": ", cause]))
                .or_raise()?;
        }
    }
    Ok(table)
}

/// The keywords for reading a raster beside the map: no lengths, and the same threads.
fn second_raster<'py>(keywords: &Dict<'py>) -> PyResult<Dict<'py>> {
    let options = [("metric", "steps")].into_py_dict(keywords.py())?;
    options.set_item("threads", keywords.get_item("threads")?)?;
    Ok(options)
}

/// Reads the raster that the keyword `name` gives.
fn read(raster: &Any, options: &Dict, name: &str, job: archipel_io::Job) -> PyResult<Call> {
    let py = raster.py();
    let source = py
        .import("archipel._input")?
        .call_method1("read_whole", (raster, options, format!("{name}=")));
    source.and_then(|source| Call::read(&source, options, job)).map_err(|error| {
        let is_ours = error.get_type(py).is(py.get_type::<PyValueError>());
        if is_ours { PyValueError::new_err(format!("{name}: {}", error.value(py))) } else { error }
    })
}

/// The walks from `cells`, with a cell's indices in each row, or from a `mask`.
#[pyfunction]
pub fn distance_from<'py>(
    source: &Any<'py>,
    options: &Dict,
    cells: Option<PyReadonlyArray2<i64>>,
    mask: Option<&Any>,
    within: &Any,
) -> PyResult<Any<'py>> {
    let (py, mut sources) = (source.py(), Vec::new());
    for row in cells.iter().flat_map(|cells| cells.as_array().into_outer_iter()) {
        sources.push(Source::End(end(&row.to_vec())?));
    }
    if let Some(mask) = mask {
        let mask = read(mask, &second_raster(options)?, "sources", Source::mask_settings().job)?;
        sources.push(Source::Mask(Box::new(mask.map)));
    }
    let request = request::DistanceFrom {
        sources,
        within: Given { name: "within", value: within }.quantity()?,
    };
    let call = Call::open(source, options, &request)?;
    let rows = call.answer(py, &request)?;
    request.stranded(&call.map).into_iter().try_for_each(|why| errors::warn(py, &why.into()))?;
    distances(py, &call, &*rows, None)
}

#[pyfunction]
pub fn corridors<'py>(
    source: &Any<'py>,
    options: &Dict,
    within: &Any,
    slack: &Any,
) -> PyResult<Any<'py>> {
    let slack = Given { name: "slack", value: slack }.quantity()?;
    let slack = slack.ok_or_else(|| PyTypeError::new_err("slack must be a number, not None"))?;
    let (py, request) = (source.py(), request::Corridors { links: which_links(within)?, slack });
    let call = Call::open(source, options, &request)?;
    distances(py, &call, &*call.answer(py, &request)?.1, None)
}
