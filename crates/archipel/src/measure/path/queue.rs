//! A priority queue for keys that never fall, and never rise far above the least.

use std::collections::BinaryHeap;

use crate::Cell;

/// Buckets for each longest move, as a power of two.
const FINENESS: u32 = 6;
/// Keys rise by at most twice a jump of 64 moves and the little that a leading walk may stray.
const BUCKETS: usize = 256 << FINENESS;
const END: u32 = u32::MAX;

/// A cell to go on from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    /// The least that a walk through it can cost.
    pub key: u64,
    /// How it was reached.
    pub mark: u64,
    pub cell: Cell,
}

impl Ord for Entry {
    /// The lowest key is greatest, and then the entry that has come farthest.
    #[inline(always)]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (other.key, self.mark).cmp(&(self.key, other.mark))
    }
}

impl PartialOrd for Entry {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// A ring of buckets, of which only the first is kept in order. Most operations take O(1) time.
pub(super) struct Queue {
    bucket_bits: u32,
    /// No key is lower.
    floor: u64,
    /// The entries at the floor. The latest goes first, so a walk that loses nothing is followed.
    level: Vec<Entry>,
    /// The other entries of the floor's bucket.
    first: BinaryHeap<Entry>,
    /// Each later bucket is a list in `links`, as are the free links.
    heads: Box<[u32; BUCKETS]>,
    filled: [u64; BUCKETS / 64],
    links: Vec<(Entry, u32)>,
    free: u32,
}

impl Queue {
    /// A queue for moves that cost at most `1 << scale`.
    pub fn new(scale: u32) -> Self {
        Self {
            bucket_bits: scale.saturating_sub(FINENESS),
            floor: 0,
            level: Vec::new(),
            first: BinaryHeap::new(),
            heads: vec![END; BUCKETS].try_into().expect("as long as the array"),
            filled: [0; BUCKETS / 64],
            links: Vec::new(),
            free: END,
        }
    }

    /// Empties the queue, for keys from `floor` up.
    pub fn restart(&mut self, floor: u64) {
        while let Some(bucket) = self.next_bucket() {
            self.take(bucket);
        }
        self.level.clear();
        self.first.clear();
        self.links.clear();
        (self.floor, self.free) = (floor, END);
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        let bucket = entry.key >> self.bucket_bits;
        if bucket <= self.floor >> self.bucket_bits {
            return if entry.key <= self.floor {
                self.level.push(entry)
            } else {
                self.first.push(entry)
            };
        }
        debug_assert!(bucket - (self.floor >> self.bucket_bits) < BUCKETS as u64);
        let slot = bucket as usize % BUCKETS;
        let link = (entry, self.heads[slot]);
        self.filled[slot / 64] |= 1 << (slot % 64);
        if let Some(free) = self.links.get_mut(self.free as usize) {
            self.heads[slot] = self.free;
            self.free = std::mem::replace(free, link).1;
        } else {
            self.heads[slot] = self.links.len() as u32;
            self.links.push(link);
        }
    }

    /// An entry with the lowest key.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        loop {
            if let Some(entry) = self.level.pop() {
                return Some(entry);
            }
            if let Some(entry) = self.first.pop() {
                self.floor = entry.key;
                return Some(entry);
            }
            let bucket = self.next_bucket()?;
            let (mut at, mut lowest, mut highest) = (self.take(bucket), u64::MAX, 0);
            while let Some(link) = self.links.get_mut(at as usize) {
                let (entry, next) = (link.0, std::mem::replace(&mut link.1, self.free));
                (self.free, at) = (at, next);
                (lowest, highest) = (lowest.min(entry.key), highest.max(entry.key));
                self.level.push(entry);
            }
            self.floor = lowest;
            if highest > lowest {
                self.first.extend(self.level.extract_if(.., |entry| entry.key > lowest));
            }
        }
    }

    /// The first bucket with a list.
    #[inline(always)]
    fn next_bucket(&self) -> Option<u64> {
        let from = self.floor >> self.bucket_bits;
        let mut bucket = from;
        while bucket < from + BUCKETS as u64 {
            let ahead = self.filled[bucket as usize % BUCKETS / 64] >> (bucket % 64);
            if ahead != 0 {
                return Some(bucket + u64::from(ahead.trailing_zeros()));
            }
            bucket = (bucket | 63) + 1;
        }
        None
    }

    /// Unhooks a bucket's list.
    #[inline(always)]
    fn take(&mut self, bucket: u64) -> u32 {
        let slot = bucket as usize % BUCKETS;
        self.filled[slot / 64] &= !(1 << (slot % 64));
        std::mem::replace(&mut self.heads[slot], END)
    }
}
