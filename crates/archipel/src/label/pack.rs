//! From a row of values to its land, a bit per cell, and the classes of its runs.

use fearless_simd::Simd;

use super::{Grouping, Rules, value::Value};
use crate::{
    Error, Listed, Number, Result, Rows, Values,
    simd::{mark, mark_pairs, ones, vectorized},
};

/// With more listed ranges than this, looking each cell up beats a vector pass per range.
const FEW_RANGES: usize = 32;

/// The rule for land, for any type of value.
pub(super) struct Packing {
    listed: Option<Vec<(Number, Number)>>,
    nan_is_land: bool,
    /// `None` also where nodata is listed as land.
    nodata: Option<Number>,
    by_class: bool,
}

/// A row as bits, the first cell in the lowest bit.
#[derive(Default)]
pub(super) struct PackedRow {
    pub land: Vec<u64>,
    /// The first cell of each run.
    pub starts: Vec<u64>,
    /// The class of every run, if they share one.
    pub sole_class: Option<i64>,
    /// Otherwise, the class of each.
    pub classes: Vec<i64>,
    pub unsigned_classes: bool,
}

/// Gets each packed row, and may swap it for another buffer.
type Take<'a> = &'a mut dyn FnMut(&mut PackedRow) -> Result<()>;

/// [`Packing`] for one type of value.
struct Typed<T> {
    /// Sorted and apart.
    ranges: Option<Vec<(T, T)>>,
    nodata: Option<T>,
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
                Error::Unusable(format!("--land names {entry}, but this map holds numbers"))
            })?,
            nan_is_land: is_listed(&f64::is_nan),
            nodata: nodata.filter(|nodata| !is_listed(&|value| value == nodata.to_f64())),
            by_class: rules.grouping == Grouping::ByClass,
        })
    }

    /// Packs each of `rows` into `packed` and hands it to `take`.
    pub fn pack(&self, rows: Rows, cols: usize, packed: &mut PackedRow, take: Take) -> Result<()> {
        let rows = Packer { rows, count: rows.count(cols)?, cols, packed, take };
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
        let nodata = self.nodata.and_then(T::exactly);
        Typed { ranges, nodata, nan_is_land: self.nan_is_land, by_class: self.by_class }
    }
}

impl<T: Value> Typed<T> {
    #[inline(always)]
    fn is_land(&self, value: T) -> bool {
        match &self.ranges {
            _ if value.is_nan() => self.nan_is_land,
            _ if Some(value) == self.nodata => false,
            None => value != T::default(),
            Some(ranges) => (ranges.get(ranges.partition_point(|range| range.1 < value)))
                .is_some_and(|range| range.0 <= value),
        }
    }

    /// [`Self::is_land`] for a row, in loops that vectorise.
    #[inline(always)]
    fn mark_land<S: Simd>(&self, simd: S, row: &[T], land: &mut [u64]) {
        let zero = T::default();
        match &self.ranges {
            None => {
                let nodata = self.nodata.unwrap_or(zero);
                mark(simd, row, land, |value| {
                    (value != zero) & (value != nodata) & !value.is_nan()
                });
            }
            Some(ranges) if ranges.len() <= FEW_RANGES && !self.nan_is_land => {
                let (has_nodata, nodata) = (self.nodata.is_some(), self.nodata.unwrap_or(zero));
                for &(low, high) in ranges {
                    mark(simd, row, land, |value| {
                        (low <= value) & (value <= high) & !(has_nodata & (value == nodata))
                    });
                }
            }
            Some(_) => self.look_up(row, land),
        }
    }

    #[inline(never)]
    fn look_up(&self, row: &[T], land: &mut [u64]) {
        for (col, &value) in row.iter().enumerate() {
            land[col / 64] |= u64::from(self.is_land(value)) << (col % 64);
        }
    }

    /// Finds the runs of a row whose land is marked, splitting them where the class changes.
    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, row: &[T], packed: &mut PackedRow) -> Result<()> {
        let PackedRow { land, starts, classes, .. } = packed;
        let has_classes = self.ranges.is_none() && (self.by_class || T::IS_FLOAT);
        let first_word = land.iter().position(|&word| word != 0).filter(|_| has_classes);
        if let Some(word) = first_word {
            let first = row[word * 64 + land[word].trailing_zeros() as usize];
            mark(simd, row, starts, |value| value == first);
            let others =
                land.iter().zip(&*starts).fold(0, |any, (land, same)| any | (land & !same));
            if others == 0 {
                packed.sole_class = Some(first.class().ok_or_else(|| needs_land(row))?);
            } else {
                // Marks the last cell before each change; the shift below makes it the first after.
                starts.fill(0);
                mark_pairs(simd, &row[..row.len() - 1], &row[1..], starts, |a, b| a != b);
                let mut carry = 1;
                for (word, (start, &land)) in starts.iter_mut().zip(&*land).enumerate() {
                    let breaks = *start | !land;
                    *start = land & (breaks << 1 | carry);
                    carry = breaks >> 63;
                    for bit in ones(*start) {
                        let class = row[word * 64 + bit as usize].class();
                        classes.push(class.ok_or_else(|| needs_land(row))?);
                    }
                }
                packed.sole_class = None;
            }
            packed.unsigned_classes = T::IS_U64;
        }
        if !self.by_class {
            packed.sole_class = Some(1);
        }
        if packed.sole_class.is_some() {
            packed.mark_plain_starts();
        }
        Ok(())
    }
}

impl PackedRow {
    #[inline(always)]
    fn clear(&mut self, cols: usize) {
        for words in [&mut self.land, &mut self.starts] {
            words.clear();
            words.resize(cols.div_ceil(64), 0);
        }
        self.classes.clear();
        self.sole_class = Some(1);
        self.unsigned_classes = false;
    }

    #[inline(always)]
    fn mark_plain_starts(&mut self) {
        let land = &self.land;
        self.starts[0] = land[0] & !(land[0] << 1);
        for ((start, word), before) in self.starts[1..].iter_mut().zip(&land[1..]).zip(land) {
            *start = word & !(word << 1 | before >> 63);
        }
    }

    /// Takes the cells where `valid` is 0 out of the land.
    #[inline(never)]
    fn mask(&mut self, valid: &[u8]) {
        mark_nonzero(valid, &mut self.starts);
        for (land, valid) in self.land.iter_mut().zip(&mut self.starts) {
            *land &= std::mem::take(valid);
        }
    }
}

/// Some rows on their way to [`Take`].
struct Packer<'a, 'b> {
    rows: Rows<'a>,
    count: usize,
    cols: usize,
    packed: &'a mut PackedRow,
    take: Take<'b>,
}

impl Packer<'_, '_> {
    #[inline(always)]
    fn mask(&mut self, row: usize) {
        if let Some(valid) = self.rows.valid {
            self.packed.mask(&valid[row * self.cols..][..self.cols]);
        }
    }

    fn numbers<T: Value>(mut self, values: &[T], rule: &Typed<T>) -> Result<()> {
        vectorized!(simd => {
            for index in 0..self.count {
                let row = &values[index * self.cols..][..self.cols];
                self.packed.clear(self.cols);
                rule.mark_land(simd, row, &mut self.packed.land);
                self.mask(index);
                rule.classify(simd, row, self.packed)?;
                (self.take)(self.packed)?;
            }
            Ok(())
        })
    }

    fn two_valued(
        mut self,
        bytes: &[u8],
        rule: &Typed<u8>,
        mark_ones: fn(&[u8], &mut [u64]),
    ) -> Result<()> {
        let row_len = self.rows.values.row_len(self.cols);
        let [zeros, ones] = [0, 1].map(|value| if rule.is_land(value) { u64::MAX } else { 0 });
        for index in 0..self.count {
            self.packed.clear(self.cols);
            let land = &mut self.packed.land;
            mark_ones(&bytes[index * row_len..][..row_len], land);
            land.iter_mut().for_each(|word| *word = (*word & ones) | (!*word & zeros));
            land[(self.cols - 1) / 64] &= u64::MAX >> (63 - (self.cols - 1) % 64);
            self.mask(index);
            self.packed.mark_plain_starts();
            (self.take)(self.packed)?;
        }
        Ok(())
    }
}

fn mark_nonzero(bytes: &[u8], words: &mut [u64]) {
    vectorized!(simd => mark(simd, bytes, words, |byte| byte != 0));
}

fn spread_bits(bytes: &[u8], words: &mut [u64]) {
    bytemuck::cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
    vectorized!(_ => for word in words {
        *word = u64::from_be(*word).reverse_bits();
    });
}

#[cold]
fn needs_land<T: Value>(row: &[T]) -> Error {
    let mut seen: Vec<T> = Vec::new();
    for &value in row.iter().filter(|value| value.class().is_none() && !value.is_nan()) {
        if seen.len() < 6 && !seen.contains(&value) {
            seen.push(value);
        }
    }
    let seen: Vec<String> = seen.iter().map(|value| format!("{value:?}")).collect();
    Error::Unusable(format!(
        "the map holds values that are fractional or too large to be classes, such as {}: \
         say which are land with --land, for example --land 0.5..",
        seen.join(", ")
    ))
}
