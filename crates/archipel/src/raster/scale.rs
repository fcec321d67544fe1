//! Stored values that stand for others.

/// The scale and offset of GDAL and of the CF conventions: a value is `stored · scale + offset`.
///
/// Decimal terms give the value that a user would write, which plain arithmetic misses:
///
/// ```
/// assert_ne!(3.0 * 0.1, 0.3);
/// assert_eq!(archipel::Scale::new(0.1, 0.0).apply(3.0), 0.3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    factor: f64,
    addend: f64,
    divisor: f64,
}

impl Scale {
    /// A term that is a short decimal in single precision, as in NetCDF, is taken as that decimal.
    pub fn new(scale: f64, offset: f64) -> Self {
        let [scale, offset] = [scale, offset].map(|term| {
            let short = format!("{term:.5e}").parse().unwrap_or(term);
            if (f64::from(short as f32) - term).abs() <= 1e-14 * term.abs() { short } else { term }
        });
        let whole = |divisor: f64| Self {
            factor: (scale * divisor).round(),
            addend: (offset * divisor).round(),
            divisor,
        };
        let mut decimals = (0..=12).map(|places| whole(10u64.pow(places) as f64));
        decimals
            .find(|it| it.factor / it.divisor == scale && it.addend / it.divisor == offset)
            .unwrap_or(Self { factor: scale, addend: offset, divisor: 1.0 })
    }

    /// The value that `stored` stands for.
    #[inline]
    pub fn apply(self, stored: f64) -> f64 {
        (stored * self.factor + self.addend) / self.divisor
    }
}
