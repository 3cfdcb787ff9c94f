//! `brikscope cameras`: the webcams and their modes.

use vision::CameraInfo;

use super::Output;
use crate::failure::Failure;

pub(crate) fn run(output: Output) -> Result<(), Failure> {
    let cameras = webcam::webcams().map_err(Failure::other)?;
    if cameras.is_empty() {
        return output.show(&cameras, "No webcam is connected. Plug one in, or use a phone's stream or a photo.");
    }
    output.show(&cameras, cameras.iter().map(describe).collect::<Vec<_>>().join("\n\n"))
}

fn describe(camera: &CameraInfo) -> String {
    let mut lines = vec![format!("camera:{}  {}", camera.index, camera.id)];
    lines.extend(camera.problem.clone());
    for (rank, mode) in camera.modes.iter().enumerate() {
        lines.push(format!("{mode}{}", if rank == 0 { " (preferred)" } else { "" }));
    }
    lines.join("\n  ")
}
