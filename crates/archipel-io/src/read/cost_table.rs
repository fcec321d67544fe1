//! A table of values and their costs, as a spreadsheet saves it.

use archipel::{CostTable, Listed};

use super::{Input, Record, records};
use crate::Result;

/// So many lines show whether a file is a table of costs or a map.
const SAMPLE_LINES: usize = 24;
/// Parts of the headings of the two columns, the surest first.
const COST_HEADINGS: [&str; 5] = ["cost", "resist", "friction", "imped", "weight"];
const VALUE_HEADINGS: [&str; 6] = ["value", "code", "class", "id", "categor", "cover"];

/// Whether an input is a table of costs. Two columns of numbers with no header are, unless the map
/// has two columns itself.
pub(crate) fn is_cost_table(input: Input<'_>, again: Input<'_>, map_cols: u64) -> Result<bool> {
    let stream = input.open()?;
    let is_utf16 = matches!(stream.head(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if stream.head().contains(&0) && !is_utf16 {
        return Ok(false);
    }
    let (mut lines, mut pairs, mut others, mut is_titled, mut is_headed) = (0, 0, 0, false, false);
    // The error that ends the sample says nothing.
    let _ = records(again, |record| {
        let has = |name| (0..record.len()).any(|at| record.name(at) == name);
        match (figures(record).count(), is_key(record, 0)) {
            (0, _) if has("x") && has("y") => others += 1,
            (0, _) => {
                is_headed |= others == 0
                    && record.len() > 1
                    && heading(record, &COST_HEADINGS, None).is_some();
                is_titled |= record.len() > 1;
            }
            (2, _) => pairs += 1,
            (_, is_data) => others += usize::from(is_data),
        }
        lines += 1;
        if lines < SAMPLE_LINES { Ok(()) } else { Err(String::new()) }
    });
    Ok(is_headed || (pairs > 0 && others == 0 && (is_titled || map_cols != 2)))
}

/// Reads the columns that a header names, or else each line's first and last number.
pub(crate) fn cost_table(input: Input<'_>) -> Result<CostTable> {
    let (mut table, mut named, mut has_begun) =
        (CostTable::default(), None::<(Vec<usize>, usize)>, false);
    records(input, |record| {
        if !has_begun && figures(record).next().is_none() {
            if let Some(cost) = heading(record, &COST_HEADINGS, None).filter(|_| record.len() > 1) {
                let likely =
                    VALUE_HEADINGS.iter().filter_map(|&word| heading(record, &[word], Some(cost)));
                named = Some((
                    likely.chain((0..record.len()).filter(|&at| at != cost)).collect(),
                    cost,
                ));
            }
            return Ok(());
        }
        has_begun = true;
        let (value, cost) = match &named {
            Some((values, cost)) => (values.iter().copied().find(|&at| is_key(record, at)), *cost),
            None => (figures(record).next(), figures(record).skip(1).last().unwrap_or(1)),
        };
        let (value, cost_text) = (value.unwrap_or(0), record.text(cost));
        // A value with a blank has no cost yet, and is named if the map holds it.
        if cost_text.is_empty() || (record.text(0).starts_with('#') && !is_key(record, 0)) {
            return Ok(());
        }
        let is_barrier = ["nodata", "barrier"].contains(&&*record.name(cost));
        let cost = (record.number(cost).or(is_barrier.then_some(f64::INFINITY)))
            .ok_or_else(|| format!("expected a cost, or inf for a barrier, not '{cost_text}'"))?;
        let number = record.number(value).filter(|number| number.is_finite());
        table
            .add(&number.map_or(record.text(value).into_owned(), |number| number.to_string()), cost)
    })?;
    Ok(table)
}

/// Whether a field is a number, a range, a colour or `*`.
fn is_key(record: &Record, at: usize) -> bool {
    let text = record.text(at);
    text == "*"
        || (!text.is_empty() && record.number(at).is_some())
        || matches!(text.parse(), Ok(Listed::Range(..) | Listed::Colour(_)))
}

fn figures(record: &Record) -> impl Iterator<Item = usize> {
    (0..record.len()).filter(|&at| is_key(record, at))
}

/// The first column, other than `taken`, whose name holds the earliest of these words.
fn heading(record: &Record, words: &[&str], taken: Option<usize>) -> Option<usize> {
    let holds =
        |word| (0..record.len()).find(|&at| Some(at) != taken && record.name(at).contains(word));
    words.iter().copied().find_map(holds)
}
