//! The terms that are agreed before a battle and can change during it.

use egui::{ComboBox, Ui};
use rules::{CloseCalls, Side};

use crate::words;

const MOST_TEAMS: u8 = 6;

/// The policy for ranges that are too close to call. Returns whether another was picked.
pub(crate) fn close_calls(ui: &mut Ui, policy: &mut CloseCalls) -> bool {
    super::section(ui, "When a range is too close to call");
    let policies = [CloseCalls::ShootersFavour, CloseCalls::RollOff, CloseCalls::UseTheTape];
    super::pick(ui, policy, policies.map(|policy| (policy, words::policy(policy))))
}

/// A side's team.
pub(crate) fn team(ui: &mut Ui, side: &mut Side) {
    let name = |team: Option<u8>| team.map_or("No team".to_owned(), |team| format!("Team {team}"));
    let menu = ComboBox::from_id_salt("team").width(100.0).selected_text(name(side.team)).show_ui(ui, |ui| {
        for choice in std::iter::once(None).chain((1..=MOST_TEAMS).map(Some)) {
            ui.selectable_value(&mut side.team, choice, name(choice));
        }
    });
    menu.response.accessible_name(format!("{}'s team", side.name));
}
