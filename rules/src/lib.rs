//! BrikWars rules, dice and exact odds over an event log.
