//! An animation of scenes of one map.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Scene;
use super::canvas::Canvas;
use super::colour::{PAPER, Rgb};
use super::figure::{Room, page};
use super::view::{Sample, View};

/// The transparent index, through which the frame before shows.
const UNCHANGED: u8 = 0;

/// Writes a looping GIF, a frame at a time. A frame stores only what changed.
pub struct Gif<W: Write> {
    encoder: Encoder<W>,
    view: View,
    samples: Vec<Sample>,
    /// A blank page, of the size of every frame.
    blank: Canvas,
    shown: Option<Canvas>,
}

impl<W: Write> Gif<W> {
    /// Starts an animation whose frames have the size of this scene's.
    pub fn new(out: W, scene: &Scene) -> io::Result<Self> {
        let view = scene.whole_view(Room { width: 720, height: 520 });
        let samples = view.sample(scene.islands);
        let Canvas { width, height, .. } = render(scene, &view, &samples);
        let mut encoder =
            Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self {
            encoder,
            view,
            samples,
            blank: Canvas::filled(width, height, PAPER),
            shown: None,
        })
    }

    /// Adds a frame, to be shown for `delay`.
    pub fn push(&mut self, scene: &Scene, delay: Duration) -> io::Result<()> {
        let mut canvas = self.blank.clone();
        canvas.paste(&render(scene, &self.view, &self.samples), 0, 0);
        let (indices, palette) = (0..u8::BITS)
            .find_map(|dropped| index(&canvas, self.shown.as_ref(), dropped))
            .expect("with one bit a channel there are eight colours");
        let (width, height) = (canvas.width as u16, canvas.height as u16);
        let mut frame = Frame::from_palette_pixels(
            width,
            height,
            indices,
            palette.as_flattened(),
            Some(UNCHANGED),
        );
        frame.dispose = DisposalMethod::Keep;
        frame.delay = (delay.as_millis() / 10) as u16;
        self.shown = Some(canvas);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

fn render(scene: &Scene, view: &View, samples: &[Sample]) -> Canvas {
    let mut panel = scene.panel(view, samples);
    scene.turn_north_up(&mut panel);
    scene.write_numbers(&mut panel, view);
    page(&[panel], &scene.legend(view, samples), &[&scene.caption])
}

/// Each pixel's index, and the palette, with `dropped` low bits of each channel left out. `None` if
/// that still leaves more colours than a frame holds.
fn index(canvas: &Canvas, shown: Option<&Canvas>, dropped: u32) -> Option<(Vec<u8>, Vec<Rgb>)> {
    let mut indices = vec![UNCHANGED; canvas.pixels.len()];
    let (mut palette, mut known, mut last) = (vec![PAPER], HashMap::new(), None);
    for (at, &pixel) in canvas.pixels.iter().enumerate() {
        if shown.is_some_and(|shown| shown.pixels[at] == pixel) {
            continue;
        }
        indices[at] = match last {
            Some((colour, index)) if colour == pixel => index,
            _ => {
                let index =
                    *known.entry(pixel.map(|channel| channel >> dropped)).or_insert_with(|| {
                        palette.push(pixel);
                        palette.len() - 1
                    });
                u8::try_from(index).ok()?
            }
        };
        last = Some((pixel, indices[at]));
    }
    Some((indices, palette))
}
