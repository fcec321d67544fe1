//! Each cell's island number.

use archipel::Islands;

use super::Request;
use crate::{Job, Lengths, Map, Result};

/// The islands under the numbers that users know, ready to be painted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label;

impl Request for Label {
    type Answer<'a> = Islands;

    fn job(&self) -> Result<Job> {
        Ok(Job { lengths: Lengths::None, ..Job::new("label", &[]).on_volumes() })
    }

    fn run(&self, map: &Map) -> Result<Islands> {
        Ok(map.islands().numbered()?)
    }
}
