//! The misère form of a component of an impartial game, from those of all its options.

use super::splitter::{ComponentId, Halt, Means};
use crate::budget::Budget;
use crate::cgt::{Genus, MisereForm, MisereForms};

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unseen,
    /// On the line of play that is being followed.
    Open,
    Solved(MisereForm),
}

pub(super) struct MisereSearch {
    states: Vec<State>,
    forms: MisereForms,
}

impl MisereSearch {
    pub fn new(budget: &Budget) -> Self {
        Self { states: Vec::new(), forms: MisereForms::new(budget) }
    }

    pub fn genus(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<Genus, Halt> {
        let _phase = means.budget.phase("simplifying misère forms", None);
        means.cover(&mut self.states);
        let form = self.sum(means, summands)?;
        Ok(self.forms.genus(form)?)
    }

    fn sum(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<MisereForm, Halt> {
        summands.iter().try_fold(MisereForm::default(), |sum, &id| {
            let form = self.form(means, id)?;
            Ok(self.forms.add(sum, form))
        })
    }

    fn form(&mut self, means: &mut Means, id: ComponentId) -> Result<MisereForm, Halt> {
        match self.states[id.index()] {
            State::Solved(form) => return Ok(form),
            State::Open => return Err(Halt::Loop),
            State::Unseen => {}
        }
        let options = means.options(id, false)?;
        means.cover(&mut self.states);
        self.states[id.index()] = State::Open;
        // The line is as long as the game, so the stack grows on the heap, where the memory limit sees it.
        let form = stacker::maybe_grow(256 << 10, 8 << 20, || {
            let forms = options.list.iter().map(|choice| self.sum(means, options.of(choice)));
            let forms = forms.collect::<Result<_, Halt>>()?;
            Ok(self.forms.with_options(forms)?)
        });
        self.states[id.index()] = form.as_ref().map_or(State::Unseen, |&form| State::Solved(form));
        form
    }
}
