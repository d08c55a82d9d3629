//! The ways to read what a person types for a move: `slide(a1, b2)`, `slide a1 b2`, `A1 B2` or `a1-b2`.

use super::words::{Case, Word, only_fit, split, tidied};
use crate::rules::Rules;
use crate::rules::name::Name;
use crate::rules::play::Move;
use crate::rules::value::Value;

/// What may stand between the sites of a move. Longer ones come first.
const LINKS: [&str; 8] = ["->", "-", "–", "→", ":", "×", "x", "X"];
/// A longer word is no run of sites, and trying every way to cut it would be slow.
const LONGEST_RUN: usize = 40;

#[derive(Clone, PartialEq)]
pub(in crate::rules) struct TypedMove {
    /// A place in `Program::moves`, if it was named.
    pub rule: Option<usize>,
    pub words: Vec<Word>,
}

/// Which of a move's arguments the words leave out.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::rules) enum Omission {
    /// The last ones, if any.
    Last,
    Directions,
    /// All but the first and the last of so many: a jump is known by where it starts and ends.
    Middle(usize),
}

impl Omission {
    /// The word for an argument, which follows so many arguments and so many words. `None` if it is left out.
    pub fn word<'w>(self, words: &'w [Word], [place, said]: [usize; 2], argument: &Value) -> Option<&'w Word> {
        let is_left_out = match self {
            Self::Last => false,
            Self::Directions => matches!(argument, Value::List(_)),
            Self::Middle(count) => (1..count - 1).contains(&place) && matches!(argument, Value::Site(_)),
        };
        words.get(said).filter(|_| !is_left_out)
    }

    /// How many words the arguments take up. `None` if a word does not mean its argument.
    pub fn agreeing(self, words: &[Word], arguments: impl IntoIterator<Item = Value>) -> Option<usize> {
        arguments.into_iter().enumerate().try_fold(0, |said, (place, argument)| {
            match self.word(words, [place, said], &argument) {
                Some(word) => word.means(&argument).then_some(said + 1),
                None => Some(said),
            }
        })
    }
}

impl TypedMove {
    /// The text as it stands, then in any case, and then with its sites taken apart.
    pub fn readings(text: &str, rules: &Rules) -> Vec<Self> {
        let tidy = tidied(text);
        let loose = Self::new(&tidy, Case::Any, rules);
        let apart = loose.with_sites_apart(rules);
        let mut readings =
            vec![Self::new(text, Case::Exact, rules), Self::new(&tidy, Case::Exact, rules), loose, apart];
        readings.dedup();
        readings
    }

    fn new(text: &str, case: Case, rules: &Rules) -> Self {
        let words = split(text, |c| c.is_whitespace() || "(),".contains(c));
        let mut words: Vec<Word> =
            words.into_iter().filter(|word| !word.is_empty()).map(|word| rules.word(word, case)).collect();
        let moves = &rules.program().moves;
        let named = |first: &Word| {
            only_fit(0..moves.len(), |&rule, case| {
                [case, first.case].iter().all(|case| case.agree(&first.text, moves[rule].name.as_str()))
            })
        };
        let rule = words.first().and_then(named);
        words.drain(..usize::from(rule.is_some()));
        Self { rule, words }
    }

    /// `b1-c1`, `b1 - c1`, `b1xc1` and `b1c1` all become `b1 c1`.
    fn with_sites_apart(&self, rules: &Rules) -> Self {
        let mut words = Vec::new();
        for (place, word) in self.words.iter().enumerate() {
            let is_site = rules.site_meant(&word.text).is_some();
            let is_inner = (1..self.words.len() - 1).contains(&place);
            if is_inner && !is_site && LINKS.contains(&word.text.as_str()) {
                continue;
            }
            let runs = if is_site || word.text.len() > LONGEST_RUN { Vec::new() } else { rules.runs_in(&word.text, 4) };
            match &runs[..] {
                [only] => words.extend(only.iter().map(|site| rules.word(site.as_str(), Case::Exact))),
                _ => words.push(word.clone()),
            }
        }
        Self { rule: self.rule, words }
    }

    pub fn written_as(&self, name: Name) -> String {
        let words: Vec<&str> = self.words.iter().map(|word| word.text.as_str()).collect();
        if words.is_empty() { name.to_string() } else { format!("{name}({})", words.join(", ")) }
    }

    /// What the words may leave out of a move with so many declared arguments.
    pub fn omissions(&self, declared: usize) -> Vec<Omission> {
        let mut omissions = vec![Omission::Last];
        if self.words.len() < declared && !self.words.iter().any(Word::is_list) {
            omissions.push(Omission::Directions);
            omissions.extend((self.words.len() == 2).then_some(Omission::Middle(declared)));
        }
        omissions
    }

    /// The options that it may mean: with all their arguments, or else without their directions, their last arguments
    /// or their middle ones.
    pub fn fitting<'m>(&self, options: &'m [Move], rules: &Rules) -> Vec<&'m Move> {
        let count = self.words.len();
        let fits = |option: &Move, way: usize| {
            let values = option.call.arguments.iter();
            let declared = rules.program().moves[option.call.rule].arity();
            let (omission, has_count) = match way {
                0 => (Omission::Last, values.len() == count),
                1 => (Omission::Directions, values.clone().filter(|v| !matches!(v, Value::List(_))).count() == count),
                2 => (Omission::Last, true),
                // What is chosen later, such as the man that a mill takes, is no end of the way.
                _ => (Omission::Middle(declared), count == 2 && declared > 2 && values.len() == declared),
            };
            has_count
                && self.rule.is_none_or(|rule| rule == option.call.rule)
                && omission.agreeing(&self.words, values.cloned()) == Some(count)
        };
        let ways = if self.rule.is_none() && self.words.is_empty() { 0 } else { 4 };
        let fitting = (0..ways).map(|way| options.iter().filter(|option| fits(option, way)).collect::<Vec<_>>());
        fitting.into_iter().find(|fitting| !fitting.is_empty()).unwrap_or_default()
    }

    /// Whether every word is a site of the board, or two with a dash between them.
    pub fn is_on_board(&self, rules: &Rules) -> bool {
        let is_site = |name: &str| rules.site_meant(name).is_some();
        let is_edge = |word: &str| {
            word.split('\'').next().and_then(|edge| edge.split_once('-')).is_some_and(|(a, b)| is_site(a) && is_site(b))
        };
        !self.words.is_empty() && self.words.iter().all(|word| is_site(&word.text) || is_edge(&word.text))
    }
}

impl Rules {
    /// A word that is exactly a site or a symbol never stands for another that differs from it in case.
    fn word(&self, text: &str, case: Case) -> Word {
        let is_site = |name: &str| self.board().is_some_and(|board| board.site(name).is_some());
        let is_exact = is_site(text.trim_start_matches('@')) || self.symbols().any(|symbol| symbol.as_str() == text);
        Word { text: text.into(), case: if is_exact { Case::Exact } else { case } }
    }

    /// The site of that name, or else the only one that has it in another case.
    pub(super) fn site_meant(&self, text: &str) -> Option<Name> {
        let names = self.the_board().ok()?.sites.iter().filter_map(|site| match site {
            &Value::Site(name) => Some(name),
            _ => None,
        });
        only_fit(names, |name, case| case.agree(text, name.as_str()))
    }

    /// The ways to read a word as at most so many sites. Digits that touch are one number, so `12` is not `1` and `2`.
    fn runs_in(&self, word: &str, most: usize) -> Vec<Vec<Name>> {
        let mut runs: Vec<_> = self.site_meant(word).map(|site| vec![site]).into_iter().collect();
        for (cut, _) in word.char_indices().skip(1).filter(|_| most > 1) {
            let (first, rest) = word.split_at(cut);
            let Some(site) = self.site_meant(first) else { continue };
            let may_touch = first.ends_with(char::is_numeric) && rest.starts_with(char::is_alphabetic);
            let linked = LINKS.iter().filter_map(|link| rest.strip_prefix(link));
            for rest in linked.chain(may_touch.then_some(rest)) {
                runs.extend(self.runs_in(rest, most - 1).into_iter().map(|run| [vec![site], run].concat()));
            }
        }
        runs
    }
}
