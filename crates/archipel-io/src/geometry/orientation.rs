//! How a map's cells lie on the page.

/// The shape of a cell in a picture, and which way the rows and columns run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    /// A cell's width over its height.
    pub(crate) aspect: f64,
    /// Whether the first row is the southernmost, and so is drawn at the bottom.
    pub(crate) is_south_up: bool,
    /// Whether the first column is the easternmost, and so is drawn at the right.
    pub(crate) is_east_left: bool,
}

/// Square cells, with the first at the top left.
impl Default for Orientation {
    fn default() -> Self {
        Self { aspect: 1.0, is_south_up: false, is_east_left: false }
    }
}
