//! Conversions between pixel layouts.

use calibration::PictureSize;
use nalgebra::{Matrix3, Vector3};

use super::jpeg;
use super::pixels::{Coding, Colour, ColourMatrix, Pixels, even};
use crate::cv::colour::{self, Conversion};

/// BT.2020's red, green and blue in those of sRGB. It is meant for linear light; on coded values it is exact for greys
/// and close for all but the deepest colours.
const FROM_WIDE_GAMUT: Matrix3<f64> =
    Matrix3::new(1.6605, -0.5876, -0.0729, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1188);

/// Converts a buffer of a frame's own. Every way of making a frame checks its buffers against its size, so a refusal
/// is a bug in this crate, and must not pass for a black picture.
#[expect(clippy::expect_used, reason = "no input can cause it")]
pub(super) fn converted(buffer: &[u8], size: PictureSize, conversion: Conversion) -> Vec<u8> {
    colour::convert(buffer, size, conversion).expect("a frame's buffers fit its size")
}

pub(super) fn rgba(pixels: &Pixels) -> Vec<u8> {
    let size = pixels.size;
    let grey = || converted(&pixels.luma, size, Conversion::GreyToRgba);
    match &pixels.colour {
        Colour::Grey => grey(),
        Colour::Rgb(rgb) => converted(rgb, size, Conversion::RgbToRgba),
        Colour::Rgba(rgba) => rgba.clone(),
        Colour::I420(planes, coding) if *coding == Coding::default() => converted(planes, size, Conversion::I420ToRgba),
        Colour::I420(planes, coding) => converted(&recoded(size, planes, *coding), size, Conversion::I420ToRgba),
        Colour::Nv12(planes) => converted(planes, size, Conversion::Nv12ToRgba),
        Colour::Yuyv(pairs) => converted(pairs, size, Conversion::YuyvToRgba),
        Colour::Jpeg(bytes) => jpeg::rgba(bytes).unwrap_or_else(grey),
    }
}

pub(super) fn i420(pixels: &Pixels) -> Vec<u8> {
    match &pixels.colour {
        Colour::I420(planes, coding) if *coding == Coding::default() => planes.clone(),
        Colour::I420(planes, coding) => recoded(pixels.size, planes, *coding),
        Colour::Rgba(rgba) => i420_of_rgba(pixels.size, rgba),
        _ => i420_of_rgba(pixels.size, &rgba(pixels)),
    }
}

pub(super) fn mirrored(pixels: &Pixels) -> Pixels {
    let (size, width) = (pixels.size, pixels.size.width as usize);
    let colour = match &pixels.colour {
        Colour::Grey => Colour::Grey,
        Colour::I420(planes, coding) => {
            let mut planes = planes.clone();
            let (y, chroma) = planes.split_at_mut(size.area());
            reverse_rows(y, width);
            reverse_rows(chroma, width / 2);
            Colour::I420(planes, *coding)
        }
        _ => {
            let mut rgba = rgba(pixels);
            reverse_rows(rgba.as_chunks_mut::<4>().0, width);
            Colour::Rgba(rgba)
        }
    };
    let mut luma = pixels.luma.clone();
    reverse_rows(&mut luma, width);
    Pixels { size, luma, colour }
}

fn reverse_rows<T>(samples: &mut [T], width: usize) {
    samples.chunks_exact_mut(width.max(1)).for_each(<[T]>::reverse);
}

fn i420_of_rgba(size: PictureSize, rgba: &[u8]) -> Vec<u8> {
    let kept = even(size);
    let planes = |rgba: &[u8]| converted(rgba, kept, Conversion::RgbaToI420);
    if kept == size {
        return planes(rgba);
    }
    let rows = rgba.chunks_exact(size.width.max(1) as usize * 4).take(kept.height as usize);
    planes(&rows.map(|row| &row[..kept.width as usize * 4]).collect::<Vec<_>>().concat())
}

/// The same colours in BT.601 video range, the only coding that OpenCV knows.
fn recoded(size: PictureSize, planes: &[u8], coding: Coding) -> Vec<u8> {
    /// In fixed point, with twelve bits of fraction.
    const ONE: i32 = 1 << 12;
    let gamut = if coding.is_wide_gamut { FROM_WIDE_GAMUT } else { Matrix3::identity() };
    let change = from_rgb(Coding::default()) * gamut * from_rgb(coding).try_inverse().unwrap_or_else(Matrix3::identity);
    let change = change.map(|weight| (weight * f64::from(ONE)).round() as i32);
    let level = |sum: i32, zero: i32| ((sum + zero * ONE + ONE / 2) >> 12).clamp(0, 255) as u8;
    let tint = |row: usize, (&u, &v): (&u8, &u8)| {
        change[(row, 1)] * (i32::from(u) - 128) + change[(row, 2)] * (i32::from(v) - 128)
    };

    let (width, black) = (size.width as usize, if coding.full_range { 0 } else { 16 });
    let (y, chroma) = planes.split_at(size.area());
    let (u, v) = chroma.split_at(chroma.len() / 2);
    let mut output = Vec::with_capacity(planes.len());
    let mut lifts = Vec::with_capacity(width);
    for (rows, (u, v)) in y.chunks_exact(2 * width).zip(u.chunks_exact(width / 2).zip(v.chunks_exact(width / 2))) {
        lifts.clear();
        lifts.extend(u.iter().zip(v).flat_map(|pair| [tint(0, pair); 2]));
        for row in rows.chunks_exact(width) {
            output
                .extend(row.iter().zip(&lifts).map(|(&y, lift)| level(change.m11 * (i32::from(y) - black) + lift, 16)));
        }
    }
    for row in [1, 2] {
        output.extend(u.iter().zip(v).map(|pair| level(tint(row, pair), 128)));
    }
    output
}

/// Takes red, green and blue from 0 to 1 to Y, U and V, measured from black and from grey.
fn from_rgb(coding: Coding) -> Matrix3<f64> {
    // Each standard's weights of red and blue in brightness.
    let (red, blue) = match coding.matrix {
        ColourMatrix::Bt601 => (0.299, 0.114),
        ColourMatrix::Bt709 => (0.2126, 0.0722),
        ColourMatrix::Bt2020 => (0.2627, 0.0593),
    };
    let (y_span, chroma_span) = if coding.full_range { (255.0, 255.0) } else { (219.0, 224.0) };
    let y = Vector3::new(red, 1.0 - red - blue, blue);
    let u = (Vector3::z() - y) / (2.0 - 2.0 * blue);
    let v = (Vector3::x() - y) / (2.0 - 2.0 * red);
    Matrix3::from_columns(&[y * y_span, u * chroma_span, v * chroma_span]).transpose()
}
