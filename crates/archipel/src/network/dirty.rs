//! The order in which lengths are passed on until none changes.

/// The places, in a list sorted by distance, whose lengths have changed since they were passed on.
///
/// Nearly all chains run down the list, so most places are taken once. Where a change runs back,
/// the list is swept from there until that part settles, before going further.
pub(super) struct Dirty<'a> {
    words: &'a mut [u64],
    /// The sweep is at this place, and ends with the word `last`.
    place: usize,
    last: usize,
    /// The first word that has been marked during this sweep.
    first_marked: usize,
}

impl<'a> Dirty<'a> {
    /// So many places, kept in `words`. All are dirty but place 0, which stands for no node.
    #[inline(always)]
    pub fn all(places: usize, words: &'a mut Vec<u64>) -> Self {
        words.clear();
        words.resize(places / 64, !0);
        words.push((1 << (places % 64)) - 1);
        words[0] &= !1;
        Self { words, place: 0, last: 0, first_marked: usize::MAX }
    }

    #[inline(always)]
    pub fn mark(&mut self, place: usize, changed: bool) {
        self.words[place / 64] |= u64::from(changed) << (place % 64);
        self.first_marked =
            self.first_marked.min((place / 64) | usize::from(changed).wrapping_sub(1));
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<usize> {
        loop {
            let word = self.place / 64;
            if word > self.last {
                self.last += usize::from(self.first_marked > self.last);
                self.place = 64 * self.first_marked.min(self.last);
                self.first_marked = usize::MAX;
                continue;
            }
            let bits = self.words.get_mut(word)?;
            match *bits >> (self.place % 64) {
                0 => self.place = 64 * (word + 1),
                ahead => {
                    let place = self.place + ahead.trailing_zeros() as usize;
                    *bits ^= 1 << (place % 64);
                    self.place = place + 1;
                    return Some(place);
                }
            }
        }
    }
}
