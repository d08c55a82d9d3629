//! Making a graph of a table: what each column beside the ends means, and what each row adds.

use super::direction::{self, Direction, Heading, link};
use super::header::{Table, column, find_pair};
use super::names::{has_float_column, whole_part};
use super::place::Text;
use super::rows::Row;
use super::tags::{self, Owner};
use crate::error::{Error, Result};
use crate::graph::{Builder, Graph};

/// The headings of the columns that give each end's place in the order of sites.
pub(super) const PLACES: [&str; 2] = ["source_place", "target_place"];
/// In the `type` column, a row that is a site and no edge.
pub(super) const SITE: &str = "Site";

/// Each column is looked through in turn.
const MOST_COLUMNS: usize = 1000;

struct Columns<'t> {
    headings: &'t [String],
    ends: [usize; 2],
    tag: Option<usize>,
    /// Labels beside a column of colours, which they may contradict.
    label: Option<usize>,
    /// Those that say whether each row is an edge, an arc or a site.
    directions: Vec<(usize, Heading)>,
    places: Option<[usize; 2]>,
    /// Whether `2.0` stands for `2`.
    has_floats: bool,
    /// The most cells that a row may have.
    width: usize,
}

impl<'t> Columns<'t> {
    fn new(text: Text, table: &'t Table, rows: &[&Row]) -> Result<Self> {
        let Table { headings, ends, .. } = table;
        let heading = |column: usize| headings.get(column).map_or("", String::as_str);
        let cells = |column: usize| rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty());
        let after_ends = ends[0].max(ends[1]) + 1;
        let width = headings.len().max(after_ends + 1);
        let places = find_pair(headings, PLACES);
        let said = said_tag(text, table, rows)?;
        let is_free = |column: &usize| !ends.contains(column) && !places.is_some_and(|pair| pair.contains(column));
        let free = || (0..width.min(MOST_COLUMNS)).filter(is_free);

        let tells_direction = |column: usize| match Heading::named(heading(column)) {
            _ if said == Some(column) || tags::rank(heading(column)).is_some() => None,
            Some(Heading::Type) if cells(column).all(tags::is_colour) => None,
            None if cells(column).next().is_some() && cells(column).all(direction::hints_at_direction) => {
                Some(Heading::Type)
            }
            // A dash alone is as likely to stand for no tag.
            None if cells(column).all(|cell| Direction::of_word(cell).is_some())
                && cells(column).any(|cell| !cell.chars().all(|c| "-–—".contains(c))) =>
            {
                Some(Heading::Type)
            }
            named => named,
        };
        let mut directions: Vec<_> = free().filter_map(|column| Some((column, tells_direction(column)?))).collect();
        // Beside a column that is understood, a `type` is free to mean something else.
        let is_understood = |&(column, heading): &(usize, Heading)| {
            cells(column).next().is_some()
                && cells(column).all(|cell| heading.read(cell).is_some() || cell.eq_ignore_ascii_case(SITE))
        };
        if directions.iter().any(is_understood) {
            directions.retain(|entry| entry.1 != Heading::Type || is_understood(entry));
        }

        let open = || free().filter(|column| directions.iter().all(|(other, _)| other != column));
        let named = open()
            .filter(|&column| tags::rank(heading(column)).is_some())
            .min_by_key(|&column| (cells(column).next().is_none(), tags::rank(heading(column))));
        if let (Some(named), None, Some(header)) = (named, said, table.header)
            && open().any(|other| other != named && heading(other) == heading(named))
        {
            return Err(text
                .refuse(header.line, format!("two columns are headed `{}`", heading(named)))
                .advise(text.way_out("give the column of the tags by number", &format!("tag={}", named + 1))));
        }
        let tells_of_an_end =
            |column: usize| ends.iter().any(|&end| heading(end).len() > 1 && heading(column).starts_with(heading(end)));
        let coloured = || open().find(|&column| !tells_of_an_end(column) && cells(column).any(tags::is_colour));
        let next = || open().find(|&column| column == after_ends && heading(column) != "id");
        let tag =
            said.or(named.filter(|&column| cells(column).next().is_some())).or_else(coloured).or(named).or_else(next);
        let label =
            open().find(|&column| heading(column) == "label" && said.is_none() && named.is_some() && tag == named);
        // A file that torere wrote gives the places wherever its names could be mistaken.
        let has_floats = places.is_none() && has_float_column(text, rows, *ends)?;
        let width = if text.options.ends.is_some() && table.header.is_none() {
            usize::MAX
        } else {
            width.max(tag.map_or(0, |tag| tag + 1))
        };
        Ok(Self { headings, ends: *ends, tag, label, directions, places, has_floats, width })
    }

    fn name<'r>(&self, row: &'r Row, end: usize) -> &'r str {
        let cell = row.cell(self.ends[end]);
        whole_part(cell).filter(|_| self.has_floats).unwrap_or(cell)
    }

    fn heading(&self, column: usize) -> &str {
        self.headings.get(column).map_or("type", String::as_str)
    }

    fn tag<'r>(&self, text: Text, row: &'r Row) -> Result<Option<&'r str>> {
        let Some(tag) = self.tag.filter(|_| text.options.keeps_tags()) else { return Ok(None) };
        match self.label.filter(|&label| tags::is_colour(row.cell(label))) {
            Some(label) => tags::choose(text, &[tag, label].map(|at| (self.heading(at), row.cell(at))), Owner::Edge),
            None => Ok(Some(row.cell(tag)).filter(|tag| !tag.is_empty())),
        }
    }

    fn direction(&self, text: Text, row: &Row) -> Result<Direction> {
        let mut found = row.drawn.filter(|&drawn| drawn != Direction::Neither);
        for &(column, heading) in &self.directions {
            let cell = row.cell(column);
            match heading.read(cell) {
                Some(Direction::Neither) if cell.is_empty() => {}
                Some(direction) if found.is_none_or(|earlier| earlier == direction) => found = Some(direction),
                _ if text.options.directed.is_some() => {}
                Some(_) => return Err(direction::ask(text, Error::input("this row gives its edge two directions"))),
                None => {
                    let name = self.headings.get(column).filter(|name| !name.is_empty());
                    let name = name.cloned().unwrap_or_else(|| (column + 1).to_string());
                    return Err(direction::not_understood(text, self.heading(column), cell)
                        .advise(text.way_out("if this column holds tags", &format!("tag={name}"))));
                }
            }
        }
        Ok(found.unwrap_or(Direction::Neither))
    }

    fn add(&self, text: Text, graph: &mut Builder, row: &Row) -> Result<()> {
        if row.cells.len() > self.width {
            let [from, to] = self.ends.map(|end| end + 1);
            return Err(Error::input(format!(
                "this row has {} cells, too many for two ends and a tag",
                row.cells.len()
            ))
            .advise("put double quotes round a name that holds a space or a comma, or give every column a heading")
            .advise(text.way_out("if there is no header, give the columns of the ends", &format!("ends={from},{to}")))
            .advise(text.way_out("if each row is a site and its neighbours", "format=adjlist")));
        }
        let [from, to] = [0, 1].map(|end| self.name(row, end));
        if [from, to].iter().any(|name| name.contains(char::is_control)) {
            return Err(Error::input("a name in this row holds a line break, a tab or another control character"));
        }
        let tag = self.tag(text, row)?;
        if self.directions.iter().any(|&(column, _)| row.cell(column).eq_ignore_ascii_case(SITE)) {
            if from.is_empty() || !to.is_empty() {
                return Err(Error::input("a row for a site has a source and no target"));
            }
            let site = graph.site(from)?;
            if let Some(tag) = tag {
                graph.tag_site(site, tag);
            }
            return Ok(());
        }
        if from.is_empty() || to.is_empty() {
            let end = if from.is_empty() { "source" } else { "target" };
            return Err(Error::input(format!("this edge has no {end}"))
                .advise("write an edge as `a b`, `a,b` or `a - b`, and put `# ` before a title or a remark")
                .advise(format!("for a site with no edge, use CSV with a `type` column that says `{SITE}`, or DOT")));
        }
        let direction = self.direction(text, row)?;
        let ends = [graph.site(from)?, graph.site(to)?];
        link(text, graph, ends, direction, tag)
    }
}

/// The column that the user says holds the tags.
fn said_tag(text: Text, table: &Table, rows: &[&Row]) -> Result<Option<usize>> {
    let Some(said) = text.options.tag_source() else { return Ok(None) };
    // Where the rows have attributes, the one of that name is in the third cell already.
    let has_attributes = rows.iter().any(|row| row.drawn.is_some() && row.line.contains(said));
    match column(said, &table.headings).or(has_attributes.then_some(2)) {
        Some(column) if table.ends.contains(&column) => {
            Err(Error::input(format!("the column `{said}` holds an end, and so no tags")))
        }
        Some(column) => Ok(Some(column)),
        None => Err(Error::input(format!("`{}` has no column `{said}`", text.name))
            .suggest(said, &table.headings)
            .advise("give its heading, or its number from 1")),
    }
}

pub(super) fn graph(text: Text, rows: &[Row], spreadsheet: bool) -> Result<Graph> {
    if let Some(row) = rows.iter().find(|row| row.cells.len() > MOST_COLUMNS) {
        let error = Error::limit(format!("this row has more than the limit of {MOST_COLUMNS} columns"));
        return Err(text
            .point(error, row.line)
            .advise(text.way_out("if it is a site and its neighbours", "format=adjlist")));
    }
    let table = Table::find(text, rows, spreadsheet)?;
    if let ([], Some(header)) = (table.body, table.header) {
        return Err(text
            .refuse(header.line, "there are no rows below this header")
            .advise(text.way_out("if it is an edge", "header=no")));
    }
    let rows = table.data();
    let columns = Columns::new(text, &table, &rows)?;
    let mut graph = Builder::default();
    if let Some(places) = columns.places {
        let ends = rows.iter().flat_map(|row| [0, 1].map(|end| (row.cell(places[end]), columns.name(row, end))));
        let mut placed: Vec<(u64, &str)> = ends.filter_map(|(place, name)| Some((place.parse().ok()?, name))).collect();
        placed.sort_unstable();
        placed.iter().filter(|(_, name)| !name.is_empty()).try_for_each(|(_, name)| graph.site(name).map(drop))?;
    }
    for row in rows {
        text.budget.check()?;
        columns.add(text, &mut graph, row).map_err(|error| text.point(error, row.line))?;
    }
    Ok(graph.finish())
}
