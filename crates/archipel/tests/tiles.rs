//! A map in tiles gives exactly what the whole map gives.

use std::collections::BTreeMap;

use archipel::{
    tiles::{Atlas, Findings, Runs, Tiling, Wanted, paint},
    *,
};
use archipel_testkit::{Map, projections::Projection, strategies};
use proptest::prelude::*;

fn search(
    tiling: &Tiling,
    atlas: &Atlas,
    runs: &BTreeMap<Cell, Runs>,
    wanted: Wanted,
) -> Result<Findings> {
    let search = |tile: Cell, inbox: &[_]| {
        tiling.search(wanted, &runs[&tile], atlas.numbers(tile), inbox).unwrap()
    };
    let alone = Findings::merge(wanted, runs.keys().map(|&tile| search(tile, &[])));
    let mut inboxes = BTreeMap::<Cell, Vec<_>>::new();
    for route in atlas.routes(wanted, &alone)? {
        let outbox =
            tiling.outbox(&runs[&route.from], atlas.numbers(route.from), &route.dispatch)?;
        route.to.iter().for_each(|&tile| inboxes.entry(tile).or_default().push(outbox.clone()));
    }
    let visited = inboxes
        .iter()
        .flat_map(|(&tile, inbox)| inbox.chunks(5).map(move |inbox| search(tile, inbox)));
    Ok(Findings::merge(wanted, visited.chain([alone])))
}

/// NaN never equals itself, but its text does.
fn text(result: Result<impl std::fmt::Debug>) -> String {
    format!("{result:?}")
}

/// Maps of the whole Earth, or of a sheared part of it.
fn projected_maps() -> impl Strategy<Value = (Map, Metric)> {
    let has_cells_under_60_degrees = |map: &Map| map.grid.rows.min(map.grid.cols) > 6;
    (strategies::maps(24).prop_filter("too coarse", has_cells_under_60_degrees), 0..6usize)
        .prop_map(|(map, kind)| {
            let Grid { rows, cols, .. } = map.grid;
            let region = Projection::Sinusoidal.region(rows, cols, [1.0, 1.2], 900.0);
            let place = Projection::ALL.get(kind).map_or(region, |kind| kind.world(rows, cols));
            (place.clip(&map), Metric::Euclidean(place.ground()))
        })
}

proptest! {
    #![proptest_config(strategies::config(600))]

    #[test]
    fn tiles_equal_the_whole(
        (map, metric) in prop_oneof![6 => strategies::measured_maps(24), 1 => projected_maps()],
        (height, width) in (1..14u32, 1..14u32),
        [edges, any_class]: [bool; 2],
        cells_within in 0.0..9.0,
    ) {
        let between = if edges && metric.unit() != "steps" { Between::Edges } else { Between::Centres };
        let (rule, whole, grid) = (GapRule { between, any_class, ..GapRule::default() }, map.islands(1), map.grid);
        let tiling = Tiling::new(grid, metric.clone(), rule, Work::default());
        let tile = |origin: Cell| {
            let (rows, cols) = (height.min(grid.rows - origin.row), width.min(grid.cols - origin.col));
            let cut = Map::from_fn(rows, cols, |row, col| map.at(Cell::new(origin.row + row, origin.col + col)));
            (origin, cut.with(grid.connectivity, false).islands(1))
        };
        let row_of_tiles = |row| (0..grid.cols).step_by(width as usize).map(|col| tile(Cell::new(row, col))).collect();
        let tiles: Vec<Vec<_>> = (0..grid.rows).step_by(height as usize).map(row_of_tiles).collect();

        // Two levels of merging, so that merged borders are merged again.
        let block = |rows: &[Vec<(Cell, Islands)>], first: usize| {
            let survey = |(origin, tile): &(Cell, Islands)| tiling.survey(tile, *origin, true).unwrap();
            tiling.merge(rows.iter().map(|row| row[first..].iter().take(2).map(survey).collect()).collect()).unwrap()
        };
        let blocks = tiles.chunks(2).map(|rows| (0..rows[0].len()).step_by(2).map(|first| block(rows, first)).collect());
        let atlas = tiling.atlas(tiling.merge(blocks.collect())?)?;

        let labels = whole.labels()?;
        prop_assert_eq!(atlas.count(), whole.count());
        let mut runs = BTreeMap::new();
        for (origin, tile) in tiles.into_iter().flatten() {
            runs.insert(origin, tiling.runs(&tile, origin)?);
            let (cols, mut painted) = (tile.grid().cols as usize, vec![9; tile.grid().cells() as usize]);
            paint(tile, atlas.numbers(origin), &mut painted)?;
            for (row, painted) in (origin.row..).zip(painted.chunks(cols)) {
                prop_assert_eq!(painted, &labels[map.index(Cell::new(row, origin.col))..][..cols]);
            }
        }

        let found = |wanted| search(&tiling, &atlas, &runs, wanted);
        prop_assert_eq!(text(atlas.bridge(&found(Wanted::Bridge)?)), text(bridge(&whole, &metric, rule)));
        prop_assert_eq!(text(atlas.island_table(&found(Wanted::Nearest)?)), text(island_table(&whole, &metric, rule)));
        let distance = cells_within * match &metric {
            Metric::Steps => 1.0,
            _ if metric.projected().is_some() => metric.projected().unwrap().area(Cell::new(grid.rows / 2, grid.cols / 2)).sqrt(),
            Metric::Euclidean(ground) => ground.moves(0).diagonal,
        };
        let expected = links(&whole, &metric, rule, Links::Within(distance));
        prop_assert_eq!(text(atlas.links(found(Wanted::Within(distance))?)), text(expected));
    }
}

#[test]
fn far_islands_exchange_runs_with_each_other_alone() {
    let map = Map::from_fn(1, 400, |_, col| col == 3 || col == 398);
    let tiling = Tiling::new(map.grid, Metric::Steps, GapRule::default(), Work::default());
    let survey = |(index, cells): (usize, &[u8])| {
        let tile = Islands::from_cells(cells, 10, &Rules::default()).unwrap();
        tiling.survey(&tile, Cell::new(0, 10 * index as u32), true).unwrap()
    };
    let whole =
        tiling.merge(vec![map.values.chunks(10).enumerate().map(survey).collect()]).unwrap();
    let routes =
        tiling.atlas(whole).unwrap().routes(Wanted::Nearest, &Findings::default()).unwrap();
    let ends: Vec<_> = routes.into_iter().map(|route| (route.from.col, route.to)).collect();
    assert_eq!(ends, [(0, vec![Cell::new(0, 390)]), (390, vec![Cell::new(0, 0)])]);
}
