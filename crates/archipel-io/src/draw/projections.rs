//! A volume's picture: three maps, each the volume seen along one axis, with the answer on it.

use archipel::{Cell, Grid, Islands, Rules, Volume};

use super::figure::{Room, page};
use super::{Depths, Overlay, Scene};
use crate::geometry::{Lines, Orientation};

/// The axes that run down and across each projection, and its title.
const VIEWS: [([usize; 2], &str); 3] =
    [([1, 2], "rows by columns"), ([0, 2], "planes by columns"), ([0, 1], "planes by rows")];
/// The most cells, and pixels, along a side of a projection.
const SIDE: u32 = 640;

fn strides(volume: &Volume) -> [u32; 3] {
    volume.shape().map(|side| side.div_ceil(SIDE).max(1))
}

/// The greatest distance along each line of sight, or infinity where no cell is reached.
pub(super) struct Farthest {
    rows: u32,
    strides: [u32; 3],
    sides: [u32; 3],
    views: [Vec<f32>; 3],
}

impl Farthest {
    pub fn new(volume: &Volume) -> Self {
        let strides = strides(volume);
        let sides = [0, 1, 2].map(|axis| volume.shape()[axis].div_ceil(strides[axis]));
        let unreached =
            |[down, across]: [usize; 2]| vec![-1.0; (sides[down] * sides[across]) as usize];
        Self { rows: volume.shape()[1], strides, sides, views: VIEWS.map(|view| unreached(view.0)) }
    }

    /// Takes a row, counted on through the planes.
    pub fn push(&mut self, row: u32, distances: &[f32]) {
        let (plane, row) = (row / self.rows / self.strides[0], row % self.rows / self.strides[1]);
        for (col, some) in (0..).zip(distances.chunks(self.strides[2] as usize)) {
            let most = some.iter().copied().filter(|one| one.is_finite()).fold(-1.0, f32::max);
            for (view, ([down, across], _)) in self.views.iter_mut().zip(VIEWS) {
                let at = [plane, row, col];
                let farthest = &mut view[(at[down] * self.sides[across] + at[across]) as usize];
                *farthest = farthest.max(most);
            }
        }
    }

    fn depths(&self, view: usize, grid: Grid) -> Depths {
        let reached = |&distance: &f32| if distance < 0.0 { f32::INFINITY } else { distance };
        let mut depths = Depths::new(grid);
        depths.push(&self.views[view].iter().map(reached).collect::<Vec<_>>());
        depths
    }
}

impl Scene<'_> {
    pub(super) fn projections_to_png(&self, volume: &Volume) -> Vec<u8> {
        // All three are drawn to one scale, at which the longest side fills the room.
        let spacing = volume.spacing().unwrap_or([1.0; 3]);
        let lengths = [0, 1, 2].map(|axis| f64::from(volume.shape()[axis]) * spacing[axis]);
        let longest = lengths.into_iter().fold(0.0, f64::max);
        let pixels =
            |axis: usize| (f64::from(SIDE) * lengths[axis] / longest).ceil().max(1.0) as usize;
        let panels = self.projections(volume, |scene, ([down, across], _)| {
            let view = scene.whole_view(Room { width: pixels(across), height: pixels(down) });
            scene.panel(&view, &view.sample(scene.islands))
        });
        let ([planes, rows, cols], [left, middle, right]) =
            (volume.shape(), VIEWS.map(|view| view.1));
        let size = format!(
            "Volume: {planes} planes, {rows} rows, {cols} columns. Projections: {left}, {middle}, {right}."
        );
        let page = page(&panels, &[], &[&self.caption, &size]);
        page.to_png().expect("a canvas has pixels, and memory takes any write")
    }

    /// The projections side by side, each under its title.
    pub(super) fn projections_to_text(
        &self,
        volume: &Volume,
        columns: usize,
        lines: usize,
    ) -> String {
        let panels = self.projections(volume, |scene, (_, title)| {
            let text = scene.to_text(columns.saturating_sub(2) / 3, lines.saturating_sub(1));
            let frame = text.lines().next().map_or(0, |top| top.chars().count());
            let width = frame.max(title.len());
            let lines = text.lines().map(|line| format!("{line}{:1$}", "", width - frame));
            (
                [format!("{title:width$}")].into_iter().chain(lines).collect::<Vec<_>>(),
                " ".repeat(width),
            )
        });
        let mut text = String::new();
        for line in 0..panels.iter().map(|panel| panel.0.len()).max().unwrap_or(0) {
            let parts =
                panels.each_ref().map(|(lines, blank)| lines.get(line).unwrap_or(blank).as_str());
            text = text + parts.join(" ").trim_end() + "\n";
        }
        format!("{text}{:.columns$}\n", self.caption)
    }

    /// What `draw` makes of each projection as a scene of its own.
    fn projections<T>(
        &self,
        volume: &Volume,
        draw: impl Fn(&Scene, ([usize; 2], &str)) -> T,
    ) -> [T; 3] {
        let (strides, spacing) = (strides(volume), volume.spacing().unwrap_or([1.0; 3]));
        let farthest = match self.overlay {
            Some(Overlay::Depths(depths)) => depths.farthest.as_ref(),
            _ => None,
        };
        [0, 1, 2].map(|view| {
            let (axes @ [down, across], _) = VIEWS[view];
            let mut islands = volume.projection(axes, strides);
            let grid = islands.grid();
            let depths = farthest.map(|farthest| farthest.depths(view, grid));
            if depths.is_some() {
                // The land in front would hide the distances.
                let sea = vec![0u8; grid.cells() as usize];
                islands = Islands::from_cells(&sea, grid.cols as usize, &Rules::default())
                    .unwrap_or(islands);
            }
            let project = |[col, row]: [f64; 2]| {
                let at = volume.voxel(Cell::new(row as u32, col as u32));
                Cell::new(at[down] / strides[down], at[across] / strides[across])
            };
            let route = |row| self.lines.points(row).into_iter().map(project).collect();
            let routes: Vec<Vec<Cell>> = (0..self.lines.rows()).map(route).collect();
            let lines = match self.lines {
                Lines::Route(_) => Lines::Route(&routes[0]),
                _ => Lines::Routes(&routes),
            };
            let side = |axis: usize| spacing[axis] * f64::from(strides[axis]);
            let orientation =
                Orientation { aspect: side(across) / side(down), ..Default::default() };
            let scene = Scene::new(&islands).with_orientation(orientation).with_lines(lines);
            draw(&depths.iter().map(Overlay::Depths).fold(scene, Scene::with_overlay), VIEWS[view])
        })
    }
}
