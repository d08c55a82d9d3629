//! What each declared name means.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::merge::{Entry, Key, declared_twice};
use crate::error::Error;
use crate::ground::Play;
use crate::rules::Name;
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind};
use crate::text::nearest;

#[derive(Clone)]
pub(super) struct Scope {
    pub names: IndexMap<Name, Meaning, FxBuildHasher>,
    /// In the order of `Program::moves`, each with its entry.
    pub moves: IndexMap<Name, usize, FxBuildHasher>,
    pub play: Play,
    pub players: Vec<Name>,
    /// The `players` declaration, and its section.
    pub seating: Option<(Span, usize)>,
    /// The entry that declares the board.
    pub board: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Meaning {
    pub role: Role,
    /// Its place among the program's declarations of that role.
    pub place: usize,
    /// Its place among the merged entries.
    pub entry: usize,
    /// The names of its parameters, or the text of its indices.
    pub takes: Vec<String>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Symbol,
    Param,
    Definition,
    Procedure,
    State,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Symbol => "a symbol",
            Self::Param => "a `param`",
            Self::Definition => "a definition",
            Self::Procedure => "a block of statements",
            Self::State => "a `state`",
        }
    }
}

impl Scope {
    pub fn new(entries: &[Entry], errors: &mut Vec<Error>) -> Self {
        let names = IndexMap::default();
        let moves = IndexMap::default();
        let mut scope = Self { names, moves, play: Play::Solo, players: Vec::new(), seating: None, board: None };
        let mut counts = [0; 5];
        for (number, entry) in entries.iter().enumerate() {
            let parameters = |names: &[tree::Name]| names.iter().map(|name| name.text.clone()).collect();
            let (role, takes) = match &entry.declaration.kind {
                DeclarationKind::Pieces(_) => (Role::Symbol, Vec::new()),
                DeclarationKind::Param(..) => (Role::Param, Vec::new()),
                DeclarationKind::Measure(..) => (Role::Definition, Vec::new()),
                DeclarationKind::Let { parameters: names, .. } => (Role::Definition, parameters(names)),
                DeclarationKind::Procedure { parameters: names, .. } => (Role::Procedure, parameters(names)),
                DeclarationKind::State { indices, .. } => {
                    (Role::State, indices.iter().map(|(_, list)| list.span.text().to_owned()).collect())
                }
                DeclarationKind::Move { name, .. } => {
                    scope.moves.insert(Name::new(&name.text), number);
                    continue;
                }
                DeclarationKind::Board(_) => {
                    scope.board = Some(number);
                    continue;
                }
                _ => continue,
            };
            if let Some(Key::Value(name)) = entry.key {
                let meaning =
                    Meaning { role, place: counts[role as usize], entry: number, takes, span: entry.span.clone() };
                scope.names.insert(Name::new(name), meaning);
                counts[role as usize] += 1;
            }
        }
        scope.seat(entries, errors);
        scope
    }

    fn seat(&mut self, entries: &[Entry], errors: &mut Vec<Error>) {
        const FORMS: &str = "write `players X, O` for two sides, `players impartial` if both have the same moves, \
                             or `players solo` for a puzzle";
        let declared = entries.iter().enumerate().find_map(|(number, entry)| match &entry.declaration.kind {
            DeclarationKind::Players(names) => Some((number, entry, names)),
            _ => None,
        });
        let Some((number, entry, names)) = declared else {
            // A file of plain calculations needs no players.
            let plays = |entry: &&Entry| {
                matches!(entry.declaration.kind, DeclarationKind::State { .. } | DeclarationKind::Move { .. })
            };
            if let Some(entry) = entries.iter().find(plays) {
                let error = Error::input("the rules do not say who plays");
                errors.push(error.label(entry.span, "add a `players` line before this").advise(FORMS));
                self.play = Play::Partizan;
            }
            return;
        };
        self.seating = Some((entry.span.clone(), entry.section));
        self.play = match &names[..] {
            [only] if only.text == "impartial" => Play::Impartial,
            [only] if only.text == "solo" => Play::Solo,
            _ => Play::Partizan,
        };
        if self.play != Play::Partizan {
            return;
        }
        if names.len() != 2 {
            let meant = nearest(&names[0].text, ["impartial", "solo"]).map(|word| format!("did you mean `{word}`?"));
            let error = Error::input(format!("`players` takes two names, not {}", names.len())).at(entry.span);
            errors.push(meant.into_iter().fold(error, Error::advise).advise(FORMS));
        }
        for written in names {
            let name = Name::new(&written.text);
            if name == Name::EMPTY {
                errors.push(Error::input("a player cannot be called `empty`").at(&written.span));
            }
            self.players.push(name);
            let meaning =
                Meaning { role: Role::Symbol, place: 0, entry: number, takes: Vec::new(), span: written.span.clone() };
            let Some(other) = self.names.insert(name, meaning) else { continue };
            let section = entries[other.entry].section;
            if section == entry.section || section > entry.section && other.role != Role::Symbol {
                let error = declared_twice(&format!("`{name}`"), &other.span, &written.span);
                errors.push(error.advise("a player's name is a symbol already"));
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.names.get(&Name::new(name))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'static str> {
        self.names.iter().filter(move |(_, meaning)| meaning.role == role).map(|(name, _)| name.as_str())
    }

    /// The param that a setting names.
    pub fn param(&self, name: &str) -> Result<Name, Error> {
        let params: Vec<_> = self.with_role(Role::Param).collect();
        let error = match self.get(name) {
            Some(meaning) if meaning.role == Role::Param => return Ok(Name::new(name)),
            Some(meaning) => {
                Error::input(format!("`{name}` is {}, and only a `param` can be set", meaning.role.noun()))
            }
            None => Error::input(format!("there is no `param` called `{name}`")).suggest(name, &params),
        };
        Err(error.advise(super::inventory("params", &params)))
    }
}
