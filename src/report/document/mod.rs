//! Headings, notes and tables, written as plain text, Markdown, LaTeX or HTML. Every string in a document
//! is plain text, and is escaped on the way out.

mod latex;
mod table;

use maud::{Markup, html};
pub(super) use table::Table;
use table::markdown_text;
use unicode_width::UnicodeWidthStr;

use crate::picture::text::printable;

/// The width to which plain text wraps its paragraphs.
const LINE_WIDTH: usize = 100;

/// A report or comparison, ready to be written out.
#[derive(Clone, Debug, Default)]
pub struct Document {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    /// A paragraph for whoever runs the command, which has no place in a paper.
    Advice(String),
    List(Vec<String>),
    /// A table with its heading.
    Table(String, Table),
}

impl Document {
    pub(super) fn heading(&mut self, text: &str) {
        self.blocks.push(Block::Heading(printable(text)));
    }

    /// `text` must open with the report's own words, since Markdown reads more into the start of a line.
    pub(super) fn paragraph(&mut self, text: &str) {
        self.blocks.push(Block::Paragraph(printable(text)));
    }

    /// A paragraph about flags, which LaTeX leaves out.
    pub(super) fn advice(&mut self, text: &'static str) {
        self.blocks.push(Block::Advice(text.into()));
    }

    /// As for a paragraph, each item must open with the report's own words. An empty list is left out, with its heading.
    pub(super) fn list(&mut self, heading: &str, items: &[String]) {
        if !items.is_empty() {
            self.heading(heading);
            self.blocks.push(Block::List(items.iter().map(|item| printable(item)).collect()));
        }
    }

    /// An empty table is left out, with its heading.
    pub(super) fn table(&mut self, heading: &str, table: Table) {
        if !table.is_empty() {
            self.blocks.push(Block::Table(printable(heading), table));
        }
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        let heading = |text: &str| format!("{text}\n{}", "═".repeat(text.width()));
        self.joined(|block| match block {
            Block::Heading(text) => heading(text),
            Block::Paragraph(text) | Block::Advice(text) => wrapped(text, ""),
            Block::List(items) => {
                Vec::from_iter(items.iter().map(|item| wrapped(&format!("- {item}"), "  "))).join("\n")
            }
            Block::Table(title, table) => format!("{}\n\n{}", heading(title), table.text()),
        })
    }

    /// GitHub's dialect of Markdown, with headings of the third level.
    pub fn markdown(&self) -> String {
        self.joined(|block| match block {
            Block::Heading(text) => format!("### {}", markdown_text(text)),
            Block::Paragraph(text) | Block::Advice(text) => markdown_text(text),
            Block::List(items) => {
                Vec::from_iter(items.iter().map(|item| format!("- {}", markdown_text(item)))).join("\n")
            }
            Block::Table(title, table) => format!("### {}\n\n{}", markdown_text(title), table.markdown()),
        })
    }

    pub(super) fn html(&self) -> Markup {
        html! {
            @for block in &self.blocks {
                @match block {
                    Block::Heading(text) => h2 { (text) },
                    Block::Paragraph(text) | Block::Advice(text) => p { (text) },
                    Block::List(items) => ul { @for item in items { li { (item) } } },
                    Block::Table(title, table) => { h2 { (title) } (table.html()) },
                }
            }
        }
    }

    fn joined(&self, write: impl Fn(&Block) -> String) -> String {
        Vec::from_iter(self.blocks.iter().map(write).filter(|text| !text.is_empty())).join("\n\n") + "\n"
    }
}

fn wrapped(text: &str, indent: &str) -> String {
    let lines = crate::picture::text::lines(text, |line| line.width() + indent.len() <= LINE_WIDTH);
    lines.join(&format!("\n{indent}"))
}
