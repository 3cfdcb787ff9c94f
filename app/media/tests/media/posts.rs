//! The report as posts: their markup, their limits and their pictures' addresses.

use std::ops::ControlFlow;
use std::sync::Arc;

use battle::{Command, StoryEdit};
use bbscope::{BBCode, BBCodeTagConfig, ScopeInfo};
use brikscope_media::{Addresses, Place, Report, Style};

use crate::skirmish::{HOSTILE, Skirmish};

fn report(skirmish: &Skirmish) -> Report {
    Report::new(&skirmish.battle, None, Style::default(), &mut |_, _| ControlFlow::Continue(())).unwrap()
}

/// A battle with a kill, markup for names, and 70,000 characters of introductions.
fn long_report() -> Report {
    let mut skirmish = Skirmish::new();
    skirmish.photograph(0.0, 80);
    skirmish.rename_with_malice();
    skirmish.shoot(1.0, true);
    skirmish.turn(2.0, 2);
    for turn in [None, Some(0), Some(1), Some(2)] {
        let text = "@everyone [b]and u/ann, 将軍 & all. ".repeat(520);
        skirmish.battle.run(Command::EditStory(StoryEdit::Introduction { turn, text })).unwrap();
    }
    report(&skirmish)
}

fn hosted(report: &Report) -> Addresses {
    let links: String = report.pictures().map(|it| format!("https://pictures.example/x/{}\n", it.name)).collect();
    Addresses::read(&links, report).unwrap()
}

#[test]
fn the_bbcode_renders_whole_in_another_parser_within_phpbbs_limits() {
    let mut size = Vec::new();
    let emit = ScopeInfo::basic(Arc::new(|_, body: &str, _| format!("<big>{body}</big>")));
    BBCode::add_tagmatcher(&mut size, "size", emit, None, None).unwrap();
    let (parser, report) = (BBCode::from_config(BBCodeTagConfig::default(), Some(size)).unwrap(), long_report());
    for addresses in [hosted(&report), Addresses::default()] {
        let posts = report.posts(Place::Forum, &addresses);
        assert!(posts.len() == 2 && posts.iter().all(|post| post.text.chars().count() <= 60_000));
        let html: String = posts.iter().map(|post| parser.parse(&post.text)).collect();
        assert!(!html.replace("[\u{200b}", "").contains('['), "a tag is left over");
        assert_eq!(html.matches("[\u{200b}b]and").count(), 4 * 520, "typed text is lost, or read as markup");
        let pictures = if addresses == Addresses::default() { 0 } else { report.pictures().count() };
        assert_eq!(html.matches("<img").count(), pictures);
        assert!(!html.contains("<script") && posts[0].text.replace('\u{200b}', "").contains(HOSTILE[1]));
    }
    assert!(report.pictures().count() > 3 && report.pictures().all(|picture| picture.bytes.len() <= 256 * 1024));
}

#[test]
fn discord_and_reddit_get_everything_once_in_posts_that_fit_and_call_nobody() {
    let report = long_report();
    for (place, call) in [(Place::Discord, "@everyone"), (Place::Reddit, " u/ann")] {
        let posts = report.posts(place, &hosted(&report));
        assert!(
            posts.len() > 1 && posts.iter().all(|post| post.text.encode_utf16().count() <= place.most_characters())
        );
        let text: String = posts.iter().map(|post| post.text.as_str()).collect();
        assert!(text.matches("将軍").count() == 4 * 520 && !text.contains(call));
        let pictures = posts.iter().flat_map(|post| &post.pictures);
        assert!(pictures.eq(report.pictures().map(|picture| &picture.name)));
        assert!(posts.iter().all(|post| post.pictures.iter().all(|name| post.text.contains(name))));
    }
}

#[test]
fn addresses_go_by_name_or_in_order_however_the_host_wraps_them() {
    let report = report(&Skirmish::new());
    let names: Vec<&str> = report.pictures().map(|picture| picture.name.as_str()).collect();
    assert_eq!(names, ["001-map.png", "002-map.png", "003-chart.png"]);
    let read = |pasted: &str| {
        let addresses = Addresses::read(pasted, &report).map_err(|why| why.to_string())?;
        Ok::<_, String>(names.iter().map(|name| addresses.of(name).unwrap_or("-")).collect::<Vec<_>>().join(" "))
    };
    let wraps = [
        "URL\r\n",
        "URL, ",
        "[url=https://h.example/page][img]URL[/img][/url] ",
        "<a href=\"https://h.example/page\"><img src=\"URL\"></a>",
        "[![a](URL)](https://h.example/page)\n",
    ];
    let all = ["https://h.example/a.png", "https://h.example/b.png", "https://h.example/c.png?v=1"];
    for wrap in wraps {
        assert_eq!(read(&all.map(|address| wrap.replace("URL", address)).concat()), Ok(all.join(" ")), "{wrap}");
    }
    let named = read("https://h.example/q/003_Chart.png https://h.example/r/001-map.png");
    assert_eq!(named.unwrap(), "https://h.example/r/001-map.png - https://h.example/q/003_Chart.png");
    assert!(read(&all[..2].join(" ")).unwrap_err().contains("2 for 3 pictures"));
    assert!(read("javascript:alert(1) C:/a.png").unwrap_err().contains("no address"));
}
