//! A block's byte order and predictor, undone.

use std::num::Wrapping;

use bytemuck::Pod;
use tiff_reader::filters;

use super::file::damaged;
use super::image::Image;
use crate::Result;
use crate::read::pixels::{Sample, by_width, swap_bytes};

/// Brings whole rows of a block to this machine's byte order, and undoes their predictor.
pub(super) fn restore_samples(image: &Image, rows: &mut [u8]) -> Result<()> {
    let predictor = if image.codec.takes_predictor() { image.ifd().predictor() } else { 1 };
    let (width, stride) = (image.sample.bytes(), image.samples_per_block_pixel);
    match (predictor, image.sample) {
        // libtiff turns these round like whole numbers, and GDAL then reads them as packed bits.
        (1, Sample::Packed(24)) if image.is_swapped() => {
            rows.chunks_exact_mut(3).for_each(<[u8]>::reverse)
        }
        (1, Sample::Packed(_)) => {}
        (_, Sample::Packed(bits)) => {
            return Err(damaged(format!("it has a predictor on {bits}-bit samples")));
        }
        (1 | 2, _) if predictor == 1 || stride == 1 => {
            if image.is_swapped() {
                swap_bytes(rows, width);
            }
            if predictor == 2 {
                by_width!(width, accumulate(rows, image.block_cols));
            }
        }
        (_, sample) => {
            let order = image.tiff.file.byte_order();
            for row in rows.chunks_exact_mut(image.block_row_bytes()) {
                filters::fix_endianness_and_predict(
                    row,
                    sample.bits() as u16,
                    stride as u16,
                    order,
                    predictor,
                )
                .map_err(damaged)?;
            }
        }
    }
    Ok(())
}

/// The horizontal predictor on a single band, with the running sum kept in a register.
fn accumulate<T: Pod>(rows: &mut [u8], cols: usize)
where
    Wrapping<T>: std::ops::AddAssign,
{
    for row in bytemuck::cast_slice_mut::<_, Wrapping<T>>(rows).chunks_exact_mut(cols) {
        let mut sum = Wrapping(T::zeroed());
        for value in row {
            sum += *value;
            *value = sum;
        }
    }
}
