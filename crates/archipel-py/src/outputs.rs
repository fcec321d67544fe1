//! Results as NumPy arrays and plain Python values.

use archipel::{Cell, ColumnValues, Volume};
use archipel_io::Indices;
use archipel_io::request::Listing;
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::{prelude::*, sync::PyOnceLock, types::PyDict};

use crate::{
    call::Call,
    errors::{self, OrRaise},
    shapes::Shapes,
};

/// An array for the engine to fill. NumPy allocates it, so it gets huge pages and owns its data.
pub fn raster<'py, T: Element>(
    py: Python<'py>,
    call: &Call,
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let bytes = (call.shape.iter().product::<usize>() as u64).saturating_mul(size_of::<T>() as u64);
    call.map.work().reserve(bytes, "the result").or_raise()?;
    empty(py, &call.shape)
}

/// NumPy raises `MemoryError` if it does not fit.
pub fn empty<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = EMPTY.import(py, "numpy", "empty")?.call1((shape, T::get_dtype(py)))?;
    Ok(array.cast_into::<PyArrayDyn<T>>()?.into_readwrite())
}

/// A `(row, col)` in each row, or in a volume a `(plane, row, col)`.
pub fn cells<'py>(
    py: Python<'py>,
    cells: &[Cell],
    volume: Option<&Volume>,
) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
    let axes = if volume.is_some() { 3 } else { 2 };
    let mut all = empty(py, &[cells.len(), axes])?;
    for (out, &cell) in all.as_slice_mut()?.chunks_exact_mut(axes).zip(cells) {
        let indices = Indices::new(cell, volume);
        out.iter_mut().zip(indices.as_slice()).for_each(|(out, &index)| *out = index.into());
    }
    Ok(Bound::clone(&all))
}

/// A `Table` of `_table.py`, whose columns take over the table's memory.
pub fn table<'py>(
    py: Python<'py>,
    listing: Listing,
    unit: &str,
    shapes: Option<Shapes>,
) -> PyResult<Bound<'py, PyAny>> {
    static TABLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let Listing { table, .. } = listing;
    table.note.iter().try_for_each(|note| errors::warn(py, note))?;
    let columns = PyDict::new(py);
    for column in table.columns {
        let values = match column.values {
            ColumnValues::Int(values) | ColumnValues::IntOr { values, .. } => {
                PyArray1::from_vec(py, values).into_any()
            }
            ColumnValues::Uint(values) => PyArray1::from_vec(py, values).into_any(),
            ColumnValues::Float(values) => PyArray1::from_vec(py, values).into_any(),
        };
        columns.set_item(column.name, values)?;
    }
    TABLE.import(py, "archipel._table", "Table")?.call1((columns, unit, shapes))
}
