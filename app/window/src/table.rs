//! The table on the screen: a camera's picture or a map, which zooms, pans and turns.

mod battle_view;
mod corners;
mod painting;
mod steady_view;
mod texture;

use std::sync::Arc;

use battle::Battle;
use calibration::Camera;
use egui::{
    Color32, Context, Mesh, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2,
};
use rules::{Measure, Settings};
use selection::{PanZoom, Surface, WatchView};
use tabletop::{Inches, Point, TableSize};

pub(crate) use battle_view::BattleView;
pub(crate) use corners::CornerClicks;
pub(crate) use painting::{Painting, colour, paint_drawing};
pub(crate) use selection::Mapping;
pub(crate) use texture::{FrameTexture, Pixels};

use crate::bricks::Baseplate;
use crate::theme;
use steady_view::SteadyView;

/// A map's studs are a baseplate's, or the least multiple of those that is this many points apart.
const STUD_PITCH: (Inches, f32) = (Inches(0.315), 9.0);
/// The squares stop after so many inches, so that an absurd table size cannot stall the window.
const LONGEST_GRID: f64 = 2400.0;
/// The points of scrolling that zoom by a factor of e. Fewer make a wheel jumpy.
const WHEEL_PER_ZOOM: f32 = 300.0;
/// How far a zoomed view can be panned, as a share of what is out of sight. Over a half lets a corner come inwards.
const PAN_REACH: f32 = 0.6;
/// How long a close-up takes to come and to go, in seconds.
const CLOSE_UP_TIME: f32 = 0.6;

/// What lies under the overlay.
#[derive(Clone, Copy)]
pub(crate) enum Backdrop<'a> {
    /// A picture. It is read again only when `serial` changes. With a `camera` the pointer maps to the table, and
    /// with a `table` as well the view is cropped to it.
    Picture { frame: Pixels<'a>, serial: u64, camera: Option<&'a Camera>, table: Option<TableSize> },
    /// A top-down map, with squares of a round size in this measure.
    Map(TableSize, Measure),
}

impl<'a> Backdrop<'a> {
    /// The picture once the table has been found in it, and otherwise the map, on which play can always go on.
    pub(crate) fn of(picture: Option<&'a live::Picture>, settings: &Settings) -> Self {
        let table = settings.table;
        match picture {
            Some(live::Picture { frame, camera: Some(camera), serial, .. }) => {
                Self::Picture { frame: frame.into(), serial: *serial, camera: Some(camera), table: Some(table) }
            }
            _ => Self::map(settings),
        }
    }

    pub(crate) fn map(settings: &Settings) -> Self {
        Self::Map(settings.table, Measure::of(settings))
    }

    fn surface(self) -> Surface {
        match self {
            Self::Picture { frame, camera, table, .. } => {
                Surface::Picture { size: frame.size(), camera: camera.cloned().map(Arc::new), table }
            }
            Self::Map(table, _) => Surface::Map(table),
        }
    }
}

/// One frame of a [`TableView`].
pub(crate) struct Shown {
    /// Clicks and drags of the primary button are the caller's; the view takes the wheel and the other drags.
    pub(crate) response: Response,
    /// Paints over the backdrop, and no further.
    pub(crate) painter: Painter,
    pub(crate) mapping: Mapping,
    /// The size of the overlay's text and lines.
    scale: f32,
}

impl Shown {
    /// The spot of the bare table under the pointer.
    pub(crate) fn pointer(&self) -> Option<Point> {
        self.mapping.to_table(self.pointer_position()?, Inches::ZERO)
    }

    /// Where the view has just been clicked.
    pub(crate) fn click(&self) -> Option<Pos2> {
        if self.response.clicked() { self.pointer_position() } else { None }
    }

    /// Rings a spot that has been clicked.
    pub(crate) fn mark(&self, at: Pos2) {
        self.painter.circle(at, 9.0, Color32::TRANSPARENT, Stroke::new(2.5, theme::ACCENT));
        self.painter.circle_filled(at, 1.5, theme::ACCENT);
    }

    /// A few words on a dark plate, centred on `at`.
    pub(crate) fn caption(&self, at: Pos2, text: &str, colour: Color32) {
        let (words, margin) =
            (self.painter.layout_no_wrap(text.to_owned(), theme::bold(15.0), colour), Vec2::new(7.0, 3.0));
        let room = self.painter.clip_rect().shrink2(words.size() / 2.0 + margin);
        let rect = Rect::from_center_size(at.min(room.max).max(room.min), words.size());
        self.painter.rect_filled(rect.expand2(margin), 6.0, theme::BACKDROP.gamma_multiply(0.88));
        self.painter.galley(rect.min, words, colour);
    }

    /// The pointer, while it is over the view or dragging in it.
    pub(crate) fn pointer_position(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().or(self.response.hover_pos())
    }
}

/// A view of the table that keeps its zoom, pan and turn.
#[derive(Default)]
pub(crate) struct TableView {
    pan_zoom: PanZoom,
    steady: SteadyView,
    texture: FrameTexture,
}

impl TableView {
    /// Fills the rest of `ui`. Screen readers call it `Table`.
    pub(crate) fn show(&mut self, ui: &mut Ui, backdrop: Backdrop<'_>) -> Shown {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Canvas, true, "Table"));
        let surface = self.steady.hold(backdrop).surface();
        self.steer(ui, &response, self.pan_zoom.rest(&surface, response.rect).0);
        let scale = (response.rect.height() / 600.0).clamp(0.9, 1.3);
        self.paint(backdrop, surface, (response, painter), scale)
    }

    /// Fills the rest of `ui` with a view that nobody steers. It glides in on any `focus`, and has this `scale`.
    pub(crate) fn show_close_up(&mut self, ui: &mut Ui, backdrop: Backdrop<'_>, focus: &[Point], scale: f32) -> Shown {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let surface = self.steady.hold(backdrop).surface();
        let wanted = self.pan_zoom.close_up(&surface, response.rect, focus, WatchView::FOCUS_SHARE);
        let glide = |name: &str, to: f32| ui.ctx().animate_value_with_time(response.id.with(name), to, CLOSE_UP_TIME);
        self.pan_zoom.zoom = glide("zoom", wanted.zoom);
        self.pan_zoom.pan = Vec2::new(glide("x", wanted.pan.x), glide("y", wanted.pan.y));
        self.paint(backdrop, surface, (response, painter), scale)
    }

    fn paint(
        &mut self,
        backdrop: Backdrop<'_>,
        surface: Surface,
        (response, painter): (Response, Painter),
        scale: f32,
    ) -> Shown {
        let mapping = Mapping::new(surface, self.pan_zoom, response.rect);
        Baseplate::backdrop(painter.ctx()).fill(&painter, response.rect);
        match backdrop {
            Backdrop::Picture { frame, serial, camera, table } => {
                self.texture.update_with(painter.ctx(), frame, serial, camera);
                if let Some((texture, camera)) = self.texture.latest() {
                    painter.add(self.steady.picture(texture, frame.size(), camera.as_ref(), &mapping));
                }
                painter.extend(table.and_then(|table| surround(painter.ctx(), &mapping, table)).map(Shape::mesh));
            }
            Backdrop::Map(table, measure) => paint_map(&painter, &mapping, table, measure.grid()),
        }
        Shown { response, painter, mapping, scale }
    }

    /// Paints the tags of this battle out of the picture, or with none leaves them in.
    pub(crate) fn cover_tags(&mut self, battle: Option<&Arc<Battle>>) {
        self.texture.cover_tags(battle);
    }

    /// Keeps the table clear of a column this wide on the right, where cards float, if it has the room.
    pub(crate) fn leave_column(&mut self, width: f32) {
        self.pan_zoom.column = width;
    }

    /// Turns the view a quarter clockwise.
    pub(crate) fn turn(&mut self) {
        self.pan_zoom.quarter_turns = (self.pan_zoom.quarter_turns + 1) % 4;
        self.fit();
    }

    /// Shows the whole table again.
    pub(crate) fn fit(&mut self) {
        self.pan_zoom.zoom = 1.0;
        self.pan_zoom.pan = Vec2::ZERO;
    }

    /// Zooms by `factor`, keeping still whatever is at `about` from the view's middle.
    pub(crate) fn zoom(&mut self, factor: f32, about: Vec2) {
        let zoom = (self.pan_zoom.zoom * factor).clamp(1.0, PanZoom::MOST_ZOOM);
        self.pan_zoom.pan = about + (self.pan_zoom.pan - about) * (zoom / self.pan_zoom.zoom);
        self.pan_zoom.zoom = zoom;
    }

    /// Zooms in on `point`, and puts it in the middle.
    pub(crate) fn close_in(&mut self, mapping: &Mapping, point: Point, factor: f32) {
        if let Some(position) = mapping.to_screen(point) {
            self.pan_zoom.pan = mapping.origin() - position;
            self.zoom(factor, Vec2::ZERO);
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response, middle: Pos2) {
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            self.pan_zoom.pan += response.drag_delta();
        }
        if let Some(pointer) = ui.ctx().pointer_hover_pos()
            && response.contains_pointer()
        {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / WHEEL_PER_ZOOM).exp());
            if factor != 1.0 {
                self.zoom(factor, pointer - middle);
            }
        }
        let slack =
            response.rect.size() * (self.pan_zoom.zoom - 1.0) * PAN_REACH + Vec2::new(self.pan_zoom.column, 0.0);
        self.pan_zoom.pan = self.pan_zoom.pan.clamp(-slack, slack);
    }
}

/// A veil that fades the room round the table into the window.
fn surround(context: &Context, mapping: &Mapping, table: TableSize) -> Option<Mesh> {
    /// Multiples of the table's size, and how dark it is there.
    const VEIL: [(f32, f32); 5] = [(1.0, 0.0), (1.04, 0.55), (1.1, 0.92), (1.16, 1.0), (40.0, 1.0)];
    let (middle, edge) = (mapping.to_screen(table.centre())?, mapping.edge(table)?);
    let (mut veil, count) = (Baseplate::backdrop(context), edge.len() as u32);
    for (lap, (scale, opacity)) in (0..).zip(VEIL) {
        edge.iter().for_each(|&at| veil.add_vertex(middle.lerp(at, scale), opacity));
        if lap == 0 {
            continue;
        }
        for step in 0..count {
            let [here, next] = [step, (step + 1) % count].map(|step| lap * count + step);
            veil.mesh.indices.extend([here, next, here - count, next, next - count, here - count]);
        }
    }
    Some(veil.mesh)
}

fn paint_map(painter: &Painter, mapping: &Mapping, table: TableSize, square: Inches) {
    let corners = table.corners().into_iter().filter_map(|corner| mapping.to_screen(corner)).collect::<Vec<_>>();
    let (rect, stud) =
        (Rect::from_points(&corners), mapping.inch_at(table.centre()).unwrap_or(1.0) * STUD_PITCH.0.0 as f32);
    Baseplate::new(painter.ctx(), theme::MAP, rect.min, stud * (STUD_PITCH.1 / stud).ceil()).fill(painter, rect);
    painter.rect_stroke(rect, 2.0, Stroke::new(2.0, theme::INK), egui::StrokeKind::Outside);
    let (width, depth) = (table.width.0, table.depth.0);
    let steps = |length: f64| {
        (1..).map(move |count| f64::from(count) * square.0).take_while(move |&at| at < length.min(LONGEST_GRID))
    };
    let lines = steps(width).map(|x| [(x, 0.0), (x, depth)]).chain(steps(depth).map(|y| [(0.0, y), (width, y)]));
    for ends in lines {
        if let [Some(from), Some(to)] = ends.map(|(x, y)| mapping.to_screen(Point::new(x, y, 0.0))) {
            painter.add(Shape::line_segment([from, to], Stroke::new(1.0, Color32::from_white_alpha(22))));
        }
    }
}
