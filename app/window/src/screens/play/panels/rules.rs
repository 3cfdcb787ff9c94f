//! The rules in plain words, to search.

use egui::{Label, RichText, Ui};
use rules::Rule;

use crate::screens::play::context::PlayContext;
use crate::{theme, widgets};

const MOST_SHOWN: usize = 30;

pub(super) fn show(ui: &mut Ui, cx: &PlayContext<'_>) {
    let (game, id) = (cx.play.game(), ui.scope_id().with("search"));
    let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let response = widgets::text_box(ui, "Search the rules", "cover, grenade, armor…", &mut search, f32::INFINITY);
    widgets::start_typing_when_new(&response);
    let stats = rules::stat_glossary(game).map(|(label, help)| (label.to_owned(), help));
    let rules = Rule::in_force(game).map(|rule| (rule.source(), rule.says()));
    let found: Vec<_> =
        stats.chain(rules).filter(|(place, words)| widgets::is_found(&search, &format!("{place} {words}"))).collect();
    if found.is_empty() {
        widgets::note(ui, "No rule has those words. Try one short word, such as ram or heal.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for (place, words) in found.iter().take(MOST_SHOWN) {
        ui.label(RichText::new(place).font(theme::bold(13.0)).color(theme::MUTED));
        ui.add(Label::new(RichText::new(*words).size(14.0)).wrap());
        ui.add_space(8.0);
    }
    if found.len() > MOST_SHOWN {
        widgets::note(ui, format!("And {} more. Type a word to find them.", found.len() - MOST_SHOWN));
    }
    ui.data_mut(|data| data.insert_temp(id, search));
}
