//! Results as NumPy arrays and plain Python values.

use archipel::{Cell, ColumnValues};
use archipel_io::request::Listing;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadwriteArray2};
use pyo3::{prelude::*, sync::PyOnceLock, types::PyDict};

use crate::{
    call::Call,
    errors::{self, OrRaise},
};

/// An array for the engine to fill. NumPy allocates it, so it gets huge pages and owns its data.
pub fn raster<'py, T: Element>(
    py: Python<'py>,
    call: &Call,
) -> PyResult<PyReadwriteArray2<'py, T>> {
    let [rows, cols] = call.shape;
    let bytes = (rows as u64 * cols as u64).saturating_mul(size_of::<T>() as u64);
    call.map.work().reserve(bytes, "the result").or_raise()?;
    empty(py, call.shape)
}

/// NumPy raises `MemoryError` if it does not fit.
pub fn empty<T: Element>(
    py: Python<'_>,
    [rows, cols]: [usize; 2],
) -> PyResult<PyReadwriteArray2<'_, T>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = EMPTY.import(py, "numpy", "empty")?.call1(((rows, cols), T::get_dtype(py)))?;
    Ok(array.cast_into::<PyArray2<T>>()?.into_readwrite())
}

/// A `(row, col)` in each row.
pub fn cells<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let mut pairs = empty(py, [cells.len(), 2])?;
    for (pair, cell) in pairs.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(cells) {
        *pair = [cell.row.into(), cell.col.into()];
    }
    Ok(Bound::clone(&pairs))
}

/// A `Table` of `_table.py`, whose columns take over the table's memory.
pub fn table<'py>(py: Python<'py>, listing: Listing, unit: &str) -> PyResult<Bound<'py, PyAny>> {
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
    TABLE.import(py, "archipel._table", "Table")?.call1((columns, unit))
}
