//! The numbers that binary formats store.

use archipel::{Number, Values};
use bytemuck::{cast_slice, cast_slice_mut};

use crate::Result;
use crate::read::source::buffer::{Buffer, Pool};

/// The type of one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sample {
    /// An unsigned integer of 1 to 31 bits that fill no whole type, the highest bit first.
    /// Rows are padded to whole bytes.
    Packed(usize),
    Bool,
    /// So many bytes: 1, 2, 4 or 8.
    Unsigned(usize),
    Signed(usize),
    /// So many bytes: 2, 4 or 8.
    Float(usize),
}

impl Sample {
    pub fn unsigned(bits: usize) -> Self {
        if matches!(bits, 8 | 16 | 32 | 64) { Self::Unsigned(bits / 8) } else { Self::Packed(bits) }
    }

    /// From the letter and the size in bytes of a NumPy dtype.
    pub fn of_numpy(kind: u8, size: usize) -> Option<Self> {
        match (kind, size) {
            (b'b', 1) => Some(Self::Bool),
            (b'u', 1 | 2 | 4 | 8) => Some(Self::Unsigned(size)),
            (b'i', 1 | 2 | 4 | 8) => Some(Self::Signed(size)),
            (b'f', 2 | 4 | 8) => Some(Self::Float(size)),
            _ => None,
        }
    }

    /// The bits that store `value`.
    pub fn encode(self, value: Number) -> u64 {
        let bits = match (self, value) {
            (Self::Float(2), _) => half::f16::from_f64(value.to_f64()).to_bits().into(),
            (Self::Float(4), _) => (value.to_f64() as f32).to_bits().into(),
            (Self::Float(_), _) => value.to_f64().to_bits(),
            (_, Number::Int(whole)) => whole as u64,
            (_, Number::Float(whole)) => whole as i128 as u64,
        };
        bits & u64::MAX >> (64 - self.bits())
    }

    pub fn bits(self) -> usize {
        match self {
            Self::Packed(bits) => bits,
            Self::Bool => 8,
            Self::Unsigned(bytes) | Self::Signed(bytes) | Self::Float(bytes) => 8 * bytes,
        }
    }

    /// The bytes that it takes once unpacked.
    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8).next_power_of_two()
    }

    pub fn values(self, bytes: &[u8]) -> Values<'_> {
        match (self, self.bytes()) {
            (Self::Bool, _) => Values::Bool(bytes),
            (Self::Float(_), 8) => Values::F64(cast_slice(bytes)),
            (Self::Float(_), _) => Values::F32(cast_slice(bytes)),
            (Self::Signed(_), 1) => Values::I8(cast_slice(bytes)),
            (Self::Signed(_), 2) => Values::I16(cast_slice(bytes)),
            (Self::Signed(_), 4) => Values::I32(cast_slice(bytes)),
            (Self::Signed(_), _) => Values::I64(cast_slice(bytes)),
            (_, 1) => Values::U8(bytes),
            (_, 2) => Values::U16(cast_slice(bytes)),
            (_, 4) => Values::U32(cast_slice(bytes)),
            _ => Values::U64(cast_slice(bytes)),
        }
    }
}

/// Calls a function that is generic over the unsigned type of `$bytes` bytes.
macro_rules! by_width {
    ($bytes:expr, $function:ident($($argument:expr),*)) => {
        match $bytes {
            1 => $function::<u8>($($argument),*),
            2 => $function::<u16>($($argument),*),
            4 => $function::<u32>($($argument),*),
            _ => $function::<u64>($($argument),*),
        }
    };
}
pub(crate) use by_width;

pub(crate) fn swap_bytes(bytes: &mut [u8], width: usize) {
    match width {
        2 => {
            cast_slice_mut(bytes).iter_mut().for_each(|value: &mut u16| *value = value.swap_bytes())
        }
        4 => {
            cast_slice_mut(bytes).iter_mut().for_each(|value: &mut u32| *value = value.swap_bytes())
        }
        8 => {
            cast_slice_mut(bytes).iter_mut().for_each(|value: &mut u64| *value = value.swap_bytes())
        }
        _ => {}
    }
}

/// Widens rows of so many packed samples to the next whole unsigned type.
pub(crate) fn unpack(rows: &[u8], sample: Sample, per_row: usize, pool: &Pool) -> Result<Buffer> {
    let (rows, row_bytes) =
        (rows.chunks_exact((per_row * sample.bits()).div_ceil(8)), per_row * sample.bytes());
    let mut unpacked = pool.take(rows.len() * row_bytes)?;
    for (from, to) in rows.zip(unpacked.chunks_exact_mut(row_bytes)) {
        unpack_row(from, sample.bits(), to);
    }
    Ok(unpacked)
}

fn unpack_row(from: &[u8], bits: usize, to: &mut [u8]) {
    fn within_bytes<const PER_BYTE: usize>(from: &[u8], to: &mut [u8]) {
        let bits = 8 / PER_BYTE;
        let spread = |byte: u8| -> [u8; PER_BYTE] {
            std::array::from_fn(|at| byte << (at * bits) >> (8 - bits))
        };
        let (whole, rest) = to.as_chunks_mut();
        whole.iter_mut().zip(from).for_each(|(samples, &byte)| *samples = spread(byte));
        if let Some(&last) = from.get(whole.len()) {
            rest.copy_from_slice(&spread(last)[..rest.len()]);
        }
    }
    match bits {
        1 => within_bytes::<8>(from, to),
        2 => within_bytes::<4>(from, to),
        4 => within_bytes::<2>(from, to),
        _ => {
            let (mut from, mut held, mut held_bits) = (from.iter(), 0u64, 0);
            for sample in to.chunks_exact_mut(Sample::Packed(bits).bytes()) {
                while held_bits < bits {
                    held = held << 8 | from.next().map_or(0, |&byte| u64::from(byte));
                    held_bits += 8;
                }
                held_bits -= bits;
                let value = held >> held_bits & ((1 << bits) - 1);
                match sample {
                    [byte] => *byte = value as u8,
                    [_, _] => sample.copy_from_slice(&(value as u16).to_ne_bytes()),
                    _ => sample.copy_from_slice(&(value as u32).to_ne_bytes()),
                }
            }
        }
    }
}
