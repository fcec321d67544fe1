//! The network's indices against a plain table of all pairs.

use archipel::{
    Between, Dispersal, Error, GapRule, Gaps, Ground, Islands, Link, Links, Metric, Network,
    find_links, shapes,
};
use archipel_testkit::{
    Map,
    network::AllPairs,
    shapes::{blobs, checkerboard, noise},
    strategies::{config, measured_maps},
};
use proptest::prelude::*;

/// One map, and how to make a network of it.
struct Study {
    islands: Islands,
    metric: Metric,
    rule: GapRule,
    distance: f64,
    probability: f64,
}

impl Study {
    fn of(map: &Map, metric: Metric, distance: f64) -> Self {
        let rule = GapRule { same_class: true, ..GapRule::default() };
        Self { islands: map.islands(2), metric, rule, distance, probability: 0.5 }
    }

    fn links(&self, within: f64) -> archipel::Result<Vec<Link>> {
        find_links(&self.islands, &self.metric, self.rule, Links::Within(within))
    }

    fn with<T>(&self, listed: bool, ask: impl FnOnce(Network) -> T) -> T {
        let list = |within| self.links(within);
        ask(Network {
            numbering: self.islands.numbering(),
            shapes: &shapes(&self.islands, &self.metric).unwrap(),
            gaps: if listed {
                Gaps::Listed(&list)
            } else {
                Gaps::Straight(&self.islands, &self.metric)
            },
            rule: self.rule,
            dispersal: Dispersal::new(self.distance, self.probability).unwrap(),
            work: self.islands.work(),
        })
    }

    /// Compares the indices, and about `sampled` islands and bridges of each network.
    fn check(&self, listed: bool, sampled: usize) {
        let Self { ref islands, distance, probability, .. } = *self;
        let (links, shapes) =
            (self.links(f64::MAX).unwrap(), shapes(islands, &self.metric).unwrap());
        let indices = self.with(listed, |network| network.indices(1e3)).unwrap();
        let importance = self.with(listed, |network| network.importance()).unwrap();
        let class = |&island: &u32| (!self.rule.any_class).then(|| islands.class(island));
        let mut all: Vec<u32> = (1..=islands.count()).collect();
        all.sort_by_key(class);
        let networks: Vec<_> = all.chunk_by(|a, b| class(a) == class(b)).collect();
        assert_eq!(indices.len(), networks.len().max(1));
        let near = |found: f64, right: f64, error: f64| {
            assert!((found - right).abs() <= error, "{found} is not {right}");
        };
        for (members, indices) in networks.into_iter().zip(indices) {
            let index =
                |link: &Link| link.islands.map(|island| members.binary_search(&island).unwrap());
            let links: Vec<_> = links.iter().filter(|l| members.contains(&l.islands[0])).collect();
            let mut plain = AllPairs {
                areas: members.iter().map(|&island| shapes[island as usize - 1].area).collect(),
                gaps: vec![vec![f64::INFINITY; members.len()]; members.len()],
            };
            for link in &links {
                let [a, b] = index(link);
                (plain.gaps[a][b], plain.gaps[b][a]) = (link.gap, link.gap);
            }
            let (pc, iic) = (plain.pc_sum(distance, probability), plain.iic_sum(distance));
            near(indices.pc, pc / 1e6, 1e-4 * pc / 1e6);
            near(indices.eca, pc.sqrt(), 1e-4 * pc.sqrt());
            near(indices.iic, iic / 1e6, 1e-6 * iic / 1e6);
            assert_eq!(indices.islands as usize, members.len());
            assert_eq!(indices.links as usize, links.iter().filter(|l| l.gap <= distance).count());

            let lowest = |row: &Vec<f64>| members[row.iter().position(|d| d.is_finite()).unwrap()];
            let components: Vec<_> = plain.hops(distance).iter().map(lowest).collect();
            let firsts = components.iter().zip(members).filter(|(a, b)| a == b);
            assert_eq!(indices.components as usize, firsts.count());
            let chains = plain.chains(|gap| gap);
            for at in (0..members.len()).step_by(members.len().div_ceil(sampled)) {
                let (found, rest) = (importance[members[at] as usize - 1], plain.without(at));
                assert_eq!(found.component, components[at]);
                near(found.dpc, 100.0 * (1.0 - rest.pc_sum(distance, probability) / pc), 1e-3);
                near(found.diic, 100.0 * (1.0 - rest.iic_sum(distance) / iic), 1e-4);
                let weights = chains[at].iter().map(|chain| probability.powf(chain / distance));
                let from: f64 = weights.zip(&plain.areas).map(|(p, area)| p * area).sum();
                let area = plain.areas[at];
                near(found.intra, 100.0 * area * area / pc, 1e-3);
                near(found.flux, 200.0 * area * (from - area) / pc, 1e-3);
            }
            let step = links.len().div_ceil(sampled).max(1);
            let bridges: Vec<Link> = links.into_iter().step_by(step).copied().collect();
            let gains = self.with(listed, |network| network.gains(&bridges)).unwrap();
            for (link, gain) in bridges.iter().zip(gains) {
                let [a, b] = index(link);
                near(
                    gain,
                    100.0 * (plain.bridged(a, b).pc_sum(distance, probability) / pc - 1.0),
                    1e-3,
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_answer_equals_the_definition(
        (map, metric) in measured_maps(20),
        [any_class, edges, listed] in any::<[bool; 3]>(),
        reach in prop_oneof![4 => -1.5..0.7, 1 => 0.7..12.0f64],
        probability in prop_oneof![Just(0.5), 0.001..0.999],
    ) {
        let between = if edges && !matches!(metric, Metric::Steps) { Between::Edges } else { Between::Centres };
        let mut study = Study { probability, ..Study::of(&map, metric, 1.0) };
        study.rule = GapRule { any_class, same_class: !any_class, between };
        let gaps = study.links(f64::MAX).unwrap().into_iter().map(|link| link.gap);
        study.distance = (0.2 * gaps.fold(1.0, f64::max)) * 10f64.powf(reach);
        study.check(listed, 8);
    }
}

#[test]
fn networks_of_many_batches_equal_the_definition() {
    let euclidean = Metric::Euclidean(Ground::default());
    Study::of(&noise(70, 70, 0.2, 1, 1), euclidean.clone(), 4.1).check(false, 2);
    Study::of(&noise(60, 60, 0.08, 1, 2), Metric::Steps, 1.0).check(false, 6);
    Study::of(&noise(60, 60, 0.3, 2, 3), euclidean.clone(), 0.7).check(true, 3);
    Study::of(&blobs(300, 300, 200, 1, 4), euclidean, 9.5).check(false, 20);
}

#[test]
fn a_long_row_of_stepping_stones_equals_the_definition() {
    let map = Map::from_fn(1, 600, |_, col| col % 4 < 2 + col / 4 % 2);
    for distance in [2.0, 90.0, 1e300] {
        Study::of(&map, Metric::Steps, distance).check(false, 12);
    }
}

#[test]
fn the_threads_do_not_change_a_result() {
    let map = noise(90, 90, 0.2, 1, 5);
    let [one, three] = [1, 3].map(|threads| {
        let study = Study { islands: map.islands(threads), ..Study::of(&map, Metric::Steps, 3.0) };
        let links = study.links(1.0).unwrap();
        study.with(false, |net| {
            (net.indices(1.0).unwrap(), net.importance().unwrap(), net.gains(&links).unwrap())
        })
    });
    assert_eq!(one, three);
}

#[test]
fn a_lone_island_is_everything_and_no_island_is_nothing() {
    let lone = Study::of(&Map::drawn("0110"), Metric::Steps, 2.0);
    let found = lone.with(false, |network| network.importance()).unwrap()[0];
    assert_eq!((found.dpc, found.intra, found.diic, found.component), (100.0, 100.0, 100.0, 1));
    let none = Study::of(&Map::drawn("0000"), Metric::Steps, 2.0);
    assert_eq!(none.with(false, |network| network.importance()).unwrap(), []);
    assert_eq!(none.with(false, |network| network.indices(4.0)).unwrap(), [Default::default()]);
}

#[test]
fn too_many_islands_are_refused_with_the_remedy() {
    let study = Study::of(&checkerboard(330), Metric::Steps, 2.0);
    let error = study.with(false, |network| network.importance()).unwrap_err();
    assert!(matches!(error, Error::TooLarge(_)) && error.to_string().contains("--min-area"));
}

#[test]
fn a_dispersal_that_means_nothing_is_a_wrong_call() {
    for (distance, probability) in
        [(0.0, 0.5), (f64::NAN, 0.5), (1.0, 1.0), (1.0, 0.0), (-1.0, 0.5)]
    {
        assert!(Dispersal::new(distance, probability).unwrap_err().is_wrong_call());
    }
}
