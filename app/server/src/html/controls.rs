//! What each control in a seat's view does. The page knows only their names, so it can ask for nothing else.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use selection::{Intent, Setting};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub(crate) enum Control {
    Press(Intent),
    /// Takes a value for this setting, and then makes this intent.
    Set(Setting, Intent),
    /// Turns the table a quarter.
    TurnView,
}

#[derive(Default)]
pub(crate) struct Controls(HashMap<String, Control>);

impl Controls {
    /// Gives a control its name. That is the same in every view that has it, so quick taps need not wait for each.
    pub(super) fn add(&mut self, control: Control) -> String {
        let mut hasher = DefaultHasher::new();
        serde_json::to_vec(&control).unwrap_or_default().hash(&mut hasher);
        let name = format!("{:016x}", hasher.finish());
        self.0.insert(name.clone(), control);
        name
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Control> {
        self.0.get(name)
    }
}
