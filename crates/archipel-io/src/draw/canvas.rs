//! Pixels, and the few smooth shapes that are drawn on them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{INK, Rgb, blend};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);
pub(super) const LETTER_WIDTH: usize = get_raster_width(FONT.0, FONT.1);
pub(super) const LINE_HEIGHT: usize = FONT.1.val() + 2;

/// A true-colour picture.
#[derive(Clone)]
pub(super) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn filled(width: usize, height: usize, colour: Rgb) -> Self {
        Self { width, height, pixels: vec![colour; width * height] }
    }

    /// Copies `other` in with its top left corner at `left`, `top`, inside a thin frame.
    pub fn paste_framed(&mut self, other: &Canvas, left: usize, top: usize) {
        for y in top - 1..=top + other.height {
            self.pixels[y * self.width + left - 1..][..other.width + 2].fill(INK);
        }
        for (y, row) in other.pixels.chunks(other.width).enumerate() {
            self.pixels[(top + y) * self.width + left..][..other.width].copy_from_slice(row);
        }
    }

    /// A line with round ends, which is a disc when both ends are the same. Time is linear in the
    /// area that it covers.
    pub fn stroke(&mut self, from: [f64; 2], to: [f64; 2], radius: f64, colour: Rgb) {
        let reach = radius + 1.0;
        let along = [to[0] - from[0], to[1] - from[1]];
        let length_squared = (along[0] * along[0] + along[1] * along[1]).max(f64::MIN_POSITIVE);
        let clip = |a: f64, b: f64, size: usize| {
            (a.min(b) - reach) as usize..((a.max(b) + reach).ceil() as usize).min(size)
        };
        for y in clip(from[1], to[1], self.height) {
            let down = y as f64 + 0.5 - from[1];
            let x_at = |down: f64| from[0] + along[0] * (down / along[1]).clamp(0.0, 1.0);
            let (left, right) = match along[1] == 0.0 {
                true => (from[0], to[0]),
                false => (x_at(down - reach), x_at(down + reach)),
            };
            for x in clip(left, right, self.width) {
                let across = x as f64 + 0.5 - from[0];
                let t = ((across * along[0] + down * along[1]) / length_squared).clamp(0.0, 1.0);
                let off = [across - t * along[0], down - t * along[1]];
                let cover = radius + 0.5 - (off[0] * off[0] + off[1] * off[1]).sqrt();
                self.cover(x, y, colour, cover.clamp(0.0, 1.0) as f32);
            }
        }
    }

    /// One line of text, cut off at the canvas's edge.
    pub fn text(&mut self, text: &str, left: usize, top: usize) {
        let fitting = text.chars().take((self.width - left) / LETTER_WIDTH);
        for (place, letter) in fitting.enumerate() {
            let Some(glyph) = get_raster(letter, FONT.0, FONT.1) else { continue };
            for (y, row) in glyph.rows().enumerate() {
                for (x, &ink) in row.iter().enumerate() {
                    // Sixteen shades are smooth enough, and leave room in a GIF's palette.
                    let cover = f32::from(ink >> 4) / 15.0;
                    self.cover(left + place * LETTER_WIDTH + x, top + y, INK, cover);
                }
            }
        }
    }

    fn cover(&mut self, x: usize, y: usize, colour: Rgb, share: f32) {
        let pixel = &mut self.pixels[y * self.width + x];
        *pixel = blend(*pixel, colour, share);
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
