//! Union-find in which the smaller root wins, which keeps sets in the order of their first members.

/// Each member's parent, never above the member itself.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Forest(pub Vec<u32>);

impl Forest {
    /// So many members, each alone.
    pub fn new(members: u32) -> Self {
        Self((0..members).collect())
    }

    #[inline(always)]
    pub fn root(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.0[..];
        loop {
            let parent = parents[member as usize];
            let grandparent = parents[parent as usize];
            parents[member as usize] = grandparent;
            if parent == grandparent {
                return parent;
            }
            member = grandparent;
        }
    }

    /// Merges two members' sets, and tells whether they were apart.
    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Replaces each parent with the set's number, counted from 0, and returns how many there are.
    pub fn number(&mut self) -> u32 {
        let (parents, mut sets) = (&mut self.0[..], 0);
        for member in 0..parents.len() {
            let parent = parents[member] as usize;
            let inherited = parents[parent.min(member)];
            parents[member] = std::hint::select_unpredictable(parent == member, sets, inherited);
            sets += u32::from(parent == member);
        }
        sets
    }
}
