//! What packing needs to know of each type of cell value.

use std::fmt::Debug;

use crate::Number;

pub(super) trait Value: Copy + PartialOrd + Default + Debug {
    const IS_FLOAT: bool;
    /// Whether a negative class key stands for a value above `i64::MAX`.
    const IS_U64: bool;

    /// The values of this type from `low` to `high`, if there are any.
    fn range(low: Number, high: Number) -> Option<(Self, Self)>;

    /// The value as a class key, unless it is fractional or too large to be one.
    fn class(self) -> Option<i64>;

    /// The value of this type that equals `number`.
    fn exactly(number: Number) -> Option<Self> {
        Self::range(number, number).map(|(value, _)| value)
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
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Value for $type {
            const IS_FLOAT: bool = true;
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
        }
    )*};
}

integers!(u8, i8, u16, i16, u32, i32, u64, i64);
floats!(f32, f64);
