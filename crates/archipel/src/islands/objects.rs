//! Label images, in which each value is one island, in however many pieces.

use std::sync::Arc;

use super::{Islands, Numbering};
use crate::{Error, Opt, Result, message};

/// The connected pieces of some objects.
#[derive(Debug)]
pub(super) struct Pieces {
    pub islands: Islands,
    pub object_of_piece: Vec<u32>,
}

impl Islands {
    /// Makes all the islands of each class one object. Objects are in the order of their values,
    /// which must be whole numbers from 1, and are known by them.
    ///
    /// ```
    /// use archipel::{Islands, Rules};
    ///
    /// let objects = Islands::from_cells(&[9u8, 0, 4, 0, 9], 5, &Rules::default())?.into_objects()?;
    /// assert_eq!(objects.labels()?, [2, 0, 1, 0, 2]);
    /// assert_eq!(objects.numbered()?.labels()?, [9, 0, 4, 0, 9]);
    /// assert_eq!(objects.numbering().pieces(), Some(&[1, 2][..]));
    /// # Ok::<(), archipel::Error>(())
    /// ```
    pub fn into_objects(self) -> Result<Self> {
        if self.pieces.is_some() {
            return Ok(self);
        }
        let bytes = self.bytes() + 32 * u64::from(self.count());
        self.work.reserve(bytes, "gathering each object's pieces")?;
        let (numbering, object_of_piece) = number_objects(&self.numbering)?;
        let mut objects = Self { numbering: Arc::new(numbering), ..self.clone() };
        objects.renumber(&object_of_piece);
        objects.pieces = Some(Arc::new(Pieces { islands: self, object_of_piece }));
        Ok(objects)
    }

    /// If the islands are objects: their connected pieces, and the object of piece `n` at `n - 1`.
    pub fn pieces(&self) -> Option<(Self, &[u32])> {
        let Pieces { islands, object_of_piece } = self.pieces.as_deref()?;
        Some((islands.with_work(self.work.clone()), object_of_piece))
    }

    /// The islands under the [numbers that users know](Numbering::number), fit only for painting.
    pub fn numbered(&self) -> Result<Self> {
        let mut numbered = self.clone();
        if let Some(values) = self.numbering.raster_values()? {
            self.work.reserve(self.bytes(), "numbering the objects' cells")?;
            numbered.renumber(&values);
        }
        Ok(numbered)
    }

    /// The memory that the runs take.
    pub(super) fn bytes(&self) -> u64 {
        12 * self.run_count() + 8 * u64::from(self.grid.rows)
    }
}

impl Numbering {
    /// If the islands are objects, what a raster holds for each.
    pub fn raster_values(&self) -> Result<Option<Vec<u32>>> {
        let value = |object| {
            let number = self.number(object);
            u32::try_from(number).map_err(|_| {
                let most = u32::MAX;
                Error::too_large(format!(
                    "a raster holds numbers up to {most}, not object {number}"
                ))
            })
        };
        self.are_objects().then(|| (1..=self.count).map(value).collect()).transpose()
    }
}

/// The objects that some pieces make, and each piece's object.
pub(crate) fn number_objects(pieces: &Numbering) -> Result<(Numbering, Vec<u32>)> {
    let mut by_value: Vec<u32> = (1..=pieces.count).collect();
    by_value.sort_by_key(|&piece| pieces.class(piece));
    let mut extremes =
        by_value.first().into_iter().chain(by_value.last()).map(|&piece| pieces.class(piece));
    if let Some(value) = extremes.find(|value| !(1..=i64::MAX.into()).contains(value)) {
        let cause = format!(" needs values from 1 to 2^63 - 1, and the map holds {value}");
        return Err(Error::unusable(message![Opt::Objects, cause]));
    }
    let (mut object_of_piece, mut firsts, mut counts) = (vec![0; by_value.len()], vec![], vec![]);
    for object in by_value.chunk_by(|&a, &b| pieces.class(a) == pieces.class(b)) {
        firsts.push(object[0]);
        counts.push(object.len() as u32);
        object.iter().for_each(|&piece| object_of_piece[piece as usize - 1] = firsts.len() as u32);
    }
    Ok((Numbering { pieces: Some(counts), ..pieces.picked(firsts.into_iter()) }, object_of_piece))
}
