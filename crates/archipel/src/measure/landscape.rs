//! The area of a whole map.

use crate::{
    Error, Islands, Metric, Result, Span,
    islands::{Band, Classes},
    shapes,
};

/// The area of all the cells that are not nodata, of a map [found with them](Islands::find_with_nodata).
pub fn landscape_area(islands: &Islands, metric: &Metric) -> Result<f64> {
    let nodata =
        islands.nodata().ok_or_else(|| Error::wrong_call("the map's nodata was not kept"))?;
    let (grid, work) = (islands.grid(), islands.work());
    work.reserve(24 * (nodata.run_count() + u64::from(grid.rows)), "the map's area")?;
    let (mut row_starts, mut spans) = (vec![0], Vec::new());
    for row in 0..grid.rows {
        let mut start = 0;
        for gap in nodata.row(row).spans.iter().chain(&[Span { start: grid.cols, end: grid.cols }])
        {
            spans.extend((start < gap.start).then_some(Span { start, end: gap.start }));
            start = gap.end;
        }
        row_starts.push(spans.len() as u32);
    }
    let (count, labels, classes) =
        (u32::from(!spans.is_empty()), vec![1; spans.len()], Classes::All(1));
    let band = Band {
        row_starts,
        spans,
        labels,
        pieces: count,
        classes: classes.clone(),
        unsigned_classes: false,
    };
    let whole = Islands::new(grid, vec![band], count, classes, work.clone());
    Ok(shapes(&whole, metric)?.first().map_or(0.0, |shape| shape.area))
}
