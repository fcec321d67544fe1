//! Joining the bands' pieces into islands, across their seams and round a wrapped map.

use super::Grouping;
use crate::islands::{Band, Classes, Forest};
use crate::{Connectivity, Error, Grid, Islands, Result, Row, Work};

/// Joins the pieces that touch, given the bands and the number of each one's first piece.
type JoinPieces<'a> = dyn Fn(&[Band], &[u32], &mut Forest) + 'a;

/// A row, with what turns its band's labels into the map's pieces.
#[derive(Clone, Copy)]
struct Placed<'a> {
    row: Row<'a>,
    classes: &'a Classes,
    first_piece: u32,
}

pub(super) fn join(
    mut bands: Vec<Band>,
    grid: Grid,
    grouping: Grouping,
    work: &Work,
) -> Result<Islands> {
    bands.retain(|band| band.rows() > 0);
    if grouping == Grouping::Whole {
        let count = bands.iter().any(|band| !band.spans.is_empty()).into();
        return Ok(Islands::new(grid, bands, count, Classes::All(1), work.clone()));
    }
    number(bands, grid, work, &|bands, firsts, forest| join_pieces(bands, firsts, grid, forest))
}

/// Numbers the islands that `join` makes of the bands' pieces, given each band's first.
pub(super) fn number(
    mut bands: Vec<Band>,
    grid: Grid,
    work: &Work,
    join: &JoinPieces,
) -> Result<Islands> {
    let mut first_pieces = Vec::with_capacity(bands.len());
    let mut pieces = 0u32;
    for band in &bands {
        first_pieces.push(pieces);
        pieces = pieces
            .checked_add(band.pieces)
            .filter(|&sum| sum < u32::MAX)
            .ok_or_else(Error::too_many_islands)?;
    }
    work.reserve(12 * u64::from(pieces), "numbering the islands")?;

    let mut forest = Forest::new(pieces);
    join(&bands, &first_pieces, &mut forest);
    let count = forest.number();
    let numbers = forest.0;
    let classes = island_classes(&bands, &first_pieces, &numbers, count);

    let runs: usize = bands.iter().map(|band| band.spans.len()).sum();
    work.map(bands.iter_mut().zip(first_pieces), runs as u64 / 2, |(band, first_piece)| {
        let (labels, numbers) = (band.labels.iter_mut(), &numbers[first_piece as usize..]);
        match count {
            1 => labels.for_each(|label| *label = 1),
            _ if count == pieces => labels.for_each(|label| *label += first_piece + 1),
            _ => labels.for_each(|label| *label = numbers[*label as usize] + 1),
        }
        band.classes = Classes::All(1);
        Ok(())
    })?;
    Ok(Islands::new(grid, bands, count, classes, work.clone()))
}

fn join_pieces(bands: &[Band], first_pieces: &[u32], grid: Grid, forest: &mut Forest) {
    let corners = grid.connectivity == Connectivity::Eight;
    let mut join = |a: Placed, run_a: usize, b: Placed, run_b: usize| {
        let (piece_a, piece_b) = (a.row.islands[run_a], b.row.islands[run_b]);
        if a.classes.of(piece_a as usize) == b.classes.of(piece_b as usize) {
            forest.join(a.first_piece + piece_a, b.first_piece + piece_b);
        }
    };
    let mut last_row: Option<Placed> = None;
    for (band, &first_piece) in bands.iter().zip(first_pieces) {
        let placed = |row| Placed { row: band.row(row), classes: &band.classes, first_piece };
        if let Some(above) = last_row {
            let below = placed(0);
            above.row.contacts(below.row, grid.connectivity, |a, b| join(above, a, below, b));
        }
        for here in (0..band.rows()).take_while(|_| grid.wrap).map(placed) {
            let diagonals =
                last_row.filter(|_| corners).map(|above| [(above, here), (here, above)]);
            for (west, east) in diagonals.into_iter().flatten().chain([(here, here)]) {
                let at_west_edge = west.row.spans.first().is_some_and(|span| span.start == 0);
                if at_west_edge && east.row.spans.last().is_some_and(|span| span.end == grid.cols) {
                    join(west, 0, east, east.row.spans.len() - 1);
                }
            }
            last_row = Some(here);
        }
        last_row = Some(placed(band.rows() - 1));
    }
}

fn island_classes(bands: &[Band], first_pieces: &[u32], numbers: &[u32], count: u32) -> Classes {
    let mut sole_classes =
        bands.iter().filter(|band| band.pieces > 0).map(|band| match band.classes {
            Classes::All(class) => Some(class),
            Classes::Each(_) => None,
        });
    if let Some(class) = sole_classes.next().unwrap_or(Some(1))
        && sole_classes.all(|other| other == Some(class))
    {
        return Classes::All(class);
    }
    let mut classes = vec![0; count as usize];
    for (band, &first_piece) in bands.iter().zip(first_pieces) {
        let numbers = &numbers[first_piece as usize..][..band.pieces as usize];
        for (piece, &island) in numbers.iter().enumerate() {
            classes[island as usize] = band.classes.of(piece);
        }
    }
    Classes::Each(classes)
}
