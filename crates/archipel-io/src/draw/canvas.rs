//! Pixels, and the few smooth shapes that are drawn on them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{INK, Rgb, blend, ink_on};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);
pub(super) const LETTER_WIDTH: usize = get_raster_width(FONT.0, FONT.1);
pub(super) const LINE_HEIGHT: usize = FONT.1.val() + 2;

/// Digits of 3 × 5 pixels for small cells, an octal digit for each row.
const SMALL_DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];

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
        self.paste(other, left, top);
    }

    /// Copies in as much of `other` as fits.
    pub fn paste(&mut self, other: &Canvas, left: usize, top: usize) {
        let width = other.width.min(self.width - left);
        for (to, row) in
            self.pixels.chunks_mut(self.width).skip(top).zip(other.pixels.chunks(other.width))
        {
            to[left..][..width].copy_from_slice(&row[..width]);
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
        self.text_in(INK, text, left, top);
    }

    fn text_in(&mut self, colour: Rgb, text: &str, left: usize, top: usize) {
        let fitting = text.chars().take((self.width - left) / LETTER_WIDTH);
        for (place, letter) in fitting.enumerate() {
            let Some(glyph) = get_raster(letter, FONT.0, FONT.1) else { continue };
            for (y, row) in glyph.rows().enumerate() {
                for (x, &ink) in row.iter().enumerate() {
                    // Sixteen shades are smooth enough, and leave room in a GIF's palette.
                    let cover = f32::from(ink >> 4) / 15.0;
                    self.cover(left + place * LETTER_WIDTH + x, top + y, colour, cover);
                }
            }
        }
    }

    /// Whether a number of so many digits fits a square of `room` pixels.
    pub fn fits(digits: usize, room: usize) -> bool {
        room > (4 * digits).max(6)
    }

    /// Writes a number about `middle`, in the largest type in which `digits` [fit](Self::fits).
    pub fn number(&mut self, number: u32, [x, y]: [f64; 2], digits: usize, room: usize) {
        let (text, x, y) = (number.to_string(), x as usize, y as usize);
        // An answer's line may run through the middle.
        let colour = ink_on(self.pixels[(y - room / 8) * self.width + x - room * 2 / 5]);
        if room > (digits * LETTER_WIDTH).max(LINE_HEIGHT) {
            return self.text_in(
                colour,
                &text,
                x - text.len() * LETTER_WIDTH / 2,
                y - FONT.1.val() / 2,
            );
        }
        let zoom = if Self::fits(digits, room / 2) { 2 } else { 1 };
        let (left, top) = (x - (4 * text.len() - 1) * zoom / 2, y - 5 * zoom / 2);
        for (down, across) in
            (0..5 * zoom).flat_map(|y| (0..4 * zoom * text.len()).map(move |x| (y, x)))
        {
            let (digit, col) = (text.as_bytes()[across / zoom / 4] - b'0', across / zoom % 4);
            if col < 3
                && SMALL_DIGITS[usize::from(digit)] >> (14 - 3 * (down / zoom) - col) & 1 == 1
            {
                self.cover(left + across, top + down, colour, 1.0);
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
