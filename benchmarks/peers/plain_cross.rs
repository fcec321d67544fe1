//! The textbook breadth-first search over (cell, walls used), as a yardstick.

use std::collections::VecDeque;

/// Steps from the first cell to the last through at most `walls` cells off land, or -1.
///
/// # Safety
/// `land` points to `rows * cols` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plain_cross(
    land: *const u8,
    rows: usize,
    cols: usize,
    walls: usize,
) -> i32 {
    let land = unsafe { std::slice::from_raw_parts(land, rows * cols) };
    let mut seen = vec![false; land.len() * (walls + 1)];
    let mut queue = VecDeque::new();
    let mut enter = |queue: &mut VecDeque<_>, row: u32, col: u32, used: u32, steps: i32| {
        if (row as usize) < rows && (col as usize) < cols {
            let cell = row as usize * cols + col as usize;
            let used = used + u32::from(land[cell] == 0);
            let state = cell * (walls + 1) + used as usize;
            if used as usize <= walls && !std::mem::replace(&mut seen[state], true) {
                queue.push_back((row, col, used, steps));
            }
        }
    };
    enter(&mut queue, 0, 0, 0, 0);
    while let Some((row, col, used, steps)) = queue.pop_front() {
        if (row as usize, col as usize) == (rows - 1, cols - 1) {
            return steps;
        }
        enter(&mut queue, row.wrapping_sub(1), col, used, steps + 1);
        enter(&mut queue, row, col.wrapping_sub(1), used, steps + 1);
        enter(&mut queue, row, col + 1, used, steps + 1);
        enter(&mut queue, row + 1, col, used, steps + 1);
    }
    -1
}
