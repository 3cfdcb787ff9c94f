//! From table space to a screen.

use tabletop::{Degrees, Inches, Point};

use super::label::Attachment;
use super::layout::LabelRequest;
use super::{Colour, Drawing, Ends, LabelLayout, Overlay, Pen, Rect, Spot, Stroke};

/// Straight lines are cut into steps of this length, so that they bend with the lens.
const STEP: Inches = Inches(2.0);
const MOST_STEPS: f64 = 64.0;

/// A way of seeing the table on a screen.
#[derive(Clone, Copy)]
pub struct Viewport<'a> {
    /// Where a point of the table appears, if it does.
    pub project: &'a dyn Fn(Point) -> Option<Spot>,
    /// The width of a line of bold text of a given size.
    pub measure: &'a dyn Fn(&str, f32) -> f32,
    /// What is in sight. Labels stay inside it.
    pub bounds: Rect,
    /// The size of text and lines: 1 suits a view about 720 high.
    pub scale: f32,
}

impl Viewport<'_> {
    fn spot(&self, point: Point) -> Option<Spot> {
        (self.project)(point).filter(|[x, y]| x.abs() < 1e6 && y.abs() < 1e6)
    }

    /// The rectangle that an attachment fills, if any of it is in sight.
    pub(super) fn patch(&self, attachment: Attachment) -> Option<Rect> {
        let rim = [0.0, 90.0, 180.0, 270.0].map(|heading| attachment.at.stepped(Degrees(heading), attachment.radius));
        Rect::around(rim.into_iter().filter_map(|point| self.spot(point)))
            .filter(|rect| rect.grown(1.0).overlaps(self.bounds))
    }
}

impl Overlay {
    /// The overlay as `view` shows it. `layout` remembers the labels' places from one call to the next.
    pub fn project(&self, view: &Viewport<'_>, layout: &mut LabelLayout) -> Drawing {
        self.project_within(view, view.bounds, layout)
    }

    /// As [`project`](Self::project), with the labels kept inside `room`, clear of whatever covers the view's edges.
    pub fn project_within(&self, view: &Viewport<'_>, room: Rect, layout: &mut LabelLayout) -> Drawing {
        let mut drawing = Drawing::default();
        let mut strokes: Vec<&Stroke> = self.strokes.iter().collect();
        strokes.sort_by_key(|stroke| stroke.layer);
        strokes.into_iter().for_each(|stroke| stroke.paint(view, &mut drawing));
        self.marks.iter().filter(|marks| marks.opacity > 0.0).for_each(|marks| marks.paint(view, &mut drawing));
        if self.labels.is_empty() {
            layout.clear();
        } else {
            self.paint_labels(view, room, layout, &mut drawing);
        }
        drawing
    }

    fn paint_labels(&self, view: &Viewport<'_>, room: Rect, layout: &mut LabelLayout, drawing: &mut Drawing) {
        let request =
            |label| Some(LabelRequest { label, attachment: view.patch(label.attachment)?, size: label.size(view) });
        let requests: Vec<LabelRequest<'_>> = self.labels.iter().filter_map(request).collect();
        let patches = |all: &[Attachment]| all.iter().filter_map(|&one| view.patch(one)).collect::<Vec<Rect>>();
        let (mut bodies, keep_clear) = (patches(&self.bodies), patches(&self.keep_clear));
        let marks = self.marks.iter().filter_map(|marks| marks.places(view));
        bodies.extend(marks.flat_map(|(icons, gauge)| icons.into_iter().chain(gauge)));
        let places = layout.place(&requests, [&bodies, &keep_clear], room.grown(-3.0 * view.scale), view.scale);
        let placed = requests.iter().zip(places).filter_map(|(request, place)| Some((request, place?)));
        let placed: Vec<_> = placed.filter(|(request, _)| request.label.opacity > 0.0).collect();
        for (request, place) in &placed {
            // A line ties each label to its own piece, however near another stands.
            let (middle, [across, down]) =
                (request.attachment.centre(), request.attachment.size().map(|side| side * 0.4));
            let end = place.nearest(middle);
            let [x, y] = way(middle, end);
            let start = [middle[0] + x * across, middle[1] + y * down];
            if end != middle {
                let pen = Pen::solid(Colour::WHITE.faded(0.85 * request.label.opacity), 1.1);
                pen.paint(&[vec![start, end]], false, view.scale, drawing);
            }
        }
        placed.iter().for_each(|(request, place)| request.label.paint(*place, view, drawing));
    }
}

impl Stroke {
    fn paint(&self, view: &Viewport<'_>, drawing: &mut Drawing) {
        let spots = self.spots(view);
        let in_sight = Rect::around(spots.iter().flatten().copied());
        if !in_sight.is_some_and(|rect| rect.grown(24.0 * view.scale).overlaps(view.bounds)) {
            return;
        }
        let mut runs: Vec<Vec<Spot>> =
            spots.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect();
        let mut closed = self.ends == Ends::Closed && runs.len() == 1;
        if closed {
            runs[0].pop();
            drawing.fill(runs[0].clone(), self.pen.fill);
        }
        let head = match runs.last_mut() {
            Some(run) if self.ends == Ends::Arrow => self.cut_head(run, view.scale),
            _ => None,
        };
        let bars = if self.ends == Ends::Bars { bars(&runs, view.scale) } else { Vec::new() };
        if self.pen.dashed {
            if closed {
                runs[0].extend(spots[0]);
            }
            let dash = view.scale * (4.0 + 1.5 * self.pen.width);
            runs = runs.iter().flat_map(|run| dashes(run, dash, view.bounds)).collect();
            closed = false;
        }
        runs.extend(bars);
        self.pen.paint(&runs, closed, view.scale, drawing);
        if let Some(head) = head {
            self.pen.paint(&[head.to_vec()], true, view.scale * 1.5 / self.pen.width, drawing);
            drawing.fill(head.to_vec(), self.pen.colour);
        }
        if let (Ends::Pin, [Some(point)]) = (self.ends, &spots[..]) {
            self.paint_pin(*point, view.scale, drawing);
        }
    }

    /// The line on the screen. A closed one ends where it began.
    fn spots(&self, view: &Viewport<'_>) -> Vec<Option<Spot>> {
        let first = self.points.first().copied();
        let closing = if self.ends == Ends::Closed { first } else { None };
        let onward = self.points.iter().copied().skip(1).chain(closing);
        let steps = self.points.iter().zip(onward).flat_map(|(&from, to)| {
            let count = (from.distance(to).0 / STEP.0).ceil().clamp(1.0, MOST_STEPS);
            (1..=count as u32).map(move |step| from.towards(to, f64::from(step) / count))
        });
        first.into_iter().chain(steps).map(|point| view.spot(point)).collect()
    }

    /// Shortens `run` to make room for an arrowhead, and gives the head's corners.
    fn cut_head(&self, run: &mut Vec<Spot>, scale: f32) -> Option<[Spot; 3]> {
        let length = scale * (7.0 + 2.2 * self.pen.width);
        let tip = *run.last()?;
        let behind = run.iter().rposition(|&spot| distance(spot, tip) > length)?;
        let [x, y] = way(run[behind], tip).map(|share| share * length);
        let neck = [tip[0] - x, tip[1] - y];
        run.truncate(behind + 1);
        run.push(neck);
        Some([tip, [neck[0] - y * 0.45, neck[1] + x * 0.45], [neck[0] + y * 0.45, neck[1] - x * 0.45]])
    }

    fn paint_pin(&self, point: Spot, scale: f32, drawing: &mut Drawing) {
        let head = [point[0] + 5.0 * scale, point[1] - 13.0 * scale];
        Pen::solid(Colour::WHITE.faded(self.pen.colour.opacity()), 1.5).paint(
            &[vec![point, head]],
            false,
            scale,
            drawing,
        );
        drawing.dot(head, 5.2 * scale, self.pen.edging());
        drawing.dot(head, 4.0 * scale, self.pen.colour);
    }
}

impl Pen {
    fn edging(self) -> Colour {
        Colour::INK.faded(0.6 * self.colour.opacity())
    }

    fn paint(self, runs: &[Vec<Spot>], closed: bool, scale: f32, drawing: &mut Drawing) {
        if self.width > 0.0 {
            let edged = (self.width + self.width.min(2.4)) * scale;
            runs.iter().for_each(|run| drawing.line(run.clone(), closed, edged, self.edging()));
            runs.iter().for_each(|run| drawing.line(run.clone(), closed, self.width * scale, self.colour));
        }
    }
}

fn distance(a: Spot, b: Spot) -> f32 {
    (b[0] - a[0]).hypot(b[1] - a[1])
}

/// One unit from `from` towards `to`.
fn way(from: Spot, to: Spot) -> Spot {
    let length = distance(from, to).max(f32::EPSILON);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

fn bars(runs: &[Vec<Spot>], scale: f32) -> Vec<Vec<Spot>> {
    let bar = |[end, next]: [Spot; 2]| {
        let [x, y] = way(end, next).map(|share| share * 7.0 * scale);
        vec![[end[0] - y, end[1] + x], [end[0] + y, end[1] - x]]
    };
    let start = runs.first().and_then(|run| run.first_chunk().copied());
    let end = runs.last().and_then(|run| run.last_chunk()).map(|&[next, end]| [end, next]);
    start.into_iter().chain(end).map(bar).collect()
}

/// The dashes along `run`, leaving out its steps that are not in `bounds`.
fn dashes(run: &[Spot], dash: f32, bounds: Rect) -> Vec<Vec<Spot>> {
    let (dash, period) = (dash.max(1.0), dash.max(1.0) * 1.7);
    let mut dashes: Vec<Vec<Spot>> = Vec::new();
    let mut gone = 0.0;
    for step in run.windows(2) {
        let (length, [x, y]) = (distance(step[0], step[1]), way(step[0], step[1]));
        let along = |far: f32| [step[0][0] + x * far, step[0][1] + y * far];
        if Rect::around([step[0], step[1]]).is_some_and(|rect| rect.grown(dash).overlaps(bounds)) {
            for start in (0..).map(|count| count as f32 * period - gone).take_while(|&start| start < length) {
                let end = along((start + dash).min(length));
                match dashes.last_mut() {
                    _ if start + dash <= 0.0 => {}
                    Some(last) if start < 0.0 && last.last().is_some_and(|&spot| distance(spot, step[0]) < 0.1) => {
                        last.push(end)
                    }
                    _ => dashes.push(vec![along(start.max(0.0)), end]),
                }
            }
        }
        gone = (gone + length) % period;
    }
    dashes
}
