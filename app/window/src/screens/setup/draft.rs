//! What the host has said and the cameras have found so far, and the rig that it comes to.

use std::sync::Arc;

use battle::{Rig, RigCamera};
use calibration::{
    Anchor, Assumed, ClickedTable, Lens, MarkerRange, Pixel, Scale, SurveyError, Table, TableError, TagRole,
};
use live::{Coverage, Findings, FoundTable, SearchMethod, SearchRequest, SetupCamera};
use tabletop::{Inches, Millimetres, Point, Pose, TableSize};
use vision::{CameraChoice, ModeChoice, SourceSpec};

use super::lengths::Lengths;
use crate::shell::Shell;
use crate::table::FrameTexture;

/// How the table is marked out.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum AnchorLayout {
    /// Anchors lie anywhere round it.
    Anywhere,
    /// Anchors lie at the corners and edges of a table of the typed size.
    Measured,
    /// There are no anchors, and its corners are clicked.
    Corners,
    /// Anchors lie where this table says: as earlier in the battle, or as a file has it.
    Stated(Table),
}

/// One chosen source.
pub(super) struct DraftCamera {
    pub(super) spec: SourceSpec,
    pub(super) name: String,
    pub(super) thumbnail: FrameTexture,
    pub(super) camera: SetupCamera,
    pub(super) mirrored: bool,
    pub(super) lens: Option<Lens>,
    /// The table's corners that have been clicked so far.
    pub(super) corners: Vec<Pixel>,
    pub(super) findings: Option<Arc<Findings>>,
    /// The last time that the table was found, which stands while an arm hides the anchors.
    pub(super) found: Option<FoundTable>,
}

impl DraftCamera {
    /// Starts a source, behind the lens that was calibrated for it.
    pub(super) fn start(spec: SourceSpec, shell: &Shell) -> Self {
        let name = match (&spec, spec.webcam()) {
            (SourceSpec::File(path), _) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            (_, Some((choice, _))) => choice.name(),
            _ => spec.name(),
        };
        Self {
            name,
            thumbnail: FrameTexture::default(),
            lens: shell.home.preferences().ok().and_then(|last| last.lens(&spec.to_string()).cloned()),
            camera: SetupCamera::start(spec.clone(), shell.waker()),
            spec,
            mirrored: false,
            corners: Vec::new(),
            findings: None,
            found: None,
        }
    }

    pub(super) fn forget(&mut self) {
        self.findings = None;
        self.found = None;
    }

    /// The source as it is stored. A webcam is named by what it is, since its number may be another's tomorrow.
    pub(super) fn source(&self) -> String {
        let status = self.camera.feed().status();
        let (Some(id), Some((_, chosen))) = (status.camera, self.spec.webcam()) else { return self.spec.to_string() };
        // Play must open it in the mode that set-up has checked, even if a better one would start by then.
        let fallback = status.passed_over.and(status.mode).map(ModeChoice::from);
        SourceSpec::of_webcam(CameraChoice::Id(id), fallback.or(chosen)).to_string()
    }

    /// The camera as a rig holds it, with its pose if that `is_clicked`.
    pub(super) fn for_rig(&self, is_clicked: bool) -> RigCamera {
        RigCamera {
            source: self.source(),
            key: None,
            lens: self.lens.clone(),
            mirrored: self.mirrored,
            fixed: if is_clicked { self.found.as_ref().map(|found| found.camera.clone()) } else { None },
            depth_error: None,
        }
    }

    /// The shape of the table, once there is a picture with four corners clicked in it.
    pub(super) fn clicked_table(&self) -> Option<Result<ClickedTable, SurveyError>> {
        let (frame, _) = self.camera.picture()?;
        Some(ClickedTable::new(self.corners.as_slice().try_into().ok()?, frame.size(), self.lens.as_ref()))
    }
}

/// The set-up so far.
pub(super) struct SetupDraft {
    pub(super) cameras: Vec<DraftCamera>,
    pub(super) layout: AnchorLayout,
    pub(super) size: TableSize,
    /// What gives that size to a table whose corners are clicked.
    pub(super) lengths: Lengths,
    /// How far out its depth may then be, if that was not taped.
    pub(super) depth_error: Option<Inches>,
    /// The side of a figure's tag, as asked of the printer.
    pub(super) figure_tag: Millimetres,
    /// The size of what the printer made, over what was asked of it.
    pub(super) print_scale: f64,
    /// Whether anybody has measured that.
    pub(super) is_print_scale_known: bool,
    pub(super) scale: Scale,
    /// The table that was found from anchors lying anywhere.
    discovered: Option<Table>,
}

impl SetupDraft {
    /// A draft with no cameras, and the sizes of `last` time's table.
    pub(super) fn new(size: TableSize, last: Option<&Table>) -> Self {
        let standard = Table::standard(size);
        let last = last.filter(|last| last.family() == standard.family()).unwrap_or(&standard);
        let figure =
            last.tag_size(TagRole::Figure.first()).or(standard.tag_size(TagRole::Figure.first())).unwrap_or_default();
        let print_scale = last.print_scale();
        let figure_tag = Millimetres((figure.0 / print_scale * 10.0).round() / 10.0);
        Self {
            cameras: Vec::new(),
            layout: AnchorLayout::Anywhere,
            size: last.size(),
            lengths: Lengths::default(),
            depth_error: None,
            figure_tag,
            print_scale,
            is_print_scale_known: false,
            scale: Scale::AsPrinted,
            discovered: None,
        }
    }

    /// Whether lengths depend on how the printer scaled the anchors.
    pub(super) fn goes_by_print(&self) -> bool {
        let is_printed = matches!(
            (&self.layout, self.scale),
            (AnchorLayout::Anywhere, Scale::AsPrinted) | (AnchorLayout::Measured, _)
        );
        is_printed && !self.cameras.is_empty()
    }

    /// Whether the printed ruler must be measured before any length can be believed.
    pub(super) fn needs_ruler(&self) -> bool {
        self.goes_by_print() && !self.is_print_scale_known
    }

    /// Takes the scale that the printed ruler shows.
    pub(super) fn set_print_scale(&mut self, scale: f64) {
        self.is_print_scale_known = true;
        if scale != self.print_scale {
            self.print_scale = scale;
            self.forget();
        }
    }

    /// The printer's scale, if this set-up has measured it by the ruler or by a tape.
    pub(super) fn measured_print_scale(&self) -> Option<f64> {
        match (&self.layout, self.scale) {
            (AnchorLayout::Anywhere, Scale::Between(..)) => Some(self.table()?.print_scale()),
            _ => self.is_print_scale_known.then_some(self.print_scale),
        }
    }

    /// The standard layout at the typed size, with tags of the chosen size printed at `scale`.
    pub(super) fn sheets(&self, scale: f64) -> Result<Table, TableError> {
        let standard = Table::standard(self.size);
        let anchors = standard.anchors().iter().map(|&anchor| Anchor { size: anchor.size * scale, ..anchor });
        let markers = standard.markers().iter().map(|&range| {
            let is_larger = range.first != TagRole::Figure.first() && range.size > self.figure_tag;
            MarkerRange { size: (if is_larger { range.size } else { self.figure_tag }) * scale, ..range }
        });
        Table::new(standard.family(), self.size, anchors.collect(), markers.collect())
    }

    /// The table as it is now understood.
    pub(super) fn table(&self) -> Option<Table> {
        match &self.layout {
            AnchorLayout::Anywhere if !self.cameras.is_empty() => self.discovered.clone(),
            AnchorLayout::Stated(table) if !self.cameras.is_empty() => Some(table.clone()),
            _ => self.sheets(self.print_scale).ok(),
        }
    }

    /// Discards what was found, after a change that it does not hold for.
    pub(super) fn forget(&mut self) {
        self.discovered = None;
        self.cameras.iter_mut().for_each(DraftCamera::forget);
    }

    /// Tells each camera what to search for, and takes in what it has found. Once `settled`, a discovered table
    /// keeps its shape.
    pub(super) fn follow(&mut self, settled: bool) {
        if self.layout == AnchorLayout::Corners {
            self.size_by_corners();
        }
        let discovers = self.layout == AnchorLayout::Anywhere && !(settled && self.discovered.is_some());
        for index in 0..self.cameras.len() {
            let leads = discovers && index == 0;
            let method = self.method(&self.cameras[index], leads);
            let are_tag_sizes_stated = matches!(self.layout, AnchorLayout::Stated(_));
            let view = &mut self.cameras[index];
            view.camera.search_for(SearchRequest {
                mirrored: view.mirrored,
                lens: view.lens.clone(),
                method,
                are_tag_sizes_stated,
            });
            let Some(findings) = view.camera.findings() else { continue };
            if let Ok(found) = &findings.table {
                view.found = Some(found.clone());
                if leads {
                    self.discovered = Some(found.table.clone());
                }
            }
            view.findings = Some(findings);
        }
    }

    /// Works the table's size out from the first camera's corners and the lengths that are given.
    fn size_by_corners(&mut self) {
        let sized = self.given_size();
        if sized.is_none_or(|(size, _)| size != self.size) {
            self.forget();
        }
        if let Some((size, depth_error)) = sized {
            self.size = size;
            self.depth_error = depth_error;
        }
    }

    fn given_size(&self) -> Option<(TableSize, Option<Inches>)> {
        self.lengths.size(&self.cameras.first()?.clicked_table()?.ok()?)
    }

    fn method(&self, view: &DraftCamera, leads: bool) -> Option<SearchMethod> {
        Some(match self.layout {
            _ if leads => SearchMethod::Discover(self.sheets(self.print_scale).ok()?, self.scale),
            AnchorLayout::Corners => {
                self.given_size()?;
                SearchMethod::Corners(self.table()?, view.corners.as_slice().try_into().ok()?)
            }
            _ => SearchMethod::Survey(self.table()?),
        })
    }

    /// What all the cameras cover between them.
    pub(super) fn coverage(&self) -> Option<Coverage> {
        let mut each = self.cameras.iter().filter_map(|view| Some(&view.found.as_ref()?.coverage));
        let first = each.next()?.clone();
        Some(each.fold(first, Coverage::with))
    }

    /// Makes every length `factor` times as long, as when a tape shows that the printer shrank the sheets.
    pub(super) fn rescale(&mut self, factor: f64) -> Result<(), TableError> {
        let Some(table) = self.table() else { return Ok(()) };
        let table = scaled(&table, factor)?;
        self.forget();
        match &mut self.layout {
            AnchorLayout::Anywhere => {
                let asked = self.sheets(1.0)?.anchors().first().map(|anchor| anchor.size.0);
                let printed = table.anchors().first().map(|anchor| anchor.size.0);
                self.print_scale = printed.zip(asked).map_or(1.0, |(printed, asked)| printed / asked);
                self.is_print_scale_known = true;
                self.scale = Scale::AsPrinted;
                self.discovered = Some(table);
            }
            AnchorLayout::Stated(stated) => *stated = table,
            AnchorLayout::Measured => self.size = table.size(),
            AnchorLayout::Corners => self.lengths.set(table.size(), self.depth_error.is_none()),
        }
        Ok(())
    }

    /// The rig, once the first camera has found the table or there is no camera.
    pub(super) fn rig(&self) -> Option<Rig> {
        if self.cameras.first().is_some_and(|first| first.found.is_none()) {
            return None;
        }
        let is_clicked = self.layout == AnchorLayout::Corners;
        let depth_error = if is_clicked { self.depth_error } else { None };
        let camera = |view: &DraftCamera| RigCamera { depth_error, ..view.for_rig(is_clicked) };
        let table = self.table()?;
        // The size of tag that is picked for printing need not be that of the tags on the table.
        let assumed = match self.layout {
            AnchorLayout::Stated(_) => Assumed::default(),
            _ => Assumed::tag_sizes_of(&table),
        };
        Some(Rig { table, cameras: self.cameras.iter().map(camera).collect(), assumed })
    }
}

fn scaled(table: &Table, factor: f64) -> Result<Table, TableError> {
    let anchor = |anchor: &Anchor| {
        let at = Point::default().towards(anchor.pose.at, factor);
        Anchor { pose: Pose { at, ..anchor.pose }, size: anchor.size * factor, ..*anchor }
    };
    let markers = table.markers().iter().map(|&range| MarkerRange { size: range.size * factor, ..range });
    let size = TableSize { width: table.size().width * factor, depth: table.size().depth * factor };
    Table::new(table.family(), size, table.anchors().iter().map(anchor).collect(), markers.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tag_sizes_and_a_printers_shrinkage_come_back_from_last_times_table() {
        let draft = SetupDraft { figure_tag: Millimetres(51.2), ..SetupDraft::new(TableSize::default(), None) };
        let table = draft.sheets(0.94).unwrap();
        assert_eq!(
            table.tag_size(TagRole::Vehicle.first()),
            table.tag_size(TagRole::Figure.first()),
            "no tag is smaller than a figure's"
        );
        let next = SetupDraft::new(TableSize::default(), Some(&table));
        assert_eq!(next.figure_tag, Millimetres(51.2));
        assert!((next.print_scale - 0.94).abs() < 1e-9);
    }
}
