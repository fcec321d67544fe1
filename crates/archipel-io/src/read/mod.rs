//! A reader for each format, all giving the core's rows.
//!
//! `source/` is what all of them start from and give; `pixels/` turns stored samples into values;
//! `text/` and `array/` serve several formats each. A new format is a file here and a line in
//! [`open`].

mod animated_png;
mod array;
mod ascii_grid;
mod cost_table;
mod foreign;
mod movingai;
mod npy;
mod pixels;
mod png;
mod pnm;
mod queries;
mod records;
mod ros;
mod source;
mod text;
mod tiff;
mod xyz;

use std::path::Path;

use archipel::Work;

pub use array::{Array, Elements};
pub(crate) use cost_table::{cost_table, is_cost_table};
pub use queries::Queries;
pub(crate) use records::{Record, records};
pub(crate) use source::Opened;
pub use source::choice::Axes;
pub use source::input::Input;

use crate::{Result, Settings};
use source::choice;
use source::input::Stream;

/// Reads the header of a map in any format, which is told from its first bytes.
pub(crate) fn open<'a>(input: Input<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let stream = input.open()?;
    let path = stream.path().map(ToOwned::to_owned);
    let (head, path) = (stream.head(), path.as_deref());
    if head.starts_with(npy::MAGIC) {
        return npy::open(stream, settings, work);
    }
    if let Some(open) = picture_reader(head) {
        let Some(robot) =
            path.map(|path| ros::beside(path, pnm::starts(head))).transpose()?.flatten()
        else {
            return open(stream, settings, work);
        };
        return Ok(robot.apply(open(stream, settings, work)?));
    }
    foreign::refuse(head)?;
    let blocks = text::Blocks::new(stream)?;
    foreign::refuse_binary(&blocks.held().text, path)?;
    open_text(blocks, path, settings, work)
}

type Reader = for<'a> fn(Stream<'a>, &Settings, &Work) -> Result<Opened<'a>>;

fn picture_reader(head: &[u8]) -> Option<Reader> {
    match head {
        _ if tiff::starts(head) => Some(tiff::open),
        _ if head.starts_with(png::MAGIC) => Some(png::open),
        _ if pnm::starts(head) => Some(pnm::open),
        _ => None,
    }
}

fn open_text<'a>(
    blocks: text::Blocks<'a>,
    path: Option<&Path>,
    settings: &Settings,
    work: &Work,
) -> Result<Opened<'a>> {
    let head = &blocks.held().text;
    if let Some(robot) = ros::Description::parse(head, path)? {
        let stream = Input::path(&robot.image).open()?;
        foreign::refuse(stream.head())?;
        let open = picture_reader(stream.head()).ok_or_else(|| robot.not_a_picture())?;
        return Ok(robot.apply(open(stream, settings, work)?));
    }
    if let Some(columns) = xyz::Columns::of(head) {
        return xyz::open(blocks, columns, path, settings, work);
    }
    choice::only_plane(settings)?;
    if ascii_grid::starts(head) {
        ascii_grid::open(blocks, path, &settings.land)
    } else if movingai::starts(head) {
        movingai::open(blocks, &settings.land)
    } else {
        text::open(blocks, &settings.land)
    }
}

/// Checks the band and the page against rows that are given as they are, with none to choose from.
pub(crate) fn check_nothing_to_choose(settings: &Settings) -> Result<()> {
    choice::only_plane(&Settings { volume: false, ..settings.clone() })
}
