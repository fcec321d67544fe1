//! The network's indices by their definitions, from a table of all pairs.

/// Islands, from 0, and the gap of each pair: infinite where there is none.
#[derive(Clone)]
pub struct AllPairs {
    /// Each island's area.
    pub areas: Vec<f64>,
    /// The gaps.
    pub gaps: Vec<Vec<f64>>,
}

impl AllPairs {
    /// The shortest chains, by Floyd and Warshall's method, with each gap given this `length`.
    pub fn chains(&self, length: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
        let mut chains: Vec<Vec<f64>> =
            self.gaps.iter().map(|row| row.iter().map(|&gap| length(gap)).collect()).collect();
        for via in 0..chains.len() {
            chains[via][via] = 0.0;
            let onward = chains[via].clone();
            for row in &mut chains {
                let so_far = row[via];
                for (chain, more) in row.iter_mut().zip(&onward) {
                    *chain = if so_far + more < *chain { so_far + more } else { *chain };
                }
            }
        }
        chains
    }

    /// The fewest links of gap at most `distance` between each pair.
    pub fn hops(&self, distance: f64) -> Vec<Vec<f64>> {
        self.chains(|gap| if gap <= distance { 1.0 } else { f64::INFINITY })
    }

    /// The sum of area · area · p*.
    pub fn pc_sum(&self, distance: f64, probability: f64) -> f64 {
        self.sum(self.chains(|gap| gap), |chain| probability.powf(chain / distance))
    }

    /// The sum of area · area / (1 + links).
    pub fn iic_sum(&self, distance: f64) -> f64 {
        self.sum(self.hops(distance), |links| 1.0 / (1.0 + links))
    }

    fn sum(&self, chains: Vec<Vec<f64>>, weight: impl Fn(f64) -> f64) -> f64 {
        let from =
            |row: &[f64]| row.iter().zip(&self.areas).map(|(&d, a)| a * weight(d)).sum::<f64>();
        chains.iter().zip(&self.areas).map(|(row, area)| area * from(row)).sum()
    }

    /// The same without one island.
    pub fn without(&self, island: usize) -> Self {
        let mut rest = self.clone();
        rest.areas.remove(island);
        rest.gaps.remove(island);
        rest.gaps.iter_mut().for_each(|row| drop(row.drain(island..=island)));
        rest
    }

    /// The same with no gap between two islands.
    pub fn bridged(&self, a: usize, b: usize) -> Self {
        let mut built = self.clone();
        (built.gaps[a][b], built.gaps[b][a]) = (0.0, 0.0);
        built
    }
}
