//! The priority queue of every search: a radix heap, for keys that never fall.

/// The bits of a digit. A word then has a bit for each bucket of a level.
const DIGIT: u32 = 6;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT) as usize;
/// An emptied bucket with room for more entries gives its memory back.
const KEPT_ENTRIES: usize = 1 << 12;

/// Items by rising key. An item lies in the bucket of the highest digit in which its key differs
/// from the last one taken, and moves to a lower level about log₆₄(items) times.
pub(crate) struct Queue<T> {
    floor: u64,
    /// The items whose key is the floor.
    ready: Vec<(u64, T)>,
    buckets: Vec<Vec<(u64, T)>>,
    /// A bit for each bucket that holds something, and one for each such level.
    filled: [u64; LEVELS],
    levels: u32,
    len: usize,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        let (ready, buckets) = Default::default();
        Self { floor: 0, ready, buckets, filled: [0; LEVELS], levels: 0, len: 0 }
    }
}

impl<T: Copy> Queue<T> {
    pub fn clear(&mut self) {
        while let Some(bucket) = self.take_first_bucket() {
            self.buckets[bucket].clear();
        }
        self.ready.clear();
        (self.floor, self.len) = (0, 0);
    }

    /// The memory that the items take.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.len * size_of::<(u64, T)>()
    }

    /// Adds an item. A key below the last one taken counts as that one.
    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) {
        self.len += 1;
        self.place(key, item);
    }

    /// An item with the lowest key, and that key. Of several, it is the latest.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, T)> {
        if self.ready.is_empty() {
            self.raise_floor()?;
        }
        self.len -= 1;
        self.ready.pop()
    }

    /// Puts in `batch` all the items with the lowest key, earliest first, unless there are none.
    #[inline(always)]
    pub fn pop_all(&mut self, batch: &mut Vec<(u64, T)>) -> Option<()> {
        if self.ready.is_empty() {
            self.raise_floor()?;
        }
        self.len -= self.ready.len();
        batch.clear();
        std::mem::swap(&mut self.ready, batch);
        Some(())
    }

    #[inline(always)]
    fn place(&mut self, key: u64, item: T) {
        if key <= self.floor {
            return self.ready.push((self.floor, item));
        }
        let level = (key ^ self.floor).ilog2() / DIGIT;
        let digit = (key >> (level * DIGIT)) % (1 << DIGIT);
        self.filled[level as usize] |= 1 << digit;
        self.levels |= 1 << level;
        let bucket = (level << DIGIT) as usize + digit as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize((level as usize + 1) << DIGIT, Vec::new());
        }
        self.buckets[bucket].push((key, item));
    }

    /// Makes the items with the lowest key ready, if there are any.
    #[inline(always)]
    fn raise_floor(&mut self) -> Option<()> {
        let bucket = self.take_first_bucket()?;
        let mut entries = std::mem::take(&mut self.buckets[bucket]);
        if bucket < 1 << DIGIT {
            self.floor = entries[0].0;
            std::mem::swap(&mut self.ready, &mut entries);
        } else {
            self.floor = entries.iter().fold(u64::MAX, |least, entry| least.min(entry.0));
            for &(key, item) in &entries {
                self.place(key, item);
            }
            entries.clear();
        }
        if entries.capacity() <= KEPT_ENTRIES {
            self.buckets[bucket] = entries;
        }
        Some(())
    }

    /// The bucket with the lowest keys, which is marked as empty.
    #[inline(always)]
    fn take_first_bucket(&mut self) -> Option<usize> {
        let level = self.levels.trailing_zeros() as usize;
        let filled = self.filled.get_mut(level)?;
        let digit = filled.trailing_zeros() as usize;
        *filled &= *filled - 1;
        self.levels ^= u32::from(*filled == 0) << level;
        Some((level << DIGIT) + digit)
    }
}
