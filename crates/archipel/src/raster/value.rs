//! What needs to be known of each type of cell value.

use crate::Number;

pub(crate) trait Value: Copy + PartialOrd + Default {
    const IS_FLOAT: bool;
    const IS_SIGNED: bool;
    /// Whether a negative class key stands for a value above `i64::MAX`.
    const IS_U64: bool;

    /// The values of this type from `low` to `high`, if there are any.
    fn range(low: Number, high: Number) -> Option<(Self, Self)>;

    /// The value as a class key, unless it is fractional or too large to be one.
    fn class(self) -> Option<i64>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The least and the greatest value of this type that count as `nodata`.
    fn nodata(nodata: Number) -> Option<(Self, Self)> {
        Self::range(nodata, nodata)
    }

    /// Whether the value is in a range that [`Self::nodata`] gave.
    #[inline(always)]
    fn is_nodata(self, (low, high): (Self, Self)) -> bool {
        if Self::IS_FLOAT { (low <= self) & (self <= high) } else { self == low }
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            const IS_FLOAT: bool = false;
            const IS_SIGNED: bool = Self::MIN != 0;
            const IS_U64: bool = Self::MAX as i128 > i64::MAX as i128;

            fn range(low: Number, high: Number) -> Option<(Self, Self)> {
                let whole = |number, round: fn(f64) -> f64| match number {
                    Number::Int(value) => Some(value),
                    Number::Float(value) => (!value.is_nan()).then(|| round(value) as i128),
                };
                let low = whole(low, f64::ceil)?.max(Self::MIN.into());
                let high = whole(high, f64::floor)?.min(Self::MAX.into());
                (low <= high).then_some((low as Self, high as Self))
            }

            #[inline(always)]
            fn class(self) -> Option<i64> {
                Some(self as i64)
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Value for $type {
            const IS_FLOAT: bool = true;
            const IS_SIGNED: bool = true;
            const IS_U64: bool = false;

            // Rounded to the map's own precision, so that `0.1` finds a stored 0.1.
            fn range(low: Number, high: Number) -> Option<(Self, Self)> {
                let (low, high) = (low.to_f64() as Self, high.to_f64() as Self);
                (low <= high).then_some((low, high))
            }

            #[inline(always)]
            fn class(self) -> Option<i64> {
                let whole = self as i64;
                (whole as Self == self && whole != i64::MAX).then_some(whole)
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }

            // Files state it with few digits: the lowest `f32` as -3.40282e38, or even -3.4e38.
            fn nodata(nodata: Number) -> Option<(Self, Self)> {
                let value = nodata.to_f64().clamp(Self::MIN.into(), Self::MAX.into());
                let slack = value.abs() * match value.abs() {
                    1e18.. => 2e-3,
                    size if size.fract() != 0.0 => 5e-6,
                    _ => 0.0,
                };
                Self::range(Number::Float(value - slack), Number::Float(value + slack))
            }
        }
    )*};
}

integers!(u8, i8, u16, i16, u32, i32, u64, i64);
floats!(f32, f64);
