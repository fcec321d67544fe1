use std::io::Cursor;

use png::{BitDepth, ColorType};
use proptest::prelude::*;
use tiff_core::{
    Compression, PhotometricInterpretation, PlanarConfiguration, Predictor, Tag, TagValue,
};
use tiff_writer::{ImageBuilder, TiffWriteSample, TiffWriter, WriteOptions};

use crate::binary::npy;
use crate::*;

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        "Title\n3 3\nLWL\nWWW\nLLW\n",
        ",0,1,2\n0,1.5,,1\n1,0,\"1\",nan\n,,,\n",
        "1;0;█\r\n0,5;1;1\r\n",
        "x = [[1, 0], [0, 1]]",
        "[\"#.\", \".#\"]",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -9\n1 -9\n0 1\n",
        "type octile\nheight 2\nwidth 2\nmap\n.@\n@.\n",
        "north: 2N\nsouth: 0\neast: 2:30E\nwest: 0\nrows: 1\ncols: 2\nnull: x\nmultiplier: 2\n1 x\n",
        "x,y,value\n0,0,1\n2,0,0\n4,1.5,1\n",
        "P1 3 2 101 010",
        "P3 1 2 9 1 2 3 4 5 6",
        "P4 9 2\nabcd",
        "P6 1 1 300\nabcdef",
    ];
    let mut samples: Vec<Vec<u8>> = texts.map(Vec::from).into();
    samples.extend([false, true].map(|order| npy(">i2", order, "(2, 3)", &[1; 12])));
    samples.extend([false, true].map(|order| npy("|u1", order, "(2, 2, 3)", &[1; 12])));
    samples
}

/// A TIFF of two pages with the cells of `value`, described by `description`.
fn tiff<T: TiffWriteSample>(
    image: ImageBuilder,
    description: &str,
    value: fn(usize) -> T,
) -> Vec<u8> {
    let image = image.sample_type::<T>().tag(Tag::new(270, TagValue::Ascii(description.into())));
    let mut writer = TiffWriter::new(Cursor::new(Vec::new()), WriteOptions::default()).unwrap();
    for _ in 0..2 {
        let page = writer.add_image(image.clone()).unwrap();
        for block in 0..image.checked_block_count().unwrap() {
            let cells = 0..image.checked_block_sample_count(block).unwrap();
            writer.write_block(&page, block, &cells.map(value).collect::<Vec<T>>()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn png(colour: ColorType, depth: BitDepth, frames: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 5);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(Vec::from_iter(0..48));
        encoder.set_trns(vec![0, 128]);
    }
    if frames > 1 {
        encoder.set_animated(frames, 0).unwrap();
    }
    let mut writer = encoder.write_header().unwrap();
    let cells: Vec<u8> =
        (0..5 * colour.samples() * depth as usize).map(|at| (at / 3 * 77) as u8).collect();
    (0..frames).for_each(|_| writer.write_image_data(&cells).unwrap());
    writer.finish().unwrap();
    bytes
}

/// Small TIFF and PNG files of many layouts.
fn pictures() -> Vec<Vec<u8>> {
    const IMAGEJ: &str = "ImageJ=1.54\nimages=2\nframes=2\nunit=um\nspacing=3";
    const OME: &str = r#"<OME><Pixels DimensionOrder="XYCZT" SizeZ="2" PhysicalSizeX="0.5">
        <TiffData IFD="1"/><TiffData IFD="0" FirstZ="1"/></Pixels></OME>"#;
    let mut all = Vec::new();
    for compression in [Compression::None, Compression::Lzw, Compression::Deflate] {
        let image = || ImageBuilder::new(20, 9).compression(compression);
        let predictor =
            if compression == Compression::None { Predictor::None } else { Predictor::Horizontal };
        let colours = image().samples_per_pixel(3).photometric(PhotometricInterpretation::Rgb);
        all.extend([
            tiff(image().strips(4), IMAGEJ, |at| (at / 7 * 90) as u8),
            tiff(image().tiles(16, 16).predictor(predictor), OME, |at| (at / 5 % 3 * 100) as i16),
            tiff(image().strips(9), r#"{"shape": [2, 9, 20]}"#, |at| (at % 4 * 60) as f32),
            tiff(colours.planar_configuration(PlanarConfiguration::Planar), "", |at| {
                (at / 9 * 50) as u8
            }),
        ]);
    }
    for frames in [1, 2] {
        all.extend([
            png(ColorType::Grayscale, BitDepth::One, frames),
            png(ColorType::Indexed, BitDepth::Four, frames),
            png(ColorType::GrayscaleAlpha, BitDepth::Eight, frames),
            png(ColorType::Rgba, BitDepth::Sixteen, frames),
        ]);
    }
    all
}

#[test]
fn a_cut_off_file_is_refused_or_gives_the_whole_map() {
    let settings = Settings { band: Some(1), page: Some(1), ..labelling("1..100") };
    for whole in pictures().into_iter().chain(samples().split_off(11)) {
        let expected = classes(&open(&whole, &settings).unwrap());
        for len in (8..whole.len()).step_by(whole.len().div_ceil(12)) {
            if let Ok(map) = open(&whole[..len], &settings) {
                assert_eq!(classes(&map), expected);
            }
        }
    }
}

#[test]
fn a_false_size_is_refused() {
    for file in [
        npy("|u1", false, "(2000000000, 2000000000)", &[1; 4]),
        npy("<f8", true, "(2000000000, 2000000000)", &[1; 4]),
        npy("|u1", false, "(99999999999, 2)", &[1; 4]),
        npy("|u1", false, "(1, 2)", &[1; 4]),
        b"P4 2000000000 2000000000\nabc".into(),
        b"P5 2 1 255\nabcd".into(),
        b"P2 2000000000 2000000000 9\n1 2".into(),
        b"2000000000 2000000000\nLW\n".into(),
        b"type octile\nheight 2000000000\nwidth 2000000000\nmap\n..".into(),
        b"ncols 2000000000\nnrows 2000000000\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 0".into(),
    ] {
        let message = refusal(&file, &Settings::default());
        assert!(message.contains("states") || message.contains("2000000000"), "{message}");
    }
}

#[test]
fn no_change_to_a_file_causes_a_panic() {
    let all = [samples(), pictures()].concat();
    let byte =
        prop_oneof![any::<u8>(), prop::sample::select(b"\0\x01\xff019,;\t \n\"[]-.L#".to_vec())];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), byte, 0..8), 1..5);
    let lands = prop::sample::select(vec!["", "1..", "#"]);
    proptest!(cases(3000), |(at in 0..all.len(), edits in edits, land in lands, has_band: bool, page in 0..3usize)| {
        let mut bytes = all[at].clone();
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes.insert(place, byte),
                1 => drop(bytes.remove(place)),
                _ => bytes[place] = byte,
            }
        }
        let settings = Settings { job: Job::default(), band: has_band.then_some(1), page: (page > 0).then_some(page), ..labelling(land) };
        if let Err(error) = open(&bytes, &settings) {
            prop_assert!(!error.is_wrong_call(), "{}", error);
        }
    });
}
