//! The forms of answers: JSON, CSV, WKT and Conefor's files.

use std::fs;

use serde_json::json;

use crate::{checkerboard, run, run_in};

#[test]
fn json_holds_the_witness() {
    let bridge = json!({"length": 2, "unit": "steps", "islands": [1, 2], "ends": [[0, 0], [0, 3]], "cells": [[0, 1], [0, 2]]});
    assert_eq!(run("bridge --json", "1 0 0 1/").json(), bridge);
    let walk = json!([[0, 0], [0, 1], [1, 1]]);
    let diameter =
        json!({"length": 2, "unit": "steps", "island": 1, "ends": [[0, 0], [1, 1]], "cells": walk});
    assert_eq!(run("diameter --json", "LL/WL/").json(), diameter);
    assert_eq!(run("path --json", "LL/WL/").json()["cells"], walk);
    assert_eq!(run("label --json", "1 0 1/").json(), json!({"islands": 2, "rows": 1, "cols": 3}));
}

#[test]
fn a_table_is_csv_in_a_pipe_and_missing_values_are_empty() {
    let expected = "island,class,cells,area,perimeter,min_row,min_col,max_row,max_col,centroid_row,centroid_col,\
                    nearest,gap,from_row,from_col,to_row,to_col\n1,7,2,2,6,0,1,0,2,0,1.5,,,,,,";
    assert_eq!(run("islands", "0 7 7/").answer(), expected);
    let rows = run("islands --json", "0 7 7/").json();
    assert_eq!(
        [&rows[0]["centroid_col"], &rows[0]["gap"], &rows[0]["nearest"]],
        [&json!(1.5), &json!(null), &json!(null)]
    );
    assert_eq!(run("islands --json", "0 0 0/").json(), json!([]));
}

#[test]
fn a_long_table_is_in_order_for_any_thread_count() {
    let [one, many] =
        [1, 5].map(|threads| run(&format!("islands --threads {threads}"), &checkerboard(150)));
    assert!(one.answer() == many.answer());
    let numbers = many
        .answer()
        .lines()
        .skip(1)
        .map(|line| line.split(',').next().unwrap().parse::<u32>().unwrap());
    assert!(numbers.eq(1..=150 * 75));
}

#[test]
fn wkt_is_cut_at_the_seam() {
    let links = run("links --spanning --wrap --wkt", "0 1 0 0 0 0 0 1/");
    assert!(
        links.answer().ends_with("\"MULTILINESTRING ((1.5 0.5, 0 0.5), (8 0.5, 7.5 0.5))\""),
        "{}",
        links.stdout
    );
}

#[test]
fn conefor_files_have_each_pair_once_and_no_heading() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "links --within 30 --cell-size 10 --conefor new/conefor",
        "1 1 0 1 0 0 1/",
    )
    .answer();
    let read = |name| fs::read_to_string(folder.path().join("new/conefor").join(name)).unwrap();
    assert_eq!(read("nodes.txt"), "1\t200\n2\t100\n3\t100\n");
    assert_eq!(read("distances.txt"), "1\t2\t20\n2\t3\t30\n");
}

#[test]
fn queries_give_a_length_a_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("q.csv"), "from_row,from_col,to_row,to_col\n0,0,1,1\n0,0,0,3\n")
        .unwrap();
    fs::write(folder.path().join("q.scen"), "version 1\n0\tm.map\t4\t2\t1\t0\t0\t1\t1.41421356\n")
        .unwrap();
    let ask = |args| run_in(folder.path(), args, "1 1 0 1/1 1 0 0/");
    assert_eq!(ask("path --queries q.csv").answer(), "2\n-1");
    assert_eq!(ask("path --queries q.csv --json").json(), json!([2, null]));
    assert_eq!(ask("path --queries q.scen").answer(), 2f64.sqrt().to_string());
}
