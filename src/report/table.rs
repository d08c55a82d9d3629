//! One table, written aligned, as CSV, as Markdown or as LaTeX.

use std::borrow::Cow;
use std::fmt::Write;

use super::style;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

/// Rows of text. Columns that hold only numbers are aligned to the right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// Empty for a table with no header.
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    /// Every line ends with a line break.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => self.aligned(0),
            Format::Csv => self.lines().map(csv_line).collect(),
            Format::Markdown => self.markdown(),
            Format::Latex => self.latex(),
        }
    }

    /// Aligned columns, with each line indented. Cells may be painted.
    pub fn aligned(&self, indent: usize) -> String {
        let columns = self.columns(|cell| cell.into());
        let mut text = String::new();
        for (i, line) in self.lines().enumerate() {
            let cells: Vec<_> = line.iter().zip(&columns).map(|(cell, column)| column.pad(cell)).collect();
            let mut line = cells.join("  ").trim_end().to_owned();
            if i == 0 && !self.header.is_empty() {
                line = style::paint(style::STRONG, line);
            }
            let _ = writeln!(text, "{:indent$}{line}", "");
        }
        text
    }

    fn markdown(&self) -> String {
        let mut columns = self.columns(|cell| markdown_text(cell).into());
        for column in &mut columns {
            column.width = column.width.max(3);
        }
        let line = |cells: &[String]| {
            let cell = |i: usize| markdown_text(cells.get(i).map_or("", String::as_str));
            let cells: Vec<_> = columns.iter().enumerate().map(|(i, column)| column.pad(&cell(i))).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let rule = |column: &Column| "-".repeat(column.width - 1) + if column.right { ":" } else { "-" };
        let rule = format!("| {} |\n", columns.iter().map(rule).collect::<Vec<_>>().join(" | "));
        [line(&self.header), rule].into_iter().chain(self.rows.iter().map(|row| line(row))).collect()
    }

    fn latex(&self) -> String {
        let columns = self.columns(|cell| latex_text(cell).into());
        let line = |cells: &[String]| {
            let cells: Vec<_> =
                cells.iter().zip(&columns).map(|(cell, column)| column.pad(&latex_text(cell))).collect();
            format!("  {} \\\\\n", cells.join(" & "))
        };
        let sides: String = columns.iter().map(|column| if column.right { 'r' } else { 'l' }).collect();
        let header = if self.header.is_empty() { String::new() } else { line(&self.header) + "  \\hline\n" };
        let rows: String = self.rows.iter().map(|row| line(row)).collect();
        format!("\\begin{{tabular}}{{{sides}}}\n  \\hline\n{header}{rows}  \\hline\n\\end{{tabular}}\n")
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        Some(&self.header).filter(|header| !header.is_empty()).into_iter().chain(&self.rows)
    }

    fn columns(&self, written: impl Fn(&str) -> Cow<'_, str>) -> Vec<Column> {
        let column = |i: usize| Column {
            width: self
                .lines()
                .filter_map(|line| line.get(i))
                .map(|cell| style::width(&written(cell)))
                .max()
                .unwrap_or(0),
            right: !self.rows.is_empty() && self.rows.iter().filter_map(|row| row.get(i)).all(|cell| is_number(cell)),
        };
        (0..self.lines().map(Vec::len).max().unwrap_or(0)).map(column).collect()
    }
}

struct Column {
    width: usize,
    right: bool,
}

impl Column {
    fn pad(&self, cell: &str) -> String {
        let gap = " ".repeat(self.width.saturating_sub(style::width(cell)));
        if self.right { gap + cell } else { format!("{cell}{gap}") }
    }
}

fn is_number(cell: &str) -> bool {
    cell == "none" || cell.chars().all(|c| c.is_ascii_digit() || "-,./%".contains(c))
}

/// One record of CSV, with its line break. No field is left for a spreadsheet to run as a formula.
pub(crate) fn csv_line(fields: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let fields = fields.into_iter().map(|field| defused(field.as_ref()).into_owned());
    writer.write_record(fields).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Puts an apostrophe before text that a spreadsheet would run. Numbers and game values call nothing, and stay.
pub(crate) fn defused(field: &str) -> Cow<'_, str> {
    let is_value = || {
        let names = ["Tiny", "Miny", "over", "under", "upon", "on", "off", "pass"];
        let bare = names.into_iter().fold(field.to_owned(), |bare, name| bare.replace(name, ""));
        bare.chars().all(|c| c.is_ascii_digit() || "+-*/^v{|}(),. &".contains(c))
    };
    match field.trim_start_matches(' ').chars().next() {
        // In graph6, the graph with one vertex.
        Some('@') if field == "@" => field.into(),
        Some('=' | '@' | '\t' | '\r') => format!("'{field}").into(),
        Some('+' | '-') if !is_value() => format!("'{field}").into(),
        _ => field.into(),
    }
}

/// Text that Markdown shows as it is.
pub(crate) fn markdown_text(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let in_word =
        |i: usize| i > 0 && [i - 1, i + 1].iter().all(|&i| characters.get(i).is_some_and(|c| c.is_alphanumeric()));
    let mut escaped = String::new();
    for (i, &c) in characters.iter().enumerate() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\n' | '\r' => escaped.push(' '),
            '_' if in_word(i) => escaped.push(c),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text that LaTeX sets as it is, with no package.
pub(crate) fn latex_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '|' => escaped += "\\textbar{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            // After the `\\` that ends a row, these would be read as its argument.
            '[' | '*' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            '\n' | '\r' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Table {
        let mut table = Table::new(["value", "n"]);
        table.push(["{2|-1/2}", "-1"]);
        table.push(["*2", "1000"]);
        table
    }

    #[test]
    fn markdown_escapes_bars_and_aligns_numbers_right() {
        let expected = "| value     |    n |\n| --------- | ---: |\n| {2\\|-1/2} |   -1 |\n| \\*2       | 1000 |\n";
        assert_eq!(sample().render(Format::Markdown), expected);
    }

    #[test]
    fn latex_escapes_braces_and_guards_a_leading_star() {
        let latex = sample().render(Format::Latex);
        assert!(latex.starts_with("\\begin{tabular}{lr}\n"), "{latex}");
        assert!(latex.contains("\\{2\\textbar{}-1/2\\} &   -1 \\\\\n  {*}2 "), "{latex}");
    }

    #[test]
    fn csv_defuses_formulas_and_keeps_values() {
        assert_eq!(csv_line(["-3", "+-1", "-1/2*", "+-(1, Tiny(2))"]), "-3,+-1,-1/2*,\"+-(1, Tiny(2))\"\n");
        assert_eq!(csv_line(["=1+1", "@SUM(A1)", "-2+cmd|x", "a\"b"]), "'=1+1,'@SUM(A1),'-2+cmd|x,\"a\"\"b\"\n");
    }
}
