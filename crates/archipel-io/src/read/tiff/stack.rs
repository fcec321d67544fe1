//! What ImageJ, OME and tifffile say of a file's pages: their axes, and the size of a cell.

use std::collections::HashSet;

use tiff_reader::Ifd;

use super::tags;
use crate::CellSize;
use crate::read::source::choice::Axis;
use crate::read::source::xml::{self, Element};

/// What the description of a file's first page says.
#[derive(Default)]
pub(super) struct Stack {
    /// The fastest first.
    pub axes: Vec<(Axis, usize)>,
    /// The page of each image in the order of the axes, if that is not the file's order.
    pub order: Option<Vec<usize>>,
    pub cell_size: Option<CellSize>,
}

impl Stack {
    /// For a file that has so many `directories` of pages, of which `page` is wanted if one is.
    /// The axes have that many pages, unless one directory stands for them all.
    pub fn of(first: &Ifd, directories: usize, page: Option<usize>) -> Self {
        let text = tags::description(first);
        let mut stack = match text.trim_start().as_bytes() {
            [b'<', ..] => ome(text, first, directories, page),
            [b'{', ..] => shaped(text, first),
            _ if text.starts_with("ImageJ=") || text.starts_with("SCIFIO=") => {
                Some(imagej(text, first))
            }
            _ => Some(Self {
                axes: vec![(Axis::Planes, tags::metamorph_planes(first))],
                ..Self::default()
            }),
        }
        .unwrap_or_default();
        match stack.pages() {
            1 => stack.axes = vec![(Axis::Planes, directories)],
            pages if pages == directories || (directories == 1 && pages <= u32::MAX as usize) => {}
            _ => (stack.axes, stack.order) = (vec![(Axis::Images, directories)], None),
        }
        stack
    }

    pub fn pages(&self) -> usize {
        self.axes.iter().fold(1, |pages, &(_, len)| pages.saturating_mul(len.max(1)))
    }
}

/// A unit's usual name and its length in metres, if it is one of length.
fn unit(name: &str) -> Option<(&'static str, f64)> {
    // ImageJ escapes what is not ASCII, and older versions wrote µ as a byte that is not UTF-8.
    let name = name
        .to_lowercase()
        .replace("\\u00b5", "µ")
        .replace("\\u03bc", "µ")
        .replace(['μ', '\u{fffd}'], "µ");
    Some(match name.replace("meter", "metre").trim_end_matches('s') {
        "µm" | "um" | "micron" | "micrometre" => ("µm", 1e-6),
        "nm" | "nanometre" => ("nm", 1e-9),
        "mm" | "millimetre" => ("mm", 1e-3),
        "cm" | "centimetre" => ("cm", 1e-2),
        "m" | "metre" => ("m", 1.0),
        "km" | "kilometre" => ("km", 1e3),
        "å" | "\\u00c5" | "angstrom" => ("Å", 1e-10),
        "pm" => ("pm", 1e-12),
        "in" | "inch" | "inche" => ("in", 0.0254),
        _ => return None,
    })
}

/// The size of a cell in the unit of its width. Pixels are no unit.
fn calibrated(sizes: [Option<f64>; 3], units: [&str; 3]) -> Option<CellSize> {
    let is_named = !["", "pixel", "pixels", "px", "reference frame"]
        .contains(&units[0].to_lowercase().as_str());
    let [width, height, depth] = [0, 1, 2].map(|axis| {
        let size = sizes[axis].map(f64::abs).filter(|size| size.is_normal())?;
        let factor =
            unit(units[axis]).zip(unit(units[0])).map_or(1.0, |(own, first)| own.1 / first.1);
        // Rounded, since powers of ten are not exact.
        if factor == 1.0 { Some(size) } else { format!("{:.14e}", size * factor).parse().ok() }
    });
    let name = unit(units[0]).map_or(units[0], |(name, _)| name);
    let size = CellSize {
        width: width?,
        height: height.or(width)?,
        depth,
        unit: is_named.then(|| name.into()),
    };
    // Cells of no unit may still be unequal, as planes often lie further apart than pixels.
    (is_named || size.height != size.width || depth.is_some_and(|depth| depth != size.width))
        .then_some(size)
}

fn imagej(text: &str, first: &Ifd) -> Stack {
    let entry = |key: &str| {
        text.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim()))
    };
    let count = |key| entry(key).and_then(|count| count.parse().ok()).unwrap_or(1);
    let axes = [(Axis::Channels, "channels"), (Axis::Planes, "slices"), (Axis::Times, "frames")];
    let mut stack =
        Stack { axes: axes.map(|(axis, key)| (axis, count(key))).into(), ..Stack::default() };
    if stack.pages() == 1 {
        stack.axes = vec![(Axis::Planes, count("images"))];
    }
    let [across, down] = tags::resolution(first);
    let name = entry("unit").unwrap_or("");
    // ImageJ takes a screen's resolution for a size in inches, and saves that.
    let is_of_screen = name == "inch" && [Some(72.0), Some(96.0)].contains(&across);
    let is_sized = !name.is_empty() && !is_of_screen;
    let [width, height] =
        [across, down].map(|per_unit| per_unit.filter(|_| is_sized).map_or(1.0, f64::recip));
    let has_planes = stack.axes.iter().any(|&(axis, len)| axis == Axis::Planes && len > 1);
    // It leaves out a spacing of 1.
    let depth = entry("spacing").and_then(|depth| depth.parse().ok()).unwrap_or(1.0);
    let units = [name, entry("yunit").unwrap_or(name), entry("zunit").unwrap_or(name)];
    let sizes = [Some(width), Some(height), (has_planes || is_sized).then_some(depth)];
    Stack { cell_size: calibrated(sizes, units).filter(|_| !is_of_screen), ..stack }
}

fn ome(text: &str, first: &Ifd, directories: usize, page: Option<usize>) -> Option<Stack> {
    let elements = xml::elements(text);
    let all: Vec<&[Element]> = xml::subtrees(&elements, "Pixels").collect();
    let stack_of = |image: &[Element]| {
        let pixels = &image[0];
        let axis = |letter: char| {
            let len = pixels.number::<usize>(&format!("Size{letter}")).unwrap_or(1);
            match letter {
                'Z' => Some((Axis::Planes, len)),
                'T' => Some((Axis::Times, len)),
                // The samples of a pixel count as channels.
                'C' => Some((Axis::Channels, len / usize::from(first.samples_per_pixel()).max(1))),
                _ => None,
            }
        };
        let letters = pixels.attribute("DimensionOrder").unwrap_or("ZCT").chars();
        let sizes = ["X", "Y", "Z"].map(|axis| pixels.number(&format!("PhysicalSize{axis}")));
        let units = ["X", "Y", "Z"]
            .map(|axis| pixels.attribute(&format!("PhysicalSize{axis}Unit")).unwrap_or("µm"));
        Stack {
            axes: letters.filter_map(axis).collect(),
            order: None,
            cell_size: calibrated(sizes, units),
        }
    };
    let mut stack = stack_of(all.first()?);
    let files: HashSet<String> =
        elements.iter().filter(|it| it.name == "UUID").map(Element::text).collect();
    if files.len() > 1 || directories == 1 {
        // Each file of a set describes the whole set, and holds one run of its pages.
        stack.axes.sort_by_key(|&(axis, _)| axis != Axis::Planes);
        let own = stack.axes.iter().find(|&&(_, len)| len == directories);
        stack.axes = vec![own.copied().unwrap_or((Axis::Images, directories))];
    } else if all.len() > 1 {
        let mut end = 0usize;
        let is_it = |image: &Stack| {
            end = end.saturating_add(image.pages());
            page.is_some_and(|page| page <= end)
        };
        stack.cell_size = all
            .iter()
            .map(|image| stack_of(image))
            .find(is_it)
            .map_or(stack.cell_size, |image| image.cell_size);
        stack.axes = vec![(Axis::Images, directories)];
    } else if stack.pages() == directories {
        stack.order = ome_order(all[0], &stack.axes, directories);
    }
    Some(stack)
}

/// The page of each image, if the description gives every one its own.
fn ome_order(image: &[Element], axes: &[(Axis, usize)], pages: usize) -> Option<Vec<usize>> {
    let mut order = vec![None; pages];
    for entry in image.iter().filter(|it| it.name == "TiffData") {
        let index = axes.iter().rev().try_fold(0, |index, &(axis, len)| {
            let key = match axis {
                Axis::Channels => "FirstC",
                Axis::Times => "FirstT",
                _ => "FirstZ",
            };
            Some(entry.number(key).unwrap_or(0))
                .filter(|&at: &usize| at < len.max(1))
                .map(|at| index * len.max(1) + at)
        })?;
        order[index] = Some(entry.number("IFD").unwrap_or(0)).filter(|&page| page < pages);
    }
    order.into_iter().collect()
}

/// tifffile's JSON, with the array's shape and perhaps the letters of its axes.
fn shaped(text: &str, first: &Ifd) -> Option<Stack> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let shape = json["shape"].as_array()?.iter().map(|len| Some(len.as_u64()? as usize));
    let mut shape: Vec<usize> = shape.collect::<Option<_>>()?;
    let per_page = u128::from(first.width())
        * u128::from(first.height())
        * u128::from(first.samples_per_pixel());
    let mut within_page = 1u128;
    while within_page < per_page {
        within_page = within_page.checked_mul(shape.pop()? as u128)?;
    }
    let letters = json["axes"].as_str().unwrap_or("").bytes().chain(std::iter::repeat(b'Q'));
    let axis = |(len, letter): (usize, u8)| match letter.to_ascii_uppercase() {
        b'Z' | b'Q' | b'I' => (Axis::Planes, len),
        b'C' | b'S' => (Axis::Channels, len),
        b'T' => (Axis::Times, len),
        _ => (Axis::Images, len),
    };
    let mut axes: Vec<_> = shape.into_iter().zip(letters).map(axis).collect();
    axes.reverse();
    (within_page == per_page).then_some(Stack { axes, ..Stack::default() })
}
