use archipel::Grid;
use archipel_io::Queries;

use crate::*;

fn queries(text: &str) -> Result<Queries> {
    Queries::read(Input::reader(text.as_bytes()))
}

#[test]
fn every_form_gives_the_same_pairs() {
    for text in [
        "from_row,from_col,to_row,to_col\n1,2,3,4\n",
        "1,2,3,4",
        "1 2  3 4\r\n\r\n",
        "\u{feff}Trips\n\"From Row\";\"From Col\";\"To Row\";\"To Col\"\n1;2;3.0;4\n;;;\n",
        ",name,to_col,to_row,from_col,from_row\n0,\"a, b\",4,3,2,1\n",
        "note,from_row,from_col,to_row,to_col\r\n\"two;\r\nlines, \"\"quoted\"\"\",1,2,3,4\r\n",
        "Trips, 2024\nsep=;\nfrom_row;from_col;to_row;to_col;km\n1;2;3;4,0;2,5",
        "# starts and goals\n1\t2\t3\t4\n",
        "version 1\n0\tmy maps/a.map\t9\t8\t2\t1\t4\t3\t2.82842\n",
    ] {
        let read = queries(text).unwrap();
        assert_eq!(read.pairs, [(Cell { row: 1, col: 2 }, Cell { row: 3, col: 4 })], "{text:?}");
        assert_eq!(read.is_scenario, text.starts_with("version"));
    }
}

#[test]
fn what_is_unclear_is_refused() {
    for (text, cause) in [
        (
            "from_row,from_col,to_row,to_col\n1,2,3,4\n1,-2,3,4\n",
            "line 3, column 1: expected from_col",
        ),
        ("1,2,3.5,4\n", "expected to_row"),
        ("x1,y1,x2,y2\n1,2,3,4\n", "expected from_row"),
        (
            "from_row,from_col,to_row,to_col,note\n1,2,3,4,\"open\n5,6,7,8,\n",
            "line 2, column 1: a quote",
        ),
        ("0,1,2,3,4\n", "expected the header"),
        ("", "empty"),
    ] {
        assert!(queries(text).unwrap_err().to_string().contains(cause), "{text:?}");
    }
    let scenario = queries("version 1\n0 a.map 9 8 2 1 4 3 2.8\n").unwrap();
    let grid = |rows, cols| Grid { rows, cols, connectivity: Default::default(), wrap: false };
    assert!(scenario.check_size(grid(8, 9)).is_ok() && scenario.check_size(grid(9, 8)).is_err());
}
