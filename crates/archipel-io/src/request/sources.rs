//! Each cell's walk from the nearest of some sources.

use std::path::{Path, PathBuf};

use archipel::{Cell, DistanceRows, Grouping, Opt, Sources};

use super::{End, Request};
use crate::{Input, Job, Length, Lengths, Map, Result, Settings, map::costs::about};

/// Where walks start.
#[derive(Clone)]
pub enum Source {
    /// At one cell.
    End(End),
    /// At every cell of a raster on the map's grid that is not 0 or nodata.
    Mask(Box<Map>),
    /// The same, for a raster in a file.
    File(PathBuf),
}

impl Source {
    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// How a mask is read.
    pub fn mask_settings() -> Settings {
        let job = Job {
            grouping: Grouping::Whole,
            lengths: Lengths::None,
            ..Job::new("a mask", &[]).on_volumes()
        };
        Settings { job, ..Settings::default() }
    }
}

/// Each cell's shortest walk from the nearest source: over land, or with costs over any cells.
#[derive(Clone, Default)]
pub struct DistanceFrom {
    /// Where the walks start.
    pub sources: Vec<Source>,
    /// Cells beyond this are unreached.
    pub within: Option<Length>,
}

impl DistanceFrom {
    /// All the sources, on `map`.
    pub fn sources_on(&self, map: &Map) -> Result<Sources> {
        let mut cells = Vec::new();
        for source in &self.sources {
            let mask = match source {
                Source::End(end) => {
                    cells.push(end.cell(map)?);
                    continue;
                }
                Source::Mask(mask) => Map::clone(mask),
                Source::File(path) => {
                    Map::open(Input::path(path), &Source::mask_settings(), map.work())
                        .map_err(|error| about(Opt::From.with(path.display()), error))?
                }
            };
            crate::map::volume::check_same_shape(map, &mask, Opt::From)?;
            map.extent().check_same(mask.extent(), Opt::From)?;
            let mask = Sources::Mask(mask.islands().clone());
            if self.sources.len() == 1 {
                return Ok(mask.checked(map.islands().grid())?);
            }
            let count: u64 = mask.runs().map(|run| u64::from(run.end - run.start)).sum();
            map.work().reserve(2 * count * size_of::<Cell>() as u64, "the sources")?;
            cells.extend(
                mask.runs()
                    .flat_map(|run| (run.start..run.end).map(move |col| Cell::new(run.row, col))),
            );
        }
        Ok(Sources::Cells(cells).checked(map.islands().grid())?)
    }

    /// Says so if sources that were given as cells can't be left.
    pub fn stranded(&self, map: &Map) -> Option<String> {
        let costs = map.cost_map().ok()?;
        let is_open = |cell| {
            costs
                .as_ref()
                .map_or(map.islands().island_at(cell).is_some(), |costs| costs.is_open(cell))
        };
        let cells = self.sources.iter().filter_map(|source| match source {
            Source::End(end) => end.cell(map).ok(),
            _ => None,
        });
        let mut stranded = cells.filter(|&cell| !is_open(cell));
        let (first, place) = (
            map.indices(stranded.next()?),
            if costs.is_some() { "on a barrier" } else { "off land" },
        );
        Some(match stranded.count() {
            0 => format!("the source {first} is {place}, so it reaches nothing"),
            more => {
                format!("the source {first} and {more} more are {place}, so they reach nothing")
            }
        })
    }
}

impl Request for DistanceFrom {
    type Answer<'a> = Box<dyn DistanceRows + 'a>;

    fn job(&self) -> Result<Job> {
        self.within.map(|within| within.checked(Opt::Within)).transpose()?;
        Ok(Job {
            grouping: Grouping::Whole,
            from_cells: true,
            ..Job::new("distance", &[Opt::Cost]).on_volumes()
        })
    }

    fn run<'a>(&self, map: &'a Map) -> Result<Self::Answer<'a>> {
        let within =
            self.within.map_or(Ok(f64::INFINITY), |within| map.gap_size(within, Opt::Within))?;
        let sources = self.sources_on(map)?;
        if let Some(volume) = map.volume() {
            return Ok(volume.distances_from(&sources, within)?);
        }
        Ok(match map.cost_map()? {
            Some(costs) => costs.distances_from(sources, within)?,
            None => archipel::walking_distances(map.islands(), map.metric(), sources, within)?,
        })
    }
}
