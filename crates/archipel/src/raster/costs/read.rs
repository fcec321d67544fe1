//! Takes the costs from a map's rows as they pass by.

use std::sync::{Arc, Mutex, PoisonError};

use super::{
    Block, CostRange, CostTable, Costs, Palette,
    table::{DEAREST, fault},
};
use crate::{
    Error, Legend, Number, Opt, Result, RowSink, RowSource, Rows, Strip, Values, Work, message,
    simd::vectorized,
};

/// How many of the values that lack a cost are named.
const MOST_NAMED: usize = 30;
/// Whole values below this are looked up in an array.
const SMALL: usize = 1 << 12;
/// Stands for the cost of a value that has none.
const LACKING: u32 = u32::MAX;

impl Costs {
    /// Like [`read`](Self::read), while `other` reads the same rows to their end. So a map is
    /// labelled and costed in one pass.
    pub fn read_during<'a, T, E: From<Error>>(
        source: &mut dyn RowSource<'a>,
        table: Option<&CostTable>,
        work: &Work,
        other: impl FnOnce(&mut dyn RowSource<'a>) -> Result<T, E>,
    ) -> Result<(Self, T), E> {
        work.reserve((SMALL * size_of::<u32>()) as u64, "the table of costs")?;
        let reader = Arc::new(Reader::new(source, table, work));
        let result = other(&mut Tap { source, reader: reader.clone(), strips: 0 })?;
        Ok((reader.finish()?, result))
    }
}

/// Reads a source to its end, and keeps nothing.
pub(super) fn drain(source: &mut dyn RowSource<'_>, work: &Work) -> Result<()> {
    struct Progress<'a>(&'a Work, usize);
    impl RowSink for Progress<'_> {
        fn push(&mut self, rows: Rows<'_>) -> Result<()> {
            self.0.advance(rows.count(self.1)? as u64);
            self.0.check()
        }
    }
    let (cols, mut ended) = (source.cols(), false);
    let cost = source.rows().map_or(u64::MAX, |rows| rows.saturating_mul(cols as u64));
    let strips = std::iter::from_fn(|| {
        let strip = if ended { None } else { source.next_strip().transpose() };
        ended = !matches!(strip, Some(Ok(_)));
        strip
    });
    work.map(strips, cost, |strip| strip?(&mut Progress(work, cols))).map(drop)
}

/// A source whose rows also go to a [`Reader`].
struct Tap<'s, 'a> {
    source: &'s mut dyn RowSource<'a>,
    reader: Arc<Reader>,
    strips: usize,
}

impl<'a> RowSource<'a> for Tap<'_, 'a> {
    fn cols(&self) -> usize {
        self.source.cols()
    }

    fn rows(&self) -> Option<u64> {
        self.source.rows()
    }

    fn legend(&self) -> Legend {
        self.source.legend()
    }

    fn nodata(&self) -> Option<Number> {
        self.source.nodata()
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let Some(strip) = self.source.next_strip()? else { return Ok(None) };
        let (reader, index) = (self.reader.clone(), self.strips);
        self.strips += 1;
        Ok(Some(Box::new(move |sink| {
            let mut part = Part { index, ..Part::default() };
            strip(&mut Both { reader: &reader, part: &mut part, sink })?;
            reader.parts.lock().unwrap_or_else(PoisonError::into_inner).push(part);
            Ok(())
        })))
    }
}

struct Both<'a> {
    reader: &'a Reader,
    part: &'a mut Part,
    sink: &'a mut dyn RowSink,
}

impl RowSink for Both<'_> {
    fn push(&mut self, rows: Rows<'_>) -> Result<()> {
        self.sink.push(rows)?;
        self.reader.take(rows, self.part)
    }
}

/// What came of one strip.
#[derive(Default)]
struct Part {
    index: usize,
    rows: usize,
    blocks: Vec<Block>,
    range: Option<CostRange>,
    /// The lowest of the values that lack a cost, in order.
    lacking: Vec<f64>,
    /// The row, the column and the value of the first cell whose value is no cost.
    wrong: Option<(usize, usize, f64)>,
}

impl Part {
    fn lack(&mut self, value: f64) {
        if let Err(at) = self.lacking.binary_search_by(|other| other.total_cmp(&value)) {
            self.lacking.insert(at, value);
            self.lacking.truncate(MOST_NAMED + 1);
        }
    }
}

struct Reader {
    cols: usize,
    nodata: Option<Number>,
    /// The value of the symbols that the legend lists.
    other_symbols: Option<Number>,
    legend: Legend,
    table: Option<CostTable>,
    /// The table's distinct costs, and the index among them for each small value.
    costs: Vec<f64>,
    small: Vec<u32>,
    /// What the codes stand for if they are those indices, and if they are the map's own bytes.
    /// There NaN stands for no cost.
    palettes: [Arc<Palette>; 2],
    parts: Mutex<Vec<Part>>,
    work: Work,
}

impl Reader {
    fn new(source: &dyn RowSource<'_>, table: Option<&CostTable>, work: &Work) -> Self {
        let (legend, mut nodata) = (source.legend(), source.nodata());
        // A drawing's other symbols are no land, but they are not unknown either.
        let is_drawn = table.is_some_and(|table| {
            table.symbols().next().is_some() || nodata == Some(Number::Int(255))
        });
        let other_symbols = nodata.take_if(|_| is_drawn && matches!(legend, Legend::Symbols(_)));
        let costs = table.map_or(Vec::new(), CostTable::distinct_costs);
        let of_byte = |byte: usize| match (byte as f64, table) {
            (value, _) if nodata.is_some_and(|nodata| nodata.to_f64() == value) => f64::INFINITY,
            (value, Some(table)) => table.cost_in(value, &legend).unwrap_or(f64::NAN),
            (value, None) => value,
        };
        let of_index = |index: usize| costs.get(index).copied().unwrap_or(f64::NAN);
        let palettes = [Palette::new(of_index), Palette::new(of_byte)];
        let (cols, table, work) = (source.cols(), table.cloned(), work.clone());
        let (small, parts) = Default::default();
        let mut reader = Self {
            cols,
            nodata,
            other_symbols,
            legend,
            table,
            costs,
            small,
            palettes,
            parts,
            work,
        };
        if reader.table.is_some() {
            reader.small = (0..SMALL).map(|value| reader.index(value as f64)).collect();
        }
        reader
    }

    /// Where a value's cost is among the table's.
    fn index(&self, value: f64) -> u32 {
        let listed = self.table.as_ref().and_then(|table| table.cost_in(value, &self.legend));
        let cost = if value.is_nan() { Some(f64::INFINITY) } else { listed };
        cost.map_or(LACKING, |cost| self.costs.partition_point(|&other| other < cost) as u32)
    }

    fn take(&self, rows: Rows<'_>, part: &mut Part) -> Result<()> {
        let (cols, count) = (self.cols, rows.count(self.cols)?);
        let is_coded = self.table.is_some() && self.costs.len() <= 256;
        self.work.reserve((count * cols) as u64 * if is_coded { 1 } else { 4 }, "the costs")?;
        let mut range = CostRange::EMPTY;
        let block = if let (Values::U8(bytes), None) = (rows.values, rows.valid) {
            let (palette, mut seen) = (&self.palettes[1], [false; 256]);
            bytes.iter().for_each(|&byte| seen[usize::from(byte)] = true);
            for (value, &cost) in palette.rounded.iter().enumerate().filter(|(at, _)| seen[*at]) {
                match cost.is_nan() {
                    true => part.lack(value as f64),
                    false => range = range.union(CostRange::of([cost].into_iter())),
                }
            }
            Block::Coded(bytes.to_vec(), palette.clone())
        } else {
            let (mut values, mut indices) = (Vec::new(), Vec::new());
            let mut codes = Vec::with_capacity(if is_coded { count * cols } else { 0 });
            let mut costs = Vec::with_capacity(if is_coded { 0 } else { count * cols });
            for row in 0..count {
                rows.slice(row..row + 1, cols).to_f64(cols, self.nodata, &mut values);
                if self.table.is_none() {
                    range = range.union(Self::as_costs(&values, part.rows + row, part, &mut costs));
                    continue;
                }
                self.look_up(&values, part, &mut indices);
                let cost = |&index: &u32| self.costs[index as usize] as f32;
                range = range.union(CostRange::of(indices.iter().map(cost)));
                match is_coded {
                    true => codes.extend(indices.iter().map(|&index| index as u8)),
                    false => costs.extend(indices.iter().map(cost)),
                }
            }
            if is_coded {
                Block::Coded(codes, self.palettes[0].clone())
            } else {
                Block::Plain(costs)
            }
        };
        part.blocks.push(block);
        part.range = Some(part.range.map_or(range, |before| before.union(range)));
        part.rows += count;
        Ok(())
    }

    /// Adds a row's values to `costs`.
    fn as_costs(values: &[f64], row: usize, part: &mut Part, costs: &mut Vec<f32>) -> CostRange {
        let before = costs.len();
        costs.resize(before + values.len(), 0.0);
        let (mut is_wrong, costs) = (false, &mut costs[before..]);
        let range = vectorized!(_ => {
            for (cost, &value) in costs.iter_mut().zip(values) {
                is_wrong |= (value < 0.0) | ((value > DEAREST) & (value < f64::INFINITY));
                *cost = if value.is_nan() { f32::INFINITY } else { value.abs() as f32 };
            }
            CostRange::of(costs.iter().copied())
        });
        if is_wrong && part.wrong.is_none() {
            let col = values.iter().position(|&value| fault(value).is_some());
            part.wrong = col.map(|col| (row, col, values[col]));
        }
        range
    }

    /// Replaces `indices` by where the cost of each value is among the table's.
    fn look_up(&self, values: &[f64], part: &mut Part, indices: &mut Vec<u32>) {
        let mut last = (f64::NAN.to_bits(), self.index(f64::NAN));
        indices.clear();
        indices.extend(values.iter().map(|&value| {
            let index = match self.small.get(value as u32 as usize) {
                Some(&index) if f64::from(value as u32) == value => index,
                _ if value.to_bits() == last.0 => last.1,
                _ => {
                    last = (value.to_bits(), self.index(value));
                    last.1
                }
            };
            if index == LACKING {
                part.lack(value);
            }
            if index == LACKING { 0 } else { index }
        }));
    }

    fn finish(&self) -> Result<Costs> {
        let mut parts =
            std::mem::take(&mut *self.parts.lock().unwrap_or_else(PoisonError::into_inner));
        parts.sort_by_key(|part| part.index);
        let (mut all, mut range) = (Part::default(), CostRange::EMPTY);
        for part in parts {
            if let Some((row, col, value)) = part.wrong {
                let (row, fault) = (all.rows + row, fault(value).unwrap_or_default());
                let value = self.legend.name(value);
                return Err(Error::unusable(format!(
                    "the cost at ({row}, {col}) is {value}, {fault}"
                )));
            }
            part.lacking.into_iter().for_each(|value| all.lack(value));
            range = part.range.map_or(range, |other| range.union(other));
            all.rows += part.rows;
            all.blocks.extend(part.blocks);
        }
        if all.lacking.is_empty() {
            return Ok(Costs::new(self.cols, all.blocks, range));
        }
        let name = |&value: &f64| match &self.legend {
            Legend::Symbols(symbols)
                if self.other_symbols.is_some_and(|other| other.to_f64() == value) =>
            {
                symbols.iter().map(|symbol| format!("{symbol:?}")).collect::<Vec<_>>().join(", ")
            }
            legend => legend.name(value),
        };
        let named = all.lacking.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
        let plural = if named.contains(", ") { "s" } else { "" };
        let more = if all.lacking.len() > MOST_NAMED { " and more" } else { "" };
        Err(Error::unusable(message![
            Opt::Cost,
            format!(" gives no cost for the map's value{plural} {named}{more}: "),
            "add what is missing to the table, or * for all other values",
        ]))
    }
}
