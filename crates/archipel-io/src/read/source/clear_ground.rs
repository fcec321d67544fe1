//! Black shapes on a clear ground, as drawing programs save them.
//!
//! Black is 0, and so sea. Only a picture in which nothing else shows is read by its opacity, and
//! that is known once it has been read, so no other picture pays for this.

use archipel::{RowSource, Rows, Values};

use super::{Opened, Sink};
use crate::{Note, Result};

/// The picture that `open` gives, with a second reading if it may have transparent cells.
pub(crate) fn with_fallback<'a>(
    open: impl Fn() -> Result<(Opened<'a>, bool)> + 'a,
) -> Result<Opened<'a>> {
    let (mut opened, has_transparency) = open()?;
    // A tile of a GIS that is all sea and margin is just that.
    if has_transparency && opened.land.listed().is_none() && opened.georeference.is_none() {
        opened.fallback = Some(Box::new(move || by_opacity(|| Ok(open()?.0))));
    }
    Ok(opened)
}

fn by_opacity<'a>(open: impl Fn() -> Result<Opened<'a>>) -> Result<Option<Opened<'a>>> {
    let mut source = open()?.source;
    let (cols, nodata) = (source.cols(), source.nodata);
    let opacities = move |rows: Rows, floats: &mut Vec<f64>| -> Vec<u8> {
        rows.to_f64(cols, nodata, floats);
        let opacity = |(at, value): (usize, &f64)| match rows.valid {
            _ if value.is_nan() => 0,
            Some(valid) => valid[at],
            None => u8::MAX,
        };
        floats.iter().enumerate().map(opacity).collect()
    };
    let (mut least, mut most, mut floats) = (u8::MAX, 0, Vec::new());
    while let Some(strip) = source.next_strip()? {
        strip(&mut Sink(|rows: Rows| {
            for opacity in opacities(rows, &mut floats) {
                (least, most) = (least.min(opacity), most.max(opacity));
            }
            Ok(())
        }))?;
    }
    if least > 0 || most == 0 {
        return Ok(None);
    }
    let mut opened = open()?;
    // Half the greatest opacity is where an anti-aliased shape ends.
    *opened.source = opened.source.converted(move |rows, floats, sink| {
        let mut cells = opacities(rows, floats);
        cells.iter_mut().for_each(|cell| *cell = u8::from(*cell > most / 2));
        sink.push(Values::Bool(&cells).into())
    });
    opened
        .notes
        .push(Note::Default("the picture is black on a clear ground, so the black is land".into()));
    Ok(Some(opened))
}
