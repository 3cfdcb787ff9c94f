//! The score: each team's points, and what is left of its sides.

use battle::overlay::Livery;
use egui::{Label, ProgressBar, RichText, Ui};
use rules::Game;
use selection::{SideScore, TeamScore, words};

use crate::table::colour;
use crate::{theme, widgets};

/// The most room that it takes, and that one team takes.
const WIDEST: (f32, f32) = (440.0, 190.0);
/// A team's name is left out of less room than this, and told when it is pointed at.
const NAMED_FROM: f32 = 120.0;

/// Shows it from the right.
pub(super) fn show(ui: &mut Ui, game: &Game, teams: &[TeamScore]) {
    for team in teams.iter().rev() {
        let wanted = if team.points.is_some() || team.sides.len() > 1 { WIDEST.1 } else { NAMED_FROM };
        let width = wanted.min(WIDEST.0 / teams.len() as f32);
        let each = |side: &SideScore| format!("{}: {}", side.name, strength(side));
        let help = team.sides.iter().map(each).collect::<Vec<_>>().join("\n");
        let layout = egui::Layout::top_down(egui::Align::Min);
        ui.allocate_ui_with_layout(egui::vec2(width, 34.0), layout, |ui| team_score(ui, game, team, width))
            .response
            .on_hover_text(help);
        ui.add_space(8.0);
    }
}

fn strength(side: &SideScore) -> String {
    if side.is_away { "away".to_owned() } else { format!("{} of {} left", side.left, side.all) }
}

fn team_score(ui: &mut Ui, game: &Game, team: &TeamScore, width: f32) {
    ui.set_width(width);
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
    ui.spacing_mut().interact_size.y = 22.0;
    let name = |ui: &mut Ui| {
        team.sides.iter().for_each(|side| widgets::sized_emblem(ui, game, Some(side.side), 16.0));
        if width >= NAMED_FROM {
            ui.add(Label::new(theme::strong(&team.name).size(14.0)).truncate());
        }
    };
    let (left, all) = team.head_count();
    let figure = |ui: &mut Ui| match team.points {
        Some(points) if width >= NAMED_FROM => ui.label(theme::strong(words::counted(points as usize, "point"))),
        Some(points) => ui.label(theme::strong(format!("{points} pt"))),
        None => ui.label(RichText::new(format!("{left}/{all}")).size(14.0).color(theme::MUTED)),
    };
    egui::Sides::new().spacing(4.0).shrink_left().truncate().show(ui, name, figure);
    ui.spacing_mut().interact_size.y = 6.0;
    ui.horizontal(|ui| {
        for side in &team.sides {
            let share = if side.is_away { 0.0 } else { side.left as f32 / side.all.max(1) as f32 };
            let fill = if share > 0.0 { colour(Livery::of(game, Some(side.side)).colour) } else { theme::BACKDROP };
            let bar = ProgressBar::new(share).desired_height(6.0).corner_radius(1).fill(fill);
            let name = format!("{}: {}", side.name, strength(side));
            ui.add(bar.desired_width((width + 3.0) / team.sides.len() as f32 - 3.0)).accessible_name(name);
        }
    });
}
