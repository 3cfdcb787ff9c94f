use std::time::Duration;

use calibration::{Anchor, Lens, Pixel, Table};
use rules::{Event, Game, Ground, Terrain, TerrainId};
use tabletop::{Degrees, Inches, Outline, Point, Pose, TableSize, TagId};

use super::*;

const SIZE: PictureSize = PictureSize::new(640, 360);

fn table() -> Table {
    Table::standard(TableSize::default())
}

fn oblique() -> Camera {
    Camera::looking_at(Point::new(24.0, -20.0, 44.0), Point::new(24.0, 18.0, 0.0), 380.0, SIZE)
}

fn barrelled(camera: &Camera, k1: f64) -> Camera {
    camera.with_lens(Lens::new(Some(SIZE), camera.lens().focal(), SIZE.centre(), &[k1, 0.0, 0.0, 0.0]).unwrap())
}

fn white(size: PictureSize) -> Frame {
    Frame::from_luma(size, vec![255; size.area()], Duration::ZERO)
}

fn masked(space: &TableSpace, camera: &Camera, size: PictureSize) -> MaskedFrame {
    MaskedFrame::new(white(size), Arc::new(Mask::new(space, camera, size).unwrap())).unwrap()
}

fn shows(space: &TableSpace, camera: &Camera, point: Point) -> bool {
    let pixel = camera.project(point).unwrap();
    masked(space, camera, SIZE).rgba()[(pixel.x.round() as u32, pixel.y.round() as u32)][0] == 255
}

/// How near the line of sight through `pixel` comes to the standard table, below a figure's height.
fn miss(camera: &Camera, pixel: Pixel) -> Option<Inches> {
    let edge = Outline(table().size().corners().to_vec());
    let along = (0..=20).filter_map(|tenths| camera.locate(pixel, Inches(f64::from(tenths) / 10.0)));
    along.map(|point| point.distance(edge.nearest(point))).reduce(Inches::min)
}

#[test]
fn every_line_of_sight_is_kept_if_it_meets_the_table_and_blanked_if_it_misses() {
    let overhead = Camera::looking_at(Point::new(24.0, 18.0, 55.0), Point::new(24.0, 18.0, 0.0), 420.0, SIZE);
    // Part of the table is behind this one, and it sees the horizon.
    let close_by = Camera::looking_at(Point::new(10.0, 12.0, 9.0), Point::new(40.0, 30.0, 0.0), 300.0, SIZE);
    for camera in [barrelled(&overhead, -0.12), barrelled(&close_by, -0.08), overhead, oblique(), close_by] {
        let picture = masked(&TableSpace::bare(&table()), &camera, SIZE).rgba();
        let (mut kept, mut blanked) = (0, 0);
        for (x, y, colour) in picture.enumerate_pixels().filter(|(x, y, _)| x % 6 == 0 && y % 6 == 0) {
            let block_centre = Pixel::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            match miss(&camera, block_centre) {
                Some(miss) if miss == Inches::ZERO => {
                    assert_eq!(colour[0], 255, "{x}, {y} from {camera:?}");
                    kept += 1;
                }
                Some(miss) if miss < Inches(0.6) => {}
                _ => {
                    assert_eq!(colour.0, BLANK.0, "{x}, {y} from {camera:?}");
                    blanked += 1;
                }
            }
        }
        assert!(kept > 1000 && blanked > 1000, "{kept} and {blanked} from {camera:?}");
    }
}

#[test]
fn an_anchor_beside_the_table_is_shown_and_the_gap_to_it_is_not() {
    let outside = Pose { at: Point::new(-8.0, 18.0, 0.0), heading: Degrees(30.0) };
    let mut anchors = table().anchors().to_vec();
    anchors[7] = Anchor { id: TagId(7), pose: outside, ..anchors[7] };
    let space = TableSpace::bare(&table().with_anchors(anchors.clone()).unwrap());
    assert!(anchors[7].corners().into_iter().all(|corner| shows(&space, &oblique(), corner)));
    assert!(!shows(&space, &oblique(), Point::new(-3.0, 18.0, 0.0)));
}

#[test]
fn tall_things_get_headroom_of_their_own_but_only_over_the_table() {
    let mut game = Game::default();
    let wall = |id, from: Point, to: Point, height| {
        let (name, outline) = ("Wall".to_owned(), Outline::rectangle(from, to));
        let terrain = Terrain::new(name, Ground::Wall, outline, Inches(height));
        Event::Terrain { id: TerrainId(id), terrain: Some(terrain) }
    };
    game.extend(&[
        wall(0, Point::new(4.0, 33.0, 0.0), Point::new(10.0, 36.0, 0.0), 7.0),
        wall(1, Point::new(40.0, 34.0, 0.0), Point::new(90.0, 36.0, 0.0), 500.0),
    ]);
    let mut space = TableSpace::of(&game, Some(&table()));
    space.add_figure(Pose { at: Point::new(30.0, 35.0, 5.0), ..Pose::default() });
    space.add_figure(Pose { at: Point::new(20.0, 44.0, 5.0), ..Pose::default() });
    let shown = |x, y, z| shows(&space, &oblique(), Point::new(x, y, z));
    assert!(shown(7.0, 36.0, 6.8) && shown(30.0, 35.0, 6.8) && shown(44.0, 36.0, 11.0));
    assert!(!shown(7.0, 36.0, 8.0) && !shown(18.0, 36.0, 3.0) && !shown(20.0, 44.0, 6.0));
    assert!(!shown(44.0, 36.0, 14.0) && !shown(56.0, 35.0, 1.0));
}

#[test]
fn video_planes_and_stills_are_blanked_alike_at_any_size_of_the_cameras_shape() {
    let space = TableSpace::bare(&table());
    for size in [SIZE, PictureSize::new(321, 181)] {
        let frame = masked(&space, &oblique(), size);
        let (still, video) = (frame.rgba(), frame.planes().rgba().unwrap());
        assert!(
            video
                .enumerate_pixels()
                .all(|(x, y, colour)| (0..3).all(|part| colour[part].abs_diff(still[(x, y)][part]) <= 2))
        );
        assert_eq!(still[(size.width - 1, size.height - 1)].0, BLANK.0);
        assert_eq!(still[(size.width / 2, size.height / 2)][0], 255);
    }
    assert_eq!(Mask::new(&space, &oblique(), PictureSize::new(360, 640)), None);
    let mask = MaskCache::default().get(&space, &oblique(), SIZE).unwrap();
    assert!(MaskedFrame::new(white(PictureSize::new(1280, 720)), mask).is_none());
}

#[test]
fn a_camera_that_faces_away_has_no_mask() {
    let away = Camera::looking_at(Point::new(24.0, -20.0, 20.0), Point::new(24.0, -60.0, 20.0), 380.0, SIZE);
    assert_eq!(Mask::new(&TableSpace::bare(&table()), &away, SIZE), None);
}

#[test]
fn a_view_stays_the_same_under_an_arm_and_in_dim_light_but_not_when_the_camera_turns() {
    let view = |level: &dyn Fn(u32, u32) -> u8| {
        let luma = (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| level(x, y)));
        Thumbnail::of(&Frame::from_luma(SIZE, luma.collect(), Duration::ZERO))
    };
    let patches = |x: u32, y: u32| ((x / 23 * 31 + y / 19 * 17).pow(2) * 37 % 251) as u8;
    let first = view(&patches);
    assert!(first.is_same_view(&view(&|x, y| patches(x + 2, y + 1) / 2)));
    assert!(first.is_same_view(&view(&|x, y| if x < 160 { 180 } else { patches(x, y) })));
    assert!(!first.is_same_view(&view(&|x, y| patches(x + 25, y))));
    assert!(!first.is_same_view(&view(&|_, _| 128)));
}
