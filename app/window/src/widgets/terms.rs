//! The terms that are agreed before a battle and can change during it.

use egui::{ComboBox, Ui};
use rules::{CloseCalls, Field, Input, Settings, Side, UNITS_SWITCH, Values};

const MOST_TEAMS: u8 = 6;

/// The policy for ranges that are too close to call.
pub(crate) fn close_calls(ui: &mut Ui, policy: &mut CloseCalls) {
    super::section(ui, "When a range is too close to call");
    let policies = [CloseCalls::ShootersFavour, CloseCalls::RollOff, CloseCalls::UseTheTape];
    super::pick(ui, policy, policies.map(|policy| (policy, battle::close_calls_name(policy))));
}

/// The unit of length, under a ruleset that lets players choose it.
pub(crate) fn units(ui: &mut Ui, switches: &[Field], values: &mut Values) {
    if let Some(units) = switches.iter().find(|switch| switch.key == UNITS_SWITCH) {
        super::fields(ui, std::slice::from_ref(units), values);
    }
}

/// A ruleset's house-rule switches, each with the reading that it stands for.
pub(crate) fn switches(ui: &mut Ui, switches: &[Field], values: &mut Values) {
    for switch in switches.iter().filter(|switch| switch.key != UNITS_SWITCH) {
        let value = values.get(&switch.key).unwrap_or(&switch.value);
        let set = if switch.input == Input::Toggle {
            let mut on = text::yes_or_no(value) == Some(true);
            ui.checkbox(&mut on, &switch.label).changed().then(|| if on { "on" } else { "off" }.to_owned())
        } else {
            super::field(ui, switch, value)
        };
        if !switch.help.is_empty() {
            ui.add_space(-8.0);
            super::note(ui, &switch.help);
        }
        if let Some(value) = set {
            rules::set_value(values, &switch.key, &value);
        }
    }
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

/// A box for the name of each team that one of these `sides` is in.
pub(crate) fn team_names<'a>(ui: &mut Ui, sides: impl Iterator<Item = &'a Side>, settings: &mut Settings) {
    for team in sides.filter_map(|side| side.team).collect::<std::collections::BTreeSet<u8>>() {
        let name = |ui: &mut Ui| {
            super::edit_box(ui, &format!("Name of team {team}"), settings.team_name(team).unwrap_or_default(), 180.0)
        };
        if let Some(name) = crate::forms::row(ui, &format!("Team {team} is called"), name) {
            settings.name_team(team, &name);
        }
    }
}
