//! The one shortest-path search: Dijkstra's method, or A* if the graph has an estimate.

use super::{
    Allowance, Graph, Parent, Queue, Tag, Weight,
    marks::{PAGE, Pages},
    refill, walk_back,
};
use crate::{Result, Work, work::Pace};

/// A node, the cost of the cheapest walk to it, and its [`Tag`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reached<C, T> {
    pub node: usize,
    pub cost: C,
    pub tag: T,
}

/// The cheapest walks from some sources over a [`Graph`]. Starting again reuses the memory.
///
/// Time O(moves + nodes · log₆₄ nodes); space a cost and a tag for each node.
pub(crate) struct Search<C, T = ()> {
    costs: Vec<C>,
    tags: Vec<T>,
    pages: Pages,
    sparse: bool,
    queue: Queue<(usize, C)>,
    limit: C,
    allowance: Allowance,
    pace: Pace,
}

impl<C: Weight, T> Default for Search<C, T> {
    fn default() -> Self {
        let (costs, tags, pages, queue, allowance, pace) = Default::default();
        Self { costs, tags, pages, sparse: false, queue, limit: C::UNREACHED, allowance, pace }
    }
}

impl<C: Weight, T: Tag> Search<C, T> {
    /// Forgets the last search, and starts from `sources`: each a node, its cost and its tag. A
    /// node whose cost and estimate come to more than `limit` stays unreached.
    pub fn start<G: Graph<Cost = C>>(
        &mut self,
        graph: &G,
        sources: impl IntoIterator<Item = (usize, C, T)>,
        limit: Option<C>,
        work: &Work,
    ) -> Result<()> {
        (self.sparse, self.limit) = (G::SPARSE, limit.unwrap_or(C::UNREACHED));
        self.pages.reset(if G::SPARSE { graph.node_count() } else { 0 }, work)?;
        let slots = if G::SPARSE { PAGE } else { graph.node_count() };
        refill(&mut self.costs, slots, C::UNREACHED, work)?;
        refill(&mut self.tags, slots, T::default(), work)?;
        self.queue.clear();
        let step = graph.cheapest_move();
        sources.into_iter().try_for_each(|(node, cost, tag)| {
            self.offer(graph, step, Reached { node, cost, tag }, true);
            self.keep_pace::<G>(work)
        })
    }

    /// Finds every cost within the limit.
    pub fn run(&mut self, graph: &impl Graph<Cost = C>, work: &Work) -> Result<()> {
        self.run_until(graph, work, |_| false).map(drop)
    }

    /// Shows `stop` each node as its cost becomes final, cheapest first, until it says true. Returns
    /// that node, or `None` once all are shown. Calling it again goes on from there.
    #[inline(always)]
    pub fn run_until<G: Graph<Cost = C>>(
        &mut self,
        graph: &G,
        work: &Work,
        mut stop: impl FnMut(Reached<C, T>) -> bool,
    ) -> Result<Option<Reached<C, T>>> {
        let step = graph.cheapest_move();
        while let Some((_, (node, cost))) = self.queue.pop() {
            let slot = if G::SPARSE { self.pages.slot(node) } else { node };
            if self.costs[slot] < cost {
                continue;
            }
            let here = Reached { node, cost, tag: self.tags[slot] };
            let tag = here.tag.passed_on(node);
            graph.moves(
                node,
                #[inline(always)]
                |node, more| {
                    let next = Reached { node, cost: cost + more, tag };
                    self.offer(graph, step, next, next.cost > cost);
                },
            );
            self.keep_pace::<G>(work)?;
            if stop(here) {
                return Ok(Some(here));
            }
        }
        Ok(None)
    }

    /// Takes a walk to a node if it is the cheapest so far. It `may_tie` only if the node cannot
    /// have passed on its tag yet.
    #[inline(always)]
    fn offer<G: Graph<Cost = C>>(&mut self, graph: &G, step: C, to: Reached<C, T>, may_tie: bool) {
        let Reached { node, cost, tag } = to;
        let mut slot = if G::SPARSE { self.pages.slot(node) } else { node };
        if cost < self.costs[slot] {
            let whole = cost + graph.estimate(node);
            if whole > self.limit {
                return;
            }
            if G::SPARSE {
                slot = self.pages.own_slot(node, |len| {
                    self.costs.resize(len, C::UNREACHED);
                    self.tags.resize(len, T::default());
                });
            }
            (self.costs[slot], self.tags[slot]) = (cost, tag);
            self.queue.push(whole.key(step), (node, cost));
        } else if may_tie && cost == self.costs[slot] && tag.beats(self.tags[slot]) {
            self.tags[slot] = tag;
        }
    }

    #[inline(always)]
    fn keep_pace<G: Graph>(&mut self, work: &Work) -> Result<()> {
        let pages = if G::SPARSE { self.costs.len() * size_of::<(C, T)>() } else { 0 };
        self.allowance.cover(self.queue.bytes() + pages, work)?;
        self.pace.step(4, work)
    }

    #[inline(always)]
    fn slot(&self, node: usize) -> usize {
        if self.sparse { self.pages.slot(node) } else { node }
    }

    /// The cost of the cheapest walk to a node so far, or [`Weight::UNREACHED`].
    #[inline(always)]
    pub fn cost(&self, node: usize) -> C {
        self.costs[self.slot(node)]
    }

    #[inline(always)]
    pub fn tag(&self, node: usize) -> T {
        self.tags[self.slot(node)]
    }

    /// Every node's cost and tag, for a graph that is not sparse.
    pub fn into_field(self) -> (Vec<C>, Vec<T>) {
        (self.costs, self.tags)
    }

    /// The nodes from `end` back to its source, by the [`Parent`] in each tag.
    pub fn parents(&self, end: usize, parent: impl Fn(T) -> Parent) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(end), move |&node| parent(self.tag(node)).node())
    }

    /// The nodes from `end` back to its source, from the costs alone: see [`walk_back`].
    pub fn walk_back(
        &self,
        graph: &impl Graph<Cost = C>,
        end: usize,
    ) -> impl Iterator<Item = usize> {
        walk_back(end, |node| self.cost(node), |node, each| graph.moves(node, each), |_| 0)
    }
}
