//! The terms that are agreed before a battle and can change during it.

use battle::overlay::{Drawing, Icon, Livery};
use egui::containers::menu::MenuButton;
use egui::{Button, ComboBox, RichText, Ui, Vec2};
use rules::{CloseCalls, Field, Game, Input, Settings, Side, SideColour, SideId, UNITS_SWITCH, Values};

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

/// A side's emblem, which opens the colours that are free. A side that is named after its colour is renamed.
pub(crate) fn colour_menu(ui: &mut Ui, game: &Game, id: SideId, side: &mut Side) {
    let (livery, own) = (Livery::of(game, Some(id)), game.colour_of(id));
    let is_free = |colour: &SideColour| game.sides().all(|(other, _)| other == id || game.colour_of(other) != *colour);
    let name = format!("Colour of side {}", id.0 + 1);
    let (response, _) = MenuButton::from_button(Button::new("").min_size(Vec2::splat(32.0))).ui(ui, |ui| {
        for colour in SideColour::ALL.into_iter().filter(is_free) {
            let swatch = RichText::new(Icon::Brick.to_string()).size(20.0).color(crate::table::colour(colour.into()));
            if ui
                .add(Button::selectable(colour == own, (swatch, colour.name())))
                .accessible_name(colour.name())
                .clicked()
            {
                side.colour = Some(colour);
                if side.name == own.name() {
                    colour.name().clone_into(&mut side.name);
                }
            }
        }
    });
    let mut drawing = Drawing::default();
    drawing.emblem(livery, response.rect.center().into(), 8.5, 1.0);
    crate::table::paint_drawing(ui.painter(), drawing);
    response.on_hover_text("Pick a colour").accessible_name(name);
}

/// A side's team.
pub(crate) fn team(ui: &mut Ui, settings: &Settings, side: &mut Side) {
    let name = |team: Option<u8>| {
        team.map_or("No team".to_owned(), |team| settings.team_name(team).map_or(format!("Team {team}"), str::to_owned))
    };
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
