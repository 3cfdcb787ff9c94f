//! A camera referee and battle reporter for BrikWars.
