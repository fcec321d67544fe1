//! The tables with a row for each line on the map: a link, a bridge or a walk.

use super::{ColumnValues, Place, Table};
use crate::{Cell, GapRule, Islands, Link, Links, Metric, Numbering, Result, Work, find_links};

/// What [`find_links`] gives, as a table with a row for each pair.
///
/// ```
/// use archipel::{GapRule, Islands, Links, Metric, Rules, links};
///
/// let islands = Islands::from_cells(&[1u8, 0, 1, 0, 0, 1], 6, &Rules::default())?;
/// let gaps = |which| links(&islands, &Metric::Steps, GapRule::default(), which);
/// assert_eq!(gaps(Links::Within(4.0))?.floats("gap").unwrap(), [1.0, 4.0, 2.0]);
/// assert_eq!(gaps(Links::Spanning)?.floats("gap").unwrap(), [1.0, 2.0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn links(islands: &Islands, metric: &Metric, rule: GapRule, which: Links) -> Result<Table> {
    let links = find_links(islands, metric, rule, which)?;
    Table::of_links(islands.numbering(), &links, islands.work())
}

impl Table {
    /// The headings of a link's two islands.
    pub const PAIR: [&str; 2] = ["island_a", "island_b"];
    /// The heading of a gap's size.
    pub const GAP: &str = "gap";
    /// The heading of the outlines, which no [`Column`](super::Column) holds.
    pub const OUTLINE: &str = "outline";
    /// The heading of a line's length.
    pub const LENGTH: &str = "length";

    /// A row for each link: `island_a`, `island_b`, their `gap`, its ends, `class_a` and `class_b`.
    pub fn of_links(numbering: &Numbering, links: &[Link], work: &Work) -> Result<Self> {
        work.reserve(72 * links.len() as u64, "the table of links")?;
        let mut table = Self::default();
        let islands = |end: usize| links.iter().map(move |link| link.islands[end]);
        for (end, name) in Self::PAIR.into_iter().enumerate() {
            table.push(name, ColumnValues::numbers(numbering, islands(end)));
        }
        table.push(Self::GAP, ColumnValues::Float(links.iter().map(|link| link.gap).collect()));
        for (end, place) in Place::ENDS.into_iter().enumerate() {
            table.push_cells(place, links.iter().map(|link| Some(link.ends[end])));
        }
        for (end, name) in ["class_a", "class_b"].into_iter().enumerate() {
            table.push(name, ColumnValues::classes(numbering, islands(end)));
        }
        Ok(table)
    }

    /// Adds the `length` of each row's route, if it has one.
    pub fn add_lengths(&mut self, lengths: impl Iterator<Item = Option<f64>>) {
        let lengths = lengths.map(|length| length.unwrap_or(f64::NAN));
        self.push(Self::LENGTH, ColumnValues::Float(lengths.collect()));
    }

    /// A row for one line, or none: its `length`, the numbers of the one or two islands that it
    /// lies on or joins, if any, and its ends.
    pub fn of_line(line: Option<(f64, &[u64], [Cell; 2])>) -> Self {
        let mut table = Self::default();
        table.push(Self::LENGTH, ColumnValues::Float(line.iter().map(|line| line.0).collect()));
        let islands = line.map_or(&[][..], |line| line.1);
        let names = if islands.len() == 2 { &Self::PAIR[..] } else { &[Self::ISLAND] };
        for (name, &number) in names.iter().zip(islands) {
            table.push(name, ColumnValues::Int(vec![number as i64]));
        }
        for (end, place) in Place::ENDS.into_iter().enumerate() {
            table.push_cells(place, line.iter().map(|line| Some(line.2[end])));
        }
        table
    }
}
