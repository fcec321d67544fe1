//! Where a map's costs come from.

use std::{borrow::Cow, fs};

use archipel::{
    Costs, Grouping, Land, Listed, Message, Number, Opt, RowSource, Rules, Work, message,
};

use crate::read::{self, Input};
use crate::{CostSpec, Error, Job, Lengths, Map, Result, Settings, map::extent::Extent};

/// The unit of every result by cost.
pub const COST_UNIT: &str = "cost";

impl CostSpec {
    /// The same costs, with a file read, for a map of `cols` columns.
    fn read(&self, cols: u64, work: &Work) -> Result<Self> {
        let Self::File(path) = self else { return Ok(self.clone()) };
        let read = || {
            // The start is looked at before it is read, which a pipe allows only once.
            let piped = (!path.is_file()).then(|| fs::read(path)).transpose();
            let piped = piped.map_err(|source| Error::Open { path: path.clone(), source })?;
            let input = || piped.as_deref().map_or_else(|| Input::path(path), Input::reader);
            if read::is_cost_table(input(), input(), cols)? {
                return read::cost_table(input()).map(Self::Table);
            }
            Ok(Self::of_map(&Map::open(input(), &Self::raster_settings(), work)?))
        };
        read().map_err(|error| about(Opt::Cost.with(path.display()), error))
    }

    /// How a raster of costs is read as a map of its own.
    pub fn raster_settings() -> Settings {
        let job =
            Job { lengths: Lengths::None, from_cells: true, ..Job::new("costs", &[Opt::Cost]) };
        Settings { job, cost: Some(Self::Values), ..Settings::default() }
    }

    /// The costs of such a map.
    pub fn of_map(map: &Map) -> Self {
        let place = map.georeference().cloned().map(Box::new);
        map.costs().map_or(Self::Values, |costs| Self::Raster(costs.clone(), place))
    }

    /// The costs, if they are a raster, which must lie on the map's grid.
    pub(crate) fn raster_on(&self, map: Extent) -> Result<Option<Costs>> {
        let Self::Raster(costs, place) = self else { return Ok(None) };
        map.check_same(Extent { shape: costs.shape(), place: place.as_deref() }, Opt::Cost)?;
        Ok(Some(costs.clone()))
    }

    /// Runs `label` on the map's rows, and takes the costs from them too if that is where they are.
    pub(crate) fn beside<'a, T>(
        spec: Option<&Self>,
        source: &mut dyn RowSource<'a>,
        work: &Work,
        label: impl FnOnce(&mut dyn RowSource<'a>) -> Result<T>,
    ) -> Result<(Option<Costs>, T)> {
        let table = match spec {
            Some(Self::Values) => None,
            Some(Self::Table(table)) => Some(table),
            _ => return Ok((None, label(source)?)),
        };
        Costs::read_during(source, table, work, label).map(|(costs, labels)| (Some(costs), labels))
    }
}

impl Settings {
    /// The same settings with any file of costs read, for a map of `cols` columns.
    pub(crate) fn with_cost_read(&self, cols: u64, work: &Work) -> Result<Self> {
        let cost = self.cost.as_ref().map(|cost| cost.read(cols, work)).transpose()?;
        Ok(Self { cost, ..self.clone() })
    }

    fn cost_symbols(&self) -> Vec<char> {
        match &self.cost {
            Some(CostSpec::Table(table)) => table.symbols().collect(),
            _ => Vec::new(),
        }
    }

    /// The same settings with the symbols of a cost table listed after the land, so that a reader
    /// gives each a value.
    pub(crate) fn listing_symbols(&self) -> Cow<'_, Self> {
        let symbols = self.cost_symbols();
        if symbols.is_empty() {
            return Cow::Borrowed(self);
        }
        let own = self.land.listed().into_iter().flatten().copied();
        Cow::Owned(Self {
            land: own.chain(symbols.into_iter().map(Listed::Symbol)).collect(),
            ..self.clone()
        })
    }

    /// The same settings with the values that a reader gave to that list.
    pub(crate) fn with_listed_as(&self, listed: Land) -> Self {
        let (mut settings, count) = (self.clone(), self.cost_symbols().len());
        let (Some(CostSpec::Table(table)), Some(entries), 1..) =
            (&mut settings.cost, listed.listed(), count)
        else {
            return Self { land: listed, ..settings };
        };
        let (own, symbols) = entries.split_at(entries.len().saturating_sub(count));
        table.give_symbols(symbols);
        if self.land.listed().is_some() {
            settings.land = own.iter().copied().collect();
        }
        settings
    }

    /// Refuses costs that come from the map's values, unless it was `read_with` them.
    pub(crate) fn check_added_cost(&self, read_with: &Self) -> Result<()> {
        match (&self.cost, &read_with.cost) {
            (Some(CostSpec::Table(table)), Some(CostSpec::Table(read))) if table == read => Ok(()),
            (Some(CostSpec::Values), Some(CostSpec::Values))
            | (Some(CostSpec::Raster(..)) | None, _) => Ok(()),
            _ => Err(Error::wrong_call(message![
                "the map has been read, and its values are not kept: give this ",
                Opt::Cost,
                " when it is read",
            ])),
        }
    }

    /// Takes every value as land where the costs leave no use for islands, so that the values
    /// need not make sense as classes.
    pub(crate) fn spare_the_land(&self, rules: Rules) -> Rules {
        // A picture shows the islands.
        let is_spared = matches!(self.cost, Some(CostSpec::Values))
            || (self.cost.is_some() && self.job.from_cells && !self.job.needs_nodata);
        if !is_spared || self.land.listed().is_some() || self.objects {
            return rules;
        }
        let all = Listed::Range(Number::Float(f64::NEG_INFINITY), Number::Float(f64::INFINITY));
        Rules { land: [all].into_iter().collect(), grouping: Grouping::Whole, ..rules }
    }
}

/// An error in a file other than the map, with the option that names the file before it.
pub(crate) fn about(option: Message, error: Error) -> Error {
    use archipel::Error::{Interrupted, OutOfMemory};
    match error {
        Error::Open { .. } | Error::Core(Interrupted | OutOfMemory { .. }) => error,
        _ => Error::unusable(message![option, ": ", error.message()]),
    }
}
