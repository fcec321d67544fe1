//! A method's fronts, a level a frame, in the terminal or as a GIF.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use archipel::Result;
use archipel::textbook::{Frame, Method, Question};
use archipel_io::Map;
use archipel_io::draw::{Fronts, Gif, Overlay, Scene};
use archipel_io::geometry::Lines;
use archipel_io::write::{OutputFile, failed};

use crate::report::{counted, grouped, terminal_room};

/// A longer run shows half this many levels one by one, and then fast-forwards through the rest.
const MOST_FRAMES: u64 = 300;
/// Frames share this time, within the two limits below.
const RUNNING_TIME: Duration = Duration::from_secs(8);
const FRAME_TIMES: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(500)];
const ANSWER_TIME: Duration = Duration::from_secs(3);
const LEGEND: &str =
    "Letters: land. Dots: not land. Numbers: steps from the start. @*@: the answer.";

#[derive(Clone, Copy)]
pub enum Format {
    Gif,
    Png,
}

pub const FORMATS: [(&str, Format); 2] = [("gif", Format::Gif), ("png", Format::Png)];

pub struct Animation<'a> {
    method: Method,
    map: &'a Map,
    question: Question,
    levels: u64,
    /// The greatest distance, and the highest owner.
    greatest: [u32; 2],
}

impl<'a> Animation<'a> {
    /// Runs the method once, to learn how many levels there are to show.
    pub fn new(method: Method, map: &'a Map, question: Question) -> Result<Self> {
        let (mut levels, mut greatest) = (0, [0; 2]);
        let mut count = |frame: Frame| {
            levels += 1;
            for visit in frame.cells {
                greatest = [greatest[0].max(visit.distance), greatest[1].max(visit.owner)];
            }
        };
        method.run(map.islands(), question, Some(&mut count))?;
        Ok(Self { method, map, question, levels, greatest })
    }

    fn fronts(&self) -> Fronts {
        let layers = (self.question.cross > 0).then_some(self.greatest[1]);
        Fronts::new(self.map.islands().grid(), self.greatest[0], layers)
    }

    /// The fronts so far, above a line on the method's progress and one on why it stops.
    fn scene<'s>(&'s self, fronts: &'s Fronts, progress: &str) -> Scene<'s> {
        let caption =
            format!("{}: {progress}\n{}", self.method.name(), self.method.stopping_rule());
        let scene = Scene::new(self.map.islands()).with_orientation(self.map.orientation());
        scene.with_overlay(Overlay::Fronts(fronts)).with_caption(caption)
    }

    pub fn save(&self, format: Format, file: OutputFile) -> Result<()> {
        let mut out = BufWriter::new(file);
        match format {
            Format::Gif => {
                let mut gif =
                    Gif::new(&mut out, &self.scene(&self.fronts(), "")).map_err(failed)?;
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
        writeln!(io::stdout(), "{LEGEND}").map_err(failed)?;
        self.play(|scene, time| {
            let text = scene.to_text(columns, lines.saturating_sub(usize::from(live)));
            anstream::stdout().write_all(text.as_bytes())?;
            let mut out = io::stdout();
            match time.filter(|_| live) {
                Some(time) => {
                    std::thread::sleep(time);
                    // Up through the caption, clearing it, and on up to the frame's first line.
                    let caption =
                        text.lines().rev().take_while(|line| !line.starts_with('└')).count();
                    let frame = text.lines().count() - caption;
                    write!(out, "{}\x1b[{frame}A", "\x1b[A\x1b[K".repeat(caption))
                }
                None => writeln!(out),
            }
        })
    }

    /// Gives `draw` each frame with the time to show it, and then the answer with no time.
    fn play(&self, mut draw: impl FnMut(&Scene, Option<Duration>) -> io::Result<()>) -> Result<()> {
        let work = self.map.work();
        let time = (RUNNING_TIME / self.levels.clamp(1, MOST_FRAMES) as u32)
            .clamp(FRAME_TIMES[0], FRAME_TIMES[1]);
        let one_by_one = MOST_FRAMES / 2;
        let stride = self.levels.saturating_sub(one_by_one).div_ceil(one_by_one);
        let mut fronts = self.fronts();
        let (mut seen, mut drawn) = (0, Ok(()));
        let mut viewer = |frame: Frame| {
            fronts.advance(frame);
            seen += 1;
            let hurried = seen > one_by_one && stride > 1;
            if drawn.is_err() || (hurried && seen % stride != 0) || work.check().is_err() {
                return;
            }
            let (search, visited) = (grouped(frame.search), grouped(frame.cells_visited));
            let pace = if hurried { " >>" } else { "" };
            let level = if self.method == Method::AStar { "estimate" } else { "level" };
            let progress =
                format!("search {search}, {level} {}, {visited} visited{pace}", frame.level);
            drawn = draw(&self.scene(&fronts, &progress), Some(time));
        };
        let outcome = self.method.run(self.map.islands(), self.question, Some(&mut viewer))?;
        drawn.map_err(failed)?;

        let found = outcome
            .answer
            .as_ref()
            .map_or("no answer".into(), |answer| counted(answer.length.into(), "step"));
        let route = outcome.answer.map(|answer| answer.route).unwrap_or_default();
        let result = format!("{found}, {} visited", counted(outcome.cells_visited, "cell"));
        fronts.finish();
        draw(&self.scene(&fronts, &result).with_lines(Lines::Route(&route)), None).map_err(failed)
    }
}
