//! Islands as a network: how well they are connected, and which of them matter.
//!
//! The indices are those of Pascual-Hortal and Saura (2006), Saura and Pascual-Hortal (2007) and
//! Saura and Rubio (2010). They need only areas, classes and gaps. No table of all pairs is held.

mod bridges;
mod chains;
mod detours;
mod dirty;
mod gather;
mod graph;
mod hops;
mod nodes;
mod removal;
mod source;

pub use source::Gaps;

use crate::{
    Error, GapRule, Link, Numbering, Opt, Result, Shape, Work,
    gaps::{GapMetric, Groups},
    message,
};
use chains::Chains;
use gather::Near;
use graph::{Graph, Halving};
use hops::Components;
use nodes::{Class, Nodes};
use removal::Part;
use source::Source;

/// The most islands in one network: for its indices, and for each island's or bridge's part in them.
const MOST_ISLANDS: usize = 250_000;
const MOST_RANKED_ISLANDS: usize = 50_000;
/// The most pairs within the dispersal distance, which is all the pairs of 10,000 islands.
const MOST_LINKS: u64 = 50_000_000;

/// The share of PC that may be left out. It is half of what is promised, one part in 10⁴, and the
/// rest is for rounding.
const INDEX_ERROR: f64 = 5e-5;
/// The same for percentages, promised to 0.001, which have the error both above and below the line.
const PERCENTAGE_ERROR: f64 = 2.5e-6;

/// How the chance of crossing a gap falls with its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dispersal {
    distance: f64,
    probability: f64,
}

impl Dispersal {
    /// The probability at the dispersal distance, unless another is given.
    pub const PROBABILITY: f64 = 0.5;

    /// A gap of `distance` is crossed with this `probability`, and twice that gap with its square.
    pub fn new(distance: f64, probability: f64) -> Result<Self> {
        if !(distance > 0.0 && distance.is_finite()) {
            let fault = format!(" must be a finite distance above 0, not {distance}");
            return Err(Error::wrong_call(message![Opt::Dispersal, fault]));
        }
        if !(probability > 0.0 && probability < 1.0) {
            let fault = format!(" must be above 0 and below 1, not {probability}");
            return Err(Error::wrong_call(message![Opt::Probability, fault]));
        }
        Ok(Self { distance, probability })
    }

    /// The dispersal distance.
    pub fn distance(self) -> f64 {
        self.distance
    }

    /// The probability of crossing a gap.
    pub fn probability_of(self, gap: f64) -> f64 {
        self.probability.powf(gap / self.distance)
    }

    fn gap_of(self, probability: f64) -> f64 {
        self.distance * probability.log(self.probability)
    }
}

/// The indices of one network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Indices {
    /// The class of its islands, if they have just one.
    pub class: Option<i128>,
    /// The number of its islands.
    pub islands: u32,
    /// The number of their pairs within the dispersal distance.
    pub links: u64,
    /// The number of sets of islands that those links join.
    pub components: u32,
    /// The probability of connectivity.
    pub pc: f64,
    /// The equivalent connected area: that of one island with the same `pc`.
    pub eca: f64,
    /// The integral index of connectivity.
    pub iic: f64,
}

/// What one island does for its network, in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Importance {
    /// The lowest island that links within the dispersal distance join it to.
    pub component: u32,
    /// What PC loses without it: the sum of the next three.
    pub dpc: f64,
    /// The island with itself.
    pub intra: f64,
    /// The island with the others.
    pub flux: f64,
    /// The island as a stepping stone between others.
    pub connector: f64,
    /// What IIC loses without it.
    pub diic: f64,
}

/// A map's islands as a network for each class, or one for all under `any_class` or as objects.
///
/// Each method computes only its own answer. Indices are within one part in 10⁴ and percentages
/// within 0.001. Time grows with the square of a network's islands at most, and memory with its links.
///
/// ```
/// use archipel::{Dispersal, GapRule, Gaps, Islands, Metric, Network, Rules, shapes};
///
/// let islands = Islands::from_cells(&[1u8, 1, 0, 0, 1, 0, 0, 1, 1, 1], 10, &Rules::default())?;
/// let network = Network {
///     numbering: islands.numbering(),
///     shapes: &shapes(&islands, &Metric::Steps)?,
///     gaps: Gaps::Straight(&islands, &Metric::Steps),
///     rule: GapRule::default(),
///     dispersal: Dispersal::new(2.0, 0.5)?,
///     work: islands.work(),
/// };
/// assert_eq!(format!("{:.3}", network.indices(10.0)?[0].pc), "0.220");
/// assert_eq!(format!("{:.3}", network.importance()?[1].connector), "3.994");
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Network<'a> {
    /// The islands and their classes.
    pub numbering: &'a Numbering,
    /// Their [`shapes`](crate::shapes). The centroids only tell which to search from together.
    pub shapes: &'a [Shape],
    /// The gaps between them.
    pub gaps: Gaps<'a>,
    /// What counts as a gap.
    pub rule: GapRule,
    /// The chance of crossing one.
    pub dispersal: Dispersal,
    /// The threads to use.
    pub work: &'a Work,
}

/// The links of all the networks.
struct Linked {
    nodes: Nodes,
    near: Near,
    graph: Graph,
    decay: Halving,
}

impl Network<'_> {
    /// The indices of each network, by class, in a `landscape` of this area. A map without islands
    /// has one empty network.
    pub fn indices(&self, landscape: f64) -> Result<Vec<Indices>> {
        let Linked { nodes, near, graph, decay } = &self.link(MOST_ISLANDS, INDEX_ERROR, false)?;
        let (work, components) = (self.work, Components::new(nodes, &near.links));
        work.begin("finding PC", Some(nodes.batches.len() as u64));
        let sums =
            work.map_with(&nodes.batches, 3 * nodes.pairs(), Chains::default, |chains, batch| {
                chains.find(graph, batch.nodes.clone(), |_| true, work)?;
                work.advance(1);
                Ok(chains.sum(nodes, batch.nodes.clone(), *decay, |_| {}))
            })?;
        let sums = nodes.sum_by_class(&nodes.batches, sums).into_iter();
        let indices = |(class, (pc, iic)): (&Class, (f64, f64))| {
            let (members, scale) = (class.nodes.clone(), (class.area / landscape).powi(2));
            let class_of = |node: usize| self.numbering.class(nodes.islands[node]);
            let is_lowest = |&node: &usize| components.lowest[node] == nodes.islands[node];
            Indices {
                class: Some(class_of(members.start))
                    .filter(|&first| members.clone().all(|node| class_of(node) == first)),
                islands: members.len() as u32,
                links: members.clone().map(|node| near.links.of(node).len() as u64).sum::<u64>()
                    / 2,
                components: members.filter(is_lowest).count() as u32,
                pc: pc * scale,
                eca: pc.sqrt() * class.area,
                iic: iic * scale,
            }
        };
        let sums = sums.zip(hops::sums(nodes, &near.links, &components, work)?);
        let all: Vec<_> = nodes.classes.iter().zip(sums).map(indices).collect();
        Ok(if all.is_empty() { vec![Indices::default()] } else { all })
    }

    /// Each island's importance: island `n`'s is at index `n - 1`.
    pub fn importance(&self) -> Result<Vec<Importance>> {
        let Linked { nodes, near, graph, decay } =
            &self.link(MOST_RANKED_ISLANDS, PERCENTAGE_ERROR, true)?;
        let components = Components::new(nodes, &near.links);
        let percentages = |parts: Vec<Part>| -> Vec<[f64; 3]> {
            let of_class = |class: &Class| {
                let (parts, shares) =
                    (&parts[class.nodes.clone()], &nodes.shares[class.nodes.clone()]);
                let sum = parts.iter().map(|part| part.from).sum::<f64>();
                parts.iter().zip(shares).map(move |(part, share)| {
                    let intra = share * share;
                    [intra, 2.0 * (part.from - intra), part.connector]
                        .map(|lost| 100.0 * (lost / sum))
                })
            };
            nodes.classes.iter().flat_map(of_class).collect()
        };
        let pc = percentages(removal::over_gaps(nodes, graph, *decay, self.work)?);
        let iic = percentages(removal::over_hops(nodes, &near.links, &components, self.work)?);
        let importance = |node: usize| {
            let ([intra, flux, connector], diic) = (pc[node], iic[node].iter().sum());
            let (component, dpc) = (components.lowest[node], intra + flux + connector);
            Importance { component, dpc, intra, flux, connector, diic }
        };
        Ok((1..=self.numbering.count()).map(|island| importance(nodes.of(island))).collect())
    }

    /// For each link, the percentage by which its network's PC would rise if its gap were 0.
    pub fn gains(&self, links: &[Link]) -> Result<Vec<f64>> {
        let Linked { nodes, graph, decay, .. } =
            &self.link(MOST_RANKED_ISLANDS, PERCENTAGE_ERROR, false)?;
        let pair = |link: &Link| {
            let known =
                link.islands.iter().all(|&island| (1..=nodes.len()).contains(&(island as usize)));
            (known.then(|| link.islands.map(|island| nodes.of(island))))
                .filter(|&[a, b]| nodes.class_of(a) == nodes.class_of(b))
                .ok_or_else(|| Error::wrong_call("a bridge must join two islands of one network"))
        };
        let pairs = links.iter().map(pair).collect::<Result<Vec<_>>>()?;
        let gains = bridges::gains(nodes, graph, *decay, &pairs, self.work)?;
        Ok(gains.into_iter().map(|gain| 100.0 * gain).collect())
    }

    /// Fails unless [`importance`](Self::importance) and [`gains`](Self::gains) can take so many
    /// islands.
    pub fn check_size(&self) -> Result<()> {
        self.nodes(MOST_RANKED_ISLANDS).map(drop)
    }

    fn nodes(&self, most: usize) -> Result<Nodes> {
        let (numbering, count) = (self.numbering, self.numbering.count());
        if self.shapes.len() != count as usize {
            return Err(Error::wrong_call("a network needs one shape for each island"));
        }
        self.work.reserve(128 * u64::from(count), "the network")?;
        let groups = Groups::of_map(numbering, self.rule).paired()?;
        let mut sizes = vec![0; groups.count as usize + 1];
        (1..=count)
            .filter_map(|island| groups.get(island))
            .for_each(|group| sizes[group as usize] += 1);
        match sizes.into_iter().max().filter(|&size| size > most) {
            Some(size) => Err(too_large(format!(
                "a network has {size} islands, and the limit is {MOST_RANKED_ISLANDS} for ranking \
                 islands or bridges, and {MOST_ISLANDS} for the summary"
            ))),
            None => Ok(Nodes::new(numbering, self.shapes, !groups.is_by_class())),
        }
    }

    /// Gathers the links of networks of at `most` so many islands: see [`Near::gather`].
    fn link(&self, most: usize, error: f64, for_removal: bool) -> Result<Linked> {
        let (nodes, dispersal, work) = (self.nodes(most)?, self.dispersal, self.work);
        let gap_metric;
        let mut source = match self.gaps {
            Gaps::Straight(islands, metric) => {
                gap_metric = GapMetric::new(metric, self.rule, islands.grid())?;
                Source::straight(islands, &gap_metric, &nodes)?
            }
            Gaps::Listed(list) => Source::listed(list, dispersal.distance, &nodes, work)?,
        };
        let near = Near::find(&nodes, &source, dispersal, work)?;
        let horizon = near.horizon(dispersal, error);
        if let Gaps::Listed(list) = self.gaps {
            source = Source::listed(list, horizon, &nodes, work)?;
        }
        let graph = near.gather(&nodes, &source, horizon, for_removal, work)?;
        let decay = Halving((graph.unit / dispersal.gap_of(0.5)) as f32);
        Ok(Linked { nodes, near, graph, decay })
    }
}

fn too_large(fault: String) -> Error {
    Error::too_large(message![fault, ": leave out the smallest islands with ", Opt::MinArea])
}
