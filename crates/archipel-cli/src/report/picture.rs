//! `--show` and `--draw`.

use std::io::{self, Write};

use archipel::Result;
use archipel_io::draw::Scene;
use archipel_io::write::{Destination, failed};
use terminal_size::{Height, Width, terminal_size_of};

use super::ending;
use crate::options::PictureOptions;
use crate::task::Task;

/// Columns and lines for a drawing that goes to a pipe or a file: a 100 × 100 map, cell for cell.
const ROOM_OFF_TERMINAL: (usize, usize) = (102, 53);
/// Lines left free for the answer, its summary and the prompt.
const SPARE_LINES: usize = 3;

/// The pictures that were asked for.
pub struct Pictures {
    show: bool,
    draw: Option<Destination>,
}

impl Pictures {
    pub fn plan(task: &mut Task, options: &PictureOptions) -> Result<Self> {
        task.draws = options.show || options.draw.is_some();
        let plan = |path| ending(path, &[("png", ())]).and_then(|()| task.outputs.plan(path));
        Ok(Self { show: options.show, draw: options.draw.as_deref().map(plan).transpose()? })
    }

    pub fn wanted(&self) -> bool {
        self.show || self.draw.is_some()
    }

    /// Writes the PNG, commits every file of the task, and shows the scene.
    ///
    /// If standard output `holds_data` for a program to read, the drawing goes to standard error.
    pub fn finish(
        &self,
        task: &mut Task,
        scene: Scene,
        caption: &str,
        holds_data: bool,
    ) -> Result<()> {
        if let Some(destination) = &self.draw {
            let png = scene.clone().with_caption(caption).to_png();
            task.create(destination)?.write_all(&png).map_err(failed)?;
        }
        task.commit()?;
        if !self.show {
            return Ok(());
        }
        let draw = |(columns, lines)| scene.to_text(columns, lines);
        let shown = match holds_data {
            true => {
                anstream::stderr().write_all(draw(room(terminal_size_of(io::stderr()))).as_bytes())
            }
            false => anstream::stdout().write_all(draw(terminal_room()).as_bytes()),
        };
        shown.map_err(failed)
    }
}

/// The columns and lines that a drawing on standard output may take.
pub fn terminal_room() -> (usize, usize) {
    room(terminal_size_of(io::stdout()))
}

fn room(terminal: Option<(Width, Height)>) -> (usize, usize) {
    terminal.map_or(ROOM_OFF_TERMINAL, |(Width(columns), Height(lines))| {
        (columns.into(), usize::from(lines).saturating_sub(SPARE_LINES))
    })
}
