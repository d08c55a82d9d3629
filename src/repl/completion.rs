//! What Tab offers.

use std::path::Path;

use super::commands::{self, COMMANDS};
use super::help;
use super::session::Session;
use crate::rules::Builtin;
use crate::rules::front::bundled;
use crate::syntax::token::{DECLARATION_WORDS, RESERVED, STATEMENT_WORDS, is_name_part};

/// More than this cannot be chosen from.
const MOST_OFFERED: usize = 2000;

/// Where in the text before the cursor the part to complete starts, and what could replace it.
pub(super) fn completions(session: &Session, typed: &str) -> (usize, Vec<String>) {
    let (part, mut offers) = offers(session, typed.trim_start());
    offers.retain(|offer| offer.starts_with(part));
    offers.sort();
    offers.dedup();
    offers.truncate(MOST_OFFERED);
    (typed.len() - part.len(), offers)
}

fn offers<'a>(session: &Session, typed: &'a str) -> (&'a str, Vec<String>) {
    let program = session.game.program();
    let Some(command) = typed.strip_prefix(':') else {
        let (word, mut names) = expression(session, typed);
        let moves = moves(session, typed);
        if word.len() < typed.len() {
            return if moves.is_empty() { (word, names) } else { (typed, moves) };
        }
        // On an empty line, the moves alone.
        names.retain(|_| !typed.is_empty());
        return (typed, [moves, names].concat());
    };
    let Some((name, argument)) = command.split_once(' ') else {
        return (typed, COMMANDS.iter().map(|command| format!(":{}", command.name)).collect());
    };
    let (argument, word) = (argument.trim_start(), last_word(argument));
    match commands::named(name).map_or("", |command| command.name) {
        "load" => (argument, games(argument)),
        "variant" => (word, owned(program.offered_variants().into_iter().chain(["none"]))),
        "compare" => (word, owned(program.offered_variants())),
        "set" if !argument.contains('=') => {
            (word, program.params.iter().map(|param| format!("{} = ", param.name)).collect())
        }
        "show" => (word, owned(["rules"])),
        "play" => (argument, moves(session, argument)),
        "why" => (argument, owned(program.moves.iter().map(|rule| rule.name.as_str()))),
        "versus" => (word, owned(program.players.iter().map(|name| name.as_str()).chain(["first", "second", "off"]))),
        "help" => (word, owned(help::topics().chain(program.declared_names()))),
        "set" | "find" | "stable" => expression(session, argument),
        _ => (word, Vec::new()),
    }
}

fn expression<'a>(session: &Session, typed: &'a str) -> (&'a str, Vec<String>) {
    let program = session.game.program();
    let word = last_word(typed);
    let before = &typed[..typed.len() - word.len()];
    let names = match last_word(before.trim_end()) {
        _ if before.ends_with('@') => {
            let board = session.game.rules().board();
            board.iter().flat_map(|board| board.sites().map(|site| board.name(site).into_owned())).collect()
        }
        "variant" => owned(program.offered_variants()),
        "each" => owned(["position", "option"]),
        "forbid" | "prefer" | "over" | "drop" => owned(program.moves.iter().map(|rule| rule.name.as_str())),
        _ => {
            let keywords = RESERVED.into_iter().chain(DECLARATION_WORDS).chain(STATEMENT_WORDS);
            owned(program.declared_names().chain(Builtin::all().map(Builtin::name)).chain(keywords))
        }
    };
    (word, names)
}

/// The legal moves that start with what is typed, in the spelling that it has begun: `slide(a1, b2)` or `slide a1 b2`.
fn moves(session: &Session, typed: &str) -> Vec<String> {
    let options = session.game.options(session.position()).unwrap_or_default();
    let spelt = options.iter().map(|played| {
        if typed.contains('(') || !typed.contains(' ') {
            return played.to_string();
        }
        played.call.arguments.iter().fold(played.call.name.to_string(), |text, value| text + " " + &value.plain())
    });
    spelt.filter(|text| text.starts_with(typed)).collect()
}

/// The bundled games, and the rule files and folders where the typed path leads.
fn games(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1)];
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let files = entries.filter_map(|entry| {
        let path = entry.path();
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let ending =
            if path.is_dir() { "/" } else { path.extension().filter(|extension| *extension == "game").map(|_| "")? };
        Some(format!("{folder}{name}{ending}"))
    });
    files.chain(bundled().map(|(name, _)| name.into())).collect()
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_part).len()..]
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::game::{Context, Place, Setup};

    #[test]
    fn each_place_offers_what_fits_there() {
        let context = Context::new(Budget::default(), true);
        let session = Session::new(
            Some("three-mens-morris"),
            Setup::default(),
            Place { at: Some("XO./.X./... O"), after: None },
            &context,
        )
        .unwrap();
        for (typed, expected) in [
            (":re", &[":reload", ":reset"][..]),
            (":load three-m", &[":load three-mens-morris"]),
            (":variant achi,no", &[":variant achi,no_centre_opening", ":variant achi,none"]),
            (":set c", &[":set counters = "]),
            (":help neighb", &[":help neighbours"]),
            (":play place(b", &[":play place(b1)"]),
            ("place a", &["place a1", "place a2"]),
            ("1 + placi", &["1 + placing"]),
            ("cell[@c", &["cell[@c1", "cell[@c2", "cell[@c3"]),
            ("outcome with variant fl", &["outcome with variant flying"]),
            ("é zzz", &[]),
        ] {
            let (start, offers) = completions(&session, typed);
            let completed: Vec<_> = offers.iter().map(|offer| format!("{}{offer}", &typed[..start])).collect();
            assert_eq!(completed, expected);
        }
    }
}
