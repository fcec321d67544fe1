//! Half floats as single ones, which hold them exactly.

use fearless_simd::{Level, dispatch};

/// Fills `singles` from the bits of `halves`. The loop has no branch, so it vectorises.
pub fn widen(halves: &[u16], singles: &mut Vec<f32>) {
    singles.resize(halves.len(), 0.0);
    dispatch!(Level::new(), _ => for (single, &half) in singles.iter_mut().zip(halves) {
        *single = single_of(half.into());
    });
}

#[inline(always)]
fn single_of(half: u32) -> f32 {
    const SMALLEST_NORMAL: u32 = 0x0400;
    const INFINITY: u32 = 0x7c00;
    let (sign, magnitude) = (half >> 15, half & 0x7fff);
    let exponent_shift = if magnitude < INFINITY { 127 - 15 } else { 255 - 31 };
    let normal = (magnitude << 13) + (exponent_shift << 23);
    let subnormal = (magnitude as i32 as f32 / (1 << 24) as f32).to_bits();
    f32::from_bits(sign << 31 | if magnitude < SMALLEST_NORMAL { subnormal } else { normal })
}
