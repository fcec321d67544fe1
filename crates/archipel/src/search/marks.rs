//! A value for each node of a search.

use crate::{Result, Work};

/// The nodes of a page, which are consecutive.
pub(crate) const PAGE: usize = 64;
/// Values filled between two checks for a cancellation.
pub(crate) const FILL_CHUNK: usize = 1 << 21;
const WHAT: &str = "the search for shortest walks";

/// Where each node's values lie in arrays that grow by a page when one of its nodes is first marked.
/// Page 0 stands for all the others, and stays unmarked.
#[derive(Default)]
pub(crate) struct Pages {
    /// The system supplies zeroed memory only as it is used.
    directory: Vec<u32>,
    in_use: Vec<usize>,
}

impl Pages {
    /// Drops every page, and makes room for so many nodes.
    pub fn reset(&mut self, nodes: usize, work: &Work) -> Result<()> {
        self.in_use.drain(..).for_each(|entry| self.directory[entry] = 0);
        if self.directory.len() * PAGE < nodes {
            work.reserve((nodes / PAGE * size_of::<u32>()) as u64, WHAT)?;
            self.directory = vec![0; nodes.div_ceil(PAGE)];
        }
        Ok(())
    }

    #[inline(always)]
    pub fn slot(&self, node: usize) -> usize {
        self.directory[node / PAGE] as usize * PAGE + node % PAGE
    }

    /// A slot of the node's own. For a new page, `grow` is told how long the arrays must be.
    #[inline(always)]
    pub fn own_slot(&mut self, node: usize, grow: impl FnOnce(usize)) -> usize {
        if self.directory[node / PAGE] == 0 {
            self.in_use.push(node / PAGE);
            self.directory[node / PAGE] = self.in_use.len() as u32;
            grow((self.in_use.len() + 1) * PAGE);
        }
        self.slot(node)
    }
}

/// Makes `values` so many copies of `value`, if there is the memory.
pub(crate) fn refill<T: Copy>(
    values: &mut Vec<T>,
    len: usize,
    value: T,
    work: &Work,
) -> Result<()> {
    values.clear();
    if len > values.capacity() {
        *values = Vec::new();
        work.reserve((len as u64).saturating_mul(size_of::<T>() as u64), WHAT)?;
        values.reserve_exact(len);
    }
    while len - values.len() > FILL_CHUNK {
        values.resize(values.len() + FILL_CHUNK, value);
        work.check()?;
    }
    values.resize(len, value);
    Ok(())
}

/// The bytes that growing arrays may hold before the system is asked again.
#[derive(Default)]
pub(crate) struct Allowance(usize);

impl Allowance {
    /// Fails unless arrays that hold `bytes` can grow by a half, which may double them.
    #[inline(always)]
    pub fn cover(&mut self, bytes: usize, work: &Work) -> Result<()> {
        if bytes > self.0 {
            work.reserve(2 * bytes as u64, WHAT)?;
            self.0 = bytes + bytes / 2;
        }
        Ok(())
    }
}
