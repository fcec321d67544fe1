//! An animation of scenes of one map.

use std::io::{self, Write};
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Scene;
use super::canvas::Canvas;
use super::figure::{Room, page};
use super::view::{Sample, View};

/// Captions are padded or cut to this many letters, so that all frames have one size.
const CAPTION_LETTERS: usize = 64;
/// The library's trade between time and fidelity, for a frame with more than 256 colours.
const QUANTISER_SPEED: i32 = 10;

/// Writes a looping GIF, a frame at a time. A frame stores only what changed.
pub struct Gif<W: Write> {
    encoder: Encoder<W>,
    view: View,
    samples: Vec<Sample>,
    shown: Option<Canvas>,
}

impl<W: Write> Gif<W> {
    /// Starts an animation of this scene's map.
    pub fn new(out: W, scene: &Scene) -> io::Result<Self> {
        let view = scene.whole_view(Room { width: 720, height: 520 });
        let samples = view.sample(scene.islands);
        let size = render(scene, &view, &samples);
        let mut encoder = Encoder::new(out, size.width as u16, size.height as u16, &[])
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, view, samples, shown: None })
    }

    /// Adds a frame, to be shown for `delay`.
    pub fn push(&mut self, scene: &Scene, delay: Duration) -> io::Result<()> {
        let canvas = render(scene, &self.view, &self.samples);
        let changed = |at: usize| {
            self.shown.as_ref().is_none_or(|shown| shown.pixels[at] != canvas.pixels[at])
        };
        let mut rgba = vec![[0; 4]; canvas.pixels.len()];
        for (at, &[red, green, blue]) in
            canvas.pixels.iter().enumerate().filter(|&(at, _)| changed(at))
        {
            rgba[at] = [red, green, blue, u8::MAX];
        }
        let (width, height) = (canvas.width as u16, canvas.height as u16);
        let mut frame =
            Frame::from_rgba_speed(width, height, rgba.as_flattened_mut(), QUANTISER_SPEED);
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
    let caption = format!("{:CAPTION_LETTERS$.CAPTION_LETTERS$}", scene.caption);
    page(&[scene.panel(view, samples)], &[&caption])
}
