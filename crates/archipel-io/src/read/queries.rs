//! Lists of starts and goals: CSV, or a MovingAI scenario.

use archipel::{Cell, Grid};

use super::source::input::Input;
use super::{Record, records};
use crate::{Error, Result};

const COLUMNS: [&str; 4] = ["from_row", "from_col", "to_row", "to_col"];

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
        let (mut queries, mut columns) = (Self::default(), None);
        // Lines above a header are titles. Above bare numbers they may name other columns.
        let mut title = None;
        records(input, |record| {
            if let Some(columns) = &columns {
                return queries.add(columns, record);
            }
            columns = Columns::of(record);
            if columns.is_some() || record.text(0).starts_with('#') {
                return Ok(());
            }
            if record.len() > 1 && (0..record.len()).all(|at| record.number(at).is_some()) {
                let columns = columns.insert(Columns::Bare);
                return title.take().map_or_else(|| queries.add(columns, record), Err);
            }
            let (header, found) = (COLUMNS.join(","), record.text(0));
            title = Some(format!("expected {header} above this line, found \"{found:.30}\""));
            Ok(())
        })?;
        let Some(columns) = columns else {
            let header = COLUMNS.join(",");
            return Err(Error::unusable(format!(
                "the file of queries is empty, or lacks the header {header}"
            )));
        };
        Ok(Self { is_scenario: matches!(columns, Columns::Scenario), ..queries })
    }

    fn add(&mut self, columns: &Columns, record: &Record) -> Result<(), String> {
        let count = record.len();
        let number = |at: usize, name: &str| {
            let number = record.number(at).filter(|number| f64::from(*number as u32) == *number);
            number.map(|number| number as u32).ok_or_else(|| {
                let found: String = record.text(at).chars().take(30).collect();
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

impl Columns {
    /// The columns that `record` announces, if it is a header.
    fn of(record: &Record) -> Option<Self> {
        if record.text(0).starts_with("version") && record.len() <= 2 {
            return Some(Self::Scenario);
        }
        let place =
            |name: &str| (0..record.len()).find(|&at| record.name(at) == name.replace('_', ""));
        let [from_row, from_col, to_row, to_col] = COLUMNS.map(place);
        Some(Self::Named([from_row?, from_col?, to_row?, to_col?]))
    }
}
