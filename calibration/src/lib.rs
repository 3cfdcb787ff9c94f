//! Maps camera pixels to inches on a game table.
