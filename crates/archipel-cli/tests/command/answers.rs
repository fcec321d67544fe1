//! Small maps with known answers, through every command.

use crate::run;

const BAEKJOON_2146: &str = "1110000111/1111000011/1011000011/0011100001/0001000001/0000000001/0000000000/0000110000/0000111000/0000000000";
const BAEKJOON_2589: &str = "WLLWWWL/LLLWLLL/LWLWLWW/LWLWLLL/WLLWLWW/";
const BAEKJOON_2206: &str = "6 4/0100/1110/1000/0000/0111/0000/";
const MOAT: &str = "11111/10001/10101/10001/11111";

/// A packed map with `separator` between its cells.
fn separated(map: &str, separator: &str) -> String {
    let row = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator);
    map.split('/').map(row).collect::<Vec<_>>().join("/")
}

#[track_caller]
fn prints(args: &str, map: &str, expected: impl ToString) {
    let ran = run(args, map);
    ran.answer();
    assert_eq!(ran.stdout, expected.to_string() + "\n");
}

/// Checks a column of the table, with its fields joined by commas.
#[track_caller]
fn column(args: &str, map: &str, name: &str, expected: &str) {
    let ran = run(args, &(separated(map, " ") + "/"));
    let mut lines = ran.answer().lines().map(|line| line.split(',').collect::<Vec<_>>());
    let index = lines.next().unwrap().iter().position(|&heading| heading == name).unwrap();
    assert_eq!(lines.map(|fields| fields[index]).collect::<Vec<_>>().join(","), expected);
}

#[test]
fn the_judges_samples_get_the_judges_answers() {
    let bridge_building = format!("10/{}/", separated(BAEKJOON_2146, " "));
    prints("bridge", &bridge_building, 3);
    prints("label", &bridge_building, 3);
    prints("diameter", &format!("5 7/{BAEKJOON_2589}"), 8);
    prints("path --land 0 --cross 1", BAEKJOON_2206, 14);
}

#[test]
fn bridges() {
    prints("bridge", &format!("5/{}/", separated("10001/00000/00000/00000/11001", " ")), 2);
    prints("bridge", &format!("5/{}/", separated("10000/10001/10000/11111/00000", " ")), 1);
    prints("bridge", "[[0,1],[1,0]]", 1);
    prints("bridge", &format!("[[{}]]", separated(MOAT, ", ").replace('/', "], [")), 1);
    prints("bridge", &format!("1 {}1/", "0 ".repeat(300)), 300);
    prints("bridge", "2/1 1/0 1/", 0);
}

#[test]
fn diameters() {
    prints("diameter", "2 2/WW/WW/", 0);
    prints("diameter", "1 1/L/", 0);
    prints("diameter", "3 2/LL/LL/LW/", 3);
    prints("diameter", "3 3/LLL/LLL/LWW/", 4);
    prints("diameter", "5 7/WLLLLLW/WLWWWLW/LLWWWLL/WLWWWLW/WLLLLLW/", 10);
    prints("diameter", "5 5/LLLWL/LLLWL/LLLWL/WWWWL/WWWLL/", 5);
}

#[test]
fn labels_and_classes() {
    prints("label", &("1 0 0 ".repeat(166) + "1 0/"), 167);
    prints("label --connectivity 8", "0 0 0 0/0 1 0 0/0 0 1 0/0 0 0 0/", 1);
    prints("label", "1 2 0/2 3 0/", 4);
    prints("label --connectivity 8", "1 2 0/2 3 0/", 3);
    prints("label --land 1,2", "1 2 0/2 3 0/", 1);
    prints("label", "1,nan/NaN,1/", 2);
    prints("label --land 0.5..", "0.2 0.9/0.7 0.1/", 2);
    prints("label --land -3", "-3 5 -3/", 2);
    prints("bridge --land #", "#..#/#..#/", 2);
}

#[test]
fn text_as_people_save_it() {
    prints("diameter", BAEKJOON_2589, 8);
    prints("diameter", &format!("5 7/{}", BAEKJOON_2589.to_lowercase()), 8);
    prints(
        "diameter",
        &format!("\u{feff}\r/5 7  \r/{}\r/\r/", BAEKJOON_2589.replace('/', "  \r/")),
        8,
    );
    prints("bridge", &(separated(BAEKJOON_2146, ",") + "/"), 3);
    prints("bridge", &(separated(BAEKJOON_2146, ";") + "/"), 3);
    prints("bridge", &separated(BAEKJOON_2146, "\t"), 3);
    let (one, zero) = ("1.000000000000000000e+00", "0.000000000000000000e+00");
    prints("bridge", &format!("{one} {zero} {one}/{zero} {zero} {zero}/"), 1);
    prints("label", r#"[["1","0","1"],["1","0","0"]]"#, 2);
}

#[test]
fn maps_that_cannot_be_used() {
    run("bridge", "4/1 0 0 0/0 0 0 0/0 0 0 1/").fails(1, "4");
    run("bridge", "1 0 1/1 0/1 0 1/").fails(1, "line 2");
    run("diameter", "4000000000 4000000000/LW/").fails(1, "4000000000");
    run("label", "3 2/01/10/").fails(1, "3");
    run("bridge", "1 0 2 0 3/").fails(1, "--any-class");
    run("bridge", "ncols 3/nrows 1/xllcorner 5.9/yllcorner 47.9/cellsize 0.0833/1 0 1/")
        .fails(1, "--crs");
    run("bridge", "").fails(1, "empty");
    run("bridge", "#..#/#..#/").fails(1, "--land");
    run("label", "0.2 0.9/0.7 0.1/").fails(1, "--land");
}

#[test]
fn wrap() {
    prints("label", "1 1 0 1 1/", 2);
    prints("label --wrap", "1 1 0 1 1/", 1);
    prints("label --wrap --no-wrap", "1 1 0 1 1/", 2);
    prints("bridge --wrap", "0 1 0 0 0 0 0 1/", 1);
    prints("diameter --wrap", "1 1 1 1 1 1/", 3);
}

#[test]
fn true_lengths() {
    prints("bridge --cell-size 10,40", "1 0 1/", 20);
    prints("bridge --metric euclidean --between edges", "1 0 0/0 0 0/0 0 1/", 2f64.sqrt());
    let with_nodata =
        "ncols 5/nrows 1/xllcorner 0/yllcorner 0/cellsize 30/NODATA_value -9999/1 0 -9999 0 1/";
    prints("bridge", with_nodata, 120);
    prints("label", with_nodata, 2);
}

#[test]
fn the_table_of_islands() {
    column("islands --metric euclidean", MOAT, "gap", "2,2");
    column(
        "islands --metric euclidean",
        "111111111/000000000/000000001/000010000",
        "nearest",
        "2,1,1",
    );
    column("islands --cell-size 10,40", "1001/0000/1000", "gap", "30,30,80");
    column("islands", "10102", "gap", "1,1,");
    column("islands --any-class", "100122", "gap", "2,0,0");
    column("islands", "111/101/111", "perimeter", "16");
    column("islands --diameter", MOAT, "diameter", "8,0");
}

#[test]
fn links() {
    column("links --metric euclidean --within 4", "10101", "gap", "2,4,2");
    column("links --spanning", "1010001001", "gap", "1,3,2");
}

#[test]
fn paths() {
    prints("path --land 0 --cross 2", BAEKJOON_2206, 8);
    prints("path --land 0 --cross 1", "4 4/0111/1111/1111/1110/", -1);
    prints("path --land 0 --cross 1", "3 8/01000010/00011110/11111110/", 11);
    prints("path --metric euclidean", "1 0/1 1/", 2);
    prints("path --metric euclidean --connectivity 8", "1 0/1 1/", 2f64.sqrt());
    prints("path --from 1,2 --to 0,0", "1 2 0/0 3 4/", 3);
}
