//! Volumes against brute force.

use archipel::{
    Between, DistanceRows, DistanceType, GapRule, Grouping, Link, Links, Rules, Sources, Volume,
};
use archipel_testkit::strategies::config;
use archipel_testkit::volumes::{Stack, Voxel, stacks};
use proptest::prelude::*;

fn is_close(a: f64, b: f64, share: f64) -> bool {
    a == b || (a - b).abs() <= share * a.abs().min(b.abs())
}

/// The distances, with infinity where unreached, and each cell's nearest island.
fn raster(stack: &Stack, rows: &dyn DistanceRows, with_nearest: bool) -> (Vec<f64>, Vec<u32>) {
    let (mut bits, mut nearest) = (vec![7; stack.cells.len()], vec![7; stack.cells.len()]);
    rows.fill(0, &mut bits, with_nearest.then_some(&mut nearest)).unwrap();
    let value = |bits: u32| match rows.distance_type() {
        DistanceType::F32 => f32::from_bits(bits).into(),
        DistanceType::I32 if bits == u32::MAX => f64::INFINITY,
        _ => f64::from(bits),
    };
    (bits.into_iter().map(value).collect(), nearest)
}

/// Checks that each step of a walk is a move, and returns its length.
fn walked(stack: &Stack, walk: &[Voxel], open: impl Fn(usize) -> bool) -> f64 {
    assert!(walk.windows(2).all(|pair| stack.moves(pair[0], &open).contains(&pair[1])));
    walk.windows(2).map(|pair| stack.distance(pair[0], pair[1], 0)).sum()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn labels_and_shapes_match_a_flood_fill(stack in stacks(14), threads in 1..5usize) {
        let (volume, labels) = (stack.volume(Grouping::ByClass, threads), stack.labels());
        prop_assert_eq!(&volume.islands().labels().unwrap(), &labels);
        let sides = stack.spacing.unwrap_or([1.0; 3]);
        let cell: f64 = sides.iter().product();
        for (island, shape) in (1..).zip(volume.shapes().unwrap()).take(20) {
            let own: Vec<_> = stack.voxels().filter(|&at| labels[stack.index(at)] == island).collect();
            prop_assert_eq!(volume.islands().class(island), stack.cells[stack.index(own[0])].into());
            prop_assert!(is_close(shape.volume, own.len() as f64 * cell, 1e-12));
            let mut surface = 0.0;
            for axis in 0..3 {
                let along = || own.iter().map(|at| at[axis]);
                prop_assert_eq!(Some([shape.min[axis], shape.max[axis]]), along().min().zip(along().max()).map(Into::into));
                prop_assert_eq!(shape.centroid[axis], f64::from(along().sum::<u32>()) / own.len() as f64);
                let inner = own.iter().flat_map(|&at| stack.neighbours(at, false).into_iter().filter(move |to| to[axis] != at[axis]));
                let shared = inner.filter(|&to| labels[stack.index(to)] == island).count();
                surface += (2 * own.len() - shared) as f64 * cell / sides[axis];
            }
            prop_assert!(is_close(shape.surface, surface, 1e-12));
        }
    }

    #[test]
    fn gaps_match_every_pair_of_cells(stack in stacks(11), [any_class, edges] in any::<[bool; 2]>(), reach in 0.0..7.0) {
        let (volume, labels) = (stack.volume(Grouping::ByClass, 2), stack.labels());
        let inset = u32::from(edges && stack.spacing.is_some());
        let between = [Between::Centres, Between::Edges][inset as usize];
        let rule = GapRule { between, any_class, same_class: !any_class };
        let (less, class) = (f64::from(stack.spacing.is_none()), |island| volume.islands().class(island));
        let mut pairs = stack.nearest_pairs(&labels, inset);
        pairs.retain(|&[a, b], _| any_class || class(a) == class(b));
        let check = |link: &Link| {
            let ([a, b], ends) = (link.islands, link.ends.map(|end| volume.voxel(end)));
            assert_eq!(ends.map(|end| labels[stack.index(end)]), link.islands);
            assert!(is_close(link.gap + less, stack.distance(ends[0], ends[1], inset), 1e-12));
            assert!(is_close(link.gap + less, pairs[&[a.min(b), a.max(b)]], 1e-12));
        };

        let within = volume.links(rule, Links::Within(reach)).unwrap();
        within.iter().for_each(check);
        let in_reach = pairs.iter().filter(|pair| pair.1 - less <= reach).map(|pair| *pair.0);
        prop_assert!(within.iter().map(|link| link.islands).eq(in_reach));

        let mut least = vec![f64::INFINITY; volume.islands().count() as usize + 1];
        for (pair, &gap) in &pairs {
            pair.iter().for_each(|&island| least[island as usize] = gap.min(least[island as usize]));
        }
        for (link, &least) in volume.nearest_islands(rule).unwrap().iter().zip(&least[1..]) {
            link.iter().for_each(check);
            prop_assert!(is_close(link.map_or(f64::INFINITY, |link| link.gap + less), least, 1e-12));
        }

        let bridge = volume.bridge(rule).unwrap();
        let shortest = least.iter().copied().fold(f64::INFINITY, f64::min);
        prop_assert!(is_close(bridge.as_ref().map_or(f64::INFINITY, |bridge| bridge.length + less), shortest, 1e-12));
        if let Some(bridge) = bridge {
            check(&Link { islands: bridge.islands, gap: bridge.length, ends: bridge.ends });
            let cells = [&bridge.ends[..1], &bridge.cells, &bridge.ends[1..]].concat();
            let (cells, steps): (Vec<_>, _) = (cells.iter().map(|&cell| volume.voxel(cell)).collect(), Stack { spacing: None, ..stack.clone() });
            prop_assert_eq!(walked(&steps, &cells, |_| true), steps.distance(cells[0], cells[cells.len() - 1], 0));
        }

        let spanning = volume.links(rule, Links::Spanning).unwrap();
        spanning.iter().for_each(check);
        let (mut sorted, mut cluster): (Vec<_>, Vec<_>) = (pairs.iter().collect(), (0..least.len()).collect());
        sorted.sort_by(|a, b| a.1.total_cmp(b.1));
        sorted.retain(|(pair, _)| {
            let [a, b] = pair.map(|island| cluster[island as usize]);
            cluster.iter_mut().take_while(|_| a != b).filter(|of| **of == a).for_each(|of| *of = b);
            a != b
        });
        prop_assert_eq!(spanning.len(), sorted.len());
        prop_assert!(is_close(spanning.iter().map(|link| link.gap + less).sum(), sorted.iter().map(|pair| pair.1).sum(), 1e-9));
    }

    #[test]
    fn equal_gaps_go_by_the_rule_for_ties(stack in stacks(9)) {
        let stack = Stack { spacing: stack.spacing.map(|_| [2.0, 1.0, 1.0]), ..stack };
        let (volume, labels) = (stack.volume(Grouping::ByClass, 3), stack.labels());
        let rule = GapRule { any_class: true, ..GapRule::default() };
        let land: Vec<_> = stack.voxels().zip(labels).filter(|cell| cell.1 != 0).collect();
        let first = |wanted: &dyn Fn([(Voxel, u32); 2]) -> bool| {
            let pairs = land.iter().flat_map(|&a| land.iter().map(move |&b| [a, b])).filter(|&pair| wanted(pair));
            let rank = |&[a, b]: &[Voxel; 2]| (stack.distance(a, b, 0).to_bits(), a[0], a[1], a[2].abs_diff(b[2]), a, b);
            pairs.map(|pair| pair.map(|end| end.0)).min_by_key(rank)
        };
        for (island, link) in (1..).zip(volume.nearest_islands(rule).unwrap()).take(4) {
            let ends = link.map(|link| link.ends.map(|end| volume.voxel(end)));
            prop_assert_eq!(ends, first(&|[a, b]| a.1 == island && b.1 != island));
        }
        for Link { islands, mut ends, .. } in volume.links(rule, Links::Within(4.0)).unwrap().into_iter().take(4) {
            ends.sort();
            let wanted = first(&|[a, b]| a.0 < b.0 && [a.1.min(b.1), a.1.max(b.1)] == islands);
            prop_assert_eq!(Some(ends.map(|end| volume.voxel(end))), wanted);
        }
    }

    #[test]
    fn distances_match_every_cell(stack in stacks(12)) {
        let (volume, labels) = (stack.volume(Grouping::ByClass, 2), stack.labels());
        let nearest_to = |from: Voxel, wanted: &dyn Fn(u32) -> bool| {
            let cells = stack.voxels().zip(&labels).filter(|cell| wanted(*cell.1));
            cells.map(|(to, &island)| (stack.distance(from, to, 0), island)).min_by(|a, b| a.partial_cmp(b).unwrap())
        };
        let is_exact = stack.spacing.is_none_or(|sides| sides[1] == sides[2]);
        let agrees = |found: f64, true_length: f64| match is_exact {
            true => found == f64::from(true_length as f32),
            false => is_close(found, true_length, 2e-7),
        };
        prop_assert_eq!(volume.distances().is_ok(), volume.islands().count() > 0);
        if let Ok(rows) = volume.distances() {
            let (lengths, islands) = raster(&stack, &*rows, true);
            prop_assert_eq!(&raster(&stack, &*stack.volume(Grouping::Whole, 1).distances().unwrap(), false).0, &lengths);
            for (index, at) in stack.voxels().enumerate() {
                let (length, lowest) = nearest_to(at, &|island| island != 0).unwrap();
                prop_assert!(agrees(lengths[index], length), "{at:?}: {} for {length}", lengths[index]);
                prop_assert!(islands[index] == lowest || (!is_exact && agrees(length, nearest_to(at, &|island| island == islands[index]).unwrap().0)));
            }
        }

        let is_filled = labels.iter().all(|&island| island == 1);
        prop_assert_eq!(volume.distances_inside().is_err(), is_filled);
        let mut depths = vec![None; volume.islands().count() as usize];
        if let Ok(rows) = volume.distances_inside() {
            for ((at, &own), found) in stack.voxels().zip(&labels).zip(raster(&stack, &*rows, false).0) {
                let length = if own == 0 { 0.0 } else { nearest_to(at, &|island| island != own).unwrap().0 };
                prop_assert!(agrees(found, length), "{at:?}: {found} for {length}");
                if own != 0 && depths[own as usize - 1].is_none_or(|(depth, _)| found > depth) {
                    depths[own as usize - 1] = Some((found, volume.cell(at).unwrap()));
                }
            }
        }
        prop_assert_eq!(volume.depths().unwrap(), depths);
    }

    #[test]
    fn diameters_match_a_search_from_every_cell(stack in stacks(6), objects in any::<bool>()) {
        let (mut volume, pieces) = (stack.volume(Grouping::ByClass, 2), stack.labels());
        if objects {
            volume = volume.into_objects().unwrap();
        }
        let labels = volume.islands().labels().unwrap();
        let mut longest = vec![(-1.0, [[0; 3]; 2]); volume.islands().count() as usize];
        for (from, &piece) in stack.voxels().zip(&pieces).filter(|cell| *cell.1 != 0) {
            let best = &mut longest[labels[stack.index(from)] as usize - 1];
            for (to, length) in stack.voxels().zip(stack.walks(&[from], |index| pieces[index] == piece)) {
                if length.is_finite() && length > best.0 + 1e-9 {
                    *best = (length, [from, to]);
                }
            }
        }
        let each = volume.diameters().unwrap();
        prop_assert_eq!(each.len(), longest.len());
        for (found, &(length, ends)) in each.iter().zip(&longest) {
            prop_assert!(is_close(found.length, length, 1e-9));
            prop_assert!(stack.spacing.is_some() || found.ends.map(|end| volume.voxel(end)) == ends);
        }
        let most = longest.iter().map(|best| best.0).fold(-1.0, f64::max);
        let largest = volume.diameter().unwrap();
        prop_assert!(is_close(largest.as_ref().map_or(-1.0, |walk| walk.length), most, 1e-9));
        if let Some(walk) = largest {
            let cells: Vec<_> = walk.cells.iter().map(|&cell| volume.voxel(cell)).collect();
            prop_assert!(is_close(walked(&stack, &cells, |index| labels[index] == walk.island), most, 1e-9));
            prop_assert_eq!(walk.ends, each[walk.island as usize - 1].ends);
            prop_assert!(stack.spacing.is_some() || longest[..walk.island as usize - 1].iter().all(|best| best.0 < most));
        }
    }

    #[test]
    fn walks_match_dijkstra(stack in stacks(10), picks in any::<[prop::sample::Index; 3]>(), within in prop::option::of(0.0..12.0)) {
        let (volume, is_land) = (stack.volume(Grouping::AllLand, 1), |index: usize| stack.cells[index] != 0);
        let [start, goal, other] = picks.map(|pick| stack.voxels().nth(pick.index(stack.cells.len())).unwrap());
        let cell = |voxel| volume.cell(voxel).unwrap();
        let path = volume.path(cell(start), cell(goal)).unwrap();
        let length = stack.walks(&[start], is_land)[stack.index(goal)];
        prop_assert!(is_close(path.as_ref().map_or(f64::INFINITY, |path| path.length), length, 1e-9));
        if let Some(path) = path {
            let cells: Vec<_> = path.cells.iter().map(|&cell| volume.voxel(cell)).collect();
            prop_assert_eq!([cells[0], cells[cells.len() - 1]], [start, goal]);
            prop_assert!(is_close(walked(&stack, &cells, is_land), length, 1e-9));
        }
        let field = volume.distances_from(&Sources::Cells([start, other].map(cell).into()), within.unwrap_or(f64::INFINITY)).unwrap();
        for (found, length) in raster(&stack, &*field, false).0.into_iter().zip(stack.walks(&[start, other], is_land)) {
            let length = if within.is_some_and(|within| length > within) { f64::INFINITY } else { length };
            prop_assert!(is_close(found, length, 1e-7));
        }
    }
}

#[test]
fn misuse_is_an_error() {
    let cells = [1u8, 0, 0, 1, 0, 0, 0, 1];
    assert!(Volume::from_cells(&cells, [2, 2, 3], &Rules::default()).is_err());
    assert!(
        Volume::from_cells(&cells, [2, 2, 2], &Rules { wrap: true, ..Rules::default() }).is_err()
    );
    let volume = Volume::from_cells(&cells, [2, 2, 2], &Rules::default()).unwrap();
    assert!(volume.with_spacing([1.0, 0.0, 1.0]).is_err());
    assert!(volume.with_spacing([1.0, 1e7, 1.0]).is_err());
    assert!(volume.distances().unwrap().fill(0, &mut [0; 4], None).is_err());
    assert!(volume.bridge(GapRule { between: Between::Edges, ..GapRule::default() }).is_err());
    assert_eq!(volume.cell([0, 2, 0]), None);
}
