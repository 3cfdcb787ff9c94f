//! Conversions from one layout of pixels to another.

use calibration::PictureSize;
use opencv::core::{Mat, Vec2b, Vec3b, Vec4b};
use opencv::imgproc;
use opencv::prelude::DataType;

use super::planes::PlaneError;

/// From which layout to which. Y, U and V are BT.601 in video range, and need an even size.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Conversion {
    RgbToGrey,
    RgbaToGrey,
    GreyToRgba,
    RgbToRgba,
    I420ToRgba,
    Nv12ToRgba,
    YuyvToRgba,
    RgbaToI420,
}

/// A picture of `size` in another layout. It is an error if `input` is not as long as its layout and size say.
pub(crate) fn convert(input: &[u8], size: PictureSize, conversion: Conversion) -> Result<Vec<u8>, PlaneError> {
    if size.area() == 0 {
        return Ok(Vec::new());
    }
    // OpenCV takes the U and V planes as further rows under the Y plane.
    let planar = PictureSize::new(size.width, size.height / 2 * 3);
    Ok(match conversion {
        Conversion::RgbToGrey => run::<Vec3b, u8>(input, size, size, imgproc::COLOR_RGB2GRAY),
        Conversion::RgbaToGrey => run::<Vec4b, u8>(input, size, size, imgproc::COLOR_RGBA2GRAY),
        Conversion::GreyToRgba => run::<u8, Vec4b>(input, size, size, imgproc::COLOR_GRAY2RGBA),
        Conversion::RgbToRgba => run::<Vec3b, Vec4b>(input, size, size, imgproc::COLOR_RGB2RGBA),
        Conversion::I420ToRgba => run::<u8, Vec4b>(input, planar, size, imgproc::COLOR_YUV2RGBA_I420),
        Conversion::Nv12ToRgba => run::<u8, Vec4b>(input, planar, size, imgproc::COLOR_YUV2RGBA_NV12),
        Conversion::YuyvToRgba => run::<Vec2b, Vec4b>(input, size, size, imgproc::COLOR_YUV2RGBA_YUY2),
        Conversion::RgbaToI420 => run::<Vec4b, u8>(input, size, planar, imgproc::COLOR_RGBA2YUV_I420),
    }?)
}

fn run<In: DataType, Out: DataType>(
    input: &[u8],
    from: PictureSize,
    to: PictureSize,
    code: i32,
) -> opencv::Result<Vec<u8>> {
    let mut bytes = vec![0; to.area() * size_of::<Out>()];
    let input = Mat::new_rows_cols_with_bytes::<In>(from.height as i32, from.width as i32, input)?;
    let mut output = Mat::new_rows_cols_with_bytes_mut::<Out>(to.height as i32, to.width as i32, &mut bytes)?;
    imgproc::cvt_color_def(&input, &mut output, code)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_of_the_wrong_length_is_an_error_and_an_empty_picture_is_not() {
        assert!(convert(&[0; 12], PictureSize::new(4, 4), Conversion::I420ToRgba).is_err());
        assert!(convert(&[0; 24], PictureSize::new(4, 4), Conversion::RgbToGrey).is_err());
        assert_eq!(convert(&[], PictureSize::new(0, 4), Conversion::GreyToRgba), Ok(Vec::new()));
    }
}
