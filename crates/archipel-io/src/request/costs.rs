//! What the requests share when a map has costs, and the corridors.

use archipel::{Cell, CostMap, DistanceRows, Link, Opt, Route, RoutedLink, Table, message};

use super::{Line, LineKind, Links, Listing, Request};
use crate::{COST_UNIT, CostSpec, Error, Job, Length, Map, Result, Unit};

impl Map {
    /// The islands with their costs, if the map has costs.
    pub fn cost_map(&self) -> Result<Option<CostMap>> {
        Ok(self
            .costs()
            .map(|costs| CostMap::new(self.islands(), costs, self.metric()))
            .transpose()?)
    }

    /// The same, for a measure that starts from the land.
    pub(super) fn land_and_costs(&self) -> Result<Option<CostMap>> {
        let settings = self.frame().settings();
        if matches!(settings.cost, Some(CostSpec::Values)) && settings.land.listed().is_none() {
            return Err(Error::wrong_call(message![
                Opt::Cost.with("values"),
                " takes the map's values as costs, so it has no islands: give ",
                Opt::Land,
                " to say which of them are land",
            ]));
        }
        self.cost_map()
    }

    /// The unit of gaps, paths and distances.
    pub fn gap_unit(&self) -> &str {
        if self.costs().is_some() { COST_UNIT } else { self.metric().unit() }
    }

    /// A gap or a distance that `option` gives, in the [`gap_unit`](Self::gap_unit).
    pub fn gap_size(&self, size: Length, option: Opt) -> Result<f64> {
        match self.costs() {
            None => size.under(self.metric(), option),
            Some(_) if size.unit == Unit::OfMap => Ok(size.checked(option)?.value),
            Some(_) => Err(Error::wrong_call(message![
                option,
                " is a cost when ",
                Opt::Cost,
                " is given, so it takes no unit"
            ])),
        }
    }
}

impl Line {
    /// A route whose length is its cost.
    pub(super) fn of_route(Route { cost, cells, .. }: Route, kind: LineKind) -> Self {
        let ends = [cells[0], cells[cells.len() - 1]];
        Self {
            kind,
            length: cost,
            unit: COST_UNIT.into(),
            ends,
            cells,
            route: Vec::new(),
            points: Vec::new(),
        }
    }

    /// A bridge by cost.
    pub(super) fn of_routed(RoutedLink { link, length, cells }: RoutedLink, map: &Map) -> Self {
        let kind =
            LineKind::Bridge(link.islands.map(|island| map.islands().numbering().number(island)));
        let line = Self::of_route(Route { cost: link.gap, length, cells }, kind);
        Self { cells: line.cells[1..line.cells.len() - 1].to_vec(), route: line.cells, ..line }
    }
}

impl Listing {
    /// The table of these links, with the `length` of each route.
    pub(super) fn of_routes(routes: Vec<RoutedLink>, map: &Map) -> Result<Self> {
        let mut table = Table::of_links(map.islands().numbering(), &links(&routes), map.work())?;
        table.add_lengths(routes.iter().map(|routed| Some(routed.length)));
        let routes = Some(routes.into_iter().map(|routed| routed.cells).collect());
        Ok(Self { routes, ..map.with_coordinates(table).into() })
    }
}

fn links(routes: &[RoutedLink]) -> Vec<Link> {
    routes.iter().map(|routed| routed.link).collect()
}

/// The table of islands with each one's nearest by cost, and the routes to those.
pub(super) fn island_table(costs: &CostMap, map: &Map) -> Result<(Table, Vec<Vec<Cell>>)> {
    let (numbering, metric, work) = (map.islands().numbering(), map.metric(), map.work());
    let routes = costs.nearest_islands(map.gap_rule())?;
    let nearest: Vec<_> = routes.iter().map(|routed| Some(routed.as_ref()?.link)).collect();
    let mut table =
        Table::of_shapes(numbering, &archipel::shapes(map.islands(), metric)?, metric, work)?;
    table.add_nearest(numbering, &nearest, work)?;
    table.add_lengths(routes.iter().map(|routed| Some(routed.as_ref()?.length)));
    table.note = map.gap_rule().refusal(numbering);
    Ok((
        table,
        routes.into_iter().map(|routed| routed.map_or(Vec::new(), |routed| routed.cells)).collect(),
    ))
}

/// The links by cost, and for each cell the least that a link's route costs more by passing it.
#[derive(Clone, Copy, Debug)]
pub struct Corridors {
    /// Which links count.
    pub links: Links,
    /// Cells that cost more than this are unreached.
    pub slack: Length,
}

impl Request for Corridors {
    type Answer<'a> = (Listing, Box<dyn DistanceRows>);

    fn job(&self) -> Result<Job> {
        self.slack.checked(Opt::Slack)?;
        Ok(Job { name: "corridors", ..self.links.job()? })
    }

    fn run<'a>(&self, map: &'a Map) -> Result<Self::Answer<'a>> {
        let costs = map.land_and_costs()?.ok_or_else(|| {
            Error::wrong_call(message![
                "corridors need ",
                Opt::Cost,
                "; on even ground, give ",
                Opt::Cost.with("*:1")
            ])
        })?;
        let slack = map.gap_size(self.slack, Opt::Slack)?;
        let routes = costs.links(map.gap_rule(), self.links.on(map)?, true)?;
        let corridors = costs.corridors(&links(&routes), slack)?;
        Ok((Listing::of_routes(routes, map)?, Box::new(corridors)))
    }
}
