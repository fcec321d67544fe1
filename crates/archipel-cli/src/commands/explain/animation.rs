//! A method's fronts, a level a frame, in the terminal or as a GIF.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use archipel::textbook::{Frame, Method};
use archipel::{Islands, Result};
use archipel_io::draw::{Fronts, Gif, Overlay, Scene};
use archipel_io::write::{Lines, OutputFile, failed};

use crate::report::{counted, grouped, terminal_room};

/// A longer run shows half this many levels one by one, and then fast-forwards through the rest.
const MOST_FRAMES: u64 = 300;
/// Frames share this time, within the two limits below.
const RUNNING_TIME: Duration = Duration::from_secs(8);
const FRAME_TIMES: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(500)];
const ANSWER_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub enum Format {
    Gif,
    Png,
}

pub const FORMATS: [(&str, Format); 2] = [("gif", Format::Gif), ("png", Format::Png)];

pub struct Animation<'a> {
    method: Method,
    islands: &'a Islands,
    any_class: bool,
    levels: u64,
}

impl<'a> Animation<'a> {
    /// Runs the method once, to learn how many levels there are to show.
    pub fn new(method: Method, islands: &'a Islands, any_class: bool) -> Result<Self> {
        let mut levels = 0;
        method.run(islands, any_class, Some(&mut |_| levels += 1))?;
        Ok(Self { method, islands, any_class, levels })
    }

    pub fn save(&self, format: Format, file: OutputFile) -> Result<()> {
        let mut out = BufWriter::new(file);
        match format {
            Format::Gif => {
                let mut gif = Gif::new(&mut out, &Scene::new(self.islands)).map_err(failed)?;
                self.play(|scene, time| gif.push(scene, time.unwrap_or(ANSWER_TIME)))?;
                gif.finish().map_err(failed)?;
            }
            Format::Png => {
                self.play(
                    |scene, time| {
                        if time.is_none() { out.write_all(&scene.to_png()) } else { Ok(()) }
                    },
                )?
            }
        }
        out.flush().map_err(failed)
    }

    /// On a terminal each frame replaces the last. Elsewhere they follow one another.
    pub fn show(&self) -> Result<()> {
        let (columns, lines) = terminal_room();
        let live = io::stdout().is_terminal();
        self.play(|scene, time| {
            let text = scene.to_text(columns, lines);
            anstream::stdout().write_all(text.as_bytes())?;
            let mut out = io::stdout();
            match time.filter(|_| live) {
                Some(time) => {
                    std::thread::sleep(time);
                    // Up to the caption, clear it, and on up to the frame's first line.
                    write!(out, "\x1b[A\x1b[K\x1b[{}A", text.lines().count() - 1)
                }
                None => writeln!(out),
            }
        })
    }

    /// Gives `draw` each frame with the time to show it, and then the answer with no time.
    fn play(&self, mut draw: impl FnMut(&Scene, Option<Duration>) -> io::Result<()>) -> Result<()> {
        let (name, work) = (self.method.name(), self.islands.work());
        let time = (RUNNING_TIME / self.levels.clamp(1, MOST_FRAMES) as u32)
            .clamp(FRAME_TIMES[0], FRAME_TIMES[1]);
        let one_by_one = MOST_FRAMES / 2;
        let stride = self.levels.saturating_sub(one_by_one).div_ceil(one_by_one);
        let mut fronts = Fronts::new(self.islands.grid());
        let (mut seen, mut drawn) = (0, Ok(()));
        let mut viewer = |frame: Frame| {
            fronts.advance(frame.search, frame.level, frame.cells.iter().copied());
            seen += 1;
            let hurried = seen > one_by_one && stride > 1;
            if drawn.is_err() || (hurried && seen % stride != 0) || work.check().is_err() {
                return;
            }
            let (search, visited) = (grouped(frame.search), grouped(frame.cells_visited));
            let pace = if hurried { " >>" } else { "" };
            let caption =
                format!("{name}: search {search}, level {}, {visited} visited{pace}", frame.level);
            drawn = draw(
                &Scene::new(self.islands)
                    .with_overlay(Overlay::Fronts(&fronts))
                    .with_caption(caption),
                Some(time),
            );
        };
        let outcome = self.method.run(self.islands, self.any_class, Some(&mut viewer))?;
        drawn.map_err(failed)?;

        let found = outcome
            .answer
            .as_ref()
            .map_or("no answer".into(), |answer| counted(answer.length.into(), "step"));
        let route = outcome.answer.map(|answer| answer.route).unwrap_or_default();
        let caption =
            format!("{name}: {found}, {} visited", counted(outcome.cells_visited, "cell"));
        draw(&Scene::new(self.islands).with_lines(Lines::Route(&route)).with_caption(caption), None)
            .map_err(failed)
    }
}
