//! The settings of a table, one at a time: nested loops, of which those over `graphs` and `digraphs` make each graph as they go.

use std::path::Path;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::graph::{files, makers};
use crate::rules::expr::{Binder, ExprKind};
use crate::rules::{Builtin, Value};

type Items = Box<dyn Iterator<Item = Result<Value>> + Send>;

/// Gives a value for each bound name. The last binder varies fastest.
pub(super) struct Settings<'a> {
    game: &'a Game,
    binders: &'a [Binder],
    /// The loops that are open, each with the number of values that were bound before it.
    loops: Vec<(Items, usize)>,
    bound: Vec<Value>,
    has_begun: bool,
    /// Standard input, where an inner loop needs it more than once.
    input: Option<Value>,
}

impl<'a> Settings<'a> {
    pub fn new(game: &'a Game, binders: &'a [Binder]) -> Self {
        Self { game, binders, loops: Vec::new(), bound: Vec::new(), has_begun: false, input: None }
    }

    fn advance(&mut self) -> Result<Option<Vec<Value>>> {
        if std::mem::replace(&mut self.has_begun, true) && !self.step()? {
            return Ok(None);
        }
        while let Some(binder) = self.binders.get(self.loops.len()) {
            let items = self.open(binder).map_err(|error| error.at(&binder.list.span))?;
            self.loops.push((items, self.bound.len()));
            if !self.step()? {
                return Ok(None);
            }
        }
        Ok(Some(self.bound.clone()))
    }

    /// Takes the next item of the innermost loop that has one, closing those that have not.
    fn step(&mut self) -> Result<bool> {
        while let Some((items, before)) = self.loops.last_mut() {
            self.game.budget().check()?;
            self.bound.truncate(*before);
            let Some(item) = items.next().transpose()? else {
                self.loops.pop();
                continue;
            };
            let binder = &self.binders[self.loops.len() - 1];
            match &item {
                _ if !binder.unpacks => self.bound.push(item),
                Value::List(parts) if parts.len() == binder.names.len() => self.bound.extend(parts.iter().cloned()),
                _ => {
                    let message =
                        format!("this takes a list of {} apart, and got {}", binder.names.len(), item.brief());
                    return Err(Error::input(message).at(&binder.span));
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn open(&mut self, binder: &Binder) -> Result<Items> {
        let value = |expr| self.game.value_of(expr, &self.bound, self.game.start());
        let list = match &binder.list.kind {
            ExprKind::Builtin(function, arguments) if Some(*function) == Builtin::named("graphs") => {
                let values: Vec<Value> = arguments.iter().map(value).collect::<Result<_>>()?;
                let strings =
                    values.iter().map(|value| if let Value::Text(text) = value { Some(&**text) } else { None });
                let Some(strings) = strings.collect::<Option<Vec<&str>>>() else { return items(&value(&binder.list)?) };
                let path = strings[0];
                let options = files::Options::of_call("graphs", &strings)?;
                let stream = || -> Result<Items> {
                    let graphs = files::stream(Path::new(path), &options, self.game.budget())?;
                    Ok(Box::new(graphs.map(|graph| graph.map(Value::from))))
                };
                if path != files::STANDARD_INPUT || self.loops.is_empty() {
                    return stream();
                }
                match &self.input {
                    Some(input) => input.clone(),
                    None => self.input.insert(stream()?.collect::<Result<Value>>()?).clone(),
                }
            }
            ExprKind::Builtin(function, arguments) if Some(*function) == Builtin::named("digraphs") => {
                let order = value(&arguments[0])?.to_i64().and_then(|order| usize::try_from(order).ok());
                let Some(all) = order.map(makers::digraphs).transpose()? else { return items(&value(&binder.list)?) };
                return Ok(Box::new((0..all.len()).map(move |index| Ok(all.get(index).into()))));
            }
            _ => value(&binder.list)?,
        };
        items(&list)
    }
}

fn items(list: &Value) -> Result<Items> {
    let Value::List(list) = list.clone() else {
        return Err(Error::input(format!("`--for` needs a list, and this is {}", list.kind()))
            .advise("write a list as 1..12 or [3, 5, 8]"));
    };
    Ok(Box::new((0..list.len()).map(move |i| Ok(list[i].clone()))))
}

impl Iterator for Settings<'_> {
    type Item = Result<Vec<Value>>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        if matches!(next, Some(Err(_))) {
            self.loops.clear();
        }
        next
    }
}
