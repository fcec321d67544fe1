//! `archipel explain`.

mod animation;
mod comparison;

use std::path::PathBuf;
use std::time::Instant;

use archipel::textbook::{Method, Question};
use archipel::{Cell, Error, GapRule, Islands, Metric, Result};
use archipel_io::MetricName;
use archipel_io::request::{self, End};
use clap::{Args, ValueEnum};

use crate::options::{Common, cell, one_of};
use crate::report::ending;
use crate::task::Task;
use animation::Animation;
use comparison::{Comparison, Trial};

/// Unless it is named, a method is skipped past this many visits: a few seconds' work.
const MOST_VISITS: f64 = 5e7;

const EXAMPLES: &str = "\
Examples:
  archipel explain bridge map.txt
  archipel explain bridge map.txt --method lockstep --show
  archipel explain diameter map.txt --method bounds --draw bounds.gif
  archipel explain path maze.txt --land 0 --cross 1 --method layered --show";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// What to find, in steps
    problem: Problem,

    /// Run only this method, however long it takes
    #[arg(long, value_parser = one_of(Method::BRIDGE.into_iter().chain(Method::DIAMETER).chain([Method::Layered]).chain(Method::PATH).map(|method| (method.name(), method))))]
    method: Option<Method>,

    /// Let a bridge join islands of different classes
    #[arg(long)]
    any_class: bool,

    /// A path's start, counted from 0 [default: the top left cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    from: Option<End>,

    /// A path's goal [default: the bottom right cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    to: Option<End>,

    /// Let a path pass through at most K cells that are not land
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    cross: Option<u64>,

    /// Print a JSON list with a result for each method that ran
    #[arg(long, conflicts_with = "show", help_heading = "Output")]
    json: bool,

    /// Animate the method in the terminal, or print its frames [default method: the last]
    #[arg(long, help_heading = "Output")]
    show: bool,

    /// Save the method's animation, or with .png its last frame
    #[arg(long, value_name = "FILE.gif", help_heading = "Output")]
    draw: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Problem {
    Bridge,
    Diameter,
    Path,
}

impl Explain {
    pub fn run(&self) -> Result<()> {
        let methods = self.methods()?;
        let mut settings = self.common.settings();
        if settings
            .metric
            .replace(MetricName::Steps)
            .is_some_and(|given| given != MetricName::Steps)
            || settings.cell_size.is_some()
        {
            return Err(Error::wrong_call(
                "the textbook methods count steps: leave out --metric and --cell-size",
            ));
        }
        let mut task = Task::new(&self.common)?;
        let plan =
            |path| Ok::<_, Error>((ending(path, &animation::FORMATS)?, task.outputs.plan(path)?));
        let file = self.draw.as_deref().map(plan).transpose()?;
        task.draws = self.show || file.is_some();
        let map = task.open(&request::Diameter, settings)?;
        if map.volume().is_some() {
            return Err(Error::wrong_call("explain does not work on a volume"));
        }
        let (islands, cross) = (map.islands(), self.cross.unwrap_or(0));
        let ends =
            request::Path { from: self.from, to: self.to, ..Default::default() }.ends(&map)?;
        let question = Question { any_class: self.any_class, ends: Some(ends), cross };
        let rule = GapRule { any_class: self.any_class, ..map.gap_rule() };

        let (engine_length, engine_seconds) = timed(|| self.engine(islands, rule, ends))?;
        let mut comparison = Comparison { engine_length, engine_seconds, trials: Vec::new() };
        for &method in &methods {
            comparison.trials.push((method, self.try_method(&task, method, islands, question)?));
        }
        if let Some(&method) = methods.last().filter(|_| self.show || file.is_some()) {
            let animation = Animation::new(method, &map, question)?;
            if let Some((format, destination)) = file {
                animation.save(format, task.create(&destination)?)?;
            }
            task.commit()?;
            if self.show {
                animation.show()?;
            }
        }
        if self.json {
            task.console.print_json(&comparison.records())
        } else {
            task.console.print(comparison)
        }
    }

    fn methods(&self) -> Result<Vec<Method>> {
        if self.problem != Problem::Path
            && (self.from.or(self.to).is_some() || self.cross.is_some())
        {
            return Err(Error::wrong_call("--from, --to and --cross apply only to `explain path`"));
        }
        if self.problem != Problem::Bridge && self.any_class {
            return Err(Error::wrong_call("--any-class applies only to `explain bridge`"));
        }
        let crosses = self.cross > Some(0) || self.method == Some(Method::Layered);
        let (problem, ladder) = match self.problem {
            Problem::Path if crosses => ("path with --cross", &Method::CROSSING[..]),
            Problem::Path => ("path", &Method::PATH[..]),
            Problem::Bridge => ("bridge", &Method::BRIDGE[..]),
            Problem::Diameter => ("diameter", &Method::DIAMETER[..]),
        };
        match self.method {
            None => Ok(ladder.to_vec()),
            Some(method) if ladder.contains(&method) => Ok(vec![method]),
            Some(method) => {
                let names: Vec<_> = ladder.iter().map(|method| method.name()).collect();
                let (method, names) = (method.name(), names.join(", "));
                Err(Error::wrong_call(format!(
                    "{method} does not find the {problem}; its methods are {names}"
                )))
            }
        }
    }

    fn engine(
        &self,
        islands: &Islands,
        rule: GapRule,
        [from, to]: [Cell; 2],
    ) -> Result<Option<u32>> {
        Ok(match self.problem {
            Problem::Bridge => {
                archipel::bridge(islands, &Metric::Steps, rule)?.map(|found| found.length as u32)
            }
            Problem::Path => {
                archipel::path(islands, &Metric::Steps, from, to, self.cross.unwrap_or(0))?
                    .map(|found| found.length as u32)
            }
            Problem::Diameter => {
                archipel::diameter(islands, &Metric::Steps)?.map(|found| found.length as u32)
            }
        })
    }

    fn try_method(
        &self,
        task: &Task,
        method: Method,
        islands: &Islands,
        question: Question,
    ) -> Result<Trial> {
        if self.method.is_none() {
            let estimate = method.estimate_visits(islands, question)?;
            if estimate > MOST_VISITS {
                task.console.note(format_args!(
                    "note: {0} is skipped, as it would visit about {estimate:.1e} cells; \
                     --method {0} runs it",
                    method.name(),
                ));
                return Ok(Trial::Skipped { estimate });
            }
        }
        let (outcome, seconds) = timed(|| method.run(islands, question, None))?;
        let length = outcome.answer.map(|answer| answer.length);
        Ok(Trial::Ran { length, cells_visited: outcome.cells_visited, seconds })
    }
}

fn timed<T>(action: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((action()?, start.elapsed().as_secs_f64()))
}
