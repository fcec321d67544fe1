//! Where rows come from.

use super::Value;
use crate::{Legend, Number, Result};

/// A map that is read once, from top to bottom, a strip of rows at a time.
pub trait RowSource<'a>: Send {
    /// The number of columns.
    fn cols(&self) -> usize;

    /// The number of rows, if it is known before reading. It is a hint for progress and threads:
    /// nothing is allocated on its word.
    fn rows(&self) -> Option<u64>;

    /// The number of planes, if the map is a volume. Its rows are then those of each plane in
    /// turn, and [`rows`](Self::rows) counts them all.
    fn planes(&self) -> Option<u64> {
        None
    }

    /// What the values stand for, so that a message can name them as the user knows them.
    fn legend(&self) -> Legend {
        Legend::Numbers
    }

    /// The value that marks a cell as unknown. A float that is fractional or huge also matches
    /// those that it is a rounding of.
    fn nodata(&self) -> Option<Number> {
        None
    }

    /// The next strip, or `None` at the end. Only one thread is in here at a time, so leave what
    /// can be done in parallel to the strip. [`strip_height`] suggests a size.
    fn next_strip(&mut self) -> Result<Option<Strip<'a>>>;
}

/// Decodes some consecutive rows, on any thread, and pushes them in order into the sink.
pub type Strip<'a> = Box<dyn FnOnce(&mut dyn RowSink) -> Result<()> + Send + 'a>;

/// Takes the rows of a [`Strip`].
pub trait RowSink {
    /// Takes one or more whole rows.
    fn push(&mut self, rows: Rows<'_>) -> Result<()>;
}

/// How many rows make a good [`Strip`]: enough that seams cost little, few enough that threads
/// share the map and work in cache. A strip may push them in smaller pieces.
pub fn strip_height(cols: usize) -> usize {
    let cols = cols.max(1);
    ((1 << 17) / cols).max(64).min((1 << 24) / cols).max(1)
}

/// Whole rows of a map, one after another.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// The cells' values.
    pub values: Values<'a>,
    /// A byte per cell, 0 where the cell is masked out. A masked cell is never land.
    pub valid: Option<&'a [u8]>,
}

impl<'a, V: Into<Values<'a>>> From<V> for Rows<'a> {
    fn from(values: V) -> Self {
        Self { values: values.into(), valid: None }
    }
}

macro_rules! values {
    ($($variant:ident($type:ty)),*) => {
        /// Cell values in row-major order and native byte order.
        #[derive(Clone, Copy, Debug)]
        pub enum Values<'a> {
            /// A bit per cell, the highest bit first, with each row padded to whole bytes.
            Bits(&'a [u8]),
            /// A byte per cell, where all but 0 mean 1.
            Bool(&'a [u8]),
            $(#[doc = concat!("`", stringify!($type), "` values.")] $variant(&'a [$type]),)*
        }

        $(impl<'a> From<&'a [$type]> for Values<'a> {
            fn from(values: &'a [$type]) -> Self {
                Self::$variant(values)
            }
        })*

        impl Values<'_> {
            fn append_to(self, cols: usize, nodata: Option<Number>, floats: &mut Vec<f64>) {
                match self {
                    Self::Bits(bytes) => {
                        for row in bytes.chunks_exact(cols.div_ceil(8).max(1)) {
                            append((0..cols).map(|col| row[col / 8] >> (7 - col % 8) & 1), nodata, floats);
                        }
                    }
                    Self::Bool(bytes) => append(bytes.iter().map(|&byte| byte.min(1)), nodata, floats),
                    $(Self::$variant(values) => append(values.iter().copied(), nodata, floats),)*
                }
            }

            /// How many elements a row of `cols` cells takes.
            pub(crate) fn row_len(self, cols: usize) -> usize {
                if matches!(self, Self::Bits(_)) { cols.div_ceil(8) } else { cols }
            }

            pub(crate) fn len(self) -> usize {
                match self {
                    Self::Bits(bytes) | Self::Bool(bytes) => bytes.len(),
                    $(Self::$variant(values) => values.len(),)*
                }
            }

            fn slice(self, range: std::ops::Range<usize>) -> Self {
                match self {
                    Self::Bits(bytes) => Self::Bits(&bytes[range]),
                    Self::Bool(bytes) => Self::Bool(&bytes[range]),
                    $(Self::$variant(values) => Self::$variant(&values[range]),)*
                }
            }
        }
    };
}

values!(
    U8(u8),
    I8(i8),
    U16(u16),
    I16(i16),
    U32(u32),
    I32(i32),
    U64(u64),
    I64(i64),
    F32(f32),
    F64(f64)
);

impl<'a> From<&'a [bool]> for Values<'a> {
    fn from(values: &'a [bool]) -> Self {
        Self::Bool(bytemuck::cast_slice(values))
    }
}

fn append<T: Value>(
    values: impl Iterator<Item = T>,
    nodata: Option<Number>,
    floats: &mut Vec<f64>,
) {
    let known = |value: T, nodata| if value.is_nodata(nodata) { f64::NAN } else { value.to_f64() };
    match nodata.and_then(T::nodata) {
        Some(nodata) => floats.extend(values.map(|value| known(value, nodata))),
        None => floats.extend(values.map(T::to_f64)),
    }
}

impl Rows<'_> {
    /// Replaces `floats` by the cells of these rows, with NaN where one is `nodata` or masked out.
    pub fn to_f64(self, cols: usize, nodata: Option<Number>, floats: &mut Vec<f64>) {
        floats.clear();
        self.values.append_to(cols, nodata, floats);
        for (float, &valid) in floats.iter_mut().zip(self.valid.unwrap_or_default()) {
            *float = if valid == 0 { f64::NAN } else { *float };
        }
    }

    /// How many rows of `cols` cells these are. Part of a row is an error.
    pub fn count(self, cols: usize) -> Result<usize> {
        let (len, row_len) = (self.values.len(), self.values.row_len(cols));
        let count = len.checked_div(row_len).unwrap_or(0);
        if count * row_len != len || self.valid.is_some_and(|valid| valid.len() != count * cols) {
            return Err(crate::Error::wrong_call(format!(
                "the values or their mask do not fill whole rows of {cols} cells"
            )));
        }
        Ok(count)
    }

    /// The rows in `range`.
    pub fn slice(self, range: std::ops::Range<usize>, cols: usize) -> Self {
        let row_len = self.values.row_len(cols);
        Self {
            values: self.values.slice(range.start * row_len..range.end * row_len),
            valid: self.valid.map(|valid| &valid[range.start * cols..range.end * cols]),
        }
    }
}
