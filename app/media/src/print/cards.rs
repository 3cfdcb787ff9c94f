//! An army as cards, one for each entry, at the size of playing cards.

use rules::{Army, Event, Game, Points, Recruit, Referee, Refusal};

use super::canvas::{At, Canvas, DARK, HAIRLINE, LIGHT, MIDDLE, WHITE};
use super::page::{Page, Paper};
use super::{Pdf, document};
use crate::paint::Typesetter;
use crate::story::one_line;

const CARD: At = (63.0, 88.0);
const ACROSS: usize = 3;
const INSET: f32 = 3.5;
const ROOM: f32 = CARD.0 - 2.0 * INSET;
/// Where the stats begin and must end, down a card.
const BODY: (f32, f32) = (24.0, CARD.1 - 8.0);
/// Sizes of type, in millimetres to the em.
const NAME: f32 = 5.0;
const TEXT: f32 = 3.1;
const SMALL: f32 = 2.4;
const LEADING: f32 = 1.4;
/// A stat's value starts this far across, unless its label is longer.
const COLUMN: f32 = 17.0;

struct Card {
    name: String,
    about: String,
    cost: String,
    /// Each line's texts, with how far across they start and their size.
    lines: Vec<Vec<(f32, f32, String)>>,
}

/// The cards of an army. An entry with much to say goes on over further cards.
pub fn army_cards(referee: &Referee, army: &Army, paper: Paper) -> Result<Pdf, Refusal> {
    let typesetter = Typesetter::default();
    let mut cards = Vec::new();
    for unit in &army.units {
        cards.extend(cards_of(referee, army, unit, &typesetter)?);
    }
    if cards.is_empty() {
        return Err(Refusal::Invalid("the army has no units; add one".to_owned()));
    }
    let (width, height) = paper.size();
    let corner = ((width - CARD.0 * ACROSS as f32) / 2.0, (height - CARD.1 * ACROSS as f32) / 2.0);
    let page = |cards: &[Card]| {
        let mut page = Page { is_true_size: false, ..Page::new("", paper) };
        for (place, card) in cards.iter().enumerate() {
            let at = (corner.0 + CARD.0 * (place % ACROSS) as f32, corner.1 + CARD.1 * (place / ACROSS) as f32);
            page.canvas.within(at, 1.0, |canvas| draw(canvas, card, &one_line(&army.name), &typesetter));
        }
        page
    };
    let pages: Vec<Page> = cards.chunks(ACROSS * ACROSS).map(page).collect();
    Ok(Pdf { pages: pages.len(), bytes: document::bind("brikscope army cards", pages, paper) })
}

fn cards_of(referee: &Referee, army: &Army, unit: &Recruit, typesetter: &Typesetter) -> Result<Vec<Card>, Refusal> {
    let mut game = Game::new(army.settings());
    let piece = referee.recruit(&game, &unit.name, None, unit.design.clone())?;
    let (id, cost) = (piece.id, Points::from(piece.cost));
    game.apply(&Event::Added { piece: piece.into() });
    let mut lines = Vec::new();
    // The piece stands alone here. Its crew's own cards say what they are in.
    for (label, value) in referee.piece_info(&game, id).stats.into_iter().filter(|(label, _)| label != "Driver") {
        let (label, value) = (one_line(&label), one_line(&value));
        if typesetter.width(&label, SMALL) < COLUMN - 1.0 && typesetter.width(&value, TEXT) < ROOM - COLUMN {
            lines.push(vec![(0.0, SMALL, label), (COLUMN, TEXT, value)]);
        } else {
            lines.push(vec![(0.0, SMALL, label)]);
            lines.extend(
                typesetter
                    .wrapped(&value, TEXT, ROOM - 2.0, usize::MAX)
                    .into_iter()
                    .map(|line| vec![(2.0, TEXT, line)]),
            );
        }
    }
    let name = one_line(&if unit.count > 1 { format!("{} × {}", unit.count, unit.name) } else { unit.name.clone() });
    let about = [
        Some(referee.catalogue().describe(&unit.design)),
        unit.squad.as_ref().map(|it| format!("Squad {}", it.trim_start_matches("Squad "))),
        unit.aboard.as_ref().map(|it| format!("In {it}")),
    ];
    let about = one_line(&about.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let cost = if cost == Points::ZERO { String::new() } else { format!("{} pts", cost * unit.count) };
    lines.resize(lines.len().max(1), Vec::new());
    let card =
        |lines: &[_]| Card { name: name.clone(), about: about.clone(), cost: cost.clone(), lines: lines.to_vec() };
    Ok(lines.chunks(((BODY.1 - BODY.0) / (TEXT * LEADING)) as usize).map(card).collect())
}

fn draw(canvas: &mut Canvas, card: &Card, army: &str, typesetter: &Typesetter) {
    let write = |canvas: &mut Canvas, (x, y): At, size: f32, room: f32, text: &str| {
        let text = typesetter.fitted(text, size, room);
        let middle = (INSET + x + typesetter.width(&text, size) / 2.0, y);
        canvas.within(middle, size, |canvas| canvas.outline(&typesetter.line(&text).outline));
    };
    canvas.block((0.0, 0.0), CARD, WHITE);
    canvas.patch((1.5, 1.5), (CARD.0 - 3.0, 9.5), LIGHT);
    let size = (ROOM / typesetter.width(&card.name, 1.0) * 0.99).clamp(TEXT, NAME);
    write(canvas, (0.0, 6.3), size, ROOM, &card.name);
    for (line, y) in typesetter.wrapped(&card.about, SMALL, ROOM, 2).iter().zip([14.5, 17.8]) {
        write(canvas, (0.0, y), SMALL, ROOM, line);
    }
    canvas.line(&[(INSET, 20.5), (CARD.0 - INSET, 20.5)], HAIRLINE, DARK);
    for (number, line) in card.lines.iter().enumerate() {
        line.iter().for_each(|(x, size, text)| {
            write(canvas, (*x, BODY.0 + TEXT * LEADING * number as f32), *size, ROOM - x, text)
        });
    }
    canvas.line(&[(INSET, BODY.1), (CARD.0 - INSET, BODY.1)], HAIRLINE, MIDDLE);
    let cost = typesetter.width(&card.cost, TEXT);
    write(canvas, (0.0, BODY.1 + 4.0), SMALL, ROOM - cost - 2.0, army);
    write(canvas, (ROOM - cost, BODY.1 + 4.0), TEXT, ROOM, &card.cost);
}
