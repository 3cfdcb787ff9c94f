//! The window: shows a battle and sends it commands.
