//! The islands as a network: its indices, each island's importance, and the bridges to build.

use archipel::{ColumnValues, Dispersal, Gaps, Link, Opt, Shape, Table};

use super::{Links, Listing, Request};
use crate::{Job, Length, Map, Result};

/// One table of the network whose gaps are those that [`Links`] gives.
#[derive(Clone, Copy, Debug)]
pub struct Network {
    /// The gap that is crossed with `probability`.
    pub dispersal: Length,
    /// By default one half.
    pub probability: Option<f64>,
    /// The table that is wanted.
    pub rows: NetworkRows,
}

/// What a [`Network`]'s table has a row for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NetworkRows {
    /// Each island, with its importance.
    Islands,
    /// Each network, with its indices.
    Summary,
    /// Each pair within the dispersal distance, with the `probability` of crossing its gap.
    Links,
    /// Each pair within this distance, greatest `gain` first.
    Bridges(Length),
}

impl Network {
    fn at(&self, distance: f64) -> Result<Dispersal> {
        Ok(Dispersal::new(distance, self.probability.unwrap_or(Dispersal::PROBABILITY))?)
    }
}

impl Request for Network {
    type Answer<'a> = Listing;

    fn job(&self) -> Result<Job> {
        self.at(self.dispersal.value)?;
        if let NetworkRows::Bridges(within) = self.rows {
            within.checked(Opt::Bridges)?;
        }
        Ok(Job {
            needs_nodata: self.rows == NetworkRows::Summary,
            ..Job::new("network", Job::GAPS)
        })
    }

    fn run(&self, map: &Map) -> Result<Listing> {
        let (islands, metric, costs) = (map.islands(), map.metric(), map.land_and_costs()?);
        let (numbering, rule, work) = (islands.numbering(), map.gap_rule(), map.work());
        let dispersal = self.at(map.gap_size(self.dispersal, Opt::Dispersal)?)?;
        let by_cost = costs.as_ref().map(|costs| {
            move |within: f64| -> archipel::Result<Vec<Link>> {
                let routes = costs.links(rule, archipel::Links::Within(within), false)?;
                Ok(routes.iter().map(|routed| routed.link).collect())
            }
        });
        let gaps =
            by_cost.as_ref().map_or(Gaps::Straight(islands, metric), |list| Gaps::Listed(list));
        let shapes: &[Shape] = &archipel::shapes(islands, metric)?;
        let network = archipel::Network { numbering, shapes, gaps, rule, dispersal, work };
        Ok(match self.rows {
            NetworkRows::Islands => {
                Table::of_importance(numbering, shapes, metric, &network.importance()?).into()
            }
            NetworkRows::Summary => {
                Table::of_indices(&network.indices(archipel::landscape_area(islands, metric)?)?)
                    .into()
            }
            NetworkRows::Links => {
                let mut links = Links::Within(self.dispersal).run(map)?;
                let gaps = links.table.floats(Table::GAP).unwrap_or_default();
                let chances = gaps.iter().map(|&gap| dispersal.probability_of(gap)).collect();
                links.table.push(Table::PROBABILITY, ColumnValues::Float(chances));
                links
            }
            NetworkRows::Bridges(within) => {
                let within = archipel::Links::Within(map.gap_size(within, Opt::Bridges)?);
                network.check_size()?;
                let (mut listing, gains) = match &costs {
                    Some(costs) => {
                        let (routes, gains) =
                            ranked(&network, costs.links(rule, within, true)?, |route| route.link)?;
                        (Listing::of_routes(routes, map)?, gains)
                    }
                    None => {
                        let links = archipel::find_links(islands, metric, rule, within)?;
                        let (links, gains) = ranked(&network, links, |&link| link)?;
                        (
                            map.with_coordinates(Table::of_links(numbering, &links, work)?).into(),
                            gains,
                        )
                    }
                };
                listing.table.push(Table::GAIN, ColumnValues::Float(gains));
                listing
            }
        })
    }
}

/// The bridges and their gains, greatest first.
fn ranked<T>(
    network: &archipel::Network,
    bridges: Vec<T>,
    link: impl Fn(&T) -> Link,
) -> Result<(Vec<T>, Vec<f64>)> {
    network.work.reserve(256 * bridges.len() as u64, "ranking bridges")?;
    let gains = network.gains(&bridges.iter().map(link).collect::<Vec<_>>())?;
    let mut ranked: Vec<_> = bridges.into_iter().zip(gains).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked.into_iter().unzip())
}
