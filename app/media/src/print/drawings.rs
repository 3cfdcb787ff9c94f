//! The guide's drawings, each 88 mm wide. Bricks are drawn in their own millimetres and then scaled.

use calibration::Table;

use super::canvas::{At, BLACK, Canvas, DARK, LIGHT, MIDDLE, Type, WHITE};
use super::cutout::{STUD, flaps, tongues};
use super::font::Font;

pub(super) const HEIGHT: f32 = 46.0;
const PLATE: f32 = 3.2;
const BRICK_SCALE: f32 = 0.85;

pub(super) fn anchors(canvas: &mut Canvas, table: &Table) {
    let (width, depth) = (table.size().width.0 as f32, table.size().depth.0 as f32);
    let scale = (76.0 / width).min((HEIGHT - 6.0) / depth);
    let (left, near) = (44.0 - width * scale / 2.0, 1.0 + depth * scale);
    canvas.block((left, 1.0), (width * scale, depth * scale), LIGHT);
    for anchor in table.anchors() {
        let (x, y) = (anchor.pose.at.x.0 as f32, anchor.pose.at.y.0 as f32);
        let (x, y) = (left + x.clamp(0.0, width) * scale, near - y.clamp(0.0, depth) * scale);
        canvas.block((x - 2.5, y - 2.5), (5.0, 5.0), WHITE);
        canvas.centred((x, y + 1.1), Type(Font::Bold, 3.0, BLACK), &anchor.id.to_string());
    }
    canvas.arrow((44.0, near / 2.0 - 5.0), 7.0);
    canvas.centred((44.0, near / 2.0 + 6.0), Type::NOTE, "front");
    canvas.centred((44.0, near + 4.0), Type::NOTE, "the near edge, where you stand");
}

pub(super) fn cameras(canvas: &mut Canvas) {
    let mounts: [(&str, At, &[&[At]]); 3] = [
        ("lamp or boom", (14.0, 7.0), &[&[(14.0, 0.0), (14.0, 6.0)], &[(7.0, 0.0), (21.0, 0.0)]]),
        ("shelf", (6.0, 8.0), &[&[(1.0, 2.0), (1.0, 41.0)], &[(1.0, 10.0), (5.0, 10.0)]]),
        ("tripod", (3.0, 13.0), &[&[(3.0, 13.0), (3.0, 33.0), (0.0, 41.0)], &[(3.0, 33.0), (6.0, 41.0)]]),
    ];
    for (left, (name, camera, supports)) in [-3.0, 28.0, 60.0].into_iter().zip(mounts) {
        canvas.within((left, 0.5), 1.0, |canvas| {
            let ends = if camera.0 > 10.0 { (4.0, 24.0) } else { (8.0, 27.0) };
            canvas.dashes(&[(ends.0, 30.0), camera, (ends.1, 30.0)]);
            for leg in [ends.0 + 1.5, ends.1 - 2.7] {
                canvas.block((leg, 31.0), (1.2, 10.0), LIGHT);
            }
            canvas.block((ends.0, 30.0), (ends.1 - ends.0, 1.5), LIGHT);
            supports.iter().for_each(|support| canvas.line(support, 0.6, DARK));
            canvas.disc(camera, 2.0, DARK);
            canvas.disc(camera, 1.0, WHITE);
            canvas.centred(((ends.0 + ends.1) / 2.0, 45.0), Type::NOTE, name);
        });
    }
}

pub(super) fn base(canvas: &mut Canvas) {
    canvas.within((0.0, 0.5), BRICK_SCALE, |canvas| {
        plate_from_above(canvas, 4, 6);
        label_and_tag(canvas, &[]);
        figure_from_above(canvas);
    });
    canvas.within((42.0, 41.3), BRICK_SCALE, |canvas| {
        plate_from_the_side(canvas, (0.0, 0.0), 6);
        canvas.block((0.0, -2.0 * PLATE), (4.0 * STUD, PLATE), WHITE);
        canvas.line(&[(0.0, -6.8), (5.0 * STUD - 0.5, -6.8)], 0.8, BLACK);
        figure_from_the_side(canvas, (5.5 * STUD, -PLATE));
    });
    canvas.centred((55.0, 33.0), Type::NOTE, "tag");
    canvas.centred((71.5, 33.0), Type::NOTE, "gap");
    views(canvas);
}

pub(super) fn on_top(canvas: &mut Canvas) {
    canvas.within((60.0, 45.0), 0.62, |canvas| {
        plate_from_the_side(canvas, (-1.5 * STUD, 0.0), 3);
        figure_from_the_side(canvas, (0.0, -PLATE));
        canvas.block((-3.9, -45.0), (7.8, PLATE), LIGHT);
        canvas.block((-2.0 * STUD, -45.0 - PLATE), (4.0 * STUD, PLATE), WHITE);
        canvas.line(&[(-2.0 * STUD, -48.6), (3.0 * STUD, -48.6)], 0.8, BLACK);
    });
    canvas.centred((66.0, 13.0), Type::NOTE, "tag");
    for course in 1..=4_u8 {
        canvas.block((37.0, 45.0 - f32::from(course) * 6.0), (5.0, 6.0), LIGHT);
    }
    canvas.centred((39.5, 19.0), Type::NOTE, "wall");
    canvas.dashes(&[(58.0, 14.5), (4.0, 2.5), (37.0, 29.0)]);
    canvas.line(&[(4.0, 3.0), (4.0, 35.0), (0.0, 45.0)], 0.6, DARK);
    canvas.line(&[(4.0, 35.0), (8.0, 45.0)], 0.6, DARK);
    canvas.disc((4.0, 2.5), 2.0, DARK);
    canvas.disc((4.0, 2.5), 1.0, WHITE);
}

pub(super) fn card(canvas: &mut Canvas) {
    canvas.within((0.0, 0.5), BRICK_SCALE, |canvas| {
        plate_from_above(canvas, 4, 6);
        label_and_tag(canvas, &tongues(2.0 * STUD).collect::<Vec<_>>());
    });
    canvas.within((42.0, 41.3), BRICK_SCALE, |canvas| {
        plate_from_the_side(canvas, (0.0, 0.0), 6);
        figure_from_the_side(canvas, (5.5 * STUD, -2.0 * PLATE - 0.4));
        canvas.block((5.0 * STUD, -2.0 * PLATE - 0.4), (STUD, PLATE), MIDDLE);
        canvas.line(&[(0.0, -5.4), (38.6, -5.4), (5.0 * STUD, -3.5), (6.0 * STUD, -3.5)], 0.8, BLACK);
    });
    canvas.centred((52.0, 34.5), Type::NOTE, "card");
    canvas.ending_at((72.0, 29.0), Type::NOTE, "1 x 4 plate");
    canvas.line(&[(72.3, 29.5), (76.0, 36.0)], 0.15, DARK);
    views(canvas);
}

pub(super) fn paper_base(canvas: &mut Canvas) {
    canvas.within((0.0, 0.5), BRICK_SCALE, |canvas| {
        label_and_tag(canvas, &[(0.0, 0.0), (4.0 * STUD, 0.0)]);
        flaps(canvas, 4.0 * STUD);
    });
    canvas.within((42.0, 41.3), BRICK_SCALE, |canvas| {
        figure_from_the_side(canvas, (5.5 * STUD, -0.4));
        canvas.block((5.0 * STUD, -STUD), (STUD, STUD), WHITE);
        canvas.line(&[(0.0, 0.0), (6.0 * STUD, 0.0)], 0.8, BLACK);
    });
    canvas.centred((55.0, 39.5), Type::NOTE, "tag");
    canvas.ending_at((75.0, 37.5), Type::NOTE, "flap");
    views(canvas);
}

pub(super) fn vehicle_and_token(canvas: &mut Canvas) {
    canvas.within((2.0, 0.5), 0.5, |canvas| {
        for corner in [(-5.0, 12.0), (47.0, 12.0), (-5.0, 60.0), (47.0, 60.0)] {
            canvas.block(corner, (6.0, 18.0), DARK);
        }
        plate_from_above(canvas, 6, 11);
        canvas.within((0.0, 4.0), 1.5, |canvas| label_and_tag(canvas, &[]));
    });
    for (radius, shade) in [(22.0, WHITE), (16.0, WHITE), (11.0, LIGHT)] {
        canvas.disc((62.0, 23.0), radius, shade);
    }
    canvas.within((62.0 - 16.0 * 0.36, 23.0 - 32.0 * 0.36), 0.36, |canvas| label_and_tag(canvas, &[]));
}

fn views(canvas: &mut Canvas) {
    canvas.centred((13.6, 45.0), Type::NOTE, "from above");
    canvas.centred((62.4, 45.0), Type::NOTE, "from the side");
}

/// A cut-out on the back five rows of a 4 x 6 plate. Its tag is grey and blank, so that no camera takes it for one.
fn label_and_tag(canvas: &mut Canvas, front_edge: &[At]) {
    let (right, back) = (4.0 * STUD, 6.0 * STUD);
    canvas.shape(&[&[(0.0, STUD)], front_edge, &[(right, STUD), (right, back), (0.0, back)]].concat(), WHITE);
    canvas.arrow((4.0, 9.8), 4.6);
    canvas.text((6.5, 14.4), Type::NOTE, "front");
    canvas.patch((3.2, 19.2), (25.6, 25.6), MIDDLE);
    canvas.centred((16.0, 33.8), Type(Font::Bold, 6.0, WHITE), "tag");
}

fn plate_from_above(canvas: &mut Canvas, columns: u8, rows: u8) {
    canvas.block((0.0, 0.0), (f32::from(columns) * STUD, f32::from(rows) * STUD), LIGHT);
    for stud in 0..columns * rows {
        canvas.disc(((f32::from(stud % columns) + 0.5) * STUD, (f32::from(stud / columns) + 0.5) * STUD), 2.4, LIGHT);
    }
}

/// From its bottom left corner.
fn plate_from_the_side(canvas: &mut Canvas, (x, y): At, studs: u8) {
    for stud in 0..studs {
        canvas.block((x + f32::from(stud) * STUD + 1.6, y - PLATE - 1.7), (4.8, 1.7), LIGHT);
    }
    canvas.block((x, y - PLATE), (f32::from(studs) * STUD, PLATE), LIGHT);
}

/// On the middle studs of the front row.
fn figure_from_above(canvas: &mut Canvas) {
    canvas.block((8.0, 0.4), (16.0, 7.2), MIDDLE);
    canvas.disc((16.0, 4.0), 4.4, WHITE);
    canvas.disc((16.0, 4.0), 2.2, WHITE);
}

/// Facing right, from between its feet.
fn figure_from_the_side(canvas: &mut Canvas, feet: At) {
    canvas.within(feet, 1.0, |canvas| {
        canvas.shape(
            &[
                (-3.9, 0.0),
                (3.9, 0.0),
                (3.9, -3.2),
                (1.6, -3.2),
                (1.6, -9.0),
                (3.9, -12.0),
                (3.9, -16.0),
                (-3.9, -16.0),
            ],
            MIDDLE,
        );
        canvas.block((-3.9, -28.8), (7.8, 12.8), LIGHT);
        canvas.shape(&[(-2.0, -26.5), (1.5, -27.0), (2.2, -22.5), (6.5, -21.5), (6.0, -18.5), (-1.0, -19.8)], MIDDLE);
        canvas.disc((7.6, -19.7), 1.7, WHITE);
        canvas.block((-2.8, -38.8), (5.6, 10.0), WHITE);
        canvas.shape(
            &[
                (-3.6, -29.8),
                (3.6, -29.8),
                (4.9, -31.0),
                (4.9, -36.4),
                (3.6, -37.6),
                (-3.6, -37.6),
                (-4.9, -36.4),
                (-4.9, -31.0),
            ],
            WHITE,
        );
        canvas.disc((3.0, -34.6), 0.5, BLACK);
        canvas.line(&[(2.6, -32.4), (3.6, -31.9), (4.8, -31.9)], 0.3, BLACK);
    });
}
