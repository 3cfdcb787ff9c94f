//! Binds pages into a PDF file.

use pdf_writer::{Finish, Name, Pdf, Rect, Ref, TextStr};

use super::canvas::POINTS_PER_MILLIMETRE;
use super::font::Font;
use super::page::{Page, Paper};

pub(super) fn bind(title: &str, pages: Vec<Page>, paper: Paper) -> Vec<u8> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let (tree, count) = (next.bump(), pages.len());
    // Asks print dialogs to start at 100% instead of shrinking the page to fit.
    pdf.catalog(next.bump()).pages(tree).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
    pdf.document_info(next.bump()).title(TextStr(title)).creator(TextStr("brikscope"));
    let fonts = [Font::Regular, Font::Bold].map(|font| (font.name(), font.embed(&mut pdf, &mut next)));

    let (width, height) = paper.size();
    let bounds = Rect::new(0.0, 0.0, width * POINTS_PER_MILLIMETRE, height * POINTS_PER_MILLIMETRE);
    let mut leaves = Vec::new();
    for (number, page) in (1..).zip(pages) {
        let (leaf, content) = (next.bump(), next.bump());
        pdf.stream(content, &page.finish(paper, number, count));
        pdf.page(leaf).parent(tree).media_box(bounds).contents(content).resources().fonts().pairs(fonts).finish();
        leaves.push(leaf);
    }
    pdf.pages(tree).count(count as i32).kids(leaves);
    pdf.finish()
}
