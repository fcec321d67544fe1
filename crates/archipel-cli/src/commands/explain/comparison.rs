//! The methods' results, side by side with the engine's.

use std::fmt;

use archipel::textbook::Method;
use serde::Serialize;

use crate::report::grouped;

pub enum Trial {
    Ran { length: Option<u32>, cells_visited: u64, seconds: f64 },
    Skipped { estimate: f64 },
}

pub struct Comparison {
    pub trials: Vec<(Method, Trial)>,
    pub engine_length: Option<u32>,
    pub engine_seconds: f64,
}

/// One entry of `--json`.
#[derive(Serialize)]
pub struct Record {
    method: &'static str,
    length: Option<u32>,
    cells_visited: u64,
    seconds: f64,
    engine_length: Option<u32>,
    engine_seconds: f64,
}

impl Comparison {
    pub fn records(&self) -> Vec<Record> {
        let Self { engine_length, engine_seconds, .. } = *self;
        let record = |(method, trial): &(Method, Trial)| match *trial {
            Trial::Ran { length, cells_visited, seconds } => Some(Record {
                method: method.name(),
                length,
                cells_visited,
                seconds,
                engine_length,
                engine_seconds,
            }),
            Trial::Skipped { .. } => None,
        };
        self.trials.iter().filter_map(record).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |name: &str, [length, visited, time]: [&str; 3]| {
            writeln!(f, "{name:13} {length:>7} {visited:>15} {time:>12}")
        };
        let length =
            |length: Option<u32>| length.map_or("none".into(), |length| length.to_string());
        let time = |seconds: f64| format!("{:.3} ms", seconds * 1e3);
        row("method", ["length", "cells visited", "time"])?;
        for (method, trial) in &self.trials {
            match *trial {
                Trial::Ran { length: found, cells_visited, seconds } => {
                    row(method.name(), [&length(found), &grouped(cells_visited), &time(seconds)])?;
                }
                Trial::Skipped { estimate } => {
                    row(method.name(), ["skipped", &format!("about {estimate:.1e}"), "-"])?
                }
            }
        }
        row("engine", [&length(self.engine_length), "-", &time(self.engine_seconds)])?;
        self.trials
            .iter()
            .try_for_each(|(method, _)| write!(f, "\n{:13} {}", method.name(), method.summary()))
    }
}
