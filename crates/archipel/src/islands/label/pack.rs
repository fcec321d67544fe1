//! From rows of values to their land, a bit per cell, and the classes of their runs.

use std::{ops::Range, slice::ChunksExactMut};

use fearless_simd::Simd;

use super::{Grouping, Rules, block::Block, survey::Sample};
use crate::{
    Error, Listed, Number, Opt, Result, Rows, Values, message,
    raster::Value,
    simd::{mark, mark_pairs, vectorized},
};

/// With more listed ranges than this, looking each cell up beats a vector pass per range.
const FEW_RANGES: usize = 32;

/// So much is packed at a time, so that a second look at it finds it in the fastest cache.
const BLOCK_BYTES: usize = 16 << 10;

/// The rule for land, for any type of value.
pub(super) struct Packing {
    listed: Option<Vec<(Number, Number)>>,
    nan_is_land: bool,
    /// `None` also where nodata is listed as land.
    nodata: Option<Number>,
    by_class: bool,
}

/// Gets each block of rows as it is packed.
type Take<'a> = &'a mut dyn FnMut(&Block) -> Result<()>;

/// [`Packing`] for one type of value.
struct Typed<T> {
    /// Sorted and apart.
    ranges: Option<Vec<(T, T)>>,
    nodata: Option<(T, T)>,
    nan_is_land: bool,
    by_class: bool,
}

impl Packing {
    pub fn new(rules: &Rules, nodata: Option<Number>) -> Result<Self> {
        let entries = rules.land.listed();
        let range = |entry: &Listed| match *entry {
            Listed::Value(value) => Ok((value, value)),
            Listed::Range(low, high) => Ok((low, high)),
            Listed::Symbol(symbol) => Err(format!("the symbol '{symbol}'")),
            Listed::Colour(colour) => Err(format!("the colour #{colour:06x}")),
        };
        let listed = entries.map(|entries| entries.iter().map(range).collect()).transpose();
        let is_listed = |test: &dyn Fn(f64) -> bool| {
            let mut entries = entries.into_iter().flatten();
            entries.any(|entry| matches!(entry, Listed::Value(value) if test(value.to_f64())))
        };
        Ok(Self {
            listed: listed.map_err(|entry| {
                Error::unusable(message![
                    Opt::Land,
                    format!(" names {entry}, but this map holds numbers")
                ])
            })?,
            nan_is_land: is_listed(&f64::is_nan),
            nodata: nodata.filter(|nodata| !is_listed(&|value| value == nodata.to_f64())),
            by_class: rules.grouping == Grouping::ByClass,
        })
    }

    /// Packs `rows` into `block`, a few at a time, and hands each lot to `take`.
    pub fn pack(
        &self,
        rows: Rows,
        block: &mut Block,
        sample: &mut Sample,
        take: Take,
    ) -> Result<()> {
        let rows = Packer { rows, count: rows.count(block.cols())?, block, sample, take };
        match rows.rows.values {
            Values::Bits(bytes) => rows.two_valued(bytes, &self.typed(), spread_bits),
            Values::Bool(bytes) => rows.two_valued(bytes, &self.typed(), mark_nonzero),
            Values::U8(values) => rows.numbers(values, &self.typed()),
            Values::I8(values) => rows.numbers(values, &self.typed()),
            Values::U16(values) => rows.numbers(values, &self.typed()),
            Values::I16(values) => rows.numbers(values, &self.typed()),
            Values::U32(values) => rows.numbers(values, &self.typed()),
            Values::I32(values) => rows.numbers(values, &self.typed()),
            Values::U64(values) => rows.numbers(values, &self.typed()),
            Values::I64(values) => rows.numbers(values, &self.typed()),
            Values::F32(values) => rows.numbers(values, &self.typed()),
            Values::F64(values) => rows.numbers(values, &self.typed()),
        }
    }

    fn typed<T: Value>(&self) -> Typed<T> {
        let ranges = self.listed.as_ref().map(|listed| {
            let mut ranges: Vec<_> =
                listed.iter().filter_map(|&(low, high)| T::range(low, high)).collect();
            ranges.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("no range ends in NaN"));
            ranges.dedup_by(|next, kept| {
                let overlaps = next.0 <= kept.1;
                if overlaps && next.1 > kept.1 {
                    kept.1 = next.1;
                }
                overlaps
            });
            ranges
        });
        let nodata = self.nodata.and_then(T::nodata);
        Typed { ranges, nodata, nan_is_land: self.nan_is_land, by_class: self.by_class }
    }
}

impl<T: Value> Typed<T> {
    #[inline(always)]
    fn is_nodata(&self, value: T) -> bool {
        self.nodata.is_some_and(|nodata| value.is_nodata(nodata))
    }

    #[inline(always)]
    fn is_land(&self, value: T) -> bool {
        match &self.ranges {
            _ if value.is_nan() => self.nan_is_land,
            _ if self.is_nodata(value) => false,
            None => value != T::default(),
            Some(ranges) => (ranges.get(ranges.partition_point(|range| range.1 < value)))
                .is_some_and(|range| range.0 <= value),
        }
    }

    /// [`Self::is_land`] for whole rows, in loops that vectorise.
    #[inline(always)]
    fn mark_land<S: Simd>(&self, simd: S, cells: &[T], block: &mut Block) {
        let (zero, cols) = (T::default(), block.cols());
        let rows = cells.chunks_exact(cols).zip(block.land_rows());
        match (&self.ranges, self.nodata) {
            (None, None) => {
                for (row, land) in rows {
                    mark(simd, row, land, |value| (value != zero) & !value.is_nan());
                }
            }
            (None, Some(nodata)) => {
                for (row, land) in rows {
                    mark(simd, row, land, |value| {
                        (value != zero) & !value.is_nodata(nodata) & !value.is_nan()
                    });
                }
            }
            (Some(ranges), nodata) if ranges.len() <= FEW_RANGES && !self.nan_is_land => {
                let (has_nodata, nodata) = (nodata.is_some(), nodata.unwrap_or_default());
                for (row, land) in rows {
                    for &(low, high) in ranges {
                        mark(simd, row, land, |value| {
                            (low <= value)
                                & (value <= high)
                                & !(has_nodata & value.is_nodata(nodata))
                        });
                    }
                }
            }
            _ => rows.for_each(|(row, land)| self.look_up(row, land)),
        }
    }

    #[inline(never)]
    fn look_up(&self, row: &[T], land: &mut [u64]) {
        for (col, &value) in row.iter().enumerate() {
            land[col / 64] |= u64::from(self.is_land(value)) << (col % 64);
        }
    }

    /// Finds the runs of rows whose land is marked, splitting them where the class changes.
    /// Returns whether the rows are worth sampling: they are no clean mask, or no land was found yet.
    #[inline(always)]
    fn classify<S: Simd>(
        &self,
        simd: S,
        cells: &[T],
        block: &mut Block,
        sample: &mut Sample,
    ) -> bool {
        let (zero, cols) = (T::default(), block.cols());
        let is_listed = self.ranges.is_some();
        let first = if is_listed && sample.has_land { None } else { block.first_land() };
        sample.has_land |= first.is_some();
        let mut is_worth_sampling = is_listed && !sample.has_land;
        if let Some(first) = first.filter(|_| !is_listed).map(|cell| cells[cell]) {
            let nodata = self.nodata.unwrap_or_default();
            let is_land = |value: T| (value != zero) & !value.is_nodata(nodata) & !value.is_nan();
            let is_mixed = any(cells, |value| (value != first) & is_land(value));
            let is_negative = |value: T| (value < zero) & is_land(value);
            block.unsigned_classes = T::IS_U64;
            let mut is_fit = true;
            if !is_mixed {
                block.sole_class = first.class();
                is_fit = block.sole_class.is_some() && first > zero;
            } else if self.by_class || T::IS_FLOAT || any(cells, is_negative) {
                for (row, changes) in cells.chunks_exact(cols).zip(block.change_rows()) {
                    mark_pairs(simd, &row[..cols - 1], &row[1..], changes, |a, b| a != b);
                }
                is_fit = block.split_runs(|cell| cells[cell].class()).is_some()
                    && (!T::IS_SIGNED || !any(&block.classes, |class| class < 0));
            }
            if !is_fit {
                block.sole_class = Some(1);
                if sample.unfit.is_empty() {
                    sample.unfit = unfit_values(cells, block);
                }
            }
            is_worth_sampling = is_mixed || !is_fit;
        }
        if !self.by_class {
            block.sole_class = Some(1);
        }
        if block.sole_class.is_some() {
            block.mark_whole_runs();
        }
        is_worth_sampling
    }
}

/// [`Iterator::any`] in a loop that vectorises.
#[inline(always)]
fn any<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> bool {
    values.iter().fold(0, |any, &value| any | u8::from(test(value))) != 0
}

/// Some rows on their way to [`Take`].
struct Packer<'a, 'b> {
    rows: Rows<'a>,
    count: usize,
    block: &'a mut Block,
    sample: &'a mut Sample,
    take: Take<'b>,
}

impl Packer<'_, '_> {
    /// The rows in lots of about [`BLOCK_BYTES`].
    fn lots(&self, row_bytes: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (count, size) = (self.count, (BLOCK_BYTES / row_bytes.max(8)).max(1));
        (0..count).step_by(size).map(move |first| first..count.min(first + size))
    }

    #[inline(never)]
    fn mask(&mut self, rows: Range<usize>) {
        let (Some(valid), cols) = (self.rows.valid, self.block.cols()) else { return };
        mark_nonzero(
            &valid[rows.start * cols..rows.end * cols],
            cols,
            &mut self.block.change_rows(),
        );
        self.block.keep_marked_land();
    }

    fn numbers<T: Value>(mut self, values: &[T], rule: &Typed<T>) -> Result<()> {
        let cols = self.block.cols();
        for rows in self.lots(cols * size_of::<T>()) {
            let cells = &values[rows.start * cols..rows.end * cols];
            self.block.advance(rows.len());
            let valid = self.rows.valid.map(|valid| &valid[rows.start * cols..]);
            let is_worth_sampling = vectorized!(simd => {
                rule.mark_land(simd, cells, self.block);
                self.mask(rows);
                rule.classify(simd, cells, self.block, self.sample)
            });
            if is_worth_sampling {
                self.sample.add(cells, cols, |at| {
                    let is_masked = valid.is_some_and(|valid| valid[at] == 0);
                    if is_masked || rule.is_nodata(cells[at]) {
                        f64::NAN
                    } else {
                        cells[at].to_f64()
                    }
                });
            }
            (self.take)(self.block)?;
        }
        Ok(())
    }

    fn two_valued(
        mut self,
        bytes: &[u8],
        rule: &Typed<u8>,
        mark_ones: fn(&[u8], usize, &mut ChunksExactMut<u64>),
    ) -> Result<()> {
        let row_len = self.rows.values.row_len(self.block.cols());
        for rows in self.lots(row_len) {
            self.block.advance(rows.len());
            mark_ones(
                &bytes[rows.start * row_len..rows.end * row_len],
                row_len,
                &mut self.block.land_rows(),
            );
            self.block.choose_land([rule.is_land(0), rule.is_land(1)]);
            self.mask(rows);
            vectorized!(_ => self.block.mark_whole_runs());
            self.sample.is_two_valued = true;
            self.sample.has_land =
                self.sample.has_land || rule.ranges.is_none() || self.block.first_land().is_some();
            (self.take)(self.block)?;
        }
        Ok(())
    }
}

fn mark_nonzero(bytes: &[u8], row_len: usize, rows: &mut ChunksExactMut<u64>) {
    vectorized!(simd => for (bytes, words) in bytes.chunks_exact(row_len).zip(rows) {
        mark(simd, bytes, words, |byte| byte != 0);
    });
}

fn spread_bits(bytes: &[u8], row_len: usize, rows: &mut ChunksExactMut<u64>) {
    vectorized!(_ => for (bytes, words) in bytes.chunks_exact(row_len).zip(rows) {
        bytemuck::cast_slice_mut(words)[..row_len].copy_from_slice(bytes);
        words.iter_mut().for_each(|word| *word = u64::from_be(*word).reverse_bits());
    });
}

/// A few of the land's values that are no class or, if there are none, that are negative.
#[cold]
fn unfit_values<T: Value>(cells: &[T], block: &Block) -> Vec<f64> {
    let rows = cells.chunks_exact(block.cols()).zip(block.rows().skip(1));
    let land = rows.flat_map(|(row, (land, _))| {
        (0..row.len()).filter(|col| land[col / 64] >> (col % 64) & 1 == 1).map(|col| row[col])
    });
    let (mut fractions, mut negative) = (Vec::new(), Vec::new());
    for value in land.filter(|value| value.class().is_none() || *value < T::default()) {
        let seen = if value.class().is_none() { &mut fractions } else { &mut negative };
        if seen.len() < 6 && !seen.contains(&value.to_f64()) {
            seen.push(value.to_f64());
        }
    }
    if fractions.is_empty() { negative } else { fractions }
}
