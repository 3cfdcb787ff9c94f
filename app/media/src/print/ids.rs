//! Sets of tag ids, as people write them.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use calibration::Table;
use tabletop::TagId;

use super::PrintError;

/// A set of tag ids, written as `0-7,10-49`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ids(BTreeSet<TagId>);

impl Ids {
    /// Every id that has a size on this table.
    pub(super) fn of(table: &Table) -> Self {
        (0..table.family().count()).map(TagId).filter(|&id| table.tag_size(id).is_some()).collect()
    }

    /// The ids in rising order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = TagId> {
        self.0.iter().copied()
    }
}

impl FromIterator<TagId> for Ids {
    fn from_iter<T: IntoIterator<Item = TagId>>(ids: T) -> Self {
        Self(ids.into_iter().collect())
    }
}

impl FromStr for Ids {
    type Err = PrintError;

    fn from_str(typed: &str) -> Result<Self, PrintError> {
        let mut ids = BTreeSet::new();
        for part in typed.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
            let (first, last) = part.split_once(['-', '\u{2013}']).unwrap_or((part, part));
            match (first.trim().parse::<u16>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => ids.extend((first..=last).map(TagId)),
                _ => return Err(PrintError::Ids(part.to_owned())),
            }
        }
        if ids.is_empty() { Err(PrintError::Ids(typed.to_owned())) } else { Ok(Self(ids)) }
    }
}

impl fmt::Display for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids: Vec<u16> = self.iter().map(|id| id.0).collect();
        let runs = ids.chunk_by(|a, b| b - a == 1).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            single => single.iter().map(u16::to_string).collect(),
        });
        f.write_str(&runs.collect::<Vec<_>>().join(","))
    }
}
