//! Vector instructions, chosen at run time.

use fearless_simd::{Level, prelude::*, u8x64};

/// Runs an expression with the best instruction set that the processor has. Whatever the
/// expression calls gets those instructions only if it is `#[inline(always)]`.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}
pub(crate) use vectorized;

/// The best instruction set that the processor has.
#[cfg(not(all(debug_assertions, target_arch = "x86_64")))]
#[inline(always)]
pub(crate) fn level() -> Level {
    Level::new()
}

/// The same, or in a debug build the lower one that `ARCHIPEL_SIMD` names, so that tests reach each.
#[cfg(all(debug_assertions, target_arch = "x86_64"))]
pub(crate) fn level() -> Level {
    static LEVEL: std::sync::OnceLock<Level> = std::sync::OnceLock::new();
    *LEVEL.get_or_init(|| {
        let best = Level::new();
        let lower = match std::env::var("ARCHIPEL_SIMD").as_deref() {
            Ok("sse2") => best.as_sse2().map(Level::Sse2),
            Ok("sse4.2") => best.as_sse4_2().map(Level::Sse4_2),
            Ok("avx2") => best.as_avx2().map(Level::Avx2),
            _ => None,
        };
        lower.unwrap_or(best)
    })
}

/// Sets in `words` the bit of each index, lowest bit first, at which `test` holds for the values
/// of `left` and `right`. The slices are equally long.
#[inline(always)]
pub(crate) fn mark_pairs<S: Simd, T: Copy>(
    simd: S,
    left: &[T],
    right: &[T],
    words: &mut [u64],
    test: impl Fn(T, T) -> bool,
) {
    let (left_words, left_rest) = left.as_chunks::<64>();
    let (right_words, right_rest) = right.as_chunks::<64>();
    for ((word, left), right) in words.iter_mut().zip(left_words).zip(right_words) {
        *word |= word_of(simd, left, right, &test);
    }
    if !left_rest.is_empty() {
        words[left_words.len()] |= match (left.last_chunk(), right.last_chunk()) {
            (Some(left), Some(right)) => {
                word_of(simd, left, right, &test) >> (64 - left_rest.len())
            }
            _ => (left_rest.iter().zip(right_rest).rev())
                .fold(0, |word, (&a, &b)| word << 1 | u64::from(test(a, b))),
        };
    }
}

/// Sets in `words` the bit of each value for which `test` holds.
#[inline(always)]
pub(crate) fn mark<S: Simd, T: Copy>(
    simd: S,
    values: &[T],
    words: &mut [u64],
    test: impl Fn(T) -> bool,
) {
    mark_pairs(
        simd,
        values,
        values,
        words,
        #[inline(always)]
        |value, _| test(value),
    );
}

#[inline(always)]
fn word_of<S: Simd, T: Copy>(
    simd: S,
    left: &[T; 64],
    right: &[T; 64],
    test: &impl Fn(T, T) -> bool,
) -> u64 {
    let mut flags = [0; 64];
    for lane in 0..64 {
        flags[lane] = if test(left[lane], right[lane]) { u8::MAX } else { 0 };
    }
    u8x64::from_slice(simd, &flags).simd_eq(u8::MAX).to_bitmask()
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let bit = (word != 0).then(|| word.trailing_zeros())?;
            word &= word - 1;
            Some(bit)
        },
    )
}
