//! The report's numbered pictures.

use std::ops::Range;
use std::path::PathBuf;

use battle::overlay::{Colour, LabelLayout, Overlay};
use calibration::PictureSize;
use image::RgbImage;
use image::buffer::ConvertBuffer;
use rules::{Event, Game};
use tabletop::Point;
use vision::Frame;

use super::{Illustration, chart};
use crate::mask::MaskedFrame;
use crate::paint::{Framing, Painter, Planes, jpeg, png};
use crate::projection::{Projection, fitted};
use crate::story::{Backdrop, BackdropReader, Step, Story, one_line};
use crate::{Error, Style, map};

const TABLE_WIDTH: u32 = 1400;
const MAP_WIDTH: u32 = 1100;
const CLOSE_UP: PictureSize = PictureSize::new(720, 480);
const QUALITY: u8 = 85;

pub(super) struct Illustrator<'a> {
    story: &'a Story,
    style: Style,
    backdrops: BackdropReader,
    painter: Painter,
    count: usize,
    /// What had to be left out, for the user.
    pub(super) notes: Vec<String>,
}

impl<'a> Illustrator<'a> {
    pub(super) fn new(story: &'a Story, style: Style) -> Self {
        Self {
            story,
            style,
            backdrops: BackdropReader::default(),
            painter: Painter::default(),
            count: 0,
            notes: Vec::new(),
        }
    }

    /// The table after `steps`, with their moves: a photograph if there is one, and a map with their shots too.
    pub(super) fn turn(&mut self, steps: Range<usize>, title: &str) -> Result<Vec<Illustration>, Error> {
        let (story, mut illustrations) = (self.story, Vec::new());
        let state = story.state(steps.end);
        let events = || story.steps[steps.clone()].iter().flat_map(Step::events);
        let dressed = |cover_tags: bool| {
            let mut overlay = story.table_overlay(&state, true, cover_tags);
            events().for_each(|event| overlay.moved(&state.game, event, false));
            overlay
        };
        let (over_picture, mut over_map) = (dressed(self.style.cover_tags), dressed(false));
        let backdrop = steps.end.checked_sub(1).map_or(Backdrop::Map, |last| story.picture_after(last));
        if let (projection, Some(picture)) = self.look(backdrop) {
            let extent = projection.extent();
            let framing = Framing::around(extent, fitted(extent, TABLE_WIDTH));
            let bytes = jpeg(&self.compose(&projection, Some(picture), framing, &over_picture)?, QUALITY)?;
            illustrations.push(self.illustration("table.jpg", &format!("{title}: the table"), bytes));
        }
        events().for_each(|event| over_map.fired(event));
        let map = map::picture(&state.game, Overlay::new(), over_map, title, MAP_WIDTH, &mut self.painter);
        illustrations.push(self.illustration("map.png", &format!("{title}: the map"), png(&map)?));
        Ok(illustrations)
    }

    /// Close-ups of step `index`: the attack as it is made, and what it left.
    pub(super) fn kill(&mut self, index: usize) -> Result<Vec<Illustration>, Error> {
        let (story, step) = (self.story, &self.story.steps[index]);
        let game = story.state(index).game;
        let focus: Vec<Point> = step.casualties.iter().filter_map(|dead| game.piece(dead.piece)?.at()).collect();
        if focus.is_empty() {
            return Ok(Vec::new());
        }
        let is_result = |event: &&Event| matches!(event, Event::Became { .. } | Event::Outcome { .. });
        let (results, attack): (Vec<&Event>, Vec<&Event>) = step.events().iter().partition(is_result);
        let before = self.close_up(story.picture_at(index), index, step, &attack, &focus)?;
        let after = self.close_up(story.picture_after(index), index + 1, step, &results, &focus)?;
        Ok(vec![self.illustration("before.jpg", "Before", before), self.illustration("after.jpg", "After", after)])
    }

    /// The players' own pictures. They are encoded afresh, so that where they were taken is not published with them.
    pub(super) fn own(&mut self, paths: &[PathBuf]) -> Vec<Illustration> {
        let shrunk = |path: &PathBuf| {
            let picture = Planes::of(&Frame::read(path)?);
            let whole = Framing::whole(picture.size(), picture.size()).bounds();
            jpeg(&picture.framed(Framing::around(whole, fitted(whole, TABLE_WIDTH)))?.rgba()?.convert(), QUALITY)
        };
        let mut illustrations = Vec::new();
        for path in paths {
            match shrunk(path) {
                Ok(bytes) => illustrations.push(self.illustration("close-up.jpg", "A close-up", bytes)),
                Err(error) => self.notes.push(format!("A close-up is left out: {error}.")),
            }
        }
        illustrations
    }

    pub(super) fn chart(&mut self, games: &[Game], caption: &str) -> Result<Illustration, Error> {
        let bytes = png(&chart::picture(games, &mut self.painter))?;
        Ok(self.illustration("chart.png", caption, bytes))
    }

    fn close_up(
        &mut self,
        backdrop: Backdrop,
        count: usize,
        step: &Step,
        events: &[&Event],
        focus: &[Point],
    ) -> Result<Vec<u8>, Error> {
        let ((projection, picture), state) = (self.look(backdrop), self.story.state(count));
        let mut overlay = self.story.table_overlay(&state, picture.is_some(), self.style.cover_tags);
        overlay.moment(&state.game, &events.iter().copied().cloned().collect::<Vec<_>>(), Overlay::SETTLED);
        let cast: Vec<_> = step.cast().collect();
        for piece in state.game.pieces().filter(|piece| cast.contains(&piece.id)) {
            overlay.name(piece);
        }
        let framing = projection.close_up(Framing::around(projection.extent(), CLOSE_UP), focus);
        jpeg(&self.compose(&projection, picture, framing, &overlay)?, QUALITY)
    }

    fn look(&mut self, backdrop: Backdrop) -> (Projection, Option<Planes>) {
        let (picture, _) = self.backdrops.show(self.story, backdrop);
        let (bounds, planes) = (picture.and_then(MaskedFrame::bounds), picture.map(MaskedFrame::planes));
        (self.backdrops.projection(self.story, backdrop).cropped(bounds), planes)
    }

    fn compose(
        &mut self,
        projection: &Projection,
        picture: Option<Planes>,
        framing: Framing,
        overlay: &Overlay,
    ) -> Result<RgbImage, Error> {
        let drawing = projection.draw(overlay, framing, framing.bounds(), &self.painter, &mut LabelLayout::default());
        let Some(picture) = picture else { return Ok(self.painter.picture(&drawing, framing.size, Colour::INK)) };
        let mut picture = picture.framed(framing)?.rgba()?;
        self.painter.paint(&drawing, &mut picture);
        Ok(picture.convert())
    }

    fn illustration(&mut self, ending: &str, caption: &str, bytes: Vec<u8>) -> Illustration {
        self.count += 1;
        Illustration {
            name: format!("{:03}-{ending}", self.count),
            caption: format!("{}. {}", self.count, one_line(caption)),
            bytes,
        }
    }
}
