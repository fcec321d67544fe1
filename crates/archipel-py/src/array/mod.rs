//! A NumPy array as a source of rows. It is never copied whole.

mod view;

use archipel::{Number, RowSource, Work};
use archipel_io::{Array, Axes, Settings};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::{exceptions::PyTypeError, prelude::*};

use crate::errors::OrRaise;
use view::View;

/// The rows of the map or volume that the page, the band and the volume of `settings` make of an
/// array. `mask` is true where cells are unknown.
pub fn source<'a>(
    values: &'a Bound<'_, PyUntypedArray>,
    mask: Option<&'a Bound<'_, PyUntypedArray>>,
    nodata: Option<Number>,
    settings: &Settings,
    work: &Work,
) -> PyResult<impl RowSource<'a> + use<'a>> {
    if mask.is_some_and(|mask| (mask.shape(), mask.dtype().itemsize()) != (values.shape(), 1)) {
        return Err(PyTypeError::new_err("the mask must be booleans in the map's shape"));
    }
    let (axes, dtype) = (Axes::choose(values.shape(), settings).or_raise()?, values.dtype());
    let array = Array {
        values: View::of(values, &axes),
        kind: dtype.kind(),
        size: dtype.itemsize(),
        is_swapped: dtype.is_native_byteorder() == Some(false),
        mask: mask.map(|mask| View::of(mask, &axes)),
        nodata,
        is_volume: axes.kept.len() == 3,
    };
    array.into_source(work).or_raise()
}
