//! Lists of starts and goals: CSV, or a MovingAI scenario.

use archipel::{Cell, Grid};

use super::Input;
use super::text::{Block, Blocks};
use crate::{Error, Result};

const COLUMNS: [&str; 4] = ["from_row", "from_col", "to_row", "to_col"];
/// A header is looked for in so many lines, below any titles.
const MAX_TITLE_LINES: usize = 16;

/// Pairs of cells to find walks between.
///
/// ```
/// use archipel::Cell;
/// use archipel_io::{Input, Queries};
///
/// let csv = "from_row,from_col,to_row,to_col\n0,1,2,3\n";
/// let queries = Queries::read(Input::reader(csv.as_bytes()))?;
/// assert_eq!(queries.pairs, [(Cell { row: 0, col: 1 }, Cell { row: 2, col: 3 })]);
/// # Ok::<(), archipel_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Queries {
    /// Each start with its goal, in the file's order.
    pub pairs: Vec<(Cell, Cell)>,
    /// Whether the file is a MovingAI scenario.
    pub is_scenario: bool,
    /// The rows and columns of the map that a scenario was made for.
    size: Option<[u32; 2]>,
}

/// Splits lines into trimmed fields.
struct Splitter {
    /// `None` for runs of spaces.
    parser: Option<csv_core::Reader>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn like(line: &[u8]) -> Self {
        let delimiter =
            [b'\t', b';', b',', b'|'].into_iter().find(|byte| line.trim_ascii().contains(byte));
        let parser = delimiter.map(|byte| csv_core::ReaderBuilder::new().delimiter(byte).build());
        Self { parser, bytes: Vec::new(), ends: Vec::new() }
    }

    fn split<'s>(&'s mut self, line: &'s [u8]) -> Vec<&'s [u8]> {
        let Some(parser) = &mut self.parser else {
            return line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).collect();
        };
        self.bytes.resize(line.len() + 1, 0);
        self.ends.resize(line.len() + 2, 0);
        parser.reset();
        let (_, _, len, count) = parser.read_record(line, &mut self.bytes, &mut self.ends);
        let (.., last) = parser.read_record(&[], &mut self.bytes[len..], &mut self.ends[count..]);
        let ends = &self.ends[..count + last];
        let starts = [&0].into_iter().chain(ends);
        starts.zip(ends).map(|(&start, &end)| self.bytes[start..end].trim_ascii()).collect()
    }
}

/// Where the four numbers stand in a line.
enum Columns {
    Named([usize; 4]),
    Bare,
    /// A bucket, the map's name, its width and height, the four as x and y, and the length.
    Scenario,
}

impl Queries {
    /// Reads CSV with the columns `from_row,from_col,to_row,to_col`, which a header may put in any
    /// order among others, or a `.scen` file.
    pub fn read(input: Input<'_>) -> Result<Self> {
        let mut blocks = Blocks::new(input.open()?)?;
        let head = blocks.peek(MAX_TITLE_LINES)?;
        if head.rows.is_empty() {
            return Err(Error::unusable("the file of queries is empty"));
        }
        let (columns, mut splitter, header_end) = header(head);
        blocks.skip(header_end);
        let mut queries =
            Self { is_scenario: matches!(columns, Columns::Scenario), ..Self::default() };
        while let Some(block) = blocks.take()? {
            for line in &block.rows {
                let fields = splitter.split(&block.text[line.clone()]);
                if fields.iter().any(|field| !field.is_empty()) {
                    queries
                        .add(&columns, &fields)
                        .map_err(|message| block.error(line.start, message))?;
                }
            }
        }
        Ok(queries)
    }

    fn add(&mut self, columns: &Columns, fields: &[&[u8]]) -> Result<(), String> {
        let count = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let number = |at: usize, name: &str| {
            let field = fields.get(at).copied().unwrap_or_default();
            let number = fast_float2::parse::<f64, _>(field).ok();
            number
                .filter(|number| f64::from(*number as u32) == *number)
                .map(|number| number as u32)
                .ok_or_else(|| {
                    let found = String::from_utf8_lossy(&field[..field.len().min(30)]);
                    format!("expected {name} to be a whole number from 0, found {found:?}")
                })
        };
        let places = match columns {
            Columns::Named(places) => *places,
            Columns::Bare if count == 4 => [0, 1, 2, 3],
            Columns::Bare => {
                return Err(format!(
                    "expected the header {}, or four such numbers",
                    COLUMNS.join(",")
                ));
            }
            // Counted from the end, since the map's name may hold spaces.
            Columns::Scenario if count >= 9 => {
                self.size =
                    Some([number(count - 6, "the height")?, number(count - 7, "the width")?]);
                [count - 4, count - 5, count - 2, count - 3]
            }
            Columns::Scenario => {
                return Err(format!("expected a scenario's 9 fields, found {count}"));
            }
        };
        let [from_row, from_col, to_row, to_col] =
            [0, 1, 2, 3].map(|at| number(places[at], COLUMNS[at]));
        self.pairs
            .push((Cell { row: from_row?, col: from_col? }, Cell { row: to_row?, col: to_col? }));
        Ok(())
    }

    /// Refuses a scenario that was made for a map of another size.
    pub fn check_size(&self, grid: Grid) -> Result<()> {
        match self.size {
            Some([rows, cols]) if [rows, cols] != [grid.rows, grid.cols] => {
                Err(Error::unusable(format!(
                    "the scenario is for a map of {rows} rows and {cols} columns, and this has {} and {}",
                    grid.rows, grid.cols
                )))
            }
            _ => Ok(()),
        }
    }
}

/// The columns, how to split them, and where the header ends.
fn header(head: &Block) -> (Columns, Splitter, usize) {
    let first = head.row(0);
    if first.trim_ascii_start().starts_with(b"version") {
        return (Columns::Scenario, Splitter::like(b""), head.rows[0].end);
    }
    for line in head.rows.iter().take(MAX_TITLE_LINES) {
        let text = head.text[line.clone()].to_ascii_lowercase();
        let mut splitter = Splitter::like(&text);
        let fields = splitter.split(&text);
        let letters = |name: &[u8]| {
            name.iter().copied().filter(u8::is_ascii_alphanumeric).collect::<Vec<_>>()
        };
        let places = COLUMNS
            .map(|name| fields.iter().position(|field| letters(field) == letters(name.as_bytes())));
        if let [Some(a), Some(b), Some(c), Some(d)] = places {
            return (Columns::Named([a, b, c, d]), splitter, line.end);
        }
    }
    (Columns::Bare, Splitter::like(first), 0)
}
