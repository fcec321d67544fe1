//! The frames of an animated PNG. Each is stored as a change to those before it.

use std::io::{BufRead, Seek};

use png::{BlendOp, ColorType, DecodingError, DisposeOp, FrameControl, Reader};

use super::pixels::{Sample, unpack};
use super::source::buffer::{Buffer, Pool};
use crate::{Error, Result};

pub(super) fn damaged(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
            error.into()
        }
        error => Error::damaged("PNG", error),
    }
}

/// The number of pages. A still picture that stands in for the animation counts, as in Pillow.
pub(super) fn pages(info: &png::Info) -> usize {
    info.animation_control
        .map_or(1, |film| film.num_frames as usize + usize::from(info.frame_control.is_none()))
}

/// Draws each frame in turn. Samples are big-endian, and take a byte at least.
pub(super) struct Film<R: BufRead + Seek> {
    reader: Reader<R>,
    sample: Sample,
    /// The stored pixels that are transparent, if there is no alpha.
    clear: Vec<Vec<u8>>,
    canvas: Buffer,
    pool: Pool,
}

impl<R: BufRead + Seek> Film<R> {
    pub fn new(reader: Reader<R>, sample: Sample, pool: Pool) -> Result<Self> {
        let info = reader.info();
        let chunk = info.trns.as_deref().unwrap_or_default();
        let clear = match info.color_type {
            ColorType::Indexed => (0..=255)
                .zip(chunk)
                .filter(|(_, alpha)| **alpha == 0)
                .map(|(index, _)| vec![index])
                .collect(),
            _ => Vec::from_iter((!chunk.is_empty()).then(|| chunk.to_vec())),
        };
        let canvas = pool.take(
            info.height as usize * info.width as usize * info.color_type.samples() * sample.bytes(),
        )?;
        let mut film = Self { reader, sample, clear, canvas, pool };
        let whole = film.whole();
        film.erase(&whole);
        Ok(film)
    }

    fn whole(&self) -> FrameControl {
        let (width, height) = self.reader.info().size();
        FrameControl { width, height, dispose_op: DisposeOp::Background, ..FrameControl::default() }
    }

    fn pixel_bytes(&self) -> usize {
        self.reader.info().color_type.samples() * self.sample.bytes()
    }

    /// The bytes of the canvas that each row of `frame` covers.
    fn rows_of(
        &self,
        frame: &FrameControl,
    ) -> impl Iterator<Item = std::ops::Range<usize>> + use<R> {
        let (cols, size) = (self.reader.info().width as usize, self.pixel_bytes());
        let [left, top, width, height] =
            [frame.x_offset, frame.y_offset, frame.width, frame.height].map(|at| at as usize);
        (top..top + height)
            .map(move |row| (row * cols + left) * size..(row * cols + left + width) * size)
    }

    fn erase(&mut self, frame: &FrameControl) {
        let clear = self.clear.first().cloned().unwrap_or(vec![0]);
        for row in self.rows_of(frame) {
            self.canvas[row]
                .iter_mut()
                .zip(clear.iter().cycle())
                .for_each(|(byte, clear)| *byte = *clear);
        }
    }

    /// What the next frame shows.
    pub fn next(&mut self) -> Result<Buffer> {
        self.pool.check()?;
        let (samples, size) = (self.reader.info().color_type.samples(), self.pixel_bytes());
        let mut stored = self.pool.take(self.canvas.len())?;
        self.reader.next_frame(&mut stored).map_err(damaged)?;
        let info = self.reader.info();
        let frame = info.frame_control.unwrap_or(self.whole());
        // The decoder spreads an interlaced frame over rows as wide as the picture's.
        let per_row = if info.interlaced { info.width } else { frame.width } as usize * samples;
        if let Sample::Packed(bits) = self.sample {
            stored = unpack(
                &stored[..frame.height as usize * (per_row * bits).div_ceil(8)],
                self.sample,
                per_row,
                &self.pool,
            )?;
        }
        let has_alpha = matches!(info.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
        let mut shown = self.pool.take(self.canvas.len())?;
        shown.copy_from_slice(&self.canvas);
        for (row, over) in self.rows_of(&frame).zip(stored.chunks(per_row * self.sample.bytes())) {
            if frame.blend_op == BlendOp::Source {
                shown[row.clone()].copy_from_slice(&over[..row.len()]);
                continue;
            }
            for (under, over) in shown[row].chunks_exact_mut(size).zip(over.chunks_exact(size)) {
                if has_alpha {
                    blend(under, over, self.sample.bytes());
                } else if !self.clear.iter().any(|clear| clear == over) {
                    under.copy_from_slice(over);
                }
            }
        }
        if frame.dispose_op != DisposeOp::Previous {
            self.canvas.copy_from_slice(&shown);
        }
        if frame.dispose_op == DisposeOp::Background {
            self.erase(&frame);
        }
        Ok(shown)
    }
}

/// Lays one pixel over another. Each sample has `width` bytes, and the last is alpha.
fn blend(under: &mut [u8], over: &[u8], width: usize) {
    let level =
        |bytes: &[u8]| bytes.iter().fold(0.0, |level, &byte| 256.0 * level + f64::from(byte));
    let (full, last) = (level(&[255; 2][..width]), over.len() - width);
    let upper = level(&over[last..]);
    let lower = level(&under[last..]) * (1.0 - upper / full);
    if upper == 0.0 {
        return;
    }
    for at in (0..=last).step_by(width) {
        let mixed = (level(&over[at..][..width]) * upper + level(&under[at..][..width]) * lower)
            / (upper + lower);
        let level = if at == last { upper + lower } else { mixed };
        under[at..][..width].copy_from_slice(&(level.round() as u16).to_be_bytes()[2 - width..]);
    }
}
