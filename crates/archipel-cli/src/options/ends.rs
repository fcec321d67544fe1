//! Places on the map, as they are typed.

use std::str::FromStr;

use archipel::Cell;
use archipel_io::request::{End, Source};

pub fn cell(text: &str) -> Result<End, &'static str> {
    let cell = numbers(text).map(|[row, col]| End::Cell(Cell { row, col }));
    let cell = cell.or_else(|| numbers(text).map(End::Voxel));
    cell.ok_or("a cell is a row and a column on the map, both counted from 0, as in 3,14; in a volume its plane comes first")
}

/// A cell, or else the file of a mask.
pub fn source(text: &str) -> Result<Source, &'static str> {
    let is_numbers =
        text.chars().all(|symbol| symbol.is_ascii_digit() || " ,.+-()[]".contains(symbol));
    if is_numbers { cell(text).map(Source::End) } else { Ok(Source::File(text.into())) }
}

pub fn point(text: &str) -> Result<End, &'static str> {
    numbers(text)
        .map(End::Point)
        .ok_or("a point is x and y in the map's coordinates, as in -1.5,20")
}

fn numbers<T: FromStr, const COUNT: usize>(text: &str) -> Option<[T; COUNT]> {
    let each =
        text.trim_matches(['(', ')', '[', ']']).split(',').map(|one| one.trim().parse().ok());
    each.collect::<Option<Vec<T>>>()?.try_into().ok()
}
