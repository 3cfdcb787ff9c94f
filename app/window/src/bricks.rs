//! What makes the window look built of toy bricks: baseplates, studs, and the brick that is pressed next.

use egui::epaint::Vertex;
use egui::{
    Button, Color32, ColorImage, Context, CornerRadius, Id, Mesh, Painter, Pos2, Rect, Response, RichText,
    TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, Widget, pos2, vec2,
};

use crate::theme;

/// From one stud of the window's baseplate to the next, in points.
const PITCH: f32 = 28.0;
/// The side of the texture of one stud, in pixels.
const TILE: usize = 64;
/// How bright the texture is between the studs, which leaves room for their lit edges.
const GROUND: f32 = 0.82;
/// How high a stud stands on a brick that is seen from the side, in points.
pub(crate) const STUD_HEIGHT: f32 = 5.0;

/// A baseplate of any shape, whose studs lie on a grid.
pub(crate) struct Baseplate {
    pub(crate) mesh: Mesh,
    origin: Pos2,
    pitch: f32,
    colour: Color32,
}

impl Baseplate {
    /// With a corner of its grid at `origin`.
    pub(crate) fn new(context: &Context, colour: Color32, origin: Pos2, pitch: f32) -> Self {
        let [red, green, blue, _] = colour.to_array().map(|channel| (f32::from(channel) / GROUND) as u8);
        Self {
            mesh: Mesh::with_texture(stud(context).id()),
            origin,
            pitch,
            colour: Color32::from_rgb(red, green, blue),
        }
    }

    /// The one behind everything.
    pub(crate) fn backdrop(context: &Context) -> Self {
        Self::new(context, theme::BACKDROP, Pos2::ZERO, PITCH)
    }

    pub(crate) fn add_vertex(&mut self, pos: Pos2, opacity: f32) {
        let uv = ((pos - self.origin) / self.pitch).to_pos2();
        self.mesh.vertices.push(Vertex { pos, uv, color: self.colour.gamma_multiply(opacity) });
    }

    pub(crate) fn fill(mut self, painter: &Painter, rect: Rect) {
        for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
            self.add_vertex(corner, 1.0);
        }
        self.mesh.indices.extend([0, 1, 2, 2, 1, 3]);
        painter.add(self.mesh);
    }
}

/// One stud from above, lit from the top left, in shades of grey.
fn stud(context: &Context) -> TextureHandle {
    let id = Id::unique("stud");
    context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let shade = |index: usize| {
            let at = vec2((index % TILE) as f32, (index / TILE) as f32) / TILE as f32 - Vec2::splat(0.5);
            let within = |shift: f32| ((0.3 - (at - Vec2::splat(shift)).length()) * 40.0).clamp(0.0, 1.0);
            let top = 0.88 + 0.12 * (1.0 - within(0.03));
            let ground = GROUND - 0.16 * within(0.06);
            Color32::from_gray((egui::lerp(ground..=top, within(0.0)) * 255.0) as u8)
        };
        let options = TextureOptions::LINEAR_REPEAT.with_mipmap_mode(Some(TextureFilter::Linear));
        let texture =
            context.load_texture("stud", ColorImage::new([TILE; 2], (0..TILE * TILE).map(shade).collect()), options);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

/// Stands a row of studs on top of `brick`.
pub(crate) fn studs(painter: &Painter, brick: Rect, colour: Color32) {
    let count = (brick.width() / 32.0).round().max(2.0);
    let pitch = brick.width() / count;
    for index in 0..count as u32 {
        let middle = pos2(brick.left() + pitch * (index as f32 + 0.5), brick.top() - STUD_HEIGHT / 2.0 + 0.5);
        let stud = Rect::from_center_size(middle, vec2(pitch * 0.58, STUD_HEIGHT));
        painter.rect_filled(stud, CornerRadius { nw: 2, ne: 2, sw: 0, se: 0 }, colour);
    }
}

/// A yellow brick: the one thing to press next.
pub(crate) struct Brick {
    button: Button<'static>,
    colour: Color32,
}

impl Brick {
    pub(crate) fn new(text: RichText) -> Self {
        Self::of(text.color(theme::INK), theme::ACCENT)
    }

    /// A blue one, for what will be pressed later.
    pub(crate) fn waiting(text: RichText) -> Self {
        Self::of(text, theme::LINE)
    }

    fn of(text: RichText, colour: Color32) -> Self {
        Self { button: Button::new(text).fill(colour).corner_radius(3).min_size(vec2(0.0, 34.0)), colour }
    }

    pub(crate) fn min_size(self, size: Vec2) -> Self {
        Self { button: self.button.min_size(size), ..self }
    }

    /// With the key that presses it.
    pub(crate) fn key(self, hint: RichText) -> Self {
        let ink = if self.colour == theme::ACCENT { theme::INK } else { theme::TEXT };
        Self { button: self.button.right_text(hint.color(ink)), ..self }
    }
}

impl Widget for Brick {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = ui.add(self.button);
        let foot = response.rect.with_min_y(response.rect.bottom() - 3.0);
        ui.painter().rect_filled(foot, CornerRadius { nw: 0, ne: 0, sw: 3, se: 3 }, Color32::from_black_alpha(50));
        studs(ui.painter(), response.rect, self.colour);
        response
    }
}
