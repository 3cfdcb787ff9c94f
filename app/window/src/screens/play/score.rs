//! The score: each team's points, and what is left of its sides.

use battle::overlay::Colour;
use egui::{Align2, Area, Context, Frame, Id, Label, ProgressBar, Rect, RichText, Sides, Ui};
use selection::{SideScore, TeamScore, words};

use crate::table::colour;
use crate::{theme, widgets};

const PADDING: f32 = 14.0;
/// The heights of a team's heading, and of one side's name and bar.
const TEAM_LINE: f32 = 26.0;
const SIDE_LINE: f32 = 35.0;

/// Shows it at the foot of the `free` room: whole if that fits, or else only the teams.
pub(super) fn show(context: &Context, free: Rect, teams: &[TeamScore]) {
    let whole = |team: &TeamScore| TEAM_LINE * f32::from(team.sides.len() > 1) + SIDE_LINE * team.sides.len() as f32;
    let fits = |height: f32| height + 2.0 * PADDING < free.height();
    let is_whole = fits(teams.iter().map(whole).sum());
    if !is_whole && !fits(TEAM_LINE * teams.len() as f32) {
        return;
    }
    Area::new(Id::unique("score")).pivot(Align2::RIGHT_BOTTOM).fade_in(false).fixed_pos(free.max).show(context, |ui| {
        Frame::new().fill(theme::PANEL).corner_radius(12).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(free.width() - 2.0 * PADDING);
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.spacing_mut().interact_size.y = 20.0;
            for team in teams {
                let is_alone = is_whole && team.sides.len() == 1;
                if !is_alone {
                    let (left, all) = team.head_count();
                    let name = |ui: &mut Ui| ui.add(Label::new(theme::heading(&team.name).size(17.0)).truncate());
                    Sides::new()
                        .shrink_left()
                        .truncate()
                        .show(ui, name, |ui| standing(ui, team.points, &format!("{left} of {all}")));
                }
                team.sides
                    .iter()
                    .filter(|_| is_whole)
                    .for_each(|side| side_score(ui, side, team.points.filter(|_| is_alone)));
            }
        });
    });
}

/// From the right.
fn standing(ui: &mut Ui, points: Option<u32>, strength: &str) {
    if let Some(points) = points {
        ui.label(RichText::new(words::counted(points as usize, "point")).font(theme::bold(16.0)).color(theme::ACCENT));
    }
    ui.label(theme::muted(strength));
}

fn side_score(ui: &mut Ui, &SideScore { side, ref name, left, all, is_away }: &SideScore, points: Option<u32>) {
    let start = |ui: &mut Ui| {
        widgets::emblem(ui, Some(side));
        ui.add(Label::new(if is_away { theme::muted(name) } else { theme::strong(name) }).truncate());
    };
    let strength = if is_away { "away".to_owned() } else { format!("{left} of {all} left") };
    Sides::new().shrink_left().truncate().show(ui, start, |ui| standing(ui, points, &strength));
    let (share, fill) =
        if is_away { (0.0, theme::LINE) } else { (left as f32 / all.max(1) as f32, colour(Colour::of(Some(side)))) };
    ui.add(ProgressBar::new(share).desired_height(5.0).fill(fill)).accessible_name(format!("What is left of {name}"));
}
