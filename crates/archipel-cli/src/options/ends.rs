//! Places on the map, as they are typed.

use std::str::FromStr;

use archipel::Cell;
use archipel_io::request::{End, Source};

pub fn cell(text: &str) -> Result<End, &'static str> {
    let cell = two(text).map(|[row, col]| End::Cell(Cell { row, col }));
    cell.ok_or("a cell is a row and a column on the map, both counted from 0, as in 3,14")
}

/// A cell, or else the file of a mask.
pub fn source(text: &str) -> Result<Source, &'static str> {
    let is_numbers =
        text.chars().all(|symbol| symbol.is_ascii_digit() || " ,.+-()[]".contains(symbol));
    if is_numbers { cell(text).map(Source::End) } else { Ok(Source::File(text.into())) }
}

pub fn point(text: &str) -> Result<End, &'static str> {
    two(text).map(End::Point).ok_or("a point is x and y in the map's coordinates, as in -1.5,20")
}

fn two<T: FromStr>(text: &str) -> Option<[T; 2]> {
    let (first, second) = text.trim_matches(['(', ')', '[', ']']).split_once(',')?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
