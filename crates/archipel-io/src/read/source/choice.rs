//! Which band, page or planes of an input are the map. A part is never passed off as the whole.

use archipel::{Message, Opt, message};

use crate::{Error, Result, Settings};

/// The index that `option` gives among `count` bands or pages, which it may omit if there is one.
pub(crate) fn index(option: Opt, given: Option<usize>, count: usize) -> Result<usize> {
    match given {
        None if count == 1 => Ok(0),
        Some(number) if (1..=count).contains(&number) => Ok(number - 1),
        None => {
            let has = format!("the file has {count} {}s: choose one with ", option.name());
            Err(Error::unusable(message![has, option]))
        }
        Some(number) => Err(Error::unusable(message![
            option.with(number),
            format!(" was asked for, and the map has {count}")
        ])),
    }
}

/// Checks the options against a map of one band and one page.
pub(crate) fn only_plane(settings: &Settings) -> Result<()> {
    index(Opt::Band, settings.band, 1)?;
    Pages::choose(&[], settings, false).map(drop)
}

fn no_volume() -> Error {
    Error::wrong_call(message![
        Opt::Volume,
        " needs several pages or a third axis, and this map has two dimensions"
    ])
}

/// What a file calls the pages along one axis of its stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Axis {
    Planes,
    Channels,
    Times,
    /// Pictures that need have nothing to do with each other.
    Images,
}

/// Evenly spaced pages of a file, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pages {
    first: usize,
    step: usize,
    /// How many there are, if they make a volume.
    pub planes: Option<usize>,
    /// Whether the band that was asked for chose among them.
    pub took_band: bool,
}

impl Pages {
    /// Chooses among pages that run along `axes`, the fastest first. A band is a channel, unless
    /// each page `has_bands` of its own.
    pub fn choose(axes: &[(Axis, usize)], settings: &Settings, has_bands: bool) -> Result<Self> {
        let mut pages = Self { first: 0, step: 1, planes: None, took_band: false };
        let (mut total, mut left) = (1, Vec::new());
        for &(axis, len) in axes.iter().filter(|(_, len)| *len > 1) {
            if axis == Axis::Channels
                && settings.band.is_some()
                && settings.page.is_none()
                && !has_bands
                && !pages.took_band
            {
                pages.first = total * index(Opt::Band, settings.band, len)?;
                pages.took_band = true;
            } else {
                left.push((axis, len, total));
            }
            total *= len;
        }
        match left[..] {
            [] if settings.volume => Err(no_volume()),
            _ if settings.page.is_some() => {
                Ok(Self { first: index(Opt::Page, settings.page, total)?, ..pages })
            }
            [] => Ok(pages),
            [(axis, len, step)] if axis == Axis::Planes || settings.volume => {
                Ok(Self { step, planes: Some(len), ..pages })
            }
            _ => {
                let names =
                    left.iter().map(|(axis, len, _)| format!("{len} {axis:?}").to_lowercase());
                let names = names.collect::<Vec<_>>().join(" by ");
                let mut advice = message![
                    format!("the file holds {names}: choose one of its {total} pages with "),
                    Opt::Page
                ];
                if left.iter().any(|(axis, ..)| *axis == Axis::Channels) && !has_bands {
                    advice = message![advice, ", or a channel with ", Opt::Band];
                }
                Err(Error::unusable(message![advice, as_volume(left.len() == 1)]))
            }
        }
    }

    /// The page of a plane.
    pub fn page(self, plane: usize) -> usize {
        self.first + plane * self.step
    }

    /// Every one of the pages.
    pub fn all(self) -> impl Iterator<Item = usize> {
        (0..self.planes.unwrap_or(1)).map(move |plane| self.page(plane))
    }
}

fn as_volume(is_possible: bool) -> Message {
    if is_possible {
        message![", or read them as planes with ", Opt::Volume]
    } else {
        Message::default()
    }
}

/// The error for a stack whose page at `index` is not stored like its first.
pub(crate) fn unlike_pages(index: usize) -> Error {
    let page = index + 1;
    Error::unusable(message![
        format!(
            "page {page} of the file differs from the first in size or type, so its pages make no volume: choose one with "
        ),
        Opt::Page
    ])
}

/// The axes of an array that make a map or a volume.
///
/// ```
/// use archipel_io::{Axes, Settings};
///
/// let green = Axes::choose(&[480, 640, 3], &Settings { band: Some(2), ..Settings::default() })?;
/// assert_eq!((green.kept, green.fixed), (vec![0, 1], vec![(2, 1)]));
/// assert_eq!(Axes::choose(&[1, 30, 480, 640], &Settings::default())?.kept, [1, 2, 3]);
/// # Ok::<(), archipel_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axes {
    /// The axes of the planes, if there are any, the rows and the columns.
    pub kept: Vec<usize>,
    /// Each axis along which a page or a band was chosen, with its index. Any other has length 1.
    pub fixed: Vec<(usize, usize)>,
}

impl Axes {
    /// Applies the page, the band and the rule on volumes to an array of this shape.
    pub fn choose(shape: &[usize], settings: &Settings) -> Result<Self> {
        let (mut kept, mut fixed): (Vec<usize>, _) = ((0..shape.len()).collect(), Vec::new());
        while kept.len() > 2 + usize::from(settings.volume)
            && let Some(at) = kept.iter().position(|&axis| shape[axis] == 1)
        {
            kept.remove(at);
        }
        let is_shortest = |kept: &[usize], axis: usize| {
            kept.iter().all(|&other| other == axis || shape[other] > shape[axis])
        };
        for (option, given) in [(Opt::Page, settings.page), (Opt::Band, settings.band)] {
            let (Some(_), &[first, second, _, ..]) = (given, &kept[..]) else {
                index(option, given, 1)?;
                continue;
            };
            let (last, has_three) = (kept[kept.len() - 1], kept.len() == 3);
            let axis = match option {
                Opt::Page if !has_three => first,
                _ if shape[last] <= 4 && is_shortest(&kept, last) => last,
                _ if !has_three && shape[second] < shape[first] => second,
                _ => first,
            };
            fixed.push((axis, index(option, given, shape[axis])?));
            kept.retain(|&other| other != axis);
        }
        let are_colours = |axis: usize| matches!(shape[axis], 3 | 4) && is_shortest(&kept, axis);
        let its_shape = || {
            let sizes: Vec<String> = shape.iter().map(usize::to_string).collect();
            format!(
                "its shape is ({}{})",
                sizes.join(", "),
                if sizes.len() == 1 { "," } else { "" }
            )
        };
        match kept[..] {
            [_, _] if settings.volume => Err(no_volume()),
            [first, _, last] if !settings.volume && (are_colours(first) || are_colours(last)) => {
                Err(Error::unusable(message![
                    format!(
                        "the array looks like a picture in colour, since {}: choose a colour with ",
                        its_shape()
                    ),
                    Opt::Band,
                    as_volume(true)
                ]))
            }
            [_, _] | [_, _, _] => Ok(Self { kept, fixed }),
            [] | [_] => {
                Err(Error::unusable(format!("the map must be 2-D or 3-D, but {}", its_shape())))
            }
            _ => Err(Error::unusable(message![
                format!("the map must be 2-D or 3-D, but {}: choose a time with ", its_shape()),
                Opt::Page,
                ", or a channel with ",
                Opt::Band
            ])),
        }
    }
}
