//! From a row of bits to the columns of its runs.

use super::block::BitRow;
use crate::{Span, simd::ones};

/// Room that the lists need beyond the row's own runs.
pub(super) const SPARE_SPANS: usize = 40;

/// The positions of each byte's set bits.
static POSITIONS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 1;
    while byte < 256 {
        // Its lowest bit, then those of the byte without it.
        let (rest, mut index) = (table[byte & (byte - 1)], 1);
        table[byte][0] = byte.trailing_zeros();
        while index < 8 {
            table[byte][index] = rest[index - 1];
            index += 1;
        }
        byte += 1;
    }
    table
};

/// Lists the columns where land starts and ends, in turn. Stores overshoot, so that their number
/// is predictable.
#[inline(always)]
pub(super) fn list_edges(land: &[u64], runs: usize, columns: &mut [u32]) {
    // Where many words hold an edge, skipping the others costs more in wrong guesses than it saves.
    let never_empty = u64::from(4 * runs > land.len());
    let (mut listed, mut carry) = (0, 0);
    for (word, &land) in land.iter().enumerate() {
        let mut edges = land ^ (land << 1 | carry);
        carry = land >> 63;
        if edges | never_empty == 0 {
            continue;
        }
        let (offset, count) = (word as u32 * 64, edges.count_ones() as usize);
        let columns = &mut columns[listed..listed + 72];
        listed += count;
        if count <= 4 {
            for column in &mut columns[..4] {
                *column = offset + edges.trailing_zeros();
                edges &= edges.wrapping_sub(1);
            }
            continue;
        }
        let mut place = 0;
        for byte in 0..8 {
            let bits = (edges >> (8 * byte)) as u8;
            let mut positions = POSITIONS[usize::from(bits)];
            positions.iter_mut().for_each(|position| *position += offset + 8 * byte);
            columns[place % 64..][..8].copy_from_slice(&positions);
            place += bits.count_ones() as usize;
        }
    }
}

/// Lists runs that may abut.
#[inline(always)]
pub(super) fn list_abutting_spans((land, starts): BitRow, spans: &mut [Span]) {
    let (mut started, mut ended, mut carry) = (0, 0, 0);
    for (word, (&land, &starts)) in land.iter().zip(starts).enumerate() {
        // The cell after each run is not land, or starts the next one.
        let ends = (land << 1 | carry) & (!land | starts);
        carry = land >> 63;
        for bit in ones(starts) {
            spans[started].start = word as u32 * 64 + bit;
            started += 1;
        }
        for bit in ones(ends) {
            spans[ended].end = word as u32 * 64 + bit;
            ended += 1;
        }
    }
}
