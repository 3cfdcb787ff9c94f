use calibration::PictureSize;

use super::*;

const SIZE: PictureSize = PictureSize::new(960, 640);

/// A picture with this grey at each place.
fn drawn(grey: impl Fn(f32, f32) -> f32) -> Vec<u8> {
    let width = SIZE.width as usize;
    (0..SIZE.area()).map(|at| (grey((at % width) as f32, (at / width) as f32) + 0.5) as u8).collect()
}

/// A mottled cloth with no tag on it: smooth noise at several scales.
fn cloth(x: f32, y: f32) -> f32 {
    let octave = |pitch: f32| {
        let (x, y) = (x / pitch + 100.0, y / pitch + 100.0);
        let knot = |right: u32, down: u32| {
            let mixed = (x as u32 + right).wrapping_mul(0x9e37_79b1) ^ (y as u32 + down).wrapping_mul(0x85eb_ca6b);
            ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 24) as f32 / 255.0 - 0.5
        };
        let [right, down] = [x, y].map(|at| at.fract().powi(2) * (3.0 - 2.0 * at.fract()));
        let row = |down: u32| knot(0, down) * (1.0 - right) + knot(1, down) * right;
        row(0) * (1.0 - down) + row(1) * down
    };
    128.0 + 70.0 * (octave(4.3) + octave(17.0) + octave(67.0))
}

/// Where a place in the frame is in the reference, for a camera that is shifted, rolled and zoomed.
fn source([x, y]: [f32; 2], [right, down, roll, zoom]: [f32; 4]) -> [f32; 2] {
    let (across, along) = (x - 480.0, y - 320.0);
    [x - right + roll * along - zoom * across, y - down - roll * across - zoom * along]
}

/// Registers a frame of `ground` from a `moved` camera, as changed by `spoil`, and gives the worst error in pixels.
fn error(ground: fn(f32, f32) -> f32, moved: [f32; 4], spoil: impl Fn(f32, f32) -> f32) -> Option<f64> {
    let mut registration = Registration::new(Picture::new(&drawn(ground), SIZE), |_| true);
    let frame = drawn(|x, y| {
        let [u, v] = source([x, y], moved);
        spoil(x, ground(u, v))
    });
    let motion = registration.register(Picture::new(&frame, SIZE))?.motion;
    let off = |at: [f32; 2]| motion.map(source(at, moved).map(f64::from).into()).distance(at.map(f64::from).into());
    [[100.0, 80.0], [860.0, 80.0], [480.0, 320.0], [100.0, 560.0], [860.0, 560.0]].map(off).into_iter().reduce(f64::max)
}

#[test]
fn bare_texture_is_registered_to_a_fraction_of_a_pixel_after_a_sway_or_a_jump() {
    for moved in [[0.3, -0.45, 0.0, 0.0], [2.2, 1.4, 0.002, 0.0], [0.0, 0.0, 0.0, 0.008], [-19.0, 12.5, 0.01, 0.0]] {
        let error = error(cloth, moved, |_, grey| grey).unwrap();
        assert!(error < 0.15, "{error} px for {moved:?}");
    }
}

#[test]
fn a_knock_of_a_few_degrees_is_found() {
    for moved in [[62.0, -35.0, 0.0, 0.0], [-15.0, 70.0, 0.01, 0.0]] {
        let error = error(cloth, moved, |_, grey| grey).unwrap();
        assert!(error < 0.2, "{error} px for {moved:?}");
    }
}

#[test]
fn dimming_and_a_wide_arm_are_ignored() {
    let spoil = |x: f32, grey: f32| if (250.0..750.0).contains(&x) { cloth(3.0 * x, grey) } else { 0.6 * grey + 10.0 };
    let error = error(cloth, [1.6, -0.8, 0.001, 0.0], spoil).unwrap();
    assert!(error < 0.15, "{error} px");
}

#[test]
fn a_jump_of_one_check_of_gingham_is_not_taken_for_none() {
    fn gingham(x: f32, y: f32) -> f32 {
        let stripe = |at: f32| (at * std::f32::consts::TAU / 12.0).sin();
        if x < 480.0 { 128.0 + 50.0 * (stripe(x) + stripe(y)) } else { cloth(x, y) }
    }
    let error = error(gingham, [12.0, 0.0, 0.0, 0.0], |_, grey| grey).unwrap();
    assert!(error < 0.15, "{error} px");
}

#[test]
fn another_view_and_a_covered_lens_are_refused() {
    assert_eq!(error(cloth, [300.0, 170.0, 0.0, 0.0], |_, grey| grey), None);
    assert_eq!(error(cloth, [0.0; 4], |_, _| 8.0), None);
}

#[test]
fn renewed_patches_hold_a_table_that_is_covered_bit_by_bit() {
    let covered = |up_to: f32, shift: f32| {
        drawn(|x, y| if x - shift < up_to { cloth(y, x - shift) } else { cloth(x - shift, y) })
    };
    let mut registration = Registration::new(Picture::new(&covered(0.0, 0.0), SIZE), |_| true);
    for up_to in [400.0, 700.0] {
        let table = covered(up_to, 0.0);
        assert!(registration.register(Picture::new(&table, SIZE)).is_some() && registration.is_stale());
        registration.renew(Picture::new(&table, SIZE), |_| true);
    }
    let motion = registration.register(Picture::new(&covered(1000.0, 1.5), SIZE)).unwrap().motion;
    assert!(motion.map(Pixel::new(400.0, 300.0)).distance(Pixel::new(401.5, 300.0)) < 0.1);
}
