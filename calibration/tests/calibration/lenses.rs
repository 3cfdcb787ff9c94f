//! The lens model and lens files.

use brikscope_calibration::{Lens, PictureSize, Pixel};
use text::Document;

const SIZE: PictureSize = PictureSize::new(1280, 720);
const DISTORTION: [f64; 14] =
    [-0.3, 0.1, 0.002, -0.001, -0.02, 0.05, 0.01, 0.003, 0.004, -0.002, 0.003, 0.001, 0.02, -0.03];

const ROS: &str = "image_width: 1280
image_height: 720
camera_matrix:
  rows: 3
  cols: 3
  data: [900, 0, 640, 0, 910, 360, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.3, 0.1, 2e-3, -1.e-03, -0.02]
";

fn lens(coefficients: usize) -> Lens {
    Lens::new(Some(SIZE), [900.0, 910.0], Pixel::new(640.0, 360.0), &DISTORTION[..coefficients]).unwrap()
}

fn parse(text: &str) -> Result<Lens, String> {
    Lens::parse(&Document::new("lens.yml", text)).map_err(|problem| problem.to_string())
}

/// The pixels are those of OpenCV 4.6's `projectPoints`.
#[test]
fn every_model_projects_as_opencv_does_and_back() {
    for (coefficients, expected) in [
        (4, [1082.8478, 116.2823]),
        (5, [1082.2492, 116.6124]),
        (8, [1072.9746, 121.7275]),
        (12, [1074.1103, 122.9392]),
        (14, [1078.3680, 120.9399]),
    ] {
        let lens = lens(coefficients);
        let pixel = lens.project([0.55, -0.3]).unwrap();
        assert!(pixel.distance(expected.into()) < 1e-3, "{coefficients}: {pixel:?}");
        let [x, y] = lens.ray(pixel).unwrap();
        assert!((x - 0.55).hypot(y + 0.3) < 1e-8);
        assert_eq!(parse(&lens.to_yaml()).as_ref(), Ok(&lens));
        assert_eq!(serde_json::from_str::<Lens>(&serde_json::to_string(&lens).unwrap()).unwrap(), lens);
    }
}

#[test]
fn a_ray_beyond_the_fold_does_not_come_back_into_the_picture() {
    let lens = Lens::new(Some(SIZE), [900.0; 2], SIZE.centre(), &[-0.3, 0.0, 0.0, 0.0]).unwrap();
    assert_eq!((lens.project([1.7, 0.0]), lens.ray(Pixel::new(2000.0, 360.0))), (None, None));
}

#[test]
fn a_lens_scales_to_its_own_shape_and_names_both_sizes_otherwise() {
    let (small, large) = (lens(5), lens(5).fitted_to(PictureSize::new(1920, 1080)).unwrap());
    let expected = small.project([0.4, 0.2]).unwrap().rescaled(SIZE, PictureSize::new(1920, 1080));
    assert!(large.project([0.4, 0.2]).unwrap().distance(expected) < 1e-9);
    for other in [PictureSize::new(640, 480), PictureSize::new(720, 1280)] {
        let message = small.fitted_to(other).unwrap_err().to_string();
        assert!(message.contains("1280x720") && message.contains(&other.to_string()), "{message}");
    }
}

#[test]
fn a_lens_with_no_size_suits_pictures_that_it_is_centred_on() {
    let lens = parse(&ROS.replace("image_", "# ")).unwrap();
    assert_eq!(lens.fitted_to(SIZE).unwrap().focal(), [900.0, 910.0]);
    assert!(lens.fitted_to(PictureSize::new(1920, 1080)).unwrap_err().to_string().contains("1920x1080"));
}

#[test]
fn each_format_gives_the_same_lens() {
    let xml = r#"<?xml version="1.0"?>
<opencv_storage><image_Width>1280</image_Width><image_Height>720</image_Height>
<Camera_Matrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt>
  <data>900. 0. 640. 0. 910. 360. 0. 0. 1.</data></Camera_Matrix>
<dist_coeffs type_id="opencv-matrix"><rows>5</rows><cols>1</cols><dt>d</dt>
  <data>-0.3 0.1 0.002 -0.001 -0.02</data></dist_coeffs></opencv_storage>"#;
    let dumped = "K:\n- [900, 0, 640]\n- [0, 910, 360]\n- [0, 0, 1]\nD: [[-0.3, 0.1, 0.002, -0.001, -0.02]]\nimg_size: [1280, 720]";
    let windows = format!("\u{feff}{}", lens(5).to_yaml().replace('\n', "\r\n"));
    for text in [ROS, xml, dumped, &windows] {
        assert_eq!(parse(text), Ok(lens(5)), "{text}");
    }
}

#[test]
fn broken_lens_files_are_refused_with_the_cause() {
    for (from, to, message) in [
        ("900", ".Nan", "line 3: camera_matrix holds \".Nan\""),
        ("900", "-900", "focal length"),
        (", 0, 0, 1]", "]", "line 3: camera_matrix must be the nine numbers"),
        ("camera_matrix", "camera_matrx", "has no camera_matrix"),
        (", -0.02]", ", 0, 0]", "6 distortion coefficients"),
        ("plumb_bob", "omni", "line 7: distortion_model is \"omni\", an unknown model"),
        ("image_height: 720", "", "line 1: image_width needs both"),
        ("image_width", "brikscope_version: 2\nimage_width", "brikscope_version 2 is newer"),
        ("0, 1]", "0, 1", "not valid YAML"),
        (ROS, "<opencv_storage><K>", "not valid XML"),
        (ROS, &"<a>".repeat(50_000), "XML"),
        (ROS, &("<a>".repeat(50_000) + &"</a>".repeat(50_000)), "XML"),
        (ROS, &"[".repeat(50_000), "not valid YAML"),
    ] {
        let refusal = parse(&ROS.replace(from, to)).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_turned_lens_puts_each_ray_where_the_turned_picture_has_it() {
    let (upright, [x, y]) = (lens(14), [0.4, -0.25]);
    let (at, [clockwise, counter_clockwise]) =
        (upright.project([x, y]).unwrap(), [1, 3].map(|quarters| upright.turned(quarters)));
    // A tilted sensor's two angles do not quite commute.
    assert!(clockwise.project([-y, x]).unwrap().distance(Pixel::new(719.0 - at.y, at.x)) < 0.3);
    assert!(counter_clockwise.project([y, -x]).unwrap().distance(Pixel::new(at.y, 1279.0 - at.x)) < 0.3);
    assert!(upright.check_shape(SIZE.turned()).is_ok() && upright.check_shape(PictureSize::new(480, 640)).is_err());
}

#[test]
fn a_fisheye_file_puts_each_ray_where_its_own_formula_does() {
    for (focal, k) in [(800.0, [-0.04, 0.01, -0.02, 0.006]), (620.0, [0.08, -0.03, 0.01, -0.002]), (1400.0, [0.0; 4])] {
        let file = format!(
            "image_width: 1280\nimage_height: 720\ndistortion_model: equidistant\nK: [{focal}, 0, 640, 0, {focal}, 360, 0, 0, 1]\nD: {k:?}\n"
        );
        let lens = parse(&file).unwrap();
        let radius =
            |angle: f64| focal * angle * (1.0 + (1..=4).map(|i| k[i - 1] * angle.powi(2 * i as i32)).sum::<f64>());
        for angle in (0..60).map(|step| 0.02 * f64::from(step)).take_while(|&angle| radius(angle) < 730.0) {
            let miss = lens.project([angle.tan(), 0.0]).unwrap().x - 640.0 - radius(angle);
            assert!(miss.abs() < 0.15, "{k:?} at {angle}: {miss}");
        }
    }
}
