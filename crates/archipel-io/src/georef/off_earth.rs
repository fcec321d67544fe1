//! Marks the cells that lie off the Earth as nodata, as a map is read.

use std::sync::{Arc, OnceLock};

use archipel::{Number, Projected, Result, RowSink, RowSource, Rows, Strip};

/// A source whose cells are masked where they are off the Earth.
pub(crate) struct OnEarth<'s, 'a> {
    source: &'s mut dyn RowSource<'a>,
    earth: Arc<Projected>,
    /// The first row of the next strip. A strip learns its height only by being decoded.
    next_row: Arc<OnceLock<u32>>,
}

impl<'s, 'a> OnEarth<'s, 'a> {
    pub fn new(source: &'s mut dyn RowSource<'a>, earth: Arc<Projected>) -> Self {
        Self { source, earth, next_row: Arc::new(0.into()) }
    }
}

impl<'a> RowSource<'a> for OnEarth<'_, 'a> {
    fn cols(&self) -> usize {
        self.source.cols()
    }

    fn rows(&self) -> Option<u64> {
        self.source.rows()
    }

    fn nodata(&self) -> Option<Number> {
        self.source.nodata()
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let Some(strip) = self.source.next_strip()? else { return Ok(None) };
        let first = std::mem::take(&mut self.next_row);
        let next = NextRow(Arc::clone(&self.next_row));
        let earth = Arc::clone(&self.earth);
        Ok(Some(Box::new(move |sink| {
            let next = next;
            let mut masking = Masking { sink, earth: &earth, first, count: 0, valid: Vec::new() };
            strip(&mut masking)?;
            next.0.get_or_init(|| masking.row());
            Ok(())
        })))
    }
}

/// Tells the next strip where it starts. A strip that fails must not leave it waiting.
struct NextRow(Arc<OnceLock<u32>>);

impl Drop for NextRow {
    fn drop(&mut self) {
        self.0.get_or_init(|| u32::MAX);
    }
}

struct Masking<'a> {
    sink: &'a mut dyn RowSink,
    earth: &'a Projected,
    first: Arc<OnceLock<u32>>,
    count: u32,
    valid: Vec<u8>,
}

impl Masking<'_> {
    fn row(&self) -> u32 {
        self.first.wait().saturating_add(self.count)
    }
}

impl RowSink for Masking<'_> {
    fn push(&mut self, rows: Rows<'_>) -> Result<()> {
        let [height, cols] = self.earth.size();
        for index in 0..rows.count(cols as usize)? {
            let row = self.row();
            self.count += 1;
            let Rows { values, valid } = rows.slice(index..index + 1, cols as usize);
            self.valid.clear();
            for range in if row < height { self.earth.on_earth(row) } else { &[] } {
                let range = range.start as usize..range.end as usize;
                self.valid.resize(range.start, 0);
                match valid {
                    Some(valid) => self.valid.extend_from_slice(&valid[range]),
                    None => self.valid.resize(range.end, 1),
                }
            }
            self.valid.resize(cols as usize, 0);
            self.sink.push(Rows { values, valid: Some(&self.valid) })?;
        }
        Ok(())
    }
}
