//! A NumPy array as a source of rows. It is never copied whole.

mod float16;
mod gather;
mod view;

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use archipel::{Number, Result, RowSink, RowSource, Rows, Strip, Values, strip_height};
use bytemuck::cast_slice;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::{exceptions::PyTypeError, prelude::*};

use gather::{Gather, block_height};
use view::View;

/// Reads aligned, native bytes as values. Half floats are widened into the buffer.
type Decode = for<'a> fn(&'a [u8], &'a mut Vec<f32>) -> Values<'a>;

/// An array, and perhaps a mask that is true where cells are unknown.
pub struct NumpySource<'a> {
    cells: Cells<'a>,
    nodata: Option<Number>,
    next_row: usize,
    /// Passed from strip to strip, since fresh pages cost more than filling them.
    spare: Arc<Mutex<Vec<Buffers>>>,
}

#[derive(Clone, Copy)]
struct Cells<'a> {
    values: View<'a>,
    mask: Option<View<'a>>,
    decode: Decode,
}

#[derive(Default)]
struct Buffers {
    values: Gather,
    mask: Gather,
    valid: Vec<u8>,
    widened: Vec<f32>,
}

impl<'a> NumpySource<'a> {
    pub fn new(
        values: &'a Bound<'_, PyUntypedArray>,
        mask: Option<&'a Bound<'_, PyUntypedArray>>,
        nodata: Option<Number>,
    ) -> PyResult<Self> {
        let decode = decoder(values)?;
        let (values, mask) = (View::of(values)?, mask.map(View::of).transpose()?);
        if mask
            .is_some_and(|mask| (mask.rows, mask.cols, mask.size) != (values.rows, values.cols, 1))
        {
            return Err(PyTypeError::new_err("the mask must be booleans in the map's shape"));
        }
        Ok(Self {
            cells: Cells { values, mask, decode },
            nodata,
            next_row: 0,
            spare: Arc::default(),
        })
    }
}

fn decoder(array: &Bound<'_, PyUntypedArray>) -> PyResult<Decode> {
    let dtype = array.dtype();
    Ok(match (dtype.kind(), dtype.itemsize()) {
        (b'b', 1) => |bytes, _| Values::Bool(bytes),
        (b'u', 1) => |bytes, _| Values::U8(bytes),
        (b'u', 2) => |bytes, _| Values::U16(cast_slice(bytes)),
        (b'u', 4) => |bytes, _| Values::U32(cast_slice(bytes)),
        (b'u', 8) => |bytes, _| Values::U64(cast_slice(bytes)),
        (b'i', 1) => |bytes, _| Values::I8(cast_slice(bytes)),
        (b'i', 2) => |bytes, _| Values::I16(cast_slice(bytes)),
        (b'i', 4) => |bytes, _| Values::I32(cast_slice(bytes)),
        (b'i', 8) => |bytes, _| Values::I64(cast_slice(bytes)),
        (b'f', 2) => |bytes, widened| {
            float16::widen(cast_slice(bytes), widened);
            Values::F32(widened)
        },
        (b'f', 4) => |bytes, _| Values::F32(cast_slice(bytes)),
        (b'f', 8) => |bytes, _| Values::F64(cast_slice(bytes)),
        _ => return Err(PyTypeError::new_err(format!("a map cannot have the dtype {dtype}"))),
    })
}

impl<'a> RowSource<'a> for NumpySource<'a> {
    fn cols(&self) -> usize {
        self.cells.values.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.cells.values.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let cells = self.cells;
        let usual = strip_height(self.cols());
        // Whole blocks, unless the rows are so long that a block would take much memory.
        let height = usual.next_multiple_of(block_height(&cells.values)).min(4 * usual);
        let rows = self.next_row..cells.values.rows.min(self.next_row + height);
        if rows.is_empty() || self.cols() == 0 {
            return Ok(None);
        }
        self.next_row = rows.end;
        if let Some(bytes) = cells.plain_bytes(&rows) {
            return Ok(Some(Box::new(move |sink| {
                sink.push((cells.decode)(bytes, &mut Vec::new()).into())
            })));
        }
        let spare = self.spare.clone();
        Ok(Some(Box::new(move |sink| {
            let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
            let mut buffers = spare().pop().unwrap_or_default();
            cells.push_each(rows, &mut buffers, sink)?;
            spare().push(buffers);
            Ok(())
        })))
    }
}

impl<'a> Cells<'a> {
    /// The bytes of `rows`, if they can be read as they lie.
    fn plain_bytes(&self, rows: &Range<usize>) -> Option<&'a [u8]> {
        let view @ View { size, cols, .. } = self.values;
        let plain = (view.row_stride, view.col_stride) == ((cols * size) as isize, size as isize)
            && view.bytes.as_ptr().addr().is_multiple_of(size)
            && !view.swapped
            && self.mask.is_none();
        plain.then(|| &view.bytes[view.offset(rows.start, 0)..view.offset(rows.end, 0)])
    }

    fn push_each(
        &self,
        rows: Range<usize>,
        buffers: &mut Buffers,
        sink: &mut dyn RowSink,
    ) -> Result<()> {
        let Buffers { values, mask, valid, widened } = buffers;
        for row in rows.clone() {
            let valid = self.mask.map(|view| {
                valid.clear();
                valid.extend(
                    mask.row(&view, row..rows.end).iter().map(|&masked| u8::from(masked == 0)),
                );
                &valid[..]
            });
            let values = (self.decode)(values.row(&self.values, row..rows.end), widened);
            sink.push(Rows { values, valid })?;
        }
        Ok(())
    }
}
