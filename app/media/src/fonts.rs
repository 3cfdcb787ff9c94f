//! The bundled typefaces, shared by the window and the CPU painter. Their licences are beside the files.

/// Inter Regular, for running text.
pub const REGULAR: &[u8] = include_bytes!("../fonts/Inter-Regular.otf");
/// Inter SemiBold, for labels and headings.
pub const BOLD: &[u8] = include_bytes!("../fonts/Inter-SemiBold.otf");
/// DejaVu Sans, for the symbols and scripts that Inter lacks.
pub const FALLBACK: &[u8] = include_bytes!("../fonts/DejaVuSans.ttf");
