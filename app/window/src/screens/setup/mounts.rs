//! A drawing of three cheap ways to hold a camera over a table.

use egui::{Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use crate::{theme, widgets};

/// One way to hold a camera. Places are in hundredths of the drawing's width, from its top left.
struct CameraMount {
    name: &'static str,
    advice: &'static str,
    camera: [f32; 2],
    /// The lines that make up its support.
    support: &'static [&'static [[f32; 2]]],
}

const HEIGHT: f32 = 70.0;
const TABLE: [[f32; 2]; 2] = [[30.0, 52.0], [90.0, 52.0]];
const MOUNTS: [CameraMount; 3] = [
    CameraMount {
        name: "Hung from the lamp",
        advice: "The best view: little hides behind anything. Tape the cable so that it cannot swing.",
        camera: [60.0, 14.0],
        support: &[&[[30.0, 2.0], [90.0, 2.0]], &[[60.0, 2.0], [60.0, 14.0]]],
    },
    CameraMount {
        name: "On a bookshelf",
        advice: "As high as you can reach. Put the tall buildings on the far side.",
        camera: [18.0, 12.0],
        support: &[
            &[[4.0, 68.0], [4.0, 16.0], [20.0, 16.0], [20.0, 68.0]],
            &[[4.0, 33.0], [20.0, 33.0]],
            &[[4.0, 50.0], [20.0, 50.0]],
        ],
    },
    CameraMount {
        name: "On a tripod",
        advice: "From this low, figures hide each other. Raise it as far as it goes.",
        camera: [15.0, 22.0],
        support: &[&[[15.0, 22.0], [15.0, 68.0]], &[[5.0, 68.0], [15.0, 42.0], [25.0, 68.0]]],
    },
];

pub(super) fn show(ui: &mut Ui) {
    ui.columns(MOUNTS.len(), |columns| {
        for (ui, mount) in columns.iter_mut().zip(&MOUNTS) {
            ui.vertical(|ui| {
                let width = ui.available_width().min(260.0);
                let (response, painter) = ui.allocate_painter(vec2(width, width * HEIGHT / 100.0), Sense::hover());
                mount.paint(&painter, response.rect);
                ui.label(theme::strong(mount.name));
                widgets::note(ui, mount.advice);
            });
        }
    });
}

impl CameraMount {
    fn paint(&self, painter: &Painter, rect: Rect) {
        let unit = rect.width() / 100.0;
        let at = |[x, y]: [f32; 2]| -> Pos2 { rect.min + vec2(x, y) * unit };
        let line = |points: &[[f32; 2]]| {
            painter.line(points.iter().copied().map(at).collect(), Stroke::new(2.0, theme::MUTED))
        };
        let view = vec![at(self.camera), at(TABLE[1]), at(TABLE[0])];
        painter.add(Shape::convex_polygon(view, theme::ACCENT.gamma_multiply(0.18), Stroke::NONE));
        line(&TABLE);
        for x in [36.0, 84.0] {
            line(&[[x, 52.0], [x, 68.0]]);
        }
        for points in self.support {
            line(points);
        }
        painter.circle_filled(at(self.camera), 3.5 * unit, theme::ACCENT);
    }
}
