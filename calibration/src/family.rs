//! The kinds of tag that can be read.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use text::{Key, suggestion};

/// A set of tag patterns, named as in `tag36h11` or `aruco-6x6-250`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(try_from = "String", into = "String")]
#[strum(serialize_all = "kebab-case")]
pub enum Family {
    /// AprilTag's 587 tags of 6 by 6 cells.
    #[default]
    Tag36h11,
    /// AprilTag's 35 tags of 5 by 5 cells.
    Tag25h9,
    /// AprilTag's 30 tags of 4 by 4 cells.
    Tag16h5,
    /// The first ArUco library's 1,024 tags of 5 by 5 cells.
    ArucoOriginal,
    /// One of OpenCV's dictionaries.
    #[strum(to_string = "aruco-{cells}x{cells}-{count}")]
    Aruco {
        /// Data cells along a side: 4 to 7.
        cells: u8,
        /// Tags in the dictionary: 50, 100, 250 or 1000.
        count: u16,
    },
}

/// A name that is no [`Family`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no tag family \"{0}\"; {hint}", hint = suggestion(.0, Family::all().map(String::from)))]
pub struct UnknownFamily(String);

impl Family {
    /// Every family.
    pub fn all() -> impl Iterator<Item = Self> {
        let aruco = (4..=7).flat_map(|cells| [50, 100, 250, 1000].map(|count| Self::Aruco { cells, count }));
        [Self::Tag36h11, Self::Tag25h9, Self::Tag16h5, Self::ArucoOriginal].into_iter().chain(aruco)
    }

    /// Data cells along a side. The black square is two cells wider, and the white margin two more.
    pub fn cells(self) -> usize {
        match self {
            Self::Tag36h11 => 6,
            Self::Tag25h9 | Self::ArucoOriginal => 5,
            Self::Tag16h5 => 4,
            Self::Aruco { cells, .. } => cells.into(),
        }
    }

    /// The number of tags. Ids run from 0.
    pub fn count(self) -> u16 {
        match self {
            Self::Tag36h11 => 587,
            Self::Tag25h9 => 35,
            Self::Tag16h5 => 30,
            Self::ArucoOriginal => 1024,
            Self::Aruco { count, .. } => count,
        }
    }
}

impl FromStr for Family {
    type Err = UnknownFamily;

    fn from_str(name: &str) -> Result<Self, UnknownFamily> {
        let key = Key::new(name);
        Self::all().find(|family| family.to_string() == key.as_str()).ok_or_else(|| UnknownFamily(name.to_owned()))
    }
}

impl TryFrom<String> for Family {
    type Error = UnknownFamily;

    fn try_from(name: String) -> Result<Self, UnknownFamily> {
        name.parse()
    }
}

impl From<Family> for String {
    fn from(family: Family) -> Self {
        family.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_however_they_are_typed() {
        assert!(Family::all().all(|family| family.to_string().parse() == Ok(family)));
        assert_eq!("ArUco_6X6_250".parse(), Ok(Family::Aruco { cells: 6, count: 250 }));
    }

    #[test]
    fn a_wrong_name_gets_the_nearest() {
        assert!("36h11".parse::<Family>().unwrap_err().to_string().contains("did you mean \"tag36h11\""));
    }
}
