//! `--show`. The PNG and GIF files are opened by the Python tests.

use crate::run;

#[test]
fn a_small_map_is_legible_without_colour() {
    let expected = "\
┌──────────┐
│A @ * * @ │
│A . . . B │
└──────────┘
2";
    assert_eq!(run("bridge --show", "11001/10001/").answer(), expected);
}

#[test]
fn a_large_map_is_scaled_down_and_keeps_its_answer_and_its_islets() {
    let row = |land: &[usize]| {
        (0..600).map(|col| if land.contains(&col) { '1' } else { '0' }).collect::<String>() + "/"
    };
    let map = row(&[0, 30]) + &row(&[]).repeat(598) + &row(&[599]);
    let shown = run("bridge --show", &map);
    let lines: Vec<_> = shown.answer().lines().collect();
    assert!(lines.len() <= 53 && lines.iter().all(|line| line.chars().count() <= 102));
    assert!(lines[1].starts_with("│@****@ "), "{}", lines[1]);
    assert!(lines[lines.len() - 3].ends_with(" ·│"));
}

#[test]
fn touching_islands_stay_apart_when_scaled_down() {
    let shown = run("label --show", &("1 ".repeat(150) + &"2 ".repeat(150) + "/").repeat(6));
    assert!(shown.answer().contains(&format!("│{}▒{}│", "█".repeat(49), "█".repeat(50))));
}

#[test]
fn a_drawing_keeps_out_of_data_on_standard_output() {
    for args in ["bridge --json", "islands", "links --spanning"] {
        let shown = run(&format!("{args} --show"), "1 0 1/");
        assert_eq!(shown.answer(), run(args, "1 0 1/").answer());
        assert!(shown.stderr.contains("│@ * @ │"), "{}", shown.stderr);
    }
}

#[test]
fn distances_show_as_tenths_of_the_greatest() {
    assert!(run("distance -o far.npy --show", "1 0 0 0 0/").answer().contains("│A 2 5 7 9 │"));
}

#[test]
fn nodata_is_told_from_sea() {
    let map = "ncols 4/nrows 1/xllcorner 0/yllcorner 0/cellsize 1/NODATA_value 9/1 0 9 0/";
    assert!(run("label --show", map).answer().contains("│A . ░ . │"));
}
