//! What every reader starts from, and what it gives.

pub mod buffer;
pub mod choice;
pub mod clear_ground;
pub mod gdal;
pub mod input;
pub mod xml;
pub mod yaml;

use std::ops::Range;
use std::sync::Arc;

use archipel::{Land, Legend, Number, RowSink, RowSource, Rows, Scale, Strip, Values};

use crate::{CellSize, Error, Georeference, Note, Result};

/// A map whose header has been read.
pub(crate) struct Opened<'a> {
    pub source: Box<Source<'a>>,
    /// The user's land, with symbols and colours replaced by the values that the source gives them.
    pub land: Land,
    pub georeference: Option<Georeference>,
    pub cell_size: Option<CellSize>,
    pub notes: Vec<Note>,
    /// Another reading, to be tried if this one finds no land.
    pub fallback: Option<Fallback<'a>>,
}

pub(crate) type Fallback<'a> = Box<dyn FnOnce() -> Result<Option<Opened<'a>>> + 'a>;

impl<'a> Opened<'a> {
    pub(super) fn new(source: Source<'a>, land: Land) -> Self {
        let (georeference, cell_size, notes, fallback) = Default::default();
        Self { source: Box::new(source), land, georeference, cell_size, notes, fallback }
    }
}

/// The sides of a map or a volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    /// `None` for a map of two dimensions.
    pub planes: Option<usize>,
    pub rows: usize,
    pub cols: usize,
}

impl Shape {
    /// The rows of all the planes.
    pub fn all_rows(self) -> u64 {
        (self.rows as u64).saturating_mul(self.planes.unwrap_or(1) as u64)
    }
}

/// The same rows of some consecutive planes.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub planes: Range<usize>,
    pub rows: Range<usize>,
}

/// The rows of any format.
pub(crate) struct Source<'a> {
    cols: usize,
    rows: Option<u64>,
    planes: Option<u64>,
    pub nodata: Option<Number>,
    pub legend: Legend,
    strips: Box<dyn FnMut() -> Result<Option<Strip<'a>>> + Send + 'a>,
}

impl<'a> Source<'a> {
    /// Rows that must be read in order, as many as `strips` gives.
    pub fn sequential(
        cols: usize,
        rows: Option<u64>,
        strips: impl FnMut() -> Result<Option<Strip<'a>>> + Send + 'a,
    ) -> Self {
        let (planes, nodata, legend) = Default::default();
        Self { cols, rows, planes, nodata, legend, strips: Box::new(strips) }
    }

    /// The same, for a known shape.
    pub fn of_shape(
        shape: Shape,
        strips: impl FnMut() -> Result<Option<Strip<'a>>> + Send + 'a,
    ) -> Self {
        let planes = shape.planes.map(|planes| planes as u64);
        Self { planes, ..Self::sequential(shape.cols, Some(shape.all_rows()), strips) }
    }

    /// Rows of which any thread can `push` any part. A part is `height` rows of one plane, or as
    /// many whole planes as those rows fill.
    pub fn parallel(
        shape: Shape,
        height: usize,
        push: impl Fn(Part, &mut dyn RowSink) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        let Shape { rows, cols, .. } = shape;
        let planes = if rows == 0 || cols == 0 { 0 } else { shape.planes.unwrap_or(1) };
        let (depth, push) = ((height / rows.max(1)).max(1), Arc::new(push));
        let mut parts = (0..planes).step_by(depth).flat_map(move |plane| {
            let planes = plane..planes.min(plane + depth);
            let part =
                move |row| Part { planes: planes.clone(), rows: row..rows.min(row + height) };
            (0..rows).step_by(height).map(part)
        });
        Self::of_shape(shape, move || {
            let push = push.clone();
            Ok(parts
                .next()
                .map(|part| -> Strip<'a> { Box::new(move |sink| Ok(push(part, sink)?)) }))
        })
    }

    /// Passes the rows through `convert`, a few at a time. It gets a buffer to work in, and gives
    /// values that are just numbers, without this source's nodata.
    pub fn converted(
        mut self,
        convert: impl Fn(Rows, &mut Vec<f64>, &mut dyn RowSink) -> archipel::Result<()>
        + Send
        + Sync
        + 'a,
    ) -> Self {
        let (cols, convert) = (self.cols, Arc::new(convert));
        let strips = move || {
            let convert = convert.clone();
            Ok((self.strips)()?.map(|strip| -> Strip<'a> {
                Box::new(move |sink| {
                    let mut floats = Vec::new();
                    strip(&mut Sink(|rows: Rows| {
                        let (count, few) = (rows.count(cols)?, (4096 / cols).max(1));
                        (0..count).step_by(few).try_for_each(|first| {
                            convert(
                                rows.slice(first..count.min(first + few), cols),
                                &mut floats,
                                sink,
                            )
                        })
                    }))
                })
            }))
        };
        Self { planes: self.planes, ..Self::sequential(cols, self.rows, strips) }
    }

    /// The values that the stored ones stand for, with NaN for nodata.
    pub fn scaled(self, scale: Option<Scale>) -> Self {
        let Some(scale) = scale else { return self };
        let (cols, nodata) = (self.cols, self.nodata);
        self.converted(move |rows, floats, sink| {
            rows.to_f64(cols, nodata, floats);
            floats.iter_mut().for_each(|value| *value = scale.apply(*value));
            sink.push(Rows { values: Values::F64(floats), ..rows })
        })
    }
}

impl<'a> RowSource<'a> for Source<'a> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn rows(&self) -> Option<u64> {
        self.rows
    }

    fn planes(&self) -> Option<u64> {
        self.planes
    }

    fn legend(&self) -> Legend {
        self.legend.clone()
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> archipel::Result<Option<Strip<'a>>> {
        Ok((self.strips)()?)
    }
}

/// A function as a [`RowSink`].
struct Sink<F>(F);

impl<F: FnMut(Rows) -> archipel::Result<()>> RowSink for Sink<F> {
    fn push(&mut self, rows: Rows<'_>) -> archipel::Result<()> {
        (self.0)(rows)
    }
}

/// A side's length as a header states it, checked against the core's limit.
pub(super) fn side(len: u64, what: &str) -> Result<usize> {
    let max = archipel::MAX_SIDE;
    if len > u64::from(max) {
        return Err(Error::too_large(format!(
            "the header states {len} {what}, and a map may have {max}"
        )));
    }
    Ok(len as usize)
}
