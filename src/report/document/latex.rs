//! A document as a fragment of LaTeX.

use super::table::{Align, Table};
use super::{Block, Document};

/// A table with more rows and rules than this is cut into several, since a `tabular` cannot cross pages.
const LINES_PER_TABULAR: usize = 40;
/// Shrinks the box that follows to the line's width, if it is wider.
const FIT_TO_LINE: &str = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";

impl Document {
    /// A fragment to `\input`, with a float and a caption for each table. It needs the font encoding T1, and the
    /// packages `amssymb`, `booktabs` and `graphicx`.
    pub fn latex(&self) -> String {
        let body = self.joined(|block| match block {
            Block::Heading(text) => format!(r"\subsection*{{{}}}", escaped(text)),
            Block::Paragraph(text) => escaped(text),
            Block::Advice(_) => String::new(),
            Block::List(items) => {
                let items: String = items.iter().map(|item| format!("\\item {}\n", escaped(item))).collect();
                format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
            }
            Block::Table(title, table) => floats(title, table),
        });
        format!("% Needs \\usepackage[T1]{{fontenc}} and \\usepackage{{amssymb,booktabs,graphicx}}\n\n{body}")
    }
}

/// The table as one float, or as several if it is long. The first has a label made of the title up to its comma.
fn floats(title: &str, table: &Table) -> String {
    let words =
        title.split(',').next().unwrap_or_default().split(|letter: char| !letter.is_ascii_alphanumeric());
    let label = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase();
    let float = |(index, tabular): (usize, String)| {
        // LaTeX can hold back only a few floats, and each part but the last fills a page anyway.
        let (before, caption) = match index {
            0 => ("", format!("\\caption{{{}.}}\\label{{tab:{label}}}", escaped(title))),
            _ => (
                "\\clearpage\n\\addtocounter{table}{-1}\n",
                format!("\\caption{{{} (continued).}}", escaped(title)),
            ),
        };
        format!(
            "{before}\\begin{{table}}[!htbp]\n\\centering\n{caption}\n\\smallskip\n{tabular}\n\\end{{table}}"
        )
    };
    Vec::from_iter(tabulars(table).into_iter().enumerate().map(float)).join("\n\n")
}

/// The lines of one `tabular`, and the notes below it.
#[derive(Default)]
struct Body {
    lines: Vec<String>,
    notes: Vec<String>,
}

impl Body {
    /// A figure such as `12× (case)` gets its case in a note, since a few names would shrink the table past reading.
    fn cell(&mut self, text: &str, align: Align) -> String {
        let named =
            text.strip_suffix(')').and_then(|text| text.split_once("× (")).filter(|_| align == Align::Right);
        let Some((figure, case)) = named else { return escaped(text) };
        let case = escaped(case);
        if !self.notes.contains(&case) {
            self.notes.push(case.clone());
        }
        let number = 1 + self.notes.iter().take_while(|&note| *note != case).count();
        format!("{}$\\times^{{({number})}}$", escaped(figure))
    }

    fn notes(&self) -> String {
        let notes = (1..).zip(&self.notes).map(|(number, note)| format!("\\mbox{{({number}) {note}}}"));
        let notes = Vec::from_iter(notes).join("\\quad\n");
        if notes.is_empty() { notes } else { format!("\\par\\smallskip\n{{\\footnotesize {notes}\\par}}") }
    }
}

fn tabulars(table: &Table) -> Vec<String> {
    let used = table.used_columns();
    let line = |cells: Vec<String>| cells.join(" & ") + r" \\";
    let mut bodies = vec![Body::default()];
    for (title, rows) in &table.sections {
        let title = format!("\\multicolumn{{{}}}{{l}}{{\\textbf{{{}}}}} \\\\", used.len(), escaped(title));
        for rows in rows.chunks(LINES_PER_TABULAR - 2) {
            if bodies.last().is_some_and(|body| body.lines.len() + 2 + rows.len() > LINES_PER_TABULAR) {
                bodies.push(Body::default());
            }
            let body = bodies.last_mut().expect("there is a first body");
            body.lines.push(r"\midrule".into());
            body.lines.extend(table.section_header.map(|_| title.clone()));
            for row in rows {
                let cells = used.iter().map(|&column| body.cell(&row[column], table.align(column))).collect();
                body.lines.push(line(cells));
            }
        }
    }
    let alignments: String =
        used.iter().map(|&column| if table.align(column) == Align::Left { 'l' } else { 'r' }).collect();
    let header = |headers: &Vec<String>| line(used.iter().map(|&column| escaped(&headers[column])).collect());
    let headers = Vec::from_iter(table.header_lines().iter().map(header)).join("\n");
    let head = format!("\\begin{{tabular}}{{{alignments}}}\n\\toprule\n{headers}");
    let tabular = |body: &Body| {
        let (lines, notes) = (body.lines.join("\n"), body.notes());
        format!("{FIT_TO_LINE}{{\\small%\n{head}\n{lines}\n\\bottomrule\n\\end{{tabular}}}}{notes}")
    };
    bodies.iter().map(tabular).collect()
}

/// Makes every character of ASCII, and every sign of the report's own, stand for itself in any engine.
fn escaped(text: &str) -> String {
    let mut latex = String::with_capacity(text.len());
    for character in text.chars() {
        let command = match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => &format!("\\{character}"),
            // These would join what comes before: an option of `\\` or `\item`, or a ligature.
            '[' | ']' | '*' => &format!("{{{character}}}"),
            '-' | '\'' | ',' if latex.ends_with(character) => &format!("\\kern0pt{character}"),
            '\\' => r"\textbackslash{}",
            '^' => r"\textasciicircum{}",
            '~' => r"\textasciitilde{}",
            '<' => r"\textless{}",
            '>' => r"\textgreater{}",
            '|' => r"\textbar{}",
            '`' => r"\textasciigrave{}",
            '"' => r"\texttt{\char34}",
            '×' => r"$\times$",
            'µ' => r"$\mu$",
            '→' => r"$\rightarrow$",
            '·' => r"$\cdot$",
            '†' => r"$^\dagger$",
            '✓' => r"\textsuperscript{\checkmark}",
            '–' => r"\textendash{}",
            '…' => r"\dots{}",
            _ => &character.to_string(),
        };
        latex.push_str(command);
    }
    latex
}
