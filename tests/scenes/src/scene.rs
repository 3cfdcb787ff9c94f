//! A table, the tags on it and a camera.

use std::collections::BTreeMap;

use calibration::{Anchor, Camera, PictureSize, Table, TagRole, tag_corners};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Millimetres, Outline, Point, Pose, TableSize, TagId};
use vision::{Frame, tag_cells};

use crate::canvas::Canvas;
use crate::{Bend, Distortion, Optics, Paper, Truth};

/// The brightness of paper, in linear light.
const WHITE: f64 = 0.8;

/// A level tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Which tag.
    pub id: TagId,
    /// Its centre, and the way its top edge faces.
    pub pose: Pose,
    /// The side of its black square.
    pub size: Millimetres,
}

/// A plain level shape that hides what is under it, such as a rifle or an arm.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    /// Its edge, all at one height.
    pub outline: Outline,
    /// From 0 for black to 1 for white, in linear light.
    pub brightness: f64,
}

/// Tags on a bare table. Change any field and render again.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// What the player states.
    pub table: Table,
    /// Where the anchors really lie.
    pub anchors: Vec<Anchor>,
    /// The other tags.
    pub pieces: Vec<Piece>,
    /// The paper of each tag that is not neat, flat and printed true.
    pub papers: BTreeMap<TagId, Paper>,
    /// What hides them.
    pub covers: Vec<Cover>,
    /// The table's brightness, from 0 for black to 1 for white, in linear light.
    pub ground: f64,
    /// The camera's geometry.
    pub camera: Camera,
    /// What its lens does besides, which no model in the product describes exactly.
    pub distortion: Distortion,
    /// The camera's blur, tone curve and noise.
    pub optics: Optics,
}

impl Scene {
    /// The anchors of `table` and nothing else.
    pub fn new(table: Table, camera: Camera) -> Self {
        let anchors = table.anchors().to_vec();
        Self {
            table,
            anchors,
            pieces: Vec::new(),
            papers: BTreeMap::new(),
            covers: Vec::new(),
            ground: 0.18,
            camera,
            distortion: Distortion::None,
            optics: Optics::default(),
        }
    }

    /// Up to 70 figures on a standard table, seen in 1080p from 20 degrees off vertical. Every fifth is on a roof.
    pub fn skirmish(seed: u64, figures: usize) -> Self {
        let (size, mut random) = (TableSize::default(), ChaCha8Rng::seed_from_u64(seed));
        let mut scene =
            Self::new(Table::standard(size), Camera::framing(size, PictureSize::new(1920, 1080), Degrees(20.0)));
        let (mut ids, mut plots): (Vec<u16>, Vec<u16>) = (TagRole::Figure.range().collect(), (0..70).collect());
        ids.shuffle(&mut random);
        plots.shuffle(&mut random);
        for (index, (id, plot)) in ids.into_iter().zip(plots).take(figures).enumerate() {
            let [x, y] =
                [plot % 10, plot / 10].map(|step| 8.0 + 3.4 * f64::from(step) + random.random_range(-0.3..0.3));
            let at = Point::new(x, y, if index % 5 == 4 { 1.5 } else { 0.26 });
            scene.place(TagId(id), Pose { at, heading: Degrees(random.random_range(0.0..360.0)) });
        }
        scene.optics.seed = seed;
        scene
    }

    /// Adds a tag at the size that the table gives it, or a figure's size if it gives none.
    pub fn place(&mut self, id: TagId, pose: Pose) {
        self.pieces.push(Piece { id, pose, size: self.table.tag_size(id).unwrap_or(TagRole::Figure.standard_size()) });
    }

    /// Moves each anchor `by` this far from its stated place in some direction, and turns it by up to `turn`.
    pub fn misplace_anchors(&mut self, seed: u64, by: Inches, turn: Degrees) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for Anchor { pose, .. } in &mut self.anchors {
            pose.at = pose.at.stepped(Degrees(random.random_range(0.0..360.0)), by);
            pose.heading = pose.heading + turn * random.random_range(-1.0..=1.0);
        }
    }

    /// Gives every tag the same `paper`.
    pub fn print_on(&mut self, paper: Paper) {
        let ids = self.anchors.iter().map(|anchor| anchor.id).chain(self.pieces.iter().map(|piece| piece.id));
        self.papers = ids.map(|id| (id, paper)).collect();
    }

    /// Has every tag printed at home and cut by hand, so that most are bent: anchors by up to 7 mm, the rest by 2 mm.
    pub fn make_by_hand(&mut self, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let tags =
            self.anchors.iter().map(|anchor| (anchor.id, 7.0)).chain(self.pieces.iter().map(|piece| (piece.id, 2.0)));
        for (id, most) in tags {
            let (by, towards) =
                (Millimetres(random.random_range(0.2 * most..most)), Degrees(random.random_range(0.0..360.0)));
            let bends = [
                Bend::Flat,
                Bend::Curled { by, towards },
                Bend::Curled { by, towards },
                Bend::Lifted { by: by * 1.7, towards },
            ];
            let (margin, ink) = (random.random_range(0.4..1.0), random.random_range(0.04..0.14));
            self.papers.insert(
                id,
                Paper { bend: bends[random.random_range(0..bends.len())], margin, ink, ..Paper::default() },
            );
        }
    }

    /// The picture that the camera takes.
    pub fn render(&self) -> Frame {
        let mut canvas = Canvas::new(&self.camera, self.distortion, self.ground);
        let anchors = self.anchors.iter().map(|&Anchor { id, pose, size }| Piece { id, pose, size });
        let mut layers: Vec<Layer> = anchors.chain(self.pieces.iter().copied()).map(Layer::Tag).collect();
        layers.extend(self.covers.iter().map(Layer::Cover));
        layers.sort_by(|a, b| a.height().total_cmp(&b.height()));
        for layer in layers {
            match layer {
                Layer::Tag(piece) => self.paint_tag(&mut canvas, piece),
                Layer::Cover(Cover { outline, brightness }) => {
                    canvas.paint(outline, |x, y| outline.contains(Point::new(x, y, 0.0)).then_some(*brightness));
                }
            }
        }
        self.optics.develop(canvas.light)
    }

    /// Where each piece is, and how much of its tag the covers leave in view.
    pub fn truth(&self) -> Truth {
        Truth::of_still(self.pieces.iter().map(|piece| (piece.id, piece.pose, self.visible(piece))))
    }

    fn paint_tag(&self, canvas: &mut Canvas, Piece { id, pose, size }: Piece) {
        let Some(cells) = tag_cells(self.table.family(), id) else { return };
        let (paper, eye) = (self.papers.get(&id).copied().unwrap_or_default(), self.camera.position());
        let (side, (sin, cos)) = (cells.side() as f64, pose.heading.radians().sin_cos());
        // To the right of the tag's centre and down it, in half sides.
        let local = |at: Point| {
            let [x, y] = [at.x - pose.at.x, at.y - pose.at.y].map(|offset| 2.0 * offset.0 / Inches::from(size).0);
            [(x * sin - y * cos) / paper.stretch[0], (-x * cos - y * sin) / paper.stretch[1]]
        };
        let reach = if paper.bend == Bend::Flat { side / (side - 2.0) } else { 2.0 };
        canvas.paint(&Outline(tag_corners(pose, size * reach).to_vec()), |x, y| {
            // The line of sight meets bent paper a little nearer the camera than it meets the level.
            let level = Point::new(x, y, pose.at.z.0);
            let raised =
                |at: Point| level.towards(eye, Inches::from(paper.bend.lift(local(at))).0 / (eye.z - level.z).0);
            let at = if paper.bend == Bend::Flat { level } else { raised(raised(raised(level))) };
            let [column, row] = local(at).map(|half_sides| side / 2.0 + half_sides * (side - 2.0) / 2.0);
            let on_paper =
                [column, row].iter().all(|cell| (1.0 - paper.margin..side - 1.0 + paper.margin).contains(cell));
            on_paper.then(|| if cells.is_white(column as usize, row as usize) { WHITE } else { paper.ink })
        });
    }

    fn visible(&self, piece: &Piece) -> f64 {
        let [a, b, c, d] = tag_corners(piece.pose, piece.size);
        let share = |step: u32| (f64::from(step) + 0.5) / 16.0;
        let spots = (0..256).map(|i| a.towards(b, share(i % 16)).towards(d.towards(c, share(i % 16)), share(i / 16)));
        let hides = |spot: Point, Cover { outline, .. }: &Cover| {
            let (height, eye) = (outline.centre().z, self.camera.position());
            height >= spot.z && outline.contains(spot.towards(eye, (height - spot.z).0 / (eye.z - spot.z).0))
        };
        spots.filter(|&spot| self.camera.sees(spot) && !self.covers.iter().any(|cover| hides(spot, cover))).count()
            as f64
            / 256.0
    }
}

enum Layer<'a> {
    Tag(Piece),
    Cover(&'a Cover),
}

impl Layer<'_> {
    fn height(&self) -> f64 {
        match self {
            Self::Tag(piece) => piece.pose.at.z.0,
            Self::Cover(cover) => cover.outline.centre().z.0,
        }
    }
}
