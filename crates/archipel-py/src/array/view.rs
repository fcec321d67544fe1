//! A NumPy array's memory as bytes.
//!
//! This is the crate's only `unsafe`. The `numpy` crate's safe views take neither unaligned data
//! nor a foreign byte order, so they would need a whole copy of such an array.
#![allow(unsafe_code)]

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::{exceptions::PyTypeError, prelude::*};

/// A 2-D array of elements of one size, in any layout.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// From the array's lowest address to its highest.
    pub bytes: &'a [u8],
    /// Where in `bytes` the top-left element is.
    origin: isize,
    pub rows: usize,
    pub cols: usize,
    /// Bytes from a row to the next.
    pub row_stride: isize,
    /// Bytes from a column to the next.
    pub col_stride: isize,
    /// Bytes in an element.
    pub size: usize,
    /// Whether those bytes are in the reverse of this machine's order.
    pub swapped: bool,
}

impl<'a> View<'a> {
    pub fn of(array: &'a Bound<'_, PyUntypedArray>) -> PyResult<Self> {
        let (&[rows, cols], &[row_stride, col_stride]) = (array.shape(), array.strides()) else {
            return Err(PyTypeError::new_err("expected a 2-D array"));
        };
        let dtype = array.dtype();
        let (size, swapped) = (dtype.itemsize(), dtype.is_native_byteorder() == Some(false));
        let empty =
            Self { bytes: &[], origin: 0, rows, cols, row_stride, col_stride, size, swapped };
        if rows == 0 || cols == 0 {
            return Ok(empty);
        }
        let reaches = [(rows - 1) as isize * row_stride, (cols - 1) as isize * col_stride];
        let lowest: isize = reaches.iter().map(|reach| *reach.min(&0)).sum();
        let len = reaches.iter().map(|reach| reach.unsigned_abs()).sum::<usize>() + size;
        // SAFETY: an array's elements lie in one allocation, and these bounds are its outermost
        // elements. The borrowed reference keeps that memory alive, and makes NumPy refuse to
        // resize it. As with any NumPy function, another thread must not write to it meanwhile.
        let bytes = unsafe {
            let data =
                (*numpy::npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast::<u8>();
            std::slice::from_raw_parts(data.offset(lowest), len)
        };
        Ok(Self { bytes, origin: -lowest, ..empty })
    }

    /// Where in `bytes` an element starts.
    #[inline(always)]
    pub fn offset(&self, row: usize, col: usize) -> usize {
        (self.origin + row as isize * self.row_stride + col as isize * self.col_stride) as usize
    }
}
