//! Other ways of writing a graph in rows, which would read as a different graph if each row were taken for an edge.
//! A user who says which columns are the ends has ruled them out.

use rustc_hash::FxHashSet;

use super::names::{is_number, is_whole};
use super::place::Text;
use super::rows::{Row, is_sign};
use super::tags::is_colour;
use super::{header, tgf};
use crate::error::{Error, Result};

pub(super) fn ask_for_ends(text: Text, error: Error, [from, to]: [usize; 2]) -> Error {
    let option = format!("ends={},{}", from + 1, to + 1);
    error.advise(text.way_out("give the columns of the ends, by number or heading", &option))
}

fn if_edges(text: Text) -> String {
    text.way_out("if each row begins with the ends of an edge", "ends=1,2")
}

/// Whether the first column counts the rows, from 0 or from 1.
pub(super) fn counts_rows(rows: &[Row]) -> bool {
    [0, 1].into_iter().any(|start| (start..).zip(rows).all(|(number, row)| row.cell(0).parse::<usize>() == Ok(number)))
}

/// Whether the rows are a square of numbers after `skipped` cells each, with only 0 and 1, or only 0 on the diagonal.
fn is_matrix(rows: &[&Row], skipped: usize) -> bool {
    let cells = || rows.iter().flat_map(|row| &row.cells[skipped..]);
    rows.iter().all(|row| row.cells.len() == rows.len() + skipped)
        && cells().all(|cell| is_number(cell))
        && (cells().all(|cell| cell == "0" || cell == "1")
            || (0..).zip(rows).all(|(at, row)| row.cell(skipped + at).parse() == Ok(0.0)))
}

pub(super) fn refuse_other_formats(text: Text, first: &Row, body: &[Row]) -> Result<()> {
    if text.options.header.is_none() && counts_the_rest(first, body) {
        return Err(header::ask(text, first, "this could be an edge, or the numbers of vertices and edges")
            .advise("a site with no edge is kept only in a format that lists sites, such as DIMACS"));
    }
    if text.options.ends.is_some() {
        return Ok(());
    }
    let rows: Vec<&Row> = std::iter::once(first).chain(body).collect();
    let names_rows = || body.iter().rev().zip(first.cells.iter().rev()).all(|(row, heading)| row.cell(0) == heading);
    if rows.len() > 2 && is_matrix(&rows, 0)
        || body.len() > 2
            && is_matrix(&rows[1..], 0)
            && first.cells.iter().all(|cell| !is_number(cell))
            && is_symmetric(body)
        || body.len() > 1 && is_matrix(&rows[1..], 1) && names_rows()
    {
        return Err(text
            .refuse(first.line, "this looks like an adjacency matrix, which torere does not read")
            .advise("write one edge to a row")
            .advise(if_edges(text)));
    }
    if tgf::fits(text) {
        return Err(text
            .refuse(first.line, "this looks like TGF: sites, then `#`, then edges")
            .advise(text.way_out("if it is", "format=tgf"))
            .advise(if_edges(text)));
    }
    let names_a_site = |line: &str| line.strip_prefix("# ").is_some_and(|name| !name.contains(' '));
    let is_weighed = |row: &&Row| row.cells.len() == 2 && is_number(row.cell(1));
    if text.lines().next().is_some_and(names_a_site)
        && text.lines().filter(|line| names_a_site(line)).count() > 1
        && rows.iter().all(is_weighed)
        && rows.iter().any(|row| !is_whole(row.cell(1)) || !is_number(row.cell(0)))
    {
        return Err(text
            .refuse(first.line, "this looks like LGL, which torere does not read")
            .advise("write one edge to a row")
            .advise(if_edges(text)));
    }
    // As in `a->b red`, `a - b, c` or `a: b, c`.
    let holds_two = |row: &&Row| {
        let mut parts = row.cell(0).split(' ');
        row.cell(0).contains("->")
            || row.cell(0).contains("--")
            || row.cell(0).contains(": ")
            || parts.nth(1).is_some_and(is_sign) && parts.next().is_some()
            || row.cell(0).trim_matches('-').contains('-') && (is_colour(row.cell(1)) || is_number(row.cell(1)))
    };
    if rows.iter().all(|row| row.drawn.is_none() && holds_two(row))
        && !body.iter().any(|row| row.cell(0) == first.cell(1))
    {
        return Err(text
            .refuse(first.line, format!("`{}` could be one name or two", first.cell(0)))
            .advise("write one edge to a line, as `a - b: red`, with spaces round the dash")
            .advise(text.way_out("if each line is a site and its neighbours", "format=adjlist"))
            .advise(if_edges(text)));
    }
    Ok(())
}

fn is_symmetric(rows: &[Row]) -> bool {
    (0..rows.len()).all(|i| (0..i).all(|j| rows[i].cell(j) == rows[j].cell(i)))
}

/// Whether the first row is `VERTICES EDGES`, or `VERTICES VERTICES EDGES` as above a sparse matrix.
fn counts_the_rest(first: &Row, body: &[Row]) -> bool {
    let numbers: Option<Vec<usize>> = first.cells.iter().map(|cell| cell.parse().ok()).collect();
    let (order, size) = match numbers.as_deref() {
        Some(&[order, size]) => (order, size),
        Some(&[order, again, size]) if order == again => (order, size),
        _ => return false,
    };
    let within = |row: &Row| (0..2).all(|end| row.cell(end).parse().is_ok_and(|site: usize| site <= order));
    let is_both_ways = || {
        let arcs: FxHashSet<_> = body.iter().map(|row| (row.cell(0), row.cell(1))).collect();
        arcs.iter().all(|&(from, to)| arcs.contains(&(to, from)))
    };
    first.drawn.is_none()
        && size > 1
        && body.iter().all(within)
        && (size == body.len() || size.checked_mul(2) == Some(body.len()) && is_both_ways())
}

/// Refuses rows whose third column seems to hold sites, and not tags.
pub(super) fn refuse_other_columns(text: Text, rows: &[Row]) -> Result<()> {
    let is_wide = |row: &&Row| row.drawn.is_none() && row.cells.len() > 2;
    let Some(example) = rows.iter().find(is_wide).filter(|_| text.options.ends.is_none()) else { return Ok(()) };
    let as_neighbours = || text.way_out("if each row is a site and its neighbours", "format=adjlist");
    if let Some(row) = rows.iter().filter(is_wide).find(|row| is_whole(row.cell(2)))
        && rows.iter().any(|row| row.cells.len() < 3)
    {
        return Err(text
            .refuse(row.line, "only some rows have a third number, so this looks like a list of neighbours")
            .advise(as_neighbours())
            .advise(if_edges(text)));
    }
    if !third_holds_sites(rows) {
        return Ok(());
    }
    Err(text
        .refuse(example.line, "the third column could hold tags or sites")
        .advise(if_edges(text))
        .advise(text.way_out("if the ends come after a number or a tag", "ends=2,3"))
        .advise(text.way_out("if the kind of edge stands between the ends", "ends=1,3"))
        .advise(as_neighbours()))
}

/// Whether the third column fits better as an end or a neighbour than as a tag.
fn third_holds_sites(rows: &[Row]) -> bool {
    let [firsts, seconds, thirds] = [0, 1, 2].map(|column| {
        let cells = rows.iter().filter(|row| column < 2 || row.drawn.is_none()).map(|row| row.cell(column));
        cells.filter(|cell| !cell.is_empty()).collect::<FxHashSet<&str>>()
    });
    let shared = |a: &FxHashSet<&str>, b: &FxHashSet<&str>| a.intersection(b).count();
    let all = |cells: &FxHashSet<&str>, test: fn(&str) -> bool| cells.iter().all(|cell| test(cell));
    let is_apart = shared(&firsts, &seconds) == 0;
    let is_counted = rows.len() > 1 && counts_rows(rows);
    let has_words_between = all(&seconds, |cell| !is_number(cell));
    if all(&seconds, is_sign) {
        return true;
    }
    if all(&thirds, is_colour) {
        return false;
    }
    if is_apart && all(&firsts, is_colour) {
        return true;
    }
    // As in SIF, a few kinds of edge may stand between the ends.
    let has_kinds_between = is_apart && has_words_between && seconds.len() < thirds.len();
    if !all(&thirds, is_number) {
        let sites = thirds.iter().filter(|cell| firsts.contains(*cell) || seconds.contains(*cell)).count();
        return 2 * sites >= thirds.len() || has_kinds_between || is_apart && is_counted && has_words_between;
    }
    // Weights can equal the numbers of sites by chance, so numbers need more evidence than words.
    let has_loop = |from: usize| rows.iter().any(|row| row.cell(from) == row.cell(from + 1));
    let joins_better = shared(&seconds, &thirds) > shared(&firsts, &seconds) || has_loop(0) && !has_loop(1);
    let names_rows = rows.len() > 1 && firsts.len() == rows.len();
    let has_ids = is_counted && joins_better || names_rows && is_apart && 2 * shared(&seconds, &thirds) >= thirds.len();
    has_ids && all(&seconds, is_whole) && all(&thirds, is_whole)
        || has_kinds_between && shared(&firsts, &thirds) > 0
        || names_rows && lists_each_other(rows)
}

/// Whether, read as lists of neighbours, each site is listed by all that it lists.
fn lists_each_other(rows: &[Row]) -> bool {
    let arcs = || rows.iter().flat_map(|row| row.cells.iter().skip(1).map(|other| (row.cell(0), &**other)));
    let listed: FxHashSet<_> = arcs().collect();
    rows.len() > 2
        && listed.len() == arcs().count()
        && arcs().all(|(from, to)| from != to && listed.contains(&(to, from)))
}
