//! Names that a data frame has mangled: whole numbers turned into floats, and gaps filled with a word.

use rustc_hash::FxHashSet;

use super::place::Text;
use super::rows::Row;
use crate::error::Result;

/// What data frames, databases and spreadsheets write for a missing value, or below a column of numbers.
const GAPS: [&str; 15] = [
    "NA", "NaN", "nan", "<NA>", "NULL", "null", "None", "N/A", "-", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "Total",
    "TOTAL",
];

/// Whether a cell stands for no site if it is among numbers. A spreadsheet rounds a long number to `1.23457E+11`.
fn is_gap(cell: &str) -> bool {
    GAPS.contains(&cell) || (cell.contains("E+") || cell.contains("e+")) && is_number(cell)
}

pub(super) fn is_whole(cell: &str) -> bool {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whole or not, with a decimal point or a decimal comma.
pub(super) fn is_number(cell: &str) -> bool {
    is_whole(cell) || cell.contains(|c: char| c.is_ascii_digit()) && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// `2` of `2.0`.
pub(super) fn whole_part(cell: &str) -> Option<&str> {
    let (whole, zeros) = cell.split_once(['.', ','])?;
    (is_whole(whole) && (1..=2).contains(&zeros.len()) && zeros.bytes().all(|byte| byte == b'0')).then_some(whole)
}

/// Whether a reader could take this name for the work of a data frame.
pub(super) fn could_be_mangled(name: &str) -> bool {
    whole_part(name).is_some() || is_gap(name)
}

/// Whether one end is a float throughout and the other a whole number, so that `2.0` stands for `2`.
/// Other signs of mangling are refused.
pub(super) fn has_float_column(text: Text, rows: &[&Row], ends: [usize; 2]) -> Result<bool> {
    let names =
        || rows.iter().flat_map(|row| ends.map(|end| (row.cell(end), row.line))).filter(|(name, _)| !name.is_empty());
    if !names().any(|(name, _)| could_be_mangled(name)) {
        return Ok(false);
    }
    if let Some((gap, line)) = names().find(|(name, _)| is_gap(name))
        && names().any(|(name, _)| is_number(name))
        && names().all(|(name, _)| is_gap(name) || is_number(name))
    {
        return Err(text
            .refuse(line, format!("among numbers, `{gap}` looks like a spreadsheet's mark, and not a site"))
            .advise("write the site in full or take the row out; if it is a site, give it another name"));
    }
    let is_float = |end: usize| rows.iter().all(|row| row.cell(end).is_empty() || whole_part(row.cell(end)).is_some());
    let is_integer = |end: usize| rows.iter().all(|row| row.cell(end).is_empty() || is_whole(row.cell(end)));
    if is_float(ends[0]) && is_integer(ends[1]) || is_integer(ends[0]) && is_float(ends[1]) {
        return Ok(true);
    }
    let wholes: FxHashSet<&str> = names().map(|(name, _)| name).filter(|name| is_whole(name)).collect();
    match names().find_map(|(name, line)| Some((name, wholes.get(whole_part(name)?)?, line))) {
        None => Ok(false),
        Some((float, whole, line)) => Err(text
            .refuse(line, format!("`{float}` and `{whole}` could be one site or two"))
            .advise("if they are one, write it in one way; if they are two, give one another name")),
    }
}
