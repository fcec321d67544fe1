use std::{env, fs};

use proptest::prelude::*;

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
        "P1 3 2 101 010",
        "P3 1 2 9 1 2 3 4 5 6",
        "P4 9 2\nabcd",
        "P6 1 1 300\nabcdef",
    ];
    let mut samples: Vec<Vec<u8>> = texts.map(Vec::from).into();
    samples.extend([false, true].map(|order| npy(">i2", order, "(2, 3)", &[1; 12])));
    samples
}

/// The small TIFF and PNG files of the outside data.
fn outside_samples() -> Vec<Vec<u8>> {
    let Some(data) = env::var_os("ARCHIPEL_TEST_DATA") else {
        eprintln!("skipped: ARCHIPEL_TEST_DATA is not set");
        return Vec::new();
    };
    let folders = ["tiff", "pngsuite"]
        .map(|name| fs::read_dir(std::path::Path::new(&data).join(name)).unwrap());
    let mut paths: Vec<_> =
        folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "tif" || ending == "png"));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).filter(|bytes| bytes.len() < 5000).collect()
}

#[test]
fn a_cut_off_file_is_refused_or_gives_the_whole_map() {
    let settings = Settings { band: Some(1), ..labelling("100..") };
    for whole in outside_samples().into_iter().chain(samples().split_off(9)) {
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
    let mut all = samples();
    let outside = outside_samples();
    all.extend(std::iter::repeat_n(samples(), outside.len() / all.len()).flatten().chain(outside));
    let byte =
        prop_oneof![any::<u8>(), prop::sample::select(b"\0\x01\xff019,;\t \n\"[]-.L#".to_vec())];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), byte, 0..8), 1..5);
    let lands = prop::sample::select(vec!["", "1..", "#"]);
    proptest!(cases(3000), |(at in 0..all.len(), edits in edits, land in lands, has_band: bool)| {
        let mut bytes = all[at].clone();
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes.insert(place, byte),
                1 => drop(bytes.remove(place)),
                _ => bytes[place] = byte,
            }
        }
        let settings = Settings { job: Job::default(), band: has_band.then_some(1), ..labelling(land) };
        if let Err(error) = open(&bytes, &settings) {
            prop_assert!(!error.is_wrong_call(), "{}", error);
        }
    });
}
