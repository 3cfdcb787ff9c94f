//! The report's pictures: what each shows, and what is marked on it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use battle::overlay::{self, Colour, LabelLayout, Livery, Overlay, RingStyle};
use battle::{Speech, files};
use calibration::PictureSize;
use image::RgbaImage;
use image::buffer::ConvertBuffer;
use rules::{Event, Game, Measure, PieceId, Verdict};
use tabletop::{Inches, Point};
use vision::Frame;

use super::album::Album;
use super::comic::{self, Bubble, Portrait};
use super::{Beat, Illustration, chart};
use crate::mask::{MaskedFrame, TableSpace};
use crate::paint::{Framing, Painter, Planes};
use crate::projection::{Projection, fitted};
use crate::story::{Backdrop, BackdropReader, Step, Story, journeys, one_line};
use crate::{CLOSE_UPS, Error, Style, cut_portrait, map, portrait_path};

const TABLE_WIDTH: u32 = 1400;
const MAP_WIDTH: u32 = 1100;
const CLOSE_UP: PictureSize = PictureSize::new(840, 560);
/// More names than this would hide the table.
const MOST_MOVERS_NAMED: usize = 12;
/// From a minifig's feet to its mouth.
const MOUTH: Inches = Inches(1.3);

pub(super) struct Illustrator<'a> {
    story: &'a Story,
    folder: &'a Path,
    style: Style,
    backdrops: BackdropReader,
    painter: Painter,
    album: Album,
    /// What had to be left out, for the user.
    pub(super) notes: Vec<String>,
}

/// A picture of the table, or with none the map, and how the table lies in it.
struct View(Projection, Option<Planes>);

impl<'a> Illustrator<'a> {
    /// For the battle in `folder`.
    pub(super) fn new(story: &'a Story, folder: &'a Path, style: Style) -> Self {
        let (backdrops, painter, album, notes) = Default::default();
        Self { story, folder, style, backdrops, painter, album, notes }
    }

    /// The whole table at the `best` beat, or with none after `steps`. There is none without a photograph.
    pub(super) fn opening(&mut self, best: Option<&Beat>, steps: Range<usize>) -> Result<Vec<Illustration>, Error> {
        let Some(index) = best.map(Beat::last_step) else {
            return self.table(&self.story.state(steps.end).game, steps, "The table");
        };
        let (view, game) = (self.view(self.story.picture_at(index)), self.story.state(index).game);
        if view.1.is_none() {
            return Ok(Vec::new());
        }
        let step = &self.story.steps[index];
        // It does not give away how the attack came out.
        let attack: Vec<Event> = step.events().iter().filter(|event| !is_result(event)).cloned().collect();
        let picture = self.compose(&view, view.wide(), &marks(&game, &attack, step.cast(), true))?;
        self.album.add("table", "The thick of it", &picture.convert(), false)
    }

    /// The table after `steps`, with their moves: a photograph if there is one, and a map with their shots too.
    pub(super) fn turn(&mut self, steps: Range<usize>, title: &str) -> Result<Vec<Illustration>, Error> {
        let game = self.story.state(steps.end).game;
        let mut illustrations = self.table(&game, steps.clone(), &format!("{title}: the table"))?;
        let mut overlay = self.trails(&game, steps.clone());
        overlay.add(self.story.table_overlay(&game, true)).objectives(&game);
        self.story.steps[steps].iter().flat_map(Step::events).for_each(|event| overlay.fired(event));
        let map = map::picture(&game, Overlay::new(), overlay, title, MAP_WIDTH, &mut self.painter);
        illustrations.extend(self.album.add("map", &format!("{title}: the map"), &map, true)?);
        Ok(illustrations)
    }

    /// A close-up of a beat that `is_worthy` of one, or that has bubbles or portraits. A kill that left another
    /// picture has two: the attack as it is made, and what it left.
    pub(super) fn beat(&mut self, beat: &Beat, is_worthy: bool) -> Result<Vec<Illustration>, Error> {
        let (story, index) = (self.story, beat.last_step());
        let is_on_table = |speech: &&Speech| speech.in_close_up.is_none() || beat.edit.close_ups.is_empty();
        let speech: Vec<&Speech> = beat.edit.speech.iter().filter(is_on_table).collect();
        if !is_worthy && speech.is_empty() && beat.edit.portraits.is_empty() {
            return Ok(Vec::new());
        }
        let shown = if story.steps[index].is_action() { &[index][..] } else { &beat.steps };
        let events: Vec<Event> = shown.iter().flat_map(|&step| story.steps[step].events()).cloned().collect();
        let (before, after) = (story.state(index).game, story.state(index + 1).game);
        let cast: Vec<PieceId> = overlay::cast(&events).chain(speech.iter().map(|speech| speech.piece)).collect();
        let mut focus = overlay::focus(&after, &events);
        focus.extend(speech.iter().filter_map(|speech| after.piece(speech.piece)?.at()));

        let (first, second) = (story.picture_at(index), story.picture_after(index));
        let view = self.view(first);
        let is_new = |later: &View| view.1.is_some() && later.1.is_some() && later.1 != view.1;
        let later =
            (first != second && !story.steps[index].casualties.is_empty()).then(|| self.view(second)).filter(is_new);
        let (results, attack): (Vec<Event>, Vec<Event>) = events.iter().cloned().partition(is_result);
        let (game, happening) = if later.is_some() { (&before, &attack) } else { (&after, &events) };

        let framing = view.close_up(&focus);
        let mut picture =
            self.compose(&view, framing, &marks(game, happening, cast.iter().copied(), view.1.is_some()))?;
        let bubble = |speech: &&'_ Speech| {
            let mouth = game.piece(speech.piece).and_then(|piece| piece.at()).map(|at| at.at_height(at.z + MOUTH));
            mouth.and_then(|mouth| view.0.pixel(mouth)).map_or(framing.bounds().centre(), |pixel| framing.spot(pixel))
        };
        let bubbles: Vec<Bubble<'_>> = speech.iter().map(|it| Bubble { from: bubble(it), words: &it.words }).collect();
        let portraits: Vec<Portrait> =
            beat.edit.portraits.iter().map(|&piece| self.portrait(game, piece, first)).collect();
        comic::add(&mut picture, &bubbles, &portraits, &mut self.painter);

        let title = story.game.say(&story.steps[index].transaction.caption);
        let mut illustrations = match later {
            None => self.album.add("scene", &self.caption(&title, &speech), &picture.convert(), false)?,
            Some(later) => {
                let dead = story.steps[index].casualties.iter().map(|dead| dead.piece);
                let spots: Vec<Point> = dead.clone().filter_map(|piece| before.piece(piece)?.at()).collect();
                let left = self.compose(&later, later.close_up(&spots), &marks(&after, &results, dead, true))?;
                let mut pair = self.album.add("before", &self.caption("Before", &speech), &picture.convert(), false)?;
                pair.extend(self.album.add("after", "After", &left.convert(), false)?);
                pair
            }
        };
        illustrations.iter_mut().for_each(|illustration| illustration.beat = Some(beat.edit.first));
        Ok(illustrations)
    }

    /// The close-ups that are pinned to a beat.
    pub(super) fn pinned(&mut self, beat: &Beat) -> Vec<Illustration> {
        let mut illustrations = Vec::new();
        for (index, name) in beat.edit.close_ups.iter().enumerate() {
            let speech: Vec<&Speech> =
                beat.edit.speech.iter().filter(|it| index == 0 && it.in_close_up.is_some()).collect();
            let path = files::inside(self.folder, CLOSE_UPS).and_then(|folder| files::inside(&folder, name));
            illustrations.extend(self.close_up(path.map_err(Error::from), &speech));
        }
        illustrations.iter_mut().for_each(|illustration| illustration.beat = Some(beat.edit.first));
        illustrations
    }

    /// The players' own pictures.
    pub(super) fn own(&mut self, paths: &[PathBuf]) -> Vec<Illustration> {
        paths.iter().flat_map(|path| self.close_up(Ok(path.clone()), &[])).collect()
    }

    pub(super) fn chart(&mut self, games: &[Game], caption: &str) -> Result<Vec<Illustration>, Error> {
        let picture = chart::picture(games, &mut self.painter);
        self.album.add("chart", caption, &picture, true)
    }

    /// It is encoded afresh, so that where it was taken is not published with it.
    fn close_up(&mut self, path: Result<PathBuf, Error>, speech: &[&Speech]) -> Vec<Illustration> {
        let made = path.and_then(|path| {
            let planes = Planes::of(&Frame::read(&path)?);
            let whole = Framing::whole(planes.size(), planes.size()).bounds();
            let mut picture = planes.framed(Framing::around(whole, fitted(whole, TABLE_WIDTH)))?.rgba()?;
            let size = [picture.width() as f32, picture.height() as f32];
            let spot = |speech: &Speech| [0, 1].map(|axis| speech.in_close_up.map_or(0.5, |at| at[axis]) * size[axis]);
            let bubbles: Vec<Bubble<'_>> =
                speech.iter().map(|it| Bubble { from: spot(it), words: &it.words }).collect();
            comic::add(&mut picture, &bubbles, &[], &mut self.painter);
            let mut made =
                self.album.add("close-up", &self.caption("A close-up", speech), &picture.convert(), false)?;
            made.iter_mut().for_each(|it| it.close_up = path.file_name().map(|name| name.display().to_string()));
            Ok(made)
        });
        made.inspect_err(|error| self.notes.push(format!("A close-up is left out: {error}."))).unwrap_or_default()
    }

    /// Bubbles are told in it too, for those who cannot see the picture.
    fn caption(&self, title: &str, speech: &[&Speech]) -> String {
        let spoken = speech.iter().map(|it| format!(" · {}: “{}”", self.story.game.name(it.piece), it.words));
        format!("{title}{}", spoken.collect::<String>())
    }

    fn portrait(&mut self, game: &Game, id: PieceId, backdrop: Backdrop) -> Portrait {
        let stored = portrait_path(self.folder, id).ok().and_then(|path| Frame::read(&path).ok());
        let picture = stored.map(|frame| frame.rgba()).or_else(|| {
            let table = self.view(backdrop).1?.rgba().ok()?;
            let size = PictureSize::new(table.width(), table.height());
            cut_portrait(&table, &self.backdrops.camera(self.story, backdrop)?.fitted_to(size)?, game.piece(id)?)
        });
        let colour = Livery::of(game, game.piece(id).and_then(|piece| piece.side)).colour;
        Portrait { name: one_line(self.story.game.name(id)), colour, picture }
    }

    /// The photograph after `steps`, which left `game`.
    fn table(&mut self, game: &Game, steps: Range<usize>, caption: &str) -> Result<Vec<Illustration>, Error> {
        let view = self.view(steps.end.checked_sub(1).map_or(Backdrop::Map, |last| self.story.picture_after(last)));
        if view.1.is_none() {
            return Ok(Vec::new());
        }
        let mut overlay = self.trails(game, steps.clone());
        let movers = journeys(self.story.steps[steps].iter().flat_map(Step::events));
        for (piece, ..) in movers.iter().filter(|_| movers.len() <= MOST_MOVERS_NAMED) {
            game.piece(*piece).map(|piece| overlay.name(game, piece));
        }
        let picture = self.compose(&view, view.wide(), &overlay)?;
        self.album.add("table", caption, &picture.convert(), false)
    }

    /// The moves in `steps` that are worth telling.
    fn trails(&self, game: &Game, steps: Range<usize>) -> Overlay {
        let mut overlay = Overlay::new();
        let events = self.story.steps[steps].iter().flat_map(Step::events);
        let movers: Vec<PieceId> = journeys(events.clone()).into_iter().map(|(piece, ..)| piece).collect();
        let is_told = |event: &&Event| matches!(event, Event::Moved { piece, .. } if movers.contains(piece));
        events.filter(is_told).for_each(|event| overlay.moved(game, event, false));
        overlay
    }

    fn view(&mut self, backdrop: Backdrop) -> View {
        let story = self.story;
        let bounds = self.backdrops.show(story, backdrop).0.and_then(MaskedFrame::bounds);
        let projection = self.backdrops.projection(story, backdrop).cropped(bounds);
        let space = || TableSpace::of(&story.game, story.table.as_ref()).corners();
        let projection = if self.style.whole_picture { projection } else { projection.straightened(&space()) };
        View(projection, self.backdrops.planes(story, backdrop, self.style.cover_tags))
    }

    fn compose(
        &mut self,
        View(projection, planes): &View,
        framing: Framing,
        overlay: &Overlay,
    ) -> Result<RgbaImage, Error> {
        let drawing = projection.draw(overlay, framing, framing.bounds(), &self.painter, &mut LabelLayout::default());
        let mut picture = match planes {
            Some(planes) => projection.picture(planes, framing)?,
            None => RgbaImage::from_pixel(framing.size.width, framing.size.height, Colour::INK.0.into()),
        };
        self.painter.paint(&drawing, &mut picture);
        Ok(picture)
    }
}

impl View {
    fn wide(&self) -> Framing {
        Framing::around(self.0.extent(), fitted(self.0.extent(), TABLE_WIDTH))
    }

    fn close_up(&self, focus: &[Point]) -> Framing {
        self.0.close_up(Framing::around(self.0.extent(), CLOSE_UP), focus)
    }
}

/// What `events` did, without their dice or the misses beside a kill, and who the `cast` are. A map needs the other pieces too.
fn marks(game: &Game, events: &[Event], cast: impl Iterator<Item = PieceId>, is_pictured: bool) -> Overlay {
    let (cast, mut overlay): (Vec<PieceId>, _) = (cast.collect(), Overlay::new());
    if !is_pictured {
        overlay.map(game.settings().table, Measure::of(game.settings())).terrain(game).terrain_names(game);
    }
    for piece in game.pieces().filter(|piece| piece.aboard.is_none()) {
        if cast.contains(&piece.id) {
            overlay.piece(game, piece, RingStyle::default()).name(game, piece);
        } else if !is_pictured {
            overlay.piece(game, piece, RingStyle { dim: true, ..RingStyle::default() });
        }
    }
    let has_kill = !game.casualties(events).is_empty();
    let is_noise = |event: &&Event| match event {
        Event::Outcome { verdict: Verdict::Miss, .. } => has_kill,
        event => matches!(event, Event::Rolled { .. } | Event::Thrown { .. }),
    };
    overlay.moment(
        game,
        &events.iter().filter(|event| !is_noise(event)).cloned().collect::<Vec<_>>(),
        Overlay::SETTLED,
    );
    overlay
}

fn is_result(event: &Event) -> bool {
    matches!(event, Event::Became { .. } | Event::Outcome { .. })
}
