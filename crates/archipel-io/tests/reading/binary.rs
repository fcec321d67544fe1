use std::io::Write;

use proptest::prelude::*;

use crate::*;

pub fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// Reads `bytes` from a file and from a stream, which must agree.
fn read_both_ways(bytes: &[u8]) -> Classes {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let from_file =
        classes(&Map::open(Input::path(file.path()), &labelling(""), &Work::default()).unwrap());
    assert!(from_file == read(bytes, ""));
    from_file
}

fn store(value: i128, dtype: &str) -> Vec<u8> {
    let mut bytes = match &dtype[1..] {
        "f2" => half::f16::from_f32(value as f32).to_le_bytes().to_vec(),
        "f4" => (value as f32).to_le_bytes().to_vec(),
        "f8" => (value as f64).to_le_bytes().to_vec(),
        whole => value.to_le_bytes()[..whole[1..].parse().unwrap()].to_vec(),
    };
    if dtype.starts_with('>') {
        bytes.reverse();
    }
    bytes
}

fn check_npy(rows: usize, cols: usize, dtype: &str, is_fortran: bool) {
    let value = |row: usize, col: usize| ((row * 5 + col * col) % 7) as i128;
    let cell =
        |at| if is_fortran { value(at % rows, at / rows) } else { value(at / cols, at % cols) };
    let data: Vec<u8> = (0..rows * cols).flat_map(|at| store(cell(at), dtype)).collect();
    let expected: Classes =
        (0..rows).map(|row| (0..cols).map(|col| value(row, col)).collect()).collect();
    assert!(
        read_both_ways(&npy(dtype, is_fortran, &format!("({rows}, {cols})"), &data)) == expected
    );
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn npy_of_any_type_and_order(
        rows in 1..80usize,
        cols in 1..80usize,
        dtype in "[<>]([iu][1248]|f[248])",
        is_fortran: bool,
    ) {
        check_npy(rows, cols, &dtype, is_fortran);
    }

    #[test]
    fn white_is_land_in_a_pbm(cols in 1..140usize, bytes in prop::collection::vec(any::<u8>(), 54)) {
        let data = &bytes[..3 * cols.div_ceil(8)];
        let row = |row: &[u8]| (0..cols).map(|col| i128::from(!row[col / 8] >> (7 - col % 8) & 1)).collect();
        let expected: Classes = data.chunks(cols.div_ceil(8)).map(row).collect();
        let file = [format!("P4\n# a comment\n{cols} 3\n").as_bytes(), data].concat();
        prop_assert_eq!(read_both_ways(&file), expected);
    }
}

#[test]
fn npy_of_many_strips() {
    for is_fortran in [false, true] {
        check_npy(1100, 300, ">i8", is_fortran);
        check_npy(300, 1100, "|u1", is_fortran);
    }
}

#[test]
fn npy_of_booleans_characters_and_odd_shapes() {
    assert_eq!(read(npy("|b1", false, "(1, 3)", &[1, 0, 2]), ""), [[1, 0, 1]]);
    assert_eq!(read(npy("|S1", false, "(1, 3)", b"LWL"), ""), [[1, 0, 1]]);
    assert_eq!(read(npy(">U1", false, "(1, 2)", b"\0\0\0.\0\0\0#"), "#"), [[0, 1]]);
    assert_eq!(read(npy("|u1", false, "(1, 2, 1)", &[3, 4]), ""), [[3], [4]]);
    assert_eq!(
        open(npy("|u1", false, "(0, 5)", &[]), &labelling("")).unwrap().islands().count(),
        0
    );
    assert_eq!(open(npy("|u1", true, "(5, 0)", &[]), &labelling("")).unwrap().islands().count(), 0);
    assert!(refusal(npy("|u1", false, "(8,)", &[0; 8]), &labelling("")).contains("2-D"));
    assert!(refusal(npy("<c8", false, "(1, 1)", &[0; 8]), &labelling("")).contains("<c8"));
}

#[test]
fn pnm_values_are_not_rescaled() {
    assert_eq!(read(b"P5 3 1 7\n\x07\x00\x02", ""), [[7, 0, 2]]);
    assert_eq!(read(b"P5 2 1 1000\n\x03\xe8\x00\x0a", ""), [[1000, 10]]);
    let picture = b"P6 3 1 255\n\x2e\x8b\x57\0\0\0\xff\xff\xff";
    assert_eq!(read(picture, ""), [[0x2e8b57, 0, 0xffffff]]);
    assert_eq!(read(picture, "#2e8b57"), [[1, 0, 0]]);
    assert!(open(picture, &labelling("255")).unwrap().notes()[0].to_string().contains("#ffffff"));
    assert_eq!(
        classes(&open(picture, &Settings { band: Some(2), ..labelling("") }).unwrap()),
        [[0x8b, 0, 0xff]]
    );
    assert_eq!(read(b"P5 2 1 7\n\x07\x00", "#ffffff"), [[1, 0]]);
}
