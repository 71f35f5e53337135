//! Whatever a case, engine, host or colour is called, it stays text.

use pulldown_cmark::{Event, Tag};
use wangbench::report::{Campaign, Options, Picture, Report};
use wangbench::wang::TileSet;

use crate::pictures::texts;
use crate::runs::{FAST, campaign, group, markdown_events, rows_of, run};

const NAMES: [&str; 7] = [
    "<script>x</script>",
    "a|b \\| `c` \\",
    "*a* _b_ ~~c~~ $d$",
    "[a](b) ![c](d) [^e]",
    "\"><b x='&amp;",
    "</title></svg>]]>",
    "日本語 naïve_name",
];

fn named(name: &str) -> Campaign {
    let mut run = run([group(name, name, 2000), group(name, FAST, 1000)]);
    run.environment.host = Some(name.into());
    campaign([run])
}

#[test]
fn in_markdown() {
    for name in NAMES {
        let options = Options { baseline: Some(name.into()), ..Options::default() };
        let markdown = Report::new(&named(name), &options).unwrap().tables().markdown();
        assert_eq!(rows_of(&markdown)[0]["Engine"], name);
        for event in markdown_events(&markdown) {
            use Tag::{Heading, Item, List, Paragraph, Table, TableCell, TableHead, TableRow};
            let is_ours = matches!(
                event,
                Event::Text(_)
                    | Event::End(_)
                    | Event::Start(
                        Heading { .. }
                            | Paragraph
                            | List(_)
                            | Item
                            | Table(_)
                            | TableHead
                            | TableRow
                            | TableCell
                    )
            );
            assert!(is_ours, "{name} became {event:?}");
        }
    }
}

#[test]
fn in_html_and_svg() {
    let page = |name: &str| Report::new(&named(name), &Options::default()).unwrap().html();
    let markup = |page: String| page.matches(['<', '>', '"']).count();
    for name in NAMES {
        assert_eq!(markup(page(name)), markup(page("plain")), "{name}");
        let plots = Report::new(&named(name), &Options::default()).unwrap().plots();
        assert!(
            plots.iter().all(|plot| texts(&plot.svg()).iter().any(|text| text.starts_with(name))),
            "{name}"
        );
    }
    let tiles = TileSet::new([["<b>&", "\"'", "\u{1}", "]]>"]]).unwrap();
    let shown = texts(&Picture::of_tile_set(&tiles).svg());
    assert!(["<b>&", "\"'", "\\u{1}", "]]>"].iter().all(|name| shown.contains(&name.to_string())));
}

#[test]
fn control_characters_are_spelled_out() {
    let campaign = named("a\n\u{1b}[2J");
    let tables = Report::new(&campaign, &Options::default()).unwrap().tables();
    assert!(!tables.text().contains('\u{1b}'));
    assert_eq!(rows_of(&tables.markdown())[0]["Engine"], "a\\n\\u{1b}[2J");
}
